//! A room's walk boxes together: which join, and the shortest way across them.
//!
//! A shortest path bends only at the corners of boxes and where their edges cross. Those are the
//! waypoints, and two are linked if the straight line between them never leaves the floor.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::walk_box::{Fraction, Shape};
use super::{Point, WalkBox};

/// Some of a room's boxes, by their indices in its list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BoxSet(u64);

impl BoxSet {
    /// The most boxes that a room may have.
    pub const CAPACITY: usize = 64;
    /// The set of every box.
    pub const ALL: Self = Self(u64::MAX);

    /// Whether the box at an index is in the set.
    pub fn has(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl FromIterator<usize> for BoxSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        Self(
            indices
                .into_iter()
                .filter(|&index| index < Self::CAPACITY)
                .fold(0, |set, index| set | 1 << index),
        )
    }
}

/// A room's walk boxes, prepared for finding paths.
#[derive(Clone, Debug, Default)]
pub struct Floor {
    shapes: Vec<Shape>,
    /// The connectivity matrix: for each box, those that it overlaps or touches.
    joins: Vec<BoxSet>,
    waypoints: Vec<Point>,
}

impl Floor {
    /// Works out which boxes join, and the waypoints between them.
    pub fn new(boxes: &[WalkBox]) -> Self {
        let shapes: Vec<_> = boxes.iter().take(BoxSet::CAPACITY).map(Shape::of).collect();
        let mut waypoints: BTreeSet<Point> =
            boxes.iter().flat_map(|it| &it.corners).copied().collect();
        let mut joins = vec![BoxSet::default(); shapes.len()];
        for (first, shape) in shapes.iter().enumerate() {
            for (second, other) in shapes[..first].iter().enumerate() {
                if let Some(doorway) = shape.doorway_to(other) {
                    joins[first].0 |= 1 << second;
                    joins[second].0 |= 1 << first;
                    waypoints.extend(
                        shape.crossings(other).into_iter().chain(<[Point; 2]>::from(doorway)),
                    );
                }
            }
        }
        Self { shapes, joins, waypoints: waypoints.into_iter().collect() }
    }

    fn shapes_in(&self, set: BoxSet) -> impl Iterator<Item = (usize, &Shape)> {
        self.shapes.iter().enumerate().filter(move |(index, _)| set.has(*index))
    }

    fn boxes_at(&self, point: Point, open: BoxSet) -> BoxSet {
        self.shapes_in(open)
            .filter(|(_, shape)| shape.contains(point))
            .map(|(index, _)| index)
            .collect()
    }

    /// The nearest pixel of floor and the index of its box. Of boxes that overlap, the first has
    /// the pixel.
    pub fn nearest(&self, point: Point, among: BoxSet) -> Option<(Point, usize)> {
        if let Some((index, _)) = self.shapes_in(among).find(|(_, shape)| shape.contains(point)) {
            return Some((point, index));
        }
        let candidates = self.shapes_in(among).map(|(index, shape)| (shape.nearest(point), index));
        candidates.min_by_key(|(it, _)| it.distance_squared(point))
    }

    /// Each pair of boxes that join, and a pixel at which they do.
    pub fn links(&self) -> impl Iterator<Item = ([usize; 2], Point)> {
        self.shapes_in(BoxSet::ALL).flat_map(|(first, shape)| {
            let earlier = self.shapes_in(self.joins[first]).filter(move |(it, _)| *it < first);
            earlier.map(move |(second, other)| {
                ([first, second], shape.nearest(other.nearest(shape.bounds.centre())))
            })
        })
    }

    /// Interpolates between `ends`, the values at a box's top and bottom, for the line `y`.
    pub(crate) fn by_depth(&self, index: usize, ends: [i32; 2], y: i32) -> i32 {
        self.shapes[index].by_depth(ends, y)
    }

    /// A pixel in the middle of each box.
    pub fn middles(&self, among: BoxSet) -> impl Iterator<Item = Point> {
        self.shapes_in(among).map(|(_, shape)| shape.nearest(shape.bounds.centre()))
    }

    /// The pixels of each box that reach furthest towards the corners of its bounds.
    pub(crate) fn extremes(&self, among: BoxSet) -> impl Iterator<Item = Point> {
        self.shapes_in(among).flat_map(|(_, shape)| {
            let (start, end) = (shape.bounds.start, shape.bounds.end);
            [start, Point::new(end.x, start.y), Point::new(start.x, end.y), end]
                .map(|it| shape.nearest(it))
        })
    }

    /// The boxes that can be walked to from the floor nearest a point.
    pub fn region_of(&self, point: Point, open: BoxSet) -> BoxSet {
        self.nearest(point, open)
            .map(|(start, _)| self.reachable_from(start, open))
            .unwrap_or_default()
    }

    fn reachable_from(&self, point: Point, open: BoxSet) -> BoxSet {
        let mut reached = self.boxes_at(point, open);
        loop {
            let more = self
                .shapes_in(reached)
                .fold(reached.0, |set, (index, _)| set | self.joins[index].0 & open.0);
            if more == reached.0 {
                return reached;
            }
            reached = BoxSet(more);
        }
    }

    /// Whether one can walk straight between two pixels of floor.
    fn is_clear(&self, a: Point, b: Point, open: BoxSet) -> bool {
        if a.distance_squared(b) <= 2 {
            return true;
        }
        let parts: Vec<_> =
            self.shapes_in(open).filter_map(|(_, shape)| shape.clip(a, b)).collect();
        let mut covered = Fraction::NONE;
        while let Some(&(_, end)) =
            parts.iter().find(|(start, end)| !start.exceeds(covered) && end.exceeds(covered))
        {
            covered = end;
        }
        !Fraction::ALL.exceeds(covered)
    }

    /// The turns of the shortest way from `from` to the nearest pixel to `to` that can be reached.
    /// It begins on the floor, at the nearest pixel to `from`, and is empty if no box is open.
    pub(crate) fn path(&self, from: Point, to: Point, open: BoxSet) -> Vec<Point> {
        let Some((start, _)) = self.nearest(from, open) else { return Vec::new() };
        let open = self.reachable_from(start, open);
        let goal = self.nearest(to, open).map_or(start, |(goal, _)| goal);
        let on_floor =
            self.waypoints.iter().filter(|&&point| self.boxes_at(point, open).meets(open));
        let nodes: Vec<Point> = [start, goal].into_iter().chain(on_floor.copied()).collect();

        // A*, with the length to each node and the node before it.
        let mut best: Vec<Option<(i64, usize)>> = vec![None; nodes.len()];
        let mut is_done = vec![false; nodes.len()];
        let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
        while let Some(Reverse((_, node, length))) =
            queue.pop().filter(|Reverse((_, node, _))| *node != 1)
        {
            if std::mem::replace(&mut is_done[node], true) {
                continue;
            }
            for next in (1..nodes.len()).filter(|&next| !is_done[next]) {
                // A little for each turn, so that rounding cannot make a needless one seem shorter.
                let length = length + nodes[node].fine_distance(nodes[next]) + 2;
                if best[next].is_none_or(|(known, _)| length < known)
                    && self.is_clear(nodes[node], nodes[next], open)
                {
                    best[next] = Some((length, node));
                    queue.push(Reverse((length + nodes[next].fine_distance(goal), next, length)));
                }
            }
        }
        let back_from_goal =
            std::iter::successors(Some(1), |&node| best[node].map(|(_, before)| before));
        let mut path: Vec<_> = back_from_goal.map(|node| nodes[node]).collect();
        path.reverse();
        path.dedup();
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk_box(corners: &[[i32; 2]]) -> WalkBox {
        WalkBox {
            corners: corners.iter().map(|&corner| corner.into()).collect(),
            ..WalkBox::default()
        }
    }

    fn random_box(random: &mut fastrand::Rng) -> WalkBox {
        loop {
            let corners: Vec<_> =
                (0..random.usize(1..=4)).map(|_| [random.i32(0..90), random.i32(0..24)]).collect();
            if walk_box(&corners).is_convex() {
                return walk_box(&corners);
            }
        }
    }

    fn length(path: &[Point]) -> i32 {
        (path.windows(2).map(|leg| leg[0].fine_distance(leg[1])).sum::<i64>() / 256) as i32
    }

    #[test]
    fn a_path_is_straight_where_it_can_be_and_otherwise_hugs_the_corners() {
        let strip = |left, right| walk_box(&[[left, 0], [right, 0], [right, 9], [left, 9]]);
        let floor = Floor::new(&[strip(0, 10), strip(10, 20), strip(21, 30)]);
        let (from, to) = (Point::new(0, 1), Point::new(30, 8));
        assert_eq!(floor.path(from, to, BoxSet::ALL), [from, to]);
        assert_eq!(floor.path(from, to, [0, 2].into_iter().collect()), [from, Point::new(10, 8)]);

        let cross = Floor::new(&[
            walk_box(&[[0, 40], [100, 40], [100, 60], [0, 60]]),
            walk_box(&[[40, 0], [60, 0], [60, 100], [40, 100]]),
        ]);
        assert_eq!(
            cross.path(Point::new(0, 50), Point::new(50, 0), BoxSet::ALL)[1],
            Point::new(40, 40)
        );
    }

    #[test]
    fn the_shorter_way_round_wins_though_it_has_more_boxes() {
        let lines = [
            [[0, 0], [0, 99]],
            [[0, 99], [60, 0]],
            [[0, 0], [20, 5]],
            [[20, 5], [30, 0]],
            [[30, 0], [40, 5]],
            [[40, 5], [60, 0]],
        ];
        let floor = Floor::new(&lines.map(|line| walk_box(&line)));
        assert!((60..=64).contains(&length(&floor.path(
            Point::new(0, 0),
            Point::new(60, 0),
            BoxSet::ALL
        ))));
    }

    #[test]
    fn a_click_finds_a_box_one_pixel_wide_or_of_no_area() {
        for (corners, nearest) in [
            (&[[5, 0], [5, 20], [5, 20], [5, 0]][..], [5, 10]),
            (&[[5, 0], [6, 0], [6, 20], [5, 20]], [6, 10]),
            (&[[0, 4], [20, 4]], [9, 4]),
            (&[[7, 7]], [7, 7]),
        ] {
            assert_eq!(
                Floor::new(&[walk_box(corners)]).nearest(Point::new(9, 10), BoxSet::ALL),
                Some((nearest.into(), 0))
            );
        }
    }

    #[test]
    fn every_place_on_an_edge_rounds_to_a_pixel_inside() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let shape = Shape::of(&random_box(&mut random));
            for &(a, b) in &shape.edges {
                assert!((0..=200).all(|part| shape.contains(a.towards(b, part, 200))), "{shape:?}");
            }
        }
    }

    #[test]
    fn boxes_that_touch_are_joined_and_can_be_walked_both_ways() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..600 {
            let boxes = [(); 2].map(|()| random_box(&mut random));
            let floor = Floor::new(&boxes);
            let pixels = |index: usize| {
                floor.shapes[index]
                    .bounds
                    .points()
                    .filter(|&it| floor.shapes[index].contains(it))
                    .collect::<Vec<_>>()
            };
            let touch =
                pixels(0).iter().any(|&it| floor.shapes[1].nearest(it).distance_squared(it) <= 2);
            assert_eq!(floor.joins[0].has(1), touch, "{boxes:?}");
            if touch {
                let [a, b] = [0, 1].map(|index| random.choice(pixels(index)).unwrap());
                let (there, back) = (floor.path(a, b, BoxSet::ALL), floor.path(b, a, BoxSet::ALL));
                assert_eq!(
                    [there[0], there[there.len() - 1], back[0], back[back.len() - 1]],
                    [a, b, b, a],
                    "{boxes:?}"
                );
                assert!(length(&there).abs_diff(length(&back)) <= 1, "{boxes:?}");
            }
        }
    }
}
