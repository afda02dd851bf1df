//! The Viterbi search for the line of bits whose decoded colours are nearest to the wanted ones.

use std::array::from_fn;

use super::Artefacts;
use crate::light::{Linear, Oklab};
use crate::monitor::composite::REACH;

/// How many bits to either side the search looks at. Those further off have little say, and are
/// taken to continue the pattern, which is exact in flat areas.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    back: usize,
    ahead: usize,
}

impl Sight {
    pub(super) const FULL: Self = Self { back: REACH.0 - 1, ahead: REACH.1 - 1 };
    /// An eighth of the work, for pictures that move.
    pub(super) const QUICK: Self = Self { back: 3, ahead: 3 };

    /// A window is those bits as a number, the leftmost in the highest bit.
    fn windows(self) -> usize {
        1 << (self.back + 1 + self.ahead)
    }
}

/// How every window looks at one phase, an axis at a time so that the search vectorises.
/// Dropping four bits lets a squared distance fit in 16.
struct Looks([Vec<i16>; 3]);

impl Looks {
    fn coarse(look: Oklab) -> [i16; 3] {
        look.0.map(|axis| ((axis + 16) >> 5) as i16)
    }

    fn new(artefacts: &Artefacts, sight: Sight, phase: usize) -> Self {
        let look = |window: usize| {
            let is_set = |mut offset: isize| {
                if !(-(sight.back as isize)..=sight.ahead as isize).contains(&offset) {
                    offset -= 4 * offset.signum();
                }
                window >> (sight.ahead as isize - offset) & 1 == 1
            };
            Self::coarse(artefacts.decode(phase, is_set).into())
        };
        let looks: Vec<_> = (0..sight.windows()).map(look).collect();
        Self(from_fn(|axis| looks.iter().map(|look| look[axis]).collect()))
    }
}

pub(super) struct Solver {
    pub artefacts: Artefacts,
    sight: Sight,
    looks: [Looks; 4],
}

impl Solver {
    pub(super) fn new(artefacts: Artefacts, sight: Sight) -> Self {
        Self { looks: from_fn(|phase| Looks::new(&artefacts, sight, phase)), artefacts, sight }
    }

    /// The dots that come nearest to the light `wanted` at each tick, keeping any bits in `pins`.
    pub(super) fn solve(&self, wanted: &[Linear], pins: &[Option<u8>]) -> Vec<u8> {
        let wanted: Vec<_> = wanted.iter().map(|&light| light.into()).collect();
        self.artefacts.dots_of(&best_line(&self.looks, self.sight, &wanted, pins))
    }

    /// What the decoding of `dots` falls short by, as it is handed to the line below.
    pub(super) fn shortfall(&self, wanted: &[Linear], dots: &[u8]) -> Vec<Linear> {
        let shown = self.artefacts.decode_line(dots);
        let errors: Vec<_> =
            wanted.iter().zip(shown).map(|(&wanted, shown)| wanted - shown.into()).collect();
        let owed = |x: usize| {
            let near = &errors[x.saturating_sub(2)..errors.len().min(x + 3)];
            let mean = near.iter().copied().sum::<Linear>() / near.len() as i32;
            (mean * 15 / 16).clamp(-Linear::FULL / 2, Linear::FULL / 2)
        };
        (0..errors.len()).map(owed).collect()
    }
}

/// The bits whose decoding is nearest to `wanted`, between borders of value 0. `pins` has any that
/// are settled beforehand, and may be short.
fn best_line(looks: &[Looks; 4], sight: Sight, wanted: &[Oklab], pins: &[Option<u8>]) -> Vec<u8> {
    const RULED_OUT: i32 = i32::MAX / 2;
    // A state is what one window shares with the next.
    let states = sight.windows() / 2;
    // At the start, the bits to the left are the border's; at the end, those to the right.
    let mut costs: Vec<_> =
        (0..states).map(|state| if state >> sight.ahead == 0 { 0 } else { RULED_OUT }).collect();
    let (mut errors, mut arrivals) = (vec![0_u16; 2 * states], vec![0; 2 * states]);
    let mut dropped_bits = vec![false; states * wanted.len()];
    for (x, (&wanted, dropped)) in
        wanted.iter().zip(dropped_bits.chunks_exact_mut(states)).enumerate()
    {
        let ([lightness, a, b], wanted) = (&looks[x % 4].0, Looks::coarse(wanted));
        for (error, ((lightness, a), b)) in errors.iter_mut().zip(lightness.iter().zip(a).zip(b)) {
            let square = |difference: i16| difference.wrapping_mul(difference) as u16;
            *error = square(lightness.wrapping_sub(wanted[0]))
                .saturating_add(square(a.wrapping_sub(wanted[1])))
                .saturating_add(square(b.wrapping_sub(wanted[2])));
        }
        if let Some(&Some(bit)) = pins.get(x) {
            let with_other_bit = errors.chunks_mut(1 << sight.ahead).skip(usize::from(1 - bit));
            with_other_bit.step_by(2).for_each(|errors| errors.fill(u16::MAX));
        }
        for ((pair, errors), cost) in
            arrivals.chunks_exact_mut(2).zip(errors.chunks_exact(2)).zip(&costs)
        {
            pair[0] = cost.wrapping_add(errors[0].into());
            pair[1] = cost.wrapping_add(errors[1].into());
        }
        let (from_dark, from_lit) = arrivals.split_at(states);
        for ((cost, dropped), (dark, lit)) in
            costs.iter_mut().zip(dropped).zip(from_dark.iter().zip(from_lit))
        {
            (*cost, *dropped) = (*dark.min(lit), lit < dark);
        }
    }
    let endings = (0..states).step_by(1 << sight.ahead);
    let mut state = endings.min_by_key(|&state| costs[state]).unwrap_or(0);
    let mut bits = vec![0; wanted.len()];
    for (bit, dropped) in bits.iter_mut().zip(dropped_bits.chunks_exact(states)).rev() {
        *bit = (state >> sight.ahead & 1) as u8;
        state = (usize::from(dropped[state]) * states + state) >> 1;
    }
    bits
}
