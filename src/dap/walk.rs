//! A walk that is being replayed: the step that it has got to, and the breakpoints on its steps.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Serving;
use super::running::State;
use crate::terminal;
use crate::workshop::Message;
use rheum_engine::session::Session;

pub(crate) struct ReplayedWalk {
    pub(super) path: PathBuf,
    /// For each tick of the replay, the line of its step.
    lines: Vec<usize>,
    /// For each count of events that have been replayed, how many of them are ticks.
    tick_counts: Vec<usize>,
    /// Why the replay ends before the walk does, and at which line.
    failure: Option<String>,
    failed_line: Option<usize>,
    pub(super) breakpoints: BTreeSet<usize>,
    /// Whether to stop before the next step.
    pub(super) is_stepping: bool,
    /// How many ticks had been replayed at the last look, which is not stopped at twice.
    seen: Option<usize>,
    /// Why the walk has been taken back to where it is, until the editor is told.
    untold_reason: Option<&'static str>,
}

impl ReplayedWalk {
    /// `events` has the line of each event of the replay, and whether it is a tick.
    pub(crate) fn new(
        path: PathBuf,
        events: &[(usize, bool)],
        failure: Option<&anyhow::Error>,
        failed_line: Option<usize>,
    ) -> Self {
        let lines = events.iter().filter(|it| it.1).map(|it| it.0).collect();
        let counts = events.iter().scan(0, |count, &(_, is_tick)| {
            *count += usize::from(is_tick);
            Some(*count)
        });
        let (tick_counts, failure) =
            ([0].into_iter().chain(counts).collect(), failure.map(terminal::plain));
        let (breakpoints, is_stepping, seen, untold_reason) = Default::default();
        Self {
            path,
            lines,
            tick_counts,
            failure,
            failed_line,
            breakpoints,
            is_stepping,
            seen,
            untold_reason,
        }
    }

    /// How many ticks have been replayed, with any that is halted. `None` once the player has taken over.
    fn ticks_begun(&self, session: &Session) -> Option<usize> {
        let events = if self.lines.is_empty() { Some(0) } else { session.events_replayed() };
        self.tick_counts.get(events?).copied()
    }

    /// The line of the step that is being played, or is about to be.
    pub(super) fn line(&self, session: &Session) -> Option<usize> {
        let tick = self.ticks_begun(session)?.saturating_sub(session.world().is_halted().into());
        self.lines.get(tick).copied().or(self.failed_line).or(self.lines.last().copied())
    }

    /// The first line at or after `line` whose step takes any time.
    pub(super) fn step_from(&self, line: usize) -> Option<usize> {
        self.lines.get(self.lines.partition_point(|&it| it < line)).copied()
    }

    fn begins_step(&self, tick: usize) -> bool {
        self.lines[..tick].last() != self.lines.get(tick)
    }

    /// How many ticks ago the last step began whose line `is_wanted`.
    fn ticks_since(&self, is_wanted: impl Fn(usize) -> bool, session: &Session) -> Option<usize> {
        let now = self.ticks_begun(session)?;
        (0..now)
            .rfind(|&tick| self.begins_step(tick) && is_wanted(self.lines[tick]))
            .map(|it| now - it)
    }

    /// The body of the event for a stop that is due after so many ticks.
    fn stop_after(&self, ticks: usize) -> Option<Value> {
        let reason = match (self.lines.get(ticks), &self.failure) {
            (None, Some(failure)) => {
                return Some(
                    json!({ "reason": "exception", "description": "The walk fails", "text": failure }),
                );
            }
            (Some(line), _) if self.breakpoints.contains(line) => Some("breakpoint"),
            _ => self.is_stepping.then_some("step"),
        };
        reason.filter(|_| self.begins_step(ticks)).map(|reason| json!({ "reason": reason }))
    }
}

impl Serving<'_> {
    /// Has the game stop before the walk's next step, and says whether a walk is playing.
    pub(super) fn step_walk(&mut self) -> bool {
        let walk = self.adapter.walk.as_mut().filter(|_| self.session.is_replaying());
        walk.map(|walk| walk.is_stepping = true).is_some()
    }

    pub(super) fn is_in_walk(&self) -> bool {
        self.adapter.walk.as_ref().is_some_and(|it| it.ticks_begun(self.session).is_some())
    }

    /// Goes back to the start of the step that is being played, or of the one before.
    pub(super) fn step_walk_back(&mut self) -> Result<()> {
        let ticks =
            self.adapter.walk.as_ref().and_then(|it| it.ticks_since(|_| true, self.session));
        self.rewind_walk(ticks.context("the walk has no earlier step")?, "step")
    }

    /// Goes back to the last breakpoint, in the game or in the walk.
    pub(super) fn continue_back(&mut self) -> Result<()> {
        let walk = self.adapter.walk.as_ref();
        let ticks = walk
            .and_then(|walk| walk.ticks_since(|it| walk.breakpoints.contains(&it), self.session));
        let outcome = self.workshop.continue_back(self.session, ticks.unwrap_or(usize::MAX));
        outcome.or_else(|error| self.rewind_walk(ticks.ok_or(error)?, "breakpoint"))
    }

    fn rewind_walk(&mut self, ticks: usize, reason: &'static str) -> Result<()> {
        self.workshop.rewind(self.session, ticks)?;
        self.adapter.walk.iter_mut().for_each(|walk| walk.untold_reason = Some(reason));
        Ok(())
    }

    /// Stops the game before a step that has a breakpoint, and where the walk fails.
    pub(super) fn follow_walk(&mut self) {
        let Some(walk) =
            self.adapter.walk.as_mut().filter(|_| self.adapter.state != State::Configuring)
        else {
            return;
        };
        let now = walk.ticks_begun(self.session).filter(|_| !self.session.world().is_halted());
        let is_new = std::mem::replace(&mut walk.seen, now) != now;
        if let Some(reason) = walk.untold_reason.take() {
            return self.stop_in_walk(json!({ "reason": reason }));
        }
        let Some(stop) = now.filter(|_| is_new).and_then(|it| walk.stop_after(it)) else { return };
        if let Some(failure) = stop["text"].as_str() {
            self.tell_message(Message::Fault(failure.into()));
        }
        if !self.workshop.is_paused() && !self.adapter.launch.no_debug {
            self.stop_in_walk(stop);
        }
    }

    fn stop_in_walk(&mut self, body: Value) {
        self.workshop.pause();
        self.workshop.take_cause();
        self.workshop.focus = None;
        self.tell_stopped(body);
    }
}
