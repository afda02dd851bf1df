//! What could not be kept when play went on in an edited game.

use std::fmt;

use crate::game::Name;

/// Something that could not be kept when play went on in an edited game. Displaying it gives a
/// sentence for the user. A script or a handler is named by its title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A variable is no longer declared.
    VariableGone(Name),
    /// A Lua variable has gone. It is named as Lua spells it, with its file if it is a local.
    LuaVariableGone(String),
    /// An actor or an object that play had changed is no longer declared.
    ThingGone(Name),
    /// The room that a thing was in, or the actor who carried it, has gone.
    PlaceGone {
        /// The thing, which is back where it starts.
        thing: Name,
        /// The room or the actor that has gone.
        place: Name,
    },
    /// The state that a thing was in is no longer declared.
    StateGone {
        /// The thing, which is now in its first state.
        thing: Name,
        /// The state that has gone.
        state: Name,
    },
    /// The costume that a thing had been given is no longer declared.
    CostumeGone {
        /// The thing, which now wears its declared costume.
        thing: Name,
        /// The costume that has gone.
        costume: Name,
    },
    /// The actor whom the player controlled is no longer declared.
    PlayerGone(Name),
    /// The room that was on show is no longer declared.
    RoomGone(Name),
    /// A `once` choice that had been made, by its words, has gone from a dialogue that has new
    /// choices.
    ChoiceGone(String),
    /// The script or handler that a task was running has gone, so the task ends.
    TaskGone(String),
    /// The statement at which a task waited has changed.
    StatementChanged(String),
    /// The call that a script was in has changed, so the rest of that script is not run.
    CallDropped(String),
    /// A routine that a task is part of the way through has gained a local variable.
    NewLocal {
        /// The routine's title.
        title: String,
        /// The variable's name.
        local: Name,
        /// Whether its first value could be worked out. If not, it is nothing.
        has_value: bool,
    },
    /// A task could not go on where it was, and starts again from its top.
    TaskRestarted(String),
    /// A Lua function has changed, and its coroutine cannot be moved.
    OldCodeKept(String),
    /// The save does not say where in today's code a task was.
    TaskLost(String),
    /// The edited Lua files fail with this error, so the old ones stay in use.
    LuaFailed(String),
    /// The runtime's snapshot is of no use, for this cause.
    LuaLost(String),
    /// The save's scene cannot be finished, so play goes back to when the player last had control.
    WentBack,
    /// The save's opening scene cannot be finished, so the game starts again.
    BegunAgain,
    /// The save is of format version 1, which has no id, and gives this other title.
    OtherTitle(String),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::VariableGone(name) => {
                write!(f, "the variable `{name}` has gone, and its value is forgotten")
            }
            Self::LuaVariableGone(name) => {
                write!(f, "the Lua variable {name} has gone, and its value is forgotten")
            }
            Self::ThingGone(name) => {
                write!(f, "`{name}` has gone, and what had become of it is forgotten")
            }
            Self::PlaceGone { thing, place } => {
                write!(f, "`{place}` has gone, so `{thing}` is back where it starts")
            }
            Self::StateGone { thing, state } => {
                write!(f, "`{thing}` no longer has the state `{state}`, and is in its first")
            }
            Self::CostumeGone { thing, costume } => {
                write!(f, "the costume `{costume}` has gone, so `{thing}` wears its own")
            }
            Self::PlayerGone(name) => write!(f, "`{name}` has gone, so the player is another"),
            Self::RoomGone(name) => write!(f, "the room `{name}` has gone, so another is shown"),
            Self::ChoiceGone(words) => write!(
                f,
                "the choice {words:?} has gone; if a new one stands for it, that can be made again"
            ),
            Self::TaskGone(title) => write!(f, "`{title}` has gone, and its task ends"),
            Self::StatementChanged(title) => {
                write!(f, "`{title}` has changed where it waited, and runs what stands there now")
            }
            Self::CallDropped(title) => {
                write!(f, "`{title}` is broken off, since the statement that ran it has changed")
            }
            Self::NewLocal { title, local, has_value } => {
                let value = if *has_value { "has its first value" } else { "is nothing" };
                write!(f, "`{title}` has a new local, `{local}`, which {value}")
            }
            Self::TaskRestarted(title) => write!(f, "`{title}` starts again from its top"),
            Self::OldCodeKept(title) => {
                write!(f, "`{title}` has changed, but its task finishes in the old code")
            }
            Self::TaskLost(title) => write!(f, "{title} cannot be taken up again, and ends"),
            Self::LuaFailed(cause) => cause.fmt(f),
            Self::LuaLost(cause) => write!(
                f,
                "of Lua's data only `story` and the fields of things and rooms are kept: {cause}"
            ),
            Self::WentBack => f.write_str("play goes back to when the player last had control"),
            Self::BegunAgain => f.write_str("the opening scene starts again"),
            Self::OtherTitle(title) => write!(f, "it was saved in a game called {title:?}"),
        }
    }
}
