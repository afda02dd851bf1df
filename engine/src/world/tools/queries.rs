//! Questions that walks and the console ask of a world between ticks.

use crate::world::ui::pointer::Controls;
use crate::world::{Activity, Said, World};

impl World {
    /// Whether all that the player has begun is done, and it is their turn again.
    pub fn awaits_player(&self) -> bool {
        self.choosing().is_some() || self.is_settled() && self.live.controls.errand.is_none()
    }

    /// The words of the choices on offer.
    pub fn choices(&self) -> Vec<&str> {
        self.choosing().iter().flat_map(|task| &task.offers).map(|offer| &*offer.text).collect()
    }

    /// Whether two worlds will go on alike, wherever their pointers may be.
    pub fn is_in_step_with(&self, other: &Self) -> bool {
        let live = |world: &Self| Activity {
            controls: Controls {
                errand: world.live.controls.errand.clone(),
                ..Controls::default()
            },
            fading: world.live.fading.as_at(world.live.tick),
            ..world.live.clone()
        };
        self.story == other.story && live(self) == live(other)
    }

    /// Whether the line is on the screen now.
    pub fn is_showing(&self, line: &Said) -> bool {
        self.live.speeches.iter().any(|speech| Some(speech.serial) == line.speech)
    }

    /// Whether anybody's line is on the screen now.
    pub fn has_line_on_screen(&self) -> bool {
        !self.live.speeches.is_empty()
    }
}

impl Said {
    /// Whether the two differ only in when they were said.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.text, &self.speaker, self.is_elsewhere)
            == (&other.text, &other.speaker, other.is_elsewhere)
    }
}
