//! Software envelopes, which give a bare square wave something of each family of instruments.

use super::kit::Drum;
use crate::arrange::{Gain, Sound, Timbre};

/// A rise, a fall towards a steady level, and a release.
#[derive(Clone, Copy, Debug)]
struct Envelope {
    attack_millis: u32,
    half_life_millis: u32,
    /// Never 0: on so few voices, a note that holds one had better be heard.
    sustain_percent: u32,
    release_millis: u32,
}

impl Envelope {
    fn of(program: u8) -> Self {
        let (attack_millis, half_life_millis, sustain_percent, release_millis) = match program {
            // Pianos; struck bars and bells; organs and accordions.
            0..=7 => (0, 350, 25, 80),
            8..=15 | 98 | 108 | 112..=114 => (0, 200, 15, 200),
            16..=23 => (4, 100, 75, 40),
            // Muted guitar, pizzicato, and the other short plucks; overdriven guitars; long plucks.
            28 | 45 | 105..=107 => (0, 120, 20, 50),
            29..=31 => (0, 400, 60, 50),
            24..=27 | 46 | 104 => (0, 300, 25, 90),
            // Basses; timpani and the orchestra hit.
            32..=39 => (0, 300, 50, 40),
            47 | 55 => (0, 160, 15, 160),
            // Solo strings; ensembles and choirs; brass; reeds and pipes; leads; pads.
            40..=44 | 110 => (24, 400, 70, 80),
            48..=54 => (32, 400, 70, 140),
            56..=63 => (12, 120, 70, 50),
            64..=79 | 109 | 111 => (16, 200, 75, 50),
            80..=87 => (0, 150, 70, 40),
            88..=103 => (60, 600, 60, 200),
            // A reversed cymbal, breath, surf, a helicopter, applause; a gunshot; drums and short noises.
            119 | 121 | 122 | 125 | 126 => (300, 300, 30, 120),
            127 => (0, 110, 2, 300),
            _ => (0, 70, 10, 60),
        };
        Self { attack_millis, half_life_millis, sustain_percent, release_millis }
    }

    fn while_held(self, age_micros: u32) -> Gain {
        // Starting from a third of the way up keeps quick notes of slow instruments in time.
        let (age, attack) = (u64::from(age_micros), u64::from(self.attack_millis) * 1000);
        if age < attack {
            return Gain::ratio(attack + 2 * age, 3 * attack);
        }
        let fading = Gain::FULL.times_percent(100 - self.sustain_percent);
        Gain::FULL.times_percent(self.sustain_percent)
            + fading.decayed((age - attack) as u32, self.half_life_millis * 1000)
    }

    fn at(self, age_micros: u32, released_micros: u32) -> Gain {
        let release = self.release_millis * 1000;
        let left = Gain::ratio(release.saturating_sub(released_micros).into(), release.into());
        self.while_held(age_micros.saturating_sub(released_micros)) * left * left
    }
}

/// How long a timbre rings on, or `None` for a key that has no drum.
pub(super) fn tail_micros(timbre: Timbre) -> Option<u32> {
    match timbre {
        Timbre::Program(program) => Some(Envelope::of(program).release_millis * 1000),
        Timbre::Drum(key) => Drum::on(key).map(Drum::tail_micros),
    }
}

/// Whether a program has fallen so far from its peak that a voice with no volume should stop.
pub(super) fn has_died_down(sound: &Sound) -> bool {
    let Timbre::Program(program) = sound.timbre else { return false };
    Envelope::of(program).while_held(sound.age_micros) < Gain::ratio(1, 4)
}

/// Follows the level of one voice on each of its sides, and lets it fall no faster than the ear
/// takes without a click.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fader<const SIDES: usize> {
    levels: [Gain; SIDES],
    at_micros: u64,
}

impl<const SIDES: usize> Default for Fader<SIDES> {
    fn default() -> Self {
        Self { levels: [Gain::SILENT; SIDES], at_micros: 0 }
    }
}

impl<const SIDES: usize> Fader<SIDES> {
    /// About the lowest step of either chip. Anything less is silence.
    const FAINTEST: Gain = Gain::ratio(1, 28);
    const HALF_LIFE_MICROS: u32 = 4000;

    /// Moves to where the envelope of `sound` has got to, for a note of the given gains.
    pub(super) fn follow(
        &mut self,
        sound: Option<(&Sound, [Gain; SIDES])>,
        now_micros: u64,
    ) -> [Gain; SIDES] {
        if sound.is_none() && self.is_silent() {
            return self.levels;
        }
        let elapsed = u32::try_from(now_micros - self.at_micros).unwrap_or(u32::MAX);
        let (shape, gains) =
            sound.map_or((Gain::SILENT, self.levels), |(it, gains)| (shape(it), gains));
        let is_held = sound.is_some_and(|(sound, _)| sound.released_micros.is_none());
        for (level, gain) in self.levels.iter_mut().zip(gains) {
            let least = if is_held && gain > Gain::SILENT { Self::FAINTEST } else { Gain::SILENT };
            let target =
                (gain * shape).max(least).max(level.decayed(elapsed, Self::HALF_LIFE_MICROS));
            *level = if target < Self::FAINTEST { Gain::SILENT } else { target };
        }
        self.at_micros = now_micros;
        self.levels
    }

    pub(super) fn is_silent(&self) -> bool {
        self.levels == [Gain::SILENT; SIDES]
    }
}

/// Where the envelope of a sound has got to.
fn shape(sound: &Sound) -> Gain {
    match (sound.timbre, sound.released_micros) {
        (Timbre::Program(program), None) => Envelope::of(program).while_held(sound.age_micros),
        (Timbre::Program(program), Some(since)) => {
            Envelope::of(program).at(sound.age_micros, since)
        }
        (Timbre::Drum(key), _) => {
            Drum::on(key).map_or(Gain::SILENT, |it| it.gain(sound.age_micros))
        }
    }
}
