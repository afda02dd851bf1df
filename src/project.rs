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

/// The source with the unsaved edits, and the index and error of each that no longer fits.
type Edited = (SourceEditor, Vec<(usize, anyhow::Error)>);

pub(crate) struct Project {
    source: GameSource,
    patches: Vec<PathBuf>,
    watch: Option<Watch>,
    /// The files that the game uses, as the system names them. `None` while it does not build.
    used: Option<Vec<PathBuf>>,
    decodings: Decodings,
    /// The source that was last compiled, whose unchanged files need not be parsed again.
    parsed: Sources,
    unsaved: Vec<SourceEdit>,
    /// The edits that can be undone, saved or not, the latest last.
    undoable: Vec<SourceEdit>,
    /// Messages for the author about unsaved edits that a change elsewhere has overtaken.
    notes: Vec<String>,
}

impl Project {
    pub(crate) fn new(source: GameSource, patches: &[PathBuf]) -> Self {
        let (decodings, parsed, unsaved, undoable, notes) = Default::default();
        Self {
            source,
            patches: patches.into(),
            watch: None,
            used: None,
            decodings,
            parsed,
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

    /// Whether a path is within the game's folder, or is a patch's.
    pub(crate) fn has_file(&self, path: &Path) -> bool {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_default();
        self.roots().any(|root| whole(path).starts_with(whole(root)))
    }

    pub(crate) fn folder(&self) -> Result<&Path> {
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

    /// Reads the source as it is on disk now, and makes the unsaved edits that still fit it.
    fn editor(&self) -> Result<Edited> {
        Ok(self.with_unsaved(self.on_disk()?))
    }

    fn on_disk(&self) -> Result<SourceEditor> {
        Ok(loader::read_sources(self.folder()?)?.following(&self.parsed))
    }

    fn with_unsaved(&self, mut editor: SourceEditor) -> Edited {
        let misfit = |(index, edit)| Some((index, editor.revise(edit).err()?));
        let misfits = self.unsaved.iter().enumerate().filter_map(misfit).collect();
        (editor, misfits)
    }

    /// Refuses a patch in the game's folder, which would be read twice.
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

    /// Compiles the game in the folder, and drops the unsaved edits that no longer fit.
    fn compile(&mut self, (editor, misfits): Edited) -> Result<(Game, Sources)> {
        self.parsed = editor.sources()?;
        let built =
            loader::compile_in(self.folder()?, self.parsed.clone(), self.decodings.clone())?;
        // Edits are dropped only after a good build: in broken source a declaration may only seem
        // to have gone.
        for (index, error) in misfits.into_iter().rev() {
            let revision = self.unsaved.remove(index);
            self.undoable.retain(|it| *it != revision);
            self.notes.push(format!("{revision} is dropped: {error}"));
        }
        Ok(built)
    }

    pub(crate) fn build(&mut self) -> Result<(Game, Sources)> {
        self.build_from(None)
    }

    /// Builds the game, from `edited` if the caller has read the source already.
    fn build_from(&mut self, edited: Option<Edited>) -> Result<(Game, Sources)> {
        self.used = None;
        self.ensure_patches_are_apart()?;
        let (mut game, mut sources) = match edited {
            Some(edited) => self.compile(edited)?,
            None if self.folder().is_ok() => self.compile(self.editor()?)?,
            None => self.source.open()?,
        };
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

    /// A declaration's properties as they are written, with the unsaved edits.
    pub(crate) fn properties(&self, declaration: &Declaration) -> Result<Vec<Property>> {
        self.editor()?.0.properties(declaration)
    }

    /// Builds the game with one more change, which is kept only if that succeeds.
    pub(crate) fn revise(&mut self, revision: SourceEdit) -> Result<(Game, Sources)> {
        let (built, revision) = self.build_with(revision)?;
        self.undoable.push(revision);
        Ok(built)
    }

    /// Also gives the change as it has been made.
    fn build_with(&mut self, revision: SourceEdit) -> Result<((Game, Sources), SourceEdit)> {
        let on_disk = self.on_disk()?;
        let mut edited = self.with_unsaved(on_disk.clone());
        let revision = edited.0.revise_exactly(revision)?;
        let (before, used) = (self.unsaved.clone(), self.used.clone());
        if self.unsaved.pop_if(|last| last.clone().reversed() == revision).is_some() {
            // An edit and its reverse may leave other spacing than the file has.
            edited = self.with_unsaved(on_disk);
        } else {
            self.unsaved.push(revision.clone());
        }
        let built = self.build_from(Some(edited));
        built.map(|it| (it, revision)).inspect_err(|_| (self.unsaved, self.used) = (before, used))
    }

    /// Takes back the latest change. If that was saved, its reverse becomes an unsaved edit.
    pub(crate) fn undo(&mut self) -> Result<(Game, Sources)> {
        let latest = self.undoable.pop().context("there is nothing to undo")?;
        let built = self.build_with(latest.clone().reversed()).map(|(built, _)| built);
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
        if let Some((index, error)) = misfits.first() {
            anyhow::bail!("{} cannot be saved: {error}", self.unsaved[*index]);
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
