//! Boxes that are concave, and boxes that nobody can get to.

use std::sync::Arc;

use super::finding::{Fault, Finding};
use super::flow::Flow;
use super::subject::{Part, Sort};
use rheum_engine::game::{BoxSet, Floor, Game, Name, Point, WalkBox};
use rheum_engine::world::commands::{Attribute, Kind, StatePart};

/// A room's floor at its widest: with every box on that ever is.
pub(super) struct Ground<'a> {
    game: &'a Arc<Game>,
    flow: &'a Flow<'a>,
    room: &'a Name,
    boxes: &'a [WalkBox],
    pub floor: Floor,
    ever_on: BoxSet,
}

impl<'a> Ground<'a> {
    pub(super) fn of(game: &'a Arc<Game>, flow: &'a Flow, room: &'a Name) -> Self {
        let boxes = game.program.rooms.get(room).map_or(&[][..], |room| &room.boxes);
        let is_switched_on = |walk_box: &WalkBox| {
            let mut switches =
                flow.uses().filter(|it| it.command.writes.contains(&StatePart::Boxes));
            switches.any(|it| {
                let rooms = it.argument_of(Kind::Room);
                it.argument_of(Kind::Box).has(&walk_box.name)
                    && it.switches_on()
                    && (rooms.may_be_absent() || rooms.has(room))
            })
        };
        let floor = Floor::new(&boxes.iter().map(made_convex).collect::<Vec<_>>());
        let ever_on = boxes_where(boxes, |it| !it.starts_off || is_switched_on(it));
        Self { game, flow, room, boxes, floor, ever_on }
    }

    /// The boxes that any of these actors can get to. `None` if none of them comes to the room.
    pub(super) fn trodden_by<'n>(&self, actors: impl Iterator<Item = &'n Name>) -> Option<BoxSet> {
        let regions: Vec<_> = actors.flat_map(|actor| self.regions_of(actor)).collect();
        let is_trodden = |&index: &usize| regions.iter().any(|region| region.has(index));
        (!regions.is_empty()).then(|| (0..self.boxes.len()).filter(is_trodden).collect())
    }

    fn regions_of(&self, actor: &Name) -> Vec<BoxSet> {
        let is_freed = (self.flow.writes(Attribute::IgnoresBoxes, actor))
            .any(|it| it.switches_on() && it.rooms.contains(self.room));
        let on_at_first = boxes_where(self.boxes, |it| !it.starts_off);
        let mut regions = Vec::new();
        for placing in self.flow.placings_of(actor).filter(|it| it.room == *self.room) {
            let Some(point) = self.flow.point_of(self.game, actor, placing).filter(|_| !is_freed)
            else {
                return vec![self.ever_on];
            };
            // Which floor is nearest depends on what has been switched on by then.
            let early = self.floor.nearest(point, on_at_first).map_or(point, |(it, _)| it);
            regions.extend([point, early].map(|it| self.floor.region_of(it, self.ever_on)));
        }
        regions
    }
}

fn boxes_where(boxes: &[WalkBox], passes: impl Fn(&WalkBox) -> bool) -> BoxSet {
    (0..boxes.len()).filter(|&index| passes(&boxes[index])).collect()
}

/// A concave box counts as the rectangle round it, so that it is not blamed for anything else.
fn made_convex(walk_box: &WalkBox) -> WalkBox {
    let (first, last) = walk_box.bounds().corners();
    let around = vec![first, Point::new(last.x, first.y), last, Point::new(first.x, last.y)];
    let corners = if walk_box.is_convex() { walk_box.corners.clone() } else { around };
    WalkBox { corners, ..walk_box.clone() }
}

pub(super) fn check(game: &Arc<Game>, flow: &Flow) -> Vec<Finding> {
    let program = &game.program;
    let keeps_to_boxes = |actor: &&Name| {
        let is_free = program.things.get(*actor).is_some_and(|thing| thing.ignores_boxes);
        !is_free || flow.writes(Attribute::IgnoresBoxes, actor).next().is_some()
    };
    let mut findings = Vec::new();
    for room in program.rooms.keys() {
        let ground = Ground::of(game, flow, room);
        let trodden = ground.trodden_by(program.actors.iter().filter(keeps_to_boxes));
        for (index, walk_box) in ground.boxes.iter().enumerate() {
            let (fault, what, help) = if !walk_box.is_convex() {
                let help = "give its corners in order, or split it in two";
                (Fault::ConcaveBox, "is not convex, so the game will not run", help)
            } else if trodden.is_none_or(|trodden| trodden.has(index)) {
                continue;
            } else if ground.ever_on.has(index) {
                let help = "make it touch a box that they can get to";
                (Fault::CutOffBox, "is cut off from wherever actors come in", help)
            } else {
                (Fault::CutOffBox, "is never on", "switch it on with `set-box`, or remove it")
            };
            let message = format!("the box `{}` in `{room}` {what}", walk_box.name);
            findings.push(Finding::new(
                fault,
                Sort::Room.part(room, Part::Box(index)),
                message,
                help,
            ));
        }
    }
    findings
}
