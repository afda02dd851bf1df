//! Lays replacement code over a game that is compiled already.

use anyhow::{Context, Result};

use super::source::{FileId, Sources};
use super::{SourceErrors, compile, declare, lua, parser};
use rheum_engine::game::Game;

/// The file is added to `sources`.
pub fn patch(game: &Game, sources: &mut Sources, path: &str, bytes: &[u8]) -> Result<Game> {
    sources.add(path, bytes).with_context(|| path.to_owned())?;
    let file = FileId(sources.files.len() - 1);
    sources.files[file.0].is_patch = true;
    if !sources.file(file).is_lua() {
        return lay_over(game, sources, file)?.identified();
    }
    let mut declared = declare::Declared::resuming(game.program.clone());
    lua::link(&mut declared, sources, file)
        .map_err(|error| SourceErrors::new(vec![error], sources))?;
    game.with_code(declared.program, &sources.file(file).text).identified()
}

pub(super) fn lay_over(game: &Game, sources: &Sources, file: FileId) -> Result<Game, SourceErrors> {
    let mut errors = Vec::new();
    let tree = parser::parse(sources, file, &mut errors);
    if !tree.has_lost_names {
        let mut declared = declare::declare_patch(&tree, &game.program, sources, &mut errors);
        compile::compile(&mut declared, sources, true, &mut errors);
        if errors.is_empty() {
            return Ok(game.with_code(declared.program, &sources.file(file).text));
        }
    }
    Err(SourceErrors::new(errors, sources))
}
