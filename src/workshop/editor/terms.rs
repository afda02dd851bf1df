//! What can be selected in the room editor, and what can be asked of it.

use std::fmt;

use rheum_engine::game::{Facing, Name, Point, Rect};

/// Something that the source gives in numbers, and that can be dragged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// A walk box, by its index among the room's.
    Box(usize),
    /// The scale at the top of a box, for 0, or at its bottom, for 1.
    Scale(usize, usize),
    Region(usize),
    /// The baseline of the z-plane with this number.
    ZPlane(u8),
    Area(Name),
    StandAt(Name),
    At(Name),
    Baseline(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    Shape(Part),
    Corner(Part, usize),
    /// A thing whose source gives no area.
    Thing(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    Press,
    Release,
    /// Moves the selection alone.
    Nudge(Point),
    /// Moves the selection, and with a box's corner those of other boxes that are on it.
    Drag(Point),
    /// Selects the next of the things that overlap under the pointer.
    Cycle,
    Select(Option<Selection>),
    AddCorner,
    AddBox,
    AddObject,
    AddArea,
    AddStandPoint,
    Delete,
    /// Has the player walk to the pointer.
    Stroll,
    Undo,
    Save,
    Take(Tool),
    /// Takes the tool that places the picture in this file.
    TakePicture(String),
    /// Ends the outline that is being drawn.
    Finish,
    /// Drops the tool or the question.
    Cancel,
    Ask(Topic),
    /// What has been typed for the question.
    Reply(String),
    /// Says why a choice cannot be taken.
    Refuse(String),
    ShowVerb(Name),
    /// Shows a room, and takes a tool there.
    GoTo(Name, Option<Tool>),
    /// Covers an outline with boxes.
    AddFloor(Vec<Point>),
    /// Declares something, with the words that have been typed for its name.
    Create(Draft, String),
    /// Makes each of two things lead to the other.
    Link(Name, Name),
    Set(Setting),
}

/// What the next clicks in the room are for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Floor,
    Region,
    Object(Purpose),
    /// A picture of this size.
    Picture(String, Point),
    Actor(Outfit),
    /// Where a thing that is declared already is to start.
    Start(Name),
    Area,
    StandPoint,
    Baseline,
    Corner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Plain,
    Door,
    /// The other side of this door.
    WayBack(Name),
}

/// What a new actor is to wear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outfit {
    Costume(Name),
    /// An Aseprite file or a sheet.
    File(String),
}

/// Something that has been drawn or chosen, and lacks only its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Draft {
    /// A room with this background.
    Room(String),
    Region(Vec<Point>),
    Object(Rect, Purpose),
    Picture(String, Rect),
    Actor(Outfit, Point),
}

/// What the author can be asked, to be answered by a choice or by typing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Room,
    NewRoom,
    NewPicture,
    NewActor,
    NewZPlane,
    /// The background, the mask or the picture of what is selected.
    Picture,
    Costume,
    Facing,
    StandFacing,
    Destination,
    Verb,
    NewName(Draft),
    Name,
    Label,
    Line,
}

/// A change to what is selected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Name(String),
    Label(String),
    Picture(String),
    Costume(Name),
    Facing(Facing),
    StandFacing(Option<Facing>),
    FromAfar(bool),
    Area(Rect),
    StandAt(Point),
    Baseline(i32),
    /// Has this thing start at a point of the room.
    Start(Name, Point),
    /// The words that answer the verb on show. None remove the answer.
    Line(String),
    SpeaksItself(bool),
    Unlink,
    Scale([i32; 2]),
    /// Carries the box's scale on across all the room's boxes.
    SpreadScale,
    Behind(Option<Vec<u8>>),
    StartsOff(bool),
    AddZPlane(String),
    Remove(Part),
    /// Removes the whole thing, box, region or z-plane.
    RemoveAll,
}

impl Part {
    pub(crate) fn thing(&self) -> Option<&Name> {
        match self {
            Self::Box(_) | Self::Scale(..) | Self::Region(_) | Self::ZPlane(_) => None,
            Self::Area(thing) | Self::StandAt(thing) | Self::At(thing) | Self::Baseline(thing) => {
                Some(thing)
            }
        }
    }

    pub(crate) fn is_baseline(&self) -> bool {
        matches!(self, Self::ZPlane(_) | Self::Baseline(_))
    }
}

/// Names the part in a message, such as `the area of door`.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Box(index) => write!(f, "box {}", index + 1),
            Self::Scale(index, _) => write!(f, "the scale of box {}", index + 1),
            Self::Region(index) => write!(f, "region {}", index + 1),
            Self::ZPlane(number) => write!(f, "the baseline of z-plane {number}"),
            Self::Area(thing) => write!(f, "the area of {thing}"),
            Self::StandAt(thing) => write!(f, "the stand point of {thing}"),
            Self::At(thing) => write!(f, "the place of {thing}"),
            Self::Baseline(thing) => write!(f, "the baseline of {thing}"),
        }
    }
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

    pub(crate) fn walk_box(&self) -> Option<usize> {
        if let Part::Box(index) | Part::Scale(index, _) = *self.part()? {
            Some(index)
        } else {
            None
        }
    }

    /// Whether both are of one thing, box, region or z-plane.
    pub(crate) fn is_of_same(&self, other: &Self) -> bool {
        match (self.thing(), self.walk_box()) {
            (None, None) => self.part() == other.part(),
            owner => owner == (other.thing(), other.walk_box()),
        }
    }
}

impl Draft {
    pub(super) fn small_box_at(middle: Point) -> Rect {
        centred(middle, Point::new(41, 17))
    }

    pub(super) fn small_area_at(middle: Point) -> Rect {
        centred(middle, Point::new(21, 21))
    }
}

pub(super) fn centred(middle: Point, size: Point) -> Rect {
    Rect::sized(middle - Point::new(size.x / 2, size.y / 2), size)
}
