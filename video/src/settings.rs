//! The choices that a user makes about a video mode.

use strum::VariantArray;

use crate::card::{CgaColourSelect, CgaMode};
use crate::{CardRevision, Phosphor, Rgb, Rgbi};

/// A way to show colours that a mode lacks.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Dither {
    /// Period: the CGA table of Loom and Indiana Jones and the Last Crusade.
    LucasV3,
    /// Period: the CGA and Hercules tables of The Secret of Monkey Island, and the rule by which
    /// the 256-colour games showed on EGA.
    LucasV4,
    /// Ours: a pattern fixed to the screen, so that nothing crawls when the picture moves.
    Ordered,
    /// Ours: error diffusion, the best for a still picture.
    Diffusion,
    /// The nearest colour.
    None,
}

impl Dither {
    /// Whether this is what a game of the time did, and not rheum's own.
    pub fn is_period(self) -> bool {
        matches!(self, Self::LucasV3 | Self::LucasV4)
    }
}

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

/// How the CGA's palette is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PaletteChoice {
    /// This one.
    Fixed(CgaPalette),
    /// Whichever suits the scene best, on the best background unless one is given.
    Auto,
}

/// Names one field of [`Settings`] that only some modes heed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Setting {
    /// [`Settings::palette`].
    Palette,
    /// [`Settings::background`].
    Background,
    /// [`Settings::phosphor`].
    Phosphor,
    /// [`Settings::card`].
    Card,
}

/// Choices for a conversion; `None` takes the default. A mode passes over those that are not its
/// own, so one value can serve many modes. [`Mode`](crate::Mode) lists each one's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The dither.
    pub dither: Option<Dither>,
    /// The CGA's palette.
    pub palette: Option<PaletteChoice>,
    /// The CGA's background.
    pub background: Option<Rgbi>,
    /// A monochrome monitor's colour.
    pub phosphor: Option<Phosphor>,
    /// The CGA behind a composite monitor.
    pub card: Option<CardRevision>,
}

impl Settings {
    /// These settings with another dither.
    #[must_use]
    pub fn with_dither(self, dither: Dither) -> Self {
        Self { dither: Some(dither), ..self }
    }

    /// Whether a value has been chosen for `setting`.
    pub fn has(&self, setting: Setting) -> bool {
        match setting {
            Setting::Palette => self.palette.is_some(),
            Setting::Background => self.background.is_some(),
            Setting::Phosphor => self.phosphor.is_some(),
            Setting::Card => self.card.is_some(),
        }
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
