//! Conditions that read well in English and mean something else, such as `is open or broken`.

use super::finding::{Fault, Finding};
use super::subject::Subject;
use rheum_engine::game::{Operator, Program, RoutineId, Value};
use rheum_engine::world::bytecode::{Instruction, Operand};

pub(super) fn check(program: &Program) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (routine, id) in program.routines.iter().zip((0..).map(RoutineId)) {
        let (offsets, code): (Vec<_>, Vec<_>) = Instruction::all_in(&routine.code).unzip();
        for at in 0..code.len() {
            let Some((word, value)) = stray_value(&code[at..], &offsets[at..], program) else {
                continue;
            };
            let (effect, test) = match word {
                Word::Or => ("makes the condition always hold", "in"),
                Word::And => ("tests nothing", "is not in"),
            };
            findings.push(Finding::new(
                Fault::ConstantCondition,
                Subject::Line(id, routine.line_at(offsets[at])),
                format!("`{word} {value}` {effect}, since {value} alone counts as true"),
                &format!("to test for several values, write `{test} [A, B]`"),
            ));
        }
    }
    findings
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Word {
    Or,
    And,
}

/// The fixed value that is the whole right side of `is A or B`, or of `is not A and B`, if the code
/// starts at the end of such a comparison.
fn stray_value(
    code: &[Instruction],
    offsets: &[usize],
    program: &Program,
) -> Option<(Word, Value)> {
    use Instruction::{Duplicate, JumpIf, Not, Pop};
    const IS: Instruction = Instruction::Operator(Operator::Is);
    let (word, to, operand, rest) = match code {
        [is, Duplicate, JumpIf(true, to), Pop, operand, rest @ ..] if *is == IS => {
            (Word::Or, to, operand, rest)
        }
        // With more to come, `and` may be choosing between two values.
        [is, Not, Duplicate, JumpIf(false, to), Pop, operand, rest @ ..]
            if *is == IS && matches!(rest, [JumpIf(..), ..]) =>
        {
            (Word::And, to, operand, rest)
        }
        _ => return None,
    };
    let value = match *operand {
        Instruction::Name(name) => Operand::Name(name).value(program).ok()?,
        Instruction::Text(text) => Operand::Text(text).value(program).ok()?,
        Instruction::Number(number) => Value::Number(number),
        _ => return None,
    };
    let is_whole_side = offsets.get(code.len() - rest.len()) == Some(&usize::from(*to));
    (is_whole_side && value.is_true()).then_some((word, value))
}
