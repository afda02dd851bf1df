//! How the state that commands declare maps to the facts that a search follows.

use super::graph::Node;
use rheum_engine::world::commands::{Answer, Attribute, Command, Kind, StatePart};
use rheum_engine::world::tools::{Aspect, Fact};

/// How the analysis follows a part of the state.
#[derive(PartialEq, Eq)]
pub(super) enum Followed {
    /// The part is attributes of things, each of which has its aspects.
    ByAspect,
    /// The engine's own rules read the part, so it always bears on the puzzle.
    ByEngine,
    /// The part is one node.
    As(Node),
    /// The part is whether the script that is the argument at this index runs.
    Script(usize),
    /// The part is the panel or the caption that the first argument names.
    ByName,
    /// No fact follows the part. Writing it changes no puzzle, and reading it is a doubt.
    No,
}

impl Followed {
    pub(super) fn of(part: StatePart) -> Self {
        match part {
            StatePart::Of(..) => Self::ByAspect,
            StatePart::CurrentRoom
            | StatePart::Player
            | StatePart::Boxes
            | StatePart::Interface
            | StatePart::Typing
            | StatePart::Answering
            | StatePart::Host
            | StatePart::IsOver => Self::ByEngine,
            StatePart::Music => Self::As(Node::Fact(Fact::Music)),
            StatePart::Turns => Self::As(Node::Fact(Fact::Turns)),
            StatePart::Camera => Self::As(Node::Fact(Fact::Camera)),
            StatePart::Saves => Self::As(Node::Fact(Fact::Saves)),
            StatePart::Checkpoint => Self::As(Node::Fact(Fact::Checkpoint)),
            StatePart::Panels | StatePart::Captions => Self::ByName,
            StatePart::Film => Self::As(Node::Film),
            StatePart::Script(index) => Self::Script(index),
            StatePart::Cycles
            | StatePart::Light
            | StatePart::Lighting
            | StatePart::Wipe
            | StatePart::Pointer
            | StatePart::Shake
            | StatePart::Effects
            | StatePart::Mix
            | StatePart::Speech
            | StatePart::Cursor
            | StatePart::Sentence
            | StatePart::Scroll
            | StatePart::SpentChoices
            | StatePart::Random
            | StatePart::Clock
            | StatePart::OwnTask
            | StatePart::Tasks => Self::No,
        }
    }
}

/// The aspect that stands for an attribute when a query reads it, if a search follows one.
pub(super) fn aspect_read(attribute: Attribute) -> Option<Aspect> {
    match attribute {
        Attribute::Room => Some(Aspect::Room),
        Attribute::Owner => Some(Aspect::Owner),
        Attribute::Position | Attribute::Geometry | Attribute::Walk => Some(Aspect::Position),
        Attribute::Facing => Some(Aspect::Facing),
        Attribute::State => Some(Aspect::State),
        Attribute::Label => Some(Aspect::Label),
        Attribute::Touchable => Some(Aspect::Touchable),
        Attribute::Costume => Some(Aspect::Costume),
        Attribute::IgnoresBoxes => Some(Aspect::Region),
        Attribute::Leader => Some(Aspect::Leader),
        Attribute::Elevation => Some(Aspect::Elevation),
        Attribute::Animation
        | Attribute::Colours
        | Attribute::TalkColour
        | Attribute::Speed
        | Attribute::Scale => None,
    }
}

/// The aspects that may change, at once or in later ticks, when an attribute is written.
pub(super) fn aspects_written(attribute: Attribute) -> &'static [Aspect] {
    match attribute {
        Attribute::Room => &[Aspect::Room],
        Attribute::Owner => &[Aspect::Owner],
        Attribute::Position | Attribute::Geometry => &[Aspect::Position, Aspect::Region],
        Attribute::Walk => &[Aspect::Position, Aspect::Facing],
        Attribute::Speed | Attribute::Scale => &[Aspect::Position, Aspect::Facing, Aspect::Speed],
        Attribute::Facing => &[Aspect::Facing],
        Attribute::State => &[Aspect::State],
        Attribute::Label => &[Aspect::Label],
        Attribute::Touchable => &[Aspect::Touchable],
        Attribute::Costume => &[Aspect::Costume],
        Attribute::IgnoresBoxes => &[Aspect::Region],
        Attribute::Leader => &[Aspect::Leader],
        Attribute::Elevation => &[Aspect::Position, Aspect::Elevation],
        Attribute::Animation | Attribute::Colours | Attribute::TalkColour => &[],
    }
}

/// Whether a query's answer is the same all over a walk box.
pub(super) fn asks_of_box(query: &Command) -> bool {
    matches!(query.answer(), Some(Answer::Maybe(Kind::Box) | Answer::Footstep))
}
