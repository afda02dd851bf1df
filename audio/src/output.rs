//! The output stage: from a chip's own samples to what a listener hears, at any rate.
//!
//! It uses floating point, so it is tested by measurement and no golden may depend on it. Its sines
//! come from `libm` and not from the platform, so that a browser writes the same WAV files.

mod cards;
mod path;
mod resampler;
mod step;

use std::ops::RangeInclusive;

use self::path::Path;
use crate::{Hardware, OutputCircuit, Performance, PortWrite, VolumeModifier};

/// The chips are run in batches of 5 ms, however the caller asks for samples.
const BATCHES_PER_SECOND: u32 = 200;
/// A batch that stays below this, a step and a half of 16 bits, is silent.
const SILENCE: f32 = 1.5 / 32768.0;
/// Louder samples are bent smoothly towards full scale, which they never pass.
const LIMITER_KNEE: f32 = 0.8;

/// A sample rate outside [`Renderer::RATE_LIMITS_HZ`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a sample rate of {0} Hz is outside the limits of {min} to {max} Hz",
    min = Renderer::RATE_LIMITS_HZ.start(),
    max = Renderer::RATE_LIMITS_HZ.end()
)]
pub struct RateError(u32);

/// Streams a performance as its card would sound: filtered, free of DC, and at the rate you choose.
///
/// The first frame is the performance's cycle 0. After its end the sound runs on until it is
/// silent, and is faded out within 2 s if it is not.
pub struct Renderer {
    performance: Box<dyn Performance>,
    hardware: Hardware,
    rate_hz: u32,
    paths: Vec<Path>,
    ring_out_frames: u64,
    batch_cycles: u32,
    played_cycles: u64,
    /// Kept only to reuse its memory.
    writes: Vec<PortWrite>,
    /// The latest batch of output, and how much of it the caller has had.
    batch: Vec<f32>,
    given: usize,
    frames_made: u64,
    finished: bool,
}

impl Renderer {
    /// The rates that can be rendered.
    pub const RATE_LIMITS_HZ: RangeInclusive<u32> = 4_000..=768_000;

    /// Starts a performance on hardware that has just been reset.
    pub fn new(performance: impl Performance + 'static, rate_hz: u32) -> Result<Self, RateError> {
        Self::check_rate(rate_hz)?;
        let hardware = performance.hardware();
        let batch_cycles = (hardware.clock_hz() / BATCHES_PER_SECOND)
            .next_multiple_of(hardware.cycles_per_sample());
        Ok(Self {
            performance: Box::new(performance),
            hardware,
            rate_hz,
            paths: Path::all_of(hardware, batch_cycles, rate_hz),
            ring_out_frames: (OutputCircuit::of(hardware).ring_out * rate_hz).as_secs(),
            batch_cycles,
            played_cycles: 0,
            writes: Vec::new(),
            batch: Vec::new(),
            given: 0,
            frames_made: 0,
            finished: false,
        })
    }

    pub(crate) fn check_rate(rate_hz: u32) -> Result<(), RateError> {
        if Self::RATE_LIMITS_HZ.contains(&rate_hz) { Ok(()) } else { Err(RateError(rate_hz)) }
    }

    /// Goes on at another rate, which must be within the limits. The chips keep their state, and
    /// what is left of the latest batch is dropped.
    #[cfg(feature = "playback")]
    pub(crate) fn set_rate(&mut self, rate_hz: u32) {
        let rescaled = |frames| frames * u64::from(rate_hz) / u64::from(self.rate_hz);
        (self.frames_made, self.ring_out_frames) =
            (rescaled(self.frames_made), rescaled(self.ring_out_frames));
        (self.rate_hz, self.given) = (rate_hz, self.batch.len());
        self.paths.iter_mut().for_each(|path| path.set_rate(self.hardware.clock_hz(), rate_hz));
    }

    /// Frames a second.
    pub fn rate_hz(&self) -> u32 {
        self.rate_hz
    }

    /// 1 for mono, 2 for stereo.
    pub fn channels(&self) -> u16 {
        self.hardware.channels()
    }

    /// Fills `samples` with whole interleaved frames, and says how many samples that made.
    /// It falls short only at the end of the sound; after that it gives 0.
    pub fn render(&mut self, samples: &mut [i16]) -> usize {
        self.render_as(samples, to_16_bits)
    }

    /// Like [`render`](Self::render), with samples from -1 to 1.
    pub fn render_f32(&mut self, samples: &mut [f32]) -> usize {
        self.render_as(samples, |sample| sample)
    }

    fn render_as<S>(&mut self, samples: &mut [S], convert: impl Fn(f32) -> S) -> usize {
        let wanted = samples.len() - samples.len() % usize::from(self.channels());
        let mut filled = 0;
        loop {
            let count = (self.batch.len() - self.given).min(wanted - filled);
            for (to, &from) in samples[filled..][..count].iter_mut().zip(&self.batch[self.given..])
            {
                *to = convert(from);
            }
            filled += count;
            self.given += count;
            if filled == wanted || self.finished {
                return filled;
            }
            self.make_batch();
        }
    }

    fn make_batch(&mut self) {
        // Past the end, the chips run on with nothing more written to them.
        self.played_cycles += u64::from(self.batch_cycles);
        self.writes.clear();
        self.performance.writes_before(self.played_cycles, &mut self.writes);
        self.batch.clear();
        for path in &mut self.paths {
            path.add_batch(&self.writes, &mut self.batch, self.hardware.channels().into());
        }
        let volume = self.performance.volume();
        if volume != VolumeModifier::default() {
            let factor = volume.factor();
            self.batch.iter_mut().for_each(|sample| *sample *= factor);
        }
        self.given = 0;
        let first_frame = self.frames_made;
        self.frames_made += (self.batch.len() / usize::from(self.channels())) as u64;
        if let Some(end_frame) = self.end_frame().filter(|&end| end < self.frames_made) {
            self.ring_out(first_frame, end_frame);
        }
        // Most batches have nothing to limit, and a fold finds that out in vectors.
        if self.batch.iter().fold(false, |is_loud, it| is_loud | (it.abs() > LIMITER_KNEE)) {
            self.batch.iter_mut().for_each(|sample| *sample = limit(*sample));
        }
    }

    fn end_frame(&self) -> Option<u64> {
        let scaled = u128::from(self.performance.end_cycle()?) * u128::from(self.rate_hz);
        scaled.div_ceil(self.hardware.clock_hz().into()).try_into().ok()
    }

    /// Shapes a batch that reaches past the end. The tail is left alone for the first half of its
    /// time, fades through the second, and stops early at silence.
    fn ring_out(&mut self, first_frame: u64, end_frame: u64) {
        let channels = usize::from(self.channels());
        let is_silent = self.batch.iter().all(|sample| sample.abs() < SILENCE);
        let stop_frame = if is_silent { end_frame } else { end_frame + self.ring_out_frames };
        self.finished = stop_frame <= self.frames_made;
        self.batch.truncate(stop_frame.saturating_sub(first_frame) as usize * channels);
        if is_silent {
            return;
        }
        for (frame, samples) in (first_frame..).zip(self.batch.chunks_exact_mut(channels)) {
            let gain = fade(2.0 * (stop_frame - frame - 1) as f32 / self.ring_out_frames as f32);
            for sample in samples {
                *sample *= gain;
            }
        }
    }
}

/// A gain that rises with no corner as `progress` goes from 0 to 1, and stays there.
pub(crate) fn fade(progress: f32) -> f32 {
    let progress = progress.min(1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

fn limit(sample: f32) -> f32 {
    const HEADROOM: f32 = 1.0 - LIMITER_KNEE;
    let excess = sample.abs() - LIMITER_KNEE;
    if excess <= 0.0 {
        return sample;
    }
    (LIMITER_KNEE + HEADROOM * excess / (HEADROOM + excess)).copysign(sample)
}

/// Rounds a sample from -1 to 1. Unlike `f32::round` and a cast, this is done in vectors on every
/// target.
fn to_16_bits(sample: f32) -> i16 {
    /// Floats this large have no fraction, so adding it leaves a whole number in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    (sample * 32767.0 + ROUNDER).to_bits() as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_round_as_the_maths_library_rounds_them() {
        for half_steps in -65_534..=65_534 {
            let near = half_steps as f32 / 65_534.0;
            for sample in [near.next_down(), near, near.next_up()] {
                assert_eq!(
                    to_16_bits(sample),
                    (sample * 32767.0).round_ties_even() as i16,
                    "{sample}"
                );
            }
        }
    }
}
