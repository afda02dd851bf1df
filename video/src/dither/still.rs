//! Our dithers for a still, which keeps all its colours and has a pixel for each dot.

use super::diffusion::{Goal, Recipe, diffuse};
use super::eye::Eye;
use super::mix::Mixer;
use super::ordered::threshold;
use super::polish::polish;
use super::strokes::Strokes;
use crate::light::Linear;
use crate::style::Style;
use crate::tally::Tally;
use crate::{Dither, Factor, Rgb, Size, parallel};

/// Diffusion works out a mixture for this many colours, and the rest borrow the nearest's inks.
const RECIPES: usize = 128;

/// The pixels to dither.
pub(crate) struct Source<'a> {
    pixels: &'a [Rgb],
    pub(super) width: usize,
    pub(super) style: Style,
    tally: Tally,
}

impl<'a> Source<'a> {
    /// `tally` is of `pixels`, exact or coarse.
    pub(crate) fn new(
        pixels: &'a [Rgb],
        width: usize,
        tally: Tally,
        dither: Dither,
        style: Style,
    ) -> Self {
        let is_long = dither == Dither::Diffusion && tally.colours.len() > 256;
        Self { pixels, width, style, tally: if is_long { tally.clustered(RECIPES) } else { tally } }
    }

    /// The place among `inks` for each pixel. `screen` gives the shape of a dot.
    pub(crate) fn dither(
        &self,
        inks: &[Rgb],
        dither: Dither,
        strength: Option<Factor>,
        screen: Size,
    ) -> Vec<u8> {
        let mixer = Mixer::new(inks).with_strength(strength);
        if dither != Dither::Diffusion {
            return self.in_pattern(&mixer, dither, threshold);
        }
        let recipes = self.recipes(&mixer);
        let goals = self.goals(&mixer, &recipes);
        let mut dots = diffuse(&goals, self.width, &mixer);
        polish(&mut dots, self.width, &goals, &mixer, Eye::for_screen(screen));
        dots
    }

    /// The same by diffusion alone, which takes a fifth of the time and is grainier.
    pub(crate) fn diffuse_roughly(&self, inks: &[Rgb], strength: Option<Factor>) -> Vec<u8> {
        let mixer = Mixer::new(inks).with_strength(strength);
        diffuse(&self.goals(&mixer, &self.recipes(&mixer)), self.width, &mixer)
    }

    /// The ink for each pixel, by its own colour and the `rank` of its place. The thin strokes of
    /// drawn art are solid instead.
    pub(super) fn in_pattern(
        &self,
        mixer: &Mixer,
        dither: Dither,
        rank: fn(usize, usize) -> u8,
    ) -> Vec<u8> {
        let inks_by_rank = |&colour: &Rgb| -> [u8; 64] {
            let mix = if dither == Dither::Ordered {
                mixer.mix(colour)
            } else {
                mixer.pure(mixer.nearest(colour))
            };
            std::array::from_fn(|rank| mix.ink_at(rank as u8))
        };
        let inks = parallel::map(&self.tally.colours, inks_by_rank);
        let ink = |(at, inks): (usize, &[u8; 64])| {
            inks[usize::from(rank(at % self.width, at / self.width))]
        };
        let mut dots: Vec<u8> = self.tally.for_pixels(&inks).enumerate().map(ink).collect();
        if dither == Dither::Ordered && self.style == Style::Drawn {
            let strokes = Strokes { pixels: self.pixels, width: self.width };
            for (at, (dot, inks)) in dots.iter_mut().zip(self.tally.for_pixels(&inks)).enumerate() {
                if let Some(ground) = (inks[0] != inks[63]).then(|| strokes.ground_of(at)).flatten()
                {
                    *dot = mixer.standing_out(self.pixels[at], ground);
                }
            }
        }
        dots
    }

    /// The recipe for each colour of the tally, and then for each ink by itself.
    pub(super) fn recipes(&self, mixer: &Mixer) -> Vec<Recipe> {
        let mut recipes = parallel::map(&self.tally.colours, |&colour| Recipe::new(mixer, colour));
        recipes.extend(mixer.inks().map(|ink| Recipe::solid(mixer, ink)));
        recipes
    }

    /// A pixel aims at its recipe's light, and at what it differs by from the recipe's colour.
    pub(super) fn goals<'r>(&self, mixer: &Mixer, recipes: &'r [Recipe]) -> Vec<Goal<'r>> {
        let mut previous = None;
        let goal = |(recipe, &pixel): (&'r Recipe, &Rgb)| {
            // A fill in one of the inks stays solid, whichever colour of the tally it is nearest to.
            let ink =
                previous.replace(pixel).filter(|&it| it == pixel).and_then(|it| mixer.matching(it));
            let recipe =
                ink.map_or(recipe, |ink| &recipes[self.tally.colours.len() + usize::from(ink)]);
            let source = mixer.aim(pixel);
            // With one ink there is no way to make a difference up, and it would only be passed on.
            let is_mixed = recipe.mix.parts.len() > 1;
            let difference = if is_mixed { source - recipe.source } else { Linear::default() };
            Goal { source, light: recipe.mix.light + difference, recipe }
        };
        self.tally.for_pixels(recipes).zip(self.pixels).map(goal).collect()
    }
}
