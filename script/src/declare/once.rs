//! The ids under which the story remembers `once` choices.
//!
//! An id is made of the choice's words and the declaration that holds it, so that it outlasts a
//! rearranging of the source. Choices that would share an id are told apart by their routine and the
//! choices that lead to them, and failing that by their order.

use std::collections::BTreeMap;

use super::Declared;
use super::declared::text_id;
use crate::source::{Sources, Span};
use crate::syntax::{Block, Choice, ExpressionKind, StatementKind, choices_in};
use rheum_engine::game::{Name, Value};

pub(crate) fn once_ids(declared: &Declared, sources: &Sources) -> BTreeMap<Span, Name> {
    let mut by_words: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for code in &declared.code {
        let title = declared.program.routine(code.routine).map_or("", |it| &it.title);
        visit(code.block, title, sources, &mut |choice, way| {
            let words = words_of(choice, sources);
            by_words.entry((&code.owner, words)).or_default().push((choice.span, way.to_owned()));
        });
    }
    let mut ids = BTreeMap::new();
    for ((owner, words), places) in by_words {
        let (is_alone, mut counts) = (places.len() == 1, BTreeMap::new());
        for (span, way) in places {
            let count = *counts.entry(way.clone()).and_modify(|it| *it += 1).or_insert(1);
            let key = if is_alone { words.clone() } else { format!("{way}\n{words}\n{count}") };
            ids.insert(span, text_id(owner, &key).as_str().into());
        }
    }
    ids
}

/// Calls `found` with each `once` choice, and `way` followed by the choices that it lies within.
fn visit(block: &Block, way: &str, sources: &Sources, found: &mut dyn FnMut(&Choice, &str)) {
    for statement in block {
        let StatementKind::Dialogue(groups) = &statement.kind else {
            statement.kind.blocks().into_iter().for_each(|it| visit(it, way, sources, found));
            continue;
        };
        for choice in choices_in(groups) {
            if choice.is_once {
                found(choice, way);
            }
            visit(&choice.body, &format!("{way}\n{}", words_of(choice, sources)), sources, found);
        }
    }
}

fn words_of(choice: &Choice, sources: &Sources) -> String {
    match &choice.text.kind {
        ExpressionKind::Literal(Value::Text(words)) => words.to_string(),
        ExpressionKind::Template(words, _) => words.clone(),
        _ => sources.text(choice.text.span).split_whitespace().collect::<Vec<_>>().join(" "),
    }
}
