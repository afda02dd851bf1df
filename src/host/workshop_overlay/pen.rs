//! Rectangles and lines of text, in pixels of the window.

use rheum_video::Rgb;

use rheum_engine::font::Font;
use rheum_engine::game::{Point, Rect};
use rheum_frontend::export::{RgbCanvas, text_scale};

/// The width, in pixels of the font, that a dock's rows need.
const DOCK_WIDTH: usize = 480;

pub(super) fn tint(canvas: &mut RgbCanvas, Rect { start, end }: Rect, colour: Rgb, percent: u16) {
    let [left, right, top, bottom] = [start.x, end.x, start.y, end.y].map(|it| it.max(0) as usize);
    canvas.tint(left..right, top..bottom, colour, percent);
}

pub(super) fn fill(canvas: &mut RgbCanvas, area: Rect, colour: Rgb) {
    tint(canvas, area, colour, 100);
}

/// The built-in font at one size.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) scale: i32,
}

impl Pen {
    /// The pen for the docks of a window.
    pub(super) fn for_window((width, height): (usize, usize)) -> Self {
        Self { scale: text_scale(height).min(width / DOCK_WIDTH).max(1) as i32 }
    }

    pub(super) fn line_height(self) -> i32 {
        Font::builtin().line_height() * self.scale
    }

    pub(super) fn width_of(self, text: &str) -> i32 {
        Font::builtin().width_of(text) * self.scale
    }

    /// Writes as much of a text as fits in `width`.
    pub(super) fn write(
        self,
        canvas: &mut RgbCanvas,
        text: &str,
        corner: Point,
        width: i32,
        colour: Rgb,
    ) {
        let text = Font::builtin().shorten(text, width / self.scale);
        canvas.write(
            &text,
            (corner.x.max(0) as usize, corner.y.max(0) as usize),
            self.scale as usize,
            colour,
        );
    }
}
