//! Recording play, and playing it again.

use anyhow::Result;

use crate::world::{Input, Output, World};

/// One thing that was done to a world.
#[derive(Clone)]
pub enum ReplayEvent {
    /// A tick, with its inputs.
    Tick(Vec<Input>),
    /// The game was started or loaded.
    Replace(Box<World>),
}

impl ReplayEvent {
    /// Does the same to `world`.
    pub fn apply_to(&self, world: &mut World) {
        match self {
            Self::Tick(inputs) => _ = world.tick(inputs),
            Self::Replace(other) => world.clone_from(other),
        }
    }
}

/// Writes down what is played in a session.
pub trait Recorder {
    /// Goes on recording in a game that has just been started or loaded.
    fn restart_from(&mut self, world: &World) -> Result<()>;

    /// Gives `world` its tick. Of the `inputs`, only the last may do more than point.
    fn tick(&mut self, world: &mut World, inputs: &[Input]) -> Output;
}
