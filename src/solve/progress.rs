//! How far a search has got, and why it stops early.

use std::fmt;

use crate::terminal::counted;
use rheum_script::Precision;

/// Why a search has stopped early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Limit,
    /// More matters than the search follows.
    Refine(Precision),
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
