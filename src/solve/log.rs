//! What has been heard, and what has gone wrong, in all the moves that were played.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::graph::Visit;
use super::trial::{Ending, Trial};
use crate::walk::MAX_WAITED_MINUTES;
use rheum_engine::game::RoutineId;
use rheum_script::Line;

/// A visit, and the steps of a walk that were taken from there.
#[derive(Clone, Debug)]
pub(super) struct Occasion {
    pub visit: Visit,
    pub steps: Vec<String>,
}

#[derive(Default)]
pub(super) struct Log {
    said: BTreeSet<Arc<str>>,
    lines_run: BTreeSet<(RoutineId, u32)>,
    /// When each routine first ran.
    pub routines: BTreeMap<RoutineId, Occasion>,
    /// By file and line, the first error there.
    pub errors: BTreeMap<(String, u32), (String, Occasion)>,
}

impl Log {
    pub(super) fn note(&mut self, trial: &Trial, occasion: impl Fn() -> Occasion) {
        self.said.extend(trial.said.iter().cloned());
        for &(routine, line) in &trial.access_log.lines {
            if self.lines_run.insert((routine, line)) {
                self.routines.entry(routine).or_insert_with(&occasion);
            }
        }
        for fault in &trial.faults {
            let place = (fault.file.clone(), fault.line);
            self.errors.entry(place).or_insert_with(|| (fault.text.clone(), occasion()));
        }
        if trial.ending == Ending::Stuck {
            let program = &trial.world.game().program;
            let place = trial.world.holder().and_then(|(routine, line)| {
                program.routine(routine).map(|it| (it.file.clone(), line))
            });
            let text = format!("the player's turn did not come in {MAX_WAITED_MINUTES} minutes");
            self.errors.entry(place.unwrap_or_default()).or_insert_with(|| (text, occasion()));
        }
    }

    /// The same words may stand in several places, and two texts may stand on one line.
    pub(super) fn has_heard(&self, line: &Line) -> bool {
        self.lines_run.contains(&(line.routine, line.number))
            && (line.is_template || self.said.contains(&line.text))
    }
}
