//! One of the 18 operators, or slots: a phase counter, an envelope and a wave.

use super::envelope::{Envelope, EnvelopeClock, RateSet, SILENCE};
use super::lfo::Lfo;
use super::registers::{Note, OperatorRegisters};
use super::wave::{Wave, Waveform};

/// Twice the frequency multiple, by its register.
const DOUBLED_MULTIPLES: [u32; 16] = [1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 20, 24, 24, 30, 30];

/// The key-scale ROM, in units of 0.75 dB, by the top four bits of the F-number.
const KEY_SCALE: [u16; 16] = [0, 32, 40, 45, 48, 51, 53, 55, 56, 58, 59, 60, 61, 62, 63, 64];

#[derive(Clone, Debug, Default)]
pub(super) struct Operator {
    envelope: Envelope,
    /// 2^19 to a cycle. The chip has no bits above those; here they are never read.
    phase: u32,
    phase_step: u32,
    /// All the attenuation that is not the envelope's.
    attenuation: u16,
    waveform: Waveform,
    /// These two follow from the rest, and are kept because the envelope seldom moves.
    wave: Wave,
    /// All ones, or 0 while the operator is left out of the mix.
    mix_mask: i32,
}

impl Operator {
    /// Works out what stays the same until a register or the LFO changes.
    pub(super) fn configure(
        &mut self,
        registers: &OperatorRegisters,
        note: Note,
        note_select: bool,
        lfo: Lfo,
    ) {
        let f_number = if registers.vibrato { lfo.vibrato(note.f_number) } else { note.f_number };
        let fundamental = (u32::from(f_number) << note.block) >> 1;
        self.phase_step = (fundamental * DOUBLED_MULTIPLES[usize::from(registers.multiple)]) >> 1;
        self.attenuation = 4 * u16::from(registers.total_level)
            + key_scale_attenuation(registers.key_scale_level, note)
            + if registers.tremolo { lfo.tremolo } else { 0 };
        self.waveform = registers.waveform;
        self.envelope.configure(registers, note, note_select);
        self.follow_envelope();
    }

    /// Runs the phase counter for one sample, and gives the phase from before: 1024 to a cycle.
    pub(super) fn step_phase(&mut self) -> i32 {
        let phase = self.phase_after(0);
        self.skip_phase(1);
        phase
    }

    /// Whether it is silent and out of the mix. Only a write can change that.
    pub(super) fn is_at_rest(&self) -> bool {
        self.mix_mask == 0 && self.envelope.level() == SILENCE
    }

    /// The phase that [`step_phase`](Self::step_phase) will give after so many more samples.
    pub(super) fn phase_after(&self, samples: u32) -> i32 {
        (self.phase.wrapping_add(self.phase_step.wrapping_mul(samples)) >> 9 & 0x3ff) as i32
    }

    pub(super) fn skip_phase(&mut self, samples: u32) {
        self.phase = self.phase.wrapping_add(self.phase_step.wrapping_mul(samples));
    }

    /// The operator's output, were it at `phase`.
    pub(super) fn output_at(&self, phase: i32) -> i32 {
        self.wave.at(phase)
    }

    /// The part of an output that reaches the mix.
    pub(super) fn heard(&self, output: i32) -> i32 {
        output & self.mix_mask
    }

    /// Runs the envelope at the end of a sample, and says which rates it now waits for.
    pub(super) fn step_envelope(&mut self, clock: &EnvelopeClock) -> RateSet {
        if clock.is_due(self.envelope.wakes_on()) {
            if self.envelope.step(clock) {
                // A note begins from phase 0, and this sample's step still counts.
                self.phase = self.phase_step;
            }
            self.follow_envelope();
        }
        self.envelope.wakes_on()
    }

    fn follow_envelope(&mut self) {
        let attenuation = (self.envelope.level() + self.attenuation).min(SILENCE);
        self.wave = Wave::new(self.waveform, attenuation);
        self.mix_mask = if self.envelope.is_muted() { 0 } else { !0 };
    }
}

fn key_scale_attenuation(key_scale_level: u8, note: Note) -> u16 {
    let in_top_octave = 4 * KEY_SCALE[usize::from(note.f_number >> 6)];
    let six_db_an_octave = in_top_octave.saturating_sub(32 * u16::from(8 - note.block));
    match key_scale_level {
        0 => 0,
        1 => six_db_an_octave / 2,
        2 => six_db_an_octave / 4,
        _ => six_db_an_octave,
    }
}
