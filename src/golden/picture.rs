//! How a picture differs from its golden.

use std::fmt;

use anyhow::{Result, ensure};
use rheum_video::{Area, Picture, Rgb};

use crate::terminal::counted;
use crate::walk::Tolerance;

const CHANGED: Rgb = Rgb::from_hex(0xFF_2060);
/// The colour of the box around the changes, by which a single pixel can be found.
const OUTLINE: Rgb = Rgb::from_hex(0xFF_D24A);
const OUTLINE_GAP: usize = 4;
const IGNORED: Rgb = Rgb::from_hex(0x18_2850);

pub(super) enum Difference {
    Size { golden: (usize, usize), now: (usize, usize) },
    Pixels { count: usize, within: Area, diff: Picture },
}

fn holds(area: &Area, (x, y): (usize, usize)) -> bool {
    area.columns.contains(&x) && area.lines.contains(&y)
}

fn max_changed(tolerance: Tolerance, picture: &Picture) -> usize {
    let pixels = (picture.width() * picture.height()) as f64;
    tolerance.pixels.max((tolerance.percent_of_pixels * pixels / 100.0) as usize)
}

/// Fails if `tolerance` and `ignored` allow so much that `now` would match any golden.
pub(super) fn ensure_can_differ(
    now: &Picture,
    tolerance: Tolerance,
    ignored: &[Area],
) -> Result<()> {
    let positions = (0..now.height()).flat_map(|y| (0..now.width()).map(move |x| (x, y)));
    let mut compared =
        positions.filter(|&position| !ignored.iter().any(|area| holds(area, position)));
    ensure!(
        tolerance.levels < u8::MAX && compared.nth(max_changed(tolerance, now)).is_some(),
        "`tolerance` and `ignore` allow every pixel to differ, so this shot could never fail"
    );
    Ok(())
}

/// How `now` differs from `golden`, or `None` if it is within `tolerance`. `ignored` is in the
/// pictures' own pixels.
pub(super) fn compare(
    golden: &Picture,
    now: &Picture,
    tolerance: Tolerance,
    ignored: &[Area],
) -> Result<Option<Difference>> {
    let [golden_size, (width, height)] = [golden, now].map(|it| (it.width(), it.height()));
    if golden_size != (width, height) {
        return Ok(Some(Difference::Size { golden: golden_size, now: (width, height) }));
    }
    let position = |at: usize| (at % width, at / width);
    let is_ignored = |at: usize| ignored.iter().any(|area| holds(area, position(at)));
    let is_changed = |(at, (old, new)): &(usize, (Rgb, Rgb))| {
        let is_far = |channel: usize| old.0[channel].abs_diff(new.0[channel]) > tolerance.levels;
        let is_seen_through = || golden.alpha_at(at % width, at / width) < u8::MAX;
        (old != new && (0..3).any(is_far) || golden.alpha().is_some() && is_seen_through())
            && !is_ignored(*at)
    };
    let pairs = golden.colours().zip(now.colours()).enumerate();
    let changed: Vec<_> = pairs.filter(is_changed).map(|(at, _)| at).collect();
    if changed.len() <= max_changed(tolerance, now) {
        return Ok(None);
    }

    let span = |part: fn((usize, usize)) -> usize| {
        let all = changed.iter().map(|&at| part(position(at)));
        all.clone().min().unwrap_or(0)..all.max().unwrap_or(0) + 1
    };
    let within = Area { columns: span(|it| it.0), lines: span(|it| it.1) };
    let [inner, outer] = [OUTLINE_GAP - 1, OUTLINE_GAP].map(|gap| Area {
        columns: within.columns.start.saturating_sub(gap)..within.columns.end + gap,
        lines: within.lines.start.saturating_sub(gap)..within.lines.end + gap,
    });
    let backdrop = |(at, Rgb(channels)): (usize, Rgb)| match position(at) {
        position if holds(&outer, position) && !holds(&inner, position) => OUTLINE,
        _ if is_ignored(at) => IGNORED,
        _ => Rgb([channels.iter().map(|level| level / 8).sum(); 3]),
    };
    let mut colours: Vec<_> = now.colours().enumerate().map(backdrop).collect();
    for &at in &changed {
        colours[at] = CHANGED;
    }
    let diff = Picture::true_colour(width, height, colours)?;
    Ok(Some(Difference::Pixels { count: changed.len(), within, diff }))
}

impl Difference {
    pub(super) fn diff(&self) -> Option<&Picture> {
        match self {
            Self::Size { .. } => None,
            Self::Pixels { diff, .. } => Some(diff),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size { golden, now } => {
                write!(f, "it is {}x{}, and the golden {}x{}", now.0, now.1, golden.0, golden.1)
            }
            Self::Pixels { count: 1, within, .. } => {
                write!(f, "1 pixel differs, at {},{}", within.columns.start, within.lines.start)
            }
            Self::Pixels { count, within: Area { columns, lines }, .. } => write!(
                f,
                "{} differ, from {},{} to {},{}",
                counted(*count, "pixel"),
                columns.start,
                lines.start,
                columns.end - 1,
                lines.end - 1
            ),
        }
    }
}
