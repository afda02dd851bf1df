//! Tremolo and vibrato. Both are functions of the number of samples since reset.

use super::registers::Effects;

const TREMOLO_STEP_SAMPLES: u64 = 64;
const TREMOLO_STEPS: u64 = 210;
const VIBRATO_STEP_SAMPLES: u64 = 1024;

/// The two low-frequency oscillators, as they stand during one sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lfo {
    /// A triangle at 3.7 Hz, in envelope units: up to 4.9 dB if deep, else 1.1 dB.
    pub(super) tremolo: u16,
    /// The place in a triangle of eight steps at 6.1 Hz.
    vibrato_step: u8,
    deep_vibrato: bool,
}

impl Lfo {
    pub(super) fn at(sample: u64, effects: Effects) -> Self {
        let step = tremolo_clock(sample) / TREMOLO_STEP_SAMPLES % TREMOLO_STEPS;
        let height = step.min(TREMOLO_STEPS - step) as u16;
        Self {
            tremolo: height >> if effects.contains(Effects::DEEP_TREMOLO) { 2 } else { 4 },
            vibrato_step: (sample / VIBRATO_STEP_SAMPLES % 8) as u8,
            deep_vibrato: effects.contains(Effects::DEEP_VIBRATO),
        }
    }

    /// For how many samples, starting with `sample`, neither takes a step.
    pub(super) fn steady_samples(sample: u64) -> usize {
        let tremolo = TREMOLO_STEP_SAMPLES - tremolo_clock(sample) % TREMOLO_STEP_SAMPLES;
        tremolo.min(VIBRATO_STEP_SAMPLES - sample % VIBRATO_STEP_SAMPLES) as usize
    }

    /// `f_number` bent by the vibrato. The result may pass ten bits.
    pub(super) fn vibrato(self, f_number: u16) -> u16 {
        let depth = f_number >> if self.deep_vibrato { 7 } else { 8 };
        match self.vibrato_step {
            1 | 3 => f_number + depth / 2,
            2 => f_number + depth,
            5 | 7 => f_number - depth / 2,
            6 => f_number - depth,
            _ => f_number,
        }
    }
}

/// The tremolo steps one sample after its prescaler wraps (YM3812-LLE).
fn tremolo_clock(sample: u64) -> u64 {
    sample.saturating_sub(1)
}
