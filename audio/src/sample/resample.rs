//! Reads a sample between its frames, through a windowed sinc in whole numbers.

use std::f64::consts::PI;

use super::Sample;

/// The sinc's zero crossings on each side. With a Blackman window, it is flat to 77% of the lower
/// of the two Nyquist frequencies, and 74 dB down from 123%.
const CROSSINGS: usize = 12;
/// Entries of the table from one crossing to the next.
const PHASES: usize = 256;
const FRACTION_BITS: u32 = 16;
const WHOLE: u64 = 1 << FRACTION_BITS;

/// One side of the sinc, where 1 is 2^20. The compiler works it out by IEEE 754's four operations
/// alone, so that it is the same on every machine.
static KERNEL: [i32; CROSSINGS * PHASES + 1] = {
    let mut kernel = [1 << 20; CROSSINGS * PHASES + 1];
    let mut index = 1;
    while index < kernel.len() {
        let crossings = index as f64 / PHASES as f64;
        let cosine = sine_of_half_turns(0.5 + crossings / CROSSINGS as f64);
        let blackman = 0.34 + 0.5 * cosine + 0.16 * cosine * cosine;
        let sinc = sine_of_half_turns(crossings) / (PI * crossings);
        kernel[index] = (blackman * sinc * kernel[0] as f64) as i32;
        index += 1;
    }
    kernel
};

/// `sin(PI * half_turns)` by its Taylor series, from 0 up.
const fn sine_of_half_turns(half_turns: f64) -> f64 {
    let whole = half_turns as u32;
    let angle = PI * (half_turns - whole as f64);
    let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
    while power < 25.0 {
        sum += term;
        term *= -angle * angle / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    if whole & 1 == 0 { sum } else { -sum }
}

/// A place in a sample, in 65,536ths of a frame and counting on through its repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position(u128);

impl Position {
    /// The place that `sample` has reached after `cycles` of a clock.
    pub(crate) fn after(sample: &Sample, cycles: u64, clock_hz: u32) -> Self {
        let scaled = (u128::from(cycles) * u128::from(sample.rate_hz)) << FRACTION_BITS;
        Self(scaled / u128::from(clock_hz))
    }
}

/// A sample that has its loop played so many times, as heard by a device with a rate of its own.
#[derive(Clone, Debug)]
pub(crate) struct Resampler {
    sample: Sample,
    /// Through all the repeats. Before and after them is silence.
    total_frames: u64,
    /// How far one frame of the sample moves through the table, in 65,536ths of an entry. A slower
    /// device stretches the sinc, to keep out what it would alias.
    stride: u64,
}

impl Resampler {
    pub(crate) fn new(sample: &Sample, times: u64, device_rate_hz: u32) -> Self {
        let lower_rate_hz = device_rate_hz.clamp(1, sample.rate_hz);
        Self {
            sample: sample.clone(),
            total_frames: sample.frames_heard(times),
            stride: PHASES as u64 * WHOLE * u64::from(lower_rate_hz) / u64::from(sample.rate_hz),
        }
    }

    pub(crate) fn sample(&self) -> &Sample {
        &self.sample
    }

    /// Left and right. They can overshoot 16 bits.
    pub(crate) fn at(&self, position: Position) -> [i32; 2] {
        let (before, fraction) = ((position.0 >> FRACTION_BITS) as u64, position.0 as u64 % WHOLE);
        let added = self.total_frames.saturating_sub(self.sample.frames() as u64);
        let (mut sums, mut area) = ([0_i64; 2], 0);
        for (nearest, gap, direction) in [(0, fraction, -1), (1, WHOLE - fraction, 1)] {
            let distances = (gap * self.stride / WHOLE..).step_by(self.stride as usize);
            for (count, weight) in (0..).zip(distances.map_while(weight_at)) {
                area += weight;
                let frame = before.checked_add_signed(nearest + direction * count);
                if let Some(frame) = frame.filter(|&frame| frame < self.total_frames) {
                    let looped = self.sample.looped.as_ref();
                    let stored = looped.map_or(frame, |it| it.stored_frame(frame, added));
                    let mut levels = self.sample.frame(stored as usize);
                    if let Some((other, share)) = looped.and_then(|it| it.blend(frame, added)) {
                        let last = self.sample.frames() - 1;
                        let others = self.sample.frame((other as usize).min(last));
                        let step = |side: usize| i32::from(others[side]) - i32::from(levels[side]);
                        levels = [0, 1]
                            .map(|it| (i32::from(levels[it]) + step(it) * share / 256) as i16);
                    }
                    sums = [0, 1].map(|side| sums[side] + weight * i64::from(levels[side]));
                }
            }
        }
        sums.map(|sum| (sum + area / 2).div_euclid(area) as i32)
    }
}

/// The table between its entries, or `None` past its end.
fn weight_at(distance: u64) -> Option<i64> {
    let &[near, far] = KERNEL.get((distance / WHOLE) as usize..)?.first_chunk()?;
    Some(i64::from(near) + ((i64::from(far - near) * (distance % WHOLE) as i64) >> FRACTION_BITS))
}
