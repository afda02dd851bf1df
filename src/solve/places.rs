//! Cuts a room into the areas that no script can tell apart, and picks a pixel of each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rheum_engine::game::{BoxSet, Game, Name, Point, Rect};
use rheum_engine::world::World;
use rheum_script::PlaceTest;

/// Besides those at the edges of things and tests, pixels are looked at this far apart.
const GRID_STEP: usize = 4;

/// How every test comes out at a pixel, and which box that is in if it matters.
pub(super) type Area = (Vec<bool>, Option<usize>);

pub(super) struct Places {
    game: Arc<Game>,
    /// The tests, in which each object has been replaced by its position.
    tests: BTreeSet<PlaceTest>,
    /// The boxes that may close under the player, by room and index.
    closed: BTreeSet<(Name, usize)>,
}

impl Places {
    pub(super) fn new(
        game: &Arc<Game>,
        tests: &BTreeSet<PlaceTest>,
        closed: BTreeSet<(Name, usize)>,
    ) -> Self {
        let world = World::new(game.clone());
        let fixed = |test: &PlaceTest| match test {
            PlaceTest::NearThing(thing, distance) => {
                Some(PlaceTest::NearPoint(world.place_of(thing)?.1, *distance))
            }
            other => Some(other.clone()),
        };
        Self { game: game.clone(), tests: tests.iter().filter_map(fixed).collect(), closed }
    }

    /// The bounds of each region. Their edges cut the floor into cells, by which a player can go round
    /// a region as well as through it.
    fn region_bounds(&self, room: &Name) -> Vec<Rect> {
        let regions = self.game.program.rooms.get(room).into_iter().flat_map(|it| &it.regions);
        regions.map(|it| Rect::around(it.corners.iter().copied())).collect()
    }

    fn answers(&self, point: Point) -> impl Iterator<Item = bool> {
        self.tests.iter().map(move |test| match *test {
            PlaceTest::LeftOf(x) => point.x < x,
            PlaceTest::Above(y) => point.y < y,
            PlaceTest::NearPoint(other, distance) => point.distance(other) < distance,
            PlaceTest::NearThing(..) | PlaceTest::Box => false,
        })
    }

    pub(super) fn area_at(&self, room: &Name, point: Point) -> Area {
        let (scenery, bounds) = (self.game.scenery(Some(room)), self.region_bounds(room));
        let sides = |it: &Rect| {
            [point.x < it.start.x, point.x < it.end.x, point.y < it.start.y, point.y < it.end.y]
        };
        let regions = scenery.regions_along(point, point).map(|[holds, ..]| holds);
        let needs_box = !bounds.is_empty() || self.tests.contains(&PlaceTest::Box);
        let walk_box = needs_box.then(|| scenery.floor.nearest(point, BoxSet::ALL)).flatten();
        let answers = self.answers(point).chain(regions).chain(bounds.iter().flat_map(sides));
        (answers.collect(), walk_box.map(|(_, index)| index))
    }

    /// The pixels of `within` that lie on the grid, or on either side of an edge.
    fn candidates(&self, room: &Name, within: Rect, things: &[Rect]) -> Vec<Point> {
        let edges: Vec<_> = self
            .region_bounds(room)
            .iter()
            .chain(things)
            .flat_map(|it| [it.start, it.end])
            .collect();
        let along = |pick: fn(Point) -> i32, tested: fn(&PlaceTest) -> Option<i32>| {
            let range = pick(within.start)..pick(within.end);
            let edges = edges.iter().copied().map(pick).chain(self.tests.iter().filter_map(tested));
            let beside = edges.flat_map(|it| [it.saturating_sub(1), it]).chain([range.end - 1]);
            beside
                .filter(|it| range.contains(it))
                .chain(range.clone().step_by(GRID_STEP))
                .collect::<BTreeSet<_>>()
        };
        let columns =
            along(|it| it.x, |it| if let PlaceTest::LeftOf(x) = *it { Some(x) } else { None });
        let lines =
            along(|it| it.y, |it| if let PlaceTest::Above(y) = *it { Some(y) } else { None });
        lines.iter().flat_map(|&y| columns.iter().map(move |&x| Point::new(x, y))).collect()
    }

    /// The box at a pixel; and if that may close, the boxes that a player there would step to, in order.
    fn boxes_from(&self, room: &Name, point: Point) -> Vec<usize> {
        let (floor, mut boxes) = (&self.game.scenery(Some(room)).floor, Vec::new());
        while boxes.last().is_none_or(|&it| self.closed.contains(&(room.clone(), it))) {
            let others = (0..BoxSet::CAPACITY).filter(|it| !boxes.contains(it)).collect();
            let Some((_, next)) = floor.nearest(point, others) else { break };
            boxes.push(next);
        }
        boxes
    }

    /// A pixel of each area of the floor, in each box. Where it can be, it is under none of `things`.
    pub(super) fn strolls(&self, room: &Name, view: Rect, things: &[Rect]) -> Vec<Point> {
        let scenery = self.game.scenery(Some(room));
        let corners =
            self.game.program.rooms[room].boxes.iter().flat_map(|it| it.corners.iter().copied());
        let whole = Rect::sized(
            Point::default(),
            if scenery.size.x > 0 { scenery.size } else { view.size() },
        );
        let within =
            Some(Rect::around(corners)).filter(|it| !it.is_empty()).unwrap_or(whole).within(whole);
        let on_floor = |point| scenery.floor.nearest(point, BoxSet::ALL).map_or(point, |it| it.0);
        let pixels: BTreeSet<_> =
            self.candidates(room, within, things).into_iter().map(on_floor).collect();
        let keyed = pixels
            .into_iter()
            .map(|point| ((self.area_at(room, point), self.boxes_from(room, point)), point));
        middles(keyed, |point| things.iter().any(|it| it.contains(point)))
    }

    /// A pixel of `within` for each way that a click can come out: by the tests, by which of `things` it
    /// is on, and by where the player then walks.
    pub(super) fn clicks(
        &self,
        room: &Name,
        within: Rect,
        things: &[Rect],
        has_walker: bool,
    ) -> Vec<Point> {
        let floor = &self.game.scenery(Some(room)).floor;
        let key = |point: Point| {
            let answers = self.answers(point).chain(things.iter().map(|it| it.contains(point)));
            let goal = || floor.nearest(point, BoxSet::ALL).map_or(point, |it| it.0);
            (answers.collect::<Vec<_>>(), has_walker.then(|| self.area_at(room, goal())))
        };
        middles(self.candidates(room, within, things).into_iter().map(|it| (key(it), it)), |_| {
            false
        })
    }
}

/// For each key, the pixel that is nearest to the middle of those that have it.
fn middles<Key: Ord>(
    pixels: impl Iterator<Item = (Key, Point)>,
    is_last_resort: impl Fn(Point) -> bool,
) -> Vec<Point> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    pixels.for_each(|(key, pixel)| groups.entry(key).or_default().push(pixel));
    let middle_of = |group: Vec<Point>| {
        let middle = Rect::around(group.iter().copied()).centre();
        group.into_iter().min_by_key(|&it| (is_last_resort(it), it.distance_squared(middle)))
    };
    groups.into_values().filter_map(middle_of).collect()
}
