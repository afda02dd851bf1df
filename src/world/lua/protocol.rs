//! What the engine and the Lua kernel say to each other. Each becomes a Lua table by its JSON form.
//!
//! A save holds the kernel of the rheum that wrote it, so these may be added to but not changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::lua_name;
use crate::game::program::Event;
use crate::game::{Name, Program, Value};
use crate::world::Serial;
use crate::world::commands::{Command, Kind};

/// By its task, and the number of calls that it is in. A task that goes from one language to the
/// other and back has several.
#[derive(Clone, Copy, Debug, Serialize)]
pub(in crate::world) struct Coroutine {
    pub task: Serial,
    pub depth: usize,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(in crate::world) enum Message {
    /// Runs the game's files, at the start or after an edit.
    Load {
        manifest: Arc<Manifest>,
        /// For each file that has been edited, the new number of each of its old lines.
        moves: BTreeMap<String, Vec<u32>>,
    },
    /// Coroutines of tasks that are not `alive` are forgotten.
    Start {
        coroutine: Coroutine,
        function: String,
        arguments: Vec<Value>,
        alive: Vec<Serial>,
    },
    Resume {
        coroutine: Coroutine,
        answer: Result<Value, String>,
        tells_lines: bool,
    },
    Inspect {
        coroutine: Coroutine,
    },
    /// Asks for all the data that the globals lead to, and the locals of a task.
    Describe {
        task: Option<Serial>,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(in crate::world) enum Reply {
    Loaded(Declared),
    Started,
    Asks { place: Option<Place>, request: Request },
    Returned { value: Value },
    Failed(Failure),
    Frames { frames: Vec<Frame> },
    Description { text: String },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(in crate::world) enum Request {
    Command {
        name: String,
        arguments: Vec<Value>,
        #[serde(default)]
        is_meanwhile: bool,
    },
    /// Of a script in rheum's own language.
    Call {
        script: Name,
        arguments: Vec<Value>,
    },
    Get {
        variable: Name,
    },
    Set {
        variable: Name,
        value: Value,
    },
    /// For the names of them all.
    Variables,
    /// It has run for a while.
    Breath,
    /// It is about to run a line, and is in so many functions.
    Line {
        depth: usize,
    },
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Place {
    pub file: String,
    pub line: u32,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Failure {
    pub text: String,
    /// Where it went wrong, and then each caller.
    pub trace: Vec<Place>,
}

#[derive(Debug, Deserialize)]
pub(in crate::world) struct Frame {
    pub title: String,
    pub place: Place,
    /// Each with its value in words.
    pub locals: Vec<(Name, String)>,
}

/// What a game's files have declared in running.
#[derive(Debug, Deserialize)]
pub(crate) struct Declared {
    pub functions: Vec<Function>,
    pub variables: Vec<(Name, Value)>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Function {
    /// No two have the same.
    pub title: String,
    pub role: Role,
    pub place: Place,
    pub last_line: u32,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Role {
    Script {
        name: Name,
        parameters: u8,
    },
    /// `anything` stands for any verb or other thing.
    Handler {
        thing: Name,
        verbs: Vec<Name>,
        partners: Vec<Name>,
    },
    Fallback {
        verb: Name,
    },
    Listener {
        event: Event,
        room: Option<Name>,
    },
    /// It runs a function that has no name, by its number.
    Closure,
}

/// All that the kernel is told of a game.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(in crate::world) struct Manifest {
    files: BTreeMap<String, String>,
    entries: Vec<String>,
    /// Whether each can be a method, by its name in Lua.
    commands: BTreeMap<String, bool>,
    things: Vec<Name>,
    rooms: Vec<Name>,
    verbs: Vec<Name>,
    /// Those in rheum's own language.
    scripts: Vec<Name>,
    /// What a script cannot be called.
    is_reserved: BTreeMap<Name, bool>,
    events: &'static [&'static str],
}

impl Manifest {
    pub(in crate::world) fn of(program: &Program) -> Self {
        let lua = program.lua.clone().unwrap_or_default();
        let mut commands = BTreeMap::new();
        for command in Command::all().filter(|command| !command.is_internal()) {
            *commands.entry(lua_name(command.name())).or_default() |= command.is_method();
        }
        let scripts =
            program.scripts.iter().filter(|(_, it)| !lua.functions.contains_key(&it.routine));
        Self {
            things: Kind::Thing.names(program),
            rooms: Kind::Room.names(program),
            verbs: Kind::Verb.names(program),
            scripts: scripts.map(|(name, _)| name.clone()).collect(),
            is_reserved: lua.reserved.into_iter().map(|word| (word, true)).collect(),
            events: <Event as strum::VariantNames>::VARIANTS,
            files: lua.files,
            entries: lua.entries,
            commands,
        }
    }
}

/// On one line, as all notes are.
impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)?;
        let mut callers = self.trace.iter().skip(1);
        callers.try_for_each(|Place { file, line }| write!(f, ", called from {file}:{line}"))
    }
}
