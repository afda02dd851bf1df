//! Which parts of the world's state a game's code can touch at all.

use std::collections::BTreeSet;

use super::Game;
use super::lua::tokens::{Token, tokens};
use super::program::Event;
use crate::world::bytecode::Instruction;
use crate::world::commands::{Command, StatePart};
use crate::world::lua::lua_name;

impl Game {
    /// Whether the game has a command that reads or writes a part of the state.
    pub fn uses(&self, part: StatePart) -> bool {
        self.parts_used.get_or_init(|| self.find_parts_used()).contains(&part)
    }

    /// Whether a script can tell where the pointer is, or that a button is held.
    pub fn watches_pointer(&self) -> bool {
        let events = [Event::Hover, Event::Press, Event::Release];
        self.uses(StatePart::Pointer) || events.iter().any(|&it| self.program.listens_for(it))
    }

    fn find_parts_used(&self) -> BTreeSet<StatePart> {
        let mut commands = Vec::new();
        for routine in &self.program.routines {
            let mut offset = 0;
            while let Ok(instruction) = Instruction::decode(&routine.code, &mut offset) {
                if let Instruction::Command(command, _) = instruction {
                    commands.push(command);
                }
            }
        }
        let files = self.program.lua.iter().flat_map(|lua| lua.files.values());
        let words = files.flat_map(|text| tokens(text)).filter_map(|(_, token)| match token {
            Token::Word(word) => Some(word),
            _ => None,
        });
        let words: BTreeSet<_> = words.collect();
        commands.extend(Command::all().filter(|it| words.contains(&*lua_name(it.name()))));
        commands.iter().flat_map(|it| it.reads.iter().chain(it.writes)).copied().collect()
    }
}
