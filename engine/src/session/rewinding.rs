//! Going back in a session, for a debugger.

use super::Session;
use super::history::History;
use crate::world::{Input, Observer, World};

impl Session {
    /// Starts remembering the last minutes of play, for [`Self::rewind`].
    pub fn keep_history(&mut self) {
        self.history = Some(History::default());
    }

    /// The worlds that are remembered, the latest first. Each comes with the inputs of the ticks that
    /// lead from it to the next, and a tick that is halted counts as played.
    pub fn history(&self) -> impl Iterator<Item = (&World, &[Vec<Input>])> {
        self.history.iter().flat_map(History::stretches)
    }

    /// Goes back as far as the history allows, and says whether there was any. A replay goes back too.
    pub fn rewind(&mut self, ticks: usize) -> bool {
        let Some(history) = &mut self.history else { return false };
        let ticks = history.ticks().take(ticks).count();
        let Some(world) = history.rewind(ticks) else { return false };
        if self.replay.is_in_charge() {
            self.replay.rewind(ticks);
            *self.world_mut() = world;
            self.generation += 1;
        } else {
            self.replace_world(world);
        }
        true
    }

    /// Goes back `ticks` ticks, and plays the first of them again, until `observer` halts it.
    pub fn rewind_into(&mut self, ticks: usize, observer: &mut dyn Observer) {
        let inputs = self.history.as_ref().and_then(|it| it.ticks().take(ticks).last().cloned());
        let Some(inputs) = inputs.filter(|_| self.rewind(ticks)) else { return };
        self.replay.next();
        self.history.iter_mut().for_each(|history| history.record(&self.world, &inputs));
        let output = self.world.tick_observed(&inputs, observer);
        self.serve_after_tick(&output);
    }
}
