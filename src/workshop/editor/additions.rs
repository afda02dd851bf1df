//! Declaring new rooms, boxes, regions and things.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::naming::{heading, numbered};
use super::polygon::convex_pieces;
use super::question::picture_in;
use super::scene::{Revision, Scene, area_line, listed};
use super::settings::{scale_along, with_scale};
use super::sheet::cell_of;
use super::terms::{Draft, Edit, Outfit, Part, Purpose, Selection, Topic};
use crate::files;
use crate::workshop::Workshop;
use rheum_engine::game::{Name, Point, Rect};
use rheum_script::{Declaration, EXTENSION, Property, SourceEdit, quoted};

/// A room is declared in a file of its own name.
pub(super) fn room(background: &str, words: &str, workshop: &Workshop) -> Result<Revision> {
    let (name, heading) = heading(words)?;
    let room =
        Property::block(&format!("room {heading}"), [format!("background {}", quoted(background))]);
    let first = workshop
        .game
        .program
        .starting_room()
        .map(|it| Declaration::Room(it.clone()).file(&workshop.sources));
    Ok(Revision {
        edit: SourceEdit::add(Declaration::File(format!("{name}.{EXTENSION}")), room.clone()),
        in_later_file: first.transpose()?.map(|file| SourceEdit::add(file, room)),
        next: Some(Edit::GoTo(name, None)),
        ..Revision::default()
    })
}

impl Scene<'_> {
    fn adding(&self, new: Property) -> SourceEdit {
        SourceEdit::add(self.declaration(), new)
    }

    /// New boxes carry on the scale of the room's tallest box that has one.
    pub(super) fn add_boxes(&self, outline: &[Point]) -> Result<Revision> {
        let (boxes, mut names) = (&self.room.boxes, Vec::new());
        let model = boxes
            .iter()
            .filter(|it| it.scale_percent.is_some())
            .max_by_key(|it| it.bounds().size().y);
        let add = |corners: Vec<Point>| {
            let name = numbered("floor", |name| {
                names.contains(name) || boxes.iter().any(|it| it.name == *name)
            });
            let plain = Property::new(format!("box {name} {}", listed(&corners)));
            names.push(name);
            let scale = model.map(|it| scale_along(it, Rect::around(corners)));
            self.adding(scale.map_or(plain.clone(), |it| with_scale(&plain, it)))
        };
        let edit = convex_pieces(outline)?.into_iter().map(add).collect();
        // The player could not come into a room that had no floor.
        let next = boxes.is_empty().then(|| Edit::GoTo(self.name.clone(), None));
        Ok(Revision { next, ..Revision::of(edit, Some(Selection::Shape(Part::Box(boxes.len())))) })
    }

    pub(super) fn add_unnamed_object(&self, middle: Point) -> Revision {
        let name = numbered("thing", |name| self.program.things.contains_key(name));
        let object = format!("object {name} {{ {} }}", area_line(Draft::small_area_at(middle)));
        Revision::of(self.adding(Property::new(object)), Some(Selection::Shape(Part::Area(name))))
    }

    fn add_part(&self, part: Part, line: String) -> Result<Revision> {
        ensure!(self.written(&part).is_err(), "{part} is there already, to be dragged");
        let thing = part.thing().context("click a thing first")?;
        let edit = SourceEdit::add(Declaration::Thing(thing.clone()), Property::new(line));
        Ok(Revision::of(edit, Some(Selection::Shape(part))))
    }

    /// The area is that of an object's picture, or else a small one at the pointer.
    pub(super) fn add_area(&self, name: &Name, pointer: Point) -> Result<Revision> {
        let is_actor = self.thing(name)?.is_actor;
        let shown = self.world.plan().area_of(name).filter(|_| !is_actor);
        self.add_part(
            Part::Area(name.clone()),
            area_line(shown.unwrap_or(Draft::small_area_at(pointer))),
        )
    }

    pub(super) fn add_stand_point(&self, name: &Name, point: Point) -> Result<Revision> {
        self.thing(name)?;
        self.add_part(Part::StandAt(name.clone()), format!("stand-at {point}"))
    }

    pub(super) fn create(&self, draft: &Draft, words: &str) -> Result<Revision> {
        let (name, heading) = heading(words)?;
        let object = |lines| self.adding(Property::block(&format!("object {heading}"), lines));
        let by_area = Some(Selection::Shape(Part::Area(name.clone())));
        Ok(match draft {
            Draft::Room(background) => room(background, words, self.workshop)?,
            Draft::Region(corners) => {
                let region = Property::new(format!("region {name} {}", listed(corners)));
                Revision::of(
                    self.adding(region),
                    Some(Selection::Shape(Part::Region(self.room.regions.len()))),
                )
            }
            Draft::Object(area, Purpose::WayBack(door)) => {
                let lines =
                    [area_line(*area)].into_iter().chain(self.lines_of_door(Some(self.name), door));
                let edits = [object(lines.collect::<Vec<_>>()), self.leading(door, &name)?];
                Revision::of(edits.into_iter().collect(), by_area)
            }
            Draft::Object(area, purpose) => Revision {
                next: (*purpose == Purpose::Door).then_some(Edit::Ask(Topic::Destination)),
                ..Revision::of(object(vec![area_line(*area)]), by_area)
            },
            Draft::Picture(file, area) => {
                let edit = object(vec![format!("picture {} at {}", quoted(file), area.start)]);
                Revision::of(edit, Some(Selection::Thing(name)))
            }
            Draft::Actor(outfit, feet) => self.create_actor(name, &heading, outfit, *feet)?,
        })
    }

    fn create_actor(
        &self,
        name: Name,
        heading: &str,
        outfit: &Outfit,
        feet: Point,
    ) -> Result<Revision> {
        let sources = &self.workshop.sources;
        let (costume, worn) = match outfit {
            Outfit::Costume(costume) => (SourceEdit::default(), costume.to_string()),
            Outfit::File(file) if files::extension_of(Path::new(file)).starts_with("ase") => {
                (SourceEdit::default(), quoted(file))
            }
            Outfit::File(file) => {
                let is_taken = |it: &Name| self.program.costumes.contains_key(it);
                let called =
                    if is_taken(&name) { numbered(name.as_str(), is_taken) } else { name.clone() };
                let cell = cell_of(&picture_in(self.workshop.project.folder()?, file)?);
                let lines = [
                    format!("sheet {} cell {cell}", quoted(file)),
                    "animation stand frame 1".into(),
                ];
                let costume = Property::block(&format!("costume {called}"), lines);
                (SourceEdit::add(self.declaration().file(sources)?, costume), called.to_string())
            }
        };
        let declared = |holder, place: String| {
            let actor =
                Property::block(&format!("actor {heading}"), [place, format!("costume {worn}")]);
            [costume.clone(), SourceEdit::add(holder, actor)].into_iter().collect()
        };
        let player = self
            .program
            .player
            .clone()
            .map(|it| Declaration::Thing(it).file(sources))
            .transpose()?;
        Ok(Revision {
            in_later_file: player.map(|file| declared(file, format!("in {} at {feet}", self.name))),
            ..Revision::of(
                declared(self.declaration(), format!("at {feet}")),
                Some(Selection::Thing(name)),
            )
        })
    }
}
