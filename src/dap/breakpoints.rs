//! The editor's breakpoints, which it gives a whole group at a time.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use dapts::{
    DataBreakpointInfoArguments, SetBreakpointsArguments, SetDataBreakpointsArguments,
    SetExceptionBreakpointsArguments, SetFunctionBreakpointsArguments, Source, SourceBreakpoint,
};
use serde_json::{Value, json};

use super::Serving;
use super::launch::FAULTS;
use super::sources::is_at;
use crate::workshop::Line;
use crate::{files, terminal};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// By the editor's own name for the file.
    File(Option<String>, Option<u32>),
    Functions,
    Watches,
}

/// The debugger's numbers for the editor's breakpoints.
#[derive(Default)]
pub(super) struct Breakpoints(BTreeMap<Group, Vec<u32>>);

fn unverified(why: impl std::fmt::Display) -> Value {
    json!({ "verified": false, "message": terminal::plain(why), "reason": "failed" })
}

impl Serving<'_> {
    /// Replaces a group with the breakpoints that `add` makes of `wanted`.
    fn replace<T>(
        &mut self,
        group: Group,
        wanted: &[T],
        add: impl Fn(&mut Self, &T) -> Result<u32>,
    ) -> Value {
        let old = self.adapter.breakpoints.0.remove(&group).unwrap_or_default();
        self.workshop.debugger.delete(|it| old.contains(&it));
        let mut added = |wanted| {
            ensure!(!self.adapter.launch.no_debug, "the game is run without debugging");
            add(self, wanted)
        };
        let numbers: Vec<_> = wanted.iter().map(&mut added).collect();
        self.adapter.breakpoints.0.insert(group, numbers.iter().flatten().copied().collect());
        let answers =
            numbers.into_iter().map(|it| it.map_or_else(unverified, |it| self.describe(it)));
        json!({ "breakpoints": answers.collect::<Vec<_>>() })
    }

    fn add_breakpoint(&mut self, line: Line, condition: Option<&str>) -> Result<u32> {
        line.check_condition(condition, &self.workshop.game().program)?;
        Ok(self.workshop.debugger.add_breakpoint(line, condition))
    }

    fn describe(&mut self, number: u32) -> Value {
        let mut breakpoint = json!({ "id": number, "verified": true });
        if let Some(line) = self.workshop.debugger.breakpoints().get(&number) {
            breakpoint["line"] = self.adapter.connection.client.get().its_line(line.number).into();
            if let Some(source) = self.adapter.sources.source_of(&line.file, self.workshop) {
                breakpoint["source"] = source;
            }
        }
        breakpoint
    }

    pub(super) fn set_breakpoints(&mut self, asked: &SetBreakpointsArguments) -> Value {
        let (source, wanted) = (&asked.source, asked.breakpoints.as_deref().unwrap_or_default());
        let is_in_walk = self.adapter.walk.as_ref().is_some_and(|walk| is_at(source, &walk.path));
        let mut body = if is_in_walk {
            self.set_walk_breakpoints(wanted)
        } else {
            self.set_code_breakpoints(source, wanted)
        };
        // Some editors move a breakpoint to the top of its file if it is given no line.
        for (answer, wanted) in body["breakpoints"].as_array_mut().into_iter().flatten().zip(wanted)
        {
            if answer["line"].is_null() {
                answer["line"] = wanted.line.into();
            }
        }
        body
    }

    fn set_code_breakpoints(&mut self, source: &Source, wanted: &[SourceBreakpoint]) -> Value {
        let mut file = self.adapter.sources.file_of(source, self.workshop);
        // An editor gives the lines of a file as soon as it saves it, before the change is noticed.
        if let Some((path, known)) = source.path.as_ref().zip(file.as_ref())
            && let Ok(saved) = files::read(path.as_ref()).and_then(|it| files::text_of(&it))
            && self.workshop.sources().text_of(known) != Some(&saved)
        {
            self.workshop.reload(self.session);
            file = self.adapter.sources.file_of(source, self.workshop);
        }
        let client = self.adapter.connection.client.get();
        let group = Group::File(source.path.clone(), source.source_reference.filter(|&it| it > 0));
        self.replace(group, wanted, |this, wanted| {
            let file = file.clone().context("the game has no code in this file")?;
            let line = Line { file, number: client.our_line(wanted.line) };
            let line = line.on_next_statement(&this.workshop.game().program);
            let line = line.context("there is no statement on this line or after it")?;
            this.add_breakpoint(line, wanted.condition.as_deref())
        })
    }

    fn set_walk_breakpoints(&mut self, wanted: &[SourceBreakpoint]) -> Value {
        let (client, mut answers) = (self.adapter.connection.client.get(), Vec::new());
        if let Some(walk) = &mut self.adapter.walk {
            walk.breakpoints.clear();
            answers.extend(wanted.iter().map(|it| {
                match walk.step_from(client.our_line(it.line) as usize) {
                    _ if it.condition.as_ref().is_some_and(|it| !it.is_empty()) => {
                        unverified("a step's breakpoint can have no condition")
                    }
                    Some(line) => {
                        walk.breakpoints.insert(line);
                        json!({ "verified": true, "line": client.its_line(line as u32) })
                    }
                    None => unverified("nothing is played from this line on"),
                }
            }));
        }
        json!({ "breakpoints": answers })
    }

    pub(super) fn set_function_breakpoints(
        &mut self,
        asked: &SetFunctionBreakpointsArguments,
    ) -> Value {
        self.replace(Group::Functions, &asked.breakpoints, |this, wanted| {
            let line = Line::named(wanted.name.trim(), &this.workshop.game().program)?;
            this.add_breakpoint(line, wanted.condition.as_deref())
        })
    }

    pub(super) fn set_exception_breakpoints(
        &mut self,
        asked: &SetExceptionBreakpointsArguments,
    ) -> Value {
        self.workshop.stops_at_faults =
            asked.filters.iter().any(|it| it == FAULTS) && !self.adapter.launch.no_debug;
        json!({})
    }

    /// The id of a watch is its expression.
    pub(super) fn data_breakpoint_info(
        &mut self,
        asked: &DataBreakpointInfoArguments,
    ) -> Result<Value> {
        let expression = match asked.variables_reference.filter(|&it| it > 0) {
            Some(reference) => self.row(reference, &asked.name)?.watchable(),
            None => Some(asked.name.clone()),
        };
        let refusal = "only the story's variables and what is known of things can be watched";
        Ok(json!({
            "dataId": expression,
            "description": expression.as_deref().unwrap_or(refusal),
            "accessTypes": ["write"],
            "canPersist": true,
        }))
    }

    pub(super) fn set_data_breakpoints(&mut self, asked: &SetDataBreakpointsArguments) -> Value {
        self.replace(Group::Watches, &asked.breakpoints, |this, wanted| {
            let condition = wanted.condition.as_deref();
            this.workshop.debugger.add_watch(&wanted.data_id, condition, this.session.world())
        })
    }

    /// Tells where each breakpoint is after a reload.
    pub(super) fn tell_of_moved_breakpoints(&mut self) {
        let on_lines =
            self.adapter.breakpoints.0.iter().filter(|(group, _)| **group != Group::Watches);
        for number in on_lines.flat_map(|(_, numbers)| numbers.clone()).collect::<Vec<_>>() {
            let mut breakpoint = self.describe(number);
            breakpoint["verified"] =
                self.workshop.debugger.breakpoints().contains_key(&number).into();
            self.adapter
                .connection
                .tell("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
        }
    }
}
