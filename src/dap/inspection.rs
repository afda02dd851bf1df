//! Threads, stacks, and the code that is typed in the editor.

use anyhow::{Result, bail, ensure};
use dapts::{
    CompletionsArguments, EvaluateArguments, EvaluateArgumentsContext, StackTraceArguments,
};
use serde_json::{Value, json};

use super::Serving;
use super::sources::source_at;
use super::variables::{Handle, Row};
use crate::workshop::{Expression, Message};
use rheum_engine::world::Serial;
use rheum_engine::world::tools::{Focus, TaskView};
use rheum_script::Declaration;

/// The thread that stands for the game or its walk, so that there is one even when no task runs. Any
/// other has its task's serial.
pub(super) const GAME_THREAD: u64 = i32::MAX as u64;

pub(super) fn task_of(thread: u64) -> Option<Serial> {
    (thread != GAME_THREAD).then_some(Serial(thread))
}

impl Serving<'_> {
    pub(super) fn threads(&self) -> Value {
        let thread = |TaskView { serial, state, holds_control, calls }| {
            let title = calls.last().map_or("", |it| &it.title);
            let holding = if holds_control { ", and holds control" } else { "" };
            json!({ "id": serial.0, "name": format!("{} {title} {state}{holding}", serial.0) })
        };
        let name = if self.adapter.walk.is_some() { "the walk" } else { "the game" };
        let tasks = self.session.world().task_views().into_iter().map(thread);
        json!({ "threads": tasks.chain([json!({ "id": GAME_THREAD, "name": name })]).collect::<Vec<_>>() })
    }

    pub(super) fn stack_trace(&mut self, asked: &StackTraceArguments) -> Result<Value> {
        let (world, mut frames) = (self.session.world(), Vec::new());
        if let Some(task) = task_of(asked.thread_id) {
            ensure!(world.has_task(task), "there is no task {}", task.0);
            for (call, view) in world.call_views(task).into_iter().enumerate() {
                let source = self.adapter.sources.source_of(&view.file, self.workshop);
                frames.push((
                    Some(Focus { task, call }),
                    view.title,
                    source.map(|it| (it, view.line)),
                ));
            }
        } else {
            let walk = self.adapter.walk.as_ref();
            let step =
                walk.and_then(|it| Some((source_at(&it.path), it.line(self.session)? as u32)));
            let name = format!("tick {}", world.ticks_played());
            frames.push((None, name, step.or_else(|| self.place_of_room())));
        }
        let (total, client) = (frames.len(), self.adapter.connection.client.get());
        let most = asked.levels.filter(|&it| it > 0).map_or(total, |it| it as usize);
        let shown = frames.into_iter().skip(asked.start_frame.unwrap_or(0) as usize).take(most);
        let shown = shown.map(|(focus, name, place)| {
            let id = self.adapter.handles.add(Handle::Frame(focus));
            match place {
                Some((source, line)) => json!({
                    "id": id, "name": name, "source": source,
                    "line": client.its_line(line), "column": client.first_column,
                }),
                None => json!({ "id": id, "name": name, "line": 0, "column": 0 }),
            }
        });
        Ok(json!({ "stackFrames": shown.collect::<Vec<_>>(), "totalFrames": total }))
    }

    /// Where the room on show is declared. An editor shows no variables for a frame that is nowhere.
    fn place_of_room(&mut self) -> Option<(Value, u32)> {
        let room = Declaration::Room(self.session.world().story().room.clone()?);
        let (file, line) = room.line(self.workshop.sources()).ok()?;
        Some((self.adapter.sources.source_of(file, self.workshop)?, line))
    }

    /// The call that a frame stands for, if any.
    pub(super) fn focus_of(&self, frame: Option<u64>) -> Result<Option<Focus>> {
        match frame.filter(|&it| it > 0).map(|it| self.adapter.handles.get(it)).transpose()? {
            None => Ok(None),
            Some(Handle::Frame(focus)) => Ok(*focus),
            Some(_) => bail!("this is no frame"),
        }
    }

    /// In the editor's console a line is the workshop's to carry out. Anywhere else it is an
    /// expression, and changes nothing.
    pub(super) fn evaluate(&mut self, asked: &EvaluateArguments) -> Result<Value> {
        let focus = self.focus_of(asked.frame_id)?;
        if asked.context != Some(EvaluateArgumentsContext::Repl) {
            let (world, mut expression) =
                (self.session.world(), Expression::new(&asked.expression));
            let value = expression.value_once(world, focus)?;
            let row = if expression.is_lua() {
                Row::of_lua("", &asked.expression, &value.to_string(), focus)
            } else {
                Row::of("", &value, world)
            };
            let reference = self.adapter.handles.of_children(&row);
            return Ok(json!({ "result": value.to_string(), "variablesReference": reference }));
        }
        self.workshop.focus = focus;
        let outcome = self.workshop.enter(self.session, &asked.expression);
        if self.workshop.is_mid_entry() {
            self.workshop.abandon_entry();
            bail!("a block or a bracket is not closed");
        }
        let mut answers = Vec::new();
        for message in self.workshop.take_messages() {
            match message {
                Message::Answer(text) if outcome.is_ok() => answers.push(text),
                other => self.tell_message(other),
            }
        }
        outcome.map(|()| json!({ "result": answers.join("\n"), "variablesReference": 0 }))
    }

    pub(super) fn completions(&mut self, asked: &CompletionsArguments) -> Result<Value> {
        let client = self.adapter.connection.client.get();
        self.workshop.focus = self.focus_of(asked.frame_id)?;
        let index = asked.line.map_or(0, |it| client.our_line(it).saturating_sub(1));
        let line = asked.text.lines().nth(index as usize).unwrap_or_default();
        let before: Vec<_> = line
            .encode_utf16()
            .take(asked.column.saturating_sub(client.first_column) as usize)
            .collect();
        let before = String::from_utf16_lossy(&before);
        let (start, words) = self.workshop.vocabulary(self.session.world()).complete(&before);
        let length = before[start..].encode_utf16().count();
        let targets: Vec<_> =
            words.iter().map(|it| json!({ "label": it, "length": length })).collect();
        Ok(json!({ "targets": targets }))
    }
}
