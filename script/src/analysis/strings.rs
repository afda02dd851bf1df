//! Finds every text in a game's source that a player may see.

mod code;
mod lua;

use std::collections::BTreeMap;

use strum::VariantNames;

pub use self::lua::phrases as lua_phrases;
use super::Analysis;
use crate::source::{Sources, Span};
use crate::syntax::Entry;
use rheum_engine::game::layout::{ButtonAction, MenuWord};
use rheum_engine::game::{Name, Program};
use rheum_engine::translation::{Context, Pattern, Phrase, Role, SENTENCES};

/// Every text that a player may see: those of the source in its order, and then those of the
/// interface. `program` must have been compiled from `sources`.
pub fn phrases(program: &Program, sources: &Sources) -> Vec<Phrase> {
    let declared = Analysis::of(sources).declared;
    let entries =
        declared.entries.iter().flat_map(|&entry| entry.properties().iter().chain([entry]));
    let things = entries.filter(|entry| matches!(entry.keyword.as_str(), "actor" | "object"));
    let spans: BTreeMap<_, _> =
        things.filter_map(Entry::name).map(|it| (it.name, it.span)).collect();

    let mut found = code::phrases(&declared, sources);
    found.extend(lua_phrases(program));
    found.extend(program.things.iter().map(|(name, thing)| {
        let label = thing.label.map_or(in_words(name), |it| program.text(it).into());
        let place = spans.get(name).map(|&span| place_of(span, sources));
        Phrase { place, ..unplaced(Role::Label(name.clone()), &label) }
    }));
    found.sort_by(|a, b| a.place.cmp(&b.place));
    found.extend(of_interface(program));
    found.retain(|it| it.context.role == Role::Sentence || !it.pattern.words().is_empty());
    found
}

fn in_words(name: &Name) -> String {
    name.as_str().replace('-', " ")
}

fn place_of(span: Span, sources: &Sources) -> (String, u32) {
    (sources.file(span.file).path.clone(), sources.line_of(span))
}

fn unplaced(role: Role, text: &str) -> Phrase {
    Phrase {
        context: Context { role, room: None },
        pattern: Pattern::plain(text),
        place: None,
        note: None,
    }
}

fn of_interface(program: &Program) -> Vec<Phrase> {
    let mut found = Vec::new();
    for (name, verb) in &program.verbs {
        found.push(unplaced(Role::Verb(name.clone()), program.text(verb.label)));
        found.extend(verb.link.map(|it| unplaced(Role::Link(name.clone()), program.text(it))));
    }
    found.extend(
        SENTENCES.map(|it| Phrase { pattern: Pattern::read(it), ..unplaced(Role::Sentence, "") }),
    );
    for button in program.buttons().filter(|it| it.picture.is_none()) {
        let label = match &button.action {
            ButtonAction::Verb(verb) => button.label.or(program.verbs.get(verb).map(|it| it.label)),
            _ => button.label,
        };
        let label = label.map(|it| program.text(it)).filter(|it| it.contains(char::is_alphabetic));
        let note = Some(format!("{} pixels wide", button.area.size().x - 2));
        found.extend(label.map(|it| Phrase { note, ..unplaced(Role::Button, it) }));
    }
    for (name, caption) in &program.captions {
        let phrase = caption.text.map(|it| unplaced(Role::Caption, program.text(it)));
        found.extend(phrase.map(|it| Phrase { note: Some(name.to_string()), ..it }));
    }
    let words = MenuWord::VARIANTS.iter().filter_map(|it| it.parse::<MenuWord>().ok());
    let words =
        words.map(|it| program.menu.words.get(&it).map_or(it.in_english(), |&id| program.text(id)));
    found.extend(
        [program.title.as_str()].into_iter().chain(words).map(|it| unplaced(Role::Menu, it)),
    );
    found.extend(program.rooms.keys().map(|room| Phrase {
        note: Some("a room, in the list of saves".into()),
        ..unplaced(Role::Menu, &program.label_of_room(room))
    }));
    found
}
