//! What tells one game from another, and one build of a game from the next.

use anyhow::{Context, Result};

use super::lua::tokens::{Token, tokens};
use super::program::{Event, TextId};
use super::{Files, Game, Name, Program, stored};
use crate::container::{digest, to_json};
use crate::stored::StoredForm;
use crate::translation;

impl Program {
    /// What the list of saves calls a room: its label, or else its name as words.
    pub fn label_of_room(&self, room: &Name) -> String {
        let label = self.rooms.get(room).and_then(|it| it.label);
        label.map_or_else(|| room.as_str().replace('-', " "), |it| self.text(it).into())
    }

    /// Whether a verb or a button has this key, or a script that hears keys may compare one with it.
    pub fn looks_for_key(&self, key: char) -> bool {
        let keys = self.verbs.values().map(|it| it.key).chain(self.buttons().map(|it| it.key));
        let alone = key.to_string();
        let is_in_lua = |code: &String| tokens(code).any(|it| it.1.text().as_ref() == Some(&alone));
        keys.flatten().any(|it| key.to_lowercase().eq([it]))
            || self.listeners.iter().any(|it| it.event == Event::Key)
                && ((0..self.texts.len()).any(|it| self.text(TextId(it as _)) == alone)
                    || self.lua.iter().flat_map(|it| it.files.values()).any(is_in_lua))
    }

    /// The `id` that the game declares, or else its title.
    pub fn id_or_title(&self) -> &str {
        self.id.as_ref().unwrap_or(&self.title)
    }
}

/// A Lua file without its comments and layout.
pub(crate) fn bare_lua(text: &str) -> String {
    let kept = tokens(text).map(|(_, token)| token).filter(|&token| token != Token::Symbol(";"));
    kept.map(Token::spelling).collect::<Vec<_>>().join(" ")
}

/// A digest of all that bears on play, which comments, layout, line numbers and the names of
/// locals do not.
pub(super) fn build_digest(program: &Program, files: &Files) -> Result<String> {
    let mut bare = stored::Program::store(program);
    for (routine, id) in bare.routines.iter_mut().zip(0..=u16::MAX) {
        // A Lua function is found by its title.
        if !program.is_lua(super::RoutineId(id)) {
            (routine.title, routine.file) = Default::default();
        }
        routine.lines.clear();
    }
    if let Some(lua) = &mut bare.lua {
        lua.files.values_mut().for_each(|text| *text = bare_lua(text).into());
        lua.functions.values_mut().for_each(|lines| *lines = [0, 0]);
    }
    digest_with_files(bare, files)
}

fn digest_with_files(mut program: stored::Program, files: &Files) -> Result<String> {
    program.id = None;
    program.symbols.clear();
    let played = files.contents.iter().filter(|(path, _)| !translation::owns(path));
    let digests: Vec<_> = played.map(|(_, bytes)| digest(bytes)).collect();
    Ok(digest(to_json(&(program, digests)).context("the game's program is too large")?))
}

impl Game {
    /// What a save of format version 1 calls this build: a digest with the line numbers in it.
    pub(crate) fn version_1_build(&self) -> Result<String> {
        digest_with_files(stored::Program::store(&self.program), &self.files)
    }

    /// Gives a game whose code has been replaced the identity that a build of that code has.
    pub fn identified(self) -> Result<Self> {
        Ok(Self { build: build_digest(&self.program, &self.files)?, ..self })
    }
}
