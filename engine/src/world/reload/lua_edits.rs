//! What an edit has done to the Lua functions that tasks are in, as far as their tokens tell.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::game::lua::structure::{group, starts_with_loop};
use crate::game::lua::tokens::Token::{self, Symbol, Word};
use crate::game::lua::tokens::{is_keyword, tokens};
use crate::game::{Name, Program, RoutineId};
use crate::world::vm::commands::Command;
use crate::world::vm::lua::{LuaGame, Place, lua_name};

/// Lua's functions that change nothing which a story could depend on.
const HARMLESS_FUNCTIONS: [&str; 3] = ["seconds", "format", "print"];

/// What an edit has done to the function of a Lua script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LuaEdit {
    Unchanged,
    /// The function is an endless loop of the engine's commands that assigns nothing, so starting
    /// it again in mid-round loses nothing.
    ChangedAmbientLoop,
    Changed,
}

/// The Lua files of one build. They are cut into tokens once, when they are first searched.
pub(in crate::world) struct LuaCode<'a> {
    files: &'a BTreeMap<String, String>,
    tokens: OnceCell<Vec<Vec<Token<'a>>>>,
}

impl<'a> LuaCode<'a> {
    pub(in crate::world) fn new(files: &'a BTreeMap<String, String>) -> Self {
        Self { files, tokens: OnceCell::new() }
    }

    fn contains(&self, function: &[Token]) -> bool {
        let cut = |text: &'a String| tokens(text).map(|(_, token)| token).collect();
        let files = self.tokens.get_or_init(|| self.files.values().map(cut).collect());
        files.iter().any(|code| code.windows(function.len()).any(|stretch| stretch == function))
    }
}

fn is_ambient_loop(function: &[Token]) -> bool {
    let is_harmless = |name: &str| {
        HARMLESS_FUNCTIONS.contains(&name) || Command::all().any(|it| lua_name(it.name()) == name)
    };
    let is_allowed = |triple: &[Token]| match *triple {
        [Word("local"), _, Symbol("=")] | [Word("function"), _, Symbol("(")] => true,
        [_, _, Symbol("=")] => false,
        [_, Word(name), Symbol("(" | "{")] => is_keyword(name) || is_harmless(name),
        _ => true,
    };
    starts_with_loop(function)
        && function.windows(2).any(|pair| pair == [Word("while"), Word("true")])
        && !function.iter().any(|token| matches!(token, Word("break" | "return" | "goto")))
        && function.windows(3).all(is_allowed)
}

pub(super) fn lua_edit(old: Option<&LuaCode>, new: &Program, routine: RoutineId) -> LuaEdit {
    match new.lua_function(routine).zip(old) {
        Some((function, old)) if !old.contains(&function) => {
            if is_ambient_loop(&function) {
                LuaEdit::ChangedAmbientLoop
            } else {
                LuaEdit::Changed
            }
        }
        _ => LuaEdit::Unchanged,
    }
}

/// The Lua script of `new` that is the old script `name` with nothing but its name changed.
pub(super) fn renamed_script<'a>(name: &Name, old: &LuaCode, new: &'a Program) -> Option<&'a Name> {
    let old_name = lua_name(name.as_str());
    let was_it = |routine| {
        let mut function = new.lua_function(routine)?;
        let is_new = !old.contains(function.get(..2)?);
        function[1] = Word(&old_name);
        Some(is_new && old.contains(&function))
    };
    new.scripts.iter().find(|(_, it)| was_it(it.routine) == Some(true)).map(|(name, _)| name)
}

/// The title of the function at a line of the old files, if `new` no longer has it as it was.
pub(in crate::world) fn changed_function(
    place: &Place,
    old: &LuaGame,
    new: &LuaCode,
) -> Option<String> {
    let (lines, code): (Vec<_>, Vec<_>) = tokens(old.files.get(&place.file)?).unzip();
    let begun = lines.partition_point(|&line| line <= place.line);
    let starts = (0..begun).rev().filter(|&start| code[start] == Word("function"));
    let (start, function) = (starts.map(|start| (start, group(&code[start..]))))
        .find(|(start, function)| lines[start + function.len() - 1] >= place.line)?;
    // A function that has only been renamed is unchanged.
    let bracket = function.iter().position(|&token| token == Symbol("("))?;
    let name: String = function[1..bracket].iter().map(|token| token.spelling()).collect();
    let name = if name.is_empty() { format!("at {}:{}", place.file, lines[start]) } else { name };
    (!new.contains(&function[bracket..])).then(|| format!("function {name}"))
}
