//! What clicks in the room do while the editor has a tool.

use anyhow::{Result, ensure};

use super::Editor;
use super::shape::corners_of;
use super::terms::{Draft, Edit, Part, Purpose, Selection, Setting, Tool, Topic, centred};
use rheum_engine::game::{Point, Rect, WalkBox};
use rheum_engine::world::World;

/// An outline is cut into boxes in a time that grows with the cube of this, and more.
const MAX_OUTLINE_CORNERS: usize = 64;

impl Tool {
    /// What the author is to do with it.
    pub(crate) fn hint(&self) -> String {
        match self {
            Self::Floor | Self::Region => "Drag, or click each corner and the first again".into(),
            Self::Object(Purpose::WayBack(door)) => {
                format!("Drag round the other side of {door}, or click a thing")
            }
            Self::Object(_) | Self::Area => "Drag round what is to be clicked".into(),
            Self::Picture(..) => "Click where the picture goes".into(),
            Self::Actor(_) | Self::Start(_) => "Click where the feet go".into(),
            Self::StandPoint => "Click where the player is to stand".into(),
            Self::Baseline => "Click the line above which actors are hidden".into(),
            Self::Corner => "Click where the new corner goes".into(),
        }
    }

    fn draws_polygon(&self) -> bool {
        matches!(self, Self::Floor | Self::Region)
    }
}

impl Editor {
    /// The pointer, or for a floor any box's corner that is within reach, so that the boxes join.
    pub(super) fn snapped_pointer(&self, world: &World) -> Point {
        let shapes = if self.tool == Some(Tool::Floor) { self.declared(world) } else { Vec::new() };
        let corners = shapes
            .into_iter()
            .filter(|it| matches!(it.part, Part::Box(_)))
            .flat_map(|it| it.corners);
        let near = corners.filter(|it| it.distance(self.pointer) <= self.reach);
        near.min_by_key(|it| it.distance_squared(self.pointer)).unwrap_or(self.pointer)
    }

    /// The rectangle that has been dragged out from a point, unless that was a mere click.
    fn dragged_out(&self, from: Option<Point>, world: &World) -> Option<Rect> {
        let from =
            from.filter(|it| it.distance(self.pointer) > self.reach && self.corners.is_empty())?;
        Some(Rect::spanning(from, self.snapped_pointer(world)))
    }

    /// Whether corners are being clicked, so that the sketch is not yet closed.
    pub(crate) fn is_outlining(&self) -> bool {
        !self.corners.is_empty()
    }

    /// The outline of what is being drawn or named, or of what a click would place.
    pub(crate) fn sketch(&self, world: &World) -> Vec<Point> {
        if let Some(Topic::NewName(draft)) = self.question.as_ref().map(|it| &it.topic) {
            return match draft {
                Draft::Room(_) => Vec::new(),
                Draft::Region(corners) => corners.clone(),
                Draft::Object(area, _) | Draft::Picture(_, area) => corners_of(*area),
                Draft::Actor(_, feet) => vec![*feet],
            };
        }
        match (&self.tool, self.dragged_out(self.held_from, world)) {
            (None, _) => Vec::new(),
            (Some(Tool::Picture(_, size)), _) => corners_of(centred(self.pointer, *size)),
            (Some(Tool::Baseline), _) => [-40, 40].map(|x| self.pointer + Point::new(x, 0)).into(),
            (Some(Tool::Floor | Tool::Region | Tool::Object(_) | Tool::Area), Some(area)) => {
                corners_of(area)
            }
            _ => [&self.corners[..], &[self.snapped_pointer(world)]].concat(),
        }
    }

    pub(super) fn release_tool(
        &mut self,
        from: Option<Point>,
        world: &World,
    ) -> Result<Option<Edit>> {
        let (Some(tool), Some(_)) = (self.tool.clone(), from) else { return Ok(None) };
        let (point, named) = (self.pointer, |draft| Some(Edit::Ask(Topic::NewName(draft))));
        Ok(match (tool, self.dragged_out(from, world)) {
            (Tool::Floor, Some(area)) => Some(Edit::AddFloor(corners_of(area))),
            (Tool::Region, Some(area)) => named(Draft::Region(corners_of(area))),
            (Tool::Floor | Tool::Region, None) => return self.click_corner(world),
            (Tool::Object(purpose), Some(area)) => named(Draft::Object(area, purpose)),
            (Tool::Object(Purpose::WayBack(door)), None) => {
                let clicked =
                    self.under_pointer(world).iter().find_map(|it| Selection::thing(it).cloned());
                clicked.map(|other| Edit::Link(door, other))
            }
            (Tool::Area, Some(area)) => Some(Edit::Set(Setting::Area(area))),
            (Tool::Object(_) | Tool::Area, None) => None,
            (Tool::Picture(file, size), _) => named(Draft::Picture(file, centred(point, size))),
            (Tool::Actor(outfit), _) => named(Draft::Actor(outfit, point)),
            (Tool::Start(thing), _) => Some(Edit::Set(Setting::Start(thing, point))),
            (Tool::StandPoint, _) => Some(Edit::Set(Setting::StandAt(point))),
            (Tool::Baseline, _) => Some(Edit::Set(Setting::Baseline(point.y))),
            (Tool::Corner, _) => Some(Edit::AddCorner),
        })
    }

    /// Adds a corner to the outline. A click on its first or its last ends it.
    fn click_corner(&mut self, world: &World) -> Result<Option<Edit>> {
        let mut ends = self.corners.first().into_iter().chain(self.corners.last());
        if ends.any(|it| it.distance(self.pointer) <= self.reach) {
            return if self.corners.len() > 1 { self.finish_polygon() } else { Ok(None) };
        }
        ensure!(
            self.corners.len() < MAX_OUTLINE_CORNERS,
            "an outline may have {MAX_OUTLINE_CORNERS} corners"
        );
        self.corners.push(self.snapped_pointer(world));
        Ok(None)
    }

    pub(super) fn finish_polygon(&self) -> Result<Option<Edit>> {
        let corners = self.corners.clone();
        Ok(match self.tool.as_ref().filter(|it| it.draws_polygon() && !corners.is_empty()) {
            Some(Tool::Region) => {
                let is_convex =
                    WalkBox { corners: corners.clone(), ..WalkBox::default() }.is_convex();
                ensure!(is_convex, "a region must be convex; Backspace takes a corner back");
                Some(Edit::Ask(Topic::NewName(Draft::Region(corners))))
            }
            other => other.map(|_| Edit::AddFloor(corners)),
        })
    }
}
