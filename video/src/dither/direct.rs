//! No dither at all, for a card whose palette follows the frame's.

use super::grid::Grid;
use crate::light::Oklab;
use crate::{Area, Frame, Painter, Palette, Rgb, Spread};

pub(super) struct Direct {
    grid: Grid,
    /// The palette entry that each dot value shows.
    entries: Vec<u8>,
    value_of_entry: [u8; 256],
    /// Whether each entry is its own value, as where the card holds all 256.
    is_identity: bool,
    /// The colours for which that was worked out.
    colours: Option<[Rgb; 256]>,
    stretched: Vec<u8>,
}

impl Direct {
    pub(super) fn new(grid: Grid, entries: &[u8]) -> Self {
        let (entries, stretched) = (entries.to_vec(), Vec::new());
        Self {
            grid,
            entries,
            value_of_entry: [0; 256],
            is_identity: false,
            colours: None,
            stretched,
        }
    }
}

impl Painter for Direct {
    fn recolour(&mut self, palette: &Palette) -> bool {
        if self.colours.replace(palette.base) == Some(palette.base) {
            return false;
        }
        let colour = |entry: u8| Oklab::from(palette.base[usize::from(entry)]);
        let held: Vec<_> = self.entries.iter().map(|&entry| colour(entry)).collect();
        let mut values = [None; 256];
        for (&entry, value) in self.entries.iter().zip(0..=u8::MAX) {
            values[usize::from(entry)] = Some(value);
        }
        // An entry that the scene did not foresee borrows the nearest that it did.
        let borrowed = |entry: usize| colour(entry as u8).nearest_in(&held) as u8;
        let values = std::array::from_fn(|entry| values[entry].unwrap_or_else(|| borrowed(entry)));
        self.is_identity = values == std::array::from_fn(|entry| entry as u8);
        std::mem::replace(&mut self.value_of_entry, values) != values
    }

    fn spread(&self, pixels: &Area) -> Spread {
        Spread::Area(self.grid.dots_of(pixels))
    }

    fn paint(&mut self, frame: &Frame, x: usize, y: usize, dots: &mut [u8]) {
        let (indices, _) = frame.line(self.grid.line(y));
        let entries = self.grid.stretch(indices, x..x + dots.len(), &mut self.stretched);
        if self.is_identity {
            return dots.copy_from_slice(entries);
        }
        for (dot, &entry) in dots.iter_mut().zip(entries) {
            *dot = self.value_of_entry[usize::from(entry)];
        }
    }
}
