//! What the console says of tasks and calls.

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
    let task = world.task_views().into_iter().find(|task| task.serial == focus.task);
    let calls = task.into_iter().flat_map(|task| task.calls).enumerate();
    calls
        .map(|(number, call)| {
            format!("{} {number} {}", mark(number == focus.call), location(&call, sources))
        })
        .collect()
}

/// Lists a call's locals. Of two with one name, the later shadows the earlier.
pub(super) fn locals(CallView { locals, .. }: &CallView) -> Vec<String> {
    let is_seen = |&(slot, (name, _)): &(usize, &(rheum_engine::game::Name, _))| {
        !name.as_str().is_empty() && locals[slot + 1..].iter().all(|(later, _)| later != name)
    };
    let seen = locals.iter().enumerate().filter(is_seen);
    or_else(seen.map(|(_, (name, value))| format!("{name} is {value}")), "there are no locals")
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
