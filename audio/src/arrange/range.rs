//! Moves notes by octaves into the range of a voice.

use std::ops::RangeInclusive;

use super::sound::Pitch;

/// The pitches from the lowest to the highest that something sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Compass {
    lowest: Pitch,
    highest: Pitch,
}

/// The compass of a note with all its bends, and that of its whole phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reach {
    pub(super) note: Compass,
    pub(super) phrase: Compass,
}

impl Compass {
    pub(super) fn of(pitch: Pitch) -> Self {
        Self { lowest: pitch, highest: pitch }
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self { lowest: self.lowest.min(other.lowest), highest: self.highest.max(other.highest) }
    }

    /// The fewest octaves that bring all of it into `range`, if any do.
    fn octaves_into(self, range: &RangeInclusive<Pitch>) -> Option<i32> {
        let octaves_up_to = |from: Pitch, to: Pitch| {
            to.cents().saturating_sub(from.cents()).div_euclid(Pitch::OCTAVE_CENTS)
        };
        let fewest = -octaves_up_to(*range.start(), self.lowest);
        let most = octaves_up_to(self.highest, *range.end());
        (fewest <= most).then(|| 0.clamp(fewest, most))
    }
}

/// By how many octaves a note that starts at `pitch` moves, for as long as it lasts. It goes with
/// its phrase if that fits, or else takes room for its bends, or else for its start alone.
pub(super) fn octaves_into(
    range: &RangeInclusive<Pitch>,
    pitch: Pitch,
    reach: Option<Reach>,
) -> i32 {
    let known = reach.into_iter().flat_map(|reach| [reach.phrase, reach.note]);
    let mut compasses = known.map(|it| it.with(Compass::of(pitch))).chain([Compass::of(pitch)]);
    compasses.find_map(|compass| compass.octaves_into(range)).unwrap_or_else(|| {
        // A range of less than an octave lacks some notes altogether.
        let below_top = range.end().cents().saturating_sub(pitch.cents());
        below_top.div_euclid(Pitch::OCTAVE_CENTS)
    })
}
