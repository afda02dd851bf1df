//! The sets of four colours that a CGA can show at 320x200.

use strum::VariantArray;

use crate::card::{CgaColourSelect, CgaMode};
use crate::{PaletteChoice, Rgb, Rgbi, Settings};

/// The three fixed colours of the CGA's 320x200 modes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    VariantArray,
)]
pub enum CgaPalette {
    /// Green, red and brown.
    #[strum(serialize = "0-low")]
    Low0,
    /// Light green, light red and yellow.
    #[strum(serialize = "0-high")]
    High0,
    /// Cyan, magenta and light grey.
    #[strum(serialize = "1-low")]
    Low1,
    /// Light cyan, light magenta and white.
    #[default]
    #[strum(serialize = "1-high")]
    High1,
    /// Mode 5: cyan, red and light grey.
    #[strum(serialize = "5-low")]
    Low5,
    /// Mode 5: light cyan, light red and white.
    #[strum(serialize = "5-high")]
    High5,
}

/// A CGA palette with its background: all four colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CgaColours {
    /// Dot values 1 to 3.
    pub palette: CgaPalette,
    /// Dot value 0 and the border.
    pub background: Rgbi,
}

impl CgaColours {
    /// All 96, on black first.
    pub fn all() -> impl Iterator<Item = Self> {
        Rgbi::VARIANTS.iter().flat_map(|&background| {
            CgaPalette::VARIANTS.iter().map(move |&palette| Self { palette, background })
        })
    }

    /// Those that `settings` leave open, with the default first.
    pub(crate) fn allowed(settings: &Settings) -> Vec<Self> {
        let mut named = Self::default();
        named.background = settings.background.unwrap_or(named.background);
        if let Some(PaletteChoice::Fixed(palette)) = settings.palette {
            named.palette = palette;
        }
        let is_open = |other: &Self| {
            settings.palette == Some(PaletteChoice::Auto)
                && settings.background.is_none_or(|given| given == other.background)
                && *other != named
        };
        [named].into_iter().chain(Self::all().filter(is_open)).collect()
    }

    /// The choice whose four dot values show `inks`.
    pub fn showing(inks: &[Rgb]) -> Option<Self> {
        Self::all().find(|colours| colours.inks() == inks)
    }

    /// What the four dot values show.
    pub fn inks(self) -> [Rgb; 4] {
        let (mode, select) = self.registers();
        select.dot_colours(mode).map(|number| Rgbi::from_bits(number).rgb())
    }

    /// The register values that select these colours.
    pub fn registers(self) -> (CgaMode, CgaColourSelect) {
        use CgaPalette::{High0, High1, High5, Low0, Low5};
        let mut mode = CgaMode::GRAPHICS | CgaMode::PICTURE_ON | CgaMode::BLINK;
        mode.set(CgaMode::BURST_OFF, matches!(self.palette, Low5 | High5));
        let mut select = CgaColourSelect::from_bits_retain(self.background.bits());
        select.set(CgaColourSelect::INTENSE, matches!(self.palette, High0 | High1 | High5));
        select.set(CgaColourSelect::PALETTE_1, !matches!(self.palette, Low0 | High0));
        (mode, select)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_six_cga_palettes_have_their_colours_on_any_background() {
        let numbers = [[2, 4, 6], [10, 12, 14], [3, 5, 7], [11, 13, 15], [3, 4, 7], [11, 12, 15]];
        for colours in CgaColours::all() {
            let [a, b, c] = numbers[colours.palette as usize].map(Rgbi::from_bits);
            assert_eq!(colours.inks(), [colours.background, a, b, c].map(Rgbi::rgb));
            assert_eq!(CgaColours::showing(&colours.inks()), Some(colours));
        }
    }
}
