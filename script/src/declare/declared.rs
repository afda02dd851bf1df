//! The result of reading the declarations: a program whose code is still to be compiled.

use std::collections::{BTreeMap, BTreeSet};

use super::MAX_TABLE_LENGTH;
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::{Block, Entry, Expression, Word};
use rheum_engine::container::digest;
use rheum_engine::game::program::Text;
use rheum_engine::game::{Asset, Name, Program, RoutineId, TextId};
use rheum_engine::world::commands::Kind;

/// A block that is to become a routine.
#[derive(Clone)]
pub(crate) struct Code<'a> {
    pub(crate) routine: RoutineId,
    pub(crate) span: Span,
    pub(crate) parameters: Vec<Word>,
    pub(crate) block: &'a Block,
    /// The name of the declaration that holds the block. In a thing's handler, that thing is `me`.
    pub(crate) owner: Name,
}

/// A variable or a constant.
#[derive(Clone)]
pub(crate) struct NamedValue<'a> {
    pub(crate) word: Word,
    pub(crate) is_constant: bool,
    pub(crate) value: Option<&'a Expression>,
}

#[derive(Clone, Default)]
pub(crate) struct Declared<'a> {
    pub(crate) program: Program,
    pub(crate) code: Vec<Code<'a>>,
    pub(crate) values: BTreeMap<Name, NamedValue<'a>>,
    /// Names in declarations, to be checked once all are known.
    pub(crate) references: Vec<(Kind, Word)>,
    pub(crate) asset_spans: BTreeMap<Asset, Span>,
    /// The outermost declarations, apart from those of a library that the game has replaced.
    pub(crate) entries: Vec<&'a Entry>,
    /// Whether a `game` declaration has given the title.
    pub(crate) has_title: bool,
    /// The names that a faulty declaration, or Lua that has not run, may be meant to declare. Errors
    /// in their uses are not reported, since they may be false.
    pub(crate) doubtful_names: BTreeSet<Name>,
    /// Whether a costume's declaration is faulty, so that its file's animations are not known.
    pub(crate) has_doubtful_animations: bool,
    /// The id of each `once` choice, by its span. The compiler fills this in.
    pub(crate) once_ids: BTreeMap<Span, Name>,
    text_ids: BTreeMap<String, TextId>,
}

impl Declared<'_> {
    /// Starts from a program that is compiled already, so that code can be added to it.
    pub(crate) fn resuming(program: Program) -> Self {
        let named = |name: &Name, is_constant| {
            let word = Word { name: name.clone(), span: Span::default() };
            (name.clone(), NamedValue { word, is_constant, value: None })
        };
        let variables = program.variables.keys().map(|name| named(name, false));
        let values =
            variables.chain(program.constants.keys().map(|name| named(name, true))).collect();
        Self { program, values, ..Self::default() }
    }

    pub(crate) fn text(&mut self, owner: &Name, text: &str, span: Span) -> Checked<TextId> {
        let (id, texts) = (text_id(owner, text), &mut self.program.texts);
        if texts.len() >= MAX_TABLE_LENGTH {
            return Err(Diagnostic::new(span, format!("a game may have {MAX_TABLE_LENGTH} texts")));
        }
        Ok(*self.text_ids.entry(format!("{id} {text}")).or_insert_with(|| {
            texts.push(Text { id, text: text.into() });
            TextId(texts.len() as u16 - 1)
        }))
    }
}

/// The id of a text in a declaration.
pub(super) fn text_id(owner: &Name, text: &str) -> String {
    format!("{owner}/{}", &digest(text)[..8])
}
