//! The picture window's clock, which follows the music while any is playing.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rheum_audio::{Hardware, Performance, PortWrite};

/// The largest drift from the music that is left alone. Sound is made in bursts, so a smaller one
/// is noise.
const TOLERANCE: Duration = Duration::from_millis(40);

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

/// The sound thread's latest report: how much of the music it has made, and at what instant.
#[derive(Clone, Default)]
pub(super) struct Progress(Arc<Mutex<Option<(Duration, Instant)>>>);

impl Progress {
    /// Wraps `performance` so that it reports here. `start` is the clock's time at which it begins.
    pub(super) fn report_on(
        &self,
        performance: Box<dyn Performance>,
        start: Duration,
    ) -> ReportingPerformance {
        ReportingPerformance { performance, start, progress: self.clone() }
    }

    /// The position in the music that is being heard now, if there has been a report since the last
    /// call. Sound is heard `delay` after it is made.
    pub(super) fn take_heard(&self, delay: Duration) -> Option<Duration> {
        let (made, when) = self.0.lock().ok()?.take()?;
        Some((made + when.elapsed()).saturating_sub(delay))
    }
}

/// A performance that updates a [`Progress`] whenever the sound thread takes writes from it.
pub(super) struct ReportingPerformance {
    performance: Box<dyn Performance>,
    start: Duration,
    progress: Progress,
}

impl Performance for ReportingPerformance {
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

    fn volume(&self) -> rheum_audio::VolumeModifier {
        self.performance.volume()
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
