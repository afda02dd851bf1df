//! What can be wrong with a picture file.

use super::PictureFormat;
use crate::PictureError;

/// Why some bytes could not be read as a picture or a film.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// There are no bytes.
    #[error("the file is empty")]
    Empty,
    /// The bytes are in no picture format that we know.
    #[error("not a PNG, GIF, BMP, PCX, IFF, JPEG, TGA, WebP or TIFF picture")]
    UnknownFormat,
    /// The file is in the named format, which we know but do not read.
    #[error("{0} pictures are not supported; save it as PNG")]
    ForeignFormat(&'static str),
    /// The file uses the named part of its format, which we do not read.
    #[error("{0} files with {1} are not supported; save it as PNG")]
    Unsupported(PictureFormat, String),
    /// The file ends before its picture does.
    #[error("the {0} file is cut short")]
    Truncated(PictureFormat),
    /// The file contradicts its format in the way described.
    #[error("the {0} file is damaged: {1}")]
    Damaged(PictureFormat, String),
    /// The bytes are in no format that a film can have.
    #[error("not an FLI, FLC or GIF film")]
    NotAFilm,
    /// The film is larger or longer than the limit described.
    #[error("the {0} film is over the limit of {1}")]
    OverLimit(PictureFormat, String),
    /// The film does not have the frame that was asked for.
    #[error("there is no frame {frame}; the film's frames are 0 to {last}")]
    NoSuchFrame {
        /// The number asked for.
        frame: usize,
        /// The number of the last that there is.
        last: usize,
    },
    /// The picture has no pixels, or too many.
    #[error(transparent)]
    Picture(#[from] PictureError),
}

/// A [`DecodeError`] as a reader raises it, before the format's name is added.
#[derive(Debug)]
pub(super) enum Fault {
    Unsupported(String),
    Truncated,
    Damaged(String),
    OverLimit(String),
    Picture(PictureError),
}

impl Fault {
    /// Damage described by `cause`, which is put on one line whoever worded it.
    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// This fault, in a frame that is known to lie wholly within the file.
    pub(super) fn in_frame(self, frame: usize) -> Self {
        match self {
            Self::Truncated => Self::Damaged(format!("frame {frame}: its data ends too soon")),
            Self::Damaged(cause) => Self::Damaged(format!("frame {frame}: {cause}")),
            other => other,
        }
    }

    pub(super) fn in_format(self, format: PictureFormat) -> DecodeError {
        match self {
            Self::Unsupported(feature) => DecodeError::Unsupported(format, feature),
            Self::Truncated => DecodeError::Truncated(format),
            Self::Damaged(cause) => DecodeError::Damaged(format, cause),
            Self::OverLimit(limit) => DecodeError::OverLimit(format, limit),
            Self::Picture(error) => DecodeError::Picture(error),
        }
    }
}

impl From<PictureError> for Fault {
    fn from(error: PictureError) -> Self {
        Self::Picture(error)
    }
}
