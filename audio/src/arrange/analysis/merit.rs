//! How like a melody a passage is.
//!
//! The weights were fitted to tunes whose melody is known. `docs/music.md` has the method, and the
//! test `melodies` measures the result.

use super::span::Span;
use crate::arrange::hint::Merit;
use crate::arrange::sound::{Gain, Timbre};

/// Every trait runs from 0 to this.
const WHOLE: i64 = 1000;

/// The merit of some consecutive notes of a top line. There must be at least one.
pub(super) fn of(notes: &[&mut Span]) -> Merit {
    let count = notes.len() as i64;
    let sum = |value: fn(&Span) -> i64| notes.iter().map(|note| value(note)).sum::<i64>();
    let (first, last) = (&notes[0], &notes[notes.len() - 1]);
    let duration = (last.end - first.start).max(1);
    let micros_per_note = duration / count;
    let cents_over_d4 = 100 * sum(|note| note.key.into()) / count - 6200;
    let keys = notes.iter().fold(0_u128, |keys, note| keys | 1 << note.key).count_ones();
    let steps = notes.windows(2).filter(|two| matches!(two[0].key.abs_diff(two[1].key), 1 | 2));
    let changes_of_pace = notes.windows(3).filter(|three| {
        let (one, other) = (three[1].start - three[0].start, three[2].start - three[1].start);
        10 * one.max(other) > 13 * one.min(other)
    });
    // Accordions, solo strings, brass, reeds, pipes and synthesiser leads.
    let is_soloist = matches!(first.timbre, Timbre::Program(21..=23 | 40..=42 | 56..=87));
    let is_bass = matches!(first.timbre, Timbre::Program(32..=39));

    let weighted_traits = [
        (260, share(steps.count() as i64, count - 1)),
        (195, share(sum(|note| note.end - note.start), duration)),
        (175, share(is_soloist.into(), 1)),
        (165, share(sum(|note| note.is_highest.into()), count)),
        (75, share(changes_of_pace.count() as i64, count - 2)),
        (70, share(keys.into(), 7)),
        (45, share(cents_over_d4, 1800)),
        (-550, share(-cents_over_d4, 2400)),
        (-370, share(sum(|note| note.chord_notes.min(2).into()), 2 * count)),
        (-335, share(micros_per_note - 750_000, 1_500_000)),
        (-100, share(first.pan.abs_diff(64).into(), 64)),
        (-100, share(is_bass.into(), 1)),
        (-70, share(8 - count, 8)),
        (-25, share(250_000 - micros_per_note, 125_000)),
    ];
    let total: i64 = weighted_traits.iter().map(|(weight, value)| weight * value).sum();
    let gain = Gain::ratio(sum(|note| note.gain.of(10_000).into()) as u64, 10_000 * count as u64);
    Merit((total / 100) as i32).at(gain)
}

fn share(part: i64, whole: i64) -> i64 {
    (WHOLE * part / whole.max(1)).clamp(0, WHOLE)
}
