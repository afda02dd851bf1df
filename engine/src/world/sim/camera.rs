//! The camera: which part of the room is in view.

use crate::game::{Point, Rect};
use crate::world::World;

const PAN_PIXELS_PER_TICK: i32 = 3;
/// The view starts to follow an actor who is further than this share of its size from the middle.
const DEAD_ZONE_DIVISOR: i32 = 5;
/// How far the room jumps up and down, for three ticks at a time.
const SHAKE_LINES: [i32; 4] = [2, -1, 1, -2];

impl World {
    /// The corner that brings `middle` as near to the middle of the view as the room's edges allow.
    /// A room that is smaller than the view is centred, unless it has no background at all.
    pub(in crate::world) fn corner_for(&self, middle: Point) -> Point {
        let (view, room) = (self.interface().view.size(), self.scenery().size);
        let along = |middle: i32, view: i32, room: i32| {
            if room == 0 {
                0
            } else if room <= view {
                (room - view) / 2
            } else {
                (middle - view / 2).clamp(0, room - view)
            }
        };
        Point::new(along(middle.x, view.x, room.x), along(middle.y, view.y, room.y))
    }

    /// The pixel of the room in the middle of the view.
    pub(in crate::world) fn middle(&self) -> Point {
        Rect::sized(self.story.camera.corner, self.interface().view.size()).centre()
    }

    pub(in crate::world) fn followed(&self) -> Option<Point> {
        let actor = self.thing(self.story.camera.follows.as_ref()?);
        actor.is_on_show().then(|| actor.position())
    }

    pub(in crate::world) fn cut_camera_to(&mut self, middle: Point) {
        self.story.camera.corner = self.corner_for(middle);
        self.story.camera.heading_for = None;
    }

    /// Cuts to whoever is followed, or else to the top left.
    pub(in crate::world) fn reset_camera(&mut self) {
        self.cut_camera_to(self.followed().unwrap_or_default());
    }

    pub(in crate::world) fn move_camera(&mut self) {
        let (middle, view) = (self.middle(), self.interface().view.size());
        let (mut goal, mut pace) =
            (self.story.camera.heading_for, PAN_PIXELS_PER_TICK * self.game.program.zoom());
        if let Some(actor) = self.followed() {
            let beyond = |by: i32, view: i32| {
                by - by.clamp(-view / DEAD_ZONE_DIVISOR, view / DEAD_ZONE_DIVISOR)
            };
            let lag =
                Point::new(beyond(actor.x - middle.x, view.x), beyond(actor.y - middle.y, view.y));
            goal = goal.map(|_| actor).or((lag != Point::default()).then_some(middle + lag));
            // However fast the actor, the camera keeps them in view.
            pace = pace.max(lag.x.abs().max(lag.y.abs()) / 4);
        }
        let (corner, wanted) = (self.corner_for(middle), self.corner_for(goal.unwrap_or(middle)));
        let step = wanted - corner;
        self.story.camera.corner =
            corner + Point::new(step.x.clamp(-pace, pace), step.y.clamp(-pace, pace));
        if self.story.camera.corner == wanted {
            self.story.camera.heading_for = None;
        }
    }

    /// What to add to a pixel of the room to get its place on the screen.
    pub(in crate::world) fn room_offset(&self) -> Point {
        let is_shaking = self.activity.tick < self.activity.shakes_until_tick;
        let jolt = if is_shaking { SHAKE_LINES[(self.activity.tick / 3 % 4) as usize] } else { 0 };
        self.interface().view.start - self.story.camera.corner
            + Point::new(0, jolt * self.game.program.zoom())
    }
}
