//! What a file says will happen at a tick, before its loops and its tempo are worked out.

use super::meter::Signature;
use super::{Channel, Command, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Timed {
    pub(super) tick: u64,
    /// Counted from 0. Tracks that take turns count as one.
    pub(super) track: u32,
    pub(super) entry: Entry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Message(Message),
    /// A note with its length, which a loop repeats as a whole.
    Note {
        channel: Channel,
        key: u8,
        velocity: u8,
        ticks: u32,
    },
    /// Microseconds a quarter note.
    Tempo(u32),
    Signature(Signature),
    /// A marker, by its place among the file's names.
    Marker(u32),
    /// Sends the rest of the track to a port, by its place among the file's ports.
    Port(u32),
    Loop(Scope, LoopMark),
    EndOfTrack,
}

/// What a loop repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Track,
    AllTracks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LoopMark {
    Start(Passes),
    End,
    /// Leaves the innermost loop without going back.
    Break,
}

/// How often a loop is played in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passes {
    Counted(u8),
    Endless,
}

impl Entry {
    /// The number and the value, if this is a control change.
    pub(super) fn control(self) -> Option<(u8, u8)> {
        match self {
            Self::Message(Message::Channel(_, Command::Control { number, value })) => {
                Some((number, value))
            }
            _ => None,
        }
    }

    pub(super) fn starts_note(self) -> bool {
        match self {
            Self::Message(message) => starts_note(message),
            _ => matches!(self, Self::Note { .. }),
        }
    }
}

pub(super) fn starts_note(message: Message) -> bool {
    matches!(message, Message::Channel(_, Command::NoteOn { velocity: 1.., .. }))
}

/// The entries of each track, from entries that are still in the file's order.
pub(super) fn tracks(entries: &[Timed]) -> impl Iterator<Item = &[Timed]> {
    entries.chunk_by(|one, next| one.track == next.track)
}
