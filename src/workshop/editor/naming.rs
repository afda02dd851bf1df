//! The names and labels that an author types.

use anyhow::{Result, ensure};

use super::scene::{Revision, Scene};
use super::terms::{Edit, Part, Selection};
use crate::files::{self, composed};
use crate::loader::has_translations;
use crate::walk;
use crate::walk::outline::{self, Role};
use rheum_engine::game::Name;
use rheum_engine::game::lua::tokens::{Token, tokens};
use rheum_engine::world::lua::lua_name;
use rheum_script::{Declaration, SourceEdit, SymbolKind, is_name, quoted};

/// The name that some words make: `Old well` is `old-well`. A name stays as it is, but for its capitals.
fn name_from(words: &str) -> Result<Name> {
    let words = composed(words.trim());
    let name = Name::from_label(&words);
    ensure!(!words.is_empty(), "type a name");
    ensure!(
        is_name(name.as_str()),
        "`{words}` cannot be a name: one begins with a letter, and is no word of the language"
    );
    Ok(name)
}

/// The words, if the player would see others for the name that they make.
fn label_from<'a>(words: &'a str, name: &Name) -> Option<&'a str> {
    Some(words.trim()).filter(|it| *it != name.as_str() && *it != name.as_str().replace('-', " "))
}

/// The name, and what declares it with any label.
pub(super) fn heading(words: &str) -> Result<(Name, String)> {
    let name = name_from(words)?;
    let heading =
        label_from(words, &name).map_or(name.to_string(), |it| format!("{name} {}", quoted(it)));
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
        let Some(old) = old else {
            return Ok(Revision::of(SourceEdit::default(), selection.cloned()));
        };
        let (new, thing) = (name_from(words)?, selection.and_then(Selection::thing));
        if new != *old {
            self.ensure_only_source_has(old, "rename it in your text editor")?;
        }
        if let (None, Some(part)) = (thing, selection.and_then(Selection::part)) {
            return Ok(Revision::of(self.renaming_polygon(part, old, &new)?, selection.cloned()));
        }
        let kind = match thing.map(|it| self.thing(it)).transpose()? {
            Some(thing) if thing.is_actor => SymbolKind::Actor,
            Some(_) => SymbolKind::Object,
            None => SymbolKind::Room,
        };
        // The old name has served as the label, which translators have worked on.
        let kept =
            has_translations(self.workshop.project.folder()?)?.then(|| self.shown_label_of(thing));
        let label = label_from(words, &new)
            .map(String::from)
            .or(kept)
            .filter(|_| self.label_of(thing).is_none());
        let label = SourceEdit::label(
            thing.cloned().map_or(self.declaration(), Declaration::Thing),
            None,
            label,
        );
        if new == *old {
            return Ok(Revision::of(label, selection.cloned()));
        }
        let renamed = |it| match self.selection_of(it) {
            Selection::Shape(_) => Selection::Shape(Part::Area(new.clone())),
            _ => Selection::Thing(new.clone()),
        };
        Ok(Revision {
            edit: [label, SourceEdit::rename(kind, old.clone(), new.clone())].into_iter().collect(),
            selection: thing.map(renamed),
            next: thing.is_none().then(|| Edit::GoTo(new.clone(), None)),
            notice: Some(format!("players' saves will forget what they hold of `{old}`")),
            ..Revision::default()
        })
    }

    /// Boxes and regions may share a name. Code follows a new name only if no other has the old, and
    /// none has the new.
    fn renaming_polygon(&self, part: &Part, old: &Name, new: &Name) -> Result<SourceEdit> {
        let rooms = || self.program.rooms.values();
        let (kind, names): (_, Vec<_>) = match part {
            Part::Region(_) => (
                SymbolKind::Region,
                rooms().flat_map(|it| &it.regions).map(|it| &it.name).collect(),
            ),
            _ => (SymbolKind::Box, rooms().flat_map(|it| &it.boxes).map(|it| &it.name).collect()),
        };
        if names.iter().filter(|&&it| it == old).count() == 1 && !names.contains(&new) {
            return Ok(SourceEdit::rename(kind, old.clone(), new.clone()));
        }
        self.rewriting(part, |it| it.with_name(new.as_str()))
    }

    /// Fails with `advice` if a walk or the game's Lua has a name, since the editor changes neither.
    pub(super) fn ensure_only_source_has(&self, name: &Name, advice: &str) -> Result<()> {
        let has_name = |line: &str| {
            let mut words = outline::roles(line)
                .into_iter()
                .filter(|it| [Role::Thing, Role::Value].contains(&it.1));
            words.any(|it| &line[it.0] == name.as_str())
        };
        for path in files::find(self.workshop.project.folder()?, walk::EXTENSION)? {
            let is_there = files::text_of(&files::read(&path)?)?.lines().any(has_name);
            ensure!(!is_there, "{} has `{name}`; {advice}", files::name_of(&path));
        }
        let in_lua = lua_name(name.as_str());
        for (file, text) in self.program.lua.iter().flat_map(|it| &it.files) {
            let mut is_field = false;
            let is_name = |(_, token): (_, Token)| {
                let was_field =
                    std::mem::replace(&mut is_field, matches!(token, Token::Symbol("." | ":")));
                !was_field && token == Token::Word(&in_lua)
                    || token.text().is_some_and(|it| it == name.as_str() || it == in_lua)
            };
            ensure!(!tokens(text).any(is_name), "{file} has `{name}`; {advice}");
        }
        Ok(())
    }
}
