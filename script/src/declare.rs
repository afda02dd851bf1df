//! Reads the declarations into a program, and lists the code that is still to be compiled.

mod arguments;
mod code;
mod declared;
mod film;
mod given;
mod interface;
mod media;
mod patch;
mod room;
mod thing;

use std::collections::{BTreeMap, BTreeSet};

use self::arguments::Arguments;
pub(super) use self::declared::{Code, Declared, NamedValue};
use self::given::Given;
pub(super) use self::patch::declare_patch;
pub(super) use self::thing::ME;
use super::diagnostic::{Checked, Diagnostic};
use super::source::{Library, Sources, Span};
use super::syntax::{Entry, KEYWORDS, Tree, Word};
use rheum_engine::game::program::Routine;
use rheum_engine::game::{BoxSet, Floor, Name, Rect, RoutineId, TextId};
use rheum_engine::world::commands::{Command, Kind};

/// One value of each place in the bytecode stands for none.
pub(super) const MAX_PLACES: usize = u16::MAX as usize;

pub(super) const DECLARATIONS: [&str; 18] = [
    "game",
    "include",
    "room",
    "actor",
    "object",
    "verb",
    "script",
    "dialogue",
    "on",
    "variable",
    "constant",
    "costume",
    "font",
    "sound",
    "film",
    "cursor",
    "interface",
    "menu",
];

struct Declarer<'a, 'e> {
    out: Declared<'a>,
    sources: &'a Sources,
    errors: &'e mut Vec<Diagnostic>,
    /// The name of the declaration being read.
    owner: Name,
    /// Where each name of each kind was declared.
    taken: BTreeMap<(&'static str, Name), Span>,
    /// For what the whole game has one of, wherever that is declared.
    given: Given<'a>,
    /// In the order of the source.
    rooms: Vec<Name>,
    interfaces: Vec<Name>,
}

/// The libraries that a game includes. One with no verbs of its own and no `include` has nine.
pub(super) fn libraries_for(trees: &[Tree], errors: &mut Vec<Diagnostic>) -> Vec<Library> {
    let entries = |keyword| {
        trees.iter().flat_map(|tree| &tree.entries).filter(move |it| it.keyword.as_str() == keyword)
    };
    let mut libraries = vec![Library::Basics];
    for entry in entries("include") {
        let mut arguments = Arguments::of(entry);
        match arguments.one_of().and_then(|library| arguments.finish().map(|()| library)) {
            Ok(library) if libraries.contains(&library) => {}
            Ok(library) => libraries.push(library),
            Err(error) => errors.push(error),
        }
    }
    if libraries.len() == 1 && entries("verb").next().is_none() {
        libraries.push(Library::NineVerbs);
    }
    libraries
}

pub(super) fn declare<'a>(
    own: &'a [Tree],
    libraries: &'a [Tree],
    sources: &'a Sources,
    title: &str,
    errors: &mut Vec<Diagnostic>,
) -> Declared<'a> {
    let mut declarer = Declarer::new(Declared::default(), sources, errors);
    declarer.out.program.title = title.into();

    // What the game declares replaces what a library has under the same keyword and name.
    let key = |entry: &Entry| {
        (entry.keyword.name.clone(), entry.arguments[0].as_word().map(|word| word.name))
    };
    let own = own.iter().flat_map(|tree| &tree.entries);
    let mut seen: BTreeSet<_> = own.clone().map(key).collect();
    // An interface is read all the same, since the game's may be `like` it.
    let is_wanted =
        |entry: &&Entry| seen.insert(key(entry)) || entry.keyword.as_str() == "interface";
    declarer.each(
        libraries.iter().flat_map(|tree| &tree.entries).filter(is_wanted),
        Declarer::declaration,
    );
    declarer.taken.retain(|(kinds, _), _| *kinds != interface::KINDS);
    declarer.given = Given::new(sources);
    declarer.each(own, Declarer::declaration);

    let Declarer { mut out, rooms, interfaces, .. } = declarer;
    let program = &mut out.program;
    program.player = program.player.take().or(program.actors.first().cloned());
    let player = program.player.as_ref().and_then(|player| program.things.get_mut(player));
    if program.first_room.is_none() && player.as_ref().is_none_or(|player| player.room.is_none()) {
        program.first_room = rooms.into_iter().next();
        if let Some((player, room)) = player.zip(program.first_room.as_ref()) {
            let floor = Floor::new(&program.rooms[room].boxes);
            player.room = Some(room.clone());
            player.at =
                player.at.or(floor.middles(BoxSet::ALL).next()).or(Some(Rect::SCREEN.centre()));
        }
    }
    // The first of all is the bare one from the basics.
    program.first_interface =
        program.first_interface.take().or(interfaces.into_iter().take(2).next_back());
    out
}

fn unknown_property(entry: &Entry, known: &[&str]) -> Diagnostic {
    let word = entry.keyword.as_str();
    Diagnostic::new(entry.keyword.span, format!("`{word}` cannot be declared here"))
        .listing(word, known)
}

/// A copy of the one among `earlier` that comes next by name. `kind` is what they all are.
fn like<T: Clone>(
    arguments: &mut Arguments,
    kind: &str,
    earlier: &BTreeMap<Name, T>,
) -> Checked<T> {
    let word = arguments.word("a name")?;
    earlier.get(&word.name).cloned().ok_or_else(|| {
        Diagnostic::new(
            word.span,
            format!("no {kind} `{}` has been declared or included so far", word.name),
        )
        .suggesting(word.as_str(), earlier.keys().map(Name::as_str))
    })
}

fn game_id(arguments: &mut Arguments) -> Checked<String> {
    let (span, id) = (arguments.span(), arguments.text()?);
    if Name::from_label(&id).as_str().is_empty() {
        return Err(Diagnostic::new(
            span,
            "an id needs a letter or a digit, to name its saves' folder",
        ));
    }
    Ok(id)
}

/// Refuses a name that a script could never refer to.
pub(super) fn check_name(word: &Word) -> Checked<()> {
    let is_query =
        Command::all().any(|it| it.is_query() && !it.is_internal() && it.name() == word.as_str());
    if is_query || KEYWORDS.contains(&word.as_str()) || word.as_str() == "second" {
        return Err(Diagnostic::new(
            word.span,
            format!("`{}` is a word of the language, and cannot be a name", word.name),
        ));
    }
    Ok(())
}

impl<'a, 'e> Declarer<'a, 'e> {
    fn new(out: Declared<'a>, sources: &'a Sources, errors: &'e mut Vec<Diagnostic>) -> Self {
        let (owner, taken, rooms, interfaces) = Default::default();
        Self { out, sources, errors, owner, taken, given: Given::new(sources), rooms, interfaces }
    }

    /// Reads each entry with `read`, which must use up its arguments and its block.
    fn each(
        &mut self,
        entries: impl IntoIterator<Item = &'a Entry>,
        mut read: impl FnMut(&mut Self, &'a Entry, &mut Arguments<'a>) -> Checked<()>,
    ) {
        for entry in entries {
            let (mut arguments, owner) = (Arguments::of(entry), self.owner.clone());
            if let Err(error) = read(self, entry, &mut arguments).and_then(|()| arguments.finish())
            {
                self.errors.push(error);
            }
            self.owner = owner;
        }
    }

    /// Takes the name of a new declaration. `kinds` are those among which it must be the only one.
    fn new_name(&mut self, arguments: &mut Arguments, kinds: &'static str) -> Checked<Word> {
        let word = arguments.word("a name")?;
        self.claim(&word, kinds)?;
        Ok(word)
    }

    fn claim(&mut self, word: &Word, kinds: &'static str) -> Checked<()> {
        check_name(word)?;
        if let Some(first) = self.taken.insert((kinds, word.name.clone()), word.span) {
            let message = format!("there is already {kinds} called `{}`", word.name);
            return Err(self.given.clash(word.span, message, first));
        }
        self.owner = word.name.clone();
        Ok(())
    }

    /// Takes a name that must be declared somewhere.
    fn reference(&mut self, arguments: &mut Arguments, kind: Kind) -> Checked<Name> {
        let word = arguments.word(kind.in_words())?;
        self.out.references.push((kind, word.clone()));
        Ok(word.name)
    }

    /// Takes a text that the player will see.
    fn shown_text(&mut self, arguments: &mut Arguments) -> Checked<TextId> {
        let span = arguments.span();
        self.out.text(&self.owner, &arguments.text()?, span)
    }

    /// Takes the entry's block, to be compiled later.
    fn routine(
        &mut self,
        arguments: &mut Arguments<'a>,
        parameters: Vec<Word>,
    ) -> Checked<RoutineId> {
        let (span, routines) = (arguments.whole_line(), &mut self.out.program.routines);
        if routines.len() >= MAX_PLACES {
            return Err(Diagnostic::new(
                span,
                format!("a game may have {MAX_PLACES} scripts and handlers"),
            ));
        }
        let (routine, block) = (RoutineId(routines.len() as u16), arguments.code()?);
        let line = self.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
        let title = if line.split(' ').any(|word| word == self.owner.as_str()) {
            line
        } else {
            format!("{}: {line}", self.owner)
        };
        routines.push(Routine {
            title,
            file: self.sources.file(span.file).path.clone(),
            ..Routine::default()
        });
        self.out.code.push(Code { routine, span, parameters, block, owner: self.owner.clone() });
        Ok(routine)
    }

    fn declaration(&mut self, entry: &'a Entry, arguments: &mut Arguments<'a>) -> Checked<()> {
        match entry.keyword.as_str() {
            "game" => self.given.word(&entry.keyword).and_then(|()| self.game(arguments)),
            "include" => {
                arguments.skip_rest();
                Ok(())
            }
            "room" => self.room(arguments),
            "verb" => self.verb(arguments),
            "costume" => self.costume(arguments),
            "font" => self.font(arguments),
            "sound" => self.sound(arguments),
            "film" => self.film(arguments),
            "cursor" => self.cursor(arguments),
            "interface" => self.interface(arguments),
            "menu" => {
                self.menu(arguments);
                Ok(())
            }
            _ => self
                .anywhere(entry, arguments, None)
                .unwrap_or_else(|| Err(unknown_property(entry, &DECLARATIONS))),
        }
    }

    /// Reads what may stand either in a room or outside all, if the entry is that.
    fn anywhere(
        &mut self,
        entry: &'a Entry,
        arguments: &mut Arguments<'a>,
        room: Option<&Name>,
    ) -> Option<Checked<()>> {
        Some(match entry.keyword.as_str() {
            "actor" => self.thing(arguments, true, room),
            "object" => self.thing(arguments, false, room),
            "script" => self.script(arguments, room),
            // Talk may well go on from one room to the next.
            "dialogue" => self.script(arguments, None),
            "on" => arguments.one_of().and_then(|event| self.listener(event, arguments, room)),
            "variable" => self.named_value(entry, arguments, false),
            "constant" => self.named_value(entry, arguments, true),
            _ => return None,
        })
    }

    fn game(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        self.out.program.title = arguments.text()?;
        let mut given = Given::new(self.sources);
        self.each(arguments.entries(), |this, entry, arguments| {
            given.word(&entry.keyword)?;
            match entry.keyword.as_str() {
                "player" => this.out.program.player = Some(this.reference(arguments, Kind::Actor)?),
                "room" => {
                    this.out.program.first_room = Some(this.reference(arguments, Kind::Room)?);
                }
                "interface" => {
                    this.out.program.first_interface =
                        Some(this.reference(arguments, Kind::Interface)?);
                }
                "seed" => this.out.program.seed = arguments.number(i32::MIN..=i32::MAX)?,
                "id" => this.out.program.id = Some(game_id(arguments)?),
                _ => {
                    let known = ["id", "player", "room", "interface", "seed"];
                    return Err(unknown_property(entry, &known));
                }
            }
            Ok(())
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests;
