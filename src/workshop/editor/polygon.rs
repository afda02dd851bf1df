//! Cuts the outline of a floor into convex boxes.

use anyhow::{Context, Result, ensure};

use rheum_engine::game::{Point, WalkBox};

/// Positive on one side of the line from `a` to `b`, negative on the other, and 0 on it.
fn side(a: Point, b: Point, point: Point) -> i64 {
    let (along, across) = (b - a, point - a);
    i64::from(along.x) * i64::from(across.y) - i64::from(along.y) * i64::from(across.x)
}

/// Twice the area, with the sign that [`side`] has inside.
fn double_area(corners: &[Point]) -> i64 {
    edges(corners).map(|[a, b]| side(Point::default(), a, b)).sum()
}

fn edges(corners: &[Point]) -> impl Iterator<Item = [Point; 2]> + Clone {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// Whether two lines have a point in common that is not an end of both.
fn meet(first: [Point; 2], second: [Point; 2]) -> bool {
    let parts = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
        side(a, b, c).signum() * side(a, b, d).signum() < 0
    };
    let is_within =
        |[a, b]: [Point; 2], it: Point| side(a, b, it) == 0 && a.min(b) < it && it < a.max(b);
    parts(first, second) && parts(second, first)
        || second.iter().any(|&it| is_within(first, it))
        || first.iter().any(|&it| is_within(second, it))
}

fn is_box(corners: &[Point]) -> bool {
    corners.len() <= WalkBox::MAX_CORNERS
        && WalkBox { corners: corners.into(), ..WalkBox::default() }.is_convex()
}

/// Boxes that cover just what an outline does, and that share their edges.
pub(super) fn convex_pieces(outline: &[Point]) -> Result<Vec<Vec<Point>>> {
    const CROSSED: &str = "the outline crosses itself";
    if is_box(outline) {
        return Ok(vec![outline.into()]);
    }
    let crosses = |(index, edge)| edges(outline).skip(index + 1).any(|other| meet(edge, other));
    ensure!(!edges(outline).enumerate().any(crosses), CROSSED);
    let (count, inside) = (outline.len(), double_area(outline).signum());
    let is_dent = |corners: &[Point], at: usize| {
        let [before, next] = [at + corners.len() - 1, at + 1].map(|it| corners[it % corners.len()]);
        side(before, corners[at], next).signum() == -inside
    };
    let dents = |corners: &[Point]| (0..corners.len()).filter(|&at| is_dent(corners, at)).count();
    let cut = |(from, to): (usize, usize)| {
        let line = [outline[from], outline[to]];
        let halves = [outline[from..=to].to_vec(), [&outline[to..], &outline[..=from]].concat()];
        // A cut that runs outside leaves one half turned the other way.
        let is_inside = halves.iter().all(|it| double_area(it).signum() == inside);
        let is_clear = line[0] != line[1] && edges(outline).all(|edge| !meet(edge, line));
        (is_inside && is_clear).then(|| {
            let is_idle = !is_dent(outline, from) && !is_dent(outline, to);
            (
                (is_idle, dents(&halves[0]) + dents(&halves[1]), line[0].distance_squared(line[1])),
                halves,
            )
        })
    };
    let pairs = (0..count).flat_map(|from| (from + 2..count).map(move |to| (from, to)));
    let (_, [first, second]) =
        pairs.filter_map(cut).min_by_key(|(cost, _)| *cost).context(CROSSED)?;
    Ok([convex_pieces(&first)?, convex_pieces(&second)?].concat())
}

#[cfg(test)]
mod tests {
    use rheum_engine::game::{BoxSet, Floor};

    use super::*;

    #[test]
    fn any_outline_becomes_joined_convex_boxes_of_the_same_area() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..150 {
            let count = random.usize(4..24);
            let corner = |index: usize| {
                let (angle, radius) = (
                    std::f64::consts::TAU * index as f64 / count as f64,
                    f64::from(random.i32(20..90)),
                );
                Point::new(100 + (radius * angle.cos()) as i32, 100 + (radius * angle.sin()) as i32)
            };
            let mut outline: Vec<_> = (0..count).map(corner).collect();
            if random.bool() {
                outline.reverse();
            }
            let pieces = convex_pieces(&outline).unwrap();
            assert!(pieces.iter().all(|it| is_box(it)));
            assert_eq!(
                pieces.iter().map(|it| double_area(it).abs()).sum::<i64>(),
                double_area(&outline).abs()
            );
            let boxes: Vec<_> = pieces
                .into_iter()
                .map(|corners| WalkBox { corners, ..WalkBox::default() })
                .collect();
            let reached = Floor::new(&boxes).region_of(outline[0], BoxSet::ALL);
            assert!((0..boxes.len()).all(|it| reached.has(it)), "{outline:?}");
        }
    }

    #[test]
    fn an_l_is_two_boxes_and_a_crossed_outline_is_refused() {
        let pieces = |corners: &[[i32; 2]]| {
            convex_pieces(&corners.iter().map(|&it| it.into()).collect::<Vec<_>>())
        };
        assert_eq!(
            pieces(&[[0, 0], [9, 0], [9, 40], [50, 40], [50, 50], [0, 50]]).unwrap().len(),
            2
        );
        let dented = [[9, 95], [131, 89], [150, 111], [207, 89], [310, 95], [310, 139], [9, 139]];
        assert_eq!(pieces(&dented).unwrap().len(), 3);
        assert!(pieces(&[[0, 0], [50, 50], [50, 0], [0, 40]]).is_err());
    }
}
