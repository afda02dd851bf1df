//! The `once` choices that a game's Lua spells out.

use std::collections::BTreeMap;

use super::structure::{group, members};
use super::tokens::Token::{self, Symbol, Text, Word};
use super::tokens::tokens;
use crate::container::digest;
use crate::game::{Game, Name, OnceChoice};

/// A choice as running Lua can tell it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChoiceSite {
    pub(crate) file: String,
    /// The line on which its dialogue begins.
    pub(crate) line: u32,
    /// The id that its owner and its words make.
    pub(crate) id: Name,
    /// How many choices before it in the dialogue have the same.
    pub(crate) earlier: usize,
}

impl Game {
    /// The id of each choice in Lua that has the words of an earlier one, and is spent apart from it.
    pub(crate) fn lua_twin_choices(&self) -> &BTreeMap<ChoiceSite, Name> {
        self.lua_twin_choices.get_or_init(|| {
            let all = self.program.lua.iter().flat_map(|lua| with_sites(&lua.files));
            all.filter(|(it, site)| it.id != site.id).map(|(it, site)| (site, it.id)).collect()
        })
    }
}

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
    with_sites(files).into_iter().map(|(choice, _)| choice).collect()
}

fn with_sites(files: &BTreeMap<String, String>) -> Vec<(OnceChoice, ChoiceSite)> {
    let mut choices = Vec::new();
    for (path, text) in files {
        let (lines, code): (Vec<_>, Vec<_>) = tokens(text).unzip();
        let (mut owners, mut dialogues_by_id) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for (start, dialogue) in once_tables(&code) {
            let table @ [_, Text(words), after, ..] = group(&code[start..]) else { continue };
            let id_of = |dialogue: usize| value_of(group(&code[dialogue..]), "id")?.text();
            let owner: &String = owners
                .entry(dialogue)
                .or_insert_with(|| dialogue.and_then(id_of).unwrap_or_else(|| path.clone()));
            let words = words.value();
            let (id, is_joined) =
                (Name::from(&*format!("{owner}/{words}")), *after == Symbol(".."));
            let twins = dialogues_by_id.entry(id.clone()).or_default();
            let earlier = twins.iter().rev().take_while(|&&it| it == dialogue).count();
            let line = lines[dialogue.unwrap_or(start)];
            let site = ChoiceSite { file: path.clone(), line, id: id.clone(), earlier };
            // Dialogues with one `id` share their choices on purpose. Others are told by their order.
            let place = if owner == path { twins.len() } else { earlier };
            let is_twin = place > 0 && !is_joined;
            let id = if is_twin { format!("{id}~{place}").as_str().into() } else { id };
            twins.push(dialogue);
            let (owner, body) = (owner.clone(), body_of(table));
            choices.push((OnceChoice { id, owner, words, is_joined, body }, site));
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
