//! Draws the texts that stay on the screen.

use rheum_video::Rgb;

use crate::game::layout::Alignment;
use crate::game::{Name, Point};
use crate::translation::Role;
use crate::world::World;
use crate::world::render::canvas::Canvas;
use crate::world::sim::tween::Quantity;

/// The mark after a text that is being typed is shown, and hidden, for this many ticks in turn.
const BLINK_TICKS: u64 = 20;
/// What a caption's lines leave free of the screen's width, unless it gives its own.
const MARGIN: i32 = 8;

impl World {
    /// Draws the captions of a panel that has moved by `offset`, or else those of no panel.
    pub(super) fn draw_captions(&self, canvas: &mut Canvas, panel: Option<&Name>, offset: Point) {
        let screen = self.game.program.screen();
        for (name, caption) in &self.game.program.captions {
            if caption.panel.as_ref() != panel
                || caption.room.is_some() && caption.room != self.story.room
            {
                continue;
            }
            let is_typed = self.typing().is_some_and(|(_, caption, _)| caption == name);
            let text = self.caption_text(name);
            let text =
                if is_typed { text.to_string() } else { self.translate(&text, &Role::Caption) };
            let font = self.font_for(self.caption_font(name));
            let colour = self.story.captions.get(name).and_then(|it| it.colour).or(caption.colour);
            let ink = self.ink(colour.unwrap_or(Rgb::WHITE.into()));
            let lines = font.wrap(&text, caption.width.unwrap_or(screen.end.x - MARGIN));
            let top = self.caption_position(name) + offset;
            let quantity = Quantity::Caption(name.clone());
            let is_moving = self.activity.tweens.iter().any(|it| it.quantity == quantity);
            let placed = lines.iter().enumerate().map(|(row, line)| {
                let width = font.width_of(line);
                let before = match caption.alignment {
                    Alignment::Left => 0,
                    Alignment::Center => width / 2,
                    Alignment::Right => width - 1,
                };
                let corner = top + Point::new(-before, row as i32 * font.line_height());
                (&line[..], if is_moving { corner } else { font.aligned(corner) })
            });
            if panel.is_none() {
                self.draw_bands(canvas, font, placed.clone(), ink);
            }
            for (row, (line, corner)) in placed.enumerate() {
                let is_in_sight = (-font.line_height()..=screen.end.y).contains(&corner.y);
                if is_in_sight && !line.is_empty() {
                    canvas.write(font, line, corner, ink, screen);
                }
                let is_marked = is_typed && (self.activity.tick / BLINK_TICKS).is_multiple_of(2);
                if is_marked && row + 1 == lines.len() {
                    let spaces = font.width_of(&text[text.trim_end_matches(' ').len()..]);
                    canvas.write(
                        font,
                        "_",
                        corner + Point::new(font.width_of(line) + spaces, 0),
                        ink,
                        screen,
                    );
                }
            }
        }
    }
}
