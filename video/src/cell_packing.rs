//! A sprite's dots and mask, packed as a mode packs its screen.

use crate::card::text::RIGHT_HALF;
use crate::{Layout, Packing};

impl Layout {
    /// The least width of at least `dots` that fills whole bytes in every plane.
    pub fn padded_width(&self, dots: usize) -> usize {
        dots.next_multiple_of(self.dots_per_byte())
    }

    /// Packs the dot values of some rows, each of a [padded width](Self::padded_width). The rows
    /// follow one another with no interlace, and all of one plane comes before the next.
    pub fn pack_cell(&self, dots: &[u8]) -> Vec<u8> {
        self.pack_planes(dots, self.planes(), RIGHT_HALF)
    }

    /// Packs a mask as [`Self::pack_cell`] packs dots. The bits of a clear dot are 1, so a program
    /// combines the screen with the mask by AND, and then with the cell by OR. Bit planes share one
    /// mask.
    pub fn pack_mask(&self, is_clear: &[bool]) -> Vec<u8> {
        let dots: Vec<u8> = is_clear.iter().map(|&it| if it { u8::MAX } else { 0 }).collect();
        self.pack_planes(&dots, if self.packing == Packing::Planar { 1 } else { self.planes() }, 0)
    }

    /// `character` goes before each attribute of a text mode.
    fn pack_planes(&self, dots: &[u8], planes: usize, character: u8) -> Vec<u8> {
        let joined = |dots: &[u8], bits: usize, lowest: usize| {
            dots.iter().fold(0, |byte, dot| byte << bits | dot >> lowest & ((1 << bits) - 1))
        };
        let mut bytes = Vec::new();
        for plane in 0..planes {
            for dots in dots.chunks_exact(self.dots_per_byte()) {
                match self.packing {
                    Packing::Banked { bits_per_dot, .. } => {
                        bytes.push(joined(dots, bits_per_dot, 0));
                    }
                    Packing::Planar => bytes.push(joined(dots, 1, plane)),
                    Packing::Linear | Packing::Unchained => bytes.push(dots[plane]),
                    Packing::Text => bytes.extend([character, joined(dots, 4, 0)]),
                }
            }
        }
        bytes
    }
}
