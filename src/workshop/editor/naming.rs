//! The names and labels that an author types.

use anyhow::{Result, bail, ensure};

use super::scene::{Revision, Scene};
use super::terms::{Edit, Part, Selection};
use crate::files::{self, composed};
use crate::walk::{self, outline};
use rheum_engine::game::Name;
use rheum_engine::game::lua::tokens::{Token, tokens};
use rheum_engine::world::lua::lua_name;
use rheum_script::{Declaration, SourceEdit, SymbolKind, is_name, quoted};

/// The name that some words make: `Old well` is `old-well`. A name stays as it is, but for its capitals.
pub(super) fn name_from(words: &str) -> Result<Name> {
    let words = composed(words.trim());
    let name = Name::from_label(&words);
    ensure!(!words.is_empty(), "type a name");
    ensure!(is_name(name.as_str()), "`{words}` cannot be a name");
    Ok(name)
}

/// The name, with the words as its label if the player would otherwise see others.
pub(super) fn heading(words: &str) -> Result<(Name, String)> {
    let (name, words) = (name_from(words)?, words.trim());
    let is_plain = words == name.as_str() || words == name.as_str().replace('-', " ");
    let heading = if is_plain { name.to_string() } else { format!("{name} {}", quoted(words)) };
    Ok((name, heading))
}

/// The first of `stem-1`, `stem-2` and so on that is free.
pub(super) fn numbered(stem: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let mut names = (1..u32::MAX).map(|number| Name::from(format!("{stem}-{number}").as_str()));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Scene<'_> {
    /// The label that the source gives a thing, or the room for `None`.
    pub(super) fn label_of(&self, thing: Option<&Name>) -> Option<String> {
        let label = thing.map_or(self.room.label, |it| self.program.things.get(it)?.label);
        label.map(|it| self.program.text(it).into())
    }

    pub(super) fn shown_label_of(&self, thing: Option<&Name>) -> String {
        thing.map_or_else(
            || self.program.label_of_room(self.name),
            |it| self.program.label_of(it).into(),
        )
    }

    pub(super) fn labelling(&self, thing: Option<&Name>, words: &str) -> SourceEdit {
        let declaration = thing.cloned().map_or(self.declaration(), Declaration::Thing);
        let usual = thing.unwrap_or(self.name).as_str().replace('-', " ");
        let (old, words) = (self.label_of(thing), words.trim());
        let is_needed = !words.is_empty() && (words != usual || old.as_deref() == Some(words));
        SourceEdit::label(declaration, old, is_needed.then(|| words.into()))
    }

    pub(super) fn name_of<'a>(&'a self, selection: Option<&'a Selection>) -> Option<&'a Name> {
        let Some(selection) = selection else { return Some(self.name) };
        match selection.part() {
            Some(Part::Box(index) | Part::Scale(index, _)) => {
                Some(&self.room.boxes.get(*index)?.name)
            }
            Some(Part::Region(index)) => Some(&self.room.regions.get(*index)?.name),
            _ => selection.thing(),
        }
    }

    pub(super) fn rename(&self, selection: Option<&Selection>, words: &str) -> Result<Revision> {
        let old = self.name_of(selection).filter(|old| old.as_str() != words.trim());
        let (Some(old), new) = (old, name_from(words)?) else {
            return Ok(Revision::of(SourceEdit::default(), selection.cloned()));
        };
        let thing = selection.and_then(Selection::thing);
        if let (None, Some(part)) = (thing, selection.and_then(Selection::part)) {
            return Ok(Revision::of(
                self.rewriting(part, |it| it.with_name(new.as_str()))?,
                selection.cloned(),
            ));
        }
        self.ensure_only_source_has(old)?;
        let kind = match thing.map(|it| self.thing(it)).transpose()? {
            Some(thing) if thing.is_actor => SymbolKind::Actor,
            Some(_) => SymbolKind::Object,
            None => SymbolKind::Room,
        };
        // The name has served as the label, which translators have worked on.
        let label = self.label_of(thing).is_none() && self.has_translations()?;
        let declaration = thing.cloned().map_or(self.declaration(), Declaration::Thing);
        let label =
            label.then(|| SourceEdit::label(declaration, None, Some(self.shown_label_of(thing))));
        let has_area = |it| matches!(self.selection_of(it), Selection::Shape(_));
        Ok(Revision {
            edit: label
                .into_iter()
                .chain([SourceEdit::rename(kind, old.clone(), new.clone())])
                .collect(),
            selection: thing.map(|it| {
                if has_area(it) {
                    Selection::Shape(Part::Area(new.clone()))
                } else {
                    Selection::Thing(new.clone())
                }
            }),
            next: thing.is_none().then(|| Edit::GoTo(new.clone(), None)),
            notice: Some(format!("players' saves will forget what they hold of `{old}`")),
            ..Revision::default()
        })
    }

    fn has_translations(&self) -> Result<bool> {
        Ok(!files::find(self.workshop.project.folder()?, rheum_engine::translation::EXTENSION)?
            .is_empty())
    }

    /// Fails if a walk or the game's Lua has a name, since a rename here would leave those behind.
    fn ensure_only_source_has(&self, name: &Name) -> Result<()> {
        for path in files::find(self.workshop.project.folder()?, walk::EXTENSION)? {
            let has_name = |line: &str| {
                outline::roles(line).into_iter().any(|it| {
                    &line[it.0] == name.as_str()
                        && [outline::Role::Thing, outline::Role::Value].contains(&it.1)
                })
            };
            if files::text_of(&files::read(&path)?)?.lines().any(has_name) {
                bail!(
                    "{} has `{name}`; rename it in your text editor, which changes walks too",
                    files::name_of(&path)
                );
            }
        }
        let in_lua = lua_name(name.as_str());
        for (file, text) in self.program.lua.iter().flat_map(|it| &it.files) {
            let is_name = |token: Token| {
                token == Token::Word(&in_lua)
                    || token.text().is_some_and(|it| it == name.as_str() || it == in_lua)
            };
            ensure!(
                !tokens(text).any(|it| is_name(it.1)),
                "{file} has `{name}`; rename it in your text editor"
            );
        }
        Ok(())
    }
}
