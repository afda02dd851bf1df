//! Dithers: the ways from a frame's pixels to a mode's dots.

mod by_entry;
mod choose;
pub(crate) mod composite;
mod diffusion;
mod direct;
mod error_lines;
mod grid;
pub(crate) mod lucas;
mod mix;
mod ordered;
mod polish;
mod tiles;

pub(crate) use choose::{choose_inks, scene_error};
pub(crate) use error_lines::ErrorLines;
pub(crate) use ordered::threshold;

use crate::{Dither, Inks, Layout, Painter, SceneKind};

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
