//! From where in its code a routine may still change a fact.

use std::collections::BTreeSet;

use super::state::{Followed, aspects_written};
use rheum_engine::game::{Program, RoutineId};
use rheum_engine::world::bytecode::Instruction;
use rheum_engine::world::commands::{Command, TAKE_CONTROL, WAIT_FOR_CHOICE};
use rheum_engine::world::tools::{Fact, SourceLine};

fn may_change_facts(command: &Command) -> bool {
    let is_followed = |&part| !matches!(Followed::of(part), Followed::No | Followed::ByAspect);
    *command == WAIT_FOR_CHOICE
        || *command != TAKE_CONTROL
            && (command.writes.iter().any(is_followed)
                || command.attributes_written().any(|(_, it)| !aspects_written(it).is_empty()))
}

/// `routines` are those that may change one of `facts`, and `lines` those at which they do.
pub(super) fn live_offsets(
    program: &Program,
    facts: &BTreeSet<Fact>,
    routines: &BTreeSet<RoutineId>,
    lines: &BTreeSet<SourceLine>,
) -> BTreeSet<(RoutineId, usize)> {
    let mut all = BTreeSet::new();
    for (&id, routine) in routines.iter().filter_map(|id| Some((id, program.routine(*id)?))) {
        let code: Vec<_> = Instruction::all_in(&routine.code).collect();
        let changes = |offset: usize, instruction: &Instruction| match *instruction {
            Instruction::SetVariable(name) => {
                let name = program.names.get(usize::from(name));
                name.is_some_and(|it| facts.contains(&Fact::Variable(it.clone())))
            }
            Instruction::Call(callee, _) => routines.contains(&callee),
            Instruction::Command(command, _) => {
                may_change_facts(command) && lines.contains(&(id, routine.line_at(offset)))
            }
            Instruction::StartLua(_) | Instruction::ResumeLua => true,
            _ => false,
        };
        let mut live = BTreeSet::new();
        loop {
            let (known, mut is_next_live) = (live.len(), false);
            for (offset, instruction) in code.iter().rev() {
                is_next_live = match *instruction {
                    Instruction::Return => false,
                    Instruction::Jump(to) => live.contains(&to.into()),
                    Instruction::JumpIf(_, to) => is_next_live || live.contains(&to.into()),
                    _ => is_next_live || changes(*offset, instruction),
                };
                live.extend(is_next_live.then_some(*offset));
            }
            if live.len() == known {
                break;
            }
        }
        all.extend(live.into_iter().map(|offset| (id, offset)));
    }
    all
}
