//! Dithers: the ways from a frame's pixels to a mode's dots.

mod by_entry;
mod choose;
pub(crate) mod composite;
mod diffusion;
mod direct;
mod error_lines;
mod eye;
mod grid;
pub(crate) mod lucas;
mod mix;
mod ordered;
mod polish;
pub(crate) mod still;
mod strokes;
mod subset;
mod tiles;

pub(crate) use choose::{choose_inks, scene_error};
pub(crate) use error_lines::ErrorLines;
pub(crate) use ordered::threshold;
pub(crate) use subset::choose_among;

use crate::{Dither, Factor, Inks, Painter, Scene, SceneKind, Size};

/// The painter of any mode that has none of its own, for a screen of so many `dots`.
pub(crate) fn common_painter(
    scene: &Scene,
    dots: Size,
    inks: &Inks,
    artefacts: Option<composite::Artefacts>,
    (dither, strength): (Dither, Option<Factor>),
) -> Box<dyn Painter> {
    let frame = scene.frame_size();
    if let Some(artefacts) = artefacts {
        return Box::new(composite::CompositePainter::new(
            artefacts, frame, dots, dither, strength,
        ));
    }
    let grid = grid::Grid::stretched(frame, dots);
    let mixer = match inks {
        Inks::Entries(entries) => return Box::new(direct::Direct::new(grid, entries)),
        Inks::Colours(colours) => mix::Mixer::new(colours).with_strength(strength),
    };
    match dither {
        Dither::Diffusion => {
            let eye = (scene.kind() == SceneKind::Still).then(|| eye::Eye::for_screen(dots));
            Box::new(diffusion::Diffusion::new(grid, mixer, eye))
        }
        Dither::Ordered => Box::new(tiles::Tiles::new(grid, ordered::Ordered(mixer))),
        _ => Box::new(tiles::Tiles::new(grid, ordered::Nearest(mixer))),
    }
}
