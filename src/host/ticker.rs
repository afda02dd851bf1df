//! The fixed time step: how many ticks of 1/60 s a window must run to keep up with the wall clock.

use std::time::{Duration, Instant};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub(super) struct Ticker {
    next_tick: Instant,
    /// The longest stall that is made up for. The ticks of a longer one are dropped.
    max_catch_up: Duration,
    /// Whether the next tick may run up to a tick before its time.
    is_hurried: bool,
}

impl Ticker {
    pub(super) fn new(max_catch_up: Duration) -> Self {
        Self { next_tick: Instant::now(), max_catch_up, is_hurried: false }
    }

    /// Makes the next tick due at `now`, and forgets any that were missed.
    pub(super) fn restart(&mut self, now: Instant) {
        self.next_tick = now;
    }

    /// Lets the next tick run early, so that input need not wait for it. Later ticks keep their
    /// times, so no amount of hurrying makes a game faster.
    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
    }

    /// Makes every tick to come later by so many seconds, or earlier if that is negative.
    pub(super) fn put_off(&mut self, seconds: f64) {
        let time = Duration::from_secs_f64(seconds.abs());
        self.next_tick = if seconds < 0.0 { self.earlier_by(time) } else { self.next_tick + time };
    }

    /// The number of ticks that are due by `now`. The caller must run them, as they are not given
    /// again.
    pub(super) fn take_due(&mut self, now: Instant) -> u32 {
        if now - self.next_tick > self.max_catch_up {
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
    pub(super) fn last_tick(&self) -> Instant {
        self.earlier_by(TICK)
    }

    pub(super) fn due_at(&self) -> Instant {
        if self.is_hurried { self.last_tick() } else { self.next_tick }
    }

    fn earlier_by(&self, time: Duration) -> Instant {
        self.next_tick.checked_sub(time).unwrap_or(self.next_tick)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_stall_is_made_up_for_and_a_long_one_is_dropped() {
        let mut ticker = Ticker::new(Duration::from_millis(500));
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
        let mut ticker = Ticker::new(Duration::from_millis(500));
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
