//! Every name in the source, with where it is defined and where it is used.

mod code;

use std::collections::{BTreeMap, BTreeSet};

use rheum_engine::game::Name;
use rheum_engine::world::commands::Kind;
use strum::VariantArray;

use crate::declare::{Declared, animation_names};
use crate::lexer::{Token, TokenKind, is_in_word};
use crate::source::{FileId, Location, Sources, Span};
use crate::syntax::{Entry, Expression, Word};

/// What a name stands for. Where a name has several meanings and its place does not tell, the
/// first in this order is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum SymbolKind {
    /// A parameter, a `local` or the counter of a loop.
    Local,
    /// A `variable`.
    Variable,
    /// A `constant`, or a class, which is a constant list of things.
    Constant,
    /// An `actor`.
    Actor,
    /// An `object`.
    Object,
    /// A `room`.
    Room,
    /// A `script`, or a `dialogue` with a name.
    Script,
    /// A `sound`.
    Sound,
    /// A `film`.
    Film,
    /// A `costume`. One that a thing gives as a file has the thing's name.
    Costume,
    /// A `cursor`.
    Cursor,
    /// An `interface`.
    Interface,
    /// A `verb`.
    Verb,
    /// A `font`.
    Font,
    /// A state of one or more things.
    State,
    /// An animation of one or more costumes.
    Animation,
    /// A walk box of one or more rooms.
    Box,
    /// A palette cycle of one or more rooms.
    Cycle,
    /// A part of one or more films.
    Part,
    /// A section of one or more tunes.
    Section,
    /// A layer of one or more tunes.
    Layer,
    /// A marker of one or more tunes.
    Marker,
    /// A `panel`.
    Panel,
    /// A `caption`.
    Caption,
    /// A region of one or more rooms.
    Region,
    /// A range of colours of one or more rooms.
    Range,
}

/// A name with one meaning.
///
/// The engine knows a state, an animation, a box and the like by its name alone, so all those
/// of one name are one symbol with several definitions. Each local is a symbol of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// What the name stands for.
    pub kind: SymbolKind,
    /// The name, with its accents composed.
    pub name: Name,
    /// Where the source defines the name. A handler's `me` and an Aseprite tag have no such place.
    pub definitions: Vec<Definition>,
    /// Where the name is used, in the order of the source.
    pub references: Vec<Location>,
    /// The uses of the name that may stand for this or for another symbol, since only play decides
    /// what the value is taken for. Each is also a reference of the first of them.
    pub doubtful_uses: Vec<Location>,
}

/// One place that defines a [`Symbol`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The name alone.
    pub name: Location,
    /// The whole declaration, property or statement.
    pub whole: Location,
}

pub(super) struct SymbolTable {
    pub(super) symbols: Vec<Symbol>,
    /// Each definition and reference, in order, with the index of its symbol.
    occurrences: Vec<(Location, usize)>,
    globals: BTreeMap<(SymbolKind, Name), usize>,
    passed_kinds: BTreeSet<SymbolKind>,
}

fn start_of(location: &Location) -> (FileId, usize) {
    (location.file, location.bytes.start)
}

impl SymbolTable {
    pub(super) fn of(declared: &Declared, sources: &Sources) -> Self {
        let mut resolver = Resolver::new(sources);
        declared.entries.iter().for_each(|entry| resolver.declaration(entry));
        for (kind, word) in &declared.references {
            resolver.refer(kinds_for(*kind), &word.name, word.span);
        }
        for value in declared.values.values().filter_map(|named| named.value) {
            resolver.expression(value, Kind::Value);
        }
        declared.code.iter().for_each(|code| resolver.routine(code));
        resolver.settle_untyped();

        let (mut symbols, mut occurrences) = (resolver.symbols, Vec::new());
        for (index, symbol) in symbols.iter_mut().enumerate() {
            symbol.references.sort_by_key(start_of);
            let all = symbol.definitions.iter().map(|it| &it.name).chain(&symbol.references);
            occurrences.extend(all.map(|location| (location.clone(), index)));
        }
        occurrences.sort_by_key(|(location, _)| (start_of(location), location.bytes.end));
        Self {
            symbols,
            occurrences,
            globals: resolver.globals,
            passed_kinds: resolver.passed_kinds,
        }
    }

    pub(super) fn named(&self, kinds: &[SymbolKind], name: &Name) -> Option<&Symbol> {
        kinds
            .iter()
            .find_map(|&kind| self.globals.get(&(kind, name.clone())))
            .map(|&it| &self.symbols[it])
    }

    /// What the names in an expression from outside the source stand for. Each comes with its place, and
    /// whether it might stand for something else.
    pub(super) fn names_in(
        &self,
        expression: &Expression,
        file: FileId,
        sources: &Sources,
    ) -> Vec<(Location, &Symbol, bool)> {
        let mut resolver =
            Resolver { passed_kinds: self.passed_kinds.clone(), ..Resolver::new(sources) };
        for word in sources.file(file).text.split(|it| !is_in_word(it) && it != '-') {
            let name = Name::from(word.trim_start_matches('-'));
            for &kind in
                SymbolKind::VARIANTS.iter().filter(|&&it| self.named(&[it], &name).is_some())
            {
                resolver.symbol(kind, &name);
            }
        }
        resolver.expression(expression, Kind::Value);
        resolver.settle_untyped();
        let mut found = Vec::new();
        for Symbol { kind, name, references, doubtful_uses, .. } in resolver.symbols {
            let Some(symbol) = self.named(&[kind], &name) else { continue };
            let sure = references.into_iter().filter(|it| !doubtful_uses.contains(it));
            found.extend(sure.map(|it| (it, symbol, false)));
            found.extend(doubtful_uses.into_iter().map(|it| (it, symbol, true)));
        }
        found
    }

    pub(super) fn at(&self, file: FileId, offset: usize) -> Option<&Symbol> {
        let after = self.occurrences.partition_point(|(it, _)| start_of(it) <= (file, offset));
        let (location, index) = self.occurrences[..after].last()?;
        (location.file == file && offset <= location.bytes.end).then(|| &self.symbols[*index])
    }
}

/// The kinds of symbol that a parameter of a command, or a property, takes by name.
fn kinds_for(wanted: Kind) -> &'static [SymbolKind] {
    use SymbolKind as S;
    match wanted {
        Kind::Surface => &[S::Actor, S::Object, S::Range],
        Kind::Panel => &[S::Panel],
        Kind::Caption => &[S::Caption],
        Kind::Region => &[S::Region],
        Kind::Place | Kind::Thing | Kind::Bearer => &[S::Actor, S::Object],
        Kind::Subject => &[S::Actor, S::Object, S::Sound, S::Film, S::Script],
        Kind::Actor => &[S::Actor],
        Kind::Room => &[S::Room],
        Kind::Script => &[S::Script],
        Kind::Sound | Kind::Volume => &[S::Sound],
        Kind::Section => &[S::Section],
        Kind::Layer => &[S::Layer],
        Kind::Bridge => &[S::Section, S::Sound],
        Kind::Boundary => &[S::Marker],
        Kind::Film => &[S::Film],
        Kind::Costume => &[S::Costume],
        Kind::Cursor => &[S::Cursor],
        Kind::Interface => &[S::Interface],
        Kind::Verb => &[S::Verb],
        Kind::Font => &[S::Font],
        Kind::State => &[S::State],
        Kind::Animation => &[S::Animation],
        Kind::Box => &[S::Box],
        Kind::Cycle => &[S::Cycle],
        Kind::Part => &[S::Part],
        Kind::Value
        | Kind::Values
        | Kind::Number
        | Kind::Duration
        | Kind::Text
        | Kind::Colour
        | Kind::List
        | Kind::Collection
        | Kind::Map
        | Kind::Point
        | Kind::Facing
        | Kind::Manner
        | Kind::Wipe
        | Kind::Ending
        | Kind::Button
        | Kind::Switch => &[],
    }
}

struct Resolver<'a> {
    sources: &'a Sources,
    symbols: Vec<Symbol>,
    /// The index of each symbol that is not a local.
    globals: BTreeMap<(SymbolKind, Name), usize>,
    /// The indices of the locals in scope, the innermost last.
    locals: Vec<usize>,
    /// The uses of names whose place does not tell their kind.
    untyped: Vec<(Name, Span)>,
    /// The second things of handlers, of which some are classes.
    partners: Vec<Word>,
    /// The kinds that the game works out in play, so that any value may end up as one.
    passed_kinds: BTreeSet<SymbolKind>,
}

impl<'a> Resolver<'a> {
    fn new(sources: &'a Sources) -> Self {
        use SymbolKind as S;
        let (symbols, globals, locals, untyped, partners) = Default::default();
        // These come from the engine as values, as `other`, `the-verb`, `room-of` and `state-of` do.
        let passed_kinds = [S::Actor, S::Object, S::Room, S::Verb, S::State].into();
        Self { sources, symbols, globals, locals, untyped, partners, passed_kinds }
    }

    /// Gives each untyped use to the meaning that a value can have in this game.
    fn settle_untyped(&mut self) {
        for Word { name, span } in std::mem::take(&mut self.partners) {
            let is_thing = self.find(kinds_for(Kind::Thing), &name).is_some();
            if let Some(class) = self.find(&[SymbolKind::Constant], &name).filter(|_| !is_thing) {
                self.add_reference(class, span);
            }
        }
        for (name, span) in std::mem::take(&mut self.untyped) {
            let passed: Vec<_> =
                self.passed_kinds.iter().filter_map(|&it| self.find(&[it], &name)).collect();
            if let Some(index) =
                passed.first().copied().or_else(|| self.find(SymbolKind::VARIANTS, &name))
            {
                self.add_reference(index, span);
            }
            for &index in passed.iter().filter(|_| passed.len() > 1) {
                self.symbols[index].doubtful_uses.push(self.sources.location(span));
            }
        }
    }

    /// The index of a symbol, which is added if it is new.
    fn symbol(&mut self, kind: SymbolKind, name: &Name) -> usize {
        let mut index = self.symbols.len();
        if kind != SymbolKind::Local {
            index = *self.globals.entry((kind, name.clone())).or_insert(index);
        }
        if index == self.symbols.len() {
            let (definitions, references, doubtful_uses) = Default::default();
            self.symbols.push(Symbol {
                kind,
                name: name.clone(),
                definitions,
                references,
                doubtful_uses,
            });
        }
        index
    }

    fn define(&mut self, kind: SymbolKind, word: &Word, whole: Span) -> usize {
        let index = self.symbol(kind, &word.name);
        let [name, whole] = [word.span, whole].map(|span| self.sources.location(span));
        self.symbols[index].definitions.push(Definition { name, whole });
        index
    }

    fn add_reference(&mut self, index: usize, span: Span) {
        self.symbols[index].references.push(self.sources.location(span));
    }

    fn find(&self, kinds: &[SymbolKind], name: &Name) -> Option<usize> {
        kinds.iter().find_map(|&kind| self.globals.get(&(kind, name.clone())).copied())
    }

    /// Records a use of a name as one of `kinds`, or failing that as whatever it is.
    fn refer(&mut self, kinds: &[SymbolKind], name: &Name, span: Span) {
        match self.find(kinds, name) {
            Some(index) => self.add_reference(index, span),
            None => self.untyped.push((name.clone(), span)),
        }
    }

    /// Records a use of a name that may be defined later, or only in an Aseprite file.
    fn refer_ahead(&mut self, kind: SymbolKind, word: &Word) {
        let index = self.symbol(kind, &word.name);
        self.add_reference(index, word.span);
    }

    /// Definitions come from the tree and not the program, so that a faulty one is still found.
    fn declaration(&mut self, entry: &Entry) {
        let kind = match entry.keyword.as_str() {
            "variable" => SymbolKind::Variable,
            "constant" => SymbolKind::Constant,
            "actor" => SymbolKind::Actor,
            "object" => SymbolKind::Object,
            "room" => SymbolKind::Room,
            "script" | "dialogue" => SymbolKind::Script,
            "sound" => SymbolKind::Sound,
            "film" => SymbolKind::Film,
            "costume" => SymbolKind::Costume,
            "cursor" => SymbolKind::Cursor,
            "interface" => SymbolKind::Interface,
            "verb" => SymbolKind::Verb,
            "font" => SymbolKind::Font,
            "panel" => SymbolKind::Panel,
            "caption" => SymbolKind::Caption,
            _ => return,
        };
        let Some(word) = entry.name() else { return };
        self.define(kind, &word, entry.span);
        entry.properties().iter().for_each(|property| self.property(property, kind, &word.name));
    }

    fn property(&mut self, entry: &Entry, parent: SymbolKind, owner: &Name) {
        use SymbolKind as S;
        let words = || entry.arguments.iter().filter_map(Token::as_word);
        let (kind, count) = match (parent, entry.keyword.as_str()) {
            (S::Room, _) if entry.may_be_in_room() => return self.declaration(entry),
            (S::Room, "box") => (S::Box, 1),
            (S::Room, "region") => (S::Region, 1),
            (S::Room, "colors") => (S::Range, 1),
            (S::Room, "cycle") => (S::Cycle, 1),
            (S::Actor | S::Object, "state") => (S::State, 1),
            (S::Actor | S::Object, "class") => (S::Constant, usize::MAX),
            (S::Actor | S::Object, "verb") => {
                let link = entry
                    .arguments
                    .windows(2)
                    .position(|it| it.iter().all(|it| it.as_word().is_some()));
                let partners = link.into_iter().flat_map(|at| &entry.arguments[at + 2..]);
                return self.partners.extend(partners.filter_map(Token::as_word));
            }
            (S::Actor | S::Object, "states") => (S::State, usize::MAX),
            (S::Costume, "animation") => {
                // `wave-left` defines `wave` too, which is the first part of the word.
                let Some(word) = entry.name() else { return };
                for name in animation_names(&word.name) {
                    let span = Span { end: word.span.start + name.as_str().len(), ..word.span };
                    self.define(S::Animation, &Word { name, span }, entry.span);
                }
                return;
            }
            (S::Film, "part") => (S::Part, 1),
            (S::Sound, "section") => (S::Section, 1),
            (S::Sound, "layer") => (S::Layer, 1),
            (S::Sound, "marker") => (S::Marker, 1),
            (S::Costume | S::Interface, "like") => {
                return words().take(1).for_each(|word| self.refer_ahead(parent, &word));
            }
            (S::Costume, "cue" | "idle") => {
                return words().take(1).for_each(|word| self.refer_ahead(S::Animation, &word));
            }
            // Linking words stand between the animations: `sit to stand through rise`.
            (S::Costume, "transition") => {
                return words().step_by(2).for_each(|word| self.refer_ahead(S::Animation, &word));
            }
            (S::Actor | S::Object, "costume")
                if matches!(entry.arguments[0].kind, TokenKind::Text(_)) =>
            {
                let word = Word { name: owner.clone(), span: entry.arguments[0].span };
                self.define(S::Costume, &word, entry.span);
                return entry
                    .properties()
                    .iter()
                    .for_each(|it| self.property(it, S::Costume, owner));
            }
            _ => return,
        };
        for word in words().take(count) {
            self.define(kind, &word, entry.span);
        }
    }
}
