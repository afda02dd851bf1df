//! Tremolo and vibrato. Both are functions of the number of samples since reset.

use super::registers::Effects;

const TREMOLO_STEP_SAMPLES: u64 = 64;
const TREMOLO_STEPS: u64 = 210;
const VIBRATO_STEP_SAMPLES: u64 = 1024;

/// The two low-frequency oscillators, as they stand during one sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lfo {
    sample: u64,
    effects: Effects,
}

impl Lfo {
    pub(super) fn at(sample: u64, effects: Effects) -> Self {
        Self { sample, effects }
    }

    /// For how many samples, this one included, both keep their values.
    pub(super) fn steady_samples(self) -> u64 {
        let tremolo = TREMOLO_STEP_SAMPLES - self.tremolo_clock() % TREMOLO_STEP_SAMPLES;
        tremolo.min(VIBRATO_STEP_SAMPLES - self.sample % VIBRATO_STEP_SAMPLES)
    }

    /// The tremolo steps one sample after its prescaler wraps (YM3812-LLE).
    fn tremolo_clock(self) -> u64 {
        self.sample.saturating_sub(1)
    }

    /// A triangle at 3.7 Hz, in envelope units: up to 4.9 dB if deep, else 1.1 dB.
    pub(super) fn tremolo(self) -> u16 {
        let step = self.tremolo_clock() / TREMOLO_STEP_SAMPLES % TREMOLO_STEPS;
        let height = step.min(TREMOLO_STEPS - step) as u16;
        height >> if self.effects.contains(Effects::DEEP_TREMOLO) { 2 } else { 4 }
    }

    /// `f_number` bent by a triangle of eight steps at 6.1 Hz. The result may pass ten bits.
    pub(super) fn vibrato(self, f_number: u16) -> u16 {
        let depth = f_number >> if self.effects.contains(Effects::DEEP_VIBRATO) { 7 } else { 8 };
        match self.sample / VIBRATO_STEP_SAMPLES % 8 {
            1 | 3 => f_number + depth / 2,
            2 => f_number + depth,
            5 | 7 => f_number - depth / 2,
            6 => f_number - depth,
            _ => f_number,
        }
    }
}
