//! Draws the world. Drawing changes nothing in it.

use std::sync::Arc;

use rheum_video::{Marking, Rgb, Rgbi};

use crate::game::{Bitmap, Colour, Media, Name, Point, Rect, Scenery};
use crate::world::World;
use crate::world::render::canvas::{Canvas, Ink, Sprite};
use crate::world::ui::panel::target_at;
use crate::world::ui::sentence::{PendingAction, Sentence};

/// Where a carried thing hangs from the pointer while it is being used on another.
const HELD_OFFSET: Point = Point::new(4, 4);

/// A colour with no level as high as this is nearer to black than to any other EGA colour.
const DARKEST_TEXT_LEVEL: u8 = 0x58;

impl World {
    /// The whole screen, drawn afresh.
    pub fn frame(&self) -> rheum_video::Frame {
        Canvas::picture(self.palette(), |canvas| {
            self.draw(canvas);
            self.draw_cursor(canvas, None);
        })
    }

    /// The pictures and costumes in the version that is being drawn.
    pub(in crate::world) fn shown_media(&self) -> &Media {
        &self.game.art(self.art_kind).media
    }

    /// The room on show in the version that is being drawn.
    pub(in crate::world) fn shown_scenery(&self) -> &Arc<Scenery> {
        self.game.art(self.art_kind).scenery(self.story.room.as_ref())
    }

    /// Draws all but the cursor, in the entries of [`World::palette`].
    pub fn draw(&self, canvas: &mut Canvas) {
        let (interface, screen) = (self.interface(), self.game.program.screen());
        let is_lit = !self.has_words_in_dark();
        let has_panel =
            is_lit && (self.has_control() || self.is_typing()) || self.choosing().is_some();
        canvas.resize(screen.end);
        canvas.fill(
            screen,
            if has_panel { self.entry(interface.colours.paper) } else { 0 },
            Marking::Art,
        );
        let things = self.things_on_show();
        match self.film_frame() {
            None if is_lit => {
                self.draw_room(canvas, &things);
                self.draw_wipe(canvas);
            }
            film => {
                canvas.fill(interface.view, 0, Marking::Art);
                if let Some((film, frame)) = film {
                    canvas.show_film(film, frame, if is_lit { self.film_lines() } else { 0 });
                }
            }
        }
        let targets = self.targets_among(&things);
        let hot = target_at(&targets, self.pointer()).filter(|_| !self.is_typing());
        if has_panel && self.choosing().is_none() {
            self.draw_interface(canvas, hot);
        }
        // What a script has shown stays through a cut-scene, though it cannot be clicked.
        if has_panel || is_lit && self.film().is_none() {
            self.draw_shown_panels(canvas, hot);
        }
        if is_lit {
            self.draw_captions(canvas, None, Point::default());
        }
        if self.choosing().is_some() {
            self.draw_choices(canvas, &targets, hot);
        }
        self.draw_speeches(canvas);
    }

    /// The entry of the room's palette that shows a colour best and does not cycle.
    pub fn entry(&self, colour: Colour) -> u8 {
        self.shown_scenery().palette.entry(colour.into())
    }

    /// The entries for text of a colour. Text has a black outline. What is too dark to show against
    /// that is black, with a white one.
    pub fn ink(&self, colour: Colour) -> Ink {
        let [black, white] = [Rgb::BLACK, Rgb::WHITE].map(|it| self.entry(it.into()));
        let is_dark = colour.0.iter().all(|&level| level < DARKEST_TEXT_LEVEL)
            && colour != Rgbi::DarkGrey.rgb().into();
        if is_dark {
            Ink { entry: black, outline: white }
        } else {
            Ink { entry: self.entry(colour), outline: black }
        }
    }

    /// What a click on `hot` would do; or with nothing there, what the player is on their way to do.
    pub(in crate::world) fn sentence_line(&self, hot: Option<&Name>) -> String {
        let verb = self.activity.controls.verb.as_ref();
        match (&self.activity.controls.pending_action, self.held()) {
            (_, Some(first)) => {
                self.sentence_in_words(verb, Some(first), true, hot.filter(|&it| it != first))
            }
            (Some(PendingAction::Sentence { sentence, target, .. }), _)
                if verb.is_none() && hot.is_none_or(|it| it == target) =>
            {
                let Sentence { verb, first, second } = sentence;
                self.sentence_in_words(Some(verb), Some(first), second.is_some(), second.as_ref())
            }
            _ => self.sentence_in_words(self.verb_for(hot).as_ref(), hot, false, None),
        }
    }

    /// Draws the cursor at a menu's pointer; or at the world's own, if there is anything to click.
    pub(crate) fn draw_cursor(&self, canvas: &mut Canvas, in_menu: Option<Point>) {
        let screen = self.game.program.screen();
        let is_wanted = self.has_control() && !self.is_typing() || self.choosing().is_some();
        let Some(pointer) = in_menu.or(is_wanted.then(|| self.pointer())) else { return };
        if let Some(icon) =
            self.held().and_then(|first| self.thing(first).icon()).filter(|_| in_menu.is_none())
        {
            canvas.draw_sprite(
                Sprite::new(icon, pointer + HELD_OFFSET, screen),
                self.shown_scenery(),
            );
        }
        let program = &self.game.program;
        let of_verb = self
            .activity
            .controls
            .verb
            .as_ref()
            .and_then(|verb| program.verbs.get(verb)?.cursor.as_ref());
        let name = self.story.cursor.as_ref().or(of_verb).or(self.interface().cursor.as_ref());
        let cursor = name.and_then(|name| program.cursors.get(name));
        if let Some((picture, hot_spot)) =
            cursor.and_then(|it| Some((self.shown_media().picture(it.picture?), it.hot_spot)))
        {
            let corner = pointer - hot_spot.unwrap_or(picture.bounds().centre());
            if self.has_few_inks {
                self.draw_plate_of(canvas, picture, corner);
            }
            canvas.draw_sprite(
                Sprite { marking: Marking::Solid, ..Sprite::new(picture, corner, screen) },
                self.shown_scenery(),
            );
        } else {
            let cross = self.font();
            let corner = pointer - Point::new(cross.width_of("+") / 2, cross.line_height() / 2);
            canvas.write(cross, "+", corner, self.ink(Rgb::WHITE.into()), screen);
        }
    }

    /// Blacks out the pixels round a picture, since in a dither a thin outline is lost.
    fn draw_plate_of(&self, canvas: &mut Canvas, picture: &Bitmap, corner: Point) {
        let (program, black) = (&self.game.program, self.entry(Rgb::BLACK.into()));
        let reach = Point::new(2, 1) * program.zoom();
        for y in 0..picture.size.y {
            let line = picture.line(y as usize);
            let ends =
                line.iter().position(Option::is_some).zip(line.iter().rposition(Option::is_some));
            let Some((first, last)) = ends else { continue };
            let [first, last] = [first, last].map(|x| corner + Point::new(x as i32, y));
            let plate = Rect::spanning(first - reach, last + reach).within(program.screen());
            canvas.fill(plate, black, Marking::Solid);
        }
    }
}
