//! Ducking: how far the music is lowered while someone speaks.
//!
//! The driver never hears its chips, so it reckons the music's level from the gains of its voices.
//! A level is the root of the mean square, in the DAC's 16-bit steps, and a power is its square.

use super::mixing::HALF;
use crate::arrange::{Gain, Micros, Pitch, Sound, Timbre};
use crate::{Hardware, SoundCard};

/// The music is aimed 12 dB under the voice, so that it is 10 dB under whatever its instruments.
const UNDER_SPEECH: Gain = Gain::ratio(1, 4);
/// About 300 Hz, where the band of the words begins.
const LOWEST_IN_BAND: Pitch = Pitch::of_key(62);
/// No line, however faint, takes the music down by more than 30 dB.
const LOWEST: Gain = Gain::ratio(1, 32);
/// The music's power is averaged over about this long.
const AVERAGING: Micros = 256_000;
/// The gain falls by 6 dB in this time, so that it is down by the first syllable.
const ATTACK_HALF_LIFE: u32 = 8000;
/// The music stays down for this long after a line, in case another follows.
const HOLD: Micros = 300_000;
/// Then the gain grows by its own size in this time, which is 20 dB in half a second.
const RELEASE: Micros = 220_000;

#[derive(Debug)]
pub(super) struct Ducking {
    /// The level of one of the device's voices at full gain.
    voice_level: u32,
    music_power: u64,
    gain: Gain,
    /// What the gain is falling to. It never rises within a line, which would be heard as pumping.
    target: Gain,
    last_step: Micros,
    held_until: Micros,
}

impl Ducking {
    pub(super) fn new(hardware: Hardware) -> Self {
        // Measured on a held chord at the output, from 300 to 4000 Hz.
        let voice_level = match hardware.card() {
            SoundCard::AdLib => 3100,
            SoundCard::Cms => 2450,
            SoundCard::Tandy(_) => 3200,
            SoundCard::Speaker | SoundCard::Dac | SoundCard::Custom(_) => 4000,
        };
        let (gain, target) = (Gain::FULL, Gain::FULL);
        Self { voice_level, music_power: 0, gain, target, last_step: 0, held_until: 0 }
    }

    /// The power of voices that sound together at these gains.
    pub(super) fn power_of(&self, gains: impl Iterator<Item = Gain>) -> u64 {
        gains.map(|gain| u64::from(gain.of(self.voice_level)).pow(2)).sum()
    }

    /// The power that notes have in the band of the words. A bass note has only its overtones
    /// there, and a drum or a note that has been let go is dying away, so those count a quarter.
    pub(super) fn power_of_notes<'a>(&self, notes: impl Iterator<Item = &'a Sound>) -> u64 {
        self.power_of(notes.map(|note| {
            let is_held =
                matches!(note.timbre, Timbre::Program(_)) && note.released_micros.is_none();
            if is_held && note.pitch >= LOWEST_IN_BAND { note.gain } else { note.gain * HALF }
        }))
    }

    /// The music's gain from `now` on. `speech_level` is 0 while no one speaks.
    pub(super) fn follow(&mut self, music_power: u64, speech_level: u32, now: Micros) -> Gain {
        let elapsed = (now - std::mem::replace(&mut self.last_step, now)).clamp(0, AVERAGING);
        let [new, old] = [elapsed, AVERAGING - elapsed].map(|share| share as u64);
        self.music_power = (music_power * new + self.music_power * old) / AVERAGING as u64;

        if speech_level > 0 {
            // Half of the present power counts at once, for music that starts with the line.
            let music_level = self.music_power.max(music_power / 2).isqrt().max(1);
            let allowed = Gain::ratio(UNDER_SPEECH.of(speech_level).into(), music_level);
            self.target = self.target.min(allowed.max(LOWEST));
            self.held_until = now + HOLD;
        } else if now >= self.held_until {
            self.target = Gain::FULL;
        }
        self.gain = if self.gain > self.target {
            self.gain.decayed(elapsed as u32, ATTACK_HALF_LIFE).max(self.target)
        } else {
            (self.gain + self.gain * Gain::ratio(elapsed as u64, RELEASE as u64)).min(self.target)
        };
        self.gain
    }
}
