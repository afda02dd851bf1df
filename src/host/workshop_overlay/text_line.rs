//! A line of text that is being typed.

use rheum_frontend::controls::{Key, KeyPress, NamedKey};
use rheum_video::Rgb;

use super::pen::{Pen, fill};
use rheum_engine::game::{Point, Rect};
use rheum_frontend::export::RgbCanvas;

const SELECTED: Rgb = Rgb::from_hex(0x30_50A0);

#[derive(Default)]
pub(super) struct TextLine {
    /// The text before the cursor.
    pub(super) before: String,
    after: String,
    /// Whether typing replaces the whole text.
    is_selected: bool,
}

impl TextLine {
    pub(super) fn of(text: String) -> Self {
        Self { before: text, ..Self::default() }
    }

    pub(super) fn selected(text: String) -> Self {
        Self { is_selected: true, ..Self::of(text) }
    }

    pub(super) fn text(&self) -> String {
        [&*self.before, &self.after].concat()
    }

    pub(super) fn press(&mut self, press: &KeyPress) {
        let Self { before, after, is_selected } = self;
        let erases = matches!(press.key, Key::Named(NamedKey::Backspace | NamedKey::Delete));
        if press.key == Key::Other && press.text.is_empty() {
            return;
        }
        if std::mem::take(is_selected) && (erases || !press.text.is_empty()) {
            before.clear();
        }
        match press.key.as_ref() {
            Key::Character("u") if press.is_control => before.clear(),
            _ if !press.text.is_empty() => before.push_str(&press.text),
            Key::Named(NamedKey::Backspace) => _ = before.pop(),
            Key::Named(NamedKey::Delete) if !after.is_empty() => _ = after.remove(0),
            Key::Named(NamedKey::ArrowLeft) => {
                before.pop().into_iter().for_each(|it| after.insert(0, it));
            }
            Key::Named(NamedKey::ArrowRight) if !after.is_empty() => before.push(after.remove(0)),
            Key::Named(NamedKey::Home) => after.insert_str(0, &std::mem::take(before)),
            Key::Named(NamedKey::End) => before.push_str(&std::mem::take(after)),
            _ => {}
        }
    }

    /// A long line slides left, to keep the cursor in view.
    pub(super) fn draw(
        &self,
        canvas: &mut RgbCanvas,
        pen: Pen,
        corner: Point,
        width: i32,
        colour: Rgb,
    ) {
        let mut ends = self.before.char_indices().map(|(at, _)| &self.before[at..]);
        let before = ends.find(|end| pen.width_of(end) < width - pen.scale).unwrap_or_default();
        let cursor = corner + Point::new(pen.width_of(before), 0);
        if self.is_selected {
            fill(
                canvas,
                Rect { start: corner, end: cursor + Point::new(0, pen.line_height()) },
                SELECTED,
            );
        }
        pen.write(canvas, before, corner, width, colour);
        pen.write(canvas, &self.after, cursor, width - pen.width_of(before), colour);
        fill(canvas, Rect::sized(cursor, Point::new(pen.scale, pen.line_height())), Rgb::WHITE);
    }
}
