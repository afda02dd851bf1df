//! Error diffusion in linear light.
//!
//! Each dot aims at its colour's [`Mix`], not at the colour itself, and may use only that mixture's
//! inks. So no error builds up where a colour is out of reach, and no stray ink appears far from
//! where it is wanted.

use super::by_entry::ByEntry;
use super::error_lines::ErrorLines;
use super::grid::Grid;
use super::mix::{Mix, Mixer};
use super::polish::{Goal, polish};
use crate::light::Linear;
use crate::{Area, Frame, Painter, Palette, SceneKind, Spread};

#[derive(Clone)]
struct Recipe {
    mix: Mix,
    goal: Goal,
}

impl Recipe {
    fn new(mixer: &Mixer, mix: Mix, light: Linear) -> Self {
        Self { goal: Goal { light, inks: mixer.companions(&mix) }, mix }
    }
}

pub(super) struct Diffusion {
    grid: Grid,
    mixer: Mixer,
    /// Only a still is worth the time that polishing takes.
    polishes: bool,
    /// One for each marking.
    recipes: ByEntry<[Recipe; 2]>,
    dots: Vec<u8>,
}

impl Diffusion {
    pub(super) fn new(grid: Grid, mixer: Mixer, kind: SceneKind) -> Self {
        Self {
            grid,
            mixer,
            polishes: kind == SceneKind::Still,
            recipes: ByEntry::new(),
            dots: Vec::new(),
        }
    }

    fn dither(&self, frame: &Frame) -> Vec<u8> {
        let (width, height) = (self.grid.width(), self.grid.height());
        let recipe_at = |x: usize, y: usize| {
            let ((indices, markings), column) =
                (frame.line(self.grid.line(y)), self.grid.column(x).unwrap_or(0));
            &self.recipes.get(indices[column])[markings[column] as usize]
        };
        let mut dots = vec![0; width * height];
        let mut errors = ErrorLines::new(width);
        for (y, line) in dots.chunks_mut(width).enumerate() {
            for x in errors.next_line() {
                let mix = &recipe_at(x, y).mix;
                let wanted = mix.light + errors.owed(x);
                let error = |ink: u8| wanted - self.mixer.light_of(ink);
                let inks = mix.parts.iter().map(|part| part.ink);
                line[x] = inks.min_by_key(|&ink| visibility(error(ink))).unwrap_or(0);
                errors.pass_on(x, error(line[x]).clamp(-Linear::FULL, Linear::FULL));
            }
        }
        if self.polishes {
            let goals: Vec<_> =
                (0..dots.len()).map(|dot| recipe_at(dot % width, dot / width).goal).collect();
            polish(&mut dots, width, &goals, &self.mixer);
        }
        dots
    }
}

/// How much a difference of light shows: its luminance counts for most.
fn visibility(difference: Linear) -> i64 {
    let luminance = difference.luminance();
    let [red, _, blue] = difference.0.map(|channel| i64::from(channel - luminance));
    8 * i64::from(luminance).pow(2) + red.pow(2) + blue.pow(2) / 2
}

impl Painter for Diffusion {
    fn recolour(&mut self, palette: &Palette) -> bool {
        let mixer = &self.mixer;
        self.recipes.update(&palette.cycled(), |colour| {
            let solid = mixer.pure(mixer.legible(colour));
            [
                Recipe::new(mixer, mixer.mix(colour), mixer.aim(colour)),
                Recipe::new(mixer, solid.clone(), solid.light),
            ]
        })
    }

    fn spread(&self, _: &Area) -> Spread {
        Spread::Screen
    }

    fn paint(&mut self, frame: &Frame, _: usize, y: usize, dots: &mut [u8]) {
        if y == 0 {
            self.dots = self.dither(frame);
        }
        dots.copy_from_slice(&self.dots[y * dots.len()..][..dots.len()]);
    }
}
