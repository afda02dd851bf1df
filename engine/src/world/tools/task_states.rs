//! The tasks, as a search tells them apart.

use super::FactHash;
use super::trial::SourceLine;
use crate::game::{Name, RoutineId};
use crate::world::vm::commands::MESSAGE;
use crate::world::vm::lua::{Message, Reply};
use crate::world::vm::tasks::{Origin, Task, Wait};
use crate::world::{Serial, World};

/// Where a task has got to.
#[derive(Clone, Debug)]
pub struct TaskState {
    /// The task's own number.
    pub serial: Serial,
    /// Each call's routine, and the offset of its next instruction. The outermost comes first.
    pub calls: Vec<(RoutineId, usize)>,
    /// The line of source at which the task waits.
    pub line: SourceLine,
    /// What it waits for.
    pub waits_for: Awaited,
    /// Whether the player waits for the task, or it for the player.
    pub is_in_foreground: bool,
    /// Whether the task answers a sentence, which cannot be answered again until it ends.
    pub is_answer: bool,
}

/// What a task waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    /// It has yet to run.
    Nothing,
    /// The end of a sleep, in so many ticks.
    Ticks(u64),
    /// The end of another task.
    Task,
    /// A line, a walk, a sound or the like.
    Activity,
}

impl World {
    fn task(&self, serial: Serial) -> Option<&Task> {
        self.tasks().find(|task| task.serial == serial)
    }

    /// Every task, the oldest first.
    pub fn task_states(&self) -> impl Iterator<Item = TaskState> {
        self.tasks().filter_map(|task| {
            let waits_for = match &task.wait {
                None => Awaited::Nothing,
                Some(Wait::Tick(tick)) => Awaited::Ticks(tick.saturating_sub(self.activity.tick)),
                Some(Wait::Task(_)) => Awaited::Task,
                Some(Wait::Named(name)) if self.is_running(name) => Awaited::Task,
                Some(_) => Awaited::Activity,
            };
            Some(TaskState {
                serial: task.serial,
                calls: task.thread.calls.iter().map(|call| (call.routine, call.offset)).collect(),
                line: task.thread.line(&self.game.program)?,
                waits_for,
                is_in_foreground: task.holds > 0
                    || Some(task.serial) == self.activity.answering
                    || matches!(task.wait, Some(Wait::Typing { .. })),
                is_answer: matches!(task.origin, Origin::Sentence(_)),
            })
        })
    }

    /// A digest of a task's calls and locals, but not of how long it has waited. What Lua holds for
    /// it is in [`Self::lua_digest`].
    pub fn task_digest(
        &self,
        serial: Serial,
        is_ignored: impl Fn(RoutineId, &Name) -> bool,
    ) -> FactHash {
        let program = &self.game.program;
        FactHash::of(self.task(serial).map(|task| {
            let mut values = Vec::new();
            for (index, call) in task.thread.calls.iter().enumerate() {
                let Some(routine) = program.routine(call.routine) else { continue };
                // Lua numbers the closures that it starts, and never gives a number twice.
                if program.is_lua(call.routine) && task.thread.has_begun(index) {
                    continue;
                }
                let names = program.locals_at(call.routine, task.thread.offset_of(index));
                let counts = |&(slot, _): &(usize, _)| match names.get(slot) {
                    Some(name) => !is_ignored(call.routine, name),
                    None => slot >= routine.locals.into() || !task.thread.has_begun(index),
                };
                values.extend(task.thread.values_of(index).iter().enumerate().filter(counts));
            }
            (&task.thread.calls, values, task.holds, &task.room)
        }))
    }

    /// A digest of all the data that Lua's globals and handlers lead to, and of where some tasks have
    /// got to in Lua.
    pub fn lua_digest(&self, tasks: &[Serial]) -> FactHash {
        let choosing = self.choosing().map(|task| task.serial);
        // A scratch copy would have to be restored first, where this finds the runtime at hand.
        let reply = self.lua.clone().send(Message::Describe { tasks: tasks.into(), choosing });
        let text = if let Ok(Reply::Description { text }) = reply { Some(text) } else { None };
        FactHash::of(Some((text, &self.story.spent_choices)))
    }

    /// A value that changes whenever the task runs.
    pub fn task_progress(&self, serial: Serial) -> FactHash {
        FactHash::of(self.task(serial).map(|task| (&task.wait, &task.thread)))
    }

    /// Whether `wait-for` would have to wait for a thing, or for `message`.
    pub fn is_busy(&self, subject: &Name) -> bool {
        self.thing(subject).is_busy()
            || subject.as_str() == MESSAGE && !self.activity.speeches.is_empty()
    }

    /// Cuts a task's sleep short.
    pub fn wake(&mut self, serial: Serial) {
        for task in self.activity.tasks.iter_mut().filter(|task| task.serial == serial) {
            task.wait.take_if(|wait| matches!(wait, Wait::Tick(_)));
        }
    }
}
