//! The text of a game, and places in it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use rheum_engine::text;

pub const EXTENSION: &str = "rheum";
const MAX_FILE_BYTES: usize = 16 << 20;

/// Source that comes with rheum, for `include`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Library {
    /// In every game.
    Basics,
    NineVerbs,
    OneClick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileId(pub(super) usize);

/// Some bytes of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub(super) file: FileId,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    pub(super) fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

pub(super) struct File {
    /// Within the game, with forward slashes, and with its accents composed as in all source.
    pub(super) path: String,
    /// The same, as the disk has it.
    stored_path: String,
    pub(super) text: String,
    pub(super) is_library: bool,
    /// Whether its path is as the user gave it, and not within the game.
    pub(super) is_patch: bool,
    line_starts: Vec<usize>,
}

impl File {
    pub(super) fn is_lua(&self) -> bool {
        text::extension_of(self.path.as_ref()) == super::lua::EXTENSION
    }
}

#[derive(Default)]
pub struct Sources {
    /// Put before each path in a message, so that an editor can open the file.
    pub(super) folder: PathBuf,
    pub(super) files: Vec<File>,
}

/// Refuses a source file that is over the limit.
pub fn ensure_source_size(bytes: usize) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, "a source file may have {} MB", MAX_FILE_BYTES >> 20);
    Ok(())
}

impl Sources {
    pub fn has_same_text_as(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.files.iter().map(|it| (&it.path, &it.text)));
        ours.eq(theirs)
    }

    pub(crate) fn of<'a>(
        folder: &Path,
        files: impl Iterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Self> {
        let mut sources = Self {
            folder: folder.components().filter(|it| it.as_os_str() != ".").collect(),
            files: Vec::new(),
        };
        let mut paths = BTreeSet::new();
        for (path, bytes) in files {
            ensure!(
                paths.insert(text::composed(path)),
                "{}: another file has this name, with its accents stored in another form",
                folder.join(path).display()
            );
            sources.add(path, bytes).with_context(|| folder.join(path).display().to_string())?;
        }
        Ok(sources)
    }

    /// However the file was saved, its text is the same.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        ensure_source_size(bytes.len())?;
        self.add_text(path.into(), text::text_of(bytes)?);
        Ok(())
    }

    pub(super) fn add_text(&mut self, path: String, text: String) -> FileId {
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.files.push(File {
            path: text::composed(&path),
            stored_path: path,
            text,
            is_library: false,
            is_patch: false,
            line_starts,
        });
        FileId(self.files.len() - 1)
    }

    pub(super) fn add_library(&mut self, library: Library) -> FileId {
        let text = match library {
            Library::Basics => include_str!("../library/basics.rheum"),
            Library::NineVerbs => include_str!("../library/nine-verbs.rheum"),
            Library::OneClick => include_str!("../library/one-click.rheum"),
        };
        let file = self.add_text(format!("<{library}>"), text.into());
        self.files[file.0].is_library = true;
        file
    }

    pub(super) fn shown_path(&self, file: &File) -> String {
        if file.is_patch {
            file.stored_path.clone()
        } else {
            self.folder.join(&file.stored_path).display().to_string()
        }
    }

    /// Of the game's own files, from the current folder.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.files.iter().filter(|file| !file.is_library && !file.is_patch);
        own.map(|file| self.folder.join(&file.stored_path))
    }

    /// Of the files in rheum's own language.
    pub(super) fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        let ids = (0..self.files.len()).filter(|&place| !self.files[place].is_lua());
        ids.map(FileId).collect::<Vec<_>>().into_iter()
    }

    pub(super) fn id_of(&self, path: &str) -> Option<FileId> {
        self.files.iter().rposition(|file| file.path == path).map(FileId)
    }

    /// Without its indentation.
    pub(super) fn span_of_line(&self, path: &str, number: u32) -> Option<Span> {
        let (file, line) = (self.id_of(path)?, self.line(path, number)?);
        let end = self.file(file).line_starts[number as usize - 1] + line.len();
        Some(Span { file, start: end - line.trim_start().len(), end })
    }

    pub(super) fn file(&self, id: FileId) -> &File {
        &self.files[id.0]
    }

    pub(super) fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    /// Counted from 1.
    pub(super) fn line_of(&self, span: Span) -> u32 {
        self.file(span.file).line_starts.partition_point(|&start| start <= span.start) as u32
    }

    pub fn text_of(&self, path: &str) -> Option<&str> {
        Some(&self.file(self.id_of(path)?).text)
    }

    /// The text of a line of the file at `path`.
    pub fn line(&self, path: &str, number: u32) -> Option<&str> {
        let file = self.file(self.id_of(path)?);
        file.text[*file.line_starts.get((number as usize).checked_sub(1)?)?..].lines().next()
    }
}
