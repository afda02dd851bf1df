//! Finds a declaration in the source.

use std::fmt;

use anyhow::{Context, Result};

use super::Property;
use crate::source::{FileId, Sources};
use crate::syntax::Entry;
use rheum_engine::game::Name;

/// Names a declaration whose properties can be edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declaration {
    /// A room.
    Room(Name),
    /// An actor or an object, in a room or outside all.
    Thing(Name),
    /// A costume, which a thing of the same name may have given as a file.
    Costume(Name),
    /// A file, by its path within the game. Its properties are all that it declares, and it is made
    /// when the first is added.
    File(String),
}

/// A declaration as it is written.
pub(super) struct Found<'a> {
    pub(super) file: FileId,
    pub(super) text: &'a str,
    /// `None` for a whole file.
    pub(super) entry: Option<&'a Entry>,
    pub(super) properties: &'a [Entry],
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Room(name) | Self::Thing(name) | Self::Costume(name) => name.fmt(f),
            Self::File(path) => path.fmt(f),
        }
    }
}

fn rooms_in(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    entries.iter().filter(|entry| entry.keyword.as_str() == "room")
}

impl Declaration {
    fn among<'a>(&self, entries: &'a [Entry]) -> Option<&'a Entry> {
        let (keywords, name): (&[&str], _) = match self {
            Self::Room(name) => (&["room"], name),
            Self::Thing(name) => (&["actor", "object"], name),
            Self::Costume(name) => (&["costume"], name),
            Self::File(_) => return None,
        };
        let declared =
            entries.iter().chain(rooms_in(entries).flat_map(Entry::properties)).find(|entry| {
                keywords.contains(&entry.keyword.as_str()) && entry.arguments[0].is(name.as_str())
            });
        declared.or_else(|| self.in_wearer(entries))
    }

    /// A costume that a thing names by its file has the thing's name.
    fn in_wearer<'a>(&self, entries: &'a [Entry]) -> Option<&'a Entry> {
        let Self::Costume(name) = self else { return None };
        Self::Thing(name.clone()).among(entries)?.properties().iter().find(|entry| {
            entry.keyword.as_str() == "costume" && entry.arguments[0].as_word().is_none()
        })
    }

    pub(super) fn find<'a>(&self, sources: &'a Sources) -> Result<Found<'a>> {
        let name = self.to_string();
        let in_file = |file| {
            let text = &*sources.file(file).text;
            let is_likely = if let Self::File(path) = self {
                sources.path(file) == path
            } else {
                text.contains(&name)
            };
            let tree = is_likely.then(|| sources.tree(file))?;
            let entry =
                if let Self::File(_) = self { None } else { Some(self.among(&tree.entries)?) };
            let properties = entry.map_or(&tree.entries[..], Entry::properties);
            // Where braces do not match, an edit might land in the wrong block.
            let is_sound =
                tree.first_repair.is_none_or(|at| entry.is_some_and(|it| it.span.end <= at));
            is_sound.then_some(Found { file, text, entry, properties })
        };
        let found = sources.ids().find_map(in_file);
        found.with_context(|| format!("the source has no declaration of {name} that can be read"))
    }

    /// The properties as they are written, in their order.
    pub fn properties(&self, sources: &Sources) -> Result<Vec<Property>> {
        let Found { text, properties, .. } = self.find(sources)?;
        Ok(properties.iter().map(|it| Property::at(it.span, text)).collect())
    }

    /// The file that this is declared in.
    pub fn file(&self, sources: &Sources) -> Result<Self> {
        Ok(Self::File(self.line(sources)?.0.into()))
    }

    /// The path within the game of the file that this is declared in, and its first line there.
    pub fn line<'a>(&self, sources: &'a Sources) -> Result<(&'a str, u32)> {
        let Found { file, entry, .. } = self.find(sources)?;
        Ok((sources.path(file), entry.map_or(1, |it| sources.line_of(it.span))))
    }

    /// The room or the file that this is written in, and this as a property of that.
    pub fn holder(&self, sources: &Sources) -> Result<(Self, Property)> {
        let Found { file, text, entry, .. } = self.find(sources)?;
        let span = entry.context("nothing holds a file")?.span;
        let holds = |room: &&Entry| room.properties().iter().any(|it| it.span == span);
        let room = rooms_in(&sources.tree(file).entries).find(holds).and_then(Entry::name);
        let holder =
            room.map_or_else(|| Self::File(sources.path(file).into()), |it| Self::Room(it.name));
        Ok((holder, Property::at(span, text)))
    }
}
