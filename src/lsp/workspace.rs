//! The games that have a file open in the editor, each with all its source and its walks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use lsp_types::{TextDocumentPositionParams, Uri};
use rheum_engine::game::program::FrameSource;
use rheum_engine::game::{Game, Name, Program};
use rheum_script::{Analysis, FileId, Location, Sources, ensure_source_size, is_source};

use super::building::{Build, Remark};
use super::document::{Document, path_of, uri_of};
use crate::walk::outline::game_named;
use crate::walk::{GameSource, is_walk};
use crate::{files, loader};

#[derive(Default)]
pub(super) struct OpenGame {
    pub(super) folder: PathBuf,
    pub(super) documents: BTreeMap<PathBuf, Document>,
    pub(super) sources: Sources,
    paths: BTreeMap<FileId, PathBuf>,
    /// The last build that succeeded, and the source that it was made from.
    pub(super) built: Option<(Arc<Game>, Sources)>,
    /// What the last build found. Those for a file go when it is edited, as their places are lost.
    pub(super) remarks: Vec<Remark>,
}

impl OpenGame {
    pub(super) fn analysis(&self) -> Analysis<'_> {
        let analysis = Analysis::of(&self.sources);
        // Only a build knows the tags of Aseprite files, and without them any name might be one.
        match self.built_with_tags_of(analysis.program()) {
            Some(built) => {
                analysis.with_animations(built.program.animations.iter().cloned().collect())
            }
            None => analysis,
        }
    }

    /// The last build, if `program` has Aseprite costumes and that has loaded them all.
    pub(super) fn built_with_tags_of(&self, program: &Program) -> Option<&Game> {
        let (built, wanted) = (&*self.built.as_ref()?.0, aseprite_costumes(program));
        let loaded = aseprite_costumes(&built.program);
        (!wanted.is_empty() && wanted.values().all(|file| loaded.values().any(|it| it == file)))
            .then_some(built)
    }

    pub(super) fn document(&self, path: &Path) -> Result<&Document> {
        self.documents.get(path).with_context(|| format!("{}: this is not open", path.display()))
    }

    pub(super) fn id_of(&self, path: &Path) -> Option<FileId> {
        self.paths.iter().find(|it| it.1 == path).map(|it| *it.0)
    }

    /// `None` for one of rheum's libraries.
    pub(super) fn document_of(&self, file: FileId) -> Option<&Document> {
        self.documents.get(self.paths.get(&file)?)
    }

    pub(super) fn locate(
        &self,
        Location { file, bytes }: &Location,
    ) -> Option<lsp_types::Location> {
        Some(self.document_of(*file)?.location(bytes.clone()))
    }

    pub(super) fn text_at(&self, Location { file, bytes }: &Location) -> Option<&str> {
        let own = self.document_of(*file).map(|it| it.text.as_str());
        own.or_else(|| self.sources.text_of(self.sources.path(*file)))?.get(bytes.clone())
    }

    /// The walks that play this game.
    pub(super) fn walks(&self) -> impl Iterator<Item = &Document> {
        self.documents
            .iter()
            .filter(|it| is_walk(it.0) && self.is_played_by(it.0, it.1))
            .map(|it| it.1)
    }

    /// Whether a walk in the game's folder has no `game` line, or one that names that folder.
    pub(super) fn is_played_by(&self, path: &Path, walk: &Document) -> bool {
        walk.lines().find_map(|(_, line)| game_named(line, path)).is_none_or(|game| {
            matches!(game, GameSource::At(it) if same_file::is_same_file(&it, &self.folder).unwrap_or(false))
        })
    }

    fn collect_sources(&mut self) {
        (self.sources, self.paths) = Default::default();
        let is_compiled = |path: &Path| is_source(path) && !loader::is_lua_definitions(path);
        for (path, document) in self.documents.iter().filter(|it| is_compiled(it.0)) {
            if let Ok(name) = loader::path_within(&self.folder, path)
                && self.sources.add(&name, document.text.as_bytes()).is_ok()
            {
                self.paths.extend(
                    self.sources.id_of(&files::composed(&name)).map(|id| (id, path.clone())),
                );
            }
        }
    }
}

/// The file of each costume that is an Aseprite file.
pub(super) fn aseprite_costumes(program: &Program) -> BTreeMap<&Name, &String> {
    let files = program.costumes.iter().filter_map(|(name, costume)| match &costume.frames {
        Some(FrameSource::Aseprite(file)) => Some((name, file)),
        _ => None,
    });
    files.collect()
}

/// A place in an open file.
pub(super) struct Cursor<'a> {
    pub(super) game: &'a OpenGame,
    pub(super) path: PathBuf,
    pub(super) document: &'a Document,
    pub(super) offset: usize,
}

#[derive(Default)]
pub(super) struct Workspace {
    games: BTreeMap<PathBuf, OpenGame>,
    /// For each file that has been opened, the folder of its game.
    folders: BTreeMap<PathBuf, PathBuf>,
    /// The files whose text is the editor's, and not the disk's.
    open: BTreeSet<PathBuf>,
}

impl Workspace {
    pub(super) fn games(&self) -> impl Iterator<Item = &OpenGame> {
        self.games.values()
    }

    pub(super) fn game_in(&self, folder: &Path) -> Option<&OpenGame> {
        self.games.get(folder)
    }

    pub(super) fn folder_of(&self, path: &Path) -> PathBuf {
        let own = path.parent().unwrap_or(path);
        // A walk that is in no game stands alone, so that no folder is searched for its sake.
        let alone = if is_walk(path) { path } else { own };
        let around = || loader::folder_with_source_around(own).unwrap_or(alone).to_owned();
        self.folders.get(path).cloned().unwrap_or_else(around)
    }

    pub(super) fn game_of(&self, uri: &str) -> Result<(&OpenGame, PathBuf)> {
        let path = path_of(uri)?;
        let game = self.folders.get(&path).and_then(|folder| self.games.get(folder));
        Ok((game.with_context(|| format!("{}: this is not open", path.display()))?, path))
    }

    pub(super) fn cursor(&self, place: &TextDocumentPositionParams) -> Result<Cursor<'_>> {
        let (game, path) = self.game_of(place.text_document.uri.as_str())?;
        let document = game.document(&path)?;
        Ok(Cursor { game, path, document, offset: document.offset(place.position) })
    }

    pub(super) fn open(&mut self, path: &Path, uri: Uri, text: &str) {
        let folder = self.folder_of(path);
        self.folders.insert(path.into(), folder.clone());
        self.open.insert(path.into());
        let game = self
            .games
            .entry(folder.clone())
            .or_insert_with(|| OpenGame { folder, ..OpenGame::default() });
        let known = game.documents.insert(path.into(), Document::new(uri, text));
        if known.is_none_or(|it| !it.has(text)) {
            game.collect_sources();
        }
    }

    pub(super) fn edit(&mut self, path: &Path, text: &str) {
        let Some(game) = self.folders.get(path).and_then(|it| self.games.get_mut(it)) else {
            return;
        };
        let Some(document) = game.documents.get_mut(path) else { return };
        *document = Document::new(document.uri.clone(), text);
        game.remarks.retain(|it| it.path.as_deref().is_some_and(|it| it != path));
        if is_source(path)
            && game.id_of(path).is_none_or(|id| game.sources.replace(id, text.as_bytes()).is_err())
        {
            game.collect_sources();
        }
    }

    pub(super) fn close(&mut self, path: &Path) {
        self.open.remove(path);
    }

    /// Reads the files of a game that are not open. Returns whether it is new, or any has changed.
    pub(super) fn read_again(&mut self, folder: &Path) -> bool {
        let Some(game) = self.games.get_mut(folder) else { return false };
        let mut found = files::all_within(folder).unwrap_or_default();
        found
            .retain(|it| (is_source(it) || is_walk(it)) && it.is_file() && !self.open.contains(it));
        let count = game.documents.len();
        game.documents.retain(|path, _| self.open.contains(path) || found.contains(path));
        let mut has_changed = game.documents.len() != count;
        for path in found {
            let length = path.metadata().map_or(0, |it| it.len() as usize);
            let Ok(bytes) = ensure_source_size(length).and_then(|()| files::read_unnamed(&path))
            else {
                continue;
            };
            // An editor shows a file without its byte order mark.
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            if let Some(uri) =
                uri_of(&path).filter(|_| game.documents.get(&path).is_none_or(|it| !it.has(&text)))
            {
                game.documents.insert(path, Document::new(uri, &text));
                has_changed = true;
            }
        }
        if has_changed {
            game.collect_sources();
        }
        has_changed || game.built.is_none()
    }

    pub(super) fn take_build(&mut self, Build { folder, built, remarks }: Build) {
        if let Some(game) = self.games.get_mut(&folder) {
            game.built = built.or(game.built.take());
            game.remarks = remarks;
        }
    }
}
