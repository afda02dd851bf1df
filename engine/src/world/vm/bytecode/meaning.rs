//! What an instruction does, for tools that read code without running it.

use super::{Instruction, Operand};
use crate::game::{Program, Value};

impl Instruction {
    /// The instruction as a listing shows it, with names and texts in place of their indices.
    pub fn in_words(&self, program: &Program) -> String {
        let shown =
            |operand: Operand| operand.value(program).map_or("?".into(), |value| value.to_string());
        match *self {
            Self::Nothing => "push nothing".into(),
            Self::Truth(truth) => format!("push {truth}"),
            Self::Number(number) => format!("push {number}"),
            Self::Name(name) => format!("push {}", shown(Operand::Name(name))),
            Self::Text(text) => format!("push {}", shown(Operand::Text(text))),
            Self::Format(text, _) => format!("fill in {}", shown(Operand::Text(text))),
            Self::Colour(colour) => format!("push {}", Value::Colour(colour)),
            Self::List(count) => format!("make a list of {count}"),
            Self::Local(slot) => format!("push local {slot}"),
            Self::SetLocal(slot) => format!("set local {slot}"),
            Self::Variable(name) => format!("push variable {}", shown(Operand::Name(name))),
            Self::SetVariable(name) => format!("set variable {}", shown(Operand::Name(name))),
            Self::Pop => "pop".into(),
            Self::Duplicate => "duplicate".into(),
            Self::Jump(to) => format!("jump to {to:04X}"),
            Self::JumpIf(truth, to) => format!("jump to {to:04X} if {truth}"),
            Self::Call(routine, _) => {
                format!("call {}", program.routine(routine).map_or("?", |it| &it.title))
            }
            Self::Return => "return".into(),
            Self::Not => "not".into(),
            Self::Operator(operator) => format!("operator {operator}"),
            Self::Meanwhile => "meanwhile".into(),
            Self::StartLua(count) => format!("start Lua with {count}"),
            Self::ResumeLua => "resume Lua".into(),
            Self::Command(command, None) => command.syntax.replace('?', ""),
            Self::Command(command, Some(ref operands)) => {
                let given = command
                    .parameters()
                    .zip(operands)
                    .filter(|(it, operand)| !it.is_optional || **operand != Operand::Absent);
                let words = given.flat_map(|(parameter, &operand)| {
                    parameter.word.map(String::from).into_iter().chain([shown(operand)])
                });
                [command.name().to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// How many more values are on the stack after the instruction than before it.
    pub(in crate::world) fn stack_change(&self) -> isize {
        match *self {
            Self::Nothing
            | Self::Truth(_)
            | Self::Number(_)
            | Self::Name(_)
            | Self::Text(_)
            | Self::Colour(_)
            | Self::Local(_)
            | Self::Variable(_)
            | Self::StartLua(_)
            | Self::Duplicate => 1,
            Self::Jump(_) | Self::Not | Self::Meanwhile | Self::ResumeLua => 0,
            Self::SetLocal(_)
            | Self::SetVariable(_)
            | Self::Pop
            | Self::JumpIf(..)
            | Self::Return
            | Self::Operator(_) => -1,
            Self::Format(_, count) | Self::Call(_, count) => 1 - isize::from(count),
            Self::List(count) => 1 - count as isize,
            Self::Command(command, ref operands) => {
                let taken = if operands.is_some() { 0 } else { command.parameters().count() };
                isize::from(command.is_query()) - taken as isize
            }
        }
    }
}
