//! Whether a player who is sent to a pixel of the room gets there.

use crate::game::{Name, Point, Rect};
use crate::world::World;
use crate::world::ui::sentence::NEAR_ENOUGH;

/// Scripts watch for a player who nears an exit, and take them away a few steps short of it.
const EXIT_PIXELS: i32 = 40;

/// One walk of the player to a pixel, whose progress is followed tick by tick.
#[derive(Clone, Debug)]
pub struct Stroll {
    walker: Name,
    room: Name,
    point: Point,
    /// Where the click leads. It is beside `point` if a thing covers that.
    goal: Point,
    /// The walker's last position in `room`.
    last_position: Point,
}

/// What lies at a pixel that the player is sent to.
pub enum Destination {
    /// The pixel is outside the room, whose bounds are these.
    OutsideRoom(Rect),
    /// A wall, say. The player goes as near as the floor allows, and there is nothing to reach.
    OffFloor,
    /// Floor that the player can be expected to reach.
    Floor(Stroll),
}

impl World {
    /// What lies at a pixel of the room that is about to be clicked. `None` if the player can be
    /// sent nowhere now.
    pub fn destination(&self, point: Point) -> Option<Destination> {
        let (name, room) = (self.walker()?, self.story.room.clone()?);
        // A room with no background fills the view.
        let size = Some(self.scenery().size).filter(|&size| size != Point::default());
        let pixels = Rect::sized(Point::default(), size.unwrap_or(self.interface().view.size()));
        let walker = self.thing(&name);
        if !pixels.contains(point) {
            return Some(Destination::OutsideRoom(pixels));
        }
        if walker.on_floor(point) != point {
            return Some(Destination::OffFloor);
        }
        let clicked = self.spot_for_stroll(point)? - self.room_offset();
        let goal = if clicked == point { point } else { self.end_of_way(&name, clicked) };
        let last_position = walker.position();
        Some(Destination::Floor(Stroll { walker: name, room, point, goal, last_position }))
    }

    /// Whether the player stands on `point` of the room that they were in `before`.
    pub fn has_strolled_to(&self, point: Point, before: &Self) -> bool {
        (&self.story.room, self.walker()) == (&before.story.room, before.walker())
            && self.player().is_some_and(|player| player.position() == point)
    }

    /// Where an actor who set off for `point` now would stop.
    fn end_of_way(&self, actor: &Name, point: Point) -> Point {
        let actor = self.thing(actor);
        let Some(floor) = actor.floor() else { return point };
        let way = floor.path(actor.position(), point, self.open_boxes(actor.room()));
        way.last().copied().unwrap_or(actor.position())
    }
}

impl Stroll {
    /// Whether the walker has come as near as counts, or has left the room from close by. Call it
    /// after every tick, since it tracks their position.
    pub fn has_arrived(&mut self, world: &World) -> bool {
        let walker = world.thing(&self.walker);
        if walker.room() != Some(&self.room) || world.story.is_over {
            return self.last_position.distance(self.point) <= EXIT_PIXELS;
        }
        self.last_position = walker.position();
        self.last_position.distance(self.goal) <= NEAR_ENOUGH
            && world.end_of_way(&self.walker, self.point) == self.point
    }

    /// Says how far the walker came.
    pub fn shortfall(&self) -> String {
        let Self { walker, room, point, last_position, .. } = self;
        format!("{walker} does not reach {point}, and gets as far as {last_position} in {room}")
    }
}
