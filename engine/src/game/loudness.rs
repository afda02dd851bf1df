//! How loud a recording is as it goes on, for a mouth to follow.

use rheum_audio::Sample;

use super::TICKS_PER_SECOND;

/// A mouth keeps each shape this long, which is about as fast as one is seen to move.
const TICKS_PER_STEP: u64 = 4;

/// The strength of each step of a recording, and the strength that counts as full.
#[derive(Default)]
pub(super) struct Loudness {
    steps: Vec<u32>,
    full: u32,
}

impl Loudness {
    pub(super) fn of(sample: &Sample) -> Self {
        let length = u64::from(sample.rate_hz()) * TICKS_PER_STEP / TICKS_PER_SECOND as u64;
        let length = length.max(1) as usize;
        // The deviation from the mean, since a recording may sit off centre.
        let deviation = |start: usize| {
            let frames = start..sample.frames().min(start + length);
            let levels = frames.map(|at| sample.frame(at).map(i64::from).iter().sum::<i64>() / 2);
            let count = levels.len() as i64;
            let mean = levels.clone().sum::<i64>() / count;
            (levels.map(|level| (level - mean).pow(2)).sum::<i64>() / count).isqrt() as u32
        };
        let steps: Vec<_> = (0..sample.frames()).step_by(length).map(deviation).collect();
        // A few shouts or clicks must not leave the mouth nearly shut for the rest.
        let mut sorted = steps.clone();
        sorted.sort_unstable();
        let peak = sorted.last().copied().unwrap_or(0);
        let full = sorted.get(sorted.len() * 9 / 10).map_or(0, |&it| it.max(peak / 4));
        Self { steps, full }
    }

    /// Which of `count` shapes, from shut to wide open, goes with a tick of the recording.
    pub(super) fn shape_at(&self, tick: u64, count: usize) -> usize {
        let level = self.steps.get((tick / TICKS_PER_STEP) as usize).copied().unwrap_or(0);
        let last = count.saturating_sub(1);
        // Any voice opens the mouth, so silence has only the lowest sixth of the range.
        let above_silence = (6 * level).saturating_sub(self.full) as usize;
        (above_silence * last).div_ceil(5 * self.full.max(1) as usize).min(last)
    }
}
