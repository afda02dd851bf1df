//! What stands for clear pixels in a picture that does not mark them.

use std::fmt;
use std::str::FromStr;

use rheum_video::{Picture, Pixels, Rgb, Rgbi};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Colour(Rgb),
    /// An entry of the picture's palette.
    Index(u8),
}

impl Key {
    /// The colour written `RRGGBB` or `#RRGGBB`.
    pub fn hexadecimal(text: &str) -> Option<Rgb> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_colour = digits.len() == 6 && !digits.starts_with('+');
        u32::from_str_radix(digits, 16).ok().filter(|_| is_colour).map(Rgb::from_hex)
    }

    /// Whether each pixel of `picture` has this key.
    pub(super) fn marks(self, picture: &Picture) -> Vec<bool> {
        match (self, picture.pixels()) {
            (Self::Colour(key), _) => picture.colours().map(|colour| colour == key).collect(),
            (Self::Index(key), Pixels::Indexed { indices, .. }) => {
                indices.iter().map(|&index| index == key).collect()
            }
            (Self::Index(_), Pixels::TrueColour(colours)) => vec![false; colours.len()],
        }
    }
}

impl FromStr for Key {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = || text.to_lowercase().parse().ok().map(Rgbi::rgb);
        let colour = Self::hexadecimal(text).or_else(named).map(Self::Colour);
        colour.or_else(|| text.parse().ok().map(Self::Index)).ok_or(
            "use RRGGBB, such as ff00ff; an index from 0 to 255; or an EGA colour, such as black",
        )
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Colour(colour) => colour.fmt(f),
            Self::Index(index) => write!(f, "index {index}"),
        }
    }
}
