//! Migrates a save of format version 1: a header, a recovery point, the story with all that is under
//! way, and for a game with Lua the runtime's snapshot.
//!
//! It has no id and no [`Excerpt`], and its build's digest takes in line numbers. If that digest is
//! not this game's, a task is taken up where its routine here has a wait at the very same offset.

use std::sync::Arc;

use anyhow::Result;

use super::load::Contents;
use super::recovery::Recovery;
use super::{Save, read_part, stored};
use crate::game::{Game, Program, RoutineId, Value};
use crate::world::reload::{Excerpt, Outline};
use crate::world::vm::bytecode::{Instruction, Operand};
use crate::world::vm::commands::Kind;
use crate::world::vm::interpreter::Thread;
use crate::world::vm::tasks::{Origin, Task, Wait};
use crate::world::{Change, Sentence, World, vm::lua};

impl Save<'_> {
    pub(super) fn contents_of_version_1(&self, game: &Arc<Game>) -> Result<Contents> {
        let (header, program, mut changes) = (&self.header, &game.program, Vec::new());
        // With no id to go by, a game that has the save's room may be its own, renamed.
        let has_room = header.room.as_ref().is_some_and(|room| program.rooms.contains_key(room));
        match header.ensure_belongs_to(program) {
            Err(_) if has_room => changes.push(Change::OtherTitle(header.title.clone())),
            outcome => outcome?,
        }
        self.ensure_parts(4)?;
        let recovery_point = read_part::<Option<stored::Progress>, _>(self.parts.get(1))?;
        let (story, activity) = self.state(2)?;
        let mut world = World { activity, ..World::with_story(story, game.clone()) };

        let is_same_build = header.build == game.version_1_build()?;
        let unplaced = if is_same_build { Vec::new() } else { world.place_tasks() };
        let snapshot = (self.parts.len() > 3).then(|| self.snapshot(3));
        let lua = match &snapshot {
            Some(Ok(state)) if !is_same_build => Some(state.game()?),
            _ => lua::LuaGame::of(program),
        };
        let excerpt = Excerpt { lua, ..world.excerpt() };
        Ok(Contents {
            story: world.story,
            activity: world.activity,
            excerpt,
            is_same_build,
            snapshot,
            recovery: Recovery { point: recovery_point, ..Recovery::default() },
            unplaced,
            changes,
        })
    }
}

impl World {
    /// Gives each task the numbers that its routines have in this build, and lists those that fit none.
    fn place_tasks(&mut self) -> Vec<crate::world::Serial> {
        let mut unplaced = Vec::new();
        for index in 0..self.activity.tasks.len() {
            let task = &self.activity.tasks[index];
            let placed = |routine| {
                placed_in(&task.thread, routine, &self.game.program)
                    .filter(|it| self.explains(it, task))
            };
            let mut fits: Vec<_> = self.routines_for(task).into_iter().filter_map(placed).collect();
            if fits.len() > 1 {
                fits.retain(|thread| thread.routine() == task.thread.routine());
            }
            match fits.pop() {
                Some(thread) => self.activity.tasks[index].thread = thread,
                None => unplaced.push(task.serial),
            }
        }
        unplaced
    }

    /// Whether the statement that a thread is at can have led to the task's wait.
    fn explains(&self, thread: &Thread, task: &Task) -> bool {
        let (program, Some(call)) = (&self.game.program, thread.calls.last()) else { return false };
        let outline = Outline::of(program, call.routine);
        let Some(Instruction::Command(command, operands)) =
            outline.as_ref().and_then(|it| it.instruction_before(call.offset))
        else {
            return true;
        };
        let is_awaited = |serial| task.wait == Some(Wait::Speech(serial));
        let line = self.activity.speeches.iter().find(|speech| is_awaited(speech.serial));
        let texts = outline.iter().flat_map(|it| it.texts_before(call.offset));
        let written: Vec<_> = texts.map(|text| program.text(text)).collect();
        let is_speaking = command.index_of(Kind::Text).is_some();
        let sleep = match (&task.wait, operands.as_deref()) {
            (Some(Wait::Tick(until)), Some(&[Operand::Number(ticks)])) => {
                Some((*until, ticks.max(1)))
            }
            _ => None,
        };
        is_speaking == matches!(task.wait, Some(Wait::Speech(_)))
            && line.is_none_or(|line| written.len() != 1 || *written[0] == *line.text)
            && sleep.is_none_or(|(until, ticks)| until <= self.activity.after(ticks.into()))
    }

    /// The routines that a task with its origin could have been started with.
    fn routines_for(&self, task: &Task) -> Vec<RoutineId> {
        let program = &self.game.program;
        match &task.origin {
            Origin::Script { name, .. } => {
                program.scripts.get(name).map(|it| it.routine).into_iter().collect()
            }
            Origin::Sentence(values) => {
                let name = |index: usize| values.get(index).and_then(Value::as_name).cloned();
                let sentence = name(2).zip(name(0)).map(|(verb, first)| Sentence {
                    verb,
                    first,
                    second: name(1),
                });
                let answer = sentence.and_then(|it| self.find_answer(&it));
                answer.map(|(routine, _)| routine).into_iter().collect()
            }
            Origin::Entry | Origin::Event => {
                let listeners = program
                    .listeners
                    .iter()
                    .filter(|it| task.room.is_none() || it.room == task.room);
                let cues = program.costumes.values().flat_map(|it| &it.cues).map(|cue| cue.routine);
                let closure = program.lua.as_ref().and_then(|lua| lua.closure);
                listeners.map(|it| it.routine).chain(cues).chain(closure).collect()
            }
            Origin::Console => Vec::new(),
        }
    }
}

/// The thread as one that began in `routine`, if each call's offset and stack fit the code there.
fn placed_in(thread: &Thread, mut routine: RoutineId, program: &Program) -> Option<Thread> {
    let mut placed = thread.clone();
    for depth in 0..thread.calls.len() {
        let (call, inner) = (&thread.calls[depth], thread.calls.get(depth + 1));
        let outline = Outline::of(program, routine)?;
        let height = inner.map_or(thread.stack.len(), |it| it.base) - call.base;
        // The result of the inner call is yet to come.
        let values = outline.values_at(call.offset)?.checked_sub(inner.iter().len())?;
        (height == usize::from(program.routine(routine)?.locals) + values).then_some(())?;
        placed.calls[depth].routine = routine;
        routine = match (outline.instruction_before(call.offset), inner) {
            (Some(&Instruction::Call(callee, _)), Some(_)) => callee,
            (Some(Instruction::StartLua(_)), Some(inner)) => inner.routine,
            (Some(Instruction::Command(command, _)), None) if command.may_wait() => break,
            (Some(Instruction::StartLua(_)) | None, None) => break,
            _ => return None,
        };
    }
    Some(placed)
}
