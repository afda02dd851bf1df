//! Our pattern dither, and the nearest colour as its simplest case.

use std::array::from_fn;

use super::mix::Mixer;
use super::tiles::{Tile, TileRule};
use crate::{Marking, Rgb};

/// Bayer's 8x8 matrix: 0 to 63, each number as far as it can be from those before it.
pub(crate) fn threshold(x: usize, y: usize) -> u8 {
    (0..3).fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1) as u8
}

pub(super) struct Ordered(pub Mixer);

impl TileRule for Ordered {
    fn tile(&self, colour: Rgb, marking: Marking) -> Tile {
        if marking == Marking::Solid {
            return [[self.0.legible(colour); 8]; 8];
        }
        let mix = self.0.mix(colour);
        from_fn(|y| from_fn(|x| mix.ink_at(threshold(x, y))))
    }
}

pub(super) struct Nearest(pub Mixer);

impl TileRule for Nearest {
    fn tile(&self, colour: Rgb, marking: Marking) -> Tile {
        let ink = match marking {
            Marking::Art => self.0.nearest(colour),
            Marking::Solid => self.0.legible(colour),
        };
        [[ink; 8]; 8]
    }
}
