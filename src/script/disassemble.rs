//! Lists bytecode beside the source that it came from.

use super::Sources;
use crate::game::program::Routine;
use crate::game::{Program, Value};
use crate::world::bytecode::{Instruction, Operand};

/// The longest instruction: a command with three operands of two bytes.
const MOST_BYTES: usize = 7;

/// A built game has no sources, and then only the lines' numbers are shown.
pub(crate) fn disassemble(program: &Program, sources: &Sources) -> String {
    let listings: Vec<_> = program
        .routines
        .iter()
        .map(|routine| listing(routine, program, sources).join("\n"))
        .collect();
    listings.join("\n\n")
}

fn listing(routine: &Routine, program: &Program, sources: &Sources) -> Vec<String> {
    let mut lines =
        vec![format!("{} ({}, {} bytes)", routine.title, routine.file, routine.code.len())];
    let (mut offset, mut last_line) = (0, None);
    while offset < routine.code.len() {
        let (start, number) = (offset, routine.line_at(offset));
        let decoded = Instruction::decode(&routine.code, &mut offset);
        let bytes: Vec<_> =
            routine.code[start..offset].iter().map(|byte| format!("{byte:02X}")).collect();
        let meaning = decoded
            .as_ref()
            .map_or_else(|error| format!("error: {error}"), |it| describe(it, program));
        let source = (last_line.replace(number) != Some(number)).then(|| {
            format!(
                "{number:>4}: {}",
                sources.line(&routine.file, number).unwrap_or_default().trim()
            )
        });
        let line = format!(
            "  {start:04X}  {:1$} {meaning:40} {2}",
            bytes.join(" "),
            3 * MOST_BYTES,
            source.unwrap_or_default()
        );
        lines.push(line.trim_end().replace(char::is_control, " "));
        if decoded.is_err() {
            break;
        }
    }
    lines
}

fn describe(instruction: &Instruction, program: &Program) -> String {
    let shown =
        |operand: Operand| operand.value(program).map_or("?".into(), |value| value.to_string());
    match *instruction {
        Instruction::Nothing => "push nothing".into(),
        Instruction::Truth(truth) => format!("push {truth}"),
        Instruction::Number(number) => format!("push {number}"),
        Instruction::Name(name) => format!("push {}", shown(Operand::Name(name))),
        Instruction::Text(text) => format!("push {}", shown(Operand::Text(text))),
        Instruction::Format(text, _) => format!("fill in {}", shown(Operand::Text(text))),
        Instruction::Colour(colour) => format!("push {}", Value::Colour(colour)),
        Instruction::List(count) => format!("make a list of {count}"),
        Instruction::Local(slot) => format!("push local {slot}"),
        Instruction::SetLocal(slot) => format!("set local {slot}"),
        Instruction::Variable(name) => format!("push variable {}", shown(Operand::Name(name))),
        Instruction::SetVariable(name) => format!("set variable {}", shown(Operand::Name(name))),
        Instruction::Pop => "pop".into(),
        Instruction::Duplicate => "duplicate".into(),
        Instruction::Jump(to) => format!("jump to {to:04X}"),
        Instruction::JumpIf(truth, to) => format!("jump to {to:04X} if {truth}"),
        Instruction::Call(routine, _) => {
            format!("call {}", program.routine(routine).map_or("?", |it| &it.title))
        }
        Instruction::Return => "return".into(),
        Instruction::Not => "not".into(),
        Instruction::Operator(operator) => format!("operator {operator}"),
        Instruction::Meanwhile => "meanwhile".into(),
        Instruction::Command(command, None) => command.syntax.replace('?', ""),
        Instruction::Command(command, Some(ref operands)) => {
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
