//! Lays replacement code over a game that is compiled already.

use anyhow::{Context, Result};

use super::report::SourceErrors;
use super::source::{FileId, Sources};
use super::{compile, declare, lua};
use rheum_engine::game::Game;

/// Lays a file of code, in either language, over a game. The file is added to `sources`.
pub fn patch(game: &Game, sources: &mut Sources, path: &str, bytes: &[u8]) -> Result<Game> {
    let file = sources.add_patch(path, bytes).with_context(|| path.to_owned())?;
    if !sources.file(file).is_lua() {
        return lay_over(game, sources, file)?.identified();
    }
    let mut declared = declare::Declared::resuming(game.program.clone());
    lua::link(&mut declared, sources, file)
        .map_err(|error| SourceErrors::new(vec![error], sources))?;
    game.with_code(declared.program, &sources.file(file).text).identified()
}

pub(super) fn lay_over(game: &Game, sources: &Sources, file: FileId) -> Result<Game, SourceErrors> {
    let tree = sources.tree(file);
    let mut errors = tree.errors.clone();
    let mut declared = declare::declare_patch(tree, &game.program, sources, &mut errors);
    compile::compile(&mut declared, sources, true, &mut errors);
    if errors.is_empty() {
        return Ok(game.with_code(declared.program, &sources.file(file).text));
    }
    Err(SourceErrors::new(errors, sources))
}
