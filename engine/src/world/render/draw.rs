//! Draws the world. Drawing changes nothing in it.

use std::sync::Arc;

use rheum_video::{Marking, Rgb, Rgbi};

use crate::game::layout::ButtonAction;
use crate::game::{Colour, Name, Point, Rect, Scenery};
use crate::translation::Role;
use crate::world::World;
use crate::world::render::canvas::{Canvas, Colouring, Ink, Sprite};
use crate::world::sim::things::ThingView;
use crate::world::ui::panel::{Target, target_at};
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

    /// Draws all but the cursor, in the entries of [`World::palette`].
    pub fn draw(&self, canvas: &mut Canvas) {
        let (interface, scenery) = (self.interface(), self.scenery());
        let is_lit = !self.is_caption();
        let has_panel = is_lit && self.has_control() || self.choosing().is_some();
        canvas.fill(
            Rect::SCREEN,
            if has_panel { self.entry(interface.colours.paper) } else { 0 },
            Marking::Art,
        );
        canvas.fill(interface.view, 0, Marking::Art);
        let things = self.things_on_show();
        if let Some((film, frame)) = self.film_frame() {
            canvas.show_film(film, frame, if is_lit { self.film_lines() } else { 0 });
        } else if is_lit {
            let offset = self.room_offset();
            canvas.show_background(scenery, offset, interface.view);
            for &thing in &things {
                Self::draw_thing(canvas, thing, scenery, offset, interface.view);
            }
        }
        let targets = self.targets_among(&things);
        let hot = target_at(&targets, self.pointer());
        if self.choosing().is_some() {
            self.draw_choices(canvas, &targets, hot);
        } else if has_panel {
            self.draw_panel(canvas, &targets, hot);
        }
        self.draw_speeches(canvas);
    }

    /// The entry of the room's palette that shows a colour best and does not cycle.
    pub fn entry(&self, colour: Colour) -> u8 {
        self.scenery().palette.entry(colour.into())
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

    fn draw_thing(
        canvas: &mut Canvas,
        thing: ThingView,
        scenery: &Arc<Scenery>,
        offset: Point,
        view: Rect,
    ) {
        let picture = thing.picture().zip(thing.picture_area()).map(|(picture, area)| Sprite {
            colouring: Colouring::Scenery,
            ..Sprite::new(picture, area.start + offset, view)
        });
        for sprite in picture.into_iter().chain(thing.figure_sprite(offset, view)) {
            canvas.draw_sprite(
                Sprite { behind: (thing.masks_over(scenery), offset), ..sprite },
                scenery,
            );
        }
    }

    fn text_ink(&self, is_lit: bool) -> Ink {
        let colours = self.interface().colours;
        self.ink(if is_lit { colours.highlight } else { colours.text })
    }

    fn draw_choices(&self, canvas: &mut Canvas, targets: &[(Target, Rect)], hot: Option<&Target>) {
        let list = self.choice_list();
        canvas.fill(list.area, self.entry(self.interface().colours.paper), Marking::Art);
        for (line, row) in list.lines_on_show() {
            let is_lit = hot == Some(&Target::Choice(line.choice));
            let size = Point::new(self.font().width_of(&line.text) + 2, row.size().y);
            let area = Rect::sized(row.start + Point::new(1 + line.indent, 0), size);
            canvas.label(self.font(), &line.text, area, self.text_ink(is_lit), is_lit);
        }
        for (target, area) in targets {
            if let Target::ChoiceScroll(rows) = target {
                let is_lit = hot == Some(target);
                canvas.label(
                    self.font(),
                    if *rows < 0 { "↑" } else { "↓" },
                    *area,
                    self.text_ink(is_lit),
                    is_lit,
                );
            }
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, targets: &[(Target, Rect)], hot: Option<&Target>) {
        let (interface, program, media) = (self.interface(), &self.game.program, &self.game.media);
        if let Some((picture, corner)) = interface.backdrop {
            canvas.draw_sprite(
                Sprite::new(media.picture(picture), corner, Rect::SCREEN),
                self.scenery(),
            );
        }
        let hot_thing = match hot {
            Some(Target::Thing(thing) | Target::Item(thing)) => Some(thing),
            _ => None,
        };
        // As in the games of the time, the verb that a right click would use is lit.
        let lit_verb = self
            .activity
            .controls
            .verb
            .clone()
            .or_else(|| self.verb_of(&interface.right_click, hot_thing?));
        for (target, area) in targets {
            let (picture, label, is_chosen) = match target {
                Target::Button(index) => {
                    let button = &interface.buttons[*index];
                    let verb = if let ButtonAction::Verb(verb) = &button.action {
                        Some(verb)
                    } else {
                        None
                    };
                    let label = button.label.or_else(|| Some(program.verbs.get(verb?)?.label));
                    (
                        button.picture.map(|it| media.picture(it)),
                        label.map(|it| self.translate(program.text(it), &Role::Button)),
                        verb.is_some() && verb == lit_verb.as_ref(),
                    )
                }
                Target::Item(item) => (
                    self.thing(item).icon(),
                    Some(self.shown_label(item)),
                    self.held() == Some(item),
                ),
                _ => continue,
            };
            let is_lit = is_chosen || hot == Some(target);
            if let Some(picture) = picture {
                canvas.draw_sprite(Sprite::centred(picture, *area), self.scenery());
                if is_lit {
                    canvas.border(*area, self.text_ink(true).entry);
                }
            } else {
                canvas.label(
                    self.font(),
                    &label.unwrap_or_default(),
                    self.fit_to_font(*area),
                    self.text_ink(is_lit),
                    is_lit,
                );
            }
        }
        if let Some(area) = interface.sentence_line {
            canvas.label(
                self.font(),
                &self.sentence_line(hot_thing),
                self.fit_to_font(area),
                self.ink(interface.colours.sentence),
                false,
            );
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
        let is_wanted = self.has_control() || self.choosing().is_some();
        let Some(pointer) = in_menu.or(is_wanted.then(|| self.pointer())) else { return };
        if let Some(icon) =
            self.held().and_then(|first| self.thing(first).icon()).filter(|_| in_menu.is_none())
        {
            canvas.draw_sprite(
                Sprite::new(icon, pointer + HELD_OFFSET, Rect::SCREEN),
                self.scenery(),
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
            cursor.and_then(|it| Some((self.game.media.picture(it.picture?), it.hot_spot)))
        {
            let corner = pointer - hot_spot.unwrap_or(picture.bounds().centre());
            canvas.draw_sprite(
                Sprite { marking: Marking::Solid, ..Sprite::new(picture, corner, Rect::SCREEN) },
                self.scenery(),
            );
        } else {
            let cross = self.font();
            let corner = pointer - Point::new(cross.width_of("+") / 2, cross.line_height() / 2);
            canvas.write(cross, "+", corner, self.ink(Rgb::WHITE.into()), Rect::SCREEN);
        }
    }
}

impl ThingView<'_> {
    /// The numbers of the masks that the thing is behind.
    fn masks_over(self, scenery: &Scenery) -> Vec<u8> {
        if scenery.masks.is_empty() {
            return Vec::new();
        }
        if let Some(numbers) = self.walk_box().and_then(|(_, walk_box)| walk_box.behind.as_ref()) {
            return numbers.clone();
        }
        let Some(line) = self.baseline() else { return Vec::new() };
        scenery.masks.iter().filter(|mask| line < mask.baseline).map(|mask| mask.number).collect()
    }

    /// The sprite of the thing's costume, `offset` from its place in the room.
    pub(in crate::world) fn figure_sprite(self, offset: Point, clip: Rect) -> Option<Sprite> {
        let figure = self.figure()?;
        Some(Sprite {
            area: figure.area.moved(offset),
            is_mirrored: figure.is_mirrored,
            colouring: Colouring::Shared(self.changes.recolours.clone()),
            ..Sprite::new(&figure.cel.bitmap, offset, clip)
        })
    }
}
