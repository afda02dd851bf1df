//! Files that hold a list of colours.

mod binary;
mod text;

use super::DecodeError;
use super::exact::Palettised;
use crate::{Picture, Pixels, Rgb};

const MAX_COLOURS: usize = 256;

/// A format that [`PaletteFile`] reads and writes.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum PaletteFormat {
    /// GIMP's `.gpl`.
    Gimp,
    /// Paint Shop Pro's `.pal`, which is text.
    Jasc,
    /// Windows's `.pal`.
    Riff,
    /// Photoshop's colour table, `.act`.
    Act,
    /// `RRGGBB` on each line, as in Lospec's `.hex`.
    Hex,
    /// `AARRGGBB` on each line, in Paint.NET's `.txt`.
    PaintNet,
    /// Red, green and blue bytes, from 0 to 255.
    #[strum(serialize = "raw-8")]
    Raw8,
    /// Red, green and blue bytes, from 0 to 63, as the VGA's DAC takes them.
    #[strum(serialize = "raw-6")]
    Raw6,
}

/// Why some bytes or colours do not make a [`PaletteFile`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum PaletteError {
    #[error("not a GIMP, JASC, RIFF, ACT, hex, Paint.NET or raw palette, or a picture")]
    UnknownFormat,
    #[error("the palette has no colours")]
    NoColours,
    #[error("there are more than {MAX_COLOURS} colours, which is the limit for a palette")]
    TooManyColours,
    #[error("line {line} should be {expected}")]
    BadLine { line: usize, expected: &'static str },
    #[error("the palette announces {announced} colours, but holds {found}")]
    WrongCount { announced: usize, found: usize },
    #[error(transparent)]
    Picture(#[from] DecodeError),
}

/// From 1 to 256 colours, in a file's order.
///
/// ```
/// use rheum_video::{PaletteFile, Rgb};
///
/// let palette = PaletteFile::decode(b"000000\r\nffffff\r\n")?;
/// assert_eq!(palette.colours(), [Rgb::BLACK, Rgb::WHITE]);
/// # Ok::<(), rheum_video::PaletteError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaletteFile {
    colours: Vec<Rgb>,
}

impl PaletteFile {
    /// A palette of these colours.
    pub fn new(colours: Vec<Rgb>) -> Result<Self, PaletteError> {
        match colours.len() {
            0 => Err(PaletteError::NoColours),
            1..=MAX_COLOURS => Ok(Self { colours }),
            _ => Err(PaletteError::TooManyColours),
        }
    }

    /// Reads a file in any [`PaletteFormat`], or a picture. The content decides which. A raw
    /// palette with no byte above 63 is taken to have six bits a channel.
    pub fn decode(file: &[u8]) -> Result<Self, PaletteError> {
        Self::decode_with(file, binary::Levels::Guessed)
    }

    /// As [`Self::decode`], but a raw palette has eight bits a channel however dark it is.
    pub fn decode_8_bit(file: &[u8]) -> Result<Self, PaletteError> {
        Self::decode_with(file, binary::Levels::EightBit)
    }

    fn decode_with(file: &[u8], levels: binary::Levels) -> Result<Self, PaletteError> {
        if let Some(colours) = binary::riff(file) {
            return Self::new(colours?);
        }
        if let Some(colours) = binary::saved_by_basic(file, levels) {
            return Self::new(colours);
        }
        // A raw palette has no signature, and may begin with a picture's by chance.
        let raw = || binary::raw(file, levels);
        if Picture::recognises(file) {
            return match Picture::decode(file) {
                Ok(picture) => Self::of_picture(&picture),
                Err(error) if !binary::has_usual_length(file) => Err(error.into()),
                Err(error) => Self::new(raw().ok_or(error)?),
            };
        }
        let colours = text::decode(file).or_else(|| raw().map(Ok));
        Self::new(colours.ok_or(PaletteError::UnknownFormat)??)
    }

    /// A picture's own palette, or else the colours of its visible pixels as they first appear.
    pub fn of_picture(picture: &Picture) -> Result<Self, PaletteError> {
        if let Pixels::Indexed { palette, .. } = picture.pixels() {
            return Self::new(palette.clone());
        }
        let is_visible = |at: usize| picture.alpha().is_none_or(|alpha| alpha[at] > 0);
        let visible = picture.colours().enumerate().filter(|&(at, _)| is_visible(at));
        let found = Palettised::from_pixels(visible.map(|(_, colour)| (colour, u8::MAX)));
        Self::new(found.ok_or(PaletteError::TooManyColours)?.palette)
    }

    /// The colours, in the file's order.
    pub fn colours(&self) -> &[Rgb] {
        &self.colours
    }

    /// This palette as a file.
    pub fn encode(&self, format: PaletteFormat) -> Vec<u8> {
        let colours = &self.colours;
        match format {
            PaletteFormat::Gimp => text::encode_gimp(colours),
            PaletteFormat::Jasc => text::encode_jasc(colours),
            PaletteFormat::Hex => text::encode_hex(colours),
            PaletteFormat::PaintNet => text::encode_paint_net(colours),
            PaletteFormat::Riff => binary::encode_riff(colours),
            PaletteFormat::Act => binary::encode_act(colours),
            PaletteFormat::Raw8 => binary::encode_raw_8(colours),
            PaletteFormat::Raw6 => binary::encode_raw_6(colours),
        }
    }
}
