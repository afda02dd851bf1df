//! The part of a build that is needed to carry a world from it into another. A save holds one.

use std::collections::{BTreeMap, BTreeSet};

use super::choices::choices_around;
use super::counterpart::{is_same_title, is_sibling, routines};
use crate::game::program::{Routine, Script, Text};
use crate::game::{FilmSource, Name, OnceChoice, Program, RoutineId, Symbols, TextId, WalkBox};
use crate::world::World;
use crate::world::vm::bytecode::{Instruction, Operand};
use crate::world::vm::lua::LuaGame;

#[derive(Default)]
pub(in crate::world) struct Excerpt {
    /// The routines that tasks are in, any with the same titles, and all that these may call. A
    /// routine that could be mistaken for one of them renamed has only its title.
    pub(in crate::world) routines: BTreeMap<RoutineId, Routine>,
    pub(in crate::world) symbols: BTreeMap<RoutineId, Symbols>,
    pub(in crate::world) scripts: BTreeMap<Name, Script>,
    /// The entries of the program's tables that the code refers to.
    pub(in crate::world) names: BTreeMap<u16, Name>,
    pub(in crate::world) actors: BTreeMap<u8, Name>,
    pub(in crate::world) texts: BTreeMap<u16, String>,
    /// The walk boxes of the rooms in which somebody is walking.
    pub(in crate::world) boxes: BTreeMap<Name, Vec<WalkBox>>,
    /// The film on show, and its length in ticks.
    pub(in crate::world) film: Option<(FilmSource, u64)>,
    /// The choices in bytecode that have been spent, and those that could be taken for them.
    pub(in crate::world) choices: Vec<OnceChoice>,
    pub(in crate::world) lua: Option<LuaGame>,
}

impl World {
    pub(in crate::world) fn excerpt(&self) -> Excerpt {
        let program = &self.game.program;
        let rooms = self.activity.walks.keys().filter_map(|actor| self.thing(actor).room());
        let mut excerpt = Excerpt {
            boxes: rooms.map(|room| (room.clone(), self.boxes_of(Some(room)).to_vec())).collect(),
            film: self.film_as_declared(),
            choices: choices_around(&self.story.spent_choices, &self.game),
            lua: LuaGame::of(program),
            ..Excerpt::default()
        };
        let running: BTreeSet<_> = self.tasks().flat_map(|task| task.thread.routines()).collect();
        for (id, routine) in running.into_iter().filter_map(|id| Some((id, program.routine(id)?))) {
            let find = || {
                let is_alike = |other: &Routine| {
                    is_same_title(other, routine)
                        || is_sibling(other, routine)
                        || other.code == routine.code && !program.is_lua(id)
                };
                routines(program).filter(|(_, it)| is_alike(it)).map(|(id, _)| id).collect()
            };
            for &other_id in self.game.index.lookalikes(id, find) {
                let other = &program.routines[usize::from(other_id.0)];
                if is_same_title(other, routine) {
                    excerpt.add_code(other_id, program);
                } else {
                    excerpt.add_title(other_id, other);
                }
            }
        }
        let scripts = program.scripts.iter().filter(|(_, it)| excerpt.has_code(it.routine));
        excerpt.scripts = scripts.map(|(name, it)| (name.clone(), it.clone())).collect();
        excerpt
    }
}

impl Excerpt {
    fn has_code(&self, id: RoutineId) -> bool {
        self.routines.get(&id).is_some_and(|routine| !routine.code.is_empty())
    }

    fn add_title(&mut self, id: RoutineId, routine: &Routine) {
        let titled = || Routine { title: routine.title.clone(), ..Routine::default() };
        self.routines.entry(id).or_insert_with(titled);
    }

    fn add_code(&mut self, id: RoutineId, program: &Program) {
        let mut wanted = vec![id];
        while let Some(id) = wanted.pop() {
            if let Some(routine) = program.routine(id).filter(|_| !self.has_code(id)) {
                wanted.extend(self.add_routine(id, routine, program));
            }
        }
    }

    /// Gives the routines that this one calls.
    fn add_routine(
        &mut self,
        id: RoutineId,
        routine: &Routine,
        program: &Program,
    ) -> Vec<RoutineId> {
        self.routines.insert(id, Routine { lines: Vec::new(), ..routine.clone() });
        let symbols = program.symbols.get(&id);
        self.symbols.extend(symbols.map(|it| (id, Symbols { stops: Vec::new(), ..it.clone() })));
        let (mut offset, mut callees) = (0, Vec::new());
        while let Ok(instruction) = Instruction::decode(&routine.code, &mut offset) {
            let operands = match instruction {
                Instruction::Name(name)
                | Instruction::Variable(name)
                | Instruction::SetVariable(name) => vec![Operand::Name(name)],
                Instruction::Text(text) | Instruction::Format(text, _) => vec![Operand::Text(text)],
                Instruction::Command(_, Some(operands)) => operands,
                Instruction::Call(callee, _) => {
                    callees.push(callee);
                    continue;
                }
                _ => continue,
            };
            for operand in operands {
                self.add_operand(operand, program);
            }
        }
        callees
    }

    fn add_operand(&mut self, operand: Operand, program: &Program) {
        match operand {
            Operand::Actor(index) => {
                let actor = program.actors.get(usize::from(index));
                self.actors.extend(actor.map(|actor| (index, actor.clone())));
            }
            Operand::Name(index) => {
                let name = program.names.get(usize::from(index));
                self.names.extend(name.map(|name| (index, name.clone())));
            }
            Operand::Text(TextId(index)) => {
                self.texts.insert(index, program.text(TextId(index)).into());
            }
            Operand::Absent | Operand::Number(_) => {}
        }
    }

    /// A program with this code at its old numbers, and blanks between.
    pub(in crate::world) fn program(&self) -> Program {
        fn spread<'a, T: 'a, U: Default>(
            entries: impl Iterator<Item = (usize, &'a T)>,
            convert: impl Fn(&T) -> U,
        ) -> Vec<U> {
            let mut table = Vec::new();
            for (index, entry) in entries {
                table.resize_with(index, U::default);
                table.push(convert(entry));
            }
            table
        }
        let text = |text: &String| Text { id: String::new(), text: text.clone() };
        Program {
            routines: spread(
                self.routines.iter().map(|(id, it)| (id.0.into(), it)),
                Routine::clone,
            ),
            symbols: self.symbols.clone(),
            scripts: self.scripts.clone(),
            names: spread(self.names.iter().map(|(&at, it)| (at.into(), it)), Name::clone),
            actors: spread(self.actors.iter().map(|(&at, it)| (at.into(), it)), Name::clone),
            texts: spread(self.texts.iter().map(|(&at, it)| (at.into(), it)), text),
            ..Program::default()
        }
    }
}
