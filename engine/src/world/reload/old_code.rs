//! Copies a saved task's old routines into an edited game, so that the task can finish in them.

use std::collections::BTreeMap;

use super::counterpart::counterpart;
use super::outline::Outline;
use crate::game::program::{Routine, Text};
use crate::game::{Name, Program, RoutineId, TextId};
use crate::world::vm::bytecode::{Instruction, Operand};
use crate::world::vm::interpreter::Thread;

/// Ends the title of a routine that has been copied from an earlier build.
const MARK: &str = " (old code)";

impl Routine {
    /// Whether the routine is from an earlier build, and is there only for a task to finish in.
    pub(in crate::world) fn is_old_code(&self) -> bool {
        self.title.ends_with(MARK)
    }

    pub(super) fn unmarked_title(&self) -> &str {
        self.title.strip_suffix(MARK).unwrap_or(&self.title)
    }
}

impl Thread {
    pub(in crate::world) fn is_in_old_code(&self, program: &Program) -> bool {
        self.routines().filter_map(|id| program.routine(id)).any(Routine::is_old_code)
    }
}

struct Copier<'a> {
    old: &'a Program,
    new: Program,
    /// The number that each old routine has in `new`.
    numbers: BTreeMap<RoutineId, RoutineId>,
    /// The old routines whose copies have no code yet.
    waiting: Vec<RoutineId>,
}

/// `new` with the routines that a thread of `old` is in or may call, and the thread in those.
/// `None` if they need a variable, an actor or a Lua function that has gone.
pub(super) fn with_old_code(
    thread: &Thread,
    old: &Program,
    new: &Program,
) -> Option<(Program, Thread)> {
    let mut copier =
        Copier { old, new: new.clone(), numbers: BTreeMap::new(), waiting: Vec::new() };
    let mut thread = thread.clone();
    for call in &mut thread.calls {
        call.routine = copier.routine(call.routine)?;
    }
    while let Some(id) = copier.waiting.pop() {
        let (original, mut offset, mut code) = (&old.routine(id)?.code, 0, Vec::new());
        while offset < original.len() {
            copier.instruction(Instruction::decode(original, &mut offset).ok()?)?.encode(&mut code);
        }
        copier.new.routines[usize::from(copier.numbers[&id].0)].code = code;
    }
    Some((copier.new, thread))
}

/// The largest index stands for none in the bytecode.
fn operand_of(index: usize) -> Option<u16> {
    u16::try_from(index).ok().filter(|&index| index < u16::MAX)
}

impl Copier<'_> {
    /// A routine that has not changed needs no copy.
    fn routine(&mut self, id: RoutineId) -> Option<RoutineId> {
        if let Some(&number) = self.numbers.get(&id) {
            return Some(number);
        }
        let (routine, outline) = (self.old.routine(id)?, Outline::of(self.old, id)?);
        let is_unchanged = |new: &RoutineId| {
            let has_same_locals =
                self.new.routine(*new).is_some_and(|it| it.locals == routine.locals);
            has_same_locals && Outline::of(&self.new, *new).is_some_and(|it| it.is_like(&outline))
        };
        let number = match counterpart(self.old, id, &self.new).filter(is_unchanged) {
            Some(unchanged) => unchanged,
            None if outline.is_lua() => return None,
            None => {
                let copy = RoutineId(operand_of(self.new.routines.len())?);
                let title = format!("{}{MARK}", routine.unmarked_title());
                self.new.routines.push(Routine { title, code: Vec::new(), ..routine.clone() });
                self.new.symbols.extend(self.old.symbols.get(&id).map(|it| (copy, it.clone())));
                self.waiting.push(id);
                copy
            }
        };
        self.numbers.insert(id, number);
        Some(number)
    }

    fn name(&mut self, index: u16) -> Option<u16> {
        let (name, names): (&Name, _) =
            (self.old.names.get(usize::from(index))?, &mut self.new.names);
        let index = names.iter().position(|it| it == name).unwrap_or(names.len());
        names.extend((index == names.len()).then(|| name.clone()));
        operand_of(index)
    }

    fn variable(&mut self, index: u16) -> Option<u16> {
        let is_kept = self.new.variables.contains_key(self.old.names.get(usize::from(index))?);
        self.name(index).filter(|_| is_kept)
    }

    fn text(&mut self, id: TextId) -> Option<TextId> {
        self.new.texts.push(Text { id: String::new(), text: self.old.text(id).into() });
        operand_of(self.new.texts.len() - 1).map(TextId)
    }

    fn operand(&mut self, operand: Operand) -> Option<Operand> {
        Some(match operand {
            Operand::Actor(index) => {
                let actor = self.old.actors.get(usize::from(index))?;
                Operand::Actor(self.new.actors.iter().position(|it| it == actor)? as u8)
            }
            Operand::Name(name) => Operand::Name(self.name(name)?),
            Operand::Text(text) => Operand::Text(self.text(text)?),
            Operand::Absent | Operand::Number(_) => operand,
        })
    }

    /// The instruction with the new program's numbers. Its length is the same, so jumps still hold.
    fn instruction(&mut self, instruction: Instruction) -> Option<Instruction> {
        Some(match instruction {
            Instruction::Name(name) => Instruction::Name(self.name(name)?),
            Instruction::Variable(name) => Instruction::Variable(self.variable(name)?),
            Instruction::SetVariable(name) => Instruction::SetVariable(self.variable(name)?),
            Instruction::Text(text) => Instruction::Text(self.text(text)?),
            Instruction::Format(text, count) => Instruction::Format(self.text(text)?, count),
            Instruction::Call(callee, count) => Instruction::Call(self.routine(callee)?, count),
            Instruction::Command(command, Some(operands)) => {
                let operands = operands.into_iter().map(|operand| self.operand(operand));
                Instruction::Command(command, Some(operands.collect::<Option<_>>()?))
            }
            other => other,
        })
    }
}
