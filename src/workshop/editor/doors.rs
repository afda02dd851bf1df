//! Doors: two things, of which each has a handler that comes out at the other.

use anyhow::{Result, bail};

use super::scene::{Revision, Scene};
use super::settings::ANY_VERB;
use rheum_engine::game::Name;
use rheum_script::{Answer, Declaration, Property, SourceEdit};

const WALK_TO: &str = "walk-to";

impl Scene<'_> {
    /// The verb that takes the player through a door in a room, and whether a click needs to be told
    /// of it.
    fn door_verb(&self, room: Option<&Name>) -> (&str, bool) {
        let own = room.and_then(|it| self.program.rooms.get(it)?.interface.as_ref());
        let interface = own
            .or(self.program.first_interface.as_ref())
            .and_then(|it| self.program.interfaces.get(it));
        let (clicked, prefers_default) = interface
            .map_or((None, false), |it| (it.click.verb.as_ref(), it.click.prefers_default));
        match clicked.map(Name::as_str) {
            clicked if prefers_default && self.program.verbs.contains_key(WALK_TO) => {
                (WALK_TO, clicked != Some(WALK_TO))
            }
            clicked => (clicked.unwrap_or(ANY_VERB), false),
        }
    }

    /// The properties that make a new thing in a room lead to `other`.
    pub(super) fn lines_of_door(
        &self,
        room: Option<&Name>,
        other: &Name,
    ) -> impl Iterator<Item = String> {
        let (verb, is_default) = self.door_verb(room);
        let handler = Property::of_handler(verb, &Answer::ComeOut(other.clone()));
        is_default.then(|| format!("default-verb {verb}")).into_iter().chain([handler.to_string()])
    }

    /// The handler that does nothing but take the player through a thing, and where they come out.
    pub(super) fn way_through(&self, door: &Name) -> Option<(Property, Name)> {
        let properties = self.properties(&Declaration::Thing(door.clone())).ok()?;
        properties.into_iter().filter(|it| !it.verbs().is_empty()).find_map(|it| {
            match it.answer()? {
                Answer::ComeOut(other) => Some((it, other)),
                Answer::Say { .. } => None,
            }
        })
    }

    /// The verb that would take the player through a thing, if the thing answers that already.
    pub(super) fn taken_door_verb(&self, thing: &Name) -> Option<&str> {
        let verb = self.door_verb(self.program.things.get(thing)?.room.as_ref()).0;
        self.routine_for(thing, &verb.into()).map(|_| verb)
    }

    /// The edit that has `door` lead to `other`.
    pub(super) fn leading(&self, door: &Name, other: &Name) -> Result<SourceEdit> {
        let (declaration, answer) =
            (Declaration::Thing(door.clone()), Answer::ComeOut(other.clone()));
        if let Some((old, _)) = self.way_through(door) {
            return Ok(SourceEdit::change(declaration, old.clone(), old.with_answer(&answer)));
        }
        let thing = self.program.things.get(door);
        let room = thing.and_then(|it| it.room.as_ref());
        if let Some(verb) = self.taken_door_verb(door) {
            bail!("{door} has code for {verb} already; add `come-out {other}` to that");
        }
        let has_default = thing.is_some_and(|it| it.default_verb.is_some());
        let lines = self.lines_of_door(room, other).map(Property::new);
        let lines = lines.filter(|it| it.keyword() == "verb" || !has_default);
        Ok(lines.map(|it| SourceEdit::add(declaration.clone(), it)).collect())
    }

    /// Links `door` to `other`, which is here. If `other` leads elsewhere already, it goes on doing so.
    pub(super) fn link(&self, door: &Name, other: &Name) -> Result<Revision> {
        self.thing(other)?;
        let back = self
            .leading(other, door)
            .ok()
            .filter(|_| self.way_through(other).is_none_or(|it| it.1 == *door));
        let notice =
            back.is_none().then(|| format!("{other} keeps its own code, so the door goes one way"));
        let edit = [self.leading(door, other)?].into_iter().chain(back).collect();
        Ok(Revision { notice, ..Revision::of(edit, Some(self.selection_of(other))) })
    }

    /// The edit that removes the handler by which the other side of a door leads back to it.
    pub(super) fn closing_way_back(&self, door: &Name) -> Result<SourceEdit> {
        let other = self.way_through(door).map(|it| it.1).filter(|it| it != door);
        match other.and_then(|other| Some((self.way_through(&other)?, other))) {
            Some(((handler, back), other)) if back == *door => {
                self.removing(Declaration::Thing(other), handler)
            }
            _ => Ok(SourceEdit::default()),
        }
    }

    pub(super) fn unlinking(&self, door: &Name) -> Result<SourceEdit> {
        let own = self
            .way_through(door)
            .map(|(handler, _)| self.removing(Declaration::Thing(door.clone()), handler));
        own.into_iter().chain([self.closing_way_back(door)]).collect()
    }
}
