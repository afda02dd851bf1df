//! The General MIDI drum kit, as far as a square wave and a noise generator can suggest it.

use crate::arrange::{DRUM_STROKE, Gain, Pitch, Sound, Timbre};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Body {
    /// A thud that drops in pitch: kicks, toms and hand drums.
    Skin,
    /// Snares, cymbals and shakers.
    Noise,
    /// A steady tone: blocks, bells and whistles.
    Ring,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Drum {
    pub(super) body: Body,
    /// The MIDI key at which it ends up, or for noise the one that it most resembles.
    key: u8,
    pub(super) half_life_millis: u32,
    level_percent: u32,
}

impl Drum {
    /// The drum on a key: General MIDI's 35-81, and those that Roland's GS adds on either side.
    pub(super) fn on(key: u8) -> Option<Self> {
        use Body::{Noise, Ring, Skin};
        let (body, key, half_life_millis, level_percent) = match key {
            // Bass drums; snares, clap and slap; sticks and clicks.
            35 | 36 => (Skin, key - 1, 35, 100),
            38 | 40 => (Noise, key + 35, 40, 85),
            28 | 39 => (Noise, 68, 25, 75),
            27 | 31..=33 | 37 | 85 => (Noise, 79, 10, 65),
            // Six toms, low to high; bongos and congas; timbales; cuicas; surdos.
            41 | 43 | 45 | 47 | 48 | 50 => (Skin, 2 * key - 42, 55, 85),
            60..=64 => (Skin, 67 - 3 * (key - 60), 25, 65),
            65 | 66 => (Skin, 62 - 5 * (key - 65), 40, 70),
            78 | 79 => (Skin, 72 - 7 * (key - 78), 45, 50),
            86 | 87 => (Skin, 40, 30 + 40 * u32::from(key - 86), 85),
            // Hi-hats; crashes; rides; tambourine and shakers; scrapes and rattles.
            42 | 44 => (Noise, 92, 14, 40),
            46 => (Noise, 92, 70, 40),
            49 | 52 | 55 | 57 => (Noise, 86, 170, 55),
            51 | 59 => (Noise, 90, 90, 30),
            54 | 83 | 84 => (Noise, 91, 40, 40),
            69 | 70 | 82 => (Noise, 89, 18, 35),
            29 | 30 | 73 => (Noise, 66, 25, 50),
            58 | 74 => (Noise, 70, 90, 45),
            // Bells; agogos; whistles; claves and wood blocks; triangles.
            34 | 53 => (Ring, 93, 70, 35),
            56 => (Ring, 74, 35, 50),
            67 | 68 => (Ring, 81 - 5 * (key - 67), 40, 45),
            71 | 72 => (Ring, 98, 35 + 70 * u32::from(key - 71), 35),
            75 => (Ring, 99, 10, 55),
            76 | 77 => (Ring, 83 - 5 * (key - 76), 12, 60),
            80 | 81 => (Ring, 105, 25 + 110 * u32::from(key - 80), 25),
            _ => return None,
        };
        Some(Self { body, key, half_life_millis, level_percent })
    }

    /// The drum that a voice is playing, if it is one.
    pub(super) fn of(sound: &Sound) -> Option<Self> {
        match sound.timbre {
            Timbre::Drum(key) => Self::on(key),
            Timbre::Program(_) => None,
        }
    }

    pub(super) fn gain(self, age_micros: u32) -> Gain {
        let peak = Gain::FULL.times_percent(self.level_percent);
        peak.decayed(age_micros, self.half_life_millis * 1000)
    }

    /// After five halvings it is below the lowest step of either chip.
    pub(super) fn tail_micros(self) -> u32 {
        (5000 * self.half_life_millis).saturating_sub(DRUM_STROKE as u32)
    }

    pub(super) fn pitch(self, age_micros: u32) -> Pitch {
        let drop_cents = if self.body == Body::Skin { 1900 } else { 0 };
        Pitch::of_key(self.key) + Gain::FULL.decayed(age_micros, 24_000).of(drop_cents) as i32
    }

    /// How fast to shift a noise register for it. The hiss is strongest well below that rate.
    pub(super) fn noise_rate(self, age_micros: u32) -> Pitch {
        self.pitch(age_micros) + 3 * Pitch::OCTAVE_CENTS
    }
}
