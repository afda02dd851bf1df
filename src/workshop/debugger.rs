//! Breakpoints, watches and steps: when to stop the world.
//!
//! A condition needs a call's locals, which can be read only while the world is halted. So every
//! breakpoint halts it, and [`Debugger::take_stop`] then says whether it is to stay stopped.

mod expression;
mod going_back;
mod line;

use std::collections::BTreeMap;

use anyhow::Result;

pub(crate) use self::expression::Expression;
pub(super) use self::expression::lua_call;
pub(crate) use self::line::Line;
use rheum_engine::game::Program;
use rheum_engine::world::tools::Focus;
use rheum_engine::world::{CONSOLE_FILE, Observer, Serial, Spot, World};
use rheum_script::Sources;

#[derive(Clone, Default)]
pub(crate) struct Debugger {
    /// Breakpoints and watches are keyed by number, and share one sequence of numbers.
    breakpoints: BTreeMap<u32, Line>,
    watches: BTreeMap<u32, Watch>,
    conditions: BTreeMap<u32, Expression>,
    last_number: u32,
    stepping: Option<Stepping>,
    /// How many times this tick has called the debugger.
    chances: usize,
    notices: Vec<String>,
    /// Why the world has halted, before any condition is tried.
    hits: Vec<Stop>,
}

#[derive(Clone)]
struct Watch {
    expression: Expression,
    value: String,
}

/// A step in progress. It ends when the task comes to a line at most `max_depth` calls deep.
#[derive(Clone, Copy)]
pub(super) struct Stepping {
    /// The task that is stepped. `None` is whichever runs first.
    pub(super) task: Option<Serial>,
    pub(super) max_depth: usize,
}

/// Why the game has stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A task is about to fail, with this message.
    Fault(String),
    Breakpoint(u32),
    Watch(u32),
    Step,
    Pause,
}

#[derive(Clone)]
pub(super) struct Stop {
    pub(super) cause: Cause,
    pub(super) task: Option<Serial>,
    pub(super) notices: Vec<String>,
}

impl Watch {
    /// Works the value out anew, and gives the old one if that differs.
    fn read(&mut self, world: &World) -> Option<String> {
        let new =
            self.expression.value_in(world, None).map_or("no value".into(), |it| it.to_string());
        (new != self.value).then(|| std::mem::replace(&mut self.value, new))
    }
}

impl Debugger {
    fn next_number(&mut self, condition: Option<&str>) -> u32 {
        self.last_number += 1;
        self.set_condition(self.last_number, condition);
        self.last_number
    }

    fn set_condition(&mut self, number: u32, condition: Option<&str>) {
        self.conditions.remove(&number);
        let condition = condition.filter(|it| !it.trim().is_empty());
        self.conditions.extend(condition.map(|it| (number, Expression::new(it))));
    }

    pub(crate) fn add_breakpoint(&mut self, line: Line, condition: Option<&str>) -> u32 {
        let number = self.next_number(condition);
        self.breakpoints.insert(number, line);
        number
    }

    /// Like [`Self::add_breakpoint`], but one that is on the line already only gets the condition.
    pub(super) fn set_breakpoint(&mut self, line: Line, condition: Option<&str>) -> u32 {
        let known = self.breakpoints.iter().find(|(_, it)| **it == line).map(|(number, _)| *number);
        known.inspect(|&number| self.set_condition(number, condition));
        known.unwrap_or_else(|| self.add_breakpoint(line, condition))
    }

    pub(crate) fn breakpoints(&self) -> &BTreeMap<u32, Line> {
        &self.breakpoints
    }

    pub(crate) fn add_watch(
        &mut self,
        text: &str,
        condition: Option<&str>,
        world: &World,
    ) -> Result<u32> {
        let mut watch = Watch { expression: Expression::new(text), value: String::new() };
        watch.expression.check(&world.game().program, Vec::new())?;
        watch.read(world);
        let number = self.next_number(condition);
        self.watches.insert(number, watch);
        Ok(number)
    }

    pub(super) fn listing(&self) -> BTreeMap<u32, String> {
        let condition = |number| {
            self.conditions.get(&number).map(|it| format!(" if {}", it.text)).unwrap_or_default()
        };
        let breakpoints = self.breakpoints.iter().map(|(&number, Line { file, number: line })| {
            (number, format!("breakpoint {number} at {file}:{line}{}", condition(number)))
        });
        let watches = self.watches.iter().map(|(&number, Watch { expression, value })| {
            (number, format!("watch {number}: {} is {value}{}", expression.text, condition(number)))
        });
        breakpoints.chain(watches).collect()
    }

    /// Deletes the breakpoints and watches whose numbers are meant, and says whether there were any.
    pub(crate) fn delete(&mut self, is_meant: impl Fn(u32) -> bool) -> bool {
        let before = self.breakpoints.len() + self.watches.len();
        self.breakpoints.retain(|&it, _| !is_meant(it));
        self.watches.retain(|&it, _| !is_meant(it));
        self.conditions.retain(|&it, _| !is_meant(it));
        self.breakpoints.len() + self.watches.len() < before
    }

    pub(super) fn step(&mut self, stepping: Option<Stepping>) {
        self.stepping = stepping;
    }

    pub(super) fn is_stepping(&self) -> bool {
        self.stepping.is_some()
    }

    pub(super) fn follow_edits(&mut self, old: &Sources, new: &Sources, program: &Program) {
        for (number, line) in std::mem::take(&mut self.breakpoints) {
            match line.moved(old, new).on_next_statement(program) {
                Some(line) => _ = self.breakpoints.insert(number, line),
                None => self.notices.push(format!("breakpoint {number} has gone with its code")),
            }
        }
    }

    /// Compiles every expression anew, for a world that has been replaced or reloaded.
    pub(super) fn follow_world(&mut self, world: &World) {
        let watched = self.watches.values_mut().map(|it| &mut it.expression);
        watched.chain(self.conditions.values_mut()).for_each(Expression::forget_compilation);
        self.read_watches(world);
    }

    /// Works out every watch without reporting a change, for when no task is the cause.
    pub(super) fn read_watches(&mut self, world: &World) {
        self.watches.values_mut().for_each(|watch| _ = watch.read(world));
    }

    /// To be called before `world` ticks, or goes on with a tick.
    pub(super) fn begin_tick(&mut self, world: &World) {
        if !world.is_halted() {
            self.chances = 0;
        }
    }

    /// Checks the watches for what the engine has changed after the tasks ran.
    fn notice_late_changes(&mut self, world: &World) {
        if !world.is_halted() {
            self.check_watches(world, None);
        }
    }

    /// To be called after `world` has ticked, to its end or to a halt.
    pub(super) fn finish_tick(&mut self, world: &World) {
        self.notice_late_changes(world);
        if let Some(task) = self.stepping.and_then(|it| it.task).filter(|&it| !world.has_task(it)) {
            let notices = vec![format!("task {} has ended", task.0)];
            self.hits.push(Stop { cause: Cause::Step, task: None, notices });
        }
    }

    pub(super) fn has_hits(&self) -> bool {
        !self.hits.is_empty()
    }

    pub(super) fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// The stop that the world has come to, if its condition holds or cannot be worked out.
    pub(super) fn take_stop(&mut self, world: &World) -> Option<Stop> {
        let mut hits = std::mem::take(&mut self.hits);
        hits.retain_mut(|hit| {
            let (Cause::Breakpoint(number) | Cause::Watch(number)) = hit.cause else { return true };
            let Some(condition) = self.conditions.get_mut(&number) else { return true };
            let task = hit.task.filter(|_| matches!(hit.cause, Cause::Breakpoint(_)));
            condition.holds_in(world, task.map(|task| Focus { task, call: 0 })).unwrap_or_else(
                |error| {
                    hit.notices
                        .push(format!("the condition `{}` fails: {error:#}", condition.text));
                    true
                },
            )
        });
        let stop = hits.into_iter().reduce(|mut first, other| {
            first.notices.extend(other.notices);
            first
        });
        self.stepping.take_if(|_| stop.is_some());
        stop
    }

    fn check_watches(&mut self, world: &World, by: Option<Spot>) -> bool {
        let is_typed = by.is_some_and(|spot| spot.file == CONSOLE_FILE);
        let who = || match by {
            _ if is_typed => "the console".into(),
            Some(Spot { task, file, line, .. }) => format!("task {} at {file}:{line}", task.0),
            None => "the engine or the player".to_owned(),
        };
        let before = self.hits.len();
        for (&number, watch) in &mut self.watches {
            let Some(old) = watch.read(world) else { continue };
            let (text, value) = (&watch.expression.text, &watch.value);
            let notices =
                vec![format!("watch {number}: {text} was {old} and is {value}, by {}", who())];
            if is_typed {
                self.notices.extend(notices);
            } else {
                self.hits.push(Stop {
                    cause: Cause::Watch(number),
                    task: by.map(|it| it.task),
                    notices,
                });
            }
        }
        self.hits.len() > before
    }
}

impl Observer for Debugger {
    fn is_active(&self) -> bool {
        !self.breakpoints.is_empty() || !self.watches.is_empty() || self.is_stepping()
    }

    fn halts_before(&mut self, spot: Spot) -> bool {
        self.chances += 1;
        let (before, task) = (self.hits.len(), Some(spot.task));
        for (&number, line) in &self.breakpoints {
            if line.number == spot.line && line.file == spot.file {
                let notices = vec![format!("stopped at breakpoint {number}")];
                self.hits.push(Stop { cause: Cause::Breakpoint(number), task, notices });
            }
        }
        let has_stepped = self.stepping.is_some_and(|it| {
            it.task.is_none_or(|it| it == spot.task)
                && spot.depth <= it.max_depth
                && spot.file != CONSOLE_FILE
        });
        self.hits.extend(has_stepped.then(|| Stop {
            cause: Cause::Step,
            task,
            notices: Vec::new(),
        }));
        self.hits.len() > before
    }

    fn halts_after_change(&mut self, world: &World, by: Option<Spot>) -> bool {
        self.chances += 1;
        self.check_watches(world, by)
    }
}
