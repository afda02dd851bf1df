//! The room on show as a room editor draws it.

use crate::game::{Name, Point, Rect};
use crate::world::World;

/// What an editor draws over a room. Everything is in pixels of the room.
pub struct Plan {
    /// What to add to get a pixel of the screen.
    pub offset: Point,
    /// Whether each of the room's boxes is switched on.
    pub is_open: Vec<bool>,
    /// The things in the room, from the back to the front.
    pub things: Vec<ThingPlan>,
    /// The rest of each walk, from where the actor is.
    pub paths: Vec<Vec<Point>>,
}

/// One thing in a [`Plan`].
pub struct ThingPlan {
    /// The thing's name.
    pub name: Name,
    /// The state that it is in.
    pub state: Option<Name>,
    /// Where it can be clicked.
    pub area: Option<Rect>,
    /// Whether the pointer notices it.
    pub is_touchable: bool,
    /// The size at which an actor is drawn. `None` for an object.
    pub scale_percent: Option<i32>,
}

impl Plan {
    /// Where a thing lies, whether or not the pointer notices it.
    pub fn area_of(&self, thing: &Name) -> Option<Rect> {
        self.things.iter().find(|it| it.name == *thing)?.area
    }
}

impl World {
    /// The geometry of the room on show, at this tick.
    pub fn plan(&self) -> Plan {
        let (room, things) = (self.story.room.as_ref(), self.things_on_show());
        let path = |thing: &crate::world::sim::things::ThingView| {
            let turns = self.activity.walks.get(thing.name)?.turns();
            Some([thing.position()].into_iter().chain(turns).collect())
        };
        let open = self.open_boxes(room);
        Plan {
            offset: self.room_offset(),
            is_open: (0..self.boxes_of(room).len()).map(|index| open.has(index)).collect(),
            paths: things.iter().filter_map(path).collect(),
            things: things
                .into_iter()
                .map(|thing| ThingPlan {
                    name: thing.name.clone(),
                    state: thing.state().cloned(),
                    area: thing.area(),
                    is_touchable: thing.is_touchable(),
                    scale_percent: thing.declared.is_actor.then(|| thing.scale_percent()),
                })
                .collect(),
        }
    }

    /// The size of the player at a scale of 100%, wherever they are.
    pub fn full_size_of_player(&self) -> Option<Point> {
        let (mut world, player) = (self.clone(), self.story.player.as_ref()?);
        world.story.change(player).scale_percent = Some(100);
        world.thing(player).area().map(Rect::size)
    }

    /// A copy to be drawn, with this pixel of the room at the top left of the view.
    pub(crate) fn seen_from(&self, corner: Point) -> Self {
        let mut world = self.clone();
        world.story.camera.corner = corner;
        world
    }
}
