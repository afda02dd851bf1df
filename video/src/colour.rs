//! Colours as files, connectors and the VGA's DAC state them.

use std::fmt;

use strum::VariantArray;

/// A colour whose levels are all this near an ink's was meant to be that ink.
pub(crate) const NEAR_MISS: u8 = 16;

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

    /// Whether two colours differ only as programs do in widening a card's levels to eight bits:
    /// the same EGA level is saved as `AA`, `A8` or `AB`, and full as `FF` or `FC`.
    pub(crate) fn matches(self, other: Self) -> bool {
        self.difference(other) <= 3
    }

    /// The most that two colours differ by in any one level.
    pub(crate) fn difference(self, other: Self) -> u8 {
        (0..3).map(|at| self.0[at].abs_diff(other.0[at])).fold(0, u8::max)
    }

    pub(crate) fn is_grey(self) -> bool {
        self.0 == [self.0[0]; 3]
    }
}

/// Writes `#rrggbb`.
impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// One of the 16 colours of CGA, Tandy and 200-line EGA, numbered 8·I + 4·R + 2·G + B.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are the colours")]
pub enum Rgbi {
    #[default]
    Black,
    Blue,
    Green,
    Cyan,
    Red,
    Magenta,
    Brown,
    #[strum(to_string = "light-grey", serialize = "light-gray")]
    LightGrey,
    #[strum(to_string = "dark-grey", serialize = "dark-gray")]
    DarkGrey,
    LightBlue,
    LightGreen,
    LightCyan,
    LightRed,
    LightMagenta,
    Yellow,
    White,
}

impl Rgbi {
    /// The colour that the low four bits of `bits` number.
    pub const fn from_bits(bits: u8) -> Self {
        Self::VARIANTS[(bits & 15) as usize]
    }

    /// The colour's number, 0 to 15.
    pub const fn bits(self) -> u8 {
        self as u8
    }

    /// The colour as an RGBI monitor shows it.
    pub fn rgb(self) -> Rgb {
        // The brown fix: IBM's 5153 monitor halves the green of what would be dark yellow.
        if self == Self::Brown {
            return Rgb::from_hex(0x00AA_5500);
        }
        let line = |bit: u8| self.bits() >> bit & 1;
        Rgb([2, 1, 0].map(|bit| 0xAA * line(bit) + 0x55 * line(3)))
    }

    /// All 16 as a monitor shows them, by number.
    pub fn palette() -> [Rgb; 16] {
        std::array::from_fn(|number| Self::VARIANTS[number].rgb())
    }

    /// The RGBI colour that `colour` stands for, if it is one.
    pub fn recognise(colour: Rgb) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|rgbi| rgbi.rgb().matches(colour))
    }
}

/// An entry of the VGA's DAC: red, green and blue, six bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DacColour([u8; 3]);

impl DacColour {
    /// The highest level of a channel.
    pub const FULL: u8 = 63;

    /// The entry with these levels. Like the DAC, it drops the top two bits of each.
    pub fn from_levels(levels: [u8; 3]) -> Self {
        Self(levels.map(|level| level & Self::FULL))
    }

    /// The entry that shows `colour`. Keeping the top six bits undoes both common widenings,
    /// `level << 2` and [`DacColour::rgb`], so a picture saved from a VGA gets its own levels back.
    pub fn showing(colour: Rgb) -> Self {
        Self(colour.0.map(|channel| channel >> 2))
    }

    /// The entry nearest to a colour that was worked out, not read from a file.
    pub(crate) fn nearest(colour: Rgb) -> Self {
        Self(colour.0.map(|channel| ((u16::from(channel) * 63 + 127) / 255) as u8))
    }

    /// Red, green and blue, each 0 to 63.
    pub fn levels(self) -> [u8; 3] {
        self.0
    }

    /// The colour on the monitor, widened to eight bits as DOSBox does.
    pub fn rgb(self) -> Rgb {
        Rgb(self.0.map(|level| level << 2 | level >> 4))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sixteen_colours_have_the_brown_fix() {
        let shown = Rgbi::palette().map(|colour| colour.to_string()).join(" ");
        assert_eq!(
            shown,
            "#000000 #0000aa #00aa00 #00aaaa #aa0000 #aa00aa #aa5500 #aaaaaa \
             #555555 #5555ff #55ff55 #55ffff #ff5555 #ff55ff #ffff55 #ffffff"
        );
    }

    #[test]
    fn ega_colours_are_recognised_however_they_were_widened() {
        for saved in [0xAA_5500, 0xA8_5400, 0xAB_5700] {
            assert_eq!(Rgbi::recognise(Rgb::from_hex(saved)), Some(Rgbi::Brown));
        }
        assert_eq!(Rgbi::recognise(Rgb::from_hex(0xFC_FCFC)), Some(Rgbi::White));
        assert_eq!(Rgbi::recognise(Rgb::from_hex(0xAA_AA00)), None);
    }

    #[test]
    fn dac_levels_survive_either_widening() {
        for level in 0..=DacColour::FULL {
            let entry = DacColour::from_levels([level; 3]);
            assert_eq!(DacColour::showing(entry.rgb()), entry);
            assert_eq!(DacColour::showing(Rgb([level << 2; 3])), entry);
        }
    }
}
