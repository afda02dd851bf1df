//! The fade of a card that cannot change its colours: dots go dark one by one.

use crate::light::Linear;
use crate::{Fade, Rgb};

/// Darkens a share of the dots, by a pattern fixed to the screen.
pub(crate) struct Dissolver {
    lit_of_64: u16,
    /// On a composite monitor an ink is a pattern of dots, which must stay whole.
    dots_per_ink: usize,
    darkest: u8,
}

impl Dissolver {
    pub(crate) fn new(fade: Fade, inks: &[Rgb], dots_per_ink: usize) -> Self {
        let darkest = (inks.iter().zip(0..=u8::MAX))
            .min_by_key(|(ink, _)| Linear::from(**ink).luminance())
            .map_or(0, |(_, value)| value);
        Self {
            // Light goes about as the square of a DAC's level, so this keeps pace with a VGA's fade.
            lit_of_64: u16::from(fade.level()).pow(2).div_ceil(64),
            dots_per_ink,
            darkest,
        }
    }

    /// `dots` start at `x` in line `y`.
    pub(crate) fn darken(&self, dots: &mut [u8], x: usize, y: usize) {
        // Any regular pattern would beat against some dither, so this is a hash.
        let mix = |bits: u32, factor: u32| (bits ^ bits >> 15).wrapping_mul(factor);
        let (darkest, lit_of_64, cell_shift) =
            (self.darkest, u32::from(self.lit_of_64), self.dots_per_ink.ilog2());
        for (step, dot) in dots.iter_mut().enumerate() {
            let cell = ((y as u32) << 10) + ((x + step) as u32 >> cell_shift);
            let rank = mix(mix(cell, 0x85EB_CA6B), 0xC2B2_AE35) >> 26;
            *dot = if rank < lit_of_64 { *dot } else { darkest };
        }
    }
}
