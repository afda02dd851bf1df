//! Opens a game from the disk: a folder of source, or a built file.

mod assets;
mod sources;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rheum_engine::game::{Decodings, Game};
use rheum_script::{EXTENSION, Sources, compile};

pub(crate) use self::assets::assets_in;
pub(crate) use self::sources::{is_lua_definitions, path_within, read_sources, save_sources};
use crate::files::{self, InFile};

pub(crate) const BUILT_GAME_PREFIX: &[u8; 6] = b"rheum-";

/// Compiles a folder, or opens a file as a built game, which has no sources.
pub(crate) fn open(path: &Path) -> Result<(Game, Sources)> {
    if path.is_dir() {
        return compile_folder(path);
    }
    let file = files::read(path)?;
    let is_source = !file.starts_with(BUILT_GAME_PREFIX) && files::extension_of(path) == EXTENSION;
    ensure!(
        !is_source,
        "{}: this is one file of a game; name the folder that holds it",
        path.display()
    );
    Ok((Game::from_package(&file).in_file(path)?, Sources::default()))
}

/// The folder of the game that `inner` is part of. Any folder of a game may hold source, or none.
pub(crate) fn folder_around(inner: &Path) -> Option<&Path> {
    let has_source_within = || files::find(inner, EXTENSION).is_ok_and(|it| !it.is_empty());
    folder_with_source_around(inner).or_else(|| has_source_within().then_some(inner))
}

/// The same, if `inner` or a folder above it holds source itself.
pub(crate) fn folder_with_source_around(inner: &Path) -> Option<&Path> {
    let source_in = |folder: &Path| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| files::extension_of(path) == EXTENSION)
    };
    let declares_game = |path: PathBuf| {
        let text = files::read(&path).and_then(|bytes| files::text_of(&bytes)).unwrap_or_default();
        text.lines().any(|line| line.split_whitespace().next() == Some("game"))
    };
    (inner.ancestors().find(|folder| source_in(folder).any(declares_game)))
        .or_else(|| inner.ancestors().find(|folder| source_in(folder).next().is_some()))
}

pub(crate) fn has_translations(folder: &Path) -> Result<bool> {
    Ok(!files::find(folder, rheum_engine::translation::EXTENSION)?.is_empty())
}

/// Compiles every `.rheum` file in a folder and those within it.
pub(crate) fn compile_folder(folder: &Path) -> Result<(Game, Sources)> {
    compile_in(folder, read_sources(folder)?.sources()?, Decodings::default())
}

/// Compiles `sources`, with the other files of a folder.
pub(crate) fn compile_in(
    folder: &Path,
    sources: Sources,
    decodings: Decodings,
) -> Result<(Game, Sources)> {
    let mut files = assets_in(folder)?;
    files.decodings = decodings;
    let title = files::name_of(&folder.canonicalize()?);
    Ok((compile(&sources, files, &title)?, sources))
}

/// Compiles a folder whose game is to be looked over and not played, so its boxes may be concave.
pub(crate) fn compile_draft(folder: &Path) -> Result<(Game, Sources)> {
    let sources = read_sources(folder)?.sources()?;
    let game = rheum_script::compile_draft(&sources, assets_in(folder)?)?;
    Ok((game, sources))
}
