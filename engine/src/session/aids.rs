//! What a session draws for a person at the screen, and leaves out of tests and recordings.

use super::menu;
use crate::game::layout::MenuWord;
use crate::game::{Point, Rect, TICKS_PER_SECOND};
use crate::world::{Canvas, World};

const NOTICE_TICKS: u32 = 2 * TICKS_PER_SECOND as u32;

#[derive(Default)]
pub(super) struct Aids {
    /// Whether every thing that can be clicked is marked.
    pub(super) shows_hot_spots: bool,
    /// Some words, and for how many more ticks they are shown.
    notice: Option<(MenuWord, u32)>,
}

impl Aids {
    pub(super) fn announce(&mut self, word: MenuWord) {
        self.notice = Some((word, NOTICE_TICKS));
    }

    pub(super) fn count_tick(&mut self) {
        self.notice = self.notice.and_then(|(word, ticks)| Some((word, ticks.checked_sub(1)?)));
    }

    /// The menu's button, if `pointer` is on it.
    pub(super) fn button_at(world: &World, pointer: Point) -> Option<Rect> {
        world.menu_button().filter(|it| it.contains(pointer))
    }

    /// Draws what goes under the cursor.
    pub(super) fn draw(&self, world: &World, canvas: &mut Canvas) {
        let (program, pointer) = (&world.game().program, world.pointer());
        // A cut-scene is left clear until the pointer comes to the button's place.
        let is_pointed_at = Self::button_at(world, pointer).is_some();
        if let Some(area) = world.menu_button().filter(|_| is_pointed_at || !world.is_watching()) {
            world.draw_menu_button(canvas, area, is_pointed_at);
        }
        if self.shows_hot_spots {
            world.draw_hot_spots(canvas);
        }
        if let Some((word, _)) = self.notice {
            let font = world.font_for(program.menu.font.as_ref());
            let centre = Point::new(program.screen().centre().x, 0);
            world.draw_tag(canvas, font, &menu::word(world, word), centre);
        }
        if !is_pointed_at {
            world.draw_cursor_mark(canvas);
        }
    }
}
