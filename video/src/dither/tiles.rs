//! Dithers that give each colour a small pattern, fixed to the screen.

use std::collections::BTreeMap;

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

/// Something worked out for the colour of each palette entry, and kept for as long as the colour
/// stays in the palette, so that a step of a cycle costs nothing.
pub(super) struct ByEntry<T> {
    colours: Vec<Rgb>,
    values: Vec<T>,
}

impl<T: Clone> ByEntry<T> {
    pub(super) fn new() -> Self {
        Self { colours: Vec::new(), values: Vec::new() }
    }

    /// Returns whether any colour is new.
    pub(super) fn update(&mut self, colours: &[Rgb; 256], work_out: impl Fn(Rgb) -> T) -> bool {
        if self.colours == colours {
            return false;
        }
        let mut known: BTreeMap<Rgb, T> =
            self.colours.drain(..).zip(self.values.drain(..)).collect();
        self.colours.extend(colours);
        self.values.extend(
            colours.map(|colour| known.entry(colour).or_insert_with(|| work_out(colour)).clone()),
        );
        true
    }

    pub(super) fn get(&self, index: u8) -> &T {
        &self.values[usize::from(index)]
    }
}

pub(super) struct Tiles<Rule> {
    grid: Grid,
    rule: Rule,
    /// One tile for each marking.
    by_entry: ByEntry<[Tile; 2]>,
}

impl<Rule: TileRule> Tiles<Rule> {
    pub(super) fn new(grid: Grid, rule: Rule) -> Self {
        Self { grid, rule, by_entry: ByEntry::new() }
    }
}

impl<Rule: TileRule> Painter for Tiles<Rule> {
    fn recolour(&mut self, palette: &Palette) -> bool {
        let colours = if self.rule.follows_cycles() { palette.cycled() } else { palette.base };
        let tiles =
            |colour| [Marking::Art, Marking::Solid].map(|marking| self.rule.tile(colour, marking));
        self.by_entry.update(&colours, tiles)
    }

    fn spread(&self, pixels: &Area) -> Spread {
        Spread::Area(self.grid.dots_of(pixels))
    }

    fn paint(&mut self, frame: &Frame, x: usize, y: usize, dots: &mut [u8]) {
        let (indices, markings) = frame.line(self.grid.line(y));
        let tile_line = self.rule.tile_line(y);
        for (dot, x) in dots.iter_mut().zip(x..) {
            *dot = self.grid.column(x).map_or(0, |column| {
                self.by_entry.get(indices[column])[markings[column] as usize][tile_line][x % 8]
            });
        }
    }
}
