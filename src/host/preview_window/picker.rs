//! A menu that lies over the preview until something is chosen from it.

use rheum_video::{Rgb, Rgbi};

use crate::preview::{Effect, Menu};
use rheum_engine::font::Font;
use rheum_engine::game::Name;
use rheum_frontend::controls::Direction;
use rheum_frontend::export::PANEL;
use rheum_frontend::export::RgbCanvas;

const POINTED_AT: Rgb = Rgb::from_hex(0x30_4890);

pub(super) struct Picker {
    menu: Menu,
    selected: usize,
}

impl Picker {
    pub(super) fn new(menu: Menu) -> Self {
        Self { menu, selected: 0 }
    }

    pub(super) fn label(&self) -> &str {
        &self.menu.items[self.selected].label
    }

    pub(super) fn sound(&self) -> Option<&Name> {
        self.menu.items[self.selected].sound.as_ref()
    }

    pub(super) fn move_selection(&mut self, direction: Direction) {
        self.selected = direction.index_after(self.selected, self.menu.items.len());
    }

    /// Goes to the next item whose last word begins with what was typed.
    pub(super) fn seek(&mut self, typed: &str) {
        let items = &self.menu.items;
        let is_meant = |&index: &usize| {
            items[index].label.rsplit(' ').next().is_some_and(|word| word.starts_with(typed))
        };
        let found = (self.selected + 1..items.len()).chain(0..self.selected).find(is_meant);
        self.selected = found.unwrap_or(self.selected);
    }

    pub(super) fn choose(mut self) -> Effect {
        self.menu.items.swap_remove(self.selected).effect
    }

    /// Draws the menu at the bottom left of the `height` lines above the panel, where it hides
    /// least.
    pub(super) fn draw(&self, canvas: &mut RgbCanvas, height: usize, scale: usize) {
        let Menu { title, items } = &self.menu;
        let (line, margin) = (RgbCanvas::measure("", scale).1 + scale, 4 * scale);
        let rows = (height / 3 / line).clamp(1, items.len());
        let first = self.selected.saturating_sub(rows / 2).min(items.len() - rows);
        let title = format!("{title} ({} of {})", self.selected + 1, items.len());
        let texts = items.iter().map(|it| &it.label).chain([&title]);
        let widest = texts.map(|text| RgbCanvas::measure(text, scale).0).max().unwrap_or(0);
        let width = (widest + 2 * margin).min(canvas.size().0);
        let top = height.saturating_sub((rows + 1) * line + margin);
        canvas.fill(0..width, top..height, PANEL);
        let write = |canvas: &mut RgbCanvas, text: &str, y, ink| {
            let room = width.saturating_sub(2 * margin) / scale;
            canvas.write(&Font::builtin().shorten(text, room as i32), (margin, y), scale, ink);
        };
        write(canvas, &title, top + margin / 2, Rgbi::Yellow.rgb());
        for (index, item) in items.iter().enumerate().skip(first).take(rows) {
            let y = top + margin / 2 + (index - first + 1) * line;
            if index == self.selected {
                canvas.fill(0..width, y..y + line, POINTED_AT);
            }
            write(canvas, &item.label, y, Rgb::WHITE);
        }
    }
}
