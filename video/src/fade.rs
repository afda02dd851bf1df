//! Fades, and the steps that palette registers take through one.

use crate::light::Oklab;
use crate::{Rgb, Rgbi};

/// How brightly the picture is lit, in 64 steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fade(u8);

impl Fade {
    /// The number of steps from dark to lit.
    pub const STEPS: u8 = 64;
    /// Nothing shows.
    pub const DARK: Self = Self(0);
    /// The colours are at full strength.
    pub const LIT: Self = Self(Self::STEPS);

    /// `level` steps up from dark; more than [`Fade::STEPS`] is fully lit.
    pub fn at_level(level: u8) -> Self {
        Self(level.min(Self::STEPS))
    }

    /// The number of steps up from dark.
    pub fn level(self) -> u8 {
        self.0
    }

    /// Scales a colour's levels, as a program that fades the DAC does.
    pub fn dim(self, colour: Rgb) -> Rgb {
        let scale = |channel| u16::from(channel) * u16::from(self.0) / u16::from(Self::STEPS);
        Rgb(colour.0.map(|channel| scale(channel) as u8))
    }
}

/// The step that a palette register showing `ink` has reached. It keeps its hue as far as it can:
/// a bright colour goes to its dark twin, a grey to a darker grey, and each at last to black.
pub(crate) fn faded_rgbi(ink: Rgb, fade: Fade) -> Rgbi {
    let lit = Rgbi::recognise(ink).unwrap_or_default();
    let darker = Rgbi::from_bits(lit.bits() & 7);
    let steps = [lit, darker, if ink.is_grey() { Rgbi::DarkGrey } else { darker }, Rgbi::Black];
    steps[Oklab::from(fade.dim(ink)).nearest_in(&steps.map(|step| step.rgb().into()))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn palette_registers_step_down_without_changing_hue() {
        let steps = |colour: Rgbi| {
            let at = |level| faded_rgbi(colour.rgb(), Fade::at_level(level));
            let mut steps: Vec<_> = (0..=Fade::STEPS).rev().map(at).collect();
            steps.dedup();
            steps
        };
        assert_eq!(steps(Rgbi::White), [Rgbi::White, Rgbi::LightGrey, Rgbi::DarkGrey, Rgbi::Black]);
        assert_eq!(steps(Rgbi::LightRed), [Rgbi::LightRed, Rgbi::Red, Rgbi::Black]);
        assert_eq!(steps(Rgbi::Blue), [Rgbi::Blue, Rgbi::Black]);
    }
}
