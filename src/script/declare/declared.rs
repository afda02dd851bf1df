//! What the declarations come to.

use std::collections::BTreeMap;

use super::MAX_PLACES;
use crate::game::program::Text;
use crate::game::{Asset, Name, Program, RoutineId, TextId};
use crate::script::diagnostic::{Checked, Diagnostic};
use crate::script::source::Span;
use crate::script::syntax::{Block, Expression, Word, text_id};
use crate::world::commands::Kind;

/// A block that is to become a routine.
pub(in crate::script) struct Code<'a> {
    pub routine: RoutineId,
    pub span: Span,
    pub parameters: Vec<Word>,
    pub block: &'a Block,
    /// The declaration that holds it. In a thing's handler, that is `me`.
    pub owner: Name,
}

/// A variable or a constant.
pub(in crate::script) struct NamedValue<'a> {
    pub word: Word,
    pub is_constant: bool,
    pub value: Option<&'a Expression>,
}

#[derive(Default)]
pub(in crate::script) struct Declared<'a> {
    pub program: Program,
    pub code: Vec<Code<'a>>,
    pub values: BTreeMap<Name, NamedValue<'a>>,
    /// Names in declarations, to be checked once all are known.
    pub references: Vec<(Kind, Word)>,
    pub asset_spans: BTreeMap<Asset, Span>,
    text_places: BTreeMap<String, TextId>,
}

impl Declared<'_> {
    /// For adding code to a program that is compiled already.
    pub(in crate::script) fn resuming(program: Program) -> Self {
        let named = |name: &Name, is_constant| {
            let word = Word { name: name.clone(), span: Span::default() };
            (name.clone(), NamedValue { word, is_constant, value: None })
        };
        let variables = program.variables.keys().map(|name| named(name, false));
        let values =
            variables.chain(program.constants.keys().map(|name| named(name, true))).collect();
        Self { program, values, ..Self::default() }
    }

    pub(in crate::script) fn text(
        &mut self,
        owner: &Name,
        text: &str,
        span: Span,
    ) -> Checked<TextId> {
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
