//! Dithers: the ways from a frame's pixels to a mode's dots.

mod choose;
pub(crate) mod composite;
mod diffusion;
mod direct;
mod grid;
pub(crate) mod lucas;
mod mix;
mod ordered;
mod polish;
mod tiles;

use std::ops::Range;

pub(crate) use choose::{choose_inks, scene_error};
pub(crate) use diffusion::ErrorLines;
pub(crate) use ordered::threshold;

use crate::{Dither, Frame, Inks, Layout, Palette, SceneKind};

/// A rectangle of pixels or of dots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    /// From left to right.
    pub columns: Range<usize>,
    /// From top to bottom.
    pub lines: Range<usize>,
}

/// How far a change to some pixels spreads among the dots.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spread {
    /// No further than these dots.
    Area(Area),
    /// Along these whole lines of the screen.
    Lines(Range<usize>),
    /// Over everything. Lines are then painted whole, in order from the top.
    Screen,
}

/// A dither at work on one scene in one mode.
pub trait Painter: Send + Sync {
    /// Takes the frame's colours, before each picture. Returns whether any dot may have to change
    /// because of them. The fade is not the painter's concern.
    fn recolour(&mut self, palette: &Palette) -> bool;

    /// The dots that a change to `pixels` can affect.
    fn spread(&self, pixels: &Area) -> Spread;

    /// Works out the values of `dots`, which start at `x` in line `y` of the screen.
    fn paint(&mut self, frame: &Frame, x: usize, y: usize, dots: &mut [u8]);
}

/// The painter of any mode that has none of its own.
pub(crate) fn common_painter(
    dither: Dither,
    inks: &Inks,
    layout: &Layout,
    kind: SceneKind,
) -> Box<dyn Painter> {
    let grid = grid::Grid::stretched(layout.width, layout.height);
    let mixer = match inks {
        Inks::Entries(entries) => return Box::new(direct::Direct::new(grid, entries)),
        Inks::Colours(colours) => mix::Mixer::new(colours),
    };
    match dither {
        Dither::Diffusion => Box::new(diffusion::Diffusion::new(grid, mixer, kind)),
        Dither::Ordered => Box::new(tiles::Tiles::new(grid, ordered::Ordered(mixer))),
        _ => Box::new(tiles::Tiles::new(grid, ordered::Nearest(mixer))),
    }
}
