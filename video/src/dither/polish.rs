//! Improving a dithered still by trial (Analoui and Allebach's direct binary search).
//!
//! Diffusion decides each dot once, from the dots before it, and that leaves worms. Here every dot
//! is tried in other inks and in its neighbours' places, and a change stays if the picture, blurred
//! as an eye blurs it, comes nearer to the source.
//!
//! Oklab is taken to be straight around the colour that each place should have. The sum of the
//! squared errors is then a quadratic in the dots, and what a change would do to it follows from
//! one number a dot: the errors blurred twice over. So a trial costs a few products, and only a
//! change that is kept touches the dots around it.

use std::array::from_fn;
use std::ops::Range;

use super::diffusion::Goal;
use super::mix::Mixer;
use crate::light::{Cones, Slope};
use crate::{Size, parallel};

const PASSES: usize = 3;
/// The neighbours to trade places with; the other four make their own offers.
const TRADES: [(isize, usize); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];
/// Lines are improved in bands of this many. Every other band is done at once, and a change reaches
/// less than half a band beyond its own, so the result is the same on any number of cores.
const BAND: usize = 12;
/// A dot changes its ink by itself only if that shifts it by less than this in Oklab's 4096ths.
/// Otherwise the search would clear every lone bright dot from a shadow, and leave it black.
const LONE_CHANGE: i64 = 8192;

/// The eye's blur along one axis. Each adds up to 32.
const NARROW: &[i32] = &[2, 8, 12, 8, 2];
const WIDE: &[i32] = &[1, 2, 4, 6, 6, 6, 4, 2, 1];

/// The blur that a picture is judged under.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    across: &'static [i32],
}

impl Eye {
    /// A blur that is about round on a 4:3 tube with these dots, which may be tall.
    pub(super) fn for_screen(dots: Size) -> Self {
        Self { across: if dots.width >= 2 * dots.height { WIDE } else { NARROW } }
    }
}

/// A blur done twice, whose weights add up to 1024.
fn twice(weights: &[i32]) -> Vec<i32> {
    let mut sums = vec![0; 2 * weights.len() - 1];
    for (at, one) in weights.iter().enumerate() {
        sums[at..].iter_mut().zip(weights).for_each(|(sum, other)| *sum += one * other);
    }
    sums
}

/// Three axes and a spare, which makes it one vector.
type Error = [i32; 4];

fn dot_product(one: Error, other: Error) -> i64 {
    (0..3).map(|axis| i64::from(one[axis]) * i64::from(other[axis])).sum()
}

/// `values` blurred by `across` and `down`, each in 2^`bits`ths. Past the edges they are 0.
fn blurred(values: &[Error], width: usize, across: &[i32], down: &[i32], bits: u32) -> Vec<Error> {
    let add = |sums: &mut [Error], values: &[Error], weight: i32| {
        let pairs = sums.as_flattened_mut().iter_mut().zip(values.as_flattened());
        pairs.for_each(|(sum, value)| *sum += value * weight);
    };
    let scale = |sums: &mut [Error]| sums.as_flattened_mut().iter_mut().for_each(|it| *it >>= bits);
    let mut result = vec![[0; 4]; values.len()];
    parallel::map(result.chunks_mut(BAND * width).enumerate(), |(band, lines)| {
        for (y, line) in (band * BAND..).zip(lines.chunks_mut(width)) {
            let mut columns = vec![[0; 4]; width + across.len() - 1];
            for (step, &weight) in down.iter().enumerate() {
                let near = (y + step).checked_sub(down.len() / 2);
                let near = near.and_then(|near| values.chunks(width).nth(near)).unwrap_or_default();
                add(&mut columns[across.len() / 2..], near, weight);
            }
            scale(&mut columns);
            across.iter().enumerate().for_each(|(x, &weight)| add(line, &columns[x..], weight));
            scale(line);
        }
    });
    result
}

/// What stays the same throughout a search.
struct Search<'a> {
    width: usize,
    goals: &'a [Goal<'a>],
    inks: Vec<Cones>,
    slopes: Vec<Slope>,
    /// The eye's blur done twice, by line and column, in 4096ths.
    overlaps: Vec<Vec<i32>>,
}

/// Some whole lines of the picture, which one core may change.
struct Lines<'a> {
    /// The number of the first one's first dot in the whole picture.
    start: usize,
    dots: &'a mut [u8],
    /// The errors blurred twice over, in 4096ths.
    errors: &'a mut [Error],
}

/// Improves `dots`, which have `width` to a line and one of `goals` each.
pub(super) fn polish(dots: &mut [u8], width: usize, goals: &[Goal], mixer: &Mixer, eye: Eye) {
    let search = Search::new(width, goals, mixer, eye);
    let error = |(at, (&ink, goal)): (usize, (&u8, &Goal))| {
        search.slopes[at].shift(search.inks[usize::from(ink)] - goal.light.into())
    };
    let errors: Vec<_> = dots.iter().zip(goals).enumerate().map(error).collect();
    let mut errors = blurred(&errors, width, &twice(eye.across), &twice(NARROW), 10);
    errors.as_flattened_mut().iter_mut().for_each(|error| *error <<= 12);

    let band = BAND * width;
    for phase in (0..2).cycle().take(2 * PASSES) {
        // Each band of this phase has half a band to either side, but for the first of all.
        let (skipped, first_length) = [(0, band * 3 / 2), (band / 2, 2 * band)][phase];
        let (mut jobs, mut start, mut length) = (Vec::new(), skipped, first_length);
        let mut rest = dots.get_mut(skipped..).zip(errors.get_mut(skipped..)).unwrap_or_default();
        while !rest.0.is_empty() {
            let end = length.min(rest.0.len());
            let ((dots, later_dots), (errors, later_errors)) =
                (rest.0.split_at_mut(end), rest.1.split_at_mut(end));
            let own = length - band * 3 / 2..end.min(length - band / 2);
            jobs.push((Lines { start, dots, errors }, own));
            (rest, start, length) = ((later_dots, later_errors), start + end, 2 * band);
        }
        parallel::map(jobs, |(mut lines, own)| search.improve_all(&mut lines, own));
    }
}

impl<'a> Search<'a> {
    fn new(width: usize, goals: &'a [Goal], mixer: &Mixer, eye: Eye) -> Self {
        // The fourth axis gives the share of the blur that lies within the picture.
        let light = |goal: &Goal| {
            let Cones([long, medium, short]) = goal.light.into();
            [long, medium, short, 1 << 10]
        };
        let lights: Vec<_> = goals.iter().map(light).collect();
        let slope = |light: Error| {
            let is_whole = light[3] == 1 << 10;
            Slope::at(Cones(from_fn(|it| {
                if is_whole { light[it] } else { (light[it] << 10) / light[3] }
            })))
        };
        let (across, down) = (twice(eye.across), twice(NARROW));
        let overlaps = |down: &i32| across.iter().map(|it| (it * down + 128) >> 8).collect();
        Self {
            width,
            goals,
            inks: mixer.inks().map(|ink| mixer.light_of(ink).into()).collect(),
            slopes: blurred(&lights, width, eye.across, NARROW, 5).into_iter().map(slope).collect(),
            overlaps: down.iter().map(overlaps).collect(),
        }
    }

    fn overlap(&self, across: isize, down: usize) -> i64 {
        let line = &self.overlaps[self.overlaps.len() / 2 + down];
        line[(line.len() / 2).wrapping_add_signed(across)].into()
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
        let allowed = |at: usize| &self.goals[start + at].recipe.inks;
        let shift = |at: usize, from: u8, to: u8| {
            self.slopes[start + at].shift(self.inks[usize::from(to)] - self.inks[usize::from(from)])
        };
        let own_overlap = self.overlap(0, 0);
        let loss = |at: usize, shift: Error| {
            2 * dot_product(shift, lines.errors[at]) + own_overlap * dot_product(shift, shift)
        };
        let mut best = (0, old, None);
        for &ink in allowed(at).iter().filter(|&&ink| ink != old) {
            let here = shift(at, old, ink);
            let alone = loss(at, here);
            if alone < best.0 && dot_product(here, here) < LONE_CHANGE.pow(2) {
                best = (alone, ink, None);
            }
            for (across, down) in TRADES {
                let partner = (at + down * self.width).wrapping_add_signed(across);
                let has_ink = lines.dots.get(partner) == Some(&ink);
                if has_ink
                    && x.wrapping_add_signed(across) < self.width
                    && allowed(partner).contains(&old)
                {
                    let there = shift(partner, ink, old);
                    let between = 2 * self.overlap(across, down) * dot_product(here, there);
                    let together = alone + loss(partner, there) + between;
                    if together < best.0 {
                        best = (together, ink, Some(partner));
                    }
                }
            }
        }
        let (_, ink, partner) = best;
        if ink != old {
            self.change(lines, at, ink, shift(at, old, ink));
        }
        if let Some(partner) = partner {
            self.change(lines, partner, old, shift(partner, ink, old));
        }
    }

    fn change(&self, lines: &mut Lines, at: usize, ink: u8, shift: Error) {
        lines.dots[at] = ink;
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
