//! Characters that the font which shows them does not have.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantNames;

use super::finding::{Fault, Finding, listed};
use super::flow::{Datum, Flow, Names, Use};
use super::labels::shown_panels;
use super::subject::{Sort, Subject};
use crate::terminal::counted;
use rheum_engine::font::Coverage;
use rheum_engine::game::layout::MenuWord;
use rheum_engine::game::{Game, Name};
use rheum_engine::translation::Language;
use rheum_engine::world::commands::{Attribute, Text};
use rheum_script as script;

const MAX_NAMED: usize = 8;
/// The libraries label their buttons with these arrows, which few fonts have, so they are not
/// checked.
const ARROWS: [char; 4] = ['←', '↑', '→', '↓'];

/// The fonts that a text may be shown in. `None` is rheum's own.
type Fonts<'a> = BTreeSet<Option<&'a Name>>;

struct GlyphCheck<'a> {
    game: &'a Game,
    flow: &'a Flow<'a>,
    lacking: BTreeMap<(Subject, Coverage, Option<&'a Name>), BTreeSet<char>>,
}

pub(super) fn check(game: &Game, flow: &Flow) -> Vec<Finding> {
    let mut reader = GlyphCheck { game, flow, lacking: BTreeMap::new() };
    reader.read_lines();
    reader.read_panels();
    reader.read_menu();
    reader.read_lua();
    let finding =
        |((subject, coverage, font), characters): ((_, _, Option<&Name>), BTreeSet<_>)| {
            let named = in_words(&characters);
            let font = font.map_or("rheum's own font".into(), |name| format!("the font `{name}`"));
            let (fault, outcome) = match coverage {
                Coverage::Missing => (Fault::MissingGlyph, "a box shows instead"),
                _ => (Fault::BorrowedGlyph, "rheum's own font stands in"),
            };
            let message = format!("{font} lacks {named}, so {outcome}");
            Finding::new(
                fault,
                subject,
                message,
                "use a font that has all of this text, or reword it",
            )
        };
    let translations = game.languages.values().filter_map(|it| check_translation(game, it));
    reader.lacking.into_iter().map(finding).chain(translations).collect()
}

fn all_fonts(game: &Game) -> Fonts<'_> {
    game.program.fonts.keys().map(Some).chain([None]).collect()
}

/// Checks a whole translation. It gets one finding, at the first line at fault, since a language
/// with no font lacks nearly everything.
fn check_translation(game: &Game, language: &Language) -> Option<Finding> {
    let fonts: Vec<_> = match &language.font {
        Some(own) => vec![own],
        None => all_fonts(game).into_iter().map(|name| game.font(name)).collect(),
    };
    let is_missing = |&it: &char| {
        it != '\n' && fonts.iter().all(|font| font.coverage_of(it) == Coverage::Missing)
    };
    let (mut lines, mut characters) = (BTreeSet::new(), BTreeSet::new());
    for (line, words) in language.translations() {
        for character in words.chars().filter(is_missing) {
            lines.insert(line);
            characters.insert(character);
        }
    }
    let subject = Subject::InFile(language.path.clone(), *lines.first()?);
    let (named, count) = (in_words(&characters), counted(lines.len(), "text"));
    let message =
        format!("no font of this language has {named}, so a box shows instead in {count}");
    let help = "name a font that has them as `X-Font`, or reword it";
    Some(Finding::new(Fault::MissingGlyph, subject, message, help))
}

fn in_words(characters: &BTreeSet<char>) -> String {
    let named = characters.iter().take(MAX_NAMED).map(|&it| character_in_words(it));
    let more = characters.len().checked_sub(MAX_NAMED).filter(|&count| count > 0);
    listed(named.chain(more.map(|count| format!("{count} more"))))
}

fn character_in_words(character: char) -> String {
    let code = format!("U+{:04X}", u32::from(character));
    match character {
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        _ if character.is_control() || character.is_whitespace() => code,
        _ => format!("`{character}` ({code})"),
    }
}

impl<'a> GlyphCheck<'a> {
    /// Notes the characters of a text that the fonts lack. Where it is not known which font shows
    /// the text, any that has a character will do.
    fn read(&mut self, text: &str, subject: &Subject, fonts: &Fonts<'a>) {
        for character in text.chars().filter(|&it| it != '\n' && it != ' ') {
            let by_font = fonts.iter().map(|&it| (self.game.font(it).coverage_of(character), it));
            if let Some((coverage, font)) = by_font.min().filter(|it| it.0 != Coverage::Own) {
                self.lacking
                    .entry((subject.clone(), coverage, font))
                    .or_default()
                    .insert(character);
            }
        }
    }

    fn read_label(&mut self, name: &Name, fonts: &Fonts<'a>, shown_at: &Subject) {
        let (program, flow) = (&self.game.program, self.flow);
        let thing = program.things.get(name);
        let subject = thing.map_or(shown_at.clone(), |_| Sort::Thing.named(name));
        self.read(&program.label_of(name), &subject, fonts);
        for datum in flow.writes(Attribute::Label, name).flat_map(|it| it.text().data()) {
            if let Datum::Words(text, subject) = datum {
                self.read(text, subject, fonts);
            }
        }
    }

    fn read_text(&mut self, used: &Use, fonts: &Fonts<'a>) {
        for datum in used.text().data() {
            match datum {
                Datum::Words(text, subject) => self.read(text, subject, fonts),
                Datum::Label(name) => self.read_label(name, fonts, &used.line),
                Datum::Digits => self.read("0123456789", &used.line, fonts),
                _ => {}
            }
        }
    }

    fn interface_fonts(&self, rooms: &Names) -> Fonts<'a> {
        let (game, flow) = (self.game, self.flow);
        // A game may speak before it has any room.
        let no_room = rooms.is_empty().then(Name::default);
        let interfaces = rooms.iter().chain(&no_room).flat_map(|room| flow.interfaces_in(room));
        interfaces.map(|it| game.interface(it).font.as_ref()).collect()
    }

    fn caption_fonts(&self, name: &Name) -> Fonts<'a> {
        match self.game.program.captions.get(name).and_then(|it| it.font.as_ref()) {
            None => self.interface_fonts(self.flow.entered()),
            own => [own].into(),
        }
    }

    fn read_lines(&mut self) {
        let (things, flow) = (&self.game.program.things, self.flow);
        for used in flow.uses() {
            match used.command.text {
                // A label is read where it is shown.
                Text::None | Text::ForAuthor | Text::Label { .. } => continue,
                Text::Caption { caption, .. } => {
                    for name in used.argument(caption).names() {
                        self.read_text(used, &self.caption_fonts(name));
                    }
                    continue;
                }
                Text::Line { .. } | Text::Narration { .. } | Text::Choice { .. } => {}
            }
            let usual = self.interface_fonts(&used.rooms);
            let fonts_of = |speaker| match things.get(speaker).and_then(|it| it.font.as_ref()) {
                None => usual.clone(),
                own => [own].into(),
            };
            let fonts: Fonts = flow.speakers(used).flat_map(fonts_of).collect();
            self.read_text(used, if fonts.is_empty() { &usual } else { &fonts });
        }
    }

    fn read_panels(&mut self) {
        let (game, program, flow) = (self.game, &self.game.program, self.flow);
        let mut label_fonts = Fonts::new();
        for (name, caption) in &program.captions {
            let words = caption.text.map_or("", |text| program.text(text));
            self.read(words, &Sort::Caption.named(name), &self.caption_fonts(name));
        }
        for panel in shown_panels(game, flow) {
            let fonts = [panel.font].into();
            let worded = panel.buttons.iter().filter(|button| button.picture.is_none());
            let labels =
                worded.filter_map(|it| it.label).map(|it| program.text(it).replace(ARROWS, ""));
            self.read(&labels.collect::<String>(), &panel.sort.named(&panel.name), &fonts);
            if panel.has_sentence_line || panel.inventory.is_some() {
                label_fonts.extend(fonts);
            }
        }
        for (name, verb) in &program.verbs {
            for text in [verb.label].into_iter().chain(verb.link) {
                self.read(program.text(text), &Sort::Verb.named(name), &label_fonts);
            }
        }
        for (name, thing) in program.things.iter().filter(|(name, _)| flow.appears(name)) {
            let is_pointed_at = !thing.is_untouchable || flow.carried().contains(name);
            let is_only_player = flow.players().iter().eq([name]);
            if is_pointed_at && !is_only_player {
                self.read_label(name, &label_fonts, &Sort::Thing.named(name));
            }
        }
    }

    fn read_lua(&mut self) {
        let fonts = all_fonts(self.game);
        for phrase in script::lua_phrases(&self.game.program) {
            let Some((path, line)) = phrase.place else { continue };
            self.read(&phrase.pattern.words(), &Subject::InFile(path, line), &fonts);
        }
    }

    fn read_menu(&mut self) {
        let (program, menu) = (&self.game.program, &self.game.program.menu);
        let fonts = [menu.font.as_ref()].into();
        for &keyword in MenuWord::VARIANTS {
            let Ok(word) = keyword.parse::<MenuWord>() else { continue };
            let (text, keyword) = match menu.words.get(&word) {
                Some(&text) => (program.text(text), keyword),
                None => (word.in_english(), "font"),
            };
            self.read(text, &Sort::Menu.property(&Name::default(), keyword), &fonts);
        }
    }
}
