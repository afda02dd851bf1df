//! The last minutes of play, for going back. A world follows from its inputs, so a copy of it is
//! kept only once a second, with the inputs since.

use std::collections::VecDeque;

use crate::game::TICKS_PER_SECOND;
use crate::world::{Input, World};

const STRETCH_TICKS: usize = TICKS_PER_SECOND as usize;
/// Ten minutes' worth, unless outside changes to the world cut stretches short.
const MAX_STRETCHES: usize = 600;

#[derive(Default)]
pub(super) struct History {
    /// A world, and the inputs of each tick from there on.
    stretches: VecDeque<(World, Vec<Vec<Input>>)>,
    is_disturbed: bool,
}

impl History {
    /// Records the inputs of the tick that `world` is about to take.
    pub(super) fn record(&mut self, world: &World, inputs: &[Input]) {
        let is_disturbed = std::mem::take(&mut self.is_disturbed);
        match self
            .stretches
            .back_mut()
            .filter(|(_, ticks)| ticks.len() < STRETCH_TICKS && !is_disturbed)
        {
            Some((_, ticks)) => ticks.push(inputs.into()),
            None => self.stretches.push_back((world.clone(), vec![inputs.into()])),
        }
        if self.stretches.len() > MAX_STRETCHES {
            self.stretches.pop_front();
        }
    }

    /// Notes that the world has been changed by something other than its inputs.
    pub(super) fn disturb(&mut self) {
        self.is_disturbed = true;
    }

    /// Each world that is kept, with the inputs of the ticks that followed it. The latest comes first.
    pub(super) fn stretches(&self) -> impl Iterator<Item = (&World, &[Vec<Input>])> {
        self.stretches.iter().rev().map(|(world, ticks)| (world, &ticks[..]))
    }

    /// The inputs of each tick, the latest first.
    pub(super) fn ticks(&self) -> impl Iterator<Item = &Vec<Input>> {
        self.stretches().flat_map(|(_, ticks)| ticks.iter().rev())
    }

    /// The world as it was so many ticks ago, or as long ago as is known. What followed is forgotten.
    pub(super) fn rewind(&mut self, mut ticks: usize) -> Option<World> {
        while let Some((mut world, mut inputs)) = self.stretches.pop_back() {
            if ticks > inputs.len() && !self.stretches.is_empty() {
                ticks -= inputs.len();
                continue;
            }
            inputs.truncate(inputs.len().saturating_sub(ticks));
            if !inputs.is_empty() {
                self.stretches.push_back((world.clone(), inputs.clone()));
            }
            for inputs in inputs {
                world.tick(&inputs);
            }
            return Some(world);
        }
        None
    }
}
