//! Reads the `once` choices out of compiled dialogues, so that a built game has them too.
//!
//! A dialogue makes its offers, keeps the number of the one that is `chosen`, and then has for each
//! choice a test of that number, which jumps over the choice's code to the next test.

use crate::container::digest;
use crate::game::{Name, OnceChoice, Program, Value};
use crate::world::vm::bytecode::{Instruction, Operand};
use crate::world::vm::commands::{CHOSEN, OFFER_CHOICE};

/// Instructions, each with its offset.
type Code = [(usize, Instruction)];

pub(super) fn once_choices(program: &Program) -> Vec<OnceChoice> {
    let mut choices = Vec::new();
    for routine in program.routines.iter().filter(|routine| !routine.is_old_code()) {
        let code: Vec<_> = Instruction::all_in(&routine.code).collect();
        let (mut offers, mut words) = (Vec::new(), "");
        for (index, (_, instruction)) in code.iter().enumerate() {
            match instruction {
                Instruction::Text(text) | Instruction::Format(text, _) => {
                    words = program.text(*text);
                }
                Instruction::Command(command, _) if **command == OFFER_CHOICE => {
                    offers.push((once_id(&code[..index], program), std::mem::take(&mut words)));
                }
                Instruction::Command(command, _) if **command == CHOSEN => {
                    let with_bodies = offers.drain(..).zip(bodies(&code[index..]));
                    choices.extend(
                        with_bodies.filter_map(|((id, words), body)| {
                            Some(choice(id?, words, body, program))
                        }),
                    );
                }
                _ => {}
            }
        }
    }
    choices
}

/// The id of a `once` choice, which is pushed last before its offer, or in a loop with the item.
fn once_id(before: &Code, program: &Program) -> Option<Name> {
    let ([.., (_, Instruction::Name(name))]
    | [.., (_, Instruction::Name(name)), (_, Instruction::Local(_)), (_, Instruction::List(2))]) =
        *before
    else {
        return None;
    };
    Operand::Name(name).value(program).ok().as_ref().and_then(Value::as_name).cloned()
}

/// The code of each choice, given the code from the `chosen` of its dialogue on.
fn bodies(mut code: &Code) -> impl Iterator<Item = &Code> {
    std::iter::from_fn(move || {
        let (test, next) = code.iter().enumerate().find_map(|(index, (_, it))| match it {
            Instruction::JumpIf(false, to) => Some((index, usize::from(*to))),
            _ => None,
        })?;
        let rest = &code[test + 1..];
        let body;
        (body, code) = rest.split_at(rest.partition_point(|(offset, _)| *offset < next));
        Some(body)
    })
}

fn choice(id: Name, words: &str, body: &Code, program: &Program) -> OnceChoice {
    // The wording of lines is no part of what a choice does.
    let is_action = |instruction: &&Instruction| match instruction {
        Instruction::Command(command, _) => command.text.spoken().is_none(),
        Instruction::Number(_)
        | Instruction::Truth(_)
        | Instruction::Operator(_)
        | Instruction::SetVariable(_)
        | Instruction::Call(..) => true,
        _ => false,
    };
    let instructions = || body.iter().map(|(_, instruction)| instruction);
    let actions: Vec<_> = instructions().filter(is_action).map(|it| it.in_words(program)).collect();
    let is_reply = |line: &String| !line.contains(&format!("{words:?}")) && line.contains('"');
    let replies = || instructions().map(|it| it.in_words(program)).filter(is_reply).collect();
    let body: Vec<_> = if actions.is_empty() { replies() } else { actions };
    OnceChoice {
        owner: id.as_str().rsplit_once('/').map_or("", |(owner, _)| owner).into(),
        id,
        words: words.into(),
        is_joined: false,
        body: (!body.is_empty()).then(|| digest(body.join("\n"))[..16].into()),
    }
}
