//! The geometry of a room that its source gives in numbers.

use super::terms::{Part, Selection};
use rheum_engine::game::{BoxSet, Floor, Name, Point, Rect, WalkBox};
use rheum_engine::world::World;

/// The figure that shows a box's scale, in a game whose player has no costume.
const USUAL_FIGURE: Point = Point::new(20, 48);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub part: Part,
    /// The corners in order, or the one point. A scale has the head of a figure of that size, and
    /// then its feet.
    pub corners: Vec<Point>,
}

/// The size of the figure that shows a scale of 100%.
fn full_figure(world: &World) -> Point {
    world.full_size_of_player().filter(|it| it.y > 0).unwrap_or(USUAL_FIGURE)
}

fn scaled(length: i32, percent: i32) -> i32 {
    (length * percent + 50) / 100
}

pub(crate) fn corners_of(Rect { start, end }: Rect) -> Vec<Point> {
    let last = end - Point::new(1, 1);
    vec![start, Point::new(last.x, start.y), last, Point::new(start.x, last.y)]
}

impl Shape {
    /// All that is declared of the room on show and of the things that start in it, with the scales
    /// of one box.
    pub(super) fn all_in(room: &Name, scaled: Option<usize>, world: &World) -> Vec<Self> {
        let (program, plan) = (&world.game().program, world.plan());
        let Some(declared) = program.rooms.get(room) else { return Vec::new() };
        let boxes = declared
            .boxes
            .iter()
            .enumerate()
            .map(|(index, it)| (Part::Box(index), it.corners.clone()));
        let regions = declared
            .regions
            .iter()
            .enumerate()
            .map(|(index, it)| (Part::Region(index), it.corners.clone()));
        let level =
            |area: Rect, y| vec![Point::new(area.start.x, y), Point::new(area.end.x - 1, y)];
        let planes = world
            .scenery()
            .masks
            .iter()
            .map(|it| (Part::ZPlane(it.number), level(it.bounds, it.baseline)));
        let mut shapes: Vec<_> = boxes
            .chain(regions)
            .chain(planes)
            .map(|(part, corners)| Self { part, corners })
            .collect();
        if let Some((index, walk_box)) =
            scaled.and_then(|index| Some((index, declared.boxes.get(index)?)))
        {
            shapes.extend(shapes[index].scales(index, walk_box, full_figure(world).y));
        }
        for (name, thing) in program.things.iter().filter(|(_, it)| it.room.as_ref() == Some(room))
        {
            let baseline = |y| Some(level(thing.area.or_else(|| plan.area_of(name))?, y));
            let parts = [
                (Part::Area(name.clone()), thing.area.map(corners_of)),
                (Part::StandAt(name.clone()), thing.stand_at.map(|point| vec![point])),
                (Part::At(name.clone()), thing.at.map(|point| vec![point])),
                (Part::Baseline(name.clone()), thing.baseline.and_then(baseline)),
            ];
            shapes.extend(
                parts
                    .into_iter()
                    .filter_map(|(part, corners)| Some(Self { part, corners: corners? })),
            );
        }
        shapes
    }

    /// A figure on the top of this box and one on its bottom, apart from each other.
    fn scales(&self, index: usize, walk_box: &WalkBox, full_height: i32) -> [Self; 2] {
        let Rect { start, end } = self.bounds();
        [(0, start.y), (1, end.y - 1)].map(|(edge, y)| {
            let level = Rect::around(self.corners.iter().copied().filter(|it| it.y == y));
            let feet = Point::new(level.start.x + level.size().x * (edge as i32 + 1) / 3, y);
            let height = scaled(full_height, walk_box.scale_percent.map_or(100, |it| it[edge]));
            Self {
                part: Part::Scale(index, edge),
                corners: vec![feet - Point::new(0, height), feet],
            }
        })
    }

    /// The corners that can be dragged.
    pub(crate) fn handles(&self) -> &[Point] {
        if let Part::Scale(..) = self.part { &self.corners[..1] } else { &self.corners }
    }

    /// The rectangle of a scale's figure, and that scale.
    pub(crate) fn figure(&self, world: &World) -> (Rect, i32) {
        let (full, head, feet) =
            (full_figure(world), self.corners[0], self.corners[self.corners.len() - 1]);
        let height = (feet.y - head.y).max(1);
        let half = Point::new(full.x * height / full.y / 2, 0);
        // A pixel of height is about two percent, so the declared scale stands until the head is moved.
        let declared = self.declared_scale(world).filter(|&it| scaled(full.y, it) == height);
        (
            Rect::spanning(head - half, feet + half),
            declared.unwrap_or((height * 100 + full.y / 2) / full.y).max(1),
        )
    }

    fn declared_scale(&self, world: &World) -> Option<i32> {
        let Part::Scale(index, edge) = self.part else { return None };
        let room = world.game().program.rooms.get(world.story().room.as_ref()?)?;
        Some(room.boxes.get(index)?.scale_percent?[edge])
    }

    fn as_box(&self) -> WalkBox {
        WalkBox { corners: self.corners.clone(), ..WalkBox::default() }
    }

    pub(crate) fn is_convex(&self) -> bool {
        self.as_box().is_convex()
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.corners.iter().copied())
    }

    /// The pixel of the shape that is nearest to `point`.
    pub(super) fn nearest(&self, point: Point) -> Point {
        let floor = Floor::new(&[self.as_box()]);
        floor.nearest(point, BoxSet::ALL).map_or(point, |(nearest, _)| nearest)
    }

    /// The shape with one corner moved, or all of them for `None`. An area stays a rectangle, and a
    /// baseline level.
    pub(super) fn moved(&self, corner: Option<usize>, by: Point) -> Self {
        let step = |index: usize| match (corner, &self.part) {
            (_, Part::Scale(..)) => Point::new(by.x, if index == 0 { by.y } else { 0 }),
            (_, Part::ZPlane(_) | Part::Baseline(_)) => Point::new(0, by.y),
            (None, _) => by,
            (Some(corner), Part::Area(_)) => {
                let shares = |pairs: [usize; 4]| i32::from(pairs[corner] == pairs[index]);
                Point::new(by.x * shares([0, 1, 1, 0]), by.y * shares([0, 0, 1, 1]))
            }
            (Some(corner), _) if corner == index => by,
            _ => Point::default(),
        };
        let corners =
            self.corners.iter().enumerate().map(|(index, &it)| it + step(index)).collect();
        Self { corners, part: self.part.clone() }
    }

    /// Where the selection is, if it is a corner of a box.
    pub(super) fn joint(shapes: &[Self], selection: &Selection) -> Option<Point> {
        let Selection::Corner(part @ Part::Box(_), corner) = selection else { return None };
        shapes.iter().find(|it| it.part == *part)?.corners.get(*corner).copied()
    }

    /// This box with its corner at `joint` moved, if it has one there.
    pub(super) fn moved_at(&self, joint: Option<Point>, by: Point) -> Option<Self> {
        let corner = self.corners.iter().position(|&it| Some(it) == joint)?;
        matches!(self.part, Part::Box(_)).then(|| self.moved(Some(corner), by))
    }

    /// The shape with one more corner, at `point` or else on the nearest edge, and that corner's
    /// index.
    pub(super) fn with_corner_near(&self, point: Point) -> Option<(Self, usize)> {
        let count = self.corners.len();
        let mut tries = Vec::new();
        for index in 1..=count {
            let edge = Self {
                corners: vec![self.corners[index - 1], self.corners[index % count]],
                ..self.clone()
            };
            let on_edge = edge.nearest(point);
            // A pixel of a slanting edge may lie just inside it.
            let beside = Rect::sized(on_edge - Point::new(1, 1), Point::new(3, 3)).points();
            let ranked = [(0, point), (1, on_edge)].into_iter().chain(beside.map(|it| (2, it)));
            tries.extend(ranked.map(|(rank, corner)| {
                ((rank > 0, on_edge.distance_squared(point), rank), index, corner)
            }));
        }
        tries.sort();
        tries.into_iter().filter(|(.., corner)| !self.corners.contains(corner)).find_map(
            |(_, index, corner)| {
                let mut shape = self.clone();
                shape.corners.insert(index, corner);
                shape.is_convex().then_some((shape, index))
            },
        )
    }

    /// The shape's points as the source should give them. An area keeps the two corners, and their
    /// order, that `old` uses.
    pub(super) fn written_like(&self, old: &[Point]) -> Vec<Point> {
        let (Part::Area(_), &[first, second]) = (&self.part, old) else {
            return self.corners.clone();
        };
        let Rect { start, end } = self.bounds();
        let ordered = |is_rising: bool, low: i32, high: i32| {
            if is_rising { [low, high] } else { [high, low] }
        };
        let across = ordered(first.x <= second.x, start.x, end.x - 1);
        let down = ordered(first.y <= second.y, start.y, end.y - 1);
        across.into_iter().zip(down).map(|(x, y)| Point::new(x, y)).collect()
    }
}
