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
    /// Runs the game's files for the first time, when no lines have moved.
    Load {
        manifest: Arc<Manifest>,
        moves: LineMoves,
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
    /// Runs the files of an edited game, and keeps the data that play has changed.
    Reload {
        manifest: Arc<Manifest>,
        moves: LineMoves,
    },
    /// For files in which only comments and layout have changed.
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
    /// Each as its keys and values. The first has, by name, a table for each thing or room.
    pub tables: Vec<Vec<(Datum, Datum)>>,
}

/// A key or a value in [`Fields`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::world) enum Datum {
    Truth(bool),
    Integer(i64),
    /// As Lua's `%q` writes it, which loses nothing.
    Float(String),
    Text(String),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    /// A thing or a room.
    Object(Name),
    Name(Name),
    /// By its number in [`Fields::tables`], counted from 1.
    Table(u32),
    Point(u32),
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(in crate::world) enum Reply {
    Loaded(Declared),
    Started,
    Asks {
        place: Option<Place>,
        request: Request,
    },
    Returned {
        value: Value,
    },
    Failed(Failure),
    Frames {
        frames: Vec<Frame>,
    },
    Description {
        text: String,
    },
    /// With the names of the variables that play had changed and that the new files lack.
    Reloaded {
        lost: Vec<String>,
    },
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
pub struct Place {
    pub file: String,
    pub line: u32,
}

#[derive(Debug, Deserialize)]
pub struct Failure {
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
pub struct Declared {
    pub functions: Vec<Function>,
    pub variables: Vec<(Name, Value)>,
}

#[derive(Debug, Deserialize)]
pub struct Function {
    /// No two have the same.
    pub title: String,
    pub role: Role,
    pub place: Place,
    pub last_line: u32,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Role {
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

/// A game's Lua files, and the names that they can use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::world) struct LuaGame {
    pub files: BTreeMap<String, String>,
    pub entries: Vec<String>,
    pub things: Vec<Name>,
    pub rooms: Vec<Name>,
    pub verbs: Vec<Name>,
    /// Those in rheum's own language.
    pub scripts: Vec<Name>,
}

impl LuaGame {
    /// `None` for a game with no Lua.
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
    /// Whether each can be a method, by its name in Lua.
    commands: BTreeMap<String, bool>,
    /// What a script cannot be called.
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

/// On one line, as all notes are.
impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)?;
        let mut callers = self.trace.iter().skip(1);
        callers.try_for_each(|Place { file, line }| write!(f, ", called from {file}:{line}"))
    }
}
