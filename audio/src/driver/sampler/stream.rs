//! One playing of a sample. Its level is a function of time alone, so it keeps its place whether or
//! not it is being heard.

use std::time::Duration;

use crate::arrange::{Priority, Source};
use crate::sample::{Position, Resampler};
use crate::{Conversion, Hardware, Playback, Repeat, Sample};

/// Both ends are faded, since a sample may start or stop far from its middle level.
const FADE: Duration = Duration::from_millis(2);
/// A sample's peak is raised to no more than twice the range. The limiter then takes 6 dB off its
/// loudest parts: any more would flatten a decay, and bring up the hiss in every pause.
const MAX_PEAK: i64 = 2 << 15;

#[derive(Debug)]
pub(super) struct Stream {
    pub(super) source: Source,
    pub(super) priority: Priority,
    resampler: Resampler,
    clock_hz: u32,
    start_cycle: u64,
    end_cycle: u64,
    /// How much of the sample comes before the start.
    skipped_cycles: u64,
    fade_cycles: u64,
    gain_percent: i64,
}

impl Stream {
    pub(super) fn new(
        source: Source,
        sample: &Sample,
        playback: &Playback,
        hardware: Hardware,
        conversion: &Conversion,
        start_cycle: u64,
    ) -> Self {
        let (times, length) = match playback.repeat {
            Repeat::Times(times) => (times.into(), sample.duration_of(times)),
            Repeat::Forever if sample.loop_range().is_none() => (1, sample.duration()),
            Repeat::Forever => (u64::MAX, Duration::MAX),
        };
        let cycles = hardware.cycle_at(length.saturating_sub(playback.start));
        let device_rate_hz = hardware.clock_hz() / conversion.cycles_per_frame;
        let most_percent = 100 * MAX_PEAK / i64::from(sample.peak().max(1));
        Self {
            source,
            priority: playback.priority,
            resampler: Resampler::new(sample, times, device_rate_hz),
            clock_hz: hardware.clock_hz(),
            start_cycle,
            end_cycle: start_cycle.saturating_add(cycles),
            skipped_cycles: hardware.cycle_at(playback.start),
            fade_cycles: hardware.cycle_at(FADE),
            gain_percent: most_percent.min(conversion.gain_percent.into()),
        }
    }

    /// Fades out from `cycle`.
    pub(super) fn stop(&mut self, cycle: u64) {
        let fade_cycles = if cycle > self.start_cycle { self.fade_cycles } else { 0 };
        self.end_cycle = self.end_cycle.min(cycle + fade_cycles);
    }

    pub(super) fn has_ended(&self, cycle: u64) -> bool {
        self.end_cycle <= cycle.max(self.start_cycle)
    }

    /// Left and right, or `None` before the start and after the end.
    pub(super) fn frame_at(&self, cycle: u64) -> Option<[i64; 2]> {
        let (played, left) =
            (cycle.checked_sub(self.start_cycle)?, self.end_cycle.checked_sub(cycle)?);
        let cycles = self.skipped_cycles.saturating_add(played);
        let position = Position::after(self.resampler.sample(), cycles, self.clock_hz);
        let part = self.gain_percent * played.min(left).min(self.fade_cycles) as i64;
        let whole = 100 * self.fade_cycles as i64;
        Some(self.resampler.at(position).map(|it| i64::from(it) * part / whole))
    }
}
