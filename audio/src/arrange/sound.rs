//! What the arranger asks a voice to play, in whole numbers.

use std::ops::{Add, Mul};

use crate::score::Channel;

/// A pitch in cents above MIDI key 0, in equal temperament with key 69 at 440 Hz.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pitch(i32);

impl Pitch {
    pub(crate) const OCTAVE_CENTS: i32 = 1200;

    /// The pitch of a MIDI key.
    pub const fn of_key(key: u8) -> Self {
        Self(key as i32 * 100)
    }

    /// Cents above key 0.
    pub const fn cents(self) -> i32 {
        self.0
    }

    /// Its frequency, to a tenth of a cent. Keys below -12 or above 143 count as those.
    pub fn millihertz(self) -> u64 {
        /// Keys 132 to 143.
        const TOP_OCTAVE_MILLIHERTZ: [u64; 12] = [
            16_744_036, 17_739_688, 18_794_545, 19_912_127, 21_096_164, 22_350_607, 23_679_643,
            25_087_708, 26_579_501, 28_160_000, 29_834_481, 31_608_531,
        ];
        let cents = self.0.clamp(-1200, 14_300);
        let semitone = TOP_OCTAVE_MILLIHERTZ[(cents.rem_euclid(1200) / 100) as usize];
        // Within a semitone, 2^(cents/1200) is near enough to 1 + x + x^2/2, here in millionths.
        let x = cents.rem_euclid(100) as u64 * 578;
        let ratio = 1_000_000 + x + x * x / 2_000_000;
        divide_to_nearest(semitone * ratio, 1_000_000 << (11 - cents.div_euclid(1200)))
    }

    /// The whole number by which to divide `hz` to come nearest to this pitch.
    pub fn divider_of(self, hz: u64) -> u64 {
        divide_to_nearest(hz * 1000, self.millihertz())
    }

    /// A triangle of 5.6 Hz that reaches 50 cents each way with the wheel fully up.
    pub(super) fn with_vibrato(self, modulation: u8, age_micros: u32) -> Self {
        const QUARTER: i32 = 45_000;
        if modulation == 0 {
            return self;
        }
        let phase = (age_micros % (4 * QUARTER) as u32) as i32;
        let swing = ((phase + 3 * QUARTER) % (4 * QUARTER) - 2 * QUARTER).abs();
        self + (swing - QUARTER) * 50 * i32::from(modulation) / (127 * QUARTER)
    }
}

/// Adds cents.
impl Add<i32> for Pitch {
    type Output = Self;

    fn add(self, cents: i32) -> Self {
        Self(self.0.saturating_add(cents))
    }
}

pub(crate) const fn divide_to_nearest(dividend: u64, divisor: u64) -> u64 {
    (dividend + divisor / 2) / divisor
}

/// An amplitude from silence to a voice's full level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gain(u32);

impl Gain {
    /// No sound.
    pub const SILENT: Self = Self(0);
    /// As loud as a voice goes.
    pub const FULL: Self = Self(1 << 16);

    /// `part / whole` of the full level, and no more than that. `whole` must not be 0.
    pub const fn ratio(part: u64, whole: u64) -> Self {
        if part >= whole { Self::FULL } else { Self((part * Self::FULL.0 as u64 / whole) as u32) }
    }

    /// This gain on a linear scale from 0 to `full`, to the nearest step.
    pub const fn of(self, full: u32) -> u32 {
        divide_to_nearest(self.0 as u64 * full as u64, Self::FULL.0 as u64) as u32
    }

    /// This gain times `percent / 100`, up to the full level.
    #[must_use]
    pub const fn times_percent(self, percent: u32) -> Self {
        Self::ratio(self.0 as u64 * percent as u64, Self::FULL.0 as u64 * 100)
    }

    /// The nearest setting, up to `most`, of an attenuator whose every step multiplies by `step`.
    pub fn attenuation_steps(self, step: Self, most: u8) -> u8 {
        let mut boundary = Self(u32::midpoint(Self::FULL.0, step.0));
        let mut steps = 0;
        while self < boundary && steps < most {
            boundary = (boundary * step).max(Self(1));
            steps += 1;
        }
        steps
    }

    /// How many times the full level has to be halved to give it, in thousandths.
    pub(super) fn thousandths_of_halvings(self) -> i32 {
        let doublings = self.0.max(1).ilog2();
        let part = ((self.0.max(1) * 1000) >> doublings) as i32 - 1000;
        // Between two powers of two, this parabola is within 0.01 of the logarithm.
        1000 * (16 - doublings as i32) - part - 346 * part * (1000 - part) / 1_000_000
    }

    /// Left and right. A side is at full level from the middle of the pan range on, and loses power
    /// evenly below it.
    pub(super) fn panned(self, pan: u8) -> [Self; 2] {
        const SIDES: [Gain; 128] = {
            let (mut sides, mut share) = ([Gain::SILENT; 128], 1);
            while share < sides.len() {
                // Pan 0 and 1 both mean hard left.
                sides[share] = Gain::ratio(((share as u64 - 1) * 1_000_000 / 62).isqrt(), 1000);
                share += 1;
            }
            sides
        };
        [127 - pan, pan].map(|share| self * SIDES[usize::from(share)])
    }

    /// This gain after `micros` of a decay that halves it every `half_life_micros`.
    #[must_use]
    pub fn decayed(self, micros: u32, half_life_micros: u32) -> Self {
        let half_life = half_life_micros.max(1);
        let halved = Self(self.0.checked_shr(micros / half_life).unwrap_or(0));
        // Between halvings a straight line stays within half a decibel of the curve.
        let whole = 2 * u64::from(half_life);
        halved * Self::ratio(whole - u64::from(micros % half_life), whole)
    }
}

impl Mul for Gain {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.of(other.0))
    }
}

/// Adds amplitudes, up to the full level.
impl Add for Gain {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0).min(Self::FULL)
    }
}

/// What kind of sound a note has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timbre {
    /// A General MIDI program, 0 to 127.
    Program(u8),
    /// The drum on a key of the General MIDI kit.
    Drum(u8),
}

/// Tells one note from every other that a driver plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NoteId {
    pub(super) source: super::Source,
    pub(super) serial: u64,
}

impl NoteId {
    /// The tune, effect or live player that struck the note.
    pub const fn source(self) -> super::Source {
        self.source
    }
}

/// Names the options that a score has [for itself](crate::OwnOptions), within one driver. The
/// default stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionsId(pub(crate) usize);

/// A note as it stands at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sound {
    /// When this changes, the voice has been given to another note.
    pub note: NoteId,
    /// Which of the note's [`layers`](super::Needs::layers) this is, from 0.
    pub layer: u8,
    /// The channel that struck it.
    pub channel: Channel,
    /// Whether it is the note that most needs to be heard: the melody's, or failing that the top.
    pub is_melody: bool,
    /// Its instrument.
    pub timbre: Timbre,
    /// The options of its score, which the synth [has been told of](crate::Synth::add_options).
    pub options: OptionsId,
    /// With bend, tuning and vibrato, and moved by octaves into the voice's range.
    pub pitch: Pitch,
    /// How hard it was struck, 1 to 127. [`gain`](Self::gain) has this in it already.
    pub velocity: u8,
    /// From velocity, volume and expression. The envelope is the device's business.
    pub gain: Gain,
    /// The same with pan: left, then right.
    pub stereo_gain: [Gain; 2],
    /// Time since it was struck. A note that has had to wait for its voice does not start at 0.
    pub age_micros: u32,
    /// Time since it was let go, if it has been.
    pub released_micros: Option<u32>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cent_has_its_frequency() {
        for cents in 0..=12_700 {
            let exact = 440_000.0 * (f64::from(cents - 6900) / 1200.0).exp2();
            let error_cents = 1200.0 * (Pitch(cents).millihertz() as f64 / exact).log2();
            assert!(error_cents.abs() < 0.2, "{cents}: {error_cents}");
        }
    }

    #[test]
    fn attenuation_is_the_nearest_step() {
        let two_decibels = Gain::ratio(7943, 10_000);
        let steps = |percent| Gain::ratio(percent, 100).attenuation_steps(two_decibels, 15);
        assert_eq!([100, 91, 88, 50, 10, 0].map(steps), [0, 0, 1, 3, 10, 15]);
    }

    #[test]
    fn a_decay_halves_in_each_half_life() {
        let left = [0, 50, 100, 300, u32::MAX].map(|time| Gain::FULL.decayed(time, 100).of(1000));
        assert_eq!(left, [1000, 750, 500, 125, 0]);
    }
}
