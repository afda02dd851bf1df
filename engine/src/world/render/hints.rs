//! What shows a player where there is something to click. No golden has any of it.

use std::sync::Arc;

use rheum_video::{Marking, Rgb, Rgbi};

use crate::font::Font;
use crate::game::layout::ButtonAction;
use crate::game::{Bitmap, Name, Point, Rect};
use crate::world::render::canvas::{Canvas, Sprite};
use crate::world::ui::panel::{Target, spot_on, target_at};
use crate::world::{Sentence, World};

/// How far from the pointer the corners are that show a thing, and an exit's arrow.
const MARK_DISTANCE: i32 = 8;
const MENU_BUTTON_SIZE: Point = Point::new(14, 11);

impl World {
    /// Whether a click on a thing may lead to another room.
    pub(crate) fn is_exit(&self, thing: &Name) -> bool {
        let sentence = |verb| Sentence { verb, first: thing.clone(), second: None };
        let verb = self.verb_for(Some(thing)).filter(|_| self.held().is_none());
        let answer = verb.and_then(|verb| self.answer_to(&sentence(verb)));
        answer.is_some_and(|it| self.game.program.may_leave_room(it))
    }

    /// The way that an exit at a pixel of the screen seems to lead.
    fn way_out(&self, at: Point) -> (&'static str, Point) {
        let view = self.interface().view;
        let (inward, margin) = (at - view.start, Point::new(view.size().x / 8, view.size().y / 10));
        match () {
            () if inward.x < margin.x => ("←", Point::new(-1, 0)),
            () if at.x >= view.end.x - margin.x => ("→", Point::new(1, 0)),
            () if at.y >= view.end.y - margin.y => ("↓", Point::new(0, 1)),
            () => ("↑", Point::new(0, -1)),
        }
    }

    /// Where some words lie if they are centred on a pixel and kept on the screen, with room round them.
    fn plate_for(&self, font: &Font, words: &str, centre: Point) -> Rect {
        let size = Point::new(font.width_of(words) + 4 * font.outline(), font.line_height());
        let screen = self.game.program.screen();
        let corners = Rect { end: screen.end - size + Point::new(1, 1), ..screen };
        Rect::sized(corners.nearest(centre - Point::new(size.x / 2, size.y / 2)), size)
            .within(screen)
    }

    /// Writes on black, in the middle of which is `centre`.
    pub(crate) fn draw_tag(&self, canvas: &mut Canvas, font: &Font, words: &str, centre: Point) {
        let (plate, ink) = (self.plate_for(font, words, centre), self.ink(Rgb::WHITE.into()));
        canvas.fill(plate, ink.outline, Marking::Solid);
        canvas.label(font, words, plate, ink, false);
    }

    /// Draws lines with a black edge.
    fn draw_strokes(&self, canvas: &mut Canvas, strokes: &[Rect], colour: Rgb) {
        let (program, ink) = (&self.game.program, self.ink(colour.into()));
        for (entry, edge) in [(ink.outline, program.zoom()), (ink.entry, 0)] {
            for &Rect { start, end } in strokes {
                let area = Rect {
                    start: start - Point::new(edge, edge),
                    end: end + Point::new(edge, edge),
                };
                canvas.fill(area.within(program.screen()), entry, Marking::Solid);
            }
        }
    }

    /// Puts corners round the cursor if it is on a thing, and an arrow beside it on an exit.
    pub(crate) fn draw_cursor_mark(&self, canvas: &mut Canvas) {
        let (pointer, zoom, targets) = (self.pointer(), self.game.program.zoom(), self.targets());
        let Some(Target::Thing(thing)) = target_at(&targets, pointer) else { return };
        if self.is_typing() {
            return;
        }
        if self.is_exit(thing) {
            let (arrow, way) = self.way_out(pointer);
            // At the screen's edge there is room only on the inner side.
            let side = if way.x == 0 { way } else { way * -1 };
            let centre = pointer + side * ((MARK_DISTANCE + 5) * zoom);
            return self.draw_tag(canvas, Font::builtin_at(zoom), arrow, centre);
        }
        if self.thing(thing).is_backdrop() {
            return;
        }
        let corner = |(x, y): (i32, i32)| {
            let at = pointer + Point::new(x, y) * (MARK_DISTANCE * zoom);
            let arm = |along: Point| {
                let Rect { start, end } = Rect::spanning(at, at - along * (3 * zoom));
                Rect { start, end: end + Point::new(zoom - 1, zoom - 1) }
            };
            [Point::new(x, 0), Point::new(0, y)].map(arm)
        };
        let strokes = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(corner);
        self.draw_strokes(canvas, strokes.as_flattened(), Rgbi::Yellow.rgb());
    }

    /// Marks every thing in view that can be clicked, and names those for which there is room.
    pub(crate) fn draw_hot_spots(&self, canvas: &mut Canvas) {
        let (targets, font, zoom) = (self.targets(), self.font(), self.game.program.zoom());
        let spot = |(target, area): &(Target, Rect)| match target {
            Target::Thing(thing) => {
                Some((thing.clone(), spot_on(&targets, target, *area, area.centre())?))
            }
            _ => None,
        };
        let (spots, mut taken): (Vec<_>, Vec<_>) =
            (targets.iter().filter_map(spot).collect(), Vec::new());
        for (thing, at) in &spots {
            let mark = if self.is_exit(thing) { self.way_out(*at).0 } else { "+" };
            taken.push(self.plate_for(Font::builtin_at(zoom), mark, *at));
            self.draw_tag(canvas, Font::builtin_at(zoom), mark, *at);
        }
        for (thing, at) in &spots {
            let (label, step) = (self.shown_label(thing), font.line_height() + zoom);
            let places = [step, -step].map(|it| *at + Point::new(0, it));
            let is_free = |&centre: &Point| {
                let plate = self.plate_for(font, &label, centre);
                plate.end.y <= self.interface().view.end.y
                    && taken.iter().all(|it: &Rect| !it.meets(plate))
            };
            if let Some(centre) = places.into_iter().find(is_free).filter(|_| !label.is_empty()) {
                taken.push(self.plate_for(font, &label, centre));
                self.draw_tag(canvas, font, &label, centre);
            }
        }
    }

    /// Where a button for the menu can go, unless the game shows one of its own. It takes a top corner
    /// in which it hides nothing that can be clicked.
    pub(crate) fn menu_button(&self) -> Option<Rect> {
        let (targets, program) = (self.targets(), &self.game.program);
        let opens_menu = |(target, _): &(Target, Rect)| matches!(target, Target::Button(id) if self.button(id).is_some_and(|it| matches!(it.action, ButtonAction::Menu)));
        let size = MENU_BUTTON_SIZE * program.zoom();
        let corners =
            [program.screen().end.x - size.x, 0].map(|x| Rect::sized(Point::new(x, 0), size));
        let is_clear = |place: &Rect| {
            targets.iter().all(|(target, area)| match target {
                Target::Thing(_) => !place.contains(area.centre()),
                Target::Floor | Target::Outside | Target::Panel(_) => true,
                _ => !place.meets(*area),
            })
        };
        corners.into_iter().find(is_clear).filter(|_| !targets.iter().any(opens_menu))
    }

    pub(crate) fn draw_menu_button(&self, canvas: &mut Canvas, area: Rect, is_lit: bool) {
        let zoom = self.game.program.zoom();
        let bar = |y| Rect::sized(area.start + Point::new(3, y) * zoom, Point::new(8, 1) * zoom);
        canvas.fill(area, self.entry(Rgb::BLACK.into()), Marking::Solid);
        self.draw_strokes(
            canvas,
            &[2, 5, 8].map(bar),
            if is_lit { Rgbi::Yellow.rgb() } else { Rgb::WHITE },
        );
    }

    /// The thing in the room that the pointer is on.
    pub(crate) fn thing_under_pointer(&self) -> Option<Name> {
        match target_at(&self.targets(), self.pointer())? {
            Target::Thing(name) => Some(name.clone()),
            _ => None,
        }
    }

    /// Where the keyboard would put the pointer on a thing in the room, if it can be clicked.
    pub(crate) fn stop_on(&self, thing: &Name) -> Option<Point> {
        let (targets, wanted) = (self.targets(), Target::Thing(thing.clone()));
        let (_, area) = targets.iter().find(|it| it.0 == wanted)?;
        spot_on(&targets, &wanted, *area, area.centre())
    }

    /// Draws a small picture over the world, in the nearest colours that its palette has.
    pub(crate) fn draw_thumbnail(&self, canvas: &mut Canvas, picture: &Arc<Bitmap>, area: Rect) {
        canvas.draw_sprite(Sprite::centred(picture, area), self.shown_scenery());
    }
}
