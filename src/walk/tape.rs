//! A tick-by-tick record of what a walk did to a world, from which it can be replayed.

use rheum_engine::session::ReplayEvent;

#[derive(Clone)]
pub(crate) struct TapeEntry {
    /// The line of the walk that caused the event.
    pub line: usize,
    pub event: ReplayEvent,
}

pub(crate) type Tape = Vec<TapeEntry>;
