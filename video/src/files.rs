//! Reading and writing picture files.

mod exact;
mod png;

use crate::{Picture, PictureError};

/// Why some bytes could not be read as a picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// There are no bytes.
    #[error("the file is empty")]
    Empty,
    /// The bytes are in no format that we know.
    #[error("not a PNG picture")]
    UnknownFormat,
    /// The file contradicts its format.
    #[error("the PNG file is damaged: {0}")]
    Damaged(String),
    /// The picture is empty or too large.
    #[error(transparent)]
    Picture(#[from] PictureError),
}

impl Picture {
    /// Reads a picture file. The content decides the format.
    pub fn decode(file: &[u8]) -> Result<Self, DecodeError> {
        match file {
            [] => Err(DecodeError::Empty),
            _ if Self::recognises(file) => png::decode(file),
            _ => Err(DecodeError::UnknownFormat),
        }
    }

    /// Whether `file` starts as a picture file does.
    pub fn recognises(file: &[u8]) -> bool {
        file.starts_with(b"\x89PNG")
    }

    /// This picture as a PNG file, indexed if it has at most 256 colours.
    pub fn to_png(&self) -> Vec<u8> {
        png::encode(self)
    }
}
