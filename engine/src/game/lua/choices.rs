//! The `once` choices that a game's Lua spells out.

use std::collections::BTreeMap;

use super::structure::{group, members};
use super::tokens::Token::{self, Symbol, Text, Word};
use super::tokens::tokens;
use crate::container::digest;
use crate::game::OnceChoice;

/// The value that a table's constructor gives a key, as its first token.
fn value_of<'t>(table: &[Token<'t>], key: &str) -> Option<Token<'t>> {
    members(table).find_map(|index| match table[index..] {
        [Word(word), Symbol("="), value, ..] if word == key => Some(value),
        _ => None,
    })
}

/// For each table with a `once` in it, the index of its `{` and that of the table round it.
pub fn once_tables(code: &[Token]) -> Vec<(usize, Option<usize>)> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (index, token) in code.iter().enumerate() {
        match (token.nesting(), &code[index..], &open[..]) {
            (1, ..) => open.push(index),
            (-1, ..) => _ = open.pop(),
            (_, [Word("once"), Symbol("="), ..], [outer @ .., table])
                if code[*table] == Symbol("{") =>
            {
                found.push((*table, outer.last().copied()));
            }
            _ => {}
        }
    }
    found
}

/// The `once` choices whose words begin with a string literal. `files` are by path.
pub(crate) fn once_choices(files: &BTreeMap<String, String>) -> Vec<OnceChoice> {
    let mut choices = Vec::new();
    for (path, text) in files {
        let code: Vec<_> = tokens(text).map(|(_, token)| token).collect();
        let mut owners = BTreeMap::new();
        for (start, dialogue) in once_tables(&code) {
            let table @ [_, Text(words), after, ..] = group(&code[start..]) else { continue };
            let id_of = |dialogue: usize| value_of(group(&code[dialogue..]), "id")?.text();
            let owner: &String = owners
                .entry(dialogue)
                .or_insert_with(|| dialogue.and_then(id_of).unwrap_or_else(|| path.clone()));
            let words = words.value();
            choices.push(OnceChoice {
                id: format!("{owner}/{words}").as_str().into(),
                owner: owner.clone(),
                words,
                is_joined: *after == Symbol(".."),
                body: body_of(table),
            });
        }
    }
    choices
}

/// A digest of a choice's second item.
fn body_of(table: &[Token]) -> Option<String> {
    let is_second = |&index: &usize| matches!(table[index - 1..], [Symbol("," | ";"), _, next, ..] if next != Symbol("="));
    let start = members(table).find(is_second)?;
    let spellings: Vec<_> = group(&table[start..]).iter().map(|it| it.spelling()).collect();
    Some(digest(spellings.join(" "))[..16].into())
}
