//! The language: from a folder of source to a [`Game`].
//!
//! ```text
//! files ─▶ lexer ─▶ parser ─▶ declare ─▶ load the media ─▶ compile the bodies ─▶ Game
//! ```
//!
//! Each stage goes on past its errors, so that the author gets several at a time.

mod compile;
mod declare;
mod diagnostic;
mod disassemble;
mod influence;
mod lexer;
mod line;
pub(crate) mod lua;
mod manuscript;
mod outline;
mod parser;
mod patch;
mod phrases;
mod source;
mod syntax;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
pub(crate) use diagnostic::{SourceErrors, in_brief, nearest};
pub(crate) use disassemble::disassemble;
pub(crate) use influence::{Influence, Line};
pub(crate) use line::{
    Entered, Extension, compile_expression, compile_line, is_unfinished, vocabulary,
};
pub(crate) use manuscript::{Declaration, Manuscript, Property, Revision};
pub(crate) use outline::{Item, Outline, Place};
pub(crate) use patch::patch;
pub(crate) use phrases::{lua_phrases, phrases};
pub(crate) use source::{EXTENSION, Sources};

use self::diagnostic::Diagnostic;
use crate::files::{self, InFile};
use crate::game::{Decodings, Faults, Files, Game, Media};

/// A folder is compiled, and a file is a built game, which has no sources.
pub(crate) fn open(path: &Path) -> Result<(Game, Sources)> {
    if path.is_dir() {
        return compile_folder(path);
    }
    let file = files::read(path)?;
    let is_source = !file.starts_with(b"rheum-") && files::extension_of(path) == EXTENSION;
    ensure!(
        !is_source,
        "{}: this is one file of a game; name the folder that holds it",
        path.display()
    );
    Ok((Game::from_package(&file).in_file(path)?, Sources::default()))
}

/// Whether a file in a game's folder is part of its source, as far as its name tells.
pub(crate) fn is_source(path: &Path) -> bool {
    [EXTENSION, lua::EXTENSION].contains(&files::extension_of(path).as_str())
        && !files::name_of(path).starts_with('.')
}

/// The folder of the game that `inner` is part of. Any folder of a game may hold source, or none.
pub(crate) fn folder_around(inner: &Path) -> Option<&Path> {
    let source_in = |folder: &Path| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| files::extension_of(path) == EXTENSION)
    };
    let declares_game = |path: PathBuf| {
        let text = files::read(&path).and_then(|bytes| files::text_of(&bytes)).unwrap_or_default();
        text.lines().any(|line| line.split_whitespace().next() == Some("game"))
    };
    let has_source_within = || files::find(inner, EXTENSION).is_ok_and(|it| !it.is_empty());
    (inner.ancestors().find(|folder| source_in(folder).any(declares_game)))
        .or_else(|| inner.ancestors().find(|folder| source_in(folder).next().is_some()))
        .or_else(|| has_source_within().then_some(inner))
}

/// Compiles every `.rheum` file in a folder and those within it.
pub(crate) fn compile_folder(folder: &Path) -> Result<(Game, Sources)> {
    compile_in(folder, Manuscript::read(folder)?.sources()?, Decodings::default())
}

/// Compiles `sources`, with the other files of a folder.
pub(crate) fn compile_in(
    folder: &Path,
    mut sources: Sources,
    decodings: Decodings,
) -> Result<(Game, Sources)> {
    let mut files = Files::in_folder(folder)?;
    files.decodings = decodings;
    let title = files::name_of(&folder.canonicalize()?);
    Ok((compile(&mut sources, files, &title)?, sources))
}

/// Compiles a folder whose game is to be looked over and not played, so its boxes may be concave.
pub(crate) fn compile_draft(folder: &Path) -> Result<(Game, Sources)> {
    let mut sources = Manuscript::read(folder)?.sources()?;
    let game = compile_heeding(&mut sources, Files::in_folder(folder)?, "", |it| !it.spares_draft)?;
    Ok((game, sources))
}

/// Compiles a folder that is held in memory, as each file's path and bytes.
pub(crate) fn compile_bundle(bundle: &[(&str, &[u8])]) -> Result<(Game, Sources)> {
    let mut sources = Sources::default();
    for (path, bytes) in
        bundle.iter().filter(|(path, _)| files::extension_of(path.as_ref()) == EXTENSION)
    {
        sources.add(path, bytes)?;
    }
    let files = bundle.iter().map(|&(path, bytes)| (path, bytes.to_vec())).collect();
    Ok((compile(&mut sources, files, "")?, sources))
}

/// The libraries that the game includes are added to `sources`. `title` is for a game that gives none.
/// Faults in the source come as one [`SourceErrors`].
pub(crate) fn compile(sources: &mut Sources, files: Files, title: &str) -> Result<Game> {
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
        media.costumes.values().flat_map(crate::game::Costume::actions).collect();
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
pub(crate) fn influence(game: &Game, sources: &Sources) -> Option<Influence> {
    let errors = &mut Vec::new();
    let (libraries, own): (Vec<_>, Vec<_>) =
        sources.ids().partition(|&file| sources.file(file).is_library);
    let [own, libraries] = [own, libraries].map(|files| {
        files.into_iter().map(|file| parser::parse(sources, file, errors)).collect::<Vec<_>>()
    });
    let mut declared = declare::declare(&own, &libraries, sources, "", errors);
    declared.program = game.program.clone();
    (!own.is_empty()).then(|| Influence::of(&declared, sources))
}

#[cfg(test)]
mod grammar;
#[cfg(test)]
pub(crate) mod tests;
