//! The language: from a folder of source to a [`Game`].
//!
//! ```text
//! files ─▶ lexer ─▶ parser ─▶ declare ─▶ load the media ─▶ compile the bodies ─▶ Game
//! ```
//!
//! Each stage goes on past its errors, so that the author gets several at a time.

mod analysis;
mod compile;
mod declare;
mod diagnostic;
mod disassemble;
mod editing;
mod lexer;
mod line;
pub mod lua;
mod outline;
mod parser;
mod patch;
mod source;
mod syntax;

use std::path::Path;

pub use analysis::dependencies::{Dependencies, Line};
pub use analysis::strings::{lua_phrases, phrases};
use anyhow::Result;
pub use diagnostic::{SourceErrors, in_brief, nearest};
pub use disassemble::disassemble;
pub use editing::EditedFile;
pub use editing::{Declaration, Property, SourceEdit, SourceEditor};
pub use line::{Entered, Extension, compile_expression, compile_line, is_unfinished, vocabulary};
pub use outline::{Item, Outline, Place};
pub use patch::patch;
pub use source::{EXTENSION, Sources, ensure_source_size};

use self::diagnostic::Diagnostic;
use rheum_engine::game::{Faults, Files, Game, Media};
use rheum_engine::text;

/// Whether a file in a game's folder is part of its source, as far as its name tells.
pub fn is_source(path: &Path) -> bool {
    [EXTENSION, lua::EXTENSION].contains(&text::extension_of(path).as_str())
        && !text::name_of(path).starts_with('.')
}

/// Compiles a game that is to be looked over and not played, so its boxes may be concave.
pub fn compile_draft(sources: &mut Sources, files: Files) -> Result<Game> {
    compile_heeding(sources, files, "", |it| !it.spares_draft)
}

/// Compiles a folder that is held in memory, as each file's path and bytes.
pub fn compile_bundle(bundle: &[(&str, &[u8])]) -> Result<(Game, Sources)> {
    let mut sources = Sources::default();
    for (path, bytes) in
        bundle.iter().filter(|(path, _)| text::extension_of(path.as_ref()) == EXTENSION)
    {
        sources.add(path, bytes)?;
    }
    let files = bundle.iter().map(|&(path, bytes)| (path, bytes.to_vec())).collect();
    Ok((compile(&mut sources, files, "")?, sources))
}

/// The libraries that the game includes are added to `sources`. `title` is for a game that gives none.
/// Faults in the source come as one [`SourceErrors`].
pub fn compile(sources: &mut Sources, files: Files, title: &str) -> Result<Game> {
    compile_heeding(sources, files, title, |_| true)?
        .with_languages()?
        .with_checked_language_fonts()
}

fn compile_heeding(
    sources: &mut Sources,
    mut files: Files,
    title: &str,
    is_heeded: fn(&Diagnostic) -> bool,
) -> Result<Game> {
    let mut errors = Vec::new();
    let mut trees: Vec<_> =
        sources.ids().map(|file| parser::parse(sources, file, &mut errors)).collect();
    let own_files = trees.len();
    for library in declare::libraries_for(&trees, &mut errors) {
        let file = sources.add_library(library);
        trees.push(parser::parse(sources, file, &mut errors));
    }
    // After a line that cannot be read, names that it would have declared would all seem unknown.
    let has_lost_names = trees.iter().any(|tree| tree.has_lost_names);
    if has_lost_names {
        return Err(SourceErrors::new(errors, sources).into());
    }

    let (own, libraries) = trees.split_at(own_files);
    let mut declared = declare::declare(own, libraries, sources, title, &mut errors);
    if let Some(Err(error)) =
        sources.id_of(lua::SYSTEM_FILE).map(|it| lua::link(&mut declared, sources, it))
    {
        // The scripts that it would have declared would all seem unknown.
        errors.push(error);
        return Err(SourceErrors::new(errors, sources).into());
    }
    let mut faults = Faults::new();
    let media = Media::load(&declared.program, &mut files, &mut faults);
    faults.extend(media.source_faults(&declared.program));
    declared.program.animations =
        media.costumes.values().flat_map(rheum_engine::game::Costume::actions).collect();
    let knows_animations = media.costumes.len() == declared.program.costumes.len();
    compile::compile(&mut declared, sources, knows_animations, &mut errors);

    // A room whose pictures are missing would only fail again.
    let mut room_faults = Faults::new();
    let game = Game::new(declared.program, media, files, &mut room_faults)?;
    let faults = if faults.is_empty() { room_faults } else { faults };
    let at_its_place = |(asset, error)| {
        Diagnostic::new(
            declared.asset_spans.get(&asset).copied().unwrap_or_default(),
            format!("{error:#}"),
        )
    };
    errors.extend(faults.into_iter().map(at_its_place));
    if !errors.iter().any(is_heeded) {
        return Ok(game);
    }
    Err(SourceErrors::new(errors, sources).into())
}

/// What bears on the puzzles of a game that was compiled from `sources`. `None` if there are none.
pub fn influence(game: &Game, sources: &Sources) -> Option<Dependencies> {
    let errors = &mut Vec::new();
    let (libraries, own): (Vec<_>, Vec<_>) =
        sources.ids().partition(|&file| sources.file(file).is_library);
    let [own, libraries] = [own, libraries].map(|files| {
        files.into_iter().map(|file| parser::parse(sources, file, errors)).collect::<Vec<_>>()
    });
    let mut declared = declare::declare(&own, &libraries, sources, "", errors);
    declared.program = game.program.clone();
    (!own.is_empty()).then(|| Dependencies::of(&declared, sources))
}

#[cfg(test)]
mod grammar;
#[cfg(test)]
mod tests;
