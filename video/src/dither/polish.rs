//! Improving a dithered still by trial (Analoui and Allebach's direct binary search).
//!
//! Diffusion decides each dot once, from the dots before it, and that leaves worms. Here every dot
//! is tried in other inks and in its neighbours' places, and a change stays if the picture, blurred
//! as an eye blurs it, comes nearer to the source.

use std::array::from_fn;
use std::collections::BTreeMap;

use super::mix::{InkSet, Mixer};
use crate::light::{Cones, Linear, Oklab};

const PASSES: usize = 3;
/// The neighbours to trade places with; the other four make their own offers.
const TRADES: [(isize, usize); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];
/// The eye's weights add up to this.
const EYE_WHOLE: i32 = 1024;
/// Room around the picture for the blur to spill into.
const MARGIN: usize = 5;

/// The eye's blur along one axis.
const NARROW: &[i32] = &[2, 8, 12, 8, 2];
const WIDE: &[i32] = &[1, 2, 4, 6, 6, 6, 4, 2, 1];

/// The blur is about round on the tube, where the dots of the wider modes are tall.
fn weights_across(width: usize) -> &'static [i32] {
    if width <= 320 { NARROW } else { WIDE }
}

/// What one dot should look like, and the inks that it may have.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub light: Linear,
    pub inks: InkSet,
}

/// How a change of light at one dot lands on the places around it.
struct Footprint {
    /// Offsets and weights.
    taps: Vec<(isize, i32)>,
    peak_weight: i32,
    weights_squared: i64,
}

impl Footprint {
    fn new(taps: impl Iterator<Item = (isize, i32)>) -> Self {
        let mut weights = BTreeMap::<isize, i32>::new();
        taps.for_each(|(offset, weight)| *weights.entry(offset).or_default() += weight);
        Self {
            peak_weight: weights.values().copied().max().unwrap_or(1),
            weights_squared: weights.values().map(|&weight| i64::from(weight).pow(2)).sum(),
            taps: weights.into_iter().filter(|&(_, weight)| weight != 0).collect(),
        }
    }

    fn of_eye(width: usize, stride: usize) -> Self {
        let centred = |weights: &'static [i32]| (-(weights.len() as isize / 2)..).zip(weights);
        let across = weights_across(width);
        Self::new(centred(NARROW).flat_map(|(y, down)| {
            centred(across).map(move |(x, along)| (y * stride as isize + x, down * along))
        }))
    }

    /// Adding light here and taking as much from the dot `distance` further on.
    fn trading(&self, distance: isize) -> Self {
        Self::new(
            self.taps
                .iter()
                .flat_map(|&(offset, weight)| [(offset, weight), (offset + distance, -weight)]),
        )
    }

    fn around(&self, at: usize) -> impl Iterator<Item = (usize, i32)> {
        self.taps.iter().map(move |&(offset, weight)| (at.wrapping_add_signed(offset), weight))
    }
}

/// One place in the picture as the eye has it.
#[derive(Clone, Copy, Default)]
struct Place {
    /// Times [`EYE_WHOLE`].
    light: Cones,
    wanted: Oklab,
    /// How it looks, less how it should.
    error: [i32; 3],
}

impl Place {
    #[inline]
    fn error_after(&self, change: Cones) -> [i32; 3] {
        let look = seen(self.light + change);
        from_fn(|axis| look.0[axis] - self.wanted.0[axis])
    }

    fn add(&mut self, change: Cones) {
        self.error = self.error_after(change);
        self.light += change;
    }
}

/// How blurred light looks. With no stray light at all, the gaps between the dots of a dark area
/// would look so black that filling them was always a gain, and shadows would grow lighter.
fn seen(light: Cones) -> Oklab {
    (light / EYE_WHOLE).veiled().into()
}

fn dot_product(one: [i32; 3], other: [i32; 3]) -> i64 {
    (0..3).map(|axis| i64::from(one[axis]) * i64::from(other[axis])).sum()
}

/// A change that might help.
#[derive(Clone, Copy)]
struct Trial<'a> {
    ink: u8,
    /// The dot that takes this one's old ink, in a trade.
    partner: Option<usize>,
    footprint: &'a Footprint,
}

struct Search<'a> {
    dots: &'a mut [u8],
    width: usize,
    goals: &'a [Goal],
    inks: Vec<Cones>,
    places: Vec<Place>,
    /// For each place, [`Self::errors_under`] the eye, for as long as it holds.
    known_errors: Vec<Option<[i32; 3]>>,
}

/// Improves `dots`, which have `width` to a line and one of `goals` each.
pub(super) fn polish(dots: &mut [u8], width: usize, goals: &[Goal], mixer: &Mixer) {
    let (stride, height) = (width + 2 * MARGIN, dots.len() / width);
    let eye = Footprint::of_eye(width, stride);
    let trades = TRADES.map(|(x, y)| eye.trading((y * stride) as isize + x));
    let inks = mixer.inks().map(|ink| mixer.light_of(ink).into()).collect();
    let places = vec![Place::default(); stride * (height + 2 * MARGIN)];
    let known_errors = vec![None; places.len()];
    let mut search = Search { dots, width, goals, inks, places, known_errors };
    search.look(&eye);
    for _ in 0..PASSES {
        for y in 0..height {
            for x in 0..width {
                search.improve(x, y, &eye, &trades);
            }
        }
    }
}

impl Search<'_> {
    fn place_of(&self, x: usize, y: usize) -> usize {
        (y + MARGIN) * (self.width + 2 * MARGIN) + x + MARGIN
    }

    fn look(&mut self, eye: &Footprint) {
        let mut sources = vec![Cones::default(); self.places.len()];
        for (dot, goal) in self.goals.iter().enumerate() {
            let (source, ink) = (Cones::from(goal.light), self.inks[usize::from(self.dots[dot])]);
            for (near, weight) in eye.around(self.place_of(dot % self.width, dot / self.width)) {
                sources[near] += source * weight;
                self.places[near].light += ink * weight;
            }
        }
        for (place, source) in self.places.iter_mut().zip(sources) {
            place.wanted = seen(source);
            place.add(Cones::default());
        }
    }

    /// Makes the most promising change to one dot, if it really helps.
    fn improve<'f>(&mut self, x: usize, y: usize, eye: &'f Footprint, trades: &'f [Footprint; 4]) {
        let (dot, at) = (y * self.width + x, self.place_of(x, y));
        let (old, allowed) = (self.dots[dot], self.goals[dot].inks);
        let mut best: (i64, Option<Trial>) = (0, None);
        let mut offer = |search: &Self, trial: Trial<'f>, errors| {
            let promise =
                search.promise(at, trial.footprint, errors, search.change(old, trial.ink));
            if promise > best.0 {
                best = (promise, Some(trial));
            }
        };
        for ink in allowed.iter().filter(|&ink| ink != old) {
            let errors = self.errors_under(at, eye);
            offer(self, Trial { ink, partner: None, footprint: eye }, errors);
        }
        for (&(across, down), footprint) in TRADES.iter().zip(trades) {
            let Some(column) = x.checked_add_signed(across).filter(|&column| column < self.width)
            else {
                continue;
            };
            let partner = (y + down) * self.width + column;
            let Some(&ink) = self.dots.get(partner) else { continue };
            if ink != old && allowed.contains(ink) && self.goals[partner].inks.contains(old) {
                let (here, there) = (
                    self.errors_under(at, eye),
                    self.errors_under(self.place_of(column, y + down), eye),
                );
                let errors = from_fn(|axis| here[axis] - there[axis]);
                offer(self, Trial { ink, partner: Some(partner), footprint }, errors);
            }
        }

        let Some(Trial { ink, partner, footprint }) = best.1 else { return };
        let change = self.change(old, ink);
        if self.gain(at, footprint, change) > 0 {
            footprint.around(at).for_each(|(near, weight)| self.places[near].add(change * weight));
            self.forget_errors_around(x, y);
            self.dots[dot] = ink;
            if let Some(partner) = partner {
                self.dots[partner] = old;
            }
        }
    }

    fn change(&self, old: u8, new: u8) -> Cones {
        self.inks[usize::from(new)] - self.inks[usize::from(old)]
    }

    /// The errors around `at`, each times the eye's weight, added up.
    fn errors_under(&mut self, at: usize, eye: &Footprint) -> [i32; 3] {
        let add = |sum: [i32; 3], (near, weight): (usize, i32)| {
            from_fn(|axis| sum[axis] + self.places[near].error[axis] * weight)
        };
        *self.known_errors[at].get_or_insert_with(|| eye.around(at).fold([0; 3], add))
    }

    /// A change reaches as far as two blurs and one trade.
    fn forget_errors_around(&mut self, x: usize, y: usize) {
        let (across, down) = (weights_across(self.width).len(), NARROW.len());
        let columns = x.saturating_sub(across)..(x + across + 1).min(self.width);
        for line in y.saturating_sub(down)..=y + down {
            let start = self.place_of(columns.start, line);
            self.known_errors[start..][..columns.len()].fill(None);
        }
    }

    /// A quick estimate of [`Self::gain`], which takes every place to answer to light as `at` does.
    fn promise(&self, at: usize, footprint: &Footprint, errors: [i32; 3], change: Cones) -> i64 {
        let (place, peak) = (&self.places[at], i64::from(footprint.peak_weight));
        let after = place.error_after(change * footprint.peak_weight);
        let shift = from_fn(|axis| after[axis] - place.error[axis]);
        let loss = 2 * peak * dot_product(shift, errors)
            + footprint.weights_squared * dot_product(shift, shift);
        // Most trials promise nothing, and are spared the division.
        if loss < 0 { -loss / (peak * peak) } else { 0 }
    }

    /// How much a change would take off the sum of the squared errors.
    fn gain(&self, at: usize, footprint: &Footprint, change: Cones) -> i64 {
        let gain_at = |(near, weight): (usize, i32)| {
            let (place, after) =
                (&self.places[near], self.places[near].error_after(change * weight));
            dot_product(place.error, place.error) - dot_product(after, after)
        };
        footprint.around(at).map(gain_at).sum()
    }
}
