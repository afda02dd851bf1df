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

/// Recorded events, and how far they have been played.
#[derive(Default)]
pub(super) struct Replay {
    events: Vec<ReplayEvent>,
    pub(super) played: usize,
}

impl Replay {
    pub(super) fn of(events: Vec<ReplayEvent>) -> Self {
        Self { events, played: 0 }
    }

    pub(super) fn is_over(&self) -> bool {
        self.played == self.events.len()
    }

    /// Whether the latest tick was the replay's. Once the player takes over, it is dropped.
    pub(super) fn is_in_charge(&self) -> bool {
        !self.events.is_empty()
    }

    pub(super) fn next(&mut self) -> Option<ReplayEvent> {
        self.events.get(self.played).cloned().inspect(|_| self.played += 1)
    }

    /// Goes back to just before the tick that was played so many ticks ago.
    pub(super) fn rewind(&mut self, ticks: usize) {
        let is_tick = |&index: &usize| matches!(self.events[index], ReplayEvent::Tick(_));
        let undone = (0..self.played).rev().filter(is_tick).take(ticks);
        self.played = undone.last().unwrap_or(self.played);
    }
}

/// Writes down what is played in a session.
pub trait Recorder {
    /// Goes on recording in a game that has just been started or loaded.
    fn restart_from(&mut self, world: &World) -> Result<()>;

    /// Gives `world` its tick. Of the `inputs`, only the last may do more than point.
    fn tick(&mut self, world: &mut World, inputs: &[Input]) -> Output;
}
