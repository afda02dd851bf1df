//! The text of a game, and places in it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::lua::SYSTEM_FILE;
use crate::files::{self, InFile, Spellings};
use crate::game::ensure_within_limit;

pub(crate) const EXTENSION: &str = "rheum";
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
        files::extension_of(self.path.as_ref()) == super::lua::EXTENSION
    }
}

#[derive(Default)]
pub(crate) struct Sources {
    /// Put before each path in a message, so that an editor can open the file.
    pub(super) folder: PathBuf,
    pub(super) files: Vec<File>,
}

fn ensure_source_size(bytes: usize) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, "a source file may have {} MB", MAX_FILE_BYTES >> 20);
    Ok(())
}

impl Sources {
    pub(crate) fn has_same_text_as(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.files.iter().map(|it| (&it.path, &it.text)));
        ours.eq(theirs)
    }

    /// The path within the game, and the bytes, of each source file in a folder.
    pub(super) fn files_in(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
        let read = |path: PathBuf| {
            let parts: Vec<_> =
                path.strip_prefix(folder)?.iter().map(|part| part.to_string_lossy()).collect();
            Ok((parts.join("/"), files::read_unnamed(&path).in_file(&path)?))
        };
        let mut spellings = Spellings::default();
        let stored = spellings.of(folder, SYSTEM_FILE.as_ref());
        if let Some(other) = stored.first().filter(|_| stored.iter().all(|it| it != SYSTEM_FILE)) {
            bail!(
                "{}: the letter case differs: Lua starts from `{SYSTEM_FILE}`; rename this file",
                folder.join(other).display()
            );
        }
        let mut found = files::find(folder, EXTENSION)?;
        ensure!(
            !found.is_empty() || folder.join(SYSTEM_FILE).is_file(),
            "{}: there is no .{EXTENSION} file in this folder",
            folder.display()
        );
        let lua = files::find(folder, super::lua::EXTENSION)?;
        found.extend(lua.into_iter().filter(|path| !files::name_of(path).ends_with(".d.lua")));
        let mut total = 0;
        for path in &found {
            files::ensure_within(path, folder)?;
            let bytes = path.metadata().in_file(path)?.len() as usize;
            total += bytes;
            ensure_source_size(bytes).and_then(|()| ensure_within_limit(total)).in_file(path)?;
        }
        found.into_iter().map(read).collect()
    }

    pub(super) fn of<'a>(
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
                paths.insert(files::composed(path)),
                "{}: another file has this name, with its accents stored in another form",
                folder.join(path).display()
            );
            sources.add(path, bytes).in_file(&folder.join(path))?;
        }
        Ok(sources)
    }

    /// However the file was saved, its text is the same.
    pub(crate) fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        ensure_source_size(bytes.len())?;
        self.add_text(path.into(), files::text_of(bytes)?);
        Ok(())
    }

    pub(super) fn add_text(&mut self, path: String, text: String) -> FileId {
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.files.push(File {
            path: files::composed(&path),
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
            Library::Basics => include_str!("../../assets/library/basics.rheum"),
            Library::NineVerbs => include_str!("../../assets/library/nine-verbs.rheum"),
            Library::OneClick => include_str!("../../assets/library/one-click.rheum"),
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
    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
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

    pub(crate) fn text_of(&self, path: &str) -> Option<&str> {
        Some(&self.file(self.id_of(path)?).text)
    }

    /// The text of a line of the file at `path`.
    pub(crate) fn line(&self, path: &str, number: u32) -> Option<&str> {
        let file = self.file(self.id_of(path)?);
        file.text[*file.line_starts.get((number as usize).checked_sub(1)?)?..].lines().next()
    }
}
