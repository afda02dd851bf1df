//! Time in a film.

use std::ops::{Add, Sub};
use std::time::Duration;

/// The least rate that is a multiple of FLI's 70, GIF's 100 and FLC's 1000 a second.
const UNITS_PER_SECOND: u64 = 7000;
const TICKS_PER_SECOND: u64 = 60;

/// A moment or a length of time in a film. It is exact for every format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilmTime(pub(super) u64);

impl FilmTime {
    /// The start of a film.
    pub const ZERO: Self = Self(0);

    /// So many milliseconds.
    pub const fn from_milliseconds(count: u32) -> Self {
        Self(count as u64 * (UNITS_PER_SECOND / 1000))
    }

    /// So many seventieths of a second: the refreshes of a VGA.
    pub const fn from_seventieths(count: u32) -> Self {
        Self(count as u64 * (UNITS_PER_SECOND / 70))
    }

    /// The first tick of 1/60 s that is not earlier than this.
    pub fn first_tick(self) -> u64 {
        (self.0 * TICKS_PER_SECOND).div_ceil(UNITS_PER_SECOND)
    }

    /// The nearest number of hundredths of a second.
    pub fn centiseconds(self) -> u64 {
        (self.0 * 100 + UNITS_PER_SECOND / 2) / UNITS_PER_SECOND
    }

    /// Rounded down, which keeps its order with every frame's start.
    pub(super) fn at_tick(tick: u64) -> Self {
        Self(tick.saturating_mul(UNITS_PER_SECOND) / TICKS_PER_SECOND)
    }
}

impl From<FilmTime> for Duration {
    fn from(time: FilmTime) -> Self {
        Self::from_secs(time.0) / UNITS_PER_SECOND as u32
    }
}

impl Add for FilmTime {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// Stops at zero.
impl Sub for FilmTime {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
