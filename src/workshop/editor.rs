//! The room editor. Each change is made to the source, in memory, and the game is built from that:
//! so what is played is just what will be saved.

mod shape;
mod source_edits;

use anyhow::{Context, Result};
pub(crate) use shape::{Part, Shape, corners_of};

use super::Workshop;
use rheum_engine::game::{Name, Point, Rect};
use rheum_engine::session::Session;
use rheum_engine::world::World;

/// How near the pointer must come to a corner, in pixels.
const REACH: i32 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    Shape(Part),
    Corner(Part, usize),
    /// A thing whose source gives no area.
    Thing(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Press,
    Release,
    Nudge(Point),
    /// Selects the next of the things that overlap under the pointer.
    Cycle,
    AddCorner,
    AddBox,
    AddObject,
    AddArea,
    AddStandPoint,
    Delete,
    Undo,
    Save,
}

#[derive(Default)]
pub(crate) struct Editor {
    /// The pointer's position, in pixels of the room.
    pub pointer: Point,
    pub selection: Option<Selection>,
    /// Where the pointer was when it took hold of the selection.
    held_from: Option<Point>,
    room: Option<Name>,
}

impl Selection {
    pub(crate) fn part(&self) -> Option<&Part> {
        if let Self::Shape(part) | Self::Corner(part, _) = self { Some(part) } else { None }
    }

    pub(crate) fn corner(&self) -> Option<usize> {
        if let Self::Corner(_, corner) = *self { Some(corner) } else { None }
    }

    pub(crate) fn thing(&self) -> Option<&Name> {
        if let Self::Thing(thing) = self { Some(thing) } else { self.part()?.thing() }
    }
}

impl Editor {
    /// Forgets a selection that belongs to another room, and says whether the room has changed.
    pub(crate) fn follow(&mut self, world: &World) -> bool {
        let has_changed = self.room != world.story().room;
        if has_changed {
            *self =
                Self { pointer: self.pointer, room: world.story().room.clone(), ..Self::default() };
        }
        has_changed
    }

    fn declared(&self, world: &World) -> Vec<Shape> {
        self.room
            .as_ref()
            .map(|room| Shape::all_in(room, &world.game().program))
            .unwrap_or_default()
    }

    /// The room's shapes, with any that is being dragged at its current position.
    pub(crate) fn shapes(&self, world: &World) -> Vec<Shape> {
        let held = self.selection.as_ref().zip(self.held_from);
        let dragged = |shape: Shape| match held {
            Some((selection, from)) if selection.part() == Some(&shape.part) => {
                shape.moved(selection.corner(), self.pointer - from)
            }
            _ => shape,
        };
        self.declared(world).into_iter().map(dragged).collect()
    }

    fn selected(&self, world: &World) -> Result<(Shape, Option<usize>)> {
        let selected = self.selection.as_ref().and_then(|selection| {
            let shape =
                self.declared(world).into_iter().find(|it| Some(&it.part) == selection.part())?;
            let corner = selection.corner().filter(|&corner| corner < shape.corners.len());
            Some((shape, corner))
        });
        selected.context("click a box, an area or a point first")
    }

    /// All that a click could select, the best first: corners before shapes, the selected shape's
    /// corners before others, and small shapes before large.
    pub(crate) fn under_pointer(&self, world: &World) -> Vec<Selection> {
        let (shapes, mut found) = (self.declared(world), Vec::new());
        let size = |area: Rect| i64::from(area.size().x) * i64::from(area.size().y);
        for shape in &shapes {
            let is_aside = self.selection.as_ref().and_then(Selection::part) != Some(&shape.part);
            for (index, corner) in shape.corners.iter().enumerate() {
                if corner.distance(self.pointer) <= REACH {
                    let rank = (false, is_aside, corner.distance_squared(self.pointer));
                    found.push((rank, Selection::Corner(shape.part.clone(), index)));
                }
            }
            if shape.corners.len() > 1 && shape.nearest(self.pointer).distance(self.pointer) <= 1 {
                found.push((
                    (true, false, size(shape.bounds())),
                    Selection::Shape(shape.part.clone()),
                ));
            }
        }
        for thing in world.plan().things {
            let is_declared = shapes.iter().any(|it| it.part == Part::Area(thing.name.clone()));
            if let Some(area) =
                thing.area.filter(|area| !is_declared && area.contains(self.pointer))
            {
                found.push(((true, false, size(area)), Selection::Thing(thing.name)));
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, selection)| selection).collect()
    }

    pub(crate) fn edit(
        &mut self,
        edit: Edit,
        workshop: &mut Workshop,
        session: &mut Session,
    ) -> Result<()> {
        self.follow(session.world());
        let held_from = self.held_from.take();
        match edit {
            Edit::Press => self.press(session.world()),
            Edit::Cycle => {
                let under = self.under_pointer(session.world());
                let next = under
                    .iter()
                    .position(|it| Some(it) == self.selection.as_ref())
                    .map_or(0, |it| it + 1);
                self.selection = under.get(next).or(under.first()).cloned();
            }
            Edit::Undo => {
                let built = workshop.project.undo()?;
                workshop.install(session, built);
            }
            Edit::Save => {
                let done = workshop.project.save()?;
                workshop.answer(done);
            }
            Edit::Release if held_from.is_none_or(|from| from == self.pointer) => {}
            _ => {
                let by = held_from.map(|from| self.pointer - from).unwrap_or_default();
                let (source_edit, selection) =
                    self.source_edit_for(edit, by, workshop, session.world())?;
                let built = workshop.project.revise(source_edit)?;
                workshop.install(session, built);
                self.selection = selection;
            }
        }
        Ok(())
    }

    /// Selects what is under the pointer, and perhaps starts a drag. A whole shape is dragged only
    /// once it is selected, so that choosing one does not shift it.
    fn press(&mut self, world: &World) {
        let under = self.under_pointer(world);
        let is_selected = |it: &&Selection| {
            it.part().is_some() && it.part() == self.selection.as_ref().and_then(Selection::part)
        };
        let corner = under.first().filter(|it| it.corner().is_some());
        let held = corner
            .or(under.iter().find(is_selected).filter(|it| {
                Some(*it) == under.first() || matches!(it.part(), Some(Part::Area(_)))
            }));
        self.held_from = held.map(|_| self.pointer);
        self.selection = held.or(under.first()).cloned();
    }
}
