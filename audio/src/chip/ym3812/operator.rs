//! One of the 18 operators, or slots: a phase counter, an envelope and a wave.

use super::envelope::{Envelope, EnvelopeClock, SILENCE};
use super::lfo::Lfo;
use super::registers::{Note, OperatorRegisters};
use super::wave::Waveform;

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
}

/// An operator as it stands during one sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tone {
    /// 1024 to a cycle.
    pub(super) phase: i32,
    attenuation: u16,
    waveform: Waveform,
    muted: bool,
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
            + if registers.tremolo { lfo.tremolo() } else { 0 };
        self.waveform = registers.waveform;
        self.envelope.configure(registers, note, note_select);
    }

    /// Runs one sample. What is heard is the phase and level from before the step.
    pub(super) fn step(&mut self, clock: &EnvelopeClock) -> Tone {
        let phase = (self.phase >> 9 & 0x3ff) as i32;
        let attenuation = (self.envelope.level() + self.attenuation).min(SILENCE);
        if self.envelope.step(clock) {
            self.phase = 0;
        }
        self.phase = self.phase.wrapping_add(self.phase_step);
        Tone { phase, attenuation, waveform: self.waveform, muted: self.envelope.is_muted() }
    }
}

impl Tone {
    /// The operator's output, were it at `phase`.
    pub(super) fn output_at(self, phase: i32) -> i32 {
        self.waveform.sample(phase, self.attenuation)
    }

    /// The part of that output that reaches the mix.
    pub(super) fn heard_at(self, phase: i32) -> i32 {
        if self.muted { 0 } else { self.output_at(phase) }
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
