//! The one table of engine commands. The parser, the compiler, the interpreter and the reference
//! page all read it, so a new command is one entry in one of the groups.

#![expect(clippy::unnecessary_wraps, reason = "the table needs one signature for all")]

mod actors;
mod films;
mod kind;
mod rooms;
mod tasks;
mod things;
mod values;

use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
pub use kind::Kind;

use crate::game::{Colour, Name, Point, Value};
use crate::world::World;
use crate::world::vm::bytecode::MAX_COMMANDS;
use crate::world::vm::tasks::Wait;

/// Each with its heading on the reference page.
pub static GROUPS: &[(&str, &[Command])] = &[
    ("Actors", actors::COMMANDS),
    ("Things", things::COMMANDS),
    ("Rooms, sound and the interface", rooms::COMMANDS),
    ("Films", films::COMMANDS),
    ("Tasks", tasks::COMMANDS),
    ("Values", values::COMMANDS),
];

pub struct Command {
    /// Its number in the bytecode, which must never change.
    pub code: u8,
    /// Its words in small letters, and the [`Kind`] of each argument in capitals. A part in brackets
    /// may be left out, and an argument with `?` may be `nothing`.
    pub syntax: &'static str,
    /// Empty for a command that only a language's own constructs use.
    pub summary: &'static str,
    run: Run,
}

#[derive(Clone, Copy)]
enum Run {
    Action(fn(&mut World, &Arguments) -> Result<()>),
    /// It starts something, and waits for it unless it is run `meanwhile`.
    Lasting(fn(&mut World, &Arguments) -> Result<Wait>),
    Waiting(fn(&mut World, &Arguments) -> Result<Wait>),
    Query(fn(&mut World, &Arguments) -> Result<Value>),
    Log,
}

pub(in crate::world) enum Outcome {
    Done,
    Wait(Wait),
    Answer(Value),
    Log(String),
}

/// An argument, with the word that leads to it.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub word: Option<&'static str>,
    pub kind: Kind,
    pub is_optional: bool,
    may_be_nothing: bool,
}

impl Parameter {
    pub fn admits(self, program: &crate::game::Program, value: &Value) -> bool {
        *value == Value::Nothing && (self.is_optional || self.may_be_nothing)
            || self.kind.admits(program, value)
    }
}

type Entry = (&'static Command, Vec<Parameter>);

/// By code.
static TABLE: LazyLock<Vec<Option<Entry>>> = LazyLock::new(|| {
    let entry =
        |code| Command::all().find(|it| it.code == code).map(|it| (it, read_syntax(it.syntax)));
    (0..MAX_COMMANDS).map(entry).collect()
});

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
    const fn new(code: u8, syntax: &'static str, summary: &'static str, run: Run) -> Self {
        Self { code, syntax, summary, run }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|(_, commands)| *commands)
    }

    pub(in crate::world) fn with_code(code: u8) -> Option<&'static Self> {
        TABLE.get(usize::from(code))?.as_ref().map(|(command, _)| *command)
    }

    /// Its first word.
    pub fn name(&self) -> &'static str {
        self.syntax.split(' ').next().unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        TABLE[usize::from(self.code)].iter().flat_map(|(_, parameters)| parameters).copied()
    }

    /// Whether it gives a value, and so belongs in an expression.
    pub fn is_query(&self) -> bool {
        matches!(self.run, Run::Query(_))
    }

    pub(in crate::world) fn may_wait(&self) -> bool {
        matches!(self.run, Run::Lasting(_) | Run::Waiting(_))
    }

    pub fn allows_meanwhile(&self) -> bool {
        matches!(self.run, Run::Lasting(_))
    }

    /// Whether Lua has it as a method of an actor, an object or a room.
    pub fn is_method(&self) -> bool {
        let kinds = [Kind::Thing, Kind::Actor, Kind::Room, Kind::Place, Kind::Subject];
        self.parameters().next().is_some_and(|first| kinds.contains(&first.kind))
    }

    pub fn is_internal(&self) -> bool {
        self.summary.is_empty()
    }

    /// Runs it for the task at place `task` in the world's list.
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
            Run::Action(run) => run(world, &arguments).map(|()| Outcome::Done)?,
            Run::Lasting(run) | Run::Waiting(run) => Outcome::Wait(run(world, &arguments)?),
            Run::Query(run) => Outcome::Answer(run(world, &arguments)?),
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

/// Values that are known to be of their parameters' kinds, by their places. One that was left out
/// gives `None` where that can be had.
struct Arguments<'a> {
    values: &'a [Value],
    /// The place of the calling task in the world's list.
    task: usize,
}

impl Arguments<'_> {
    fn value(&self, place: usize) -> &Value {
        self.values.get(place).unwrap_or(&Value::Nothing)
    }

    fn any_name(&self, place: usize) -> Option<Name> {
        self.value(place).as_name().cloned()
    }

    fn name(&self, place: usize) -> Name {
        self.any_name(place).unwrap_or_default()
    }

    /// A name from a fixed set.
    fn word<T: std::str::FromStr + Default>(&self, place: usize) -> T {
        self.name(place).as_str().parse().unwrap_or_default()
    }

    fn is_on(&self, place: usize) -> bool {
        self.name(place).as_str() == kind::ON
    }

    fn any_number(&self, place: usize) -> Option<i32> {
        if let Value::Number(number) = *self.value(place) { Some(number) } else { None }
    }

    fn number(&self, place: usize) -> i32 {
        self.any_number(place).unwrap_or_default()
    }

    fn point(&self, place: usize) -> Option<Point> {
        if let Value::Point(point) = *self.value(place) { Some(point) } else { None }
    }

    fn colour(&self, place: usize) -> Option<Colour> {
        if let Value::Colour(colour) = *self.value(place) { Some(colour) } else { None }
    }

    fn any_text(&self, place: usize) -> Option<Arc<str>> {
        if let Value::Text(text) = self.value(place) { Some(text.clone()) } else { None }
    }

    fn text(&self, place: usize) -> Arc<str> {
        self.any_text(place).unwrap_or_default()
    }

    fn list(&self, place: usize) -> &[Value] {
        if let Value::List(items) = self.value(place) { items } else { &[] }
    }

    /// A point, or where a thing is.
    fn position(&self, place: usize, world: &World) -> Point {
        self.point(place).unwrap_or_else(|| world.thing(&self.name(place)).position())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_its_own_code_and_a_syntax_that_can_be_read() {
        for command in Command::all() {
            assert!(
                Command::with_code(command.code).is_some_and(|it| it.syntax == command.syntax),
                "{command:?}"
            );
            let words =
                command.parameters().map(|it| 1 + usize::from(it.word.is_some())).sum::<usize>();
            assert_eq!(1 + words, command.syntax.split(' ').count(), "{command:?}");
            assert!(
                command
                    .parameters()
                    .filter_map(|it| it.word)
                    .all(|word| word == word.to_lowercase()),
                "{command:?}"
            );
        }
    }
}
