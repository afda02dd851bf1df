//! A convex piece of floor.
//!
//! A pixel is inside a box if the box touches any part of its square. So a box that is a line or a
//! point has pixels too, and any place on an edge rounds to a pixel inside.

use std::ops::RangeInclusive;

use super::geometry::divide_rounding;
use super::{Light, Name, Point, Rect};

/// A convex polygon in which actors may stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WalkBox {
    /// The name by which scripts switch the box on and off.
    pub name: Name,
    /// The corners in order, either way round.
    pub corners: Vec<Point>,
    /// The size of an actor at the box's top and at its bottom.
    pub scale_percent: Option<[i32; 2]>,
    /// The z-planes that hide an actor here, whatever their baselines.
    pub behind: Option<Vec<u8>>,
    /// The name that `footstep-of` gives for an actor in this box.
    pub footstep: Option<Name>,
    /// Whether the box is closed until a script opens it.
    pub starts_off: bool,
    /// The light on an actor in this box, on top of the room's.
    pub light: Option<Light>,
}

/// A convex part of a room's floor that scripts can watch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The name by which scripts know it.
    pub name: Name,
    /// The corners in order, either way round.
    pub corners: Vec<Point>,
}

impl Region {
    /// A box with the same corners.
    pub fn outline(&self) -> WalkBox {
        WalkBox { corners: self.corners.clone(), ..WalkBox::default() }
    }
}

impl WalkBox {
    /// The smallest rectangle that holds the box.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.corners.iter().copied())
    }

    /// The most corners that a box may have.
    pub const MAX_CORNERS: usize = 16;

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> + Clone {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// The number of lines from the box's top to its bottom.
    pub(super) fn lines(&self) -> usize {
        let levels = || self.corners.iter().map(|corner| corner.y);
        levels().min().zip(levels().max()).map_or(0, |(top, bottom)| (top..=bottom).count())
    }

    /// Whether no edge has corners on both of its sides.
    pub fn is_convex(&self) -> bool {
        self.edges().all(|(a, b)| {
            let mut sides = self.corners.iter().map(|&corner| cross(b - a, corner - a));
            sides.clone().all(|side| side >= 0) || sides.all(|side| side <= 0)
        })
    }
}

fn cross(a: Point, b: Point) -> i64 {
    i64::from(a.x) * i64::from(b.y) - i64::from(a.y) * i64::from(b.x)
}

/// The points where `x * self.x + y * self.y + self.offset` is not negative.
#[derive(Clone, Copy, Debug)]
struct HalfPlane {
    x: i64,
    y: i64,
    offset: i64,
}

impl HalfPlane {
    /// All that lies to the right of the line from `a` to `b`, or within half a pixel of that.
    fn right_of(a: Point, b: Point) -> Self {
        let (x, y) = (i64::from(a.y - b.y), i64::from(b.x - a.x));
        Self { x: 2 * x, y: 2 * y, offset: 2 * cross(a, b) + x.abs() + y.abs() }
    }

    fn at(self, point: Point) -> i64 {
        self.x * i64::from(point.x) + self.y * i64::from(point.y) + self.offset
    }
}

/// A fraction of the way along a line. The denominator is positive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction(i64, i64);

impl Fraction {
    pub(super) const NONE: Self = Self(0, 1);
    pub(super) const ALL: Self = Self(1, 1);

    pub(super) fn exceeds(self, other: Self) -> bool {
        i128::from(self.0) * i128::from(other.1) > i128::from(other.0) * i128::from(self.1)
    }
}

/// A box's pixels, ready to be asked about.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) edges: Vec<(Point, Point)>,
    pub(super) bounds: Rect,
    sides: Vec<HalfPlane>,
    /// The first and last pixel of each line within the bounds.
    spans: Vec<(i32, i32)>,
}

impl Shape {
    pub(super) fn of(walk_box: &WalkBox) -> Self {
        let (first, last) = walk_box.bounds().corners();
        let is_clockwise = walk_box.edges().map(|(a, b)| cross(a, b)).sum::<i64>() >= 0;
        let edges = walk_box.edges().map(|(a, b)| if is_clockwise { (a, b) } else { (b, a) });
        // The bounds cut off the spike that widening a sharp corner would leave.
        let (across, down) = (Point::new(1, 0), Point::new(0, 1));
        let frame = [
            (first, first + across),
            (last, last + down),
            (last, last - across),
            (first, first - down),
        ];
        let sides: Vec<_> =
            edges.clone().chain(frame).map(|(a, b)| HalfPlane::right_of(a, b)).collect();

        let span = |y: i32| {
            sides.iter().fold((first.x, last.x), |(left, right), side| {
                let margin = side.at(Point::new(0, y));
                let limit = |x: i64| x.clamp(first.x.into(), last.x.into()) as i32;
                match side.x {
                    0 => (left, right),
                    1.. => (left.max(limit(-margin.div_euclid(side.x))), right),
                    _ => (left, right.min(limit(margin.div_euclid(-side.x)))),
                }
            })
        };
        let spans = (first.y..=last.y).map(span).collect();
        Self { edges: edges.collect(), bounds: Rect::spanning(first, last), sides, spans }
    }

    fn span(&self, y: i32) -> Option<RangeInclusive<i32>> {
        let &(left, right) = self.spans.get(usize::try_from(y - self.bounds.start.y).ok()?)?;
        Some(left..=right)
    }

    pub(super) fn contains(&self, point: Point) -> bool {
        self.span(point.y).is_some_and(|span| span.contains(&point.x))
    }

    pub(super) fn nearest(&self, point: Point) -> Point {
        if self.contains(point) {
            return point;
        }
        let in_line = |(y, &(left, right)): (i32, _)| Point::new(point.x.max(left).min(right), y);
        let candidates = (self.bounds.start.y..).zip(&self.spans).map(in_line);
        candidates.min_by_key(|it| it.distance_squared(point)).unwrap_or(point)
    }

    /// The part of the line from `a` to `b` that lies inside.
    pub(super) fn clip(&self, a: Point, b: Point) -> Option<(Fraction, Fraction)> {
        let (mut enters, mut leaves) = (Fraction::NONE, Fraction::ALL);
        for side in &self.sides {
            match (side.at(a), side.at(b)) {
                (..0, ..0) => return None,
                (from @ ..0, to) if Fraction(-from, to - from).exceeds(enters) => {
                    enters = Fraction(-from, to - from);
                }
                (from, to @ ..0) if leaves.exceeds(Fraction(from, from - to)) => {
                    leaves = Fraction(from, from - to);
                }
                _ => {}
            }
        }
        (!enters.exceeds(leaves)).then_some((enters, leaves))
    }

    /// A pixel of this box and a pixel of `other` that are the same or neighbours, if there are
    /// any.
    pub(super) fn doorway_to(&self, other: &Self) -> Option<(Point, Point)> {
        let between_lines = |y: i32, other_y: i32| {
            let (ours, theirs) = (self.span(y)?, other.span(other_y)?);
            let x = (*theirs.start()).max(*ours.start()).min(*ours.end());
            let other_x = x.max(*theirs.start()).min(*theirs.end());
            (x.abs_diff(other_x) <= 1).then_some((Point::new(x, y), Point::new(other_x, other_y)))
        };
        let mut lines = self.bounds.start.y..self.bounds.end.y;
        lines.find_map(|y| {
            [y, y - 1, y + 1].into_iter().find_map(|other_y| between_lines(y, other_y))
        })
    }

    /// The pixels at which this box's edges cross those of `other`.
    pub(super) fn crossings(&self, other: &Self) -> Vec<Point> {
        let crossing = |(a, b): (Point, Point), (c, d): (Point, Point)| {
            let whole = cross(b - a, d - c);
            let [ours, theirs] = [d - c, b - a].map(|edge| cross(c - a, edge) * whole.signum());
            let is_within = |part| (1..whole.abs()).contains(&part);
            (is_within(ours) && is_within(theirs)).then(|| a.towards(b, ours, whole.abs()))
        };
        self.edges
            .iter()
            .flat_map(|&ours| other.edges.iter().filter_map(move |&theirs| crossing(ours, theirs)))
            .collect()
    }

    /// Interpolates from `top` to `bottom` down the box, for the line `y`.
    pub(super) fn by_depth(&self, [top, bottom]: [i32; 2], y: i32) -> i32 {
        let (part, whole) = (y - self.bounds.start.y, (self.bounds.size().y - 1).max(1));
        let rise = (i64::from(bottom) - i64::from(top)) * i64::from(part.clamp(0, whole));
        (i64::from(top) + divide_rounding(rise, whole.into())) as i32
    }
}
