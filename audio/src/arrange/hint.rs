//! What reading ahead tells of one note.

use super::Micros;
use super::range::Reach;
use super::sound::Gain;
use crate::score::Channel;

/// A longer gap in a line is no rest, but the end of the line.
pub(super) const LONGEST_REST: Micros = 1_500_000;

/// What is known of a note before it is played. Nothing is known of a live one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hint {
    pub(super) length_micros: Option<u32>,
    /// How long after its end the note keeps its rank, because its line is about to go on.
    pub(super) breath_micros: u16,
    /// Set if the note is in the top line of its channel.
    pub(super) top: Option<TopNote>,
    /// Whether it is a note of the melody while all channels are heard.
    pub(super) is_melody: bool,
    /// The channel of the melody, if the note is faint beside that.
    pub(super) faint_beside: Option<Channel>,
    pub(super) reach: Option<Reach>,
}

/// A note in the top line of its channel. The best of these lines is the melody.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TopNote {
    pub(super) merit: Merit,
    /// The time from its start to the line's next note, or to its own end if it is the last.
    pub(super) turn_micros: u32,
}

/// How like a melody a passage is. Only differences mean anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit(pub(super) i32);

impl Merit {
    /// The merit of the same passage when its amplitude is multiplied by `gain`.
    pub(super) fn at(self, gain: Gain) -> Self {
        const FOR_EACH_HALVING: i32 = 295;
        Self(self.0 - FOR_EACH_HALVING * gain.thousandths_of_halvings() / 100)
    }
}
