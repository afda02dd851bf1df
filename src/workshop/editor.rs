//! The room editor. Each change is made to the source, in memory, and the game is built from that:
//! so what is played is just what will be saved.

mod shape;

use anyhow::{Context, Result, bail, ensure};
pub(crate) use shape::{Part, Shape, corners_of};

use super::Workshop;
use crate::game::{Name, Point, Rect, WalkBox};
use crate::script::{Declaration, Property, Revision};
use crate::session::Session;
use crate::world::World;

/// How near the pointer must come to a corner, in pixels.
const REACH: i32 = 3;
const NEW_BOX_SIZE: Point = Point::new(41, 17);
const NEW_AREA_SIZE: Point = Point::new(21, 21);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    Shape(Part),
    Corner(Part, usize),
    /// One whose source gives no area.
    Thing(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Press,
    Release,
    Nudge(Point),
    /// Selects the next of all that is under the pointer.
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
    /// In the room.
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

    /// With the one that is being dragged where it has got to.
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

    /// Corners before shapes, those of the selection first, and small shapes before large.
    pub(crate) fn under_pointer(&self, world: &World) -> Vec<Selection> {
        let (shapes, mut found) = (self.declared(world), Vec::new());
        let size = |area: Rect| i64::from(area.size().x) * i64::from(area.size().y);
        for shape in &shapes {
            let is_aside = self.selection.as_ref().and_then(Selection::part) != Some(&shape.part);
            for (place, corner) in shape.corners.iter().enumerate() {
                if corner.distance(self.pointer) <= REACH {
                    let rank = (false, is_aside, corner.distance_squared(self.pointer));
                    found.push((rank, Selection::Corner(shape.part.clone(), place)));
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
                let (revision, selection) =
                    self.revision_for(edit, by, workshop, session.world())?;
                let built = workshop.project.revise(revision)?;
                workshop.install(session, built);
                self.selection = selection;
            }
        }
        Ok(())
    }

    /// A whole shape is moved only once it is selected, so that choosing one does not shift it.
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

    /// With what is to be selected afterwards.
    fn revision_for(
        &self,
        edit: Edit,
        dragged_by: Point,
        workshop: &Workshop,
        world: &World,
    ) -> Result<(Revision, Option<Selection>)> {
        let (room, program) =
            (self.room.as_ref().context("no room is on show")?, &world.game().program);
        let about =
            |size: Point| Rect::sized(self.pointer - Point::new(size.x / 2, size.y / 2), size);
        let spanning = |area: Rect| format!("{} {}", area.start, area.end - Point::new(1, 1));
        let add = |declaration, text: String, part| {
            Ok((Revision::add(declaration, Property::new(text)), Some(Selection::Shape(part))))
        };
        match edit {
            Edit::AddBox => {
                let boxes = program.rooms.get(room).map_or(&[][..], |room| &room.boxes);
                let name = unused_name("floor", |name| boxes.iter().any(|it| it.name == *name));
                let corners: Vec<_> =
                    corners_of(about(NEW_BOX_SIZE)).iter().map(Point::to_string).collect();
                add(
                    Declaration::Room(room.clone()),
                    format!("box {name} {}", corners.join(" ")),
                    Part::Box(boxes.len()),
                )
            }
            Edit::AddObject => {
                let name = unused_name("thing", |name| program.things.contains_key(name));
                let text = format!("object {name} {{ area {} }}", spanning(about(NEW_AREA_SIZE)));
                add(Declaration::Room(room.clone()), text, Part::Area(name))
            }
            Edit::AddArea | Edit::AddStandPoint => {
                let name = self
                    .selection
                    .as_ref()
                    .and_then(Selection::thing)
                    .context("click a thing first")?;
                let thing = program.things.get(name).filter(|it| it.room.as_ref() == Some(room));
                let thing = thing.with_context(|| format!("{name} does not start in this room"))?;
                let (is_there, text, part) = if edit == Edit::AddArea {
                    let shown = world
                        .plan()
                        .things
                        .into_iter()
                        .find(|it| it.name == *name)
                        .and_then(|it| it.area);
                    let area = shown.filter(|_| !thing.is_actor).unwrap_or(about(NEW_AREA_SIZE));
                    (
                        thing.area.is_some(),
                        format!("area {}", spanning(area)),
                        Part::Area(name.clone()),
                    )
                } else {
                    (
                        thing.stand_at.is_some(),
                        format!("stand-at {}", self.pointer),
                        Part::StandAt(name.clone()),
                    )
                };
                ensure!(!is_there, "{part} is there already, to be dragged");
                add(Declaration::Thing(name.clone()), text, part)
            }
            Edit::Nudge(by) => self.reshaping(edit, by, room, workshop, world),
            _ => self.reshaping(edit, dragged_by, room, workshop, world),
        }
    }

    fn reshaping(
        &self,
        edit: Edit,
        by: Point,
        room: &Name,
        workshop: &Workshop,
        world: &World,
    ) -> Result<(Revision, Option<Selection>)> {
        let (shape, corner) = self.selected(world)?;
        let (part, declaration) = (shape.part.clone(), shape.part.declaration(room));
        let properties = workshop.project.properties(&declaration)?;
        let old =
            part.among(&properties).filter(|old| old.points() == shape.written_like(&old.points()));
        let old = old
            .with_context(|| format!("{part} has been edited in the source since it last built"))?
            .clone();

        let is_box = matches!(part, Part::Box(_));
        let (new, selection) = match (edit, corner) {
            (Edit::AddCorner, _) => {
                ensure!(is_box, "only a box can have more corners");
                ensure!(
                    shape.corners.len() < WalkBox::MAX_CORNERS,
                    "a box may have {} corners",
                    WalkBox::MAX_CORNERS
                );
                let (new, corner) =
                    shape.with_corner_near(self.pointer).context("no corner fits there")?;
                (new, Some(Selection::Corner(part, corner)))
            }
            (Edit::Delete, Some(corner)) if is_box && shape.corners.len() > 1 => {
                let mut new = shape;
                new.corners.remove(corner);
                (new, Some(Selection::Shape(part)))
            }
            (Edit::Delete, _) => {
                return Ok((removal(&part, old, &properties, room, workshop)?, None));
            }
            _ => (shape.moved(corner, by), self.selection.clone()),
        };
        ensure!(new.is_convex(), "a box must be convex; split it in two");
        let new = old.with_points(&new.written_like(&old.points()));
        Ok((Revision::change(declaration, old, new), selection))
    }
}

/// An object that is nothing but an area goes with it.
fn removal(
    part: &Part,
    old: Property,
    among: &[Property],
    room: &Name,
    workshop: &Workshop,
) -> Result<Revision> {
    if matches!(part, Part::At(_)) && old.to_string() != format!("at {}", old.points()[0]) {
        bail!("`{old}` says more than where; change it in the source");
    }
    if let (Part::Area(thing), [_]) = (part, among) {
        let in_room = Declaration::Room(room.clone());
        let all = workshop.project.properties(&in_room)?;
        if let Some(object) =
            all.iter().find(|it| it.keyword() == "object" && it.name() == thing.as_str())
        {
            return Ok(Revision::remove(in_room, object.clone(), &all));
        }
    }
    Ok(Revision::remove(part.declaration(room), old, among))
}

fn unused_name(stem: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let names = (1..u32::MAX).map(|number| Name::from(format!("{stem}-{number}").as_str()));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}
