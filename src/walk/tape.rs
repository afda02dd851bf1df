//! All that a walk did to a world, tick by tick, to be done again.

use rheum_engine::session::ReplayEvent;

#[derive(Clone)]
pub(crate) struct Cued {
    /// The line of the walk that it came from.
    pub line: usize,
    pub beat: ReplayEvent,
}

pub(crate) type Tape = Vec<Cued>;
