//! Letting the game run, and telling the editor when it stops and goes on.

use anyhow::Result;
use dapts::Request;
use serde_json::{Value, json};

use super::Serving;
use super::inspection::{GAME_THREAD, task_of};
use crate::workshop::{Cause, ConsoleCommand, Message};
use rheum_engine::world::tools::Focus;

/// What the editor takes the game to be doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Configuring,
    /// Running to its first line.
    Entering,
    Running,
    /// In this thread.
    Stopped(u64),
    /// The editor has gone.
    Left,
}

impl Serving<'_> {
    pub(super) fn begin(&mut self) -> Result<Value> {
        let stops = self.adapter.launch.stop_on_entry && !self.adapter.launch.no_debug;
        if self.adapter.state == State::Configuring {
            self.adapter.state = if stops { State::Entering } else { State::Running };
            if stops {
                let has_code = self.session.world().task_states().next().is_some();
                let command = if has_code { ConsoleCommand::Step } else { ConsoleCommand::Pause };
                self.workshop.run_command(self.session, command, "")?;
            }
        }
        Ok(Value::Null)
    }

    /// Carries out a command that moves or holds the game, for the thread that the request names.
    pub(super) fn resume(&mut self, command: ConsoleCommand, request: &Request) -> Result<Value> {
        let task = request.arguments["threadId"].as_u64().and_then(task_of);
        let focus = task.map(|task| Focus { task, call: 0 });
        self.workshop.focus = focus.filter(|it| self.session.world().has_task(it.task));
        match command {
            ConsoleCommand::ContinueBack => self.continue_back()?,
            ConsoleCommand::StepBack if task.is_none() && self.is_in_walk() => {
                self.step_walk_back()?;
            }
            ConsoleCommand::Next | ConsoleCommand::Finish if task.is_none() => {
                let command =
                    if self.step_walk() { ConsoleCommand::Continue } else { ConsoleCommand::Tick };
                self.workshop.run_command(self.session, command, "")?;
            }
            _ => self.workshop.run_command(self.session, command, "")?,
        }
        // An editor takes its own request for the news that the game runs.
        if command != ConsoleCommand::Pause && matches!(self.adapter.state, State::Stopped(_)) {
            self.adapter.state = State::Running;
            self.adapter.handles.clear();
        }
        Ok(if request.command == "continue" {
            json!({ "allThreadsContinued": true })
        } else {
            Value::Null
        })
    }

    pub(super) fn tell_state(&mut self) {
        if matches!(self.adapter.state, State::Configuring | State::Left) {
            return;
        }
        if let Some(cause) = self.workshop.take_cause() {
            self.tell_stopped(match cause {
                Cause::Breakpoint(number) => {
                    json!({ "reason": "breakpoint", "hitBreakpointIds": [number] })
                }
                Cause::Watch(number) => {
                    json!({ "reason": "data breakpoint", "hitBreakpointIds": [number] })
                }
                Cause::Fault(text) => json!({ "reason": "exception", "description": "The task is about to fail", "text": text }),
                _ if self.adapter.state == State::Entering => json!({ "reason": "entry" }),
                Cause::Step => json!({ "reason": "step" }),
                Cause::Pause => json!({ "reason": "pause" }),
            });
        } else if let State::Stopped(thread) = self.adapter.state
            && !self.workshop.is_paused()
        {
            self.adapter.state = State::Running;
            self.adapter.handles.clear();
            let body = json!({ "threadId": thread, "allThreadsContinued": true });
            self.adapter.connection.tell("continued", body);
        }
    }

    pub(super) fn tell_stopped(&mut self, mut body: Value) {
        let task =
            self.workshop.focus.map(|it| it.task).filter(|&it| self.session.world().has_task(it));
        let thread = task.map_or(GAME_THREAD, |it| it.0);
        body["threadId"] = thread.into();
        body["allThreadsStopped"] = true.into();
        self.adapter.state = State::Stopped(thread);
        self.adapter.handles.clear();
        self.adapter.walk.iter_mut().for_each(|walk| walk.is_stepping = false);
        self.adapter.connection.tell("stopped", body);
    }

    /// Ends the game, as the editor has gone. A window with unsaved changes warns of them, and stays.
    pub(super) fn leave(&mut self) {
        self.adapter.state = State::Left;
        self.adapter.walk.take();
        self.workshop.debugger.delete(|_| true);
        self.workshop.stops_at_faults = false;
        self.adapter.told.push(Message::Answer("the debugger has left".into()));
        self.session.quit();
    }
}
