//! Reads the declarations into a program, and lists the code that is still to be compiled.

mod arguments;
mod class;
mod code;
mod costume;
mod declared;
mod film;
mod given;
mod interface;
mod media;
mod once;
mod panel;
mod patch;
mod room;
mod sound;
mod thing;

use std::collections::{BTreeMap, BTreeSet};

use self::arguments::Arguments;
pub(super) use self::costume::animation_names;
pub(super) use self::declared::{Code, Declared, NamedValue};
use self::given::Given;
pub(super) use self::once::once_ids;
pub(super) use self::patch::declare_patch;
pub(super) use self::thing::ME;
use super::diagnostic::{Checked, Diagnostic, nearest};
use super::lexer::{Token, TokenKind};
use super::source::{Library, Sources, Span};
use super::syntax::{Entry, KEYWORDS, Tree, Word};
use rheum_engine::game::program::Routine;
use rheum_engine::game::{
    ArtKind, Asset, BoxSet, Floor, Name, Point, RoutineId, SCREEN_SIZES, TextId,
};
use rheum_engine::world::commands::{Command, Kind};

/// How many names, texts, pictures or routines a program may have. The bytecode gives each a 16-bit
/// index, and one value stands for none.
pub(super) const MAX_TABLE_LENGTH: usize = u16::MAX as usize;

pub(super) const DECLARATIONS: [&str; 20] = [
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
    "panel",
    "caption",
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
    /// The properties that the whole game has one of, wherever those are declared.
    given: Given<'a>,
    /// The rooms, in the order of the source.
    rooms: Vec<Name>,
    interfaces: Vec<Name>,
    /// Each class as it was first named, with its things in the order of the source.
    classes: BTreeMap<Name, (Word, Vec<Name>)>,
    /// The span of the last name that was refused as taken. Its first declaration still stands.
    duplicate: Option<Span>,
}

/// The libraries that a game includes. A game with no verbs and no `include` gets `nine-verbs`.
pub(super) fn libraries_for(trees: &[&Tree], errors: &mut Vec<Diagnostic>) -> Vec<Library> {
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
    own: &[&'a Tree],
    libraries: &[&'a Tree],
    sources: &'a Sources,
    errors: &mut Vec<Diagnostic>,
) -> Declared<'a> {
    let mut declarer = Declarer::new(Declared::default(), sources, errors);
    declarer.out.doubtful_names.extend(own.iter().flat_map(|tree| &tree.skipped_words).cloned());

    // What the game declares replaces what a library has under the same keyword and name.
    let key = |entry: &Entry| {
        (entry.keyword.name.clone(), entry.arguments[0].as_word().map(|word| word.name))
    };
    let own = own.iter().flat_map(|&tree| &tree.entries);
    let mut seen: BTreeSet<_> = own.clone().map(key).collect();
    // An interface is read all the same, since the game's may be `like` it.
    let is_wanted =
        |entry: &&Entry| seen.insert(key(entry)) || entry.keyword.as_str() == "interface";
    let included: Vec<_> =
        libraries.iter().flat_map(|&tree| &tree.entries).filter(is_wanted).collect();
    declarer.out.entries = own.clone().chain(included.iter().copied()).collect();
    declarer.out.program.screen_size = screen_size_among(own.clone());
    declarer.each(included, Declarer::declaration);
    declarer.taken.retain(|(kinds, _), _| *kinds != interface::KINDS);
    declarer.given = Given::new(sources);
    declarer.each(own, Declarer::declaration);
    declarer.finish_classes();

    let Declarer { mut out, rooms, interfaces, .. } = declarer;
    let program = &mut out.program;
    program.player = program.player.take().or(program.actors.first().cloned());
    let middle = program.screen().centre();
    let player = program.player.as_ref().and_then(|player| program.things.get_mut(player));
    if program.first_room.is_none() && player.as_ref().is_none_or(|player| player.room.is_none()) {
        program.first_room = rooms.into_iter().next();
        if let Some((player, room)) = player.zip(program.first_room.as_ref()) {
            let floor = Floor::new(&program.rooms[room].boxes);
            player.room = Some(room.clone());
            player.at = player.at.or(floor.middles(BoxSet::ALL).next()).or(Some(middle));
        }
    }
    // The first interface is always the bare one from the basics, so the second is preferred.
    program.first_interface =
        program.first_interface.take().or(interfaces.into_iter().take(2).next_back());
    out
}

fn unknown_property(entry: &Entry, known: &[&str]) -> Diagnostic {
    let word = entry.keyword.as_str();
    Diagnostic::new(entry.keyword.span, format!("`{word}` cannot be declared here"))
        .listing(word, known)
}

/// Takes a name, and gives a copy of what it names among `earlier`. `kind` is for the message.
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

/// The size that `game` gives the screen, which the libraries' layouts must know before it is read.
fn screen_size_among<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<Point> {
    let mut properties =
        entries.filter(|it| it.keyword.as_str() == "game").flat_map(Entry::properties);
    let entry = properties.find(|it| it.keyword.as_str() == "screen")?;
    screen_size(&mut Arguments::of(entry)).ok().filter(|&size| size != SCREEN_SIZES[0])
}

fn screen_size(arguments: &mut Arguments) -> Checked<Point> {
    let size = arguments.point()?;
    SCREEN_SIZES.contains(&size).then_some(size).ok_or_else(|| {
        let [usual, second, third] = SCREEN_SIZES;
        Diagnostic::new(arguments.whole_line(), format!("a screen is {usual}, {second} or {third}"))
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
    let is_query = Command::named(word.as_str())
        .any(|it| it.is_query() && !it.is_internal() && it.is_reserved());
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
        let (owner, taken, rooms, interfaces, classes, duplicate) = Default::default();
        Self {
            out,
            sources,
            errors,
            owner,
            taken,
            given: Given::new(sources),
            rooms,
            interfaces,
            classes,
            duplicate,
        }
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
                let is_like_doubtful = entry.keyword.as_str() == "like"
                    && self.out.doubtful_names.contains(self.sources.text(error.span));
                // A draft is built in spite of such an error, which so must not excuse any other.
                if !error.spares_draft {
                    self.doubt(entry, arguments.has_taken_block());
                }
                self.errors.push(if is_like_doubtful { error.into_consequence() } else { error });
            }
            self.owner = owner;
        }
    }

    /// Notes the names that a faulty entry may have been meant to declare, and those in its block
    /// unless that has been read.
    fn doubt(&mut self, entry: &Entry, is_block_read: bool) {
        let words = entry.arguments.iter().filter_map(Token::as_word);
        let words = words.filter(|word| Some(word.span) != self.duplicate);
        self.out.doubtful_names.extend(words.flat_map(|word| animation_names(&word.name)));
        // A stray quote swallows the names after it on its line.
        let bad = entry.arguments.iter().filter(|token| matches!(token.kind, TokenKind::Bad(_)));
        let swallowed = bad.flat_map(|token| self.sources.text(token.span).split([' ', '"', ',']));
        let swallowed = swallowed.filter(|it| !it.is_empty());
        self.out.doubtful_names.extend(swallowed.flat_map(|it| animation_names(&it.into())));
        // With its keyword left out, a declaration starts with its name.
        self.out.doubtful_names.insert(entry.keyword.name.clone());
        self.out.has_doubtful_animations |= nearest(entry.keyword.as_str(), ["costume"]).is_some();
        if !is_block_read {
            entry.properties().iter().for_each(|property| self.doubt(property, false));
        }
    }

    /// Takes the name of a new declaration, which must be unique among `kinds`, such as "a room".
    fn new_name(&mut self, arguments: &mut Arguments, kinds: &'static str) -> Checked<Word> {
        let word = arguments.word("a name")?;
        self.claim(&word, kinds)?;
        Ok(word)
    }

    fn claim(&mut self, word: &Word, kinds: &'static str) -> Checked<()> {
        check_name(word)?;
        if let Some(first) = self.taken.insert((kinds, word.name.clone()), word.span) {
            self.duplicate = Some(word.span);
            let message = format!("there is already {kinds} called `{}`", word.name);
            return Err(self.given.clash(word.span, message, first));
        }
        self.owner = word.name.clone();
        Ok(())
    }

    fn is_in_library(&self, span: Span) -> bool {
        self.sources.file(span.file).is_library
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
        if routines.len() >= MAX_TABLE_LENGTH {
            return Err(Diagnostic::new(
                span,
                format!("a game may have {MAX_TABLE_LENGTH} scripts and handlers"),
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
            "panel" => self.panel(arguments),
            "menu" => {
                self.menu(arguments);
                Ok(())
            }
            _ => self
                .anywhere(entry, arguments, None)
                .unwrap_or_else(|| Err(unknown_property(entry, &DECLARATIONS))),
        }
    }

    /// Reads a declaration that may stand in a room or outside all. `None` for any other entry.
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
            "caption" => self.caption(arguments, room),
            "variable" => self.named_value(entry, arguments, false),
            "constant" => self.named_value(entry, arguments, true),
            _ => return None,
        })
    }

    fn game(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        self.out.program.title = arguments.text()?;
        self.out.has_title = true;
        let mut given = Given::new(self.sources);
        self.each(arguments.entries(), |this, entry, arguments| {
            given.among(&["id", "icon", "player", "room", "interface", "seed", "screen"], entry)?;
            match entry.keyword.as_str() {
                "screen" => _ = screen_size(arguments)?,
                "art" => {
                    let kind: ArtKind = arguments.one_of()?;
                    given.once(&format!("art {kind}"), entry.keyword.span)?;
                    this.out.asset_spans.insert(Asset::Art(kind), arguments.span());
                    let folder = this.path(arguments)?;
                    this.out.program.art_folders.insert(kind, folder);
                }
                "player" => this.out.program.player = Some(this.reference(arguments, Kind::Actor)?),
                "room" => {
                    this.out.program.first_room = Some(this.reference(arguments, Kind::Room)?);
                }
                "interface" => {
                    this.out.program.first_interface =
                        Some(this.reference(arguments, Kind::Interface)?);
                }
                "seed" => this.out.program.seed = arguments.number(i32::MIN..=i32::MAX)?,
                "icon" => this.out.program.icon = Some(this.picture(arguments)?),
                "id" => this.out.program.id = Some(game_id(arguments)?),
                _ => {
                    let known =
                        ["id", "icon", "player", "room", "interface", "seed", "screen", "art"];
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
