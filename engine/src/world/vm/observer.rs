//! How a debugger follows a tick, and halts it part of the way through.

use crate::world::{Serial, World};

/// Where a task has got to.
#[derive(Clone, Copy, Debug)]
pub struct Spot<'a> {
    pub task: Serial,
    pub file: &'a str,
    pub line: u32,
    /// The number of calls that it is in.
    pub depth: usize,
}

/// A tick that is halted goes on with the next call to [`World::tick`], and comes out as it would
/// have. Only skipping does not go on.
pub trait Observer {
    /// If not, nothing else is asked.
    fn is_attentive(&self) -> bool;

    /// A line is about to run.
    fn halts_before(&mut self, spot: Spot) -> bool;

    /// Something may have changed: by a task, or else by the engine or the player.
    fn halts_after_change(&mut self, world: &World, by: Option<Spot>) -> bool;
}

pub(crate) struct Unobserved;

impl Observer for Unobserved {
    fn is_attentive(&self) -> bool {
        false
    }

    fn halts_before(&mut self, _: Spot) -> bool {
        false
    }

    fn halts_after_change(&mut self, _: &World, _: Option<Spot>) -> bool {
        false
    }
}
