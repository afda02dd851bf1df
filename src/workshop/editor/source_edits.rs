//! Turns each edit of the room editor into a change to the source.

use anyhow::{Context, Result, bail, ensure};

use super::{Edit, Editor, Part, Selection, corners_of};
use crate::workshop::Workshop;
use rheum_engine::game::{Name, Point, Rect, WalkBox};
use rheum_engine::world::World;
use rheum_script::{Declaration, Property, SourceEdit};

const NEW_BOX_SIZE: Point = Point::new(41, 17);
const NEW_AREA_SIZE: Point = Point::new(21, 21);

impl Editor {
    /// The change to the source that `edit` makes, and what is to be selected afterwards.
    pub(super) fn source_edit_for(
        &self,
        edit: Edit,
        dragged_by: Point,
        workshop: &Workshop,
        world: &World,
    ) -> Result<(SourceEdit, Option<Selection>)> {
        let (room, program) =
            (self.room.as_ref().context("no room is on show")?, &world.game().program);
        let about =
            |size: Point| Rect::sized(self.pointer - Point::new(size.x / 2, size.y / 2), size);
        let spanning = |area: Rect| format!("{} {}", area.start, area.end - Point::new(1, 1));
        let add = |declaration, text: String, part| {
            Ok((SourceEdit::add(declaration, Property::new(text)), Some(Selection::Shape(part))))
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
    ) -> Result<(SourceEdit, Option<Selection>)> {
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
        Ok((SourceEdit::change(declaration, old, new), selection))
    }
}

/// The change that deletes `part`. An object that has nothing but an area is deleted with it.
fn removal(
    part: &Part,
    old: Property,
    among: &[Property],
    room: &Name,
    workshop: &Workshop,
) -> Result<SourceEdit> {
    if matches!(part, Part::At(_)) && old.to_string() != format!("at {}", old.points()[0]) {
        bail!("`{old}` says more than where; change it in the source");
    }
    if let (Part::Area(thing), [_]) = (part, among) {
        let in_room = Declaration::Room(room.clone());
        let all = workshop.project.properties(&in_room)?;
        if let Some(object) =
            all.iter().find(|it| it.keyword() == "object" && it.name() == thing.as_str())
        {
            return Ok(SourceEdit::remove(in_room, object.clone(), &all));
        }
    }
    Ok(SourceEdit::remove(part.declaration(room), old, among))
}

fn unused_name(stem: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let names = (1..u32::MAX).map(|number| Name::from(format!("{stem}-{number}").as_str()));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}
