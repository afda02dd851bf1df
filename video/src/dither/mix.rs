//! Which inks, in what shares, make a colour.
//!
//! Inks add up in linear light, and the sum is judged in Oklab. Many mixtures give the same sum;
//! the one to use is the least grainy, made of inks that are close to the colour. A colour that no
//! mixture reaches gets the one that looks nearest, so that a dither never chases it.

use std::array::from_fn;

use crate::light::{Linear, Oklab};
use crate::{Factor, Rgb};

/// The shares of a mixture add up to this.
pub(super) const WHOLE: i32 = 1024;

/// Grain counts for these fractions (as powers of two) of an error of the same size, in turn.
/// Starting high lets the closest inks in first.
const GRAIN_SHIFTS: [u32; 3] = [1, 3, 6];

/// Dots of the wrong hue offend more than dots of the wrong lightness: greys are mixed from greys.
const COLOURED_GRAIN_WEIGHT: i64 = 5;

/// Inks with less than this share between them are seen as separate dots, not as a tint...
const SPARSE_SHARE: i32 = WHOLE / 36;
/// ...and they are left out if they are this much lighter than the colour.
const SPECK_LIGHTNESS: i32 = Oklab::ONE * 3 / 10;

/// An ink this near to a colour can stand in for it here and there.
const COMPANION_DISTANCE: i32 = Oklab::ONE * 45 / 100;
const MAX_COMPANIONS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub ink: u8,
    pub share: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Mix {
    /// From the lightest ink to the darkest.
    pub parts: Vec<Part>,
    /// The light that the mixture gives.
    pub light: Linear,
}

impl Mix {
    /// The ink for a place that has `rank` of 0 to 63 in a pattern.
    pub(super) fn ink_at(&self, rank: u8) -> u8 {
        let mut left = (2 * i32::from(rank) + 1) * WHOLE / 128;
        let covers = |part: &&Part| {
            left -= part.share;
            left < 0
        };
        self.parts.iter().find(covers).map_or(0, |part| part.ink)
    }
}

/// The inks to mix from.
#[derive(Clone, Debug)]
pub(super) struct Mixer {
    colours: Vec<Rgb>,
    lights: Vec<Linear>,
    looks: Vec<Oklab>,
    monochrome: bool,
    strength: Factor,
}

impl Mixer {
    pub(super) fn new(inks: &[Rgb]) -> Self {
        let inks = if inks.is_empty() { &[Rgb::BLACK] } else { &inks[..inks.len().min(256)] };
        Self {
            colours: inks.to_vec(),
            lights: inks.iter().map(|&ink| ink.into()).collect(),
            looks: inks.iter().map(|&ink| ink.into()).collect(),
            monochrome: inks.iter().all(|ink| ink.is_grey()),
            strength: Factor::ONE,
        }
    }

    /// A mixer that goes only this share of the way from the nearest ink to a colour.
    pub(super) fn with_strength(self, strength: Option<Factor>) -> Self {
        Self { strength: strength.unwrap_or_default().min(Factor::ONE), ..self }
    }

    pub(super) fn inks(&self) -> impl Iterator<Item = u8> + use<> {
        0..=(self.lights.len() - 1) as u8
    }

    pub(super) fn light_of(&self, ink: u8) -> Linear {
        self.lights[usize::from(ink)]
    }

    pub(super) fn look_of(&self, ink: u8) -> Oklab {
        self.looks[usize::from(ink)]
    }

    /// The light that a mixture for `colour` should give.
    pub(super) fn aim(&self, colour: Rgb) -> Linear {
        let light = self.light_to_match(colour);
        if self.strength == Factor::ONE {
            return light;
        }
        let nearest = self.light_of(self.nearest(colour));
        nearest + Linear((light - nearest).0.map(|channel| self.strength.times(channel)))
    }

    /// With only greys to hand, it is the luminance that has to be right.
    fn light_to_match(&self, colour: Rgb) -> Linear {
        let light = Linear::from(colour);
        if self.monochrome { light.to_grey() } else { light }
    }

    /// A mixture's inks, and the few nearest others that would not be seen as specks among them.
    pub(super) fn companions(&self, mix: &Mix) -> Vec<u8> {
        let mut inks: Vec<u8> = mix.parts.iter().map(|part| part.ink).collect();
        let grain_of = |&ink: &u8| grain(mix.light.into(), self.look_of(ink));
        let is_near = |ink: &u8| grain_of(ink) < i64::from(COMPANION_DISTANCE).pow(2);
        if inks.len() > 1 {
            let mut others: Vec<u8> =
                self.inks().filter(|ink| !inks.contains(ink)).filter(is_near).collect();
            others.sort_by_key(grain_of);
            inks.extend(others.into_iter().take(MAX_COMPANIONS));
        }
        inks
    }

    pub(super) fn matching(&self, colour: Rgb) -> Option<u8> {
        let exact = self.colours.iter().position(|&ink| ink == colour);
        exact
            .or_else(|| self.colours.iter().position(|ink| ink.matches(colour)))
            .map(|ink| ink as u8)
    }

    pub(super) fn nearest(&self, colour: Rgb) -> u8 {
        self.matching(colour).unwrap_or_else(|| {
            Oklab::from(self.light_to_match(colour)).nearest_in(&self.looks) as u8
        })
    }

    /// The one ink for text: the nearest, except that only black takes the ink of black, which is
    /// what text is outlined in or written on.
    pub(super) fn legible(&self, colour: Rgb) -> u8 {
        let (aim, black) = (Oklab::from(colour), self.nearest(Rgb::BLACK));
        if aim.lightness() < Oklab::ONE / 5 {
            return self.nearest(colour);
        }
        let others = self.inks().filter(|&ink| ink != black);
        others.min_by_key(|&ink| aim.distance_squared(self.look_of(ink))).unwrap_or(black)
    }

    /// The one ink for a stroke of `colour`: the nearest of those that differ from its `ground` in
    /// the way that it does.
    pub(super) fn standing_out(&self, colour: Rgb, ground: Rgb) -> u8 {
        let [look, ground] = [colour, ground].map(|it| Oklab::from(self.light_to_match(it)));
        let is_on_its_side = |&ink: &u8| {
            let along = |axis: usize| {
                (self.look_of(ink).0[axis] - ground.0[axis]) * (look.0[axis] - ground.0[axis])
            };
            (0..3).map(along).sum::<i32>() > 0
        };
        let inks = self.inks().filter(is_on_its_side);
        inks.min_by_key(|&ink| look.distance_squared(self.look_of(ink)))
            .unwrap_or_else(|| self.nearest(colour))
    }

    pub(super) fn pure(&self, ink: u8) -> Mix {
        Mix { parts: vec![Part { ink, share: WHOLE }], light: self.light_of(ink) }
    }

    pub(super) fn mix(&self, colour: Rgb) -> Mix {
        if let Some(ink) = self.matching(colour) {
            return self.pure(ink);
        }
        let mut search = Search::new(self, self.aim(colour).into());
        let mut allowed: Vec<usize> = (0..self.lights.len()).collect();
        for shift in GRAIN_SHIFTS {
            search.improve(&allowed, Some(shift));
        }
        loop {
            // Grain has chosen the inks; it must not bend their shares.
            search.improve(&search.inks().collect::<Vec<_>>(), None);
            let Some(speck) = search.speck() else { break };
            allowed.retain(|&ink| ink != speck);
            search.remove(speck);
            search.improve(&allowed, GRAIN_SHIFTS.last().copied());
        }
        let part = |ink: usize| Part { ink: ink as u8, share: search.shares[ink] };
        let mut parts: Vec<_> = search.inks().map(part).collect();
        parts.sort_by_key(|part| -self.light_of(part.ink).luminance());
        Mix { parts, light: search.total / WHOLE }
    }
}

/// How much dots that look like `ink` stand out from `colour`: a weighted distance, squared.
fn grain(colour: Oklab, ink: Oklab) -> i64 {
    let [lightness, a, b] = from_fn(|axis| i64::from(ink.0[axis] - colour.0[axis]).pow(2));
    lightness + COLOURED_GRAIN_WEIGHT * (a + b)
}

/// A mixture being improved by moving shares from one ink to another.
struct Search<'a> {
    mixer: &'a Mixer,
    aim: Oklab,
    /// How far each ink is from the aim, squared.
    grain: Vec<i64>,
    shares: Vec<i32>,
    /// The sum of each ink's light times its share.
    total: Linear,
}

impl<'a> Search<'a> {
    fn new(mixer: &'a Mixer, aim: Oklab) -> Self {
        let first = aim.nearest_in(&mixer.looks);
        let mut shares = vec![0; mixer.looks.len()];
        shares[first] = WHOLE;
        let grain = mixer.looks.iter().map(|&look| grain(aim, look)).collect();
        Self { mixer, aim, grain, shares, total: mixer.lights[first] * WHOLE }
    }

    fn inks(&self) -> impl Iterator<Item = usize> {
        (0..self.shares.len()).filter(|&ink| self.shares[ink] > 0)
    }

    fn error(&self, total: Linear) -> i64 {
        i64::from(self.aim.distance_squared((total / WHOLE).into())) * i64::from(WHOLE)
    }

    fn total_after(&self, from: usize, to: usize, share: i32) -> Linear {
        self.total + (self.mixer.lights[to] - self.mixer.lights[from]) * share
    }

    fn shift(&mut self, from: usize, to: usize, share: i32) {
        self.total = self.total_after(from, to, share);
        self.shares[from] -= share;
        self.shares[to] += share;
    }

    /// Makes the best move for as long as one helps, in ever smaller steps.
    fn improve(&mut self, allowed: &[usize], grain_shift: Option<u32>) {
        for step in [WHOLE / 4, WHOLE / 16, WHOLE / 64, WHOLE / 256, 1] {
            loop {
                let mut best = (self.error(self.total), None);
                for from in self.inks() {
                    let share = step.min(self.shares[from]);
                    for &to in allowed.iter().filter(|&&to| to != from) {
                        let grain = (self.grain[to] - self.grain[from]) * i64::from(share);
                        // Rounded up, so that no round of moves can seem to gain for ever.
                        let grain_cost = grain_shift.map_or(0, |shift| -(-grain >> shift));
                        if grain_cost >= best.0 {
                            continue;
                        }
                        let cost = self.error(self.total_after(from, to, share)) + grain_cost;
                        if cost < best.0 {
                            best = (cost, Some((from, to, share)));
                        }
                    }
                }
                let Some((from, to, share)) = best.1 else { break };
                self.shift(from, to, share);
            }
        }
    }

    /// An ink that would show as lone bright dots.
    fn speck(&self) -> Option<usize> {
        let glare = |ink: usize| self.mixer.looks[ink].lightness() - self.aim.lightness();
        let glaring = || self.inks().filter(|&ink| glare(ink) > SPECK_LIGHTNESS);
        let is_sparse = glaring().map(|ink| self.shares[ink]).sum::<i32>() < SPARSE_SHARE;
        glaring().min_by_key(|&ink| self.shares[ink]).filter(|_| is_sparse)
    }

    /// Gives an ink's share to the ink that has most.
    fn remove(&mut self, ink: usize) {
        let heir =
            self.inks().filter(|&other| other != ink).max_by_key(|&other| self.shares[other]);
        self.shift(ink, heir.unwrap_or(ink), self.shares[ink]);
    }
}
