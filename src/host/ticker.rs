//! The fixed time step: how many ticks of 1/60 s a window must run to keep up with the wall clock.

use std::time::{Duration, Instant};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub(super) struct Ticker {
    next_tick: Instant,
    /// The longest stall that is made up for. The ticks of a longer one are dropped.
    max_catch_up: Duration,
}

/// The ticks whose time has come.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct DueTicks {
    pub(super) count: u32,
    /// Whether a stall was too long to make up for, so that the game has lost time.
    pub(super) has_dropped_some: bool,
}

impl Ticker {
    pub(super) fn new(max_catch_up: Duration) -> Self {
        Self { next_tick: Instant::now(), max_catch_up }
    }

    /// Makes the next tick due at once, and forgets any that were missed.
    pub(super) fn restart(&mut self) {
        self.next_tick = Instant::now();
    }

    /// The ticks that are due by `now`. The caller must run them, as they are not given again.
    pub(super) fn take_due(&mut self, now: Instant) -> DueTicks {
        let has_dropped_some = now.saturating_duration_since(self.next_tick) > self.max_catch_up;
        if has_dropped_some {
            self.next_tick = now;
        }
        let mut count = 0;
        while self.next_tick <= now {
            count += 1;
            self.next_tick += TICK;
        }
        DueTicks { count, has_dropped_some }
    }

    pub(super) fn time_to_next_tick(&self) -> Duration {
        self.next_tick.saturating_duration_since(Instant::now())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_stall_is_made_up_for_and_a_long_one_is_dropped() {
        let mut ticker = Ticker::new(Duration::from_millis(500));
        let start = ticker.next_tick;
        let cases =
            [(0, 1, false), (10, 0, false), (110, 6, false), (700, 1, true), (720, 1, false)];
        for (millis, count, has_dropped_some) in cases {
            let due = ticker.take_due(start + Duration::from_millis(millis));
            assert_eq!(due, DueTicks { count, has_dropped_some }, "at {millis} ms");
        }
    }
}
