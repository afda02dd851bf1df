//! Colours as files and monitors state them.

/// An sRGB colour, eight bits a channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// No light.
    pub const BLACK: Self = Self([0; 3]);
    /// Full light.
    pub const WHITE: Self = Self([255; 3]);

    /// The colour written `0xRRGGBB`.
    pub const fn from_hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }
}
