//! All that a walk did to a world, tick by tick, to be done again.

use crate::world::{Input, World};

#[derive(Clone)]
pub(crate) enum Beat {
    Tick(Vec<Input>),
    /// The game was started or loaded.
    Become(Box<World>),
}

#[derive(Clone)]
pub(crate) struct Cued {
    /// The line of the walk that it came from.
    pub line: usize,
    pub beat: Beat,
}

pub(crate) type Tape = Vec<Cued>;

impl Beat {
    pub(crate) fn apply_to(&self, world: &mut World) {
        match self {
            Self::Tick(inputs) => _ = world.tick(inputs),
            Self::Become(other) => world.clone_from(other),
        }
    }
}
