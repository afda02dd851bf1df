//! The lights that scripts put on rooms, things and ranges of colours, and the torch.

use crate::game::{Gain, Light, Name};
use crate::world::World;
use crate::world::sim::things::ThingView;

/// What a light can fall on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Surface {
    Room(Name),
    Thing(Name),
    /// A named range of a background's colours, in every room that has it.
    Range(Name),
}

/// A circle in which a dark room is lit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Torch {
    /// The thing that it is round, or `None` for the pointer.
    pub(crate) bearer: Option<Name>,
    pub(crate) radius: i32,
}

impl World {
    pub(in crate::world) fn light_on(&self, surface: &Surface) -> Light {
        match surface {
            Surface::Room(room) => self.story.room_lights.get(room).copied(),
            Surface::Thing(thing) => self.thing(thing).changes.light,
            // A range has the room's light until it is given its own.
            Surface::Range(range) => self
                .story
                .range_lights
                .get(range)
                .copied()
                .or_else(|| self.story.room_lights.get(self.story.room.as_ref()?).copied()),
        }
        .unwrap_or_default()
    }

    pub(in crate::world) fn light_mut(&mut self, surface: &Surface) -> &mut Light {
        match surface {
            Surface::Room(room) => self.story.room_lights.entry(room.clone()).or_default(),
            Surface::Thing(thing) => self.story.change(thing).light.get_or_insert_default(),
            Surface::Range(range) => self.story.range_lights.entry(range.clone()).or_default(),
        }
    }

    /// Whether anything in the room on show may be drawn in other colours than its own.
    pub(crate) fn has_lighting(&self) -> bool {
        let Some(room) = &self.story.room else { return false };
        let is_lit = |light: &Light| *light != Light::default();
        let of_range = |range| self.story.range_lights.get(range);
        let things =
            || self.story.things.iter().filter(|(_, it)| it.light.as_ref().is_some_and(is_lit));
        self.story.room_lights.get(room).is_some_and(is_lit)
            || self.scenery().palette.ranges.keys().filter_map(of_range).any(is_lit)
            || self.boxes_of(Some(room)).iter().any(|it| it.light.is_some())
            || things().any(|(name, _)| self.thing(name).is_on_show())
    }
}

impl ThingView<'_> {
    /// The light that the thing has besides the room's, with that of a box if it stands in one.
    pub(in crate::world) fn gain_under(self, of_box: Option<Light>) -> Gain {
        let [own, of_box] = [self.changes.light, of_box].map(|it| Gain::of(it.unwrap_or_default()));
        own.times(of_box)
    }
}
