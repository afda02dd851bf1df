//! The geometry of a room that its source gives in numbers.

use std::fmt;

use rheum_engine::game::{Name, Point, Program, Rect, WalkBox};
use rheum_script::{Declaration, Property};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// A walk box, by its index among the room's.
    Box(usize),
    Area(Name),
    StandAt(Name),
    At(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub part: Part,
    /// The corners in order, or the one point.
    pub corners: Vec<Point>,
}

impl Part {
    pub(crate) fn thing(&self) -> Option<&Name> {
        match self {
            Self::Box(_) => None,
            Self::Area(thing) | Self::StandAt(thing) | Self::At(thing) => Some(thing),
        }
    }

    pub(super) fn declaration(&self, room: &Name) -> Declaration {
        self.thing().cloned().map_or(Declaration::Room(room.clone()), Declaration::Thing)
    }

    /// Among a declaration's `properties`, the one that gives this part's coordinates.
    pub(super) fn among<'a>(&self, properties: &'a [Property]) -> Option<&'a Property> {
        let with = |keywords: &'static [&str]| {
            properties
                .iter()
                .filter(|it| keywords.contains(&it.keyword()) && !it.points().is_empty())
        };
        match self {
            Self::Box(index) => with(&["box"]).nth(*index),
            Self::Area(_) => with(&["area"]).next_back(),
            Self::StandAt(_) => with(&["stand-at"]).next_back(),
            Self::At(_) => with(&["in", "at", "picture"]).next_back(),
        }
    }
}

/// Names the part in a message, such as `the area of door`.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Box(index) => write!(f, "box {}", index + 1),
            Self::Area(thing) => write!(f, "the area of {thing}"),
            Self::StandAt(thing) => write!(f, "the stand point of {thing}"),
            Self::At(thing) => write!(f, "the place of {thing}"),
        }
    }
}

pub(crate) fn corners_of(Rect { start, end }: Rect) -> Vec<Point> {
    let last = end - Point::new(1, 1);
    vec![start, Point::new(last.x, start.y), last, Point::new(start.x, last.y)]
}

impl Shape {
    /// The room's boxes, and what is declared of the things that start in it.
    pub(super) fn all_in(room: &Name, program: &Program) -> Vec<Self> {
        let boxes = program.rooms.get(room).into_iter().flat_map(|room| &room.boxes).enumerate();
        let mut shapes: Vec<_> = boxes
            .map(|(index, it)| Self { part: Part::Box(index), corners: it.corners.clone() })
            .collect();
        for (name, thing) in program.things.iter().filter(|(_, it)| it.room.as_ref() == Some(room))
        {
            let parts = [
                (Part::Area(name.clone()), thing.area.map(corners_of)),
                (Part::StandAt(name.clone()), thing.stand_at.map(|point| vec![point])),
                (Part::At(name.clone()), thing.at.map(|point| vec![point])),
            ];
            shapes.extend(
                parts
                    .into_iter()
                    .filter_map(|(part, corners)| Some(Self { part, corners: corners? })),
            );
        }
        shapes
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
        let floor = rheum_engine::game::Floor::new(&[self.as_box()]);
        floor.nearest(point, rheum_engine::game::BoxSet::ALL).map_or(point, |(nearest, _)| nearest)
    }

    /// The shape with one corner moved, or all of them for `None`. An area stays a rectangle.
    pub(super) fn moved(&self, corner: Option<usize>, by: Point) -> Self {
        let step = |index: usize| match (corner, &self.part) {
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
