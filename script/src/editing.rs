//! A game's source files, for tools that change them on the author's behalf.
//!
//! A [`SourceEdit`] names the text that it replaces, and not a place in a file. So it still applies
//! after an edit elsewhere in the file, and is refused after an edit to that very text.

mod costume;
mod declaration;
mod edit;
mod placing;
mod property;
mod rename;
mod room;
mod splice;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use self::declaration::Declaration;
pub use self::edit::SourceEdit;
use self::edit::{Outcome, Step};
pub use self::property::{Property, quoted};
pub use self::rename::Replacements;
pub use self::room::Answer;
use self::splice::splice;
use super::analysis::Analysis;
use super::source::{FileId, Sources, path_in};

/// Makes [`SourceEdit`]s to source files in memory. Writing them is left to the caller.
#[derive(Clone)]
pub struct SourceEditor {
    folder: PathBuf,
    files: Vec<EditedFile>,
    /// The revised files, decoded when first wanted. Their trees serve both edits and the build.
    sources: OnceCell<Sources>,
    earlier: Sources,
}

/// One source file, before and after its edits.
#[derive(Clone)]
pub struct EditedFile {
    /// The file's path within the game.
    pub path: String,
    /// The bytes as they were read. `None` for a file that an edit has made.
    pub on_disk: Option<Vec<u8>>,
    /// The bytes as they are to be written.
    pub revised: Vec<u8>,
}

impl SourceEditor {
    /// An editor of `files`: the path within the game, and the bytes, of each source file in `folder`.
    pub fn new(folder: &Path, files: Vec<(String, Vec<u8>)>) -> Self {
        let unedited = |(path, bytes): (String, Vec<u8>)| EditedFile {
            path,
            on_disk: Some(bytes.clone()),
            revised: bytes,
        };
        Self {
            folder: folder.into(),
            files: files.into_iter().map(unedited).collect(),
            sources: OnceCell::new(),
            earlier: Sources::default(),
        }
    }

    /// The same editor, which does not parse again the files that are as they were in `earlier`.
    #[must_use]
    pub fn following(self, earlier: &Sources) -> Self {
        Self { earlier: earlier.clone(), ..self }
    }

    /// The source with the edits so far, to be analysed or compiled.
    pub fn sources(&self) -> Result<Sources> {
        self.decoded().cloned()
    }

    fn decoded(&self) -> Result<&Sources> {
        if let Some(sources) = self.sources.get() {
            return Ok(sources);
        }
        let files = self.files.iter().map(|it| (it.path.as_str(), &it.revised[..]));
        let sources = Sources::of(&self.folder, files, &self.earlier)?;
        Ok(self.sources.get_or_init(|| sources))
    }

    /// A declaration's properties as they are written, in their order.
    pub fn properties(&self, declaration: &Declaration) -> Result<Vec<Property>> {
        declaration.properties(self.decoded()?)
    }

    /// Makes a change in memory.
    pub fn revise(&mut self, revision: &SourceEdit) -> Result<()> {
        let is_as_then = |it: &Outcome| self.bytes_of(&it.path) == &*it.before;
        if !revision.outcome.is_empty() && revision.outcome.iter().all(is_as_then) {
            return revision.outcome.iter().try_for_each(|Outcome { path, after, .. }| {
                let file = self.ensure_file(path)?;
                self.replace(file, after.to_vec())
            });
        }
        let before = (revision.steps.len() > 1).then(|| self.clone());
        let outcome = revision.steps.iter().try_for_each(|step| self.take(step));
        if let Some(before) = before.filter(|_| outcome.is_err()) {
            *self = before;
        }
        outcome
    }

    /// Makes a change in memory, and gives it back as an edit whose reverse restores the very bytes.
    pub fn revise_exactly(&mut self, mut revision: SourceEdit) -> Result<SourceEdit> {
        let before = self.clone();
        self.revise(&revision)?;
        let outcome = |file: &EditedFile| {
            let before = Some(before.bytes_of(&file.path)).filter(|it| *it != file.revised)?;
            Some(Outcome {
                path: file.path.clone(),
                before: before.into(),
                after: file.revised[..].into(),
            })
        };
        if revision.outcome.is_empty() {
            revision.outcome = self.files.iter().filter_map(outcome).collect();
        }
        Ok(revision)
    }

    fn bytes_of(&self, path: &str) -> &[u8] {
        self.files.iter().find(|it| it.path == path).map_or(&[], |it| &it.revised)
    }

    fn take(&mut self, step: &Step) -> Result<()> {
        const OVERTAKEN: &str = "that part of the source has been edited since";
        match step {
            Step::Within(declaration, change) => {
                if let Declaration::File(path) = declaration {
                    self.ensure_file(path)?;
                }
                let found = declaration.find(self.decoded()?)?;
                let (range, new) = change.replacement(&found).context(OVERTAKEN)?;
                let EditedFile { path, revised, .. } = &self.files[found.file.0];
                let revised = splice(revised, range, &new)
                    .with_context(|| path_in(&self.folder, path).display().to_string())?;
                self.replace(found.file, revised)
            }
            Step::Rename { kind, old, new } => {
                let analysis = Analysis::of(self.decoded()?);
                let symbol = analysis.symbol_named(&[*kind], old).context(OVERTAKEN)?;
                for (file, in_file) in analysis.renaming(symbol, new.as_str(), new.as_str())? {
                    self.replace(file, rename::replaced(&self.files[file.0].revised, &in_file)?)?;
                }
                Ok(())
            }
        }
    }

    /// Makes an empty file if there is none. It takes the place among the others that it will have on
    /// the disk, since the order of declarations counts.
    fn ensure_file(&mut self, path: &str) -> Result<FileId> {
        let known = self.decoded()?.id_of(&rheum_engine::text::composed(path));
        Ok(known.unwrap_or_else(|| {
            let is_later = |it: &EditedFile| {
                Path::new(&it.path) > Path::new(path)
                    || !it.path.to_lowercase().ends_with(super::source::EXTENSION)
            };
            let index = self.files.iter().position(is_later).unwrap_or(self.files.len());
            self.files.insert(
                index,
                EditedFile { path: path.into(), on_disk: None, revised: Vec::new() },
            );
            self.sources = OnceCell::new();
            FileId(index)
        }))
    }

    fn replace(&mut self, file: FileId, revised: Vec<u8>) -> Result<()> {
        if let Some(sources) = self.sources.get_mut() {
            sources.replace(file, &revised)?;
        }
        self.files[file.0].revised = revised;
        Ok(())
    }

    /// The files that have been revised.
    pub fn changed(&self) -> impl Iterator<Item = &EditedFile> {
        self.files.iter().filter(|file| file.revised != file.on_disk.as_deref().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests;
