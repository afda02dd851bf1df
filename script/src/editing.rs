//! A game's source files, for tools that change them on the author's behalf.
//!
//! A [`SourceEdit`] names the text that it replaces, and not a place in a file. So it still applies
//! after an edit elsewhere in the file, and is refused after an edit to that very text.

mod costume;
mod property;
mod splice;

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use property::Property;

use self::splice::splice;
use super::source::{FileId, Sources, Span};
use super::syntax::{Body, Entry};
use rheum_engine::game::Name;

const INDENT: &str = "  ";

/// Names a declaration whose properties can be edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declaration {
    /// A room.
    Room(Name),
    /// An actor or an object, in a room or outside all.
    Thing(Name),
    /// A costume, which a thing of the same name may have given as a file.
    Costume(Name),
}

/// A change to one property of a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceEdit {
    declaration: Declaration,
    old: Option<Property>,
    new: Option<Property>,
    /// The property before this one, so that undoing a removal puts it back where it was.
    follows: Option<Property>,
}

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
    /// The bytes as they were read.
    pub on_disk: Vec<u8>,
    /// The bytes as they are to be written.
    pub revised: Vec<u8>,
}

impl Declaration {
    fn name(&self) -> &Name {
        let (Self::Room(name) | Self::Thing(name) | Self::Costume(name)) = self;
        name
    }

    fn find<'a>(&self, entries: &'a [Entry]) -> Option<&'a Entry> {
        let keywords: &[&str] = match self {
            Self::Room(_) => &["room"],
            Self::Thing(_) => &["actor", "object"],
            Self::Costume(_) => &["costume"],
        };
        let rooms = entries.iter().filter(|entry| entry.keyword.as_str() == "room");
        let declared = entries.iter().chain(rooms.flat_map(Entry::properties)).find(|entry| {
            keywords.contains(&entry.keyword.as_str())
                && entry.arguments[0].is(self.name().as_str())
        });
        declared.or_else(|| self.find_in_wearer(entries))
    }

    /// A costume that a thing names by its file has the thing's name.
    fn find_in_wearer<'a>(&self, entries: &'a [Entry]) -> Option<&'a Entry> {
        let Self::Costume(name) = self else { return None };
        Self::Thing(name.clone()).find(entries)?.properties().iter().find(|entry| {
            entry.keyword.as_str() == "costume" && entry.arguments[0].as_word().is_none()
        })
    }
}

impl SourceEdit {
    /// An edit that adds a property.
    pub fn add(declaration: Declaration, new: Property) -> Self {
        Self { declaration, old: None, new: Some(new), follows: None }
    }

    /// An edit that replaces the property which is written as `old`.
    pub fn change(declaration: Declaration, old: Property, new: Property) -> Self {
        Self { declaration, old: Some(old), new: Some(new), follows: None }
    }

    /// An edit that removes a property. `among` are all the declaration's properties.
    pub fn remove(declaration: Declaration, old: Property, among: &[Property]) -> Self {
        let follows = among.iter().take_while(|it| **it != old).last().cloned();
        Self { declaration, old: Some(old), new: None, follows }
    }

    /// The edit that undoes this one.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }
}

impl std::fmt::Display for SourceEdit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = self.declaration.name();
        match (&self.old, &self.new) {
            (_, Some(new)) => write!(f, "`{new}` in {name}"),
            (Some(old), _) => write!(f, "removing `{old}` from {name}"),
            _ => Ok(()),
        }
    }
}

impl SourceEditor {
    /// An editor of `files`: the path within the game, and the bytes, of each source file in `folder`.
    pub fn new(folder: &Path, files: Vec<(String, Vec<u8>)>) -> Self {
        let unedited = |(path, bytes): (String, Vec<u8>)| EditedFile {
            path,
            on_disk: bytes.clone(),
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

    /// Gives `read` a declaration and the text of its file. Returns that file with the result.
    fn with<T>(
        &self,
        declaration: &Declaration,
        read: impl FnOnce(&Entry, &str) -> Result<T>,
    ) -> Result<(FileId, T)> {
        let (sources, name) = (self.decoded()?, declaration.name());
        for file in sources.ids().filter(|&file| sources.file(file).text.contains(name.as_str())) {
            let tree = sources.tree(file);
            // Where braces do not match, an edit might land in the wrong block.
            let is_sound = |entry: &&Entry| tree.first_repair.is_none_or(|at| entry.span.end <= at);
            if let Some(entry) = declaration.find(&tree.entries).filter(is_sound) {
                return Ok((file, read(entry, &sources.file(file).text)?));
            }
        }
        anyhow::bail!("the source has no declaration of {name} that can be read")
    }

    /// A declaration's properties as they are written, in their order.
    pub fn properties(&self, declaration: &Declaration) -> Result<Vec<Property>> {
        let all = |entry: &Entry, text: &str| {
            Ok(entry.properties().iter().map(|it| Property::at(it.span, text)).collect())
        };
        Ok(self.with(declaration, all)?.1)
    }

    /// Makes a change in memory.
    pub fn revise(&mut self, revision: &SourceEdit) -> Result<()> {
        let (file, (range, new)) = self.with(&revision.declaration, |entry, text| {
            edit_for(revision, entry, text).context("that part of the source has been edited since")
        })?;
        let edited = &mut self.files[file.0];
        let revised = splice(&edited.revised, range, &new).with_context(|| {
            crate::source::path_in(&self.folder, &edited.path).display().to_string()
        })?;
        if let Some(sources) = self.sources.get_mut() {
            sources.replace(file, &revised)?;
        }
        edited.revised = revised;
        Ok(())
    }

    /// The files that have been revised.
    pub fn changed(&self) -> impl Iterator<Item = &EditedFile> {
        self.files.iter().filter(|file| file.revised != file.on_disk)
    }
}

/// What to replace in a file's `text`, and with what. `None` if the revision no longer fits.
fn edit_for(
    revision: &SourceEdit,
    declaration: &Entry,
    text: &str,
) -> Option<(Range<usize>, String)> {
    let properties = || declaration.properties().iter().map(|it| (it, Property::at(it.span, text)));
    let find = |wanted: &Property| properties().find(|(_, it)| it == wanted).map(|(it, _)| it);
    match (&revision.old, &revision.new) {
        (Some(old), Some(new)) => Some((find(old)?.span.range(), new.to_string())),
        (Some(old), None) => Some((removal(find(old)?.span, text), String::new())),
        (None, new) => {
            let new = new.as_ref().filter(|new| properties().all(|(_, it)| !new.overrules(&it)))?;
            let entries = declaration.properties();
            let alike = entries.iter().rfind(|it| it.keyword.as_str() == new.keyword());
            let plain = entries.iter().take_while(|it| matches!(it.body, Body::None)).last();
            let before =
                revision.follows.as_ref().and_then(find).or(alike).or(plain).or(entries.last());
            Some(insertion(new, before, declaration, text))
        }
    }
}

/// The line's text before a span, and after it.
fn around(span: Span, text: &str) -> (&str, &str) {
    let before = text[..span.start].rsplit('\n').next().unwrap_or_default();
    (before, text[span.end..].split('\n').next().unwrap_or_default())
}

/// The text that goes with a removed property: its line or its semicolon, but no comment.
fn removal(span: Span, text: &str) -> Range<usize> {
    let (before, after) = around(span, text);
    let spaces_in = |rest: &str| after.len() - rest.trim_start().len();
    match (before.trim_end().strip_suffix(';'), after.trim_start().strip_prefix(';')) {
        (_, Some(rest)) => span.start..span.end + spaces_in(rest),
        (Some(earlier), _) => span.start - (before.len() - earlier.len())..span.end,
        _ if before.trim().is_empty() && after.trim().is_empty() => {
            span.start - before.len()..text.len().min(span.end + after.len() + 1)
        }
        _ => span.start..span.end + spaces_in(after),
    }
}

/// Where a new property goes and its text: on a line of its own, unless the others share one.
fn insertion(
    new: &Property,
    before: Option<&Entry>,
    declaration: &Entry,
    text: &str,
) -> (Range<usize>, String) {
    let indent_of = |span| {
        let line = around(span, text).0;
        &line[..line.len() - line.trim_start().len()]
    };
    let end = declaration.span.end;
    let (at, words) = match before.map(|entry| (entry.span, around(entry.span, text).1)) {
        Some((span, after)) if after.trim_start().starts_with([';', '}']) => {
            (span.end, format!("; {new}"))
        }
        Some((span, after)) => (span.end + after.len(), format!("\n{}{new}", indent_of(span))),
        None if matches!(declaration.body, Body::None) => (end, format!(" {{ {new} }}")),
        None => {
            let indent = indent_of(declaration.span);
            let inside = text[..end - 1].trim_end();
            let closing = if text[inside.len()..end].contains('\n') {
                String::new()
            } else {
                format!("\n{indent}")
            };
            (inside.len(), format!("\n{indent}{INDENT}{new}{closing}"))
        }
    };
    (at..at, words)
}

#[cfg(test)]
mod tests;
