//! Choosing bits for a composite monitor by modelling its decoder.
//!
//! A look-up from colour to four-bit pattern is right inside flat areas, but fringes at every edge,
//! where the decoder sees half of each pattern. Here the Viterbi algorithm finds the line of bits
//! whose decoded colours are nearest to the wanted ones, dot by dot.

mod artefacts;
mod solver;
pub(crate) mod still;

pub(crate) use artefacts::Artefacts;

use self::solver::{Sight, Solver};
use super::by_entry::ByEntry;
use super::grid::Grid;
use super::mix::{Mix, Mixer};
use super::ordered::threshold;
use crate::light::Linear;
use crate::{Area, Dither, Factor, Frame, Marking, Painter, Palette, Size, Spread};

/// A place's rank in an ordered pattern that mixes colours line by line before it breaks lines up,
/// because each change of colour along a line costs a fringe.
fn line_rank(x: usize, y: usize) -> u8 {
    [0, 32, 16, 48][y % 4] + threshold((x / 8 + y) % 4, y / 4 % 4) / 4
}

#[derive(Clone)]
struct Recipe {
    mix: Mix,
    nearest: u8,
    solid: u8,
}

pub(super) struct CompositePainter {
    dither: Dither,
    /// From the frame to the ticks of the card's clock.
    grid: Grid,
    solver: Solver,
    /// For each line, what was last wanted and the dots that were found for it.
    solved: Vec<(Vec<Linear>, Vec<u8>)>,
    mixer: Mixer,
    recipes: ByEntry<Recipe>,
    /// With diffusion: the light that the line above fell short by.
    owed: Vec<Linear>,
}

impl CompositePainter {
    pub(super) fn new(
        artefacts: Artefacts,
        frame: Size,
        dots: Size,
        dither: Dither,
        strength: Option<Factor>,
    ) -> Self {
        let ticks = Size::new(dots.width * artefacts.bits_per_dot(), dots.height);
        let sight = if dither == Dither::Ordered { Sight::QUICK } else { Sight::FULL };
        Self {
            dither,
            grid: Grid::stretched(frame, ticks),
            solved: vec![Default::default(); ticks.height],
            mixer: Mixer::new(&artefacts.colours()).with_strength(strength),
            solver: Solver::new(artefacts, sight),
            recipes: ByEntry::new(),
            owed: vec![Linear::default(); ticks.width],
        }
    }

    fn wanted_at(&self, frame: &Frame, x: usize, y: usize) -> Linear {
        let (indices, markings) = frame.line(self.grid.line(y));
        let column = self.grid.column(x).unwrap_or(0);
        let recipe = self.recipes.get(indices[column]);
        self.mixer.light_of(match (markings[column], self.dither) {
            (Marking::Solid, _) => recipe.solid,
            (Marking::Art, Dither::Diffusion) => return recipe.mix.light + self.owed[x],
            (Marking::Art, Dither::Ordered) => recipe.mix.ink_at(line_rank(x, y)),
            (Marking::Art, _) => recipe.nearest,
        })
    }
}

impl Painter for CompositePainter {
    fn recolour(&mut self, palette: &Palette) -> bool {
        let mixer = &self.mixer;
        self.recipes.update(&palette.cycled(), |colour| Recipe {
            mix: mixer.mix(colour),
            nearest: mixer.nearest(colour),
            solid: mixer.legible(colour),
        })
    }

    fn spread(&self, pixels: &Area) -> Spread {
        match self.dither {
            Dither::Diffusion => Spread::Screen,
            _ => Spread::Lines(self.grid.dots_of(pixels).lines),
        }
    }

    fn paint(&mut self, frame: &Frame, _: usize, y: usize, dots: &mut [u8]) {
        if y == 0 {
            self.owed.fill(Linear::default());
        }
        let wanted: Vec<_> = (0..self.grid.width()).map(|x| self.wanted_at(frame, x, y)).collect();
        if self.solved[y].0 != wanted {
            self.solved[y] = (wanted.clone(), self.solver.solve(&wanted, &[]));
        }
        dots.copy_from_slice(&self.solved[y].1);
        if self.dither == Dither::Diffusion {
            self.owed = self.solver.shortfall(&wanted, dots);
        }
    }
}
