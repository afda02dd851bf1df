//! Colour arithmetic: linear light for mixing, Oklab for judging.
//!
//! It is all in integers, so that every machine dithers a picture to the same bits.

use std::array::from_fn;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub};
use std::sync::LazyLock;

use crate::Rgb;

/// Red, green and blue in proportion to their light; [`Linear::FULL`] is white.
/// Differences and sums may lie outside that range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Linear(pub(crate) [i32; 3]);

impl Linear {
    /// The level of each channel in white.
    pub const FULL: i32 = 0xFFFF;

    /// The share of white's light that the eye gets, by the Rec. 709 weights.
    pub fn luminance(self) -> i32 {
        weigh(self.0, [871, 2929, 296])
    }

    /// The grey of the same luminance.
    pub(crate) fn to_grey(self) -> Self {
        Self([self.luminance(); 3])
    }

    pub(crate) fn clamp(self, least: i32, most: i32) -> Self {
        Self(self.0.map(|channel| channel.clamp(least, most)))
    }

    /// The nearest sRGB colour.
    pub(crate) fn to_rgb(self) -> Rgb {
        let encode = &*LIGHT_TO_SRGB;
        Rgb(self.clamp(0, Self::FULL).0.map(|channel| encode[channel as usize]))
    }
}

impl From<Rgb> for Linear {
    fn from(colour: Rgb) -> Self {
        Self(colour.0.map(|channel| SRGB_TO_LIGHT[usize::from(channel)]))
    }
}

/// The same light as the eye's long, medium and short cones take it. It adds up as [`Linear`] does,
/// and is one step nearer to [`Oklab`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cones(pub [i32; 3]);

impl Cones {
    /// With 1/256 of white's light scattered over it.
    pub(crate) fn veiled(self) -> Self {
        Self(self.0.map(|cone| cone + ((Linear::FULL - cone) >> 8)))
    }

    /// The cube root of each, with 1 as 2^15. [`Oklab`] is a weighted sum of these.
    #[inline]
    pub(crate) fn roots(self) -> [i32; 3] {
        self.0.map(|cone| i32::from(CUBE_ROOT[usize::from(cone as u16)]))
    }
}

/// The three axes of [`Oklab`] for some [`Cones::roots`] or a difference of them, on their scale.
#[inline]
pub(crate) fn oklab_axes(roots: [i32; 3]) -> [i32; 3] {
    const TO_LAB: [[i32; 3]; 3] = [[862, 3251, -17], [8102, -9948, 1846], [106, 3206, -3312]];
    TO_LAB.map(|row| weigh(roots, row))
}

impl From<Linear> for Cones {
    fn from(light: Linear) -> Self {
        const TO_CONES: [[i32; 3]; 3] = [[1688, 2197, 211], [868, 2788, 440], [362, 1154, 2580]];
        let light = light.clamp(0, Linear::FULL);
        Self(TO_CONES.map(|row| weigh(light.0, row)))
    }
}

/// `weights` are in 4096ths.
fn weigh(values: [i32; 3], weights: [i32; 3]) -> i32 {
    (values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2]) >> 12
}

/// Arithmetic on light, channel by channel.
macro_rules! adds_up {
    ($light:ty) => {
        adds_up!($light, Add::add, Self, |ours, at, other| ours + other.0[at]);
        adds_up!($light, Sub::sub, Self, |ours, at, other| ours - other.0[at]);
        adds_up!($light, Mul::mul, i32, |ours, _, factor| ours * factor);
        adds_up!($light, Div::div, i32, |ours, _, divisor| ours / divisor);

        impl AddAssign for $light {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl Sum for $light {
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                terms.fold(Self::default(), Add::add)
            }
        }
    };
    ($light:ty, $op:ident::$method:ident, $operand:ty, $channel:expr) => {
        impl $op<$operand> for $light {
            type Output = Self;
            #[inline]
            fn $method(self, operand: $operand) -> Self {
                let channel: fn(i32, usize, $operand) -> i32 = $channel;
                Self(from_fn(|at| channel(self.0[at], at, operand)))
            }
        }
    };
}

adds_up!(Linear);
adds_up!(Cones);

/// Lightness, green to red and blue to yellow, in which equal distances look about equal.
/// The matrices are Björn Ottosson's (2020), in 4096ths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Oklab(pub(crate) [i32; 3]);

impl Oklab {
    /// The lightness of white.
    pub const ONE: i32 = 1 << 12;

    /// The colour of some light on a screen where one part in `parts` of what is seen is white
    /// glare from the room.
    pub fn under_glare(light: Linear, parts: i32) -> Self {
        Cones(Cones::from(light).0.map(|cone| cone + (Linear::FULL - cone) / parts.max(1))).into()
    }

    pub(crate) fn lightness(self) -> i32 {
        self.0[0]
    }

    /// The square of the distance; at most about `ONE²`.
    pub fn distance_squared(self, other: Self) -> i32 {
        (0..3).map(|axis| (self.0[axis] - other.0[axis]).pow(2)).sum()
    }

    /// The position in `choices` of the first that is nearest.
    pub(crate) fn nearest_in(self, choices: &[Self]) -> usize {
        (0..choices.len()).min_by_key(|&at| self.distance_squared(choices[at])).unwrap_or(0)
    }
}

impl From<Cones> for Oklab {
    #[inline]
    fn from(cones: Cones) -> Self {
        Self(oklab_axes(cones.roots()).map(|axis| (axis + 4) >> 3))
    }
}

impl From<Linear> for Oklab {
    fn from(light: Linear) -> Self {
        Cones::from(light).into()
    }
}

impl From<Rgb> for Oklab {
    fn from(colour: Rgb) -> Self {
        Linear::from(colour).into()
    }
}

/// The sRGB curve, worked out by the compiler.
static SRGB_TO_LIGHT: [i32; 256] = {
    let mut table = [0; 256];
    let mut level = 0;
    while level < 256 {
        let encoded = level as f64 / 255.0;
        let base = (encoded + 0.055) / 1.055;
        // base^2.4 is base² times the fifth root of base², found by Newton's method.
        let (square, mut root, mut step) = (base * base, 1.0, 0);
        while step < 30 {
            root = (4.0 * root + square / (root * root * root * root)) / 5.0;
            step += 1;
        }
        let light = if encoded <= 0.04045 { encoded / 12.92 } else { square * root };
        table[level] = (light * Linear::FULL as f64 + 0.5) as i32;
        level += 1;
    }
    table
};

static LIGHT_TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut table = Vec::new();
    for (level, pair) in SRGB_TO_LIGHT.windows(2).enumerate() {
        table.resize(pair[0].midpoint(pair[1]) as usize + 1, level as u8);
    }
    table.resize(Linear::FULL as usize + 1, u8::MAX);
    table
});

/// From 16 bits of light to its cube root, with 1 as 2^15.
static CUBE_ROOT: [u16; 1 << 16] = {
    let mut table = [0; 1 << 16];
    let (mut light, mut root) = (0, 0_u64);
    while light < 1 << 16 {
        while root * root * root * (Linear::FULL as u64) < light << 45 {
            root += 1;
        }
        table[light as usize] = root as u16;
        light += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_srgb_table_follows_the_curve_and_inverts() {
        for level in 11..=255 {
            let exact = ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4) * 65535.0;
            assert_eq!(Linear::from(Rgb([level; 3])).0[0], exact.round() as i32);
        }
        for level in 0..=255 {
            assert_eq!(Linear::from(Rgb([level; 3])).to_rgb(), Rgb([level; 3]));
        }
    }

    #[test]
    fn oklab_has_its_published_values() {
        for (rgb, published) in [
            (0x00_0000, [0.0, 0.0, 0.0]),
            (0xFF_FFFF, [1.0, 0.0, 0.0]),
            (0xFF_0000, [0.628, 0.225, 0.126]),
            (0x00_FF00, [0.866, -0.234, 0.179]),
            (0x00_00FF, [0.452, -0.032, -0.312]),
        ] {
            let ours = Oklab::from(Rgb::from_hex(rgb)).0;
            for (ours, published) in ours.into_iter().zip(published) {
                assert!((f64::from(ours) / 4096.0 - published).abs() < 0.002, "{rgb:06x}");
            }
        }
    }
}
