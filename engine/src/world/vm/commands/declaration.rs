//! The terms in which an entry of the table says what its command does.
//!
//! The compiler, `check`, `solve` and `strings` know a command by these alone. They match on them
//! with no default, so a new variant does not compile until each has said what it means to it.
//! Every `usize` here is the index of one of the command's arguments.

use super::Kind;

/// The thing that the first argument names.
pub(super) const FIRST: Target = Target::Argument(0);
/// The thing that the second argument names.
pub(super) const SECOND: Target = Target::Argument(1);

/// A part of the world's state that a command reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StatePart {
    /// Attributes of one or more actors or objects.
    Of(Target, &'static [Attribute]),
    /// Which room is on show.
    CurrentRoom,
    /// Which actor the player controls.
    Player,
    /// Which walk boxes are open.
    Boxes,
    /// Which colour cycles are running.
    Cycles,
    /// Where the camera is, where it is going and whom it follows.
    Camera,
    /// How dark the screen is, and the fade that is under way.
    Light,
    /// The lights of rooms and of ranges of colours, and the torch.
    Lighting,
    /// The wipe from one room to the next.
    Wipe,
    /// Where the pointer is, and which buttons are held.
    Pointer,
    /// The panels that scripts have shown.
    Panels,
    /// The words, places and colours of captions.
    Captions,
    /// Whether the player is typing a text.
    Typing,
    /// Which task answers the player's latest sentence.
    Answering,
    /// How far each list has got that is taken in turn.
    Turns,
    /// What the host's slots hold.
    Saves,
    /// The save that `retry` goes back to.
    Checkpoint,
    /// Which world the host goes on in, if any.
    Host,
    /// How long the room is to shake.
    Shake,
    /// The music that is playing, and any that is planned.
    Music,
    /// The effects that are playing.
    Effects,
    /// The volumes and the layers, and whether the music's time has been gone by.
    Mix,
    /// The lines on the screen, their recordings, and the speed of text.
    Speech,
    /// The film on show, and when it began.
    Film,
    /// The interface that the story has chosen.
    Interface,
    /// The cursor that the story has chosen.
    Cursor,
    /// Whether the story has ended.
    IsOver,
    /// The sentence that the player is building, or is walking somewhere for.
    Sentence,
    /// How far the inventory and a dialogue's choices are scrolled. No script can read this.
    Scroll,
    /// Which `once` choices have been made.
    SpentChoices,
    /// The random number generator. A command that draws from it writes it.
    Random,
    /// The number of ticks that have been played.
    Clock,
    /// The tasks that were started with the script that an argument names.
    Script(usize),
    /// The task that runs the command: its holds on control, its offers and the player's choice.
    OwnTask,
    /// Every task.
    Tasks,
}

/// The things whose attributes a command reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// The thing that an argument names, if it names one.
    Argument(usize),
    /// The actor whom the player controls as the command begins.
    Player,
    /// The actors who follow the player.
    Followers,
    /// The actor whom the camera follows.
    InCamera,
    /// Any actor or object.
    Every,
}

/// What an actor or an object has that can change in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribute {
    /// The room that the thing is in.
    Room,
    /// The actor who carries the thing, and its turn in their inventory.
    Owner,
    /// The point at the thing's feet.
    Position,
    /// The middle of the thing, and the point that it is used from. These follow from the other
    /// attributes, and no command writes them.
    Geometry,
    /// The way that the thing faces.
    Facing,
    /// Which of its declared states the thing is in.
    State,
    /// The words by which the player knows the thing.
    Label,
    /// Whether the thing can be clicked.
    Touchable,
    /// The costume that the thing wears.
    Costume,
    /// The animation that the thing is playing.
    Animation,
    /// How far above its position the thing is drawn.
    Elevation,
    /// The colours of the costume that are shown as others, and the light on the thing.
    Colours,
    /// The colour of the thing's lines.
    TalkColour,
    /// How fast the actor walks.
    Speed,
    /// The size that a script has fixed for the thing.
    Scale,
    /// Whether the actor may leave the walk boxes.
    IgnoresBoxes,
    /// The actor whom this one follows.
    Leader,
    /// The walk or the glide that is under way, which changes the position and the facing in later ticks.
    Walk,
}

/// Who reads a text that a command is given, and which argument that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    /// The command shows no text.
    None,
    /// The arguments go to the author's terminal, so they are not translated.
    ForAuthor,
    /// A thing speaks the text.
    Line {
        /// The argument that names the thing. If it is left out, the player speaks.
        speaker: usize,
        /// The argument that is spoken.
        text: usize,
    },
    /// The text is shown with no speaker.
    Narration {
        /// The argument that is shown.
        text: usize,
    },
    /// The text becomes a thing's label.
    Label {
        /// The argument that names the thing.
        thing: usize,
        /// The argument that is the label.
        text: usize,
    },
    /// The text stays on the screen.
    Caption {
        /// The argument that names the caption.
        caption: usize,
        /// The argument that is shown.
        text: usize,
    },
    /// The text is offered in a dialogue.
    Choice {
        /// The argument that is offered.
        text: usize,
    },
}

impl Text {
    /// The index of the argument that the player reads.
    pub fn argument(self) -> Option<usize> {
        match self {
            Self::None | Self::ForAuthor => None,
            Self::Line { text, .. }
            | Self::Narration { text }
            | Self::Label { text, .. }
            | Self::Caption { text, .. }
            | Self::Choice { text } => Some(text),
        }
    }

    /// The index of the argument that goes on the screen as speech or narration.
    pub fn spoken(self) -> Option<usize> {
        self.argument().filter(|_| matches!(self, Self::Line { .. } | Self::Narration { .. }))
    }
}

/// How an action's arguments become the state that it writes, for analyses that follow values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Whatever is written takes the argument of its own kind: a costume, a state, a switch.
    Plain,
    /// Ends something, or turns it down. To be named here is no use of a sound or a script.
    Stop,
    /// Waits as one round of a loop that may go on for any time.
    Poll,
    /// The first argument walks or glides.
    Walk,
    /// The first argument goes wherever the second does.
    Follow,
    /// The first argument is set down at the second, in the room that is the third.
    Put,
    /// The first argument goes out of the game.
    Remove,
    /// The first argument goes into an inventory.
    Give,
    /// The room that is the first argument is shown.
    ShowRoom,
    /// The player goes to the first argument, whose room is shown.
    ComeOut,
    /// The first argument becomes the player, and their room is shown.
    SwitchTo,
    /// The first argument is started with the list of values that is the second.
    StartScript,
}

/// What a query gives. `Truth`, `Always` and `Maybe` can describe any answer of one kind, and the
/// other variants let the analyses narrow that down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// True or false.
    Truth,
    /// Any value of a kind.
    Always(Kind),
    /// Any value of a kind, or `nothing`.
    Maybe(Kind),
    /// An item or a slice of the collection that is an argument. The query may fail for lack of it.
    ItemOf(usize),
    /// A collection that is made of the arguments. The query may fail.
    MadeOfArguments,
    /// The actor whom the player controls.
    Player,
    /// The room on show.
    CurrentRoom,
    /// The room of the first argument.
    RoomOf,
    /// The state of the first argument.
    StateOf,
    /// The label of the first argument.
    LabelOf,
    /// A list of things that are carried.
    Inventory,
    /// The footstep sound of a walk box.
    Footstep,
}

impl Answer {
    /// The kind of the answer, when that is not `nothing`. A truth and an item have no kind.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Truth | Self::ItemOf(_) | Self::MadeOfArguments => None,
            Self::Always(kind) | Self::Maybe(kind) => Some(kind),
            Self::Player => Some(Kind::Actor),
            Self::CurrentRoom | Self::RoomOf => Some(Kind::Room),
            Self::StateOf => Some(Kind::State),
            Self::LabelOf => Some(Kind::Text),
            Self::Inventory => Some(Kind::List),
            Self::Footstep => Some(Kind::Sound),
        }
    }

    /// Whether the answer can be `nothing`.
    pub fn may_be_nothing(self) -> bool {
        match self {
            Self::Truth
            | Self::Always(_)
            | Self::MadeOfArguments
            | Self::LabelOf
            | Self::Inventory => false,
            Self::Maybe(_)
            | Self::ItemOf(_)
            | Self::Player
            | Self::CurrentRoom
            | Self::RoomOf
            | Self::StateOf
            | Self::Footstep => true,
        }
    }
}

/// Statements that use a command. The tests run them in the game of `commands/tests/game.rheum`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Example {
    /// Authors write the command itself, like this.
    Direct(&'static str),
    /// The command is internal, and the compiler emits it for this construct.
    Construct(&'static str),
    /// The command is internal, and the Lua library calls it for this Lua.
    Lua(&'static str),
}

impl Example {
    /// The statements, on one line.
    pub fn source(self) -> &'static str {
        let (Self::Direct(source) | Self::Construct(source) | Self::Lua(source)) = self;
        source
    }
}
