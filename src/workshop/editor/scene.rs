//! The room that is being edited, as it is built and as it is written.

use anyhow::{Context, Result};

use super::terms::{Edit, Part, Selection};
use crate::workshop::Workshop;
use rheum_engine::game::program::{Room, Thing};
use rheum_engine::game::{Name, Point, Program, Rect};
use rheum_engine::world::World;
use rheum_script::{Declaration, Property, SourceEdit};

pub(super) struct Scene<'a> {
    pub(super) name: &'a Name,
    pub(super) room: &'a Room,
    pub(super) program: &'a Program,
    pub(super) workshop: &'a Workshop,
    pub(super) world: &'a World,
}

/// A change to the source, and what the editor does after it.
#[derive(Default)]
pub(super) struct Revision {
    pub(super) edit: SourceEdit,
    /// The same declared further on, for when `edit` would make it the game's first room or actor.
    pub(super) in_later_file: Option<SourceEdit>,
    pub(super) selection: Option<Selection>,
    pub(super) next: Option<Edit>,
    pub(super) notice: Option<String>,
}

impl Revision {
    pub(super) fn of(edit: SourceEdit, selection: Option<Selection>) -> Self {
        Self { edit, selection, ..Self::default() }
    }
}

/// Points as the source lists them.
pub(super) fn listed(points: &[Point]) -> String {
    points.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")
}

pub(super) fn area_line(area: Rect) -> String {
    format!("area {}", listed(&<[Point; 2]>::from(area.corners())))
}

impl<'a> Scene<'a> {
    pub(super) fn new(name: &'a Name, workshop: &'a Workshop, world: &'a World) -> Result<Self> {
        let program = &workshop.game.program;
        let room = program.rooms.get(name).context("no room is on show")?;
        Ok(Self { name, room, program, workshop, world })
    }

    pub(super) fn declaration(&self) -> Declaration {
        Declaration::Room(self.name.clone())
    }

    pub(super) fn properties(&self, declaration: &Declaration) -> Result<Vec<Property>> {
        declaration.properties(&self.workshop.sources)
    }

    /// The property of a declaration that has this keyword.
    pub(super) fn property(&self, declaration: &Declaration, keyword: &str) -> Option<Property> {
        self.properties(declaration).ok()?.into_iter().find(|it| it.keyword() == keyword)
    }

    /// A thing that can be edited here.
    pub(super) fn thing(&self, name: &Name) -> Result<&'a Thing> {
        let thing = self.program.things.get(name).filter(|it| it.room.as_ref() == Some(self.name));
        thing.with_context(|| format!("{name} does not start in this room"))
    }

    /// How a thing is selected as a whole.
    pub(super) fn selection_of(&self, name: &Name) -> Selection {
        match self.thing(name) {
            Ok(Thing { area: Some(_), .. }) => Selection::Shape(Part::Area(name.clone())),
            _ => Selection::Thing(name.clone()),
        }
    }

    /// The property that gives a part, and its declaration.
    pub(super) fn written(&self, part: &Part) -> Result<(Declaration, Property)> {
        let declaration = part.thing().cloned().map_or(self.declaration(), Declaration::Thing);
        let properties = self.properties(&declaration)?;
        let with = |keyword| properties.iter().filter(move |it| it.keyword() == keyword);
        let property = match part {
            Part::Box(index) | Part::Scale(index, _) => with("box").nth(*index),
            Part::Region(index) => with("region").nth(*index),
            Part::ZPlane(number) => with("z-plane").find(|it| it.name().parse() == Ok(*number)),
            Part::Area(_) => with("area").next(),
            Part::StandAt(_) => with("stand-at").next(),
            Part::Baseline(_) => with("baseline").next(),
            Part::At(_) => ["in", "at", "picture"]
                .into_iter()
                .flat_map(with)
                .find(|it| !it.points().is_empty()),
        };
        let property = property.with_context(|| format!("the source does not give {part}"))?;
        Ok((declaration, property.clone()))
    }

    /// The edit that rewrites the property of a part.
    pub(super) fn rewriting(
        &self,
        part: &Part,
        new: impl FnOnce(&Property) -> Property,
    ) -> Result<SourceEdit> {
        let (declaration, old) = self.written(part)?;
        Ok(SourceEdit::change(declaration, old.clone(), new(&old)))
    }

    pub(super) fn removing(&self, declaration: Declaration, old: Property) -> Result<SourceEdit> {
        let among = self.properties(&declaration)?;
        Ok(SourceEdit::remove(declaration, old, &among))
    }

    /// The edit that changes the property with `line`'s keyword, or else adds `line`.
    pub(super) fn putting(
        &self,
        declaration: Declaration,
        line: String,
        change: impl FnOnce(&Property) -> Property,
    ) -> SourceEdit {
        let new = Property::new(line);
        match self.property(&declaration, new.keyword()) {
            Some(old) => SourceEdit::change(declaration, old.clone(), change(&old)),
            None => SourceEdit::add(declaration, new),
        }
    }
}
