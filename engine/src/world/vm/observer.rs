//! How a debugger follows a tick, and halts it part of the way through.

use crate::world::{Serial, World};

/// Where a task has got to.
#[derive(Clone, Copy, Debug)]
pub struct Spot<'a> {
    /// The task's serial.
    pub task: Serial,
    /// The source file.
    pub file: &'a str,
    /// The line, counted from 1.
    pub line: u32,
    /// The number of calls that the task is in.
    pub depth: usize,
}

/// A debugger's hooks into a tick. A tick that is halted goes on with the next call to
/// [`World::tick`], and comes out as it would have.
pub trait Observer {
    /// Whether the observer wants to be called at all. If not, the other methods are never called.
    fn is_active(&self) -> bool;

    /// Whether to halt before a line that is about to run.
    fn halts_before(&mut self, spot: Spot) -> bool;

    /// Whether to halt now that something may have been changed: by a task, or else by the engine
    /// or the player.
    fn halts_after_change(&mut self, world: &World, by: Option<Spot>) -> bool;
}

/// Lets every tick run with no debugger.
pub struct Unobserved;

impl Observer for Unobserved {
    fn is_active(&self) -> bool {
        false
    }

    fn halts_before(&mut self, _: Spot) -> bool {
        false
    }

    fn halts_after_change(&mut self, _: &World, _: Option<Spot>) -> bool {
        false
    }
}
