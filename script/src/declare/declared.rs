//! What the declarations come to.

use std::collections::BTreeMap;

use super::MAX_PLACES;
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::{Block, Expression, Word, text_id};
use rheum_engine::game::program::Text;
use rheum_engine::game::{Asset, Name, Program, RoutineId, TextId};
use rheum_engine::world::commands::Kind;

/// A block that is to become a routine.
pub(crate) struct Code<'a> {
    pub(crate) routine: RoutineId,
    pub(crate) span: Span,
    pub(crate) parameters: Vec<Word>,
    pub(crate) block: &'a Block,
    /// The declaration that holds it. In a thing's handler, that is `me`.
    pub(crate) owner: Name,
}

/// A variable or a constant.
pub(crate) struct NamedValue<'a> {
    pub(crate) word: Word,
    pub(crate) is_constant: bool,
    pub(crate) value: Option<&'a Expression>,
}

#[derive(Default)]
pub(crate) struct Declared<'a> {
    pub(crate) program: Program,
    pub(crate) code: Vec<Code<'a>>,
    pub(crate) values: BTreeMap<Name, NamedValue<'a>>,
    /// Names in declarations, to be checked once all are known.
    pub(crate) references: Vec<(Kind, Word)>,
    pub(crate) asset_spans: BTreeMap<Asset, Span>,
    text_places: BTreeMap<String, TextId>,
}

impl Declared<'_> {
    /// For adding code to a program that is compiled already.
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
        if texts.len() >= MAX_PLACES {
            return Err(Diagnostic::new(span, format!("a game may have {MAX_PLACES} texts")));
        }
        Ok(*self.text_places.entry(format!("{id} {text}")).or_insert_with(|| {
            texts.push(Text { id, text: text.into() });
            TextId(texts.len() as u16 - 1)
        }))
    }
}
