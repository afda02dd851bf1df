//! The gallery's time, which follows the music's while there is any.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rheum_audio::{Hardware, Performance, PortWrite};

/// Sound is made in bursts, so a smaller difference between the two times means nothing.
const SLACK: Duration = Duration::from_millis(40);

/// It can be paused and corrected, and never runs backwards.
pub(super) struct Clock {
    /// `None` in a pause.
    running_since: Option<Instant>,
    before: Duration,
    /// After being put back, it waits here for the time to catch up.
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

    fn unheld(&self) -> Duration {
        self.before + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn set(&mut self, time: Duration) {
        (self.before, self.running_since) = (time, self.running_since.map(|_| Instant::now()));
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.unheld().max(self.reached)
    }

    pub(super) fn is_paused(&self) -> bool {
        self.running_since.is_none()
    }

    pub(super) fn toggle_pause(&mut self) {
        self.before = self.unheld();
        self.running_since = self.running_since.xor(Some(Instant::now()));
    }

    pub(super) fn rewind(&mut self) {
        self.reached = Duration::ZERO;
        self.set(Duration::ZERO);
    }

    /// A sound card's crystal is not the computer's, and a starved one falls behind.
    pub(super) fn follow(&mut self, heard: Duration) {
        if self.unheld().abs_diff(heard) > SLACK {
            self.reached = self.elapsed();
            self.set(heard);
        }
    }
}

/// How far the player has got with a performance, and when it got there.
#[derive(Clone, Default)]
pub(super) struct Progress(Arc<Mutex<Option<(Duration, Instant)>>>);

impl Progress {
    /// `performance`, which begins at `start` by the clock, reporting here.
    pub(super) fn watch(&self, performance: Box<dyn Performance>, start: Duration) -> Watched {
        Watched { performance, start, progress: self.clone() }
    }

    /// The time of what is being heard, if the player has moved on since this was last asked.
    /// Sound is heard `delay` after it is made.
    pub(super) fn take_heard(&self, delay: Duration) -> Option<Duration> {
        let (made, when) = self.0.lock().ok()?.take()?;
        Some((made + when.elapsed()).saturating_sub(delay))
    }
}

pub(super) struct Watched {
    performance: Box<dyn Performance>,
    start: Duration,
    progress: Progress,
}

impl Performance for Watched {
    fn hardware(&self) -> Hardware {
        self.performance.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        self.performance.writes_before(cycle, writes);
        let made = self.start + self.hardware().time_at(cycle);
        if let Ok(mut latest) = self.progress.0.lock() {
            *latest = Some((made, Instant::now()));
        }
    }

    fn end_cycle(&self) -> Option<u64> {
        self.performance.end_cycle()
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
        for (heard, shown) in [(30, 0), (5000, 5000), (4000, 5000), (4900, 5000), (5100, 5100)] {
            clock.follow(Duration::from_millis(heard));
            assert_eq!(clock.elapsed(), Duration::from_millis(shown));
        }
        clock.rewind();
        assert_eq!((clock.elapsed(), clock.is_paused()), (Duration::ZERO, true));
    }
}
