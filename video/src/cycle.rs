//! Colour cycling, as DeluxePaint defines it.

use std::ops::RangeInclusive;

use crate::Rgb;

/// The way colours travel along a cycling range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CycleDirection {
    /// Each colour moves to the next higher index, and the last wraps round to the first.
    Up,
    /// Each colour moves to the next lower index, and the first wraps round to the last.
    Down,
}

/// A range of palette entries whose colours rotate. Time is counted in ticks of 1/60 s.
///
/// ```
/// use rheum_video::{ColourCycle, CycleDirection, Rgb};
///
/// let waterfall = ColourCycle::new(4..=7, CycleDirection::Up, 4096).unwrap();
/// let mut palette = [Rgb::BLACK; 256];
/// palette[4] = Rgb::WHITE;
/// waterfall.rotate(&mut palette, 8);
/// assert_eq!(palette[6], Rgb::WHITE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColourCycle {
    first: u8,
    last: u8,
    direction: CycleDirection,
    rate: u16,
}

impl ColourCycle {
    /// The rate of one step a tick: 60 steps a second.
    pub const STEP_A_TICK: u16 = 16384;

    /// A cycle, or `None` if nothing would move: a rate of 0, or fewer than two indices.
    pub fn new(indices: RangeInclusive<u8>, direction: CycleDirection, rate: u16) -> Option<Self> {
        let (first, last) = indices.into_inner();
        (first < last && rate > 0).then_some(Self { first, last, direction, rate })
    }

    /// The palette entries that take part.
    pub fn indices(self) -> RangeInclusive<u8> {
        self.first..=self.last
    }

    /// The way the colours travel.
    pub fn direction(self) -> CycleDirection {
        self.direction
    }

    /// The speed, in proportion to [`Self::STEP_A_TICK`].
    pub fn rate(self) -> u16 {
        self.rate
    }

    /// The number of whole steps taken after `ticks`.
    pub fn steps_after(self, ticks: u64) -> u64 {
        (u128::from(ticks) * u128::from(self.rate) / u128::from(Self::STEP_A_TICK)) as u64
    }

    /// Turns `palette` from how it stands at tick 0 to how it stands at `tick`.
    pub fn rotate(self, palette: &mut [Rgb; 256], tick: u64) {
        let colours = &mut palette[usize::from(self.first)..=usize::from(self.last)];
        let steps = self.steps_after(tick % self.period_ticks()) as usize % colours.len();
        match self.direction {
            CycleDirection::Up => colours.rotate_right(steps),
            CycleDirection::Down => colours.rotate_left(steps),
        }
    }

    /// The ticks that the colours take to go round once, rounded up.
    pub fn lap_ticks(self) -> u64 {
        self.lap_length().div_ceil(u64::from(self.rate))
    }

    /// The ticks after which the movement repeats exactly. That is many laps when a lap is not a
    /// whole number of ticks.
    pub fn period_ticks(self) -> u64 {
        // Euclid's algorithm.
        let (mut divisor, mut rest) = (self.lap_length(), u64::from(self.rate));
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        self.lap_length() / divisor
    }

    /// One lap, in the units of which `rate` pass in a tick.
    fn lap_length(self) -> u64 {
        self.indices().len() as u64 * u64::from(Self::STEP_A_TICK)
    }
}

#[cfg(test)]
mod tests {
    use super::CycleDirection::{Down, Up};
    use super::*;

    fn indices_at(cycle: ColourCycle, tick: u64) -> [u8; 6] {
        let mut palette = std::array::from_fn(|index| Rgb([index as u8; 3]));
        cycle.rotate(&mut palette, tick);
        std::array::from_fn(|index| palette[index].0[0])
    }

    #[test]
    fn colours_travel_either_way_inside_their_range() {
        let up = ColourCycle::new(1..=4, Up, 8192).unwrap();
        assert_eq!(indices_at(up, 1), [0, 1, 2, 3, 4, 5]);
        assert_eq!(indices_at(up, 2), [0, 4, 1, 2, 3, 5]);
        let down = ColourCycle::new(1..=4, Down, 8192).unwrap();
        assert_eq!(indices_at(down, 2), [0, 2, 3, 4, 1, 5]);
        assert_eq!(indices_at(down, u64::MAX), indices_at(down, 7));
    }

    #[test]
    fn a_lap_of_a_fraction_of_ticks_repeats_only_after_several() {
        let cycle = ColourCycle::new(1..=3, Up, 5120).unwrap();
        assert_eq!(cycle.steps_after(60), 18);
        assert_eq!((cycle.lap_ticks(), cycle.period_ticks()), (10, 48));
        assert_eq!(cycle.steps_after(48), 15);
    }

    #[test]
    fn what_cannot_move_is_no_cycle() {
        assert_eq!(ColourCycle::new(3..=3, Up, 100), None);
        assert_eq!(ColourCycle::new(1..=3, Up, 0), None);
    }
}
