//! Breakpoints, watches and steps: when to halt the world.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use crate::walk::suggestion;
use rheum_engine::game::Program;
use rheum_engine::world::{CONSOLE_FILE, Observer, Serial, Spot, World, moved_lines};
use rheum_script::{Extension, Sources, compile_expression, lua};

#[derive(Default)]
pub(super) struct Debugger {
    /// Breakpoints and watches are keyed by number, and share one sequence of numbers.
    breakpoints: BTreeMap<u32, Breakpoint>,
    watches: BTreeMap<u32, Watch>,
    last_number: u32,
    stepping: Option<Stepping>,
    notices: Vec<String>,
    stop: Option<Stop>,
}

#[derive(Clone, PartialEq, Eq)]
struct Breakpoint {
    file: String,
    line: u32,
}

struct Watch {
    text: String,
    /// The compiled expression, or `None` if an edit has removed something that it names.
    compiled: Option<Extension>,
    value: String,
}

/// A step in progress. It ends when the task comes to a line at most `max_depth` calls deep.
#[derive(Clone, Copy)]
pub(super) struct Stepping {
    /// The task that is stepped. `None` is whichever runs first.
    pub(super) task: Option<Serial>,
    pub(super) max_depth: usize,
}

pub(super) struct Stop {
    pub(super) task: Option<Serial>,
}

fn compile_watch(program: &Program, text: &str) -> Result<Extension> {
    compile_expression(program, text)
        .or_else(|error| lua::compile_lua_line(program, text, None).ok_or(error))
}

impl Watch {
    fn value_in(&self, world: &World) -> String {
        let value =
            self.compiled.as_ref().and_then(|it| world.evaluate(&it.program, it.routine).ok());
        value.map_or("no value".into(), |value| value.to_string())
    }
}

impl Breakpoint {
    /// Parses `FILE:LINE`, where the end of the file's path will do, or the name of a script.
    fn named(location: &str, program: &Program) -> Result<Self> {
        let Some((file, line)) = location.rsplit_once(':') else {
            let names = program.scripts.keys().map(rheum_engine::game::Name::as_str);
            let script = program
                .scripts
                .get(location)
                .or(program.scripts.get(location.replace('_', "-").as_str()));
            let is_meant = |id| {
                script.is_some_and(|it| it.routine == id)
                    || program
                        .routine(id)
                        .is_some_and(|it| it.title.strip_prefix("function ") == Some(location))
            };
            let (_, file, line) =
                program.stops().find(|(id, ..)| is_meant(*id)).with_context(|| {
                    format!(
                        "write `break FILE:LINE` or `break SCRIPT`{}",
                        suggestion(location, names)
                    )
                })?;
            return Ok(Self { file: file.into(), line });
        };
        let line =
            line.trim().parse().with_context(|| format!("`{line}` is not the number of a line"))?;
        let mut files: Vec<_> = program.stops().map(|(_, file, _)| file).collect();
        files.sort_unstable();
        files.dedup();
        let typed = file.replace('\\', "/");
        let ends_with = |long: &str, short: &str| std::path::Path::new(long).ends_with(short);
        let is_meant = |it: &&str| {
            ends_with(it, &typed)
                || ends_with(&typed, it)
                || ["rheum", "lua"].iter().any(|kind| ends_with(it, &format!("{typed}.{kind}")))
        };
        let meant: Vec<_> = files.iter().copied().filter(is_meant).collect();
        let file = match meant[..] {
            _ if files.contains(&typed.as_str()) => &typed,
            [file] => file,
            [] => bail!("there is no code in a file `{file}`{}", suggestion(file, files)),
            _ => bail!("`{file}` could be any of {}", meant.join(", ")),
        };
        (Self { file: file.into(), line }.on_next_statement(program))
            .with_context(|| format!("{file} has no statement on line {line} or after it"))
    }

    /// This breakpoint, moved to the first line at or after its own that has a statement.
    fn on_next_statement(self, program: &Program) -> Option<Self> {
        let later =
            program.stops().filter(|&(_, file, line)| file == self.file && line >= self.line);
        later.map(|(.., line)| line).min().map(|line| Self { line, ..self })
    }

    /// This breakpoint, moved to wherever an edit has put its line of text.
    fn moved(self, old: &Sources, new: &Sources) -> Self {
        let Some((old, new)) = old.text_of(&self.file).zip(new.text_of(&self.file)) else {
            return self;
        };
        let moved = moved_lines(old, new).get(self.line.saturating_sub(1) as usize).copied();
        Self { line: moved.unwrap_or(self.line), ..self }
    }
}

impl Debugger {
    fn next_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    pub(super) fn add_breakpoint(&mut self, location: &str, program: &Program) -> Result<String> {
        let breakpoint = Breakpoint::named(location, program)?;
        let known =
            self.breakpoints.iter().find(|(_, it)| **it == breakpoint).map(|(number, _)| *number);
        let number = known.unwrap_or_else(|| self.next_number());
        self.breakpoints.insert(number, breakpoint);
        Ok(self.listing().remove(&number).unwrap_or_default())
    }

    pub(super) fn add_watch(&mut self, text: &str, world: &World) -> Result<String> {
        let compiled = Some(compile_watch(&world.game().program, text)?);
        let (mut watch, number) =
            (Watch { text: text.into(), compiled, value: String::new() }, self.next_number());
        watch.value = watch.value_in(world);
        self.watches.insert(number, watch);
        Ok(self.listing().remove(&number).unwrap_or_default())
    }

    pub(super) fn listing(&self) -> BTreeMap<u32, String> {
        let breakpoints = self.breakpoints.iter().map(|(&number, Breakpoint { file, line })| {
            (number, format!("breakpoint {number} at {file}:{line}"))
        });
        let watches = self.watches.iter().map(|(&number, Watch { text, value, .. })| {
            (number, format!("watch {number}: {text} is {value}"))
        });
        breakpoints.chain(watches).collect()
    }

    /// Deletes the breakpoint or watch with this number, or all of them for `None`.
    pub(super) fn delete(&mut self, number: Option<u32>) -> Result<()> {
        let before = self.listing().len();
        self.breakpoints.retain(|it, _| number.is_some_and(|number| number != *it));
        self.watches.retain(|it, _| number.is_some_and(|number| number != *it));
        anyhow::ensure!(self.listing().len() < before, "there is no such breakpoint or watch");
        Ok(())
    }

    pub(super) fn step(&mut self, stepping: Option<Stepping>) {
        self.stepping = stepping;
    }

    pub(super) fn is_stepping(&self) -> bool {
        self.stepping.is_some()
    }

    pub(super) fn follow_edits(&mut self, old: &Sources, new: &Sources, program: &Program) {
        for (number, breakpoint) in std::mem::take(&mut self.breakpoints) {
            match breakpoint.moved(old, new).on_next_statement(program) {
                Some(breakpoint) => _ = self.breakpoints.insert(number, breakpoint),
                None => self.notices.push(format!("breakpoint {number} has gone with its code")),
            }
        }
    }

    /// Compiles and evaluates every watch anew without reporting a change, for when the world has
    /// been replaced or reloaded and no task is the cause.
    pub(super) fn reset_watches(&mut self, world: &World) {
        for watch in self.watches.values_mut() {
            watch.compiled = compile_watch(&world.game().program, &watch.text).ok();
            watch.value = watch.value_in(world);
        }
    }

    /// Checks for watches that the engine changed after the tasks ran, and for a stepped task that
    /// has ended.
    pub(super) fn finish_tick(&mut self, world: &World) {
        if self.stop.is_some() {
            return;
        }
        self.halts_after_change(world, None);
        if let Some(task) =
            self.stepping.and_then(|it| it.task).filter(|&task| !world.has_task(task))
        {
            self.stop_in(None, Some(format!("task {} has ended", task.0)));
        }
    }

    pub(super) fn take_notices(&mut self) -> (Vec<String>, Option<Stop>) {
        (std::mem::take(&mut self.notices), self.stop.take())
    }

    fn stop_in(&mut self, task: Option<Serial>, why: Option<String>) {
        self.notices.extend(why);
        (self.stop, self.stepping) = (Some(Stop { task }), None);
    }
}

impl Observer for Debugger {
    fn is_active(&self) -> bool {
        !self.breakpoints.is_empty() || !self.watches.is_empty() || self.is_stepping()
    }

    fn halts_before(&mut self, spot: Spot) -> bool {
        let hit =
            self.breakpoints.iter().find(|(_, it)| it.line == spot.line && it.file == spot.file);
        let why = hit.map(|(number, _)| format!("stopped at breakpoint {number}"));
        let has_stepped = self.stepping.is_some_and(|Stepping { task, max_depth }| {
            task.is_none_or(|task| task == spot.task)
                && spot.depth <= max_depth
                && spot.file != CONSOLE_FILE
        });
        let halts = why.is_some() || has_stepped;
        if halts {
            self.stop_in(Some(spot.task), why);
        }
        halts
    }

    fn halts_after_change(&mut self, world: &World, by: Option<Spot>) -> bool {
        let is_typed = by.is_some_and(|spot| spot.file == CONSOLE_FILE);
        let who = || match by {
            _ if is_typed => "the console".into(),
            Some(Spot { task, file, line, .. }) => format!("task {} at {file}:{line}", task.0),
            None => "the engine or the player".to_owned(),
        };
        let before = self.notices.len();
        for (number, watch) in &mut self.watches {
            let new = watch.value_in(world);
            if new != watch.value {
                let old = std::mem::replace(&mut watch.value, new);
                let Watch { text, value, .. } = watch;
                self.notices
                    .push(format!("watch {number}: {text} was {old} and is {value}, by {}", who()));
            }
        }
        let halts = self.notices.len() > before && !is_typed;
        if halts {
            self.stop_in(by.map(|spot| spot.task), None);
        }
        halts
    }
}
