//! The commands that a game's own names hide.
//!
//! A script hides an action of its name, and any name hides a query, unless the command is
//! [reserved](Command::is_reserved). So a new command breaks no game that had its name already.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rheum_engine::game::Program;
use rheum_engine::game::lua::tokens::{Token as LuaToken, tokens};
use rheum_engine::world::commands::{Command, Kind};
use strum::VariantArray;

use crate::lexer::Token;
use crate::syntax::{Body, Entry, Tree};

static UNRESERVED: LazyLock<Vec<&Command>> =
    LazyLock::new(|| Command::all().filter(|it| !it.is_internal() && !it.is_reserved()).collect());

/// Whether a game may not give this name to a script or a variable, since an action has it.
pub(crate) fn is_reserved_action(word: &str) -> bool {
    crate::syntax::statement_words().any(|it| it == word)
        && UNRESERVED.iter().all(|it| it.name() != word)
}

/// The codes of some commands that are hidden.
#[derive(Clone, Default)]
pub(crate) struct Hidden(BTreeSet<u16>);

impl Hidden {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, command: &Command) -> bool {
        self.0.contains(&command.code)
    }

    pub(crate) fn add_name(&mut self, name: &str) {
        self.0.extend(
            UNRESERVED.iter().filter(|it| it.is_query() && it.name() == name).map(|it| it.code),
        );
    }

    fn add_script(&mut self, name: &str) {
        self.0.extend(UNRESERVED.iter().filter(|it| it.name() == name).map(|it| it.code));
    }

    /// What the names of a compiled game hide.
    pub(crate) fn by_program(program: &Program) -> Self {
        let mut hidden = Self::default();
        let values = program.variables.keys().chain(program.constants.keys()).cloned();
        for name in values.chain(Kind::VARIANTS.iter().flat_map(|kind| kind.names(program))) {
            hidden.add_name(name.as_str());
        }
        program.scripts.keys().for_each(|name| hidden.add_script(name.as_str()));
        hidden
    }

    pub(crate) fn add_declared_in(&mut self, tree: &Tree) {
        tree.entries.iter().for_each(|entry| self.add_entry(entry));
    }

    fn add_entry(&mut self, entry: &Entry) {
        if matches!(entry.keyword.as_str(), "script" | "dialogue") {
            return entry.name().iter().for_each(|word| self.add_script(word.as_str()));
        }
        // The words before code are its parameters, which hide a command only within it.
        if !matches!(entry.body, Body::Code(_)) {
            entry
                .arguments
                .iter()
                .filter_map(Token::as_word)
                .for_each(|it| self.add_name(it.as_str()));
        }
        entry.properties().iter().for_each(|property| self.add_entry(property));
    }

    /// Adds the global functions and the story's variables that a Lua file names.
    pub(crate) fn add_lua(&mut self, text: &str) {
        use LuaToken::{Symbol, Word};
        let code: Vec<_> = tokens(text).map(|(_, token)| token).collect();
        for at in 0..code.len() {
            let is_local =
                at > 0 && matches!(code[at - 1], Word("local") | Symbol("." | "," | "{"));
            match code[at..] {
                [Word("function"), Word(name), Symbol("("), ..]
                | [Word(name), Symbol("="), Word("function"), ..]
                    if !is_local =>
                {
                    self.add_script(&name.replace('_', "-"));
                }
                [Word("story"), Symbol("."), Word(name), ..] => {
                    self.add_name(&name.replace('_', "-"));
                }
                _ => {}
            }
        }
    }
}
