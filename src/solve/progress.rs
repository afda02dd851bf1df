//! How far a search has got, and why it stops early.

use std::fmt;

use crate::terminal::counted;
use rheum_engine::game::Name;

/// Why a search has stopped early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Limit,
    /// It matters just where this actor stands.
    Refine(Name),
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub(super) moves_played: usize,
    pub(super) contexts: usize,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} played, in {}",
            counted(self.moves_played, "move"),
            counted(self.contexts, "situation")
        )
    }
}
