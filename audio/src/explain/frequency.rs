//! Names a frequency as a note.

use std::fmt;
use std::ops::RangeInclusive;

use crate::Pitch;
use crate::arrange::divide_to_nearest;

const NOTE_NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

/// The keys that are named: C0, at 16 Hz, to D#10, at 20 kHz.
const AUDIBLE_KEYS: RangeInclusive<u8> = 12..=135;

/// Displays as `A4 +2 cents (440.5 Hz)`, or in Hz alone if it cannot be heard.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frequency {
    millihertz: u64,
}

impl Frequency {
    /// `hz / divider`. The divider must not be 0.
    pub(super) fn divided(hz: u64, divider: u64) -> Self {
        Self { millihertz: divide_to_nearest(hz * 1000, divider) }
    }

    /// The nearest key, and the cents from there.
    fn note(self) -> Option<(u8, i32)> {
        let at = |key, cents| (Pitch::of_key(key) + cents).millihertz();
        let is_near = |&key: &u8| (at(key, -50)..at(key, 50)).contains(&self.millihertz);
        let key = AUDIBLE_KEYS.into_iter().find(is_near)?;
        let cents = (-50..=50).min_by_key(|&cents| at(key, cents).abs_diff(self.millihertz))?;
        Some((key, cents))
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = divide_to_nearest(self.millihertz, 100);
        let hertz = format!("{}.{} Hz", tenths / 10, tenths % 10);
        let Some((key, cents)) = self.note() else { return f.write_str(&hertz) };
        write!(f, "{}{}", NOTE_NAMES[usize::from(key % 12)], key / 12 - 1)?;
        match cents {
            0 => write!(f, " ({hertz})"),
            -1 | 1 => write!(f, " {cents:+} cent ({hertz})"),
            _ => write!(f, " {cents:+} cents ({hertz})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frequency_is_named_by_its_nearest_note() {
        for (millihertz, text) in [
            (0, "0.0 Hz"),
            (16_352, "C0 (16.4 Hz)"),
            (261_475, "C4 -1 cent (261.5 Hz)"),
            (440_500, "A4 +2 cents (440.5 Hz)"),
            (452_600, "A4 +49 cents (452.6 Hz)"),
            (453_200, "A#4 -49 cents (453.2 Hz)"),
            (111_860_781, "111860.8 Hz"),
        ] {
            assert_eq!(Frequency { millihertz }.to_string(), text);
        }
    }
}
