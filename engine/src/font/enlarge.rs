//! rheum's own font for a screen of 640x480.
//!
//! It has the shape that the usual one has on a tube, whose pixels are taller than wide. Each column
//! is enlarged, and the rows take two lines and three in turn, so that level strokes get two.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{Font, Glyph, Ink};
use crate::game::Point;

/// The row of the usual font at which capitals begin.
const CAPITALS_ROW: i32 = 3;
/// By the line on which capitals would begin, modulo 12: how far to move them so that each row is
/// most of one line of the 200 that the screen may be reduced to.
const SHIFTS: [i32; 12] = [0, -1, 0, -1, 1, 0, 1, 0, -1, -2, 2, 1];

impl Font {
    /// The built-in font for a screen whose pixels are `zoom` times as fine as the usual ones.
    pub fn builtin_at(zoom: i32) -> &'static Self {
        static LARGE: LazyLock<Font> = LazyLock::new(|| {
            let small = Font::builtin();
            let glyphs = small.glyphs.iter().map(|(&character, Glyph { advance, pixels })| {
                Ok((character, Glyph { advance: 2 * advance, pixels: enlarged(pixels) }))
            });
            let large =
                Font::new(top_of(small.line_height), glyphs).expect("a test makes this font");
            Font { outline: 2, ..large }
        });
        if zoom > 1 { &LARGE } else { Self::builtin() }
    }

    /// The corner near `corner` at which a line of this font keeps every stroke on a mode with
    /// fewer dots. Only the large font is moved.
    pub(crate) fn aligned(&self, corner: Point) -> Point {
        if self.outline == 1 {
            return corner;
        }
        let phase = (corner.y + top_of(CAPITALS_ROW)).rem_euclid(SHIFTS.len() as i32);
        Point::new(corner.x & !1, corner.y + SHIFTS[phase as usize])
    }
}

/// The first line of the large font that stands for a row of the usual one.
fn top_of(row: i32) -> i32 {
    (5 * row + 1).div_euclid(2)
}

/// Enlarges a glyph, and rounds its curves by filling the inner corner of each diagonal step.
fn enlarged(pixels: &Ink) -> Ink {
    let inked: BTreeSet<_> = pixels.iter().copied().collect();
    let has = |x, y| inked.contains(&(x, y));
    let mut large = BTreeSet::new();
    for &(x, y) in pixels {
        large
            .extend((top_of(y)..top_of(y + 1)).flat_map(|line| [(2 * x, line), (2 * x + 1, line)]));
        for (across, down) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
            // Where a stroke leaves a stem that goes on, the corner stays square.
            let is_square = has(x, y + 2 * down) && !has(x + across, y + 2 * down);
            let is_step = has(x + across, y + down) && !has(x + across, y) && !is_square;
            if is_step && !has(x + across, y - down) && !has(x + 2 * across, y) {
                let column = if across < 0 { 2 * x - 1 } else { 2 * x + 2 };
                large.insert((column, if down < 0 { top_of(y) } else { top_of(y + 1) - 1 }));
            }
        }
    }
    large.into_iter().collect()
}
