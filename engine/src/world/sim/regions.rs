//! Telling scripts who has stepped into and out of a room's regions.

use crate::game::program::Event;
use crate::game::{Name, Point, Region, Value};
use crate::world::World;
use crate::world::sim::things::ThingView;
use crate::world::vm::tasks::Origin;

impl World {
    pub(in crate::world) fn regions_of(&self, room: Option<&Name>) -> &[Region] {
        room.and_then(|room| self.game.program.rooms.get(room)).map_or(&[], |room| &room.regions)
    }

    /// Where each actor on show stands, if the room has regions.
    pub(in crate::world) fn places_among_regions(&self) -> Vec<(Name, Point)> {
        if self.regions_of(self.story.room.as_ref()).is_empty() {
            return Vec::new();
        }
        let actors = self.things_in_room().filter(|it| it.declared.is_actor);
        actors.map(|actor| (actor.name.clone(), actor.position())).collect()
    }

    /// Announces each edge of a region that an actor has crossed since they stood at `places`.
    pub(in crate::world) fn notice_crossings(&mut self, places: Vec<(Name, Point)>) {
        for (actor, from) in places {
            let steps = self.scenery().regions_along(from, self.thing(&actor).position());
            let regions = self.regions_of(self.story.room.as_ref()).iter().zip(steps);
            let (mut left, mut entered) = (Vec::new(), Vec::new());
            for (region, [starts, meets, ends]) in regions {
                let crossing = |event| (event, region.name.clone());
                entered.extend((meets && !starts).then(|| crossing(Event::StepIn)));
                let exits = if starts { &mut left } else { &mut entered };
                exits.extend((meets && !ends).then(|| crossing(Event::StepOut)));
            }
            for (event, region) in left.into_iter().chain(entered) {
                self.announce_crossing(event, &actor, &region);
            }
        }
    }

    fn announce_crossing(&mut self, event: Event, actor: &Name, region: &Name) {
        let values = [actor, region].map(|name| Value::Name(name.clone()));
        self.announce(event, &values);
        if self.story.player.as_ref() == Some(actor) {
            for listener in &self.game.clone().program.listeners {
                let is_own = listener.region.as_ref() == Some(region);
                if is_own && listener.event == event && listener.room == self.story.room {
                    let room = listener.room.clone();
                    self.start_task(listener.routine, values.to_vec(), Origin::Event, room);
                }
            }
        }
    }
}

impl ThingView<'_> {
    pub(in crate::world) fn stands_in(self, region: &Name) -> bool {
        let scenery = self.world.game.scenery(self.room());
        let holds = scenery.regions_along(self.position(), self.position());
        let mut regions = self.world.regions_of(self.room()).iter().zip(holds);
        regions.any(|(it, [holds, ..])| holds && it.name == *region)
    }
}
