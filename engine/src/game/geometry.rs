//! Places in a room or on the screen, in pixels from the top left.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use rheum_video::Frame;

/// A pixel, or a size or an offset in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Counted to the right.
    pub x: i32,
    /// Counted downward.
    pub y: i32,
}

impl Point {
    /// How far from the origin a point from a script or a file may lie, so that no sum overflows.
    pub const LIMIT: i32 = 20_000;

    /// The point with these coordinates, which are not clamped to [`Self::LIMIT`].
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The square of the distance, which is exact.
    pub fn distance_squared(self, other: Self) -> i64 {
        i64::from(self.x - other.x).pow(2) + i64::from(self.y - other.y).pow(2)
    }

    /// The distance in 256ths of a pixel.
    pub fn fine_distance(self, other: Self) -> i64 {
        (self.distance_squared(other) << 16).isqrt()
    }

    /// The distance, to the nearest pixel.
    pub fn distance(self, other: Self) -> i32 {
        divide_rounding(self.fine_distance(other), 256) as i32
    }

    /// The pixel `part` of the `whole` way to `to`.
    #[must_use]
    pub fn towards(self, to: Self, part: i64, whole: i64) -> Self {
        let along = |by: i32| divide_rounding(i64::from(by) * part, whole.max(1)) as i32;
        self + Self::new(along(to.x - self.x), along(to.y - self.y))
    }
}

/// The nearest whole quotient, for a positive divisor.
pub(crate) fn divide_rounding(dividend: i64, divisor: i64) -> i64 {
    (2 * dividend + divisor).div_euclid(2 * divisor)
}

impl From<[i32; 2]> for Point {
    fn from(coordinates: [i32; 2]) -> Self {
        let [x, y] = coordinates.map(|it| it.clamp(-Self::LIMIT, Self::LIMIT));
        Self { x, y }
    }
}

impl From<Point> for [i32; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Point {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The pixels from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The top left pixel.
    pub start: Point,
    /// The point just beyond the bottom right pixel.
    pub end: Point,
}

impl Rect {
    /// The whole of the usual screen. A game may have a [larger one](super::Program::screen).
    pub const SCREEN: Self = Self {
        start: Point::new(0, 0),
        end: Point::new(Frame::WIDTH as i32, Frame::HEIGHT as i32),
    };

    /// The rectangle with its top left at `start`.
    pub fn sized(start: Point, size: Point) -> Self {
        Self { start, end: start + size }
    }

    /// The rectangle from one corner pixel to the opposite one, both included.
    pub fn spanning(a: Point, b: Point) -> Self {
        let (start, last) =
            (Point::new(a.x.min(b.x), a.y.min(b.y)), Point::new(a.x.max(b.x), a.y.max(b.y)));
        Self { start, end: last + Point::new(1, 1) }
    }

    /// The smallest rectangle that holds all the points.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().map(|it| Self::spanning(it, it)).reduce(Self::joined).unwrap_or_default()
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn joined(self, other: Self) -> Self {
        Self {
            start: Point::new(self.start.x.min(other.start.x), self.start.y.min(other.start.y)),
            end: Point::new(self.end.x.max(other.end.x), self.end.y.max(other.end.y)),
        }
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        !self.within(other).is_empty()
    }

    /// The top left pixel and the bottom right one.
    pub fn corners(self) -> (Point, Point) {
        (self.start, self.end - Point::new(1, 1))
    }

    /// The width and the height.
    pub fn size(self) -> Point {
        self.end - self.start
    }

    /// Whether the rectangle has no pixels.
    pub fn is_empty(self) -> bool {
        self.start.x >= self.end.x || self.start.y >= self.end.y
    }

    /// Whether a pixel is one of the rectangle's.
    pub fn contains(self, point: Point) -> bool {
        (self.start.x..self.end.x).contains(&point.x)
            && (self.start.y..self.end.y).contains(&point.y)
    }

    /// The middle pixel; of two, the one to the right or below.
    pub fn centre(self) -> Point {
        Point::new(self.start.x + self.size().x / 2, self.start.y + self.size().y / 2)
    }

    /// The middle of the lowest line.
    pub(crate) fn foot(self) -> Point {
        Point::new(self.centre().x, self.end.y - 1)
    }

    /// The rectangle shifted by an offset.
    #[must_use]
    pub fn moved(self, by: Point) -> Self {
        Self { start: self.start + by, end: self.end + by }
    }

    /// The intersection of two rectangles, which may be empty.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        let start = Point::new(self.start.x.max(other.start.x), self.start.y.max(other.start.y));
        Self { start, end: Point::new(self.end.x.min(other.end.x), self.end.y.min(other.end.y)) }
    }

    /// The rectangle's nearest pixel to `point`, or its start if it is empty.
    pub fn nearest(self, point: Point) -> Point {
        Point::new(
            point.x.min(self.end.x - 1).max(self.start.x),
            point.y.min(self.end.y - 1).max(self.start.y),
        )
    }

    /// Every pixel, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.start.y..self.end.y)
            .flat_map(move |y| (self.start.x..self.end.x).map(move |x| Point::new(x, y)))
    }
}

/// The way that an actor looks.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Facing {
    /// Towards the viewer, or down the screen.
    #[default]
    Front,
    /// Away from the viewer, or up the screen.
    Back,
    /// Towards the left of the screen.
    Left,
    /// Towards the right of the screen.
    Right,
    /// Between front and left.
    FrontLeft,
    /// Between front and right.
    FrontRight,
    /// Between back and left.
    BackLeft,
    /// Between back and right.
    BackRight,
}

impl Facing {
    /// One pixel in this direction.
    pub fn step(self) -> Point {
        let (x, y) = match self {
            Self::Front => (0, 1),
            Self::Back => (0, -1),
            Self::Left => (-1, 0),
            Self::Right => (1, 0),
            Self::FrontLeft => (-1, 1),
            Self::FrontRight => (1, 1),
            Self::BackLeft => (-1, -1),
            Self::BackRight => (1, -1),
        };
        Point::new(x, y)
    }

    pub(crate) fn is_diagonal(self) -> bool {
        self.side() != self
    }

    /// Left or right for a diagonal, and any other facing as it is.
    pub(crate) fn side(self) -> Self {
        Self::along(self.step()).unwrap_or(self)
    }

    pub(crate) fn opposite(self) -> Self {
        Self::along_any(self.step() * -1).unwrap_or(self)
    }

    pub(crate) fn mirrored(self) -> Self {
        Self::along_any(Point { x: -self.step().x, ..self.step() }).unwrap_or(self)
    }

    /// The nearest of all eight ways to look along `step`. 5/12 is about the tangent of 22.5°.
    pub(crate) fn along_any(step: Point) -> Option<Self> {
        let (across, down) = (step.x.abs(), step.y.abs());
        match (12 * across.min(down) > 5 * across.max(down), step.x > 0, step.y > 0) {
            (false, ..) => Self::along(step),
            (_, false, true) => Some(Self::FrontLeft),
            (_, true, true) => Some(Self::FrontRight),
            (_, false, false) => Some(Self::BackLeft),
            (_, true, false) => Some(Self::BackRight),
        }
    }

    /// The nearest of the four main ways to look along `step`. Depth is foreshortened, so sideways wins a tie.
    pub(crate) fn along(step: Point) -> Option<Self> {
        match (step.x.abs() >= step.y.abs(), step.x.signum(), step.y.signum()) {
            (_, 0, 0) => None,
            (true, 1, _) => Some(Self::Right),
            (true, ..) => Some(Self::Left),
            (false, _, 1) => Some(Self::Front),
            (false, ..) => Some(Self::Back),
        }
    }
}
