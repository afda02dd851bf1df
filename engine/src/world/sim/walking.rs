//! Actors on the floor: walking, growing with depth, and bumping into each other.

use std::collections::BTreeSet;

use crate::game::program::Event;
use crate::game::{BoxSet, Facing, Floor, Name, Point, TICKS_PER_SECOND, Value, WalkBox};
use crate::world::World;
use crate::world::sim::story::Location;
use crate::world::sim::things::ThingView;
use crate::world::sim::tween::Quantity;

const USUAL_PIXELS_PER_SECOND: i32 = 60;
/// The least and greatest scale: from a speck, to enough for a figure of seven pixels to fill the
/// screen.
const SCALES_PERCENT: (i32, i32) = (1, 3000);
/// A follower looks for its leader this often.
const FOLLOWING_TICKS: u64 = 10;
/// How near two actors' feet come, at full size, when they collide.
const COLLISION_DISTANCE: Point = Point::new(16, 6);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Walk {
    /// Where the actor was told to go, which may be out of reach.
    pub(in crate::world) goal: Point,
    /// Where this leg began.
    pub(in crate::world) from: Point,
    /// The turns to come, the nearest last.
    pub(in crate::world) turns: Vec<Point>,
    /// The distance walked along this leg, in 256ths of a pixel.
    pub(in crate::world) progress: i64,
    pub(in crate::world) end_facing: Option<Facing>,
}

impl Walk {
    /// The turns to come, the nearest first.
    pub(in crate::world) fn turns(&self) -> impl Iterator<Item = Point> {
        self.turns.iter().rev().copied()
    }

    pub(in crate::world) fn is_valid(&self) -> bool {
        self.progress.unsigned_abs() <= crate::world::save::MAX_COUNT
    }

    pub(in crate::world) fn goes_nowhere(&self) -> bool {
        self.turns.iter().all(|&turn| turn == self.from)
    }
}

impl World {
    pub(in crate::world) fn boxes_of(&self, room: Option<&Name>) -> &[WalkBox] {
        room.and_then(|room| self.game.program.rooms.get(room)).map_or(&[], |room| &room.boxes)
    }

    pub(in crate::world) fn open_boxes(&self, room: Option<&Name>) -> BoxSet {
        let switches = room.and_then(|room| self.story.boxes.get(room));
        let is_on = |it: &WalkBox| {
            switches.and_then(|switches| switches.get(&it.name)).copied().unwrap_or(!it.starts_off)
        };
        self.boxes_of(room)
            .iter()
            .enumerate()
            .filter(|(_, it)| is_on(it))
            .map(|(index, _)| index)
            .collect()
    }

    pub(in crate::world) fn start_walk(
        &mut self,
        actor: &Name,
        goal: Point,
        end_facing: Option<Facing>,
    ) {
        let walker = self.thing(actor);
        let from = walker.position();
        let mut turns = walker
            .floor()
            .map_or(vec![goal], |floor| floor.path(from, goal, self.open_boxes(walker.room())));
        turns.reverse();
        let location = walker.room().cloned().map(Location::Room);
        // A change of goal in mid-stride must not lose the part of a pixel that has been walked.
        let progress =
            self.activity.walks.get(actor).map_or(0, |walk| (walk.progress + 128) % 256 - 128);
        self.activity.walks.insert(actor.clone(), Walk { goal, from, turns, progress, end_facing });
        self.end_tween(&Quantity::Position(actor.clone()));
        let changes = self.story.change(actor);
        changes.pose = None;
        changes.location = location.or(changes.location.take());
    }

    /// Walks to where a thing is used from, and turns to it.
    pub(in crate::world) fn start_walk_to(&mut self, actor: &Name, thing: &Name) -> Point {
        let (walker, thing) = (self.thing(actor), self.thing(thing));
        let (goal, facing) = thing.stand_point(walker.position());
        let facing = facing.or(walker.facing_along(thing.focus() - walker.on_floor(goal)));
        self.start_walk(actor, goal, facing);
        goal
    }

    /// Finds new ways for all who are walking in a room whose boxes have changed.
    pub(in crate::world) fn reroute(&mut self, room: &Name) {
        for (actor, walk) in self.activity.walks.clone() {
            if self.thing(&actor).room() == Some(room) {
                self.start_walk(&actor, walk.goal, walk.end_facing);
            }
        }
    }

    pub(in crate::world) fn move_actors(&mut self) {
        if self.activity.tick.is_multiple_of(FOLLOWING_TICKS) {
            self.follow_leaders();
        }
        // An actor who is playing an in-between, such as getting up, does not move until it is
        // over.
        let is_held = |actor: &&Name| self.thing(actor).in_between().is_some();
        let held: Vec<_> = self.activity.walks.keys().filter(is_held).cloned().collect();
        let mut walks = std::mem::take(&mut self.activity.walks);
        walks.retain(|actor, walk| held.contains(actor) || self.stride(actor, walk));
        self.activity.walks = walks;
    }

    /// Walks for one tick, and says whether there is further to go.
    fn stride(&mut self, actor: &Name, walk: &mut Walk) -> bool {
        let walker = self.thing(actor);
        let speed = walker
            .changes
            .pixels_per_second
            .or(walker.declared.pixels_per_second)
            .unwrap_or(USUAL_PIXELS_PER_SECOND * self.game.program.zoom());
        let per_second = i64::from(speed) * 256 * i64::from(walker.scale_percent()) / 100;
        walk.progress += (per_second / i64::from(TICKS_PER_SECOND)).max(1);

        while let Some(turn) =
            walk.turns.pop_if(|turn| walk.from.fine_distance(*turn) <= walk.progress.max(0))
        {
            walk.progress -= walk.from.fine_distance(turn);
            walk.from = turn;
        }
        let (position, facing) = match walk.turns.last() {
            None => (walk.from, walk.end_facing),
            Some(&turn) => {
                let on_line =
                    walk.from.towards(turn, walk.progress.max(0), walk.from.fine_distance(turn));
                // Rounding may leave the floor by a pixel. Further off, the actor is on the way to it.
                let on_floor = walker
                    .floor()
                    .and_then(|floor| floor.nearest(on_line, self.open_boxes(walker.room())));
                let position =
                    on_floor.map(|(it, _)| it).filter(|it| it.distance_squared(on_line) <= 2);
                // A step through a doorway is too short to turn for.
                (
                    position.unwrap_or(on_line),
                    walker.facing_along(turn - walk.from).filter(|_| turn.distance(walk.from) > 2),
                )
            }
        };
        let changes = self.story.change(actor);
        changes.position = Some(position);
        changes.facing = facing.or(changes.facing);
        !walk.turns.is_empty()
    }

    /// Announces each pair of actors on show that has just come together.
    pub(in crate::world) fn notice_collisions(&mut self) {
        if !self.game.program.listens_for(Event::Collide) {
            return;
        }
        let actors = self.things_in_room().filter(|thing| thing.declared.is_actor);
        let actors: Vec<_> =
            actors.map(|actor| (actor.name, actor.position(), actor.scale_percent())).collect();
        let (mut touching, near) = (BTreeSet::new(), COLLISION_DISTANCE * self.game.program.zoom());
        for (index, &(second, position, scale)) in actors.iter().enumerate() {
            for &(first, other_position, other_scale) in &actors[..index] {
                let (apart, scale) = (position - other_position, scale.midpoint(other_scale));
                if 100 * apart.x.abs() <= near.x * scale && 100 * apart.y.abs() <= near.y * scale {
                    touching.insert((first.clone(), second.clone()));
                }
            }
        }
        let before = std::mem::replace(&mut self.activity.touching, touching.clone());
        for (first, second) in touching.difference(&before) {
            self.announce(Event::Collide, &[first, second].map(|name| Value::Name(name.clone())));
        }
    }
}

impl<'a> ThingView<'a> {
    /// The floor that the thing keeps to. In a room with no boxes, it goes where it likes.
    pub(in crate::world) fn floor(self) -> Option<&'a Floor> {
        let is_free = self.changes.ignores_boxes.unwrap_or(self.declared.ignores_boxes)
            || self.world.boxes_of(self.room()).is_empty();
        (!is_free).then(|| &self.world.game.scenery(self.room()).floor)
    }

    /// Where the thing would come to stand for `point`, if every box were on.
    pub(in crate::world) fn on_floor(self, point: Point) -> Point {
        self.floor()
            .and_then(|floor| floor.nearest(point, BoxSet::ALL))
            .map_or(point, |(nearest, _)| nearest)
    }

    /// The box that an actor is in, or nearest to, with its index in the room's list.
    pub(in crate::world) fn walk_box(self) -> Option<(usize, &'a WalkBox)> {
        let floor = self.floor().filter(|_| self.declared.is_actor)?;
        let (_, index) = floor.nearest(self.position(), self.world.open_boxes(self.room()))?;
        Some((index, self.world.boxes_of(self.room()).get(index)?))
    }

    pub(in crate::world) fn scale_percent(self) -> i32 {
        let by_depth = || {
            let (index, walk_box) = self.walk_box()?;
            Some(self.floor()?.by_depth(index, walk_box.scale_percent?, self.position().y))
        };
        self.changes
            .scale_percent
            .or_else(by_depth)
            .unwrap_or(100)
            .clamp(SCALES_PERCENT.0, SCALES_PERCENT.1)
    }
}
