//! The rests that the top lines of a source are keeping.

use super::Micros;
use super::hint::{LONGEST_REST, Merit};
use super::part::Note;
use crate::score::Channel;

/// The gap between two notes of a channel's top line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rest {
    pub(super) channel: Channel,
    pub(super) merit: Merit,
    pub(super) end: Micros,
}

/// At most one rest for each channel. They outlast the notes that they follow.
#[derive(Debug, Default)]
pub(super) struct Rests(Vec<Rest>);

impl Rests {
    /// Starts the rest after each note that has ended by `now`, and forgets those that are over.
    pub(super) fn update(&mut self, notes: &[Note], now: Micros) {
        self.0.retain(|rest| now < rest.end);
        for note in notes {
            let Some(top) = note.hint.top else { continue };
            self.0.retain(|rest| rest.channel != note.channel);
            if let Some(note_end) = note.end.filter(|&end| end <= now) {
                // A note that a jump has cut short is not followed by all the rest of its turn.
                let end = (note.start + Micros::from(top.turn_micros)).min(note_end + LONGEST_REST);
                let rest = Rest { channel: note.channel, merit: top.merit, end };
                self.0.extend((now < end).then_some(rest));
            }
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Rest> {
        self.0.iter()
    }
}
