//! The room editor. Each change is made to the source, in memory, and the game is built from that:
//! so what is played is just what will be saved.
//!
//! ```text
//! a key, the mouse, or a control of the form ─▶ Edit ─▶ a Tool or a Question ─▶ Revision ─▶ the source
//! ```

mod additions;
mod doors;
mod form;
mod naming;
mod polygon;
mod question;
mod reshaping;
mod scene;
mod settings;
mod shape;
mod sheet;
mod terms;
mod tools;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub(crate) use self::form::{Control, Style};
pub(crate) use self::question::{Choice, Question};
use self::scene::{Revision, Scene};
pub(crate) use self::shape::{Shape, corners_of};
use self::terms::{Draft, Tool};
pub(crate) use self::terms::{Edit, Part, Selection, Topic};
use super::{Message, Workshop};
use rheum_engine::game::{Game, Name, Point, Rect};
use rheum_engine::session::Session;
use rheum_engine::world::World;
use rheum_script::{SourceErrors, in_brief};

pub(crate) struct Editor {
    /// The pointer's position, in pixels of the room.
    pub pointer: Point,
    /// How near the pointer must come to a corner, in pixels of the room.
    pub reach: i32,
    /// `None` is the room itself.
    pub selection: Option<Selection>,
    pub tool: Option<Tool>,
    pub question: Option<Question>,
    /// The corners that have been clicked with the tool.
    corners: Vec<Point>,
    /// Where the pointer was when it took hold of the selection, or began to draw.
    held_from: Option<Point>,
    room: Option<Name>,
    /// The verb whose answer the form shows, if the author has chosen one.
    verb: Option<Name>,
}

impl Default for Editor {
    fn default() -> Self {
        let (pointer, selection, tool, question, corners, held_from, room, verb) =
            Default::default();
        Self { pointer, reach: 3, selection, tool, question, corners, held_from, room, verb }
    }
}

impl Editor {
    /// Forgets all that belongs to another room, and says whether the room has changed.
    pub(crate) fn follow(&mut self, world: &World) -> bool {
        let has_changed = self.room != world.story().room;
        if has_changed {
            let (pointer, reach, verb) = (self.pointer, self.reach, self.verb.take());
            *self =
                Self { pointer, reach, verb, room: world.story().room.clone(), ..Self::default() };
        }
        has_changed
    }

    fn scene<'a>(&'a self, workshop: &'a Workshop, world: &'a World) -> Result<Scene<'a>> {
        workshop.project.folder()?;
        Scene::new(self.room.as_ref().context("no room is on show")?, workshop, world)
    }

    fn declared(&self, world: &World) -> Vec<Shape> {
        let scaled = self.selection.as_ref().and_then(Selection::walk_box);
        self.room.as_ref().map(|room| Shape::all_in(room, scaled, world)).unwrap_or_default()
    }

    /// How far the selection has been dragged.
    pub(crate) fn dragged_by(&self) -> Option<Point> {
        self.held_from.filter(|_| self.tool.is_none()).map(|from| self.pointer - from)
    }

    /// The room's shapes, with any that is being dragged at its current position.
    pub(crate) fn shapes(&self, world: &World) -> Vec<Shape> {
        let shapes = self.declared(world);
        let Some((selection, by)) = self.selection.as_ref().zip(self.dragged_by()) else {
            return shapes;
        };
        let joint = Shape::joint(&shapes, selection);
        let dragged = |shape: Shape| match selection {
            _ if selection.part() == Some(&shape.part) => shape.moved(selection.corner(), by),
            Selection::Thing(thing) if shape.part.thing() == Some(thing) => shape.moved(None, by),
            _ => shape.moved_at(joint, by).unwrap_or(shape),
        };
        shapes.into_iter().map(dragged).collect()
    }

    /// All that a click could select, the best first: corners before shapes, the selected shape's
    /// corners before others, and small shapes before large.
    pub(crate) fn under_pointer(&self, world: &World) -> Vec<Selection> {
        let (shapes, mut found) = (self.declared(world), Vec::new());
        let size = |area: Rect| i64::from(area.size().x) * i64::from(area.size().y);
        for shape in &shapes {
            let is_aside = self.selection.as_ref().and_then(Selection::part) != Some(&shape.part);
            for (index, corner) in shape.handles().iter().enumerate() {
                if corner.distance(self.pointer) <= self.reach {
                    let rank = (false, is_aside, corner.distance_squared(self.pointer));
                    found.push((rank, Selection::Corner(shape.part.clone(), index)));
                }
            }
            let margin = if shape.part.is_baseline() { self.reach.min(2) } else { 1 };
            if shape.corners.len() > 1
                && shape.nearest(self.pointer).distance(self.pointer) <= margin
            {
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
        let next = self.carry_out(edit, workshop, session)?;
        next.map_or(Ok(()), |edit| self.edit(edit, workshop, session))
    }

    /// Gives the edit that follows from this one, if any does.
    fn carry_out(
        &mut self,
        edit: Edit,
        workshop: &mut Workshop,
        session: &mut Session,
    ) -> Result<Option<Edit>> {
        let (world, held_from) = (session.world(), self.held_from.take());
        match edit {
            Edit::Press if self.question.is_some() => {}
            Edit::Press if self.tool.is_some() => {
                self.held_from = Some(self.snapped_pointer(world));
            }
            Edit::Press => self.press(world),
            Edit::Release if self.tool.is_some() => return self.release_tool(held_from, world),
            Edit::Release => {
                return Ok(held_from
                    .filter(|&from| from != self.pointer)
                    .map(|from| Edit::Drag(self.pointer - from)));
            }
            Edit::Cycle => {
                let under = self.under_pointer(world);
                let next = under
                    .iter()
                    .position(|it| Some(it) == self.selection.as_ref())
                    .map_or(0, |it| it + 1);
                self.selection = under.get(next).or(under.first()).cloned();
            }
            Edit::Select(selection) => {
                self.put_down();
                self.selection = selection;
            }
            Edit::Take(tool) => {
                workshop.project.folder()?;
                self.put_down();
                self.tool = Some(tool);
            }
            Edit::TakePicture(file) => {
                return Ok(Some(Edit::Take(question::picture_tool(file, workshop)?)));
            }
            Edit::Finish => return self.finish_polygon(),
            Edit::Delete if self.tool.is_some() => _ = self.corners.pop(),
            Edit::Cancel => self.put_down(),
            Edit::Ask(topic) => {
                let question = self.question_on(topic, workshop, world)?;
                self.put_down();
                self.question = Some(question);
            }
            Edit::Reply(text) => {
                return Ok(self.question.as_ref().and_then(|it| it.edit_for(&text)));
            }
            Edit::Refuse(reason) => bail!(reason),
            Edit::ShowVerb(verb) => (self.verb, self.question) = (Some(verb), None),
            Edit::GoTo(room, tool) => {
                workshop.go(session, room.as_str())?;
                self.follow(session.world());
                (self.tool, self.question) = (tool, None);
            }
            Edit::Stroll => {
                let place = world.story().player.as_ref().and_then(|it| world.place_of(it));
                if let Some(room) =
                    self.room.as_ref().filter(|&room| place.is_none_or(|it| it.0 != room))
                {
                    workshop.go(session, room.as_str())?;
                }
                session.world_mut().stroll_to(self.pointer);
            }
            Edit::Undo => {
                let built = workshop.project.undo()?;
                workshop.install(session, built);
                self.put_down();
            }
            Edit::Save => {
                let done = workshop.project.save()?;
                workshop.answer(done);
            }
            other => {
                let Some(revision) = self.revision_for(other, workshop, world)? else {
                    return Ok(None);
                };
                return self.revise(revision, workshop, session);
            }
        }
        Ok(None)
    }

    /// `None` for an edit that is not to the source.
    fn revision_for(
        &self,
        edit: Edit,
        workshop: &Workshop,
        world: &World,
    ) -> Result<Option<Revision>> {
        let (scene, selection, pointer) =
            (|| self.scene(workshop, world), self.selection.as_ref(), self.pointer);
        let thing = || selection.and_then(Selection::thing).context("click a thing first");
        Ok(Some(match edit {
            Edit::AddBox => scene()?.add_boxes(&corners_of(Draft::small_box_at(pointer)))?,
            Edit::AddFloor(corners) => scene()?.add_boxes(&corners)?,
            Edit::AddObject => scene()?.add_unnamed_object(pointer),
            Edit::AddArea => scene()?.add_area(thing()?, pointer)?,
            Edit::AddStandPoint => scene()?.add_stand_point(thing()?, pointer)?,
            // A game's first room is made with no room on show.
            Edit::Create(Draft::Room(background), name) => {
                additions::room(&background, &name, workshop)?
            }
            Edit::Create(draft, name) => scene()?.create(&draft, &name)?,
            Edit::Link(door, other) => scene()?.link(&door, &other)?,
            Edit::Set(setting) => scene()?.set(selection, &self.verb_in(&scene()?), setting)?,
            Edit::AddCorner => scene()?.add_corner(selection, pointer)?,
            Edit::Drag(by) => scene()?.drag_selection(selection, by)?,
            Edit::Nudge(by) => scene()?.move_selection(selection, by)?,
            Edit::Delete => scene()?.delete(selection)?,
            _ => return Ok(None),
        }))
    }

    /// Builds the game with a change. If that fails, the tool or the question stays for another try.
    fn revise(
        &mut self,
        revision: Revision,
        workshop: &mut Workshop,
        session: &mut Session,
    ) -> Result<Option<Edit>> {
        let Revision { edit, in_later_file, selection, next, notice } = revision;
        if !edit.is_empty() {
            ensure!(workshop.fault.is_none(), "nothing can be changed until the game builds");
            let refusal = |error: anyhow::Error| {
                if error.is::<SourceErrors>() {
                    anyhow!("that would break the game: {}", in_brief(&error))
                } else {
                    error
                }
            };
            let mut built = workshop.project.revise(edit).map_err(refusal)?;
            if let Some(other) = in_later_file.filter(|_| !starts_alike(&workshop.game, &built.0)) {
                workshop.project.undo()?;
                built = workshop.project.revise(other)?;
            }
            workshop.install(session, built);
        }
        workshop.messages.extend(notice.map(Message::Answer));
        self.put_down();
        self.selection = selection;
        Ok(next)
    }

    /// Drops the tool or the question.
    fn put_down(&mut self) {
        (self.tool, self.question, self.corners) = Default::default();
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.tool.is_some() || self.question.is_some()
    }

    /// Selects what is under the pointer, and perhaps starts a drag. A whole shape is dragged only
    /// once it is selected, so that choosing one does not shift it.
    fn press(&mut self, world: &World) {
        let under = self.under_pointer(world);
        let is_selected = |it: &&Selection| match &self.selection {
            Some(Selection::Thing(thing)) => it.corner().is_none() && it.thing() == Some(thing),
            other => it.part().is_some() && it.part() == other.as_ref().and_then(Selection::part),
        };
        let is_in_front = |it: &&Selection| Some(*it) == under.first() || it.thing().is_some();
        let corner = under.first().filter(|it| it.corner().is_some());
        let held = corner.or(under.iter().find(is_selected).filter(is_in_front));
        self.held_from = held.map(|_| self.pointer);
        self.selection = held.or(under.first()).cloned();
    }
}

/// Whether a game has kept its player and its first room, which by default are the first declared.
fn starts_alike(old: &Game, new: &Game) -> bool {
    let (old, new) = (&old.program, &new.program);
    (old.player.is_none() || old.player == new.player)
        && old.starting_room().is_none_or(|it| new.starting_room() == Some(it))
}
