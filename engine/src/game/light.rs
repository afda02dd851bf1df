//! The light that falls on a room, a thing or a range of colours.

use rheum_video::Rgb;

use super::Colour;

/// A colour of light, and how strong it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Light {
    /// White leaves every colour as it is.
    pub tint: Colour,
    /// 100 leaves every colour as it is.
    pub percent: u16,
}

impl Light {
    /// The strongest light.
    pub const MAX_PERCENT: i32 = 400;
}

impl Default for Light {
    fn default() -> Self {
        Self { tint: Rgb::WHITE.into(), percent: 100 }
    }
}

/// What a light multiplies red, green and blue by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gain([u32; 3]);

impl Gain {
    const ONE: u32 = 1 << 12;
    pub(crate) const UNITY: Self = Self([Self::ONE; 3]);

    pub(crate) fn of(light: Light) -> Self {
        let percent = u32::from(light.percent).min(Light::MAX_PERCENT as u32);
        Self(light.tint.0.map(|level| u32::from(level) * percent * Self::ONE / (255 * 100)))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self([0, 1, 2].map(|at| self.0[at] * other.0[at] / Self::ONE))
    }

    /// The gain with `part` of `whole` of its darkness taken away.
    pub(crate) fn lifted(self, part: u32, whole: u32) -> Self {
        Self(self.0.map(|gain| gain + Self::ONE.saturating_sub(gain) * part / whole))
    }

    pub(crate) fn apply(self, colour: Rgb) -> Rgb {
        let lit = |at: usize| (u32::from(colour.0[at]) * self.0[at] + Self::ONE / 2) / Self::ONE;
        Rgb([0, 1, 2].map(|at| lit(at).min(255) as u8))
    }
}
