//! The files of a game's source. Each is parsed at most once, when its tree is first wanted.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result, ensure};
use rheum_engine::text;
use strum::VariantArray;

use crate::hidden::Hidden;
use crate::offsets::OffsetMap;
use crate::parser;
pub(crate) use crate::span::{FileId, Span};
use crate::syntax::Tree;

/// The extension of a file in rheum's own language.
pub const EXTENSION: &str = "rheum";
pub(crate) const LUA_EXTENSION: &str = "lua";
pub(crate) const LUA_SYSTEM_FILE: &str = "_system.lua";
const MAX_FILE_BYTES: usize = 16 << 20;

/// Source that comes with rheum, for `include`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Library {
    /// The library that every game has, with no `include`.
    Basics,
    NineVerbs,
    OneClick,
    VerbCoin,
}

/// The libraries have the highest ids, so that their errors sort after the game's own.
const FIRST_LIBRARY_ID: usize = usize::MAX - <Library as VariantArray>::VARIANTS.len();

static LIBRARIES: LazyLock<Vec<File>> = LazyLock::new(|| {
    let file = |library: &Library| File {
        is_library: true,
        ..File::new(format!("<{library}>"), library.text().into())
    };
    Library::VARIANTS.iter().map(file).collect()
});

impl Library {
    pub(crate) fn file(self) -> FileId {
        FileId(FIRST_LIBRARY_ID + self as usize)
    }

    fn text(self) -> &'static str {
        match self {
            Self::Basics => include_str!("../library/basics.rheum"),
            Self::NineVerbs => include_str!("../library/nine-verbs.rheum"),
            Self::OneClick => include_str!("../library/one-click.rheum"),
            Self::VerbCoin => include_str!("../library/verb-coin.rheum"),
        }
    }
}

pub(crate) struct File {
    /// The path within the game, with forward slashes and composed accents.
    pub(crate) path: String,
    /// The path as the disk spells it.
    stored_path: String,
    /// The normalised text, which every [`Span`] refers to.
    pub(crate) text: String,
    pub(crate) is_library: bool,
    /// Whether this is a patch, whose path is as the user gave it and not within the game.
    pub(crate) is_patch: bool,
    line_starts: Vec<usize>,
    /// The bytes as they were saved, if normalising changed them.
    saved: Option<Box<[u8]>>,
    offsets: OnceLock<OffsetMap>,
    tree: OnceLock<Tree>,
}

impl File {
    fn new(path: String, text: String) -> Self {
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self {
            path: text::composed(&path),
            stored_path: path,
            text,
            is_library: false,
            is_patch: false,
            line_starts,
            saved: None,
            offsets: OnceLock::new(),
            tree: OnceLock::new(),
        }
    }

    fn decode(path: &str, bytes: &[u8]) -> Result<Self> {
        ensure_source_size(bytes.len())?;
        let text = text::text_of(bytes)?;
        Ok(Self {
            saved: (text.as_bytes() != bytes).then(|| bytes.into()),
            ..Self::new(path.into(), text)
        })
    }

    pub(crate) fn saved_bytes(&self) -> &[u8] {
        self.saved.as_deref().unwrap_or(self.text.as_bytes())
    }

    fn is(&self, path: &str, bytes: &[u8]) -> bool {
        !self.is_patch && self.stored_path == path && self.saved_bytes() == bytes
    }

    pub(crate) fn is_lua(&self) -> bool {
        text::extension_of(self.path.as_ref()) == LUA_EXTENSION
    }

    fn saved_offset(&self, offset: usize) -> usize {
        let Some(saved) = &self.saved else { return offset };
        self.offsets.get_or_init(|| OffsetMap::of(saved)).saved(offset)
    }
}

/// A position in source for a person to read, as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Place {
    /// The file's path, as an editor can open it.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The column in characters, counted from 1.
    pub column: u32,
    /// Whether the file is one of rheum's libraries, which the author cannot edit.
    #[serde(skip)]
    pub is_in_library: bool,
}

/// A range of source for an editor to select.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file, whose path [`Sources::path`] gives.
    pub file: FileId,
    /// Offsets in the bytes as they were saved, with any byte order mark, CRLF or decomposed accent.
    pub bytes: Range<usize>,
}

/// The source files of one game, in both languages. A clone shares their texts and syntax trees.
#[derive(Clone, Default)]
pub struct Sources {
    /// The folder that is put before each path in a message, so that an editor can open the file.
    pub(crate) folder: PathBuf,
    /// The game's own files and its patches, by [`FileId`].
    pub(crate) files: Vec<Arc<File>>,
    /// If the game's names hide any command, every file's tree as it is read without those commands.
    rereadings: OnceLock<Arc<[Tree]>>,
}

/// Refuses a source file that is over the limit.
pub fn ensure_source_size(bytes: usize) -> Result<()> {
    ensure!(bytes <= MAX_FILE_BYTES, "a source file may have {} MB", MAX_FILE_BYTES >> 20);
    Ok(())
}

/// Whether a file in a game's folder is part of its source, as far as its name tells.
pub fn is_source(path: &Path) -> bool {
    [EXTENSION, LUA_EXTENSION].contains(&text::extension_of(path).as_str())
        && !text::name_of(path).starts_with('.')
}

/// A game's file as the system writes its path. Within a game, `/` parts the folders on every system.
pub(crate) fn path_in(folder: &Path, file: &str) -> PathBuf {
    folder.join(Path::new(file).components().collect::<PathBuf>())
}

impl Sources {
    /// Whether both have the same files with the same text, however those were saved and in any order.
    pub fn has_same_text_as(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.files.iter().map(|it| (&it.path, &it.text)));
        ours.collect::<BTreeSet<_>>() == theirs.collect()
    }

    /// Any file that has the same place, path and bytes in `earlier` keeps its syntax tree.
    pub(crate) fn of<'a>(
        folder: &Path,
        files: impl Iterator<Item = (&'a str, &'a [u8])>,
        earlier: &Self,
    ) -> Result<Self> {
        let mut sources = Self {
            folder: folder.components().filter(|it| it.as_os_str() != ".").collect(),
            ..Self::default()
        };
        let mut paths = BTreeSet::new();
        for (path, bytes) in files {
            ensure!(
                paths.insert(text::composed(path)),
                "{}: another file has this name, with its accents stored in another form",
                path_in(folder, path).display()
            );
            match earlier.files.get(sources.files.len()).filter(|it| it.is(path, bytes)) {
                Some(file) => sources.files.push(file.clone()),
                None => (sources.add(path, bytes))
                    .with_context(|| path_in(folder, path).display().to_string())?,
            }
        }
        Ok(sources)
    }

    /// Adds a file by its path within the game. Bytes that are too many, or not text, are refused.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        self.push(File::decode(path, bytes)?);
        Ok(())
    }

    /// Gives a file new contents. The other files keep their syntax trees, and are not parsed again.
    pub fn replace(&mut self, id: FileId, bytes: &[u8]) -> Result<()> {
        let file = self.files.get_mut(id.0).context("a library cannot be changed")?;
        *file = File { is_patch: file.is_patch, ..File::decode(&file.stored_path, bytes)? }.into();
        self.rereadings = OnceLock::new();
        Ok(())
    }

    pub(crate) fn add_patch(&mut self, path: &str, bytes: &[u8]) -> Result<FileId> {
        Ok(self.push(File { is_patch: true, ..File::decode(path, bytes)? }))
    }

    /// Adds text as it is, without normalising it.
    pub(crate) fn add_text(&mut self, path: String, text: String) -> FileId {
        self.push(File::new(path, text))
    }

    fn push(&mut self, file: File) -> FileId {
        self.files.push(file.into());
        self.rereadings = OnceLock::new();
        FileId(self.files.len() - 1)
    }

    /// The path of a file as messages show it.
    pub(crate) fn shown_path(&self, file: &File) -> String {
        if file.is_patch {
            file.stored_path.clone()
        } else {
            path_in(&self.folder, &file.stored_path).display().to_string()
        }
    }

    /// The paths of the game's own files, from the current folder.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.files.iter().filter(|file| !file.is_patch);
        own.map(|file| path_in(&self.folder, &file.stored_path))
    }

    /// Where the file with this path within the game is, from the current folder. A library has no
    /// place.
    pub fn path_on_disk(&self, path: &str) -> Option<PathBuf> {
        let file = self.files.iter().rfind(|file| file.path == path)?;
        Some(self.shown_path(file).into())
    }

    /// Whether these are the sources of a built game, which has none but its patches.
    pub(crate) fn is_of_built_game(&self) -> bool {
        self.files.iter().all(|file| file.is_patch)
    }

    /// The game's own files in rheum's language.
    pub(crate) fn ids(&self) -> impl Iterator<Item = FileId> {
        let ids = (0..self.files.len()).map(FileId);
        ids.filter(|&id| !self.file(id).is_patch && !self.file(id).is_lua())
    }

    /// The file with this path within the game. A library's path is its name in angle brackets.
    pub fn id_of(&self, path: &str) -> Option<FileId> {
        self.files.iter().rposition(|file| file.path == path).map(FileId).or_else(|| {
            // A built game may have been compiled with another release's libraries.
            let mut libraries = Library::VARIANTS.iter().map(|library| library.file());
            libraries.find(|&id| self.file(id).path == path && !self.is_of_built_game())
        })
    }

    /// The path within the game of a file of these sources.
    pub fn path(&self, id: FileId) -> &str {
        &self.file(id).path
    }

    /// The span of a line, without its indentation.
    pub(crate) fn span_of_line(&self, path: &str, number: u32) -> Option<Span> {
        let (file, line) = (self.id_of(path)?, self.line(path, number)?);
        let end = self.file(file).line_starts[number as usize - 1] + line.len();
        Some(Span { file, start: end - line.trim_start().len(), end })
    }

    pub(crate) fn file(&self, id: FileId) -> &File {
        id.0.checked_sub(FIRST_LIBRARY_ID).map_or_else(|| &*self.files[id.0], |it| &LIBRARIES[it])
    }

    pub(crate) fn tree(&self, id: FileId) -> &Tree {
        self.rereadings
            .get_or_init(|| self.reread())
            .get(id.0)
            .unwrap_or_else(|| self.plain_tree(id))
    }

    fn plain_tree(&self, id: FileId) -> &Tree {
        let file = self.file(id);
        file.tree.get_or_init(|| parser::parse(&file.text, id, Hidden::default()))
    }

    fn reread(&self) -> Arc<[Tree]> {
        let (files, mut hidden) = (self.files.iter().zip((0..).map(FileId)), Hidden::default());
        for (file, id) in files.clone() {
            if file.is_lua() {
                hidden.add_lua(&file.text);
            } else {
                hidden.add_declared_in(self.plain_tree(id));
            }
        }
        let reread = |(file, id): (&Arc<File>, _)| {
            parser::parse(if file.is_lua() { "" } else { &file.text }, id, hidden.clone())
        };
        files.filter(|_| !hidden.is_empty()).map(reread).collect()
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    /// The line on which a span starts, counted from 1.
    pub(crate) fn line_of(&self, span: Span) -> u32 {
        self.file(span.file).line_starts.partition_point(|&start| start <= span.start) as u32
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        let file = self.file(span.file);
        let before = file.text.get(..span.start).unwrap_or_default();
        let is_in_library = file.is_library;
        Place {
            file: if is_in_library { file.path.clone() } else { self.shown_path(file) },
            line: self.line_of(span),
            column: before.chars().rev().take_while(|&it| it != '\n').count() as u32 + 1,
            is_in_library,
        }
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        let file = self.file(span.file);
        Location {
            file: span.file,
            bytes: file.saved_offset(span.start)..file.saved_offset(span.end),
        }
    }

    /// The normalised text of the file at `path`.
    pub fn text_of(&self, path: &str) -> Option<&str> {
        Some(&self.file(self.id_of(path)?).text)
    }

    /// The text of a line of the file at `path`. Lines are counted from 1.
    pub fn line(&self, path: &str, number: u32) -> Option<&str> {
        let file = self.file(self.id_of(path)?);
        file.text[*file.line_starts.get((number as usize).checked_sub(1)?)?..].lines().next()
    }
}
