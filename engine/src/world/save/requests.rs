//! What scripts ask of their host: to save, load, restart, retry and quit.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Loaded, Save};
use crate::game::Name;
use crate::world::World;

/// The slots that scripts can use. The menu shows the first nine.
pub(crate) const SLOTS: RangeInclusive<u8> = 1..=99;

/// Something that only the host can do, which it is to do after the tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostRequest {
    /// Keeps a save file in the slot of this number.
    Save(u8, Arc<[u8]>),
    /// Goes on from the save in the slot of this number.
    Load(u8),
    /// Goes on from this checkpoint.
    Retry(Arc<[u8]>),
    /// Begins a new game.
    Restart,
    /// Ends the session.
    Quit,
    /// Tells the author why a save or a checkpoint could not be made.
    Warn(String),
}

/// Where a script wants the world saved, once the tick is over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::world) enum SavePlace {
    Slot(u8),
    Checkpoint,
}

/// What scripts can know of the save in a slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SaveSummary {
    pub(crate) room: Option<Name>,
    pub(crate) ticks_played: u64,
}

impl World {
    /// Tells the world what the host's slots hold.
    pub(crate) fn set_saves(&mut self, saves: BTreeMap<u8, SaveSummary>) {
        self.activity.saves = saves;
    }

    /// Whether the world has been told of any save.
    pub fn knows_of_saves(&self) -> bool {
        !self.activity.saves.is_empty()
    }

    /// Makes the saves that scripts have asked for. They are made here and not by the host, since a
    /// skip runs many ticks before the host has its turn.
    pub(in crate::world) fn make_pending_saves(&mut self) {
        for place in std::mem::take(&mut self.pending_saves) {
            // A search's worlds cannot be saved, so it keeps copies of its own.
            let is_searched = self.trial.is_some();
            if let Some(trial) = &mut self.trial {
                trial.has_set_checkpoint |= place == SavePlace::Checkpoint;
            }
            let file = |world: &Self, checkpoint| {
                if is_searched {
                    Ok(Arc::default())
                } else {
                    world.save_with(checkpoint).map(Arc::from)
                }
            };
            let made = match place {
                SavePlace::Slot(slot) => {
                    let (room, ticks_played) = (self.story.room.clone(), self.activity.tick);
                    self.activity.saves.insert(slot, SaveSummary { room, ticks_played });
                    let made = file(self, self.checkpoint.as_deref());
                    made.map(|file| self.output.requests.push(HostRequest::Save(slot, file)))
                }
                SavePlace::Checkpoint => file(self, None).map(|file| self.checkpoint = Some(file)),
            };
            self.output.requests.extend(made.err().map(|it| HostRequest::Warn(format!("{it:#}"))));
        }
    }

    /// The world as it was at a checkpoint, from which it can be retried again.
    pub(crate) fn retried(&self, checkpoint: &Arc<[u8]>) -> Result<Loaded> {
        let loaded = Save::read(checkpoint).and_then(|save| Self::load(self.game.clone(), &save));
        let mut loaded = loaded.context("the checkpoint")?;
        loaded.world.checkpoint = Some(checkpoint.clone());
        // The player may have been on their way to the very thing that killed them.
        loaded.world.cancel_pending_action();
        Ok(loaded)
    }
}
