//! A screen that is divided between two video modes.

use anyhow::Result;
use rheum_video::{Picture, Rgb};

use super::direction::Direction;
use crate::export::{PANEL, RgbCanvas, text_scale};

const PARTS: usize = 640;
const PARTS_IN_STEP: usize = PARTS / 20;

/// Where the screen is divided, in 640ths of its width.
#[derive(Clone, Copy)]
pub struct Split(usize);

impl Split {
    pub const MIDDLE: Self = Self(PARTS / 2);

    /// `share` runs from 0 to 1.
    pub fn at(share: f64) -> Self {
        Self((share * PARTS as f64) as usize)
    }

    #[must_use]
    pub fn moved(self, direction: Direction) -> Self {
        Self(match direction {
            Direction::Next => PARTS.min(self.0 + PARTS_IN_STEP),
            Direction::Previous => self.0.saturating_sub(PARTS_IN_STEP),
        })
    }

    /// Joins two pictures of one size, and writes each side's name beside the line between them.
    pub fn draw(self, [left, right]: [(Picture, &str); 2]) -> Result<Picture> {
        let (width, height) = (right.0.width(), right.0.height());
        let (split, scale) = (self.0 * width / PARTS, text_scale(height));
        let mut canvas = RgbCanvas::of(&right.0);
        canvas.paste(&left.0, 0..split, (0, 0));
        for (name, is_left) in [(left.1, true), (right.1, false)] {
            let (length, line) = RgbCanvas::measure(name, scale);
            let x = if is_left { split.saturating_sub(length + 4 * scale) } else { split + 2 };
            canvas.fill(x..x + length + 4 * scale, 0..line + scale, PANEL);
            canvas.write(name, (x + 2 * scale, 0), scale, Rgb::WHITE);
        }
        canvas.fill(split..split + 2, 0..height, Rgb::WHITE);
        canvas.into_picture()
    }
}

/// The index of the mode to put beside `current` when the user has seen no other yet.
pub fn first_partner(current: usize, names: &[&str]) -> usize {
    let index_of = |wanted| names.iter().position(|it| *it == wanted);
    let contrasts = ["vga", "cga"].into_iter().filter_map(index_of).chain(0..names.len());
    contrasts.into_iter().find(|&it| it != current).unwrap_or(current)
}
