//! What the console says of tasks and calls.

use std::fmt;

use rheum_engine::world::tools::{CallView, Focus, TaskView};
use rheum_engine::world::{CONSOLE_FILE, World};
use rheum_script::Sources;

/// Describes where a call is, such as `script pay, a.rheum:12: coins -= 1`.
pub(super) fn location(CallView { title, file, line, .. }: &CallView, sources: &Sources) -> String {
    if file == CONSOLE_FILE {
        return format!("the console's `{}`", title.replace('\n', " "));
    }
    let text = sources.line(file, *line).map(|text| format!(": {}", text.trim()));
    format!("{title}, {file}:{line}{}", text.unwrap_or_default())
}

fn mark(is_chosen: bool) -> char {
    if is_chosen { '>' } else { ' ' }
}

pub(super) fn tasks(world: &World, focus: Option<Focus>) -> Vec<String> {
    let line = |TaskView { serial, state, holds_control, calls }: TaskView| {
        let (outermost, CallView { file, line, .. }) = calls.last().zip(calls.first())?;
        let holding = if holds_control { ", and holds control" } else { "" };
        let mark = mark(focus.is_some_and(|it| it.task == serial));
        Some(format!("{mark} {} {}, at {file}:{line}, {state}{holding}", serial.0, outermost.title))
    };
    or_else(world.task_views().into_iter().filter_map(line), "there are no tasks")
}

pub(super) fn stack(world: &World, focus: Focus, sources: &Sources) -> Vec<String> {
    let calls = world.call_views(focus.task).into_iter().enumerate();
    calls
        .map(|(number, call)| {
            format!("{} {number} {}", mark(number == focus.call), location(&call, sources))
        })
        .collect()
}

pub(super) fn locals(call: &CallView) -> Vec<String> {
    let lines = call.named_locals().map(|(name, value)| format!("{name} is {value}"));
    or_else(lines, "there are no locals")
}

/// A line of source near a stop.
pub(crate) struct SourceLine<'a> {
    pub number: u32,
    pub text: &'a str,
    /// Whether this is the line that the call has got to.
    pub is_current: bool,
}

impl fmt::Display for SourceLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = format!("{} {:>4}  {}", mark(self.is_current), self.number, self.text);
        f.write_str(line.trim_end())
    }
}

pub(super) fn lines_around<'a>(
    call: &CallView,
    radius: u32,
    sources: &'a Sources,
) -> Vec<SourceLine<'a>> {
    let line = |number| {
        Some(SourceLine {
            number,
            text: sources.line(&call.file, number)?,
            is_current: number == call.line,
        })
    };
    (call.line.saturating_sub(radius)..=call.line.saturating_add(radius)).filter_map(line).collect()
}

pub(super) fn variables(world: &World) -> Vec<String> {
    let variables = world.story().variables.iter();
    or_else(variables.map(|(name, value)| format!("{name} is {value}")), "there are no variables")
}

pub(super) fn choices(world: &World) -> Vec<String> {
    world.choices().iter().zip(1..).map(|(text, number)| format!("{number}. {text}")).collect()
}

pub(super) fn or_else(lines: impl Iterator<Item = String>, none: &str) -> Vec<String> {
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() { vec![none.into()] } else { lines }
}
