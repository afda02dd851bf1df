//! Which code takes the player to another room, so that the cursor can show the ways out.

use std::collections::BTreeSet;

use super::lua::tokens::{Token, tokens};
use super::{Program, RoutineId};
use crate::world::bytecode::Instruction;
use crate::world::commands::{Command, Effect};
use crate::world::lua::lua_name;

fn shows_a_room(command: &Command) -> bool {
    matches!(command.effect(), Effect::ShowRoom | Effect::ComeOut)
}

impl Program {
    /// Whether a routine, or any that it calls, has a command that shows another room. Of Lua, only
    /// the function's own lines are read.
    pub(crate) fn may_leave_room(&self, routine: RoutineId) -> bool {
        let (mut seen, mut pending) = (BTreeSet::from([routine]), vec![routine]);
        while let Some(id) = pending.pop() {
            let code = self.routine(id).into_iter().flat_map(|it| Instruction::all_in(&it.code));
            for (_, instruction) in code {
                match instruction {
                    Instruction::Command(command, _) if shows_a_room(command) => return true,
                    Instruction::Call(callee, _) if seen.insert(callee) => pending.push(callee),
                    _ => {}
                }
            }
        }
        seen.into_iter().any(|id| self.leaves_room_in_lua(id).unwrap_or(false))
    }

    fn leaves_room_in_lua(&self, routine: RoutineId) -> Option<bool> {
        let lua = self.lua.as_ref()?;
        let &[first, last] = lua.functions.get(&routine)?;
        let lines = lua.files.get(&self.routine(routine)?.file)?.lines().take(last as usize);
        let lines: Vec<_> = lines.skip((first as usize).saturating_sub(1)).collect();
        let commands = Command::all().filter(|it| shows_a_room(it));
        let words: Vec<_> = commands.map(|it| lua_name(it.name())).collect();
        Some(tokens(&lines.join("\n")).any(|it| words.iter().any(|word| it.1 == Token::Word(word))))
    }
}
