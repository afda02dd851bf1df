//! Improving a dithered still by trial (Analoui and Allebach's direct binary search).
//!
//! Diffusion decides each dot once, from the dots before it, and that leaves worms. Here every dot
//! is tried in other inks and in its neighbours' places, and a change stays if the picture, blurred
//! as an eye blurs it, comes nearer to the source.
//!
//! Near each dot, Oklab is taken to move in proportion to the eye's blur. The sum of the squared
//! errors is then a quadratic in the dots, and what a change would do to it follows from one vector
//! a dot: the errors, blurred once more. So a trial costs a few products, and only a change that is
//! kept touches the dots around it. Now and then the errors are worked out afresh, as they truly are.

use std::array::from_fn;
use std::ops::Range;

use super::diffusion::Goal;
use super::eye::Eye;
use super::mix::Mixer;
use crate::light::{Cones, Oklab, oklab_axes};
use crate::parallel;

/// How often the errors are worked out afresh, and the passes over the dots after each time.
const ROUNDS: usize = 2;
const PASSES: usize = 2;
/// The neighbours to trade places with; the other four make their own offers.
const TRADES: [(isize, usize); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];
/// Lines are improved in bands of this many. Every other band is done at once, and a change reaches
/// less than half a band beyond its own, so the result is the same on any number of cores.
const BAND: usize = 12;
/// A dot's effect is measured where it is 1 part in 2 to this power of the blurred light.
const SHARE_BITS: i32 = 5;

/// Oklab's three axes and a spare, which makes it one vector.
type Error = [i32; 4];

fn dot_product(one: Error, other: Error) -> i64 {
    (0..3).map(|axis| i64::from(one[axis]) * i64::from(other[axis])).sum()
}

/// What each ink does to the look of the place around a dot. That depends on the light which the
/// other dots give there, but slowly, so places with about the same light share a row.
struct Effects {
    /// For each dot, where its row starts.
    rows: Vec<u32>,
    by_ink: Vec<Error>,
}

impl Effects {
    fn new(width: usize, goals: &[Goal], inks: &[Cones], eye: Eye) -> Self {
        /// The bits of each cone's cube root that tell one light from another.
        const BITS: u32 = 5;
        const STEP: i32 = 1 << (15 - BITS);
        let mut rows = vec![0; goals.len()];
        let key = |_, light: Cones| {
            let steps = light.roots().map(|root| (root / STEP).min((1 << BITS) - 1) as u32);
            steps.iter().fold(0, |key, step| key << BITS | step)
        };
        eye.see(&mut rows, width, |at| goals[at].light.into(), key);

        let (mut by_ink, mut starts) = (Vec::new(), vec![None; 1 << (3 * BITS)]);
        for row in &mut rows {
            let key = *row;
            *row = *starts[key as usize].get_or_insert_with(|| {
                let around: [i32; 3] = from_fn(|cone| {
                    let step = (key >> (BITS * (2 - cone as u32))) % (1 << BITS);
                    let light = (i64::from(step as i32 * STEP + STEP / 2).pow(3) >> 29) as i32;
                    light - (light >> SHARE_BITS)
                });
                by_ink.extend(inks.iter().map(|ink| {
                    let light = Cones(from_fn(|cone| around[cone] + (ink.0[cone] >> SHARE_BITS)));
                    // From the roots' scale to Oklab's, and from the dot's share to the whole of it.
                    let [lightness, a, b] =
                        oklab_axes(light.roots()).map(|it| it << (SHARE_BITS - 3));
                    [lightness, a, b, 0]
                }));
                (by_ink.len() - inks.len()) as u32
            });
        }
        Self { rows, by_ink }
    }

    /// What it does to change the dot whose number in the picture is `at` between two inks.
    #[inline]
    fn of_change(&self, at: usize, from: u8, to: u8) -> Error {
        let [from, to] =
            [from, to].map(|ink| self.by_ink[self.rows[at] as usize + usize::from(ink)]);
        from_fn(|axis| to[axis] - from[axis])
    }
}

/// What stays the same throughout a search.
struct Search<'a> {
    width: usize,
    goals: &'a [Goal<'a>],
    eye: Eye,
    overlaps: Vec<Vec<i32>>,
    own_overlap: i64,
    trade_overlaps: [i64; 4],
    inks: Vec<Cones>,
    /// How each place should look.
    wanted: Vec<Oklab>,
    effects: Effects,
}

/// Some whole lines of the picture, which one core may change.
struct Lines<'a> {
    /// The number of the first one's first dot in the whole picture.
    start: usize,
    dots: &'a mut [u8],
    /// The errors blurred once more, in 4096ths.
    errors: &'a mut [Error],
}

/// Improves `dots`, which have `width` to a line and one of `goals` each.
pub(super) fn polish(dots: &mut [u8], width: usize, goals: &[Goal], mixer: &Mixer, eye: Eye) {
    let search = Search::new(width, goals, mixer, eye);
    let mut errors = vec![Error::default(); dots.len()];
    for _ in 0..ROUNDS {
        search.measure(dots, &mut errors);
        for is_odd in [false, true].repeat(PASSES) {
            let bands = bands(dots, &mut errors, BAND * width, is_odd);
            parallel::map(bands, |(mut lines, own)| search.improve_all(&mut lines, own));
        }
    }
}

/// The odd or the even bands of `band` dots. Each comes with half a band to either side, and with
/// the range of its own dots among those.
fn bands<'a>(
    dots: &'a mut [u8],
    errors: &'a mut [Error],
    band: usize,
    is_odd: bool,
) -> Vec<(Lines<'a>, Range<usize>)> {
    let (mut start, mut length) = if is_odd { (band / 2, 2 * band) } else { (0, band * 3 / 2) };
    let mut rest = dots.get_mut(start..).zip(errors.get_mut(start..)).unwrap_or_default();
    let mut bands = Vec::new();
    while !rest.0.is_empty() {
        let end = length.min(rest.0.len());
        let ((dots, later_dots), (errors, later_errors)) =
            (rest.0.split_at_mut(end), rest.1.split_at_mut(end));
        let own = length - band * 3 / 2..end.min(length - band / 2);
        bands.push((Lines { start, dots, errors }, own));
        (rest, start, length) = ((later_dots, later_errors), start + end, 2 * band);
    }
    bands
}

impl<'a> Search<'a> {
    fn new(width: usize, goals: &'a [Goal], mixer: &Mixer, eye: Eye) -> Self {
        let mut wanted = vec![Oklab::default(); goals.len()];
        eye.see(&mut wanted, width, |at| goals[at].source.into(), |_, light| light.into());
        let inks: Vec<_> = mixer.inks().map(|ink| mixer.light_of(ink).into()).collect();
        let (effects, overlaps) = (Effects::new(width, goals, &inks, eye), eye.overlaps());
        let overlap = |(across, down): (isize, usize)| {
            let line: &[i32] = &overlaps[overlaps.len() / 2 + down];
            i64::from(line[(line.len() / 2).wrapping_add_signed(across)])
        };
        let (own_overlap, trade_overlaps) = (overlap((0, 0)), TRADES.map(overlap));
        Self { width, goals, eye, overlaps, own_overlap, trade_overlaps, inks, wanted, effects }
    }

    /// Works out the errors of `dots`.
    fn measure(&self, dots: &[u8], blurred_errors: &mut [Error]) {
        let error = |at: usize, light: Cones| {
            let (look, wanted) = (Oklab::from(light), self.wanted[at]);
            // A place that is too dark answers to light more than its neighbours do.
            let too_dark = 3072 * (wanted.lightness() - look.lightness()) / look.lightness();
            let weight = (4096 + too_dark).clamp(512, 4 * 4096);
            let [lightness, a, b] = from_fn(|axis| (look.0[axis] - wanted.0[axis]) * weight);
            [lightness, a, b, 0]
        };
        let mut errors = vec![Error::default(); dots.len()];
        self.eye.see(&mut errors, self.width, |at| self.inks[usize::from(dots[at])], error);
        self.eye.blur(blurred_errors, self.width, |at| errors[at], |_, error| error);
    }

    fn improve_all(&self, lines: &mut Lines, own: Range<usize>) {
        for line in own.step_by(self.width) {
            (0..self.width).for_each(|x| self.improve(lines, line + x, x));
        }
    }

    /// Makes the best change to dot number `at` of `lines`, in column `x`, if any helps.
    #[inline]
    fn improve(&self, lines: &mut Lines, at: usize, x: usize) {
        let (start, old) = (lines.start, lines.dots[at]);
        let recipe = |at: usize| self.goals[start + at].recipe;
        let loss = |at: usize, shift: Error| {
            let errors = lines.errors[at];
            let axis = |it: usize| {
                i64::from(shift[it])
                    * (2 * i64::from(errors[it]) + self.own_overlap * i64::from(shift[it]))
            };
            axis(0) + axis(1) + axis(2)
        };
        let (mut least_loss, mut best) = (0, (old, None));
        for &ink in &recipe(at).inks {
            let alone = loss(at, self.effects.of_change(start + at, old, ink));
            (least_loss, best) =
                if alone < least_loss { (alone, (ink, None)) } else { (least_loss, best) };
        }
        for ((across, down), overlap) in TRADES.into_iter().zip(self.trade_overlaps) {
            let partner = (at + down * self.width).wrapping_add_signed(across);
            let is_inside = x.wrapping_add_signed(across) < self.width;
            let Some(&ink) = lines.dots.get(partner).filter(|_| is_inside) else { continue };
            // Trading like for like comes to nothing, which is cheaper to work out than to foresee.
            let here = self.effects.of_change(start + at, old, ink);
            let there = self.effects.of_change(start + partner, ink, old);
            let together =
                loss(at, here) + loss(partner, there) + 2 * overlap * dot_product(here, there);
            if together < least_loss
                && recipe(at).inks.contains(&ink)
                && recipe(partner).inks.contains(&old)
            {
                (least_loss, best) = (together, (ink, Some(partner)));
            }
        }
        let (ink, partner) = best;
        if ink != old {
            self.change(lines, at, ink);
            partner.inspect(|&partner| self.change(lines, partner, old));
        }
    }

    fn change(&self, lines: &mut Lines, at: usize, ink: u8) {
        let old = std::mem::replace(&mut lines.dots[at], ink);
        let shift = self.effects.of_change(lines.start + at, old, ink);
        let (x, y) = (at % self.width, at / self.width);
        let (across, down) = (self.overlaps[0].len() / 2, self.overlaps.len() / 2);
        let rows = lines.errors.chunks_mut(self.width).skip(y.saturating_sub(down));
        for (errors, weights) in rows.zip(&self.overlaps[down.saturating_sub(y)..]) {
            let errors = &mut errors[x.saturating_sub(across)..];
            for (error, weight) in errors.iter_mut().zip(&weights[across.saturating_sub(x)..]) {
                *error = from_fn(|axis| error[axis] + shift[axis] * weight);
            }
        }
    }
}
