//! Dithers that give each colour a small pattern, fixed to the screen.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::ops::RangeInclusive;

use super::by_entry::ByEntry;
use super::grid::Grid;
use crate::{Area, Frame, Marking, Painter, Palette, Rgb, Spread};

/// Dot values by line and column. It repeats over the whole screen.
pub(super) type Tile = [[u8; 8]; 8];

pub(super) trait TileRule: Send + Sync {
    fn tile(&self, colour: Rgb, marking: Marking) -> Tile;

    fn tile_line(&self, screen_line: usize) -> usize {
        screen_line % 8
    }

    fn follows_cycles(&self) -> bool {
        true
    }
}

/// One line of the tile of every entry.
#[derive(Clone)]
struct Patterns {
    by_marking: Box<[[[u8; 8]; 256]; 2]>,
    #[cfg(target_arch = "x86_64")]
    shuffles: Option<avx2::Shuffles>,
}

impl Patterns {
    fn new(pattern: impl Fn(u8, Marking) -> [u8; 8]) -> Self {
        let of = |marking| std::array::from_fn(|entry| pattern(entry as u8, marking));
        let by_marking = Box::new([Marking::Art, Marking::Solid].map(of));
        Self {
            #[cfg(target_arch = "x86_64")]
            shuffles: avx2::Shuffles::new(&by_marking[Marking::Art as usize]),
            by_marking,
        }
    }

    /// Replaces the patterns of some entries, as a colour cycle does at every step.
    fn update(&mut self, entries: RangeInclusive<u8>, pattern: impl Fn(u8, Marking) -> [u8; 8]) {
        for marking in [Marking::Art, Marking::Solid] {
            for entry in entries.clone() {
                self.by_marking[marking as usize][usize::from(entry)] = pattern(entry, marking);
            }
        }
        #[cfg(target_arch = "x86_64")]
        if usize::from(*entries.start()) < avx2::ENTRIES {
            self.shuffles = avx2::Shuffles::new(&self.by_marking[Marking::Art as usize]);
        }
    }

    /// Each of `dots`, which start at `x`, has its own index and marking.
    fn paint(&self, indices: &[u8], markings: &[Marking], x: usize, dots: &mut [u8]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(shuffles) = &self.shuffles {
            return shuffles.paint(self, indices, markings, x, dots);
        }
        self.paint_singly(indices, markings, x, dots);
    }

    fn paint_singly(&self, indices: &[u8], markings: &[Marking], x: usize, dots: &mut [u8]) {
        for (step, (dot, (&index, &marking))) in
            dots.iter_mut().zip(indices.iter().zip(markings)).enumerate()
        {
            *dot = self.by_marking[marking as usize][usize::from(index)][(x + step) % 8];
        }
    }
}

pub(super) struct Tiles<Rule> {
    grid: Grid,
    rule: Rule,
    /// One tile for each marking.
    by_entry: ByEntry<[Tile; 2]>,
    /// The same by the tiles' line, which is how painting needs them.
    by_line: Vec<Patterns>,
    /// Room for a line's indices and markings, when they have to be stretched.
    stretched: (Vec<u8>, Vec<Marking>),
}

impl<Rule: TileRule> Tiles<Rule> {
    pub(super) fn new(grid: Grid, rule: Rule) -> Self {
        let (by_line, stretched) = Default::default();
        Self { grid, rule, by_entry: ByEntry::new(), by_line, stretched }
    }
}

impl<Rule: TileRule> Painter for Tiles<Rule> {
    fn recolour(&mut self, palette: &Palette) -> bool {
        let colours = if self.rule.follows_cycles() { palette.cycled() } else { palette.base };
        let tiles =
            |colour| [Marking::Art, Marking::Solid].map(|marking| self.rule.tile(colour, marking));
        let is_new = self.by_entry.update(&colours, tiles);
        let changed = self.by_entry.changed().filter(|_| is_new && !self.by_line.is_empty());
        let pattern =
            |line: usize, entry, marking| self.by_entry.get(entry)[marking as usize][line];
        if let Some(entries) = changed {
            for (line, patterns) in self.by_line.iter_mut().enumerate() {
                patterns.update(entries.clone(), |entry, marking| pattern(line, entry, marking));
            }
        } else if is_new {
            let patterns = |line| Patterns::new(|entry, marking| pattern(line, entry, marking));
            self.by_line = (0..8).map(patterns).collect();
        }
        is_new
    }

    fn recoloured_entries(&self) -> Option<RangeInclusive<u8>> {
        self.by_entry.changed()
    }

    fn spread(&self, pixels: &Area) -> Spread {
        Spread::Area(self.grid.dots_of(pixels))
    }

    fn paint(&mut self, frame: &Frame, x: usize, y: usize, dots: &mut [u8]) {
        let (indices, markings) = frame.line(self.grid.line(y));
        let (x, dots) = self.grid.without_margins(x, dots);
        let shown = x..x + dots.len();
        let indices = self.grid.stretch(indices, shown.clone(), &mut self.stretched.0);
        let markings = self.grid.stretch(markings, shown, &mut self.stretched.1);
        self.by_line[self.rule.tile_line(y)].paint(indices, markings, x, dots);
    }
}
