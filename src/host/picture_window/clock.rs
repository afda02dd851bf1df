//! The picture window's clock, which follows the music while any is playing.

use std::time::{Duration, Instant};

/// The largest drift from the music that is left alone. A device reports its delay only roughly,
/// so a smaller one is noise.
const TOLERANCE: Duration = Duration::from_millis(6);

/// A stopwatch that can be paused and corrected. A correction never makes it run backwards.
pub(super) struct Clock {
    /// When the clock was last started or set. `None` while it is paused.
    running_since: Option<Instant>,
    /// The time that had elapsed at `running_since`, or at the pause.
    before: Duration,
    /// The time shown at the last correction. A clock that is set back stays here until the
    /// corrected time catches up.
    reached: Duration,
}

impl Clock {
    pub(super) fn start() -> Self {
        Self {
            running_since: Some(Instant::now()),
            before: Duration::ZERO,
            reached: Duration::ZERO,
        }
    }

    fn corrected_time(&self) -> Duration {
        self.before + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn set(&mut self, time: Duration) {
        (self.before, self.running_since) = (time, self.running_since.map(|_| Instant::now()));
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.corrected_time().max(self.reached)
    }

    pub(super) fn is_paused(&self) -> bool {
        self.running_since.is_none()
    }

    pub(super) fn toggle_pause(&mut self) {
        self.before = self.corrected_time();
        self.running_since = self.running_since.xor(Some(Instant::now()));
    }

    pub(super) fn rewind(&mut self) {
        self.reached = Duration::ZERO;
        self.set(Duration::ZERO);
    }

    /// Sets the clock to the time of the music being heard, if the two have drifted apart. They
    /// drift because a sound card has its own crystal, and falls behind when it is starved.
    pub(super) fn follow(&mut self, heard: Duration) {
        if self.corrected_time().abs_diff(heard) > TOLERANCE {
            self.reached = self.elapsed();
            self.set(heard);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_leaps_to_music_that_is_ahead_and_waits_for_music_that_is_behind() {
        let mut clock = Clock::start();
        clock.toggle_pause();
        clock.rewind();
        for (heard, shown) in [(5, 0), (5000, 5000), (4000, 5000), (4900, 5000), (5100, 5100)] {
            clock.follow(Duration::from_millis(heard));
            assert_eq!(clock.elapsed(), Duration::from_millis(shown));
        }
        clock.rewind();
        assert_eq!((clock.elapsed(), clock.is_paused()), (Duration::ZERO, true));
    }
}
