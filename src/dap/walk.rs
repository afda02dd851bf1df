//! A walk that is being replayed: the step that it has got to, and the breakpoints on its steps.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::Serving;
use super::running::State;
use crate::terminal;
use crate::workshop::Message;
use rheum_engine::session::Session;

pub(crate) struct ReplayedWalk {
    pub(super) path: PathBuf,
    /// For each event of the replay, the line of the step whose tick it is played in.
    lines: Vec<usize>,
    /// Why the replay ends before the walk does.
    failure: Option<String>,
    pub(super) breakpoints: BTreeSet<usize>,
    /// Whether to stop before the next step.
    pub(super) is_stepping: bool,
    /// How many events had been replayed at the last look, which is not stopped at twice.
    seen: Option<usize>,
}

impl ReplayedWalk {
    pub(crate) fn new(path: PathBuf, lines: Vec<usize>, failure: Option<&anyhow::Error>) -> Self {
        let failure = failure.map(terminal::plain);
        Self { path, lines, failure, breakpoints: BTreeSet::new(), is_stepping: false, seen: None }
    }

    /// The line of the step that is being played, or is about to be.
    pub(super) fn line(&self, session: &Session) -> Option<usize> {
        let next = session.events_replayed()?;
        let index = next.saturating_sub(session.world().is_halted().into());
        self.lines.get(index).or(self.lines.last()).copied()
    }

    /// The first line at or after `line` whose step takes any time.
    pub(super) fn step_from(&self, line: usize) -> Option<usize> {
        self.lines.get(self.lines.partition_point(|&it| it < line)).copied()
    }

    /// The body of the event for a stop that is due now that so many events have been replayed.
    fn stop_after(&self, replayed: usize) -> Option<Value> {
        let Some(line) = self.lines.get(replayed) else {
            let failure = self.failure.as_ref()?;
            return Some(
                json!({ "reason": "exception", "description": "The walk fails", "text": failure }),
            );
        };
        let is_first = self.lines[..replayed].last() != Some(line);
        let reason = if self.breakpoints.contains(line) {
            Some("breakpoint")
        } else {
            self.is_stepping.then_some("step")
        };
        reason.filter(|_| is_first).map(|reason| json!({ "reason": reason }))
    }
}

impl Serving<'_> {
    /// Has the game stop before the walk's next step, and says whether a walk is playing.
    pub(super) fn step_walk(&mut self) -> bool {
        let walk = self.adapter.walk.as_mut().filter(|_| self.session.is_replaying());
        walk.map(|walk| walk.is_stepping = true).is_some()
    }

    /// Stops the game before a step that has a breakpoint, and where the walk fails.
    pub(super) fn follow_walk(&mut self) {
        let Some(walk) =
            self.adapter.walk.as_mut().filter(|_| self.adapter.state != State::Configuring)
        else {
            return;
        };
        let replayed = if walk.lines.is_empty() { Some(0) } else { self.session.events_replayed() };
        let now = replayed.filter(|_| !self.session.world().is_halted());
        let is_new = std::mem::replace(&mut walk.seen, now) != now;
        let Some(stop) = now.filter(|_| is_new).and_then(|it| walk.stop_after(it)) else { return };
        if let Some(failure) = stop["text"].as_str() {
            self.tell_message(Message::Fault(failure.into()));
        }
        if !self.workshop.is_paused() && !self.adapter.launch.no_debug {
            self.workshop.pause();
            self.workshop.take_cause();
            self.workshop.focus = None;
            self.tell_stopped(stop);
        }
    }
}
