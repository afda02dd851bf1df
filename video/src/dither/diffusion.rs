//! Error diffusion in linear light.
//!
//! Each dot aims at its colour's [`Mix`], not at the colour itself, and may use only that mixture's
//! inks. So no error builds up where a colour is out of reach, and no stray ink appears far from
//! where it is wanted.

use super::by_entry::ByEntry;
use super::error_lines::ErrorLines;
use super::eye::Eye;
use super::grid::Grid;
use super::mix::{Mix, Mixer};
use super::polish::polish;
use crate::light::Linear;
use crate::{Area, Frame, Painter, Palette, Rgb, Spread};

/// How one colour is made.
#[derive(Clone)]
pub(super) struct Recipe {
    pub source: Linear,
    pub mix: Mix,
    /// The mixture's inks first, and then those that polishing may bring in.
    pub inks: Vec<u8>,
}

impl Recipe {
    pub(super) fn new(mixer: &Mixer, colour: Rgb) -> Self {
        let mix = mixer.mix(colour);
        Self { source: mixer.aim(colour), inks: mixer.companions(&mix), mix }
    }

    pub(super) fn solid(mixer: &Mixer, ink: u8) -> Self {
        Self { source: mixer.light_of(ink), mix: mixer.pure(ink), inks: vec![ink] }
    }
}

/// What one dot should be.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    /// The light of its pixel.
    pub source: Linear,
    /// The nearest to that which its inks can give.
    pub light: Linear,
    pub recipe: &'a Recipe,
}

/// An ink for each of `goals`, which have `width` to a line.
pub(super) fn diffuse(goals: &[Goal], width: usize, mixer: &Mixer) -> Vec<u8> {
    let mut dots = vec![0; goals.len()];
    let mut errors = ErrorLines::new(width);
    for (line, goals) in dots.chunks_mut(width).zip(goals.chunks(width)) {
        for x in errors.next_line() {
            let Goal { light, recipe, .. } = goals[x];
            let wanted = light + errors.owed(x);
            let error = |ink: u8| wanted - mixer.light_of(ink);
            let inks = recipe.mix.parts.iter().map(|part| part.ink);
            line[x] = inks.min_by_key(|&ink| visibility(error(ink))).unwrap_or(0);
            errors.pass_on(x, error(line[x]).clamp(-Linear::FULL, Linear::FULL));
        }
    }
    dots
}

/// How much a difference of light shows: its luminance counts for most.
fn visibility(difference: Linear) -> i64 {
    let luminance = difference.luminance();
    let [red, _, blue] = difference.0.map(|channel| i64::from(channel - luminance));
    8 * i64::from(luminance).pow(2) + red.pow(2) + blue.pow(2) / 2
}

pub(super) struct Diffusion {
    grid: Grid,
    mixer: Mixer,
    /// The eye to polish for. Only a still is worth the time that this takes.
    eye: Option<Eye>,
    /// One for each marking.
    recipes: ByEntry<[Recipe; 2]>,
    dots: Vec<u8>,
}

impl Diffusion {
    pub(super) fn new(grid: Grid, mixer: Mixer, eye: Option<Eye>) -> Self {
        Self { grid, mixer, eye, recipes: ByEntry::new(), dots: Vec::new() }
    }

    fn dither(&self, frame: &Frame) -> Vec<u8> {
        let width = self.grid.width();
        let mut goals = Vec::with_capacity(width * self.grid.height());
        for y in 0..self.grid.height() {
            let (indices, markings) = frame.line(self.grid.line(y));
            goals.extend((0..width).map(|x| {
                let column = self.grid.column(x).unwrap_or(0);
                let recipe = &self.recipes.get(indices[column])[markings[column] as usize];
                Goal { source: recipe.source, light: recipe.mix.light, recipe }
            }));
        }
        let mut dots = diffuse(&goals, width, &self.mixer);
        if let Some(eye) = self.eye {
            polish(&mut dots, width, &goals, &self.mixer, eye);
        }
        dots
    }
}

impl Painter for Diffusion {
    fn recolour(&mut self, palette: &Palette) -> bool {
        let mixer = &self.mixer;
        self.recipes.update(&palette.cycled(), |colour| {
            [Recipe::new(mixer, colour), Recipe::solid(mixer, mixer.legible(colour))]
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
