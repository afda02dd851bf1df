//! Runs bytecode. It trusts none of it: whatever is wrong stops the one task.

mod calls;
mod carrying;
mod lua;
mod step;

use anyhow::{Context, Result};

pub(in crate::world) use self::carrying::Carried;
use crate::game::{Name, Program, RoutineId, Value};
use crate::world::vm::tasks::StopReason;
use crate::world::{Observer, ScriptMessage, Spot, World};

/// A task must wait for something before it has run this many instructions.
const MAX_INSTRUCTIONS: u32 = 200_000;
/// A command counts as this many, since one such as `walk` does much more.
const COMMAND_COST: u32 = 4;
const MAX_CALL_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Call {
    pub(in crate::world) routine: RoutineId,
    pub(in crate::world) offset: usize,
    /// Where its locals start on the stack.
    pub(in crate::world) base: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::world) struct Thread {
    pub(in crate::world) calls: Vec<Call>,
    pub(in crate::world) stack: Vec<Value>,
    /// Whether an observer has been told already of the line that it is about to run.
    pub(in crate::world) is_before_line: bool,
}

/// One run of a thread, from one wait to the next.
struct Run<'a> {
    thread: &'a mut Thread,
    world: &'a mut World,
    program: &'a Program,
    task: usize,
    is_meanwhile: bool,
    /// The routine and offset of the instruction that is running.
    at: (RoutineId, usize),
    spent: u32,
    is_observed: bool,
    notification: Option<Notification>,
    /// How long Lua has run without waiting, in lines. A time slice counts as many lines.
    lua_lines: u32,
}

/// What an observer is to be told of the last instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Notification {
    /// The instruction may have changed the story.
    Action,
    /// Lua has stopped before a line.
    LuaLine,
}

impl Thread {
    pub(in crate::world) fn new(
        program: &Program,
        routine: RoutineId,
        arguments: Vec<Value>,
    ) -> Self {
        let mut thread = Self { stack: arguments, ..Self::default() };
        thread.enter(program, routine, 0);
        thread
    }

    /// Whether running could have led to this thread, as far as that can be told without its code.
    pub(in crate::world) fn is_valid(&self) -> bool {
        let bases = self.calls.iter().map(|call| call.base).chain([self.stack.len()]);
        self.calls.len() <= MAX_CALL_DEPTH
            && bases.is_sorted()
            && self.calls.iter().all(|call| call.offset <= u16::MAX.into())
    }

    /// The arguments lie on the stack from `base` up.
    fn enter(&mut self, program: &Program, routine: RoutineId, base: usize) {
        self.stack.resize(
            base + program.routine(routine).map_or(0, |it| usize::from(it.locals)),
            Value::Nothing,
        );
        self.calls.push(Call { routine, offset: 0, base });
    }

    /// The routine that the thread was started with.
    pub(in crate::world) fn routine(&self) -> Option<RoutineId> {
        self.calls.first().map(|call| call.routine)
    }

    pub(in crate::world) fn routines(&self) -> impl Iterator<Item = RoutineId> {
        self.calls.iter().map(|call| call.routine)
    }

    pub(in crate::world) fn has_started(&self) -> bool {
        self.calls.first().is_some_and(|call| call.offset > 0)
    }

    /// The routine that the thread is in, and the line of source that ran last.
    pub(in crate::world) fn line(&self, program: &Program) -> Option<(RoutineId, u32)> {
        let Call { routine, offset, .. } = *self.calls.last()?;
        Some((routine, self.source_at(program, (routine, offset.saturating_sub(1)))?.1))
    }

    /// Runs as the task at index `task` in the world's list.
    pub(in crate::world) fn resume(
        &mut self,
        world: &mut World,
        task: usize,
        observer: &mut dyn Observer,
    ) -> StopReason {
        let game = world.game.clone();
        self.run(world, &game.program, task, observer)
    }

    /// Like [`Self::resume`], but in `program`, which may have more routines than the world's game.
    pub(in crate::world) fn run(
        &mut self,
        world: &mut World,
        program: &Program,
        task: usize,
        observer: &mut dyn Observer,
    ) -> StopReason {
        let is_observed = observer.is_active();
        self.is_before_line &= is_observed;
        let mut run = Run::new(self, world, program, task, is_observed);
        loop {
            match if is_observed { run.step_observed(observer) } else { run.step() } {
                Ok(None) => {}
                Ok(Some(stop)) => return stop,
                Err(error) => return StopReason::Failed(run.message(format!("{error:#}"), true)),
            }
        }
    }

    /// What the thread returned, if it has run to its end.
    pub(in crate::world) fn result(&mut self) -> Value {
        self.stack.pop().filter(|_| self.calls.is_empty()).unwrap_or_default()
    }
}

impl<'a> Run<'a> {
    fn new(
        thread: &'a mut Thread,
        world: &'a mut World,
        program: &'a Program,
        task: usize,
        is_observed: bool,
    ) -> Self {
        Self {
            thread,
            world,
            program,
            task,
            is_meanwhile: false,
            at: (RoutineId::default(), 0),
            spent: 0,
            notification: None,
            is_observed,
            lua_lines: 0,
        }
    }

    fn message(&self, text: String, is_fault: bool) -> ScriptMessage {
        let (file, line) = self.thread.source_at(self.program, self.at).unwrap_or_default();
        ScriptMessage { file: file.into(), line, is_fault, text }
    }

    fn pop(&mut self) -> Result<Value> {
        self.thread.stack.pop().context("the stack is empty")
    }

    fn pop_many(&mut self, count: usize) -> Result<Vec<Value>> {
        let start = self.thread.stack.len().checked_sub(count).context("the stack is empty")?;
        Ok(self.thread.stack.split_off(start))
    }

    fn name(&self, index: u16) -> Result<&'a Name> {
        self.program.names.get(usize::from(index)).context("unknown name")
    }

    fn local(&mut self, slot: u8) -> Result<&mut Value> {
        let base = self.thread.calls.last().map_or(0, |call| call.base);
        self.thread.stack.get_mut(base.saturating_add(slot.into())).context("unknown local")
    }

    fn variable(&mut self, name: u16) -> Result<&mut Value> {
        self.named_variable(self.name(name)?)
    }

    /// Whether the limit on instructions is close. Lua has its own wording of that error, so it
    /// checks a little early.
    fn is_nearly_spent(&self) -> bool {
        self.spent + 2 * COMMAND_COST >= MAX_INSTRUCTIONS
    }

    fn named_variable(&mut self, name: &Name) -> Result<&mut Value> {
        if let Some(trial) = &mut self.world.trial {
            trial.note_variable(name);
        }
        self.world
            .story
            .variables
            .get_mut(name)
            .with_context(|| format!("{name} is not a variable"))
    }

    fn jump(&mut self, to: u16) {
        if let Some(call) = self.thread.calls.last_mut() {
            call.offset = to.into();
        }
    }

    fn spot(&self, at: (RoutineId, usize)) -> Option<Spot<'a>> {
        let (file, line) = self.thread.source_at(self.program, at)?;
        Some(Spot {
            task: self.world.activity.tasks[self.task].serial,
            file,
            line,
            depth: self.thread.depth(self.program),
        })
    }

    fn step_observed(&mut self, observer: &mut dyn Observer) -> Result<Option<StopReason>> {
        let next = self.thread.calls.last().map(|call| (call.routine, call.offset));
        let is_stop = |&(routine, offset): &(RoutineId, usize)| {
            self.program.stops_in(routine).binary_search(&(offset as u16)).is_ok()
        };
        let is_told = std::mem::take(&mut self.thread.is_before_line);
        if !is_told
            && next
                .filter(is_stop)
                .and_then(|at| self.spot(at))
                .is_some_and(|it| observer.halts_before(it))
        {
            self.thread.is_before_line = true;
            return Ok(Some(StopReason::Halted));
        }
        let last_line = self.spot(next.unwrap_or_default());
        let stop = self.step()?;
        let notification = self.notification.take();
        if notification == Some(Notification::LuaLine) {
            // A watch may be on Lua's own data, which any line can change.
            let has_changed = observer.halts_after_change(self.world, last_line);
            let is_at_stop = self.spot(self.at).is_some_and(|spot| observer.halts_before(spot));
            return Ok((has_changed || is_at_stop).then_some(StopReason::Halted));
        }
        if notification.is_none() || !observer.halts_after_change(self.world, self.spot(self.at)) {
            return Ok(stop);
        }
        if let Some(StopReason::Waiting(wait)) = stop {
            self.world.activity.tasks[self.task].wait = Some(wait);
        }
        Ok(Some(StopReason::Halted))
    }
}
