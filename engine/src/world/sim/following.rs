//! Followers: keeping up with a leader, and keeping out of the way.

use crate::game::{Facing, Name, Point, Rect};
use crate::world::World;
use crate::world::sim::things::ThingView;

/// The places that a follower may rest at lie in these directions from its leader, in 100ths.
const DIRECTIONS: [(i32, i32); 16] = [
    (100, 0),
    (92, 38),
    (71, 71),
    (38, 92),
    (0, 100),
    (-38, 92),
    (-71, 71),
    (-92, 38),
    (-100, 0),
    (-92, -38),
    (-71, -71),
    (-38, -92),
    (0, -100),
    (38, -92),
    (71, -71),
    (92, -38),
];
/// The ground that is kept clear round the point from which a thing is used.
const STANDING_ROOM: Point = Point::new(12, 5);
/// Standing on that ground is as bad as hiding so many thousandths of a thing.
const STAND_POINT_WORTH: i64 = 150;
/// A thing that takes more than this part of the view, such as the sea, is a backdrop to the rest.
const BACKDROP_PART: i64 = 8;

fn pixels_in(area: Rect) -> i64 {
    if area.is_empty() { 0 } else { i64::from(area.size().x) * i64::from(area.size().y) }
}

impl World {
    pub(in crate::world) fn follow_leaders(&mut self) {
        let followers = self.story.things.iter();
        let followers = followers.filter_map(|(name, it)| Some((name.clone(), it.leader.clone()?)));
        for (name, (leader, distance)) in followers.collect::<Vec<_>>() {
            self.follow(&name, &leader, distance);
        }
    }

    fn follow(&mut self, name: &Name, leader: &Name, distance: i32) {
        let (follower, leader) = (self.thing(name), self.thing(leader));
        if follower.room().is_none() || follower.room() != leader.room() {
            return;
        }
        let (from, to) = (follower.position(), leader.position());
        // Setting off only when well behind saves stopping and starting at every step.
        let furthest = distance.saturating_add(distance / 2);
        let walk = self.activity.walks.get(name);
        let may_step_aside = follower.is_on_show()
            && self.is_settled()
            && !self.activity.walks.contains_key(leader.name)
            && follower.changes.pose.is_none();
        if may_step_aside
            && walk.is_some_and(|it| it.goal != to && it.goal.distance(to) <= furthest)
        {
            return;
        }
        if from.distance(to) > if walk.is_some() { distance } else { furthest } {
            if follower.end_of_way_to(to) != from {
                self.start_walk(name, to, None);
            }
        } else if let Some(place) =
            may_step_aside.then(|| follower.better_place(to, [distance, furthest])).flatten()
        {
            self.start_walk(name, place, Facing::along(Point::new(to.x - place.x, 0)));
        } else {
            self.activity.walks.remove(name);
        }
    }
}

impl ThingView<'_> {
    /// Whether the thing is so large that actors stand in front of it as a matter of course.
    pub(in crate::world) fn is_backdrop(self) -> bool {
        let view = pixels_in(self.world.interface().view);
        !self.declared.is_actor
            && self.area().is_some_and(|it| pixels_in(it) * BACKDROP_PART > view)
    }

    fn end_of_way_to(self, goal: Point) -> Point {
        let (from, open) = (self.position(), self.world.open_boxes(self.room()));
        self.floor().map_or(goal, |it| it.path(from, goal, open).last().copied().unwrap_or(from))
    }

    /// A place at one of `distances` from the leader where the follower would hide under half as
    /// much as it does here. Any less of a gain could have it go back and forth.
    fn better_place(self, leader: Point, distances: [i32; 2]) -> Option<Point> {
        let here = self.position();
        // Its outline is the same on both sides, since it turns as it goes.
        let Rect { start, end } = self.area()?.moved(Point::default() - here);
        let half_width = end.x.max(-start.x);
        let outline =
            Rect { start: Point::new(-half_width, start.y), end: Point::new(half_width, end.y) };
        let others = self.world.things_in_room().filter(|it| it.name != self.name);
        let others: Vec<_> = others
            .filter(|it| it.declared.is_actor || it.is_touchable() && !it.is_backdrop())
            .map(|it| (it.area(), it.declared.stand_at.map(|_| it.stand_point(here).0)))
            .collect();
        // In thousandths of each area, since a corner of a boat matters less than all of a coin.
        let hidden_at = |feet: Point| {
            let hidden = |area: Rect| {
                1000 * pixels_in(area.within(outline.moved(feet))) / pixels_in(area).max(1)
            };
            let ground = Rect::spanning(feet - STANDING_ROOM, feet + STANDING_ROOM);
            let is_in_the_way = others.iter().filter_map(|it| it.1).any(|it| ground.contains(it));
            let in_all: i64 = others.iter().filter_map(|it| it.0).map(hidden).sum();
            in_all + if is_in_the_way { STAND_POINT_WORTH } else { 0 }
        };
        let hidden = Some(hidden_at(here)).filter(|&it| it > 0)?;

        let open = self.world.open_boxes(self.room());
        let on_floor =
            |point| self.floor().map_or(Some(point), |it| Some(it.nearest(point, open)?.0));
        let around = |distance: i32| {
            let distance = distance.min(self.world.game.program.screen().end.x);
            DIRECTIONS.map(|(x, y)| leader + Point::new(x * distance / 100, y * distance / 100))
        };
        let room = Rect::sized(Point::default(), self.world.scenery().size);
        let mut places: Vec<_> = (distances.into_iter().flat_map(around).filter_map(on_floor))
            .filter(|&it| {
                it.distance(leader) <= distances[1] && (room.is_empty() || room.contains(it))
            })
            .map(|it| (hidden_at(it), it.distance_squared(here), it))
            .filter(|&(there, ..)| 2 * there < hidden)
            .collect();
        places.sort_by_key(|&(there, distance, _)| (there, distance));
        places.into_iter().map(|(.., place)| place).find(|&it| self.end_of_way_to(it) == it)
    }
}
