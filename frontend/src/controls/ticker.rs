//! The fixed time step: how many ticks of 1/60 s must be run to keep up with the wall clock.

use std::ops::Add;
use std::time::{Duration, Instant};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// After a longer stall than this, a game goes on from where it was and does not catch up.
pub const GAME_CATCH_UP: Duration = Duration::from_millis(500);

/// A reading of the wall clock. A browser has no `Instant`, and gives the time since its page began.
pub trait Moment: Copy + Ord + Add<Duration, Output = Self> {
    /// This is zero if `earlier` is later.
    fn since(self, earlier: Self) -> Duration;

    #[must_use]
    fn earlier_by(self, time: Duration) -> Self;
}

impl Moment for Instant {
    fn since(self, earlier: Self) -> Duration {
        self.saturating_duration_since(earlier)
    }

    fn earlier_by(self, time: Duration) -> Self {
        self.checked_sub(time).unwrap_or(self)
    }
}

impl Moment for Duration {
    fn since(self, earlier: Self) -> Duration {
        self.saturating_sub(earlier)
    }

    fn earlier_by(self, time: Duration) -> Self {
        self.saturating_sub(time)
    }
}

pub struct Ticker<T = Instant> {
    next_tick: T,
    /// The longest stall that is made up for. The ticks of a longer one are dropped.
    max_catch_up: Duration,
    /// Whether the next tick may run up to a tick before its time.
    is_hurried: bool,
}

impl<T: Moment> Ticker<T> {
    pub fn new(max_catch_up: Duration, now: T) -> Self {
        Self { next_tick: now, max_catch_up, is_hurried: false }
    }

    /// Makes the next tick due at `now`, and forgets any that were missed.
    pub fn restart(&mut self, now: T) {
        self.next_tick = now;
    }

    /// Lets the next tick run early, so that input need not wait for it. Later ticks keep their
    /// times, so no amount of hurrying makes a game faster.
    pub fn hurry(&mut self) {
        self.is_hurried = true;
    }

    /// Makes every tick to come later by so many seconds, or earlier if that is negative.
    pub(super) fn put_off(&mut self, seconds: f64) {
        let time = Duration::from_secs_f64(seconds.abs());
        self.next_tick =
            if seconds < 0.0 { self.next_tick.earlier_by(time) } else { self.next_tick + time };
    }

    /// The number of ticks that are due by `now`. The caller must run them, as they are not given
    /// again.
    pub fn take_due(&mut self, now: T) -> u32 {
        if now.since(self.next_tick) > self.max_catch_up {
            self.next_tick = now;
        }
        let mut count = 0;
        while self.due_at() <= now {
            (self.next_tick, self.is_hurried) = (self.next_tick + TICK, false);
            count += 1;
        }
        count
    }

    /// The proper time of the last tick that was taken, however early or late it ran.
    pub(super) fn last_tick(&self) -> T {
        self.next_tick.earlier_by(TICK)
    }

    pub fn due_at(&self) -> T {
        if self.is_hurried { self.last_tick() } else { self.next_tick }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_stall_is_made_up_for_and_a_long_one_is_dropped() {
        let mut ticker = Ticker::new(Duration::from_millis(500), Instant::now());
        let start = ticker.next_tick;
        for (millis, count) in [(0, 1), (10, 0), (110, 6), (700, 1), (720, 1)] {
            assert_eq!(
                ticker.take_due(start + Duration::from_millis(millis)),
                count,
                "{millis} ms"
            );
        }
    }

    #[test]
    fn input_gets_a_tick_at_once_and_never_speeds_the_game_up() {
        let mut ticker = Ticker::new(Duration::from_millis(500), Instant::now());
        let start = ticker.next_tick;
        assert_eq!(ticker.take_due(start), 1);
        let mut hurried = |millis| {
            ticker.hurry();
            ticker.take_due(start + Duration::from_millis(millis))
        };
        assert_eq!([1, 2].map(&mut hurried), [1, 0]);
        assert_eq!((3..1000).map(hurried).sum::<u32>(), 59);
    }
}
