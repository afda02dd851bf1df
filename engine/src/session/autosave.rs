//! The save that a game makes by itself, every few minutes and when it is left.

use anyhow::Result;

use super::saves::{Saves, Slot, SlotId};
use crate::game::TICKS_PER_SECOND;
use crate::world::{Input, World};

const INTERVAL_TICKS: u32 = 3 * 60 * TICKS_PER_SECOND as u32;

#[derive(Default)]
pub(super) struct Autosave {
    /// Whether the player has done anything in this world. One who only looks in must not lose the
    /// save of their last play.
    has_acted: bool,
    /// Whether they have since the last save.
    has_acted_lately: bool,
    unsaved_ticks: u32,
    /// The digest of the automatic save that is an earlier moment of this very play. The same game in
    /// another window may have replaced that file since.
    own: Option<String>,
}

impl Autosave {
    /// For a world that has been loaded from `slot`, or else begun anew.
    pub(super) fn from(slot: Option<SlotId>, saves: &Saves) -> Self {
        let own = slot.filter(|&it| it == SlotId::Automatic).and_then(|it| saves.digest(it));
        Self { own, ..Self::default() }
    }

    pub(super) fn count_tick(&mut self, inputs: &[Input]) {
        let acts = |it: &Input| {
            !it.only_points() && !matches!(it, Input::TextSpeed(_) | Input::Release(_))
        };
        self.has_acted_lately |= inputs.iter().any(acts);
        self.has_acted |= self.has_acted_lately;
        self.unsaved_ticks = self.unsaved_ticks.saturating_add(1);
    }

    /// The periodic save waits for the player's turn.
    pub(super) fn is_due(&self, world: &World) -> bool {
        self.unsaved_ticks >= INTERVAL_TICKS && !world.is_watching()
    }

    /// Saves the world, unless there is nothing in it to go on with. Says whether it did.
    pub(super) fn save(&mut self, world: &World, saves: &Saves) -> Result<bool> {
        let kept = saves.digest(SlotId::Automatic);
        let is_of_another_play = kept.is_some() && kept != self.own;
        let is_wanted = if is_of_another_play { self.has_acted_lately } else { self.has_acted };
        if !is_wanted || self.unsaved_ticks == 0 || has_ended_or_will(world) {
            self.unsaved_ticks = 0;
            return Ok(false);
        }
        // After a failure the next try comes at the usual time, or on leaving.
        self.unsaved_ticks = 1;
        if is_of_another_play {
            keep_earlier_play(saves)?;
        }
        saves.save(SlotId::Automatic, world)?;
        (self.unsaved_ticks, self.has_acted_lately) = (0, false);
        self.own = saves.digest(SlotId::Automatic);
        Ok(true)
    }
}

/// Copies the automatic save to a free slot, or else over the shortest of the earlier plays. A play
/// of only a few minutes never replaces a longer one.
fn keep_earlier_play(saves: &Saves) -> Result<()> {
    let ticks_played = |slot| match saves.slot(slot) {
        Slot::Empty => None,
        // Another version of the program may be able to read it.
        Slot::Unreadable => Some(u64::MAX),
        Slot::Used { header, .. } => Some(header.ticks_played),
    };
    let played = ticks_played(SlotId::Automatic);
    let shortest = SlotId::EARLIER_AUTOMATIC.map(|it| (ticks_played(it), it)).into_iter().min();
    match shortest {
        Some((least, slot)) if played > least.min(Some(INTERVAL_TICKS.into())) => {
            saves.copy(SlotId::Automatic, slot)
        }
        _ => Ok(()),
    }
}

/// Whether the story is over, or will be when the cut-scene on show is.
fn has_ended_or_will(world: &World) -> bool {
    let mut later = world.clone();
    if later.is_watching() {
        later.tick(&[Input::Skip]);
    }
    later.story().is_over
}
