//! What the engine and the Lua kernel say to each other. Each becomes a Lua table by its JSON form.
//!
//! A save holds the kernel of the rheum that wrote it, so what the kernel serves may be added to but
//! not changed. The files in `tools/` serve the rest, and are not saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::lua_name;
use crate::game::program::Event;
use crate::game::{Name, Program, Value, bare_lua};
use crate::world::Serial;
use crate::world::vm::commands::{Command, Kind};

/// Identifies a coroutine by its task, and the number of calls that it is in. A task that goes from
/// one language to the other and back has several.
#[derive(Clone, Copy, Debug, Serialize)]
pub(in crate::world) struct Coroutine {
    pub(in crate::world) task: Serial,
    pub(in crate::world) depth: usize,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(in crate::world) enum Message {
    /// Runs the game's files for the first time, when no lines have moved.
    Load {
        manifest: Arc<Manifest>,
        moves: LineMoves,
    },
    /// Makes a coroutine. Those of tasks that are not `alive` are forgotten.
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
        tasks: Vec<Serial>,
        /// The one among them that waits for a choice.
        choosing: Option<Serial>,
    },
    /// Runs the files of an edited game, and keeps the data that play has changed.
    Reload {
        manifest: Arc<Manifest>,
        moves: LineMoves,
    },
    /// Takes new versions of files in which only comments and layout have changed.
    MoveLines {
        files: BTreeMap<String, String>,
        moves: LineMoves,
    },
    GetGame,
    GetFields,
    SetFields(Fields),
}

/// For each file that has been edited, the new number of each of its old lines.
pub(super) type LineMoves = BTreeMap<String, Vec<u32>>;

/// The fields that a game has set on its things and rooms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::world) struct Fields {
    /// The tables, each as its keys and values. The first has, by name, a table for each thing or
    /// room.
    pub(in crate::world) tables: Vec<Vec<(Datum, Datum)>>,
}

/// A key or a value in [`Fields`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::world) enum Datum {
    Truth(bool),
    Integer(i64),
    /// A float as Lua's `%q` writes it, which loses nothing.
    Float(String),
    Text(String),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    /// A thing or a room.
    Object(Name),
    Name(Name),
    /// A table, by its number in [`Fields::tables`], counted from 1.
    Table(u32),
    Point(u32),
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
    Reloaded(Reloaded),
    Game(LuaGame),
    Fields(Fields),
    Done,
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
    /// Calls a script in rheum's own language.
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
    /// Asks for the names of all the story's variables.
    Variables,
    /// Asks for a `once` choice's own id, given the one of its words, and how many choices before
    /// it in its dialogue have that too.
    ChoiceId {
        id: Name,
        earlier: usize,
    },
    /// The coroutine has used up a time slice. Saved kernels send this under its old name.
    #[serde(rename = "breath")]
    TimeSlice,
    /// The coroutine is about to run a line, and is in so many functions.
    Line {
        depth: usize,
    },
}

/// A line of a Lua file.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Place {
    /// The file's path within the game.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
}

/// An error in a game's Lua.
#[derive(Debug, Deserialize)]
pub struct Failure {
    /// Lua's message, without its file and line.
    pub text: String,
    /// Where the error arose, and then each caller.
    pub trace: Vec<Place>,
}

#[derive(Debug, Deserialize)]
pub(in crate::world) struct Frame {
    pub(in crate::world) title: String,
    pub(in crate::world) place: Place,
    /// The locals, each with its value in words.
    pub(in crate::world) locals: Vec<(Name, String)>,
}

/// What a game's files have declared in running.
#[derive(Debug, Deserialize)]
pub struct Declared {
    /// The scripts, handlers and listeners.
    pub functions: Vec<Function>,
    /// The fields of `story`, with their first values.
    pub variables: Vec<(Name, Value)>,
}

/// A Lua function that the engine can call.
#[derive(Debug, Deserialize)]
pub struct Function {
    /// The function's title, which no other function has.
    pub title: String,
    /// When the function is called.
    pub role: Role,
    /// The line on which it begins.
    pub place: Place,
    /// The line on which it ends.
    pub last_line: u32,
}

/// What a Lua function has been declared as.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Role {
    /// A global function, which is a script to either language.
    Script {
        /// The script's name, with hyphens for underscores.
        name: Name,
        /// The number of arguments that it takes.
        parameters: u8,
    },
    /// A thing's answer to some verbs. `anything` stands for any verb or other thing.
    Handler {
        /// The actor or object that answers.
        thing: Name,
        /// The verbs that it answers.
        verbs: Vec<Name>,
        /// The second things that it answers for. Empty for a sentence with one thing.
        partners: Vec<Name>,
    },
    /// A verb's answer for things that have no handler.
    Fallback {
        /// The verb's name.
        verb: Name,
    },
    /// A function that runs on an event.
    Listener {
        /// The event that it listens for.
        event: Event,
        /// The only room in which it listens.
        room: Option<Name>,
    },
    /// The function that runs another that has no name, by its number.
    Closure,
}

/// A game's Lua files, and the names that they can use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::world) struct LuaGame {
    pub(in crate::world) files: BTreeMap<String, String>,
    pub(in crate::world) entries: Vec<String>,
    pub(in crate::world) things: Vec<Name>,
    pub(in crate::world) rooms: Vec<Name>,
    pub(in crate::world) verbs: Vec<Name>,
    /// The scripts in rheum's own language.
    pub(in crate::world) scripts: Vec<Name>,
}

impl LuaGame {
    /// A program's Lua and its names, or `None` for a game with no Lua.
    pub(in crate::world) fn of(program: &Program) -> Option<Self> {
        let lua = program.lua.as_ref()?;
        let scripts = program.scripts.iter().filter(|(_, it)| !program.is_lua(it.routine));
        Some(Self {
            files: lua.files.clone(),
            entries: lua.entries.clone(),
            things: Kind::Thing.names(program),
            rooms: Kind::Room.names(program),
            verbs: Kind::Verb.names(program),
            scripts: scripts.map(|(name, _)| name.clone()).collect(),
        })
    }

    pub(super) fn without_layout(&self) -> Self {
        let files = self.files.iter().map(|(path, text)| (path.clone(), bare_lua(text)));
        Self { files: files.collect(), ..self.clone() }
    }
}

/// All that the kernel is told of a game.
#[derive(Debug, Serialize)]
pub(in crate::world) struct Manifest {
    #[serde(flatten)]
    game: LuaGame,
    /// Whether each command can be a method, by its name in Lua.
    commands: BTreeMap<String, bool>,
    /// The names that a script may not have.
    is_reserved: BTreeMap<Name, bool>,
    events: &'static [&'static str],
}

impl Manifest {
    /// `game` is that of `program`, or of an earlier build of it.
    pub(super) fn new(game: LuaGame, program: &Program) -> Self {
        let mut commands = BTreeMap::new();
        for command in Command::all().filter(|command| !command.is_internal()) {
            *commands.entry(lua_name(command.name())).or_default() |= command.is_method();
        }
        let reserved = program.lua.iter().flat_map(|lua| &lua.reserved);
        Self {
            game,
            commands,
            is_reserved: reserved.map(|word| (word.clone(), true)).collect(),
            events: <Event as strum::VariantNames>::VARIANTS,
        }
    }
}

/// Writes the error and its callers on one line, as all script messages are.
impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)?;
        let mut callers = self.trace.iter().skip(1);
        callers.try_for_each(|Place { file, line }| write!(f, ", called from {file}:{line}"))
    }
}

/// What came of running a game's edited files in a state that is in play.
#[derive(Debug, Default, Deserialize)]
pub(in crate::world) struct Reloaded {
    /// The names of the variables that play had changed and that the new files lack.
    pub lost: Vec<String>,
    /// Each call that a task is in, by the task's serial and its line in the old files.
    pub calls: Vec<(u64, Place)>,
}
