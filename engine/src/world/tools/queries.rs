//! Questions that walks and the console ask of a world between ticks.

use crate::world::ui::pointer::Controls;
use crate::world::{Activity, Said, World};

impl World {
    /// Whether all that the player has begun is done, and it is their turn again.
    pub fn awaits_player(&self) -> bool {
        self.choosing().is_some()
            || self.is_typing()
            || self.is_settled() && self.activity.controls.pending_action.is_none()
    }

    /// The words of the choices on offer.
    pub fn choices(&self) -> Vec<&str> {
        self.choosing().iter().flat_map(|task| &task.offers).map(|offer| &*offer.text).collect()
    }

    /// Whether two worlds will go on alike, wherever their pointers may be if no script can tell.
    pub fn is_in_step_with(&self, other: &Self) -> bool {
        let activity = |world: &Self| Activity {
            controls: if world.game.watches_pointer() {
                world.activity.controls.clone()
            } else {
                let pending_action = world.activity.controls.pending_action.clone();
                Controls { pending_action, ..Controls::default() }
            },
            fading: world.activity.fading.as_at(world.activity.tick),
            ..world.activity.clone()
        };
        self.story == other.story
            && activity(self) == activity(other)
            && self.has_checkpoint_of(other)
    }

    /// Two snapshots of one Lua state may differ in their garbage, so with Lua the bytes say nothing.
    fn has_checkpoint_of(&self, other: &Self) -> bool {
        match (&self.checkpoint, &other.checkpoint) {
            (Some(_), Some(_)) if self.game.program.lua.is_some() => true,
            (ours, theirs) => ours == theirs,
        }
    }

    /// Whether the line is on the screen now.
    pub fn is_showing(&self, line: &Said) -> bool {
        self.activity.speeches.iter().any(|speech| Some(speech.serial) == line.speech)
    }

    /// Whether anybody's line is on the screen now.
    pub fn has_line_on_screen(&self) -> bool {
        !self.activity.speeches.is_empty()
    }
}

impl Said {
    /// Whether the two differ only in when they were said.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.text, &self.speaker, self.is_elsewhere)
            == (&other.text, &other.speaker, other.is_elsewhere)
    }
}
