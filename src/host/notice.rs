//! A few words that a window shows for a moment, such as the name of the card just chosen. They pass
//! through no card, and are in no screenshot.

use std::time::{Duration, Instant};

use anyhow::Result;
use rheum_engine::font::Font;
use rheum_video::{Picture, Rgb};

use super::decoration::tube_corner;
use rheum_frontend::export::RgbCanvas;
use rheum_frontend::export::{PANEL, text_scale};

const TIME_ON_SHOW: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Notice(Option<(String, Instant)>);

impl Notice {
    pub(super) fn show(&mut self, text: impl Into<String>) {
        self.0 = Some((text.into(), Instant::now()));
    }

    /// Takes the notice away if its time is up, and returns whether it did.
    pub(super) fn expire(&mut self) -> bool {
        self.0.take_if(|(_, since)| since.elapsed() >= TIME_ON_SHOW).is_some()
    }

    /// Draws it in the tube's top left corner, which a game's menu leaves clear.
    pub(super) fn draw_over(&self, window: Picture) -> Result<Picture> {
        let Some((text, _)) = &self.0 else { return Ok(window) };
        let mut canvas = RgbCanvas::of(&window);
        let ((left, top), scale) = (tube_corner(canvas.size()), text_scale(window.height()));
        let margin = 3 * scale;
        let room = window.width().saturating_sub(2 * (left + margin)) / scale;
        for (row, line) in Font::builtin().wrap(text, room as i32).iter().enumerate() {
            let (width, height) = RgbCanvas::measure(line, scale);
            let y = top + row * (height + 2 * scale);
            canvas.fill(left..left + width + 2 * margin, y..y + height + 2 * scale, PANEL);
            canvas.write(line, (left + margin, y + scale), scale, Rgb::WHITE);
        }
        canvas.into_picture()
    }
}
