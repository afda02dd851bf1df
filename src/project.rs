//! A game that is being worked on: it is built again whenever one of its files is saved, with the
//! changes that rheum's own tools have made and not yet saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::{self, InFile};
use crate::loader;
use crate::walk::GameSource;
use crate::watch::Watch;
use rheum_engine::game::{Decodings, Game};
use rheum_script::{self as script, Declaration, Property, SourceEdit, SourceEditor, Sources};

pub(crate) struct Project {
    source: GameSource,
    patches: Vec<PathBuf>,
    watch: Option<Watch>,
    /// The files that the game uses, as the system names them. `None` while it does not build.
    used: Option<Vec<PathBuf>>,
    decodings: Decodings,
    unsaved: Vec<SourceEdit>,
    /// Saved or not, the latest last.
    undoable: Vec<SourceEdit>,
    /// For the author: revisions that an edit elsewhere has overtaken.
    notes: Vec<String>,
}

impl Project {
    pub(crate) fn new(source: GameSource, patches: &[PathBuf]) -> Self {
        let (decodings, unsaved, undoable, notes) = Default::default();
        Self {
            source,
            patches: patches.into(),
            watch: None,
            used: None,
            decodings,
            unsaved,
            undoable,
            notes,
        }
    }

    /// Begins to notice changes. This comes before the first build, so that none is missed.
    pub(crate) fn watched(mut self) -> Result<Self> {
        self.watch = Some(Watch::new(self.roots())?);
        Ok(self)
    }

    /// The folder or the built game, and the patches.
    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        let own = if let GameSource::At(path) = &self.source { Some(path) } else { None };
        own.into_iter().chain(&self.patches)
    }

    fn folder(&self) -> Result<&Path> {
        match &self.source {
            GameSource::At(path) if path.is_dir() => Ok(path),
            _ => anyhow::bail!("only a game in a folder has source that can be changed"),
        }
    }

    /// Whether a file has been saved that calls for another build.
    pub(crate) fn has_changed(&mut self) -> bool {
        let changes = self.watch.as_mut().map(Watch::changes).unwrap_or_default();
        let matters = |path: &PathBuf| {
            // A folder that comes or goes may hold source.
            let may_be_folder = path.is_dir() || path.extension().is_none() && !path.is_file();
            script::is_source(path)
                || files::extension_of(path) == rheum_engine::translation::EXTENSION
                || may_be_folder
                || self.used.as_ref().is_none_or(|used| used.iter().any(|it| it.starts_with(path)))
        };
        changes.iter().any(matters)
    }

    /// The source as it is on disk now, with the unsaved revisions that still fit it.
    fn editor(&self) -> Result<(SourceEditor, Vec<(usize, anyhow::Error)>)> {
        let mut editor = loader::read_sources(self.folder()?)?;
        let misfit = |(place, revision)| Some((place, editor.revise(revision).err()?));
        let misfits = self.unsaved.iter().enumerate().filter_map(misfit).collect();
        Ok((editor, misfits))
    }

    /// A patch in the game's folder would be read twice.
    fn ensure_patches_are_apart(&self) -> Result<()> {
        let Ok(folder) = self.folder() else { return Ok(()) };
        for patch in self.patches.iter().filter(|it| files::extension_of(it) == script::EXTENSION) {
            ensure!(
                !patch.exists() || files::ensure_within(patch, folder).is_err(),
                "{}: in the game's folder this is part of its source; keep a patch outside",
                patch.display()
            );
        }
        Ok(())
    }

    /// The game in the folder, with the unsaved revisions. Those that no longer fit are dropped.
    fn compile(&mut self) -> Result<(Game, Sources)> {
        let (editor, misfits) = self.editor()?;
        let built = loader::compile_in(self.folder()?, editor.sources()?, self.decodings.clone())?;
        // Only now: while the source is broken, a declaration may just seem to have gone.
        for (place, error) in misfits.into_iter().rev() {
            let revision = self.unsaved.remove(place);
            self.undoable.retain(|it| *it != revision);
            self.notes.push(format!("{revision} is dropped: {error}"));
        }
        Ok(built)
    }

    pub(crate) fn build(&mut self) -> Result<(Game, Sources)> {
        self.used = None;
        self.ensure_patches_are_apart()?;
        let (mut game, mut sources) =
            if self.folder().is_ok() { self.compile()? } else { self.source.open()? };
        for path in &self.patches {
            let bytes = files::read_unnamed(path).in_file(path)?;
            game = script::patch(&game, &mut sources, &path.display().to_string(), &bytes)?;
        }
        let named = sources.paths().chain(self.roots().cloned());
        let named = named.filter_map(|path| path.canonicalize().ok());
        self.used = Some(named.chain(game.paths_on_disk()).collect());
        Ok((game, sources))
    }

    pub(crate) fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// As they are written, with what is unsaved.
    pub(crate) fn properties(&self, declaration: &Declaration) -> Result<Vec<Property>> {
        self.editor()?.0.properties(declaration)
    }

    /// Builds the game with one more change, which is kept only if that succeeds.
    pub(crate) fn revise(&mut self, revision: SourceEdit) -> Result<(Game, Sources)> {
        let built = self.build_with(revision.clone())?;
        self.undoable.push(revision);
        Ok(built)
    }

    fn build_with(&mut self, revision: SourceEdit) -> Result<(Game, Sources)> {
        self.editor()?.0.revise(&revision)?;
        let (before, used) = (self.unsaved.clone(), self.used.clone());
        if self.unsaved.pop_if(|last| last.clone().reversed() == revision).is_none() {
            self.unsaved.push(revision);
        }
        self.build().inspect_err(|_| (self.unsaved, self.used) = (before, used))
    }

    /// Takes back the latest change. If that has been saved, taking it back is yet to be.
    pub(crate) fn undo(&mut self) -> Result<(Game, Sources)> {
        let latest = self.undoable.pop().context("there is nothing to undo")?;
        let built = self.build_with(latest.clone().reversed());
        // Broken source may be mended, but text that has been edited will not come back.
        if built.as_ref().is_err_and(anyhow::Error::is::<script::SourceErrors>) {
            self.undoable.push(latest);
        }
        built
    }

    pub(crate) fn unsaved(&self) -> &[SourceEdit] {
        &self.unsaved
    }

    /// Writes the changes into the source as it is now, and says what was done.
    pub(crate) fn save(&mut self) -> Result<String> {
        ensure!(!self.unsaved.is_empty(), "there is nothing to save");
        let (editor, misfits) = self.editor()?;
        if let Some((place, error)) = misfits.first() {
            anyhow::bail!("{} cannot be saved: {error}", self.unsaved[*place]);
        }
        let saved = loader::save_sources(&editor, self.folder()?)?.join(", ");
        self.unsaved.clear();
        Ok(if saved.is_empty() {
            "the source says that already".into()
        } else {
            format!("saved {saved}")
        })
    }
}
