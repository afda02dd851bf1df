//! Holds the game, and moves it forward and back.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::command::ConsoleCommand;
use super::debugger::{Cause, Line, Stepping, Stop};
use super::{Goal, Workshop};
use rheum_engine::session::Session;
use rheum_engine::world::tools::{CallView, Focus};
use rheum_engine::world::{Output, ScriptMessage, World};

impl Workshop {
    pub(super) fn run_towards(&mut self, goal: Goal) {
        (self.is_paused, self.goal, self.should_run) = (false, Some(goal), true);
    }

    pub(crate) fn pause(&mut self) {
        (self.is_paused, self.untold_cause) = (true, Some(Cause::Pause));
        self.debugger.step(None);
    }

    pub(crate) fn toggle_pause(&mut self) {
        if self.is_paused { self.is_paused = false } else { self.pause() }
    }

    /// Pauses the game and runs `ticks` ticks. If the debugger has halted a tick, the rest of it
    /// counts as the first.
    pub(crate) fn run_ticks(&mut self, session: &mut Session, ticks: usize) {
        self.pause();
        if !(0..ticks).any(|_| self.advance(session)) {
            self.answer(format!("at tick {}", session.world().ticks_played()));
        }
    }

    pub(crate) fn rewind(&mut self, session: &mut Session, ticks: usize) -> Result<()> {
        ensure!(ticks > 0 && session.rewind(ticks), "there is nothing to go back to");
        self.pause();
        self.reset_after_jump(session);
        self.answer(format!("at tick {}", session.world().ticks_played()));
        Ok(())
    }

    pub(super) fn restart(&mut self, session: &mut Session) {
        session.replace_world(World::new(self.game.clone()));
        self.reset_after_jump(session);
    }

    /// Drops the focus, the goal and any stepping, after the world has been replaced or has changed
    /// room.
    pub(super) fn reset_after_jump(&mut self, session: &mut Session) {
        (self.focus, self.goal) = (None, None);
        self.debugger.step(None);
        self.adopt_latest_game(session);
    }

    pub(super) fn focused(&self, world: &World) -> Result<(Focus, CallView)> {
        let focused = self.focus.and_then(|focus| Some((focus, world.call_view(focus)?)));
        focused
            .context("no task has been stopped; `tasks` lists them, and `task NUMBER` turns to one")
    }

    pub(super) fn focus_on(&mut self, world: &World, focus: Focus) -> Result<()> {
        ensure!(world.has_task(focus.task), "there is no task {}", focus.task.0);
        world.call_view(focus).context("the task has no such call")?;
        self.pause();
        self.focus = Some(focus);
        self.report_location(world);
        Ok(())
    }

    /// The step that `command` takes from the call in focus.
    fn stepping(&self, world: &World, command: ConsoleCommand) -> Result<Stepping> {
        match self.focused(world) {
            Ok((Focus { task, call }, _)) => {
                let depth = world.call_views(task).len() - call;
                let max_depth = match command {
                    ConsoleCommand::Next | ConsoleCommand::StepBack => depth,
                    ConsoleCommand::Finish => depth - 1,
                    _ => usize::MAX,
                };
                Ok(Stepping { task: Some(task), max_depth })
            }
            Err(error) if command == ConsoleCommand::Finish => Err(error),
            Err(_) => Ok(Stepping { task: None, max_depth: usize::MAX }),
        }
    }

    pub(super) fn step(&mut self, world: &World, command: ConsoleCommand) -> Result<()> {
        self.debugger.step(Some(self.stepping(world, command)?));
        self.run_towards(self.goal.unwrap_or(Goal::Stop));
        Ok(())
    }

    pub(super) fn step_back(&mut self, session: &mut Session) -> Result<()> {
        let stepping = self.stepping(session.world(), ConsoleCommand::StepBack)?;
        let stop = self.debugger.step_back(stepping, session);
        self.come_back_to(
            stop.context("the task has run no earlier line that is remembered")?,
            session,
        );
        Ok(())
    }

    /// Goes back to the last breakpoint or change of a watch within so many ticks.
    pub(crate) fn continue_back(&mut self, session: &mut Session, ticks: usize) -> Result<()> {
        // In the code from before a reload, a breakpoint's number may be another line's.
        let is_searched = |world: &World| {
            Arc::ptr_eq(world.game(), &self.game) || world.running_lines().next().is_some()
        };
        let stop = self.debugger.continue_back(ticks, session, is_searched);
        let none = "no breakpoint or watch would have stopped the game since it was last loaded";
        self.come_back_to(stop.context(none)?, session);
        Ok(())
    }

    /// Stops for the first fault of a tick that has not been stopped for, and says whether there was one.
    /// The task has ended, so its locals are found by going back to the start of its line.
    pub(super) fn stop_at_fault(&mut self, output: &Output, session: &mut Session) -> bool {
        let is_new = |it: &&ScriptMessage| it.is_fault && !self.faults_stopped_at.contains(it);
        let Some(fault) = output.messages.iter().find(is_new).filter(|_| self.stops_at_faults)
        else {
            return false;
        };
        self.faults_stopped_at.push(fault.clone());
        let line = Line { file: fault.file.clone(), number: fault.line };
        let task = self.debugger.go_to_fault(line, session).and_then(|it| it.task);
        self.come_back_to(
            Stop { cause: Cause::Fault(fault.text.clone()), task, notices: Vec::new() },
            session,
        );
        true
    }

    fn come_back_to(&mut self, stop: Stop, session: &mut Session) {
        let goal = self.goal;
        self.reset_after_jump(session);
        self.goal = goal;
        self.report_stop(stop, session.world());
    }
}
