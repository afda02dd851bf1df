//! The world as it is read in another language.
//!
//! A [`Locale`] is lent to the world only between ticks. Translated choices take other lines than
//! the author's, so it turns what the player does with them into inputs that need no layout.

use rheum_video::Backend;

use crate::font::Font;
use crate::game::{ArtKind, Game, Name, Point, Rect};
use crate::translation::{Code, Language, Role, Setting};
use crate::world::ui::panel::{Target, target_at};
use crate::world::{Input, World};

/// The language that a player reads, and how far they have scrolled its choices.
#[derive(Clone, Copy, Default)]
pub struct Locale {
    language: Option<Code>,
    /// The first line of the translated choices that is on show.
    choice_row: usize,
}

impl Locale {
    /// A locale for a translation, or with `None` for the game's own words.
    pub fn of(language: Option<Code>) -> Self {
        Self { language, choice_row: 0 }
    }
}

/// How a world is drawn for one kind of card. No tick depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rendition {
    /// The version of the art, or `None` for the usual one.
    pub art_kind: Option<ArtKind>,
    /// Whether the card has so few colours that speech and the cursor need black behind them.
    pub has_few_inks: bool,
}

impl Rendition {
    /// How a game is drawn for a video mode.
    pub fn of(game: &Game, backend: &dyn Backend) -> Self {
        Self { art_kind: game.art_kind_for(backend), has_few_inks: backend.mode().inks() <= 4 }
    }
}

impl World {
    /// Lets `look` draw the world in a language. It must not tick it.
    pub fn read_as<T>(&mut self, locale: &mut Locale, look: impl FnOnce(&Self) -> T) -> T {
        if self.choosing().is_none() {
            locale.choice_row = 0;
        }
        self.locale = *locale;
        let seen = look(self);
        self.locale = Locale::default();
        seen
    }

    /// Like [`Self::read_as`], for one kind of card too.
    pub fn seen_as<T>(
        &mut self,
        locale: &mut Locale,
        rendition: Rendition,
        look: impl FnOnce(&Self) -> T,
    ) -> T {
        (self.art_kind, self.has_few_inks) = (rendition.art_kind, rendition.has_few_inks);
        let seen = self.read_as(locale, look);
        (self.art_kind, self.has_few_inks) = (None, false);
        seen
    }

    /// What the world is to be given for the input of a player who sees it in a language.
    /// `pointer` is where the inputs before this one leave the pointer.
    pub(crate) fn interpret(&mut self, locale: &mut Locale, input: Input, pointer: Point) -> Input {
        let is_translated = locale.language.is_some_and(|it| self.game.languages.contains_key(&it));
        if !is_translated || self.choosing().is_none() {
            return input;
        }
        let controls = self.activity.controls.clone();
        (self.locale, self.activity.controls.pointer) = (*locale, pointer);
        self.activity.controls.choice_row = locale.choice_row;
        let is_click = matches!(input.as_click(), Input::Click | Input::RightClick);
        let meant = match target_at(&self.targets(), pointer).filter(|_| is_click) {
            Some(&Target::Choice(index)) => Input::Choose(index),
            Some(&Target::ChoiceScroll(rows)) => self.point_by(Input::Scroll(rows)),
            _ if is_click => Input::NextPage,
            _ if input.only_points() => self.point_by(input),
            _ => input,
        };
        let has_chosen = matches!(meant, Input::Choose(_) | Input::Key('1'..='9'));
        locale.choice_row = if has_chosen { 0 } else { self.activity.controls.choice_row };
        (self.locale, self.activity.controls) = (Locale::default(), controls);
        meant
    }

    fn point_by(&mut self, input: Input) -> Input {
        self.take_input(input);
        Input::PointAt(self.pointer())
    }

    pub(in crate::world) fn first_choice_row(&self) -> usize {
        self.language().map_or(self.activity.controls.choice_row, |_| self.locale.choice_row)
    }

    /// The translation that the world is being drawn in, within [`Self::read_as`].
    pub(crate) fn language(&self) -> Option<&Language> {
        self.game.languages.get(&self.locale.language?)
    }

    /// A text of the game's, as the player is to read it.
    pub(crate) fn translate(&self, text: &str, role: &Role) -> String {
        let setting =
            Setting { role, room: self.story.room.as_ref(), player: self.story.player.as_ref() };
        self.language().map_or_else(|| text.into(), |it| it.translate(text, setting))
    }

    pub(in crate::world) fn shown_label(&self, thing: &Name) -> String {
        self.translate(&self.thing(thing).label(), &Role::Label(thing.clone()))
    }

    /// The language's own font, or else the game's of that name.
    pub(crate) fn font_for(&self, name: Option<&Name>) -> &Font {
        self.language().and_then(|it| it.font.as_ref()).unwrap_or(self.game.font(name))
    }

    /// A label's area, made as tall as the language's font, which the author could not allow for.
    pub(in crate::world) fn fit_to_font(&self, mut area: Rect) -> Rect {
        if let Some(font) = self.language().and_then(|it| it.font.as_ref()) {
            let lack = (font.line_height() - area.size().y).max(0);
            area.start.y -= lack / 2;
            area.end.y += lack - lack / 2;
        }
        area
    }
}
