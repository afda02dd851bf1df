//! A true-colour surface on which to lay out pictures and labels.

use std::ops::Range;

use anyhow::Result;
use rheum_video::{Picture, Rgb};

use rheum_engine::font::Font;

/// The background of bands, menus and the list of keys.
pub const PANEL: Rgb = Rgb::from_hex(0x10_1018);

/// How many times the built-in font is enlarged in a window of this height.
pub fn text_scale(height: usize) -> usize {
    (height / 300).max(1)
}

/// A true-colour picture that can be drawn on. All drawing is clipped to its edges.
pub struct RgbCanvas {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

impl RgbCanvas {
    pub fn new(width: usize, height: usize, colour: Rgb) -> Self {
        Self { width, height, pixels: vec![colour; width * height] }
    }

    pub fn of(picture: &Picture) -> Self {
        Self {
            width: picture.width(),
            height: picture.height(),
            pixels: picture.colours().collect(),
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    pub fn fill(&mut self, columns: Range<usize>, lines: Range<usize>, colour: Rgb) {
        self.lines_of(columns, lines).for_each(|line| line.fill(colour));
    }

    /// Blends a colour over a rectangle, with an opacity of `percent`.
    pub fn tint(&mut self, columns: Range<usize>, lines: Range<usize>, colour: Rgb, percent: u16) {
        for pixel in self.lines_of(columns, lines).flatten() {
            for (level, over) in pixel.0.iter_mut().zip(colour.0) {
                *level =
                    ((u16::from(*level) * (100 - percent) + u16::from(over) * percent) / 100) as u8;
            }
        }
    }

    fn lines_of(
        &mut self,
        columns: Range<usize>,
        lines: Range<usize>,
    ) -> impl Iterator<Item = &mut [Rgb]> {
        let columns = columns.start.min(columns.end).min(self.width)..columns.end.min(self.width);
        let lines = self.pixels.chunks_mut(self.width).take(lines.end).skip(lines.start);
        lines.map(move |line| &mut line[columns.clone()])
    }

    /// Copies some `columns` of a picture whose top left corner is at `left`, `top`.
    pub fn paste(&mut self, picture: &Picture, columns: Range<usize>, (left, top): (usize, usize)) {
        let lines = self.pixels.chunks_mut(self.width).skip(top).take(picture.height());
        for (y, line) in lines.enumerate() {
            for (pixel, x) in line.iter_mut().skip(left + columns.start).zip(columns.clone()) {
                *pixel = picture.rgb_at(x, y);
            }
        }
    }

    /// Writes a line in the built-in font, with its pixels `scale` times as large.
    pub fn write(&mut self, text: &str, (left, top): (usize, usize), scale: usize, colour: Rgb) {
        for (x, y) in Font::builtin().ink(text) {
            let scaled =
                |from: usize, by: i32| from.checked_add_signed(by as isize * scale as isize);
            if let Some((x, y)) = scaled(left, x).zip(scaled(top, y)) {
                self.fill(x..x + scale, y..y + scale, colour);
            }
        }
    }

    /// The size of a line as [`RgbCanvas::write`] writes it.
    pub fn measure(text: &str, scale: usize) -> (usize, usize) {
        let font = Font::builtin();
        (font.width_of(text) as usize * scale, font.line_height() as usize * scale)
    }

    pub fn into_picture(self) -> Result<Picture> {
        Ok(Picture::true_colour(self.width, self.height, self.pixels)?)
    }
}
