//! One pass through a routine, with sets of values on the stack.

use std::collections::BTreeMap;

use super::facts::{Facts, Run};
use super::{Datum, Names, Use, Values};
use crate::check::subject::Subject;
use rheum_engine::game::{Name, Program, RoutineId, Value};
use rheum_engine::world::bytecode::{Instruction, Operand};
use rheum_engine::world::commands::{Command, Effect};

/// The values that may be on the stack, and the rooms that may be on show, at one offset.
#[derive(Clone, Default)]
struct State {
    stack: Vec<Values>,
    rooms: Names,
}

struct Scan<'a> {
    program: &'a Program,
    routine: RoutineId,
    facts: &'a mut Facts,
    uses: &'a mut Vec<Use>,
    state: State,
    line: Subject,
    /// Variables that have been fetched, perhaps only to be added to.
    fetched: Vec<Name>,
}

impl State {
    fn merged(mut self, other: Self) -> Self {
        self.stack.iter_mut().zip(&other.stack).for_each(|(ours, theirs)| ours.add(theirs));
        self.rooms.extend(other.rooms);
        self
    }

    fn pop(&mut self) -> Values {
        self.stack.pop().unwrap_or_default()
    }

    fn take(&mut self, count: usize) -> Vec<Values> {
        self.stack.split_off(self.stack.len().saturating_sub(count))
    }
}

/// Adds what a routine may do to `facts`, and its actions to `uses`.
pub(super) fn follow(
    program: &Program,
    routine: RoutineId,
    facts: &mut Facts,
    uses: &mut Vec<Use>,
) {
    let Some(code) = program.routine(routine) else { return };
    let state = State {
        rooms: facts.begin(routine, &Names::new(), &[]).begins_in.clone(),
        stack: Vec::new(),
    };
    let line = Subject::Line(routine, 0);
    let mut scan = Scan { program, routine, facts, uses, state, line, fetched: Vec::new() };
    // The states that jumps bring to each offset. A loop's top has been passed already.
    let mut arrivals: BTreeMap<usize, Vec<State>> = BTreeMap::new();
    let (mut offset, mut falls_through) = (0, true);
    loop {
        let ways = arrivals.remove(&offset).into_iter().flatten();
        let ways = ways.chain(falls_through.then(|| std::mem::take(&mut scan.state)));
        let state = ways.reduce(State::merged);
        scan.line = Subject::Line(routine, code.line_at(offset));
        let Ok(instruction) = Instruction::decode(&code.code, &mut offset) else { return };
        let Some(state) = state else { continue };
        scan.state = state;
        scan.note_reads(&instruction);
        scan.step(&instruction);
        if let Instruction::Jump(to) | Instruction::JumpIf(_, to) = instruction {
            arrivals.entry(to.into()).or_default().push(scan.state.clone());
        }
        falls_through = !matches!(instruction, Instruction::Jump(_) | Instruction::Return);
    }
}

impl Scan<'_> {
    fn run(&mut self) -> &mut Run {
        self.facts.running.entry(self.routine).or_default()
    }

    fn name(&self, index: u16) -> Name {
        self.program.names.get(usize::from(index)).cloned().unwrap_or_default()
    }

    fn literal(&mut self, operand: Operand) -> Values {
        match operand.value(self.program).unwrap_or_default() {
            Value::Name(name) if self.run().met.contains(&name) => Datum::Met(name).into(),
            value => Values::of(&value, &self.line),
        }
    }

    /// Notes the variables that are read. One that only goes back into itself, as in `visits += 1`,
    /// is not.
    fn note_reads(&mut self, instruction: &Instruction) {
        match *instruction {
            Instruction::Variable(index) => self.fetched.push(self.name(index)),
            Instruction::SetVariable(index) => {
                let set = self.name(index);
                self.facts.read.extend(self.fetched.drain(..).filter(|it| *it != set));
            }
            Instruction::Number(_)
            | Instruction::Name(_)
            | Instruction::Text(_)
            | Instruction::Local(_)
            | Instruction::Not
            | Instruction::Operator(_) => {}
            _ => self.facts.read.extend(self.fetched.drain(..)),
        }
    }

    fn step(&mut self, instruction: &Instruction) {
        let pushed = match *instruction {
            Instruction::StartLua(_) | Instruction::Nothing => Datum::Nothing.into(),
            Instruction::Truth(_) => Values::default(),
            Instruction::Number(number) => Datum::Number(number).into(),
            Instruction::Colour(colour) => Datum::Colour(colour).into(),
            Instruction::Name(index) => self.literal(Operand::Name(index)),
            Instruction::Text(text) => self.literal(Operand::Text(text)),
            Instruction::Format(text, count) => {
                let words = without_gaps(self.program.text(text));
                let mut parts = Values::union(&self.state.take(count.into())).in_words();
                parts.add(&Datum::Words(words.into(), self.line.clone()).into());
                parts
            }
            Instruction::List(count) => Values::union(&self.state.take(count.into())),
            Instruction::Local(slot) => self.run().locals.get(&slot).cloned().unwrap_or_default(),
            Instruction::Variable(index) => {
                self.facts.variables.get(&self.name(index)).cloned().unwrap_or_default()
            }
            Instruction::Duplicate => self.state.stack.last().cloned().unwrap_or_default(),
            Instruction::Not => {
                self.state.pop();
                Values::default()
            }
            Instruction::Operator(operator) => {
                let right = self.state.pop();
                self.state.pop().apply(operator, &right)
            }
            Instruction::Call(routine, count) => {
                let values = self.state.take(count.into());
                let called = self.facts.begin(routine, &self.state.rooms, &values);
                let (result, rooms) = (called.result.clone(), called.goes_to.clone());
                self.run().goes_to.extend(rooms.iter().cloned());
                self.state.rooms.extend(rooms);
                result
            }
            Instruction::SetLocal(slot) => {
                let values = self.state.pop();
                return self.run().locals.entry(slot).or_default().add(&values);
            }
            Instruction::SetVariable(index) => {
                let (name, values) = (self.name(index), self.state.pop());
                return self.facts.variables.entry(name).or_default().add(&values);
            }
            Instruction::Return => {
                let values = self.state.pop();
                return self.run().result.add(&values);
            }
            Instruction::Pop | Instruction::JumpIf(..) => return drop(self.state.pop()),
            Instruction::Jump(_) | Instruction::Meanwhile | Instruction::ResumeLua => return,
            Instruction::Command(command, ref operands) => {
                return self.command(command, operands.as_deref());
            }
        };
        self.state.stack.push(pushed);
    }

    fn command(&mut self, command: &'static Command, operands: Option<&[Operand]>) {
        let arguments = match operands {
            Some(operands) => operands.iter().map(|&operand| self.literal(operand)).collect(),
            None => self.state.take(command.parameters().count()),
        };
        let used =
            Use { command, arguments, rooms: self.state.rooms.clone(), line: self.line.clone() };
        if let Some(answer) = command.answer() {
            return self.state.stack.push(self.facts.answer(self.program, &used, answer));
        }
        if let Some(rooms) = self.facts.act(self.program, &used) {
            self.facts.entered.extend(rooms.iter().cloned());
            self.run().goes_to.extend(rooms.iter().cloned());
            self.state.rooms = rooms;
        } else if command.effect() == Effect::Poll && !self.ends_with_its_room() {
            // `wait-until` waits by polling, and the player may go anywhere meanwhile.
            self.state.rooms.clone_from(&self.facts.entered);
        }
        self.uses.push(used);
    }

    fn ends_with_its_room(&self) -> bool {
        let scripts = self.program.scripts.values().map(|it| (it.routine, &it.room));
        let listeners = self.program.listeners.iter().map(|it| (it.routine, &it.room));
        scripts.chain(listeners).any(|(routine, room)| routine == self.routine && room.is_some())
    }
}

/// A template's own words, without the `{0}` and so on that stand for its values.
fn without_gaps(template: &str) -> String {
    let after_gap = |part: &'_ str| part.split_once('}').map_or(part, |it| it.1).to_owned();
    let unescaped = |piece: &str| {
        let mut parts = piece.split('{');
        parts.next().map(str::to_owned).into_iter().chain(parts.map(after_gap)).collect::<String>()
    };
    template.split("{{").map(unescaped).collect::<Vec<_>>().join("{")
}
