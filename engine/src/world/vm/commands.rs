//! The one table of engine commands.
//!
//! The parser, the compiler, the interpreter, Lua, the reference page and every analysis read it,
//! and none of them knows a command by its name. So a new command is one entry in one of the
//! groups, with a code that no other has had. The tests hold the entry to what it declares, and
//! `INSTA_UPDATE=always cargo test` writes it into the reference page and the editor's grammar.

#![expect(clippy::unnecessary_wraps, reason = "the table needs one signature for all")]

mod actors;
mod declaration;
mod films;
mod kind;
mod light;
mod panels;
mod pointer;
mod rooms;
mod saves;
mod sounds;
mod tasks;
mod things;
mod values;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

pub use actors::SAY;
use anyhow::{Result, bail};
pub use declaration::{Answer, Attribute, Effect, Example, StatePart, Target, Text};
use declaration::{FIRST, SECOND};
pub use kind::{CAMERA, FADE, Kind, MESSAGE};
pub(in crate::world) use kind::{OFF, ON};
pub use light::STANDS_IN;
pub(in crate::world) use tasks::START_SCRIPT;
pub use tasks::{
    BREAK_HERE, CHOSEN, GIVE_CONTROL, ITEMS_ON_OFFER, MAX_ITEMS_ON_OFFER, OFFER_CHOICE,
    TAKE_CONTROL, WAIT_FOR_CHOICE,
};
pub use values::{COUNT_OF, DISTANCE_FROM, ITEM, MAP_OF, WITH_ITEM, X_OF, Y_OF};

use crate::game::{Colour, Name, Point, Value};
use crate::world::World;
use crate::world::vm::tasks::Wait;

/// The groups of commands, each with its heading on the reference page.
pub static GROUPS: &[(&str, &[Command])] = &[
    ("Actors", actors::COMMANDS),
    ("Things", things::COMMANDS),
    ("Rooms and the interface", rooms::COMMANDS),
    ("Light and motion", light::COMMANDS),
    ("The pointer and sentences", pointer::COMMANDS),
    ("Panels and captions", panels::COMMANDS),
    ("Saves and checkpoints", saves::COMMANDS),
    ("Music and sound", sounds::COMMANDS),
    ("Films", films::COMMANDS),
    ("Tasks", tasks::COMMANDS),
    ("Values", values::COMMANDS),
];

/// The commands up to this code are the core of the language, and their names are reserved.
const LAST_RESERVED_CODE: u16 = 102;

/// An entry of the table. No field has a default, so that an entry cannot be silent by accident.
pub struct Command {
    /// The command's number in the bytecode, which must never change. It is below 32768.
    pub code: u16,
    /// The command's words in small letters, and the [`Kind`] of each argument in capitals. A part
    /// in brackets may be left out, and an argument with `?` may be `nothing`.
    pub syntax: &'static str,
    /// What the command does, in full sentences, for the reference page and for editors.
    pub summary: &'static str,
    /// A use of the command, which also says whether authors may write it.
    pub example: Example,
    /// The state on which the command's answer, its wait, its failing or its writes depend. A part
    /// that it also writes need not be repeated here.
    pub reads: &'static [StatePart],
    /// The state that the command may change.
    pub writes: &'static [StatePart],
    /// Which argument is text for the player, and how that is shown.
    pub text: Text,
    run: Run,
}

/// A command's code. Only the variants whose functions give a [`Wait`] can make a task wait.
#[derive(Clone, Copy)]
enum Run {
    /// The command is done at once.
    Action(Effect, fn(&mut World, &Arguments) -> Result<()>),
    /// The command starts something, and waits for its end unless it is run `meanwhile`.
    Lasting(Effect, fn(&mut World, &Arguments) -> Result<Wait>),
    /// The command is there to wait.
    Waiting(Effect, fn(&mut World, &Arguments) -> Result<Wait>),
    /// The command gives a value.
    Query(Answer, fn(&mut World, &Arguments) -> Result<Value>),
    /// The command prints its arguments. The interpreter does that, as it knows the line of source.
    Log,
}

/// What a command leaves for the interpreter to do.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::world) enum Outcome {
    Done,
    Wait(Wait),
    Answer(Value),
    Log(String),
}

/// One argument in a command's syntax.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// The word that comes before the argument, such as `to`.
    pub word: Option<&'static str>,
    /// The values that the argument may have.
    pub kind: Kind,
    /// Whether the argument, with its word, may be left out.
    pub is_optional: bool,
    /// Whether `nothing` may be written for the argument.
    pub may_be_nothing: bool,
}

impl Parameter {
    /// Whether the argument may have this value in this game.
    pub fn admits(self, program: &crate::game::Program, value: &Value) -> bool {
        *value == Value::Nothing && (self.is_optional || self.may_be_nothing)
            || self.kind.admits(program, value)
    }
}

type Entry = (&'static Command, Vec<Parameter>);

/// The commands with their parameters, indexed by code.
static TABLE: LazyLock<Vec<Option<Entry>>> = LazyLock::new(|| {
    let commands = Command::all();
    #[cfg(test)]
    let commands = commands.chain(tests::ESCAPED);
    let mut table = Vec::new();
    for command in commands {
        let index = usize::from(command.code);
        table.resize(table.len().max(index + 1), None);
        table[index] = Some((command, read_syntax(command.syntax)));
    }
    table
});

/// Each attribute among `parts`, with the things that it is of.
fn attributes(parts: &'static [StatePart]) -> impl Iterator<Item = (Target, Attribute)> {
    let of_things = parts.iter().filter_map(|part| match *part {
        StatePart::Of(target, attributes) => Some(attributes.iter().map(move |&it| (target, it))),
        _ => None,
    });
    of_things.flatten()
}

fn read_syntax(syntax: &'static str) -> Vec<Parameter> {
    let (mut parameters, mut word) = (Vec::new(), None);
    for part in syntax.split(' ').skip(1) {
        let bare = part.trim_matches(['[', ']', '?']);
        match bare.parse() {
            Ok(kind) => parameters.push(Parameter {
                word: word.take(),
                kind,
                is_optional: part.ends_with(']'),
                may_be_nothing: part.ends_with('?'),
            }),
            Err(_) => word = Some(bare),
        }
    }
    parameters
}

impl Command {
    /// Every command, in the order of the reference page.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|(_, commands)| *commands)
    }

    /// The forms of the command whose first word is `word`.
    pub fn named(word: &str) -> impl Iterator<Item = &'static Self> {
        static BY_NAME: LazyLock<HashMap<&str, Vec<&Command>>> = LazyLock::new(|| {
            let mut forms = HashMap::<_, Vec<_>>::new();
            Command::all().for_each(|it| forms.entry(it.name()).or_default().push(it));
            forms
        });
        BY_NAME.get(word).into_iter().flatten().copied()
    }

    pub(in crate::world) fn with_code(code: u16) -> Option<&'static Self> {
        TABLE.get(usize::from(code))?.as_ref().map(|(command, _)| *command)
    }

    /// The command's first word. Two forms of one command share it.
    pub fn name(&self) -> &'static str {
        self.syntax.split(' ').next().unwrap_or_default()
    }

    /// The command's parameters, in order.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        TABLE[usize::from(self.code)].iter().flat_map(|(_, parameters)| parameters).copied()
    }

    /// The index of the first parameter of a kind.
    pub fn index_of(&self, kind: Kind) -> Option<usize> {
        self.parameters().position(|it| it.kind == kind)
    }

    /// The attributes of things that the command reads.
    pub fn attributes_read(&self) -> impl Iterator<Item = (Target, Attribute)> + use<> {
        attributes(self.reads)
    }

    /// The attributes of things that the command writes.
    pub fn attributes_written(&self) -> impl Iterator<Item = (Target, Attribute)> + use<> {
        attributes(self.writes)
    }

    /// What a query gives. An action has no answer.
    pub fn answer(&self) -> Option<Answer> {
        if let Run::Query(answer, _) = self.run { Some(answer) } else { None }
    }

    /// What an action does with its arguments. That of a query is [`Effect::Plain`].
    pub fn effect(&self) -> Effect {
        match self.run {
            Run::Action(effect, _) | Run::Lasting(effect, _) | Run::Waiting(effect, _) => effect,
            Run::Query(..) | Run::Log => Effect::Plain,
        }
    }

    /// Whether the command gives a value, and so belongs in an expression.
    pub fn is_query(&self) -> bool {
        matches!(self.run, Run::Query(..))
    }

    /// Whether the command draws a random number.
    pub fn is_random(&self) -> bool {
        self.writes.contains(&StatePart::Random)
    }

    /// Whether the command can make its task wait.
    pub fn may_wait(&self) -> bool {
        matches!(self.run, Run::Lasting(..) | Run::Waiting(..))
    }

    /// Whether the command starts something that can go on while its task does.
    pub fn allows_meanwhile(&self) -> bool {
        matches!(self.run, Run::Lasting(..))
    }

    /// Whether Lua has the command as a method of an actor, an object or a room.
    pub fn is_method(&self) -> bool {
        // A method called `set_x` or `x_of` takes over the field `x`, which may be a game's own.
        let has_field = self.name().starts_with("set-") || self.name().ends_with("-of");
        let kinds = [Kind::Thing, Kind::Actor, Kind::Room, Kind::Place, Kind::Subject];
        self.parameters().next().is_some_and(|first| kinds.contains(&first.kind))
            && (!has_field || self.is_reserved())
    }

    /// Whether a game may not use the command's name for anything else. Any other command gives way to
    /// a game's own name, so that adding a command breaks no game.
    pub fn is_reserved(&self) -> bool {
        Self::all().any(|it| it.code <= LAST_RESERVED_CODE && it.name() == self.name())
    }

    /// Whether only the languages' own constructs use the command, and authors cannot write it.
    pub fn is_internal(&self) -> bool {
        !matches!(self.example, Example::Direct(_))
    }

    /// Runs the command for the task at index `task` in the world's list.
    pub(in crate::world) fn run(
        &self,
        world: &mut World,
        task: usize,
        values: &[Value],
    ) -> Result<Outcome> {
        for (parameter, value) in self.parameters().zip(values) {
            if !parameter.admits(&world.game.program, value) {
                bail!("`{}` needs {}, and {value} is not", self.name(), parameter.kind.in_words());
            }
        }
        let arguments = Arguments { values, task };
        Ok(match self.run {
            Run::Action(_, run) => run(world, &arguments).map(|()| Outcome::Done)?,
            Run::Lasting(_, run) | Run::Waiting(_, run) => Outcome::Wait(run(world, &arguments)?),
            Run::Query(_, run) => Outcome::Answer(run(world, &arguments)?),
            Run::Log => Outcome::Log(values.iter().map(|value| world.in_words(value)).collect()),
        })
    }
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl Eq for Command {}

impl std::fmt::Debug for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.syntax)
    }
}

/// A command's arguments by index, which are known to be of their parameters' kinds. The methods
/// that give an `Option` give `None` for an argument that was left out.
struct Arguments<'a> {
    values: &'a [Value],
    /// The index of the calling task in the world's list.
    task: usize,
}

impl Arguments<'_> {
    fn value(&self, index: usize) -> &Value {
        self.values.get(index).unwrap_or(&Value::Nothing)
    }

    fn any_name(&self, index: usize) -> Option<Name> {
        self.value(index).as_name().cloned()
    }

    fn name(&self, index: usize) -> Name {
        self.any_name(index).unwrap_or_default()
    }

    /// An argument that is one of the engine's own words, such as a facing.
    fn word<T: std::str::FromStr + Default>(&self, index: usize) -> T {
        self.name(index).as_str().parse().unwrap_or_default()
    }

    fn is_on(&self, index: usize) -> bool {
        self.name(index).as_str() == ON
    }

    fn any_number(&self, index: usize) -> Option<i32> {
        if let Value::Number(number) = *self.value(index) { Some(number) } else { None }
    }

    fn number(&self, index: usize) -> i32 {
        self.any_number(index).unwrap_or_default()
    }

    fn point(&self, index: usize) -> Option<Point> {
        if let Value::Point(point) = *self.value(index) { Some(point) } else { None }
    }

    fn colour(&self, index: usize) -> Option<Colour> {
        if let Value::Colour(colour) = *self.value(index) { Some(colour) } else { None }
    }

    fn any_text(&self, index: usize) -> Option<Arc<str>> {
        if let Value::Text(text) = self.value(index) { Some(text.clone()) } else { None }
    }

    fn text(&self, index: usize) -> Arc<str> {
        self.any_text(index).unwrap_or_default()
    }

    fn list(&self, index: usize) -> &[Value] {
        if let Value::List(items) = self.value(index) { items } else { &[] }
    }

    /// An argument that is a point, or the position of the thing that it names.
    fn position(&self, index: usize, world: &World) -> Point {
        self.point(index).unwrap_or_else(|| world.thing(&self.name(index)).position())
    }
}

#[cfg(test)]
mod tests;
