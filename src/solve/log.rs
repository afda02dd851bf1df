//! The lines that ran or were said, and the errors that arose, over all the moves that were played.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::graph::Visit;
use super::runner::{MoveEnd, MoveRun};
use crate::walk::MAX_WAITED_MINUTES;
use rheum_engine::game::RoutineId;
use rheum_script::Line;

/// How to make something happen again: go to `visit`, and then take these steps of a walk.
#[derive(Clone, Debug)]
pub(super) struct Reproduction {
    pub visit: Visit,
    pub steps: Vec<String>,
}

#[derive(Default)]
pub(super) struct PlayLog {
    said: BTreeSet<Arc<str>>,
    lines_run: BTreeSet<(RoutineId, u32)>,
    /// How each routine was first made to run.
    pub routines: BTreeMap<RoutineId, Reproduction>,
    /// The first error at each file and line, and how it came about.
    pub errors: BTreeMap<(String, u32), (String, Reproduction)>,
}

impl PlayLog {
    pub(super) fn note(&mut self, run: &MoveRun, reproduction: impl Fn() -> Reproduction) {
        self.said.extend(run.said.iter().cloned());
        for &(routine, line) in &run.access_log.lines {
            if self.lines_run.insert((routine, line)) {
                self.routines.entry(routine).or_insert_with(&reproduction);
            }
        }
        for fault in &run.faults {
            let location = (fault.file.clone(), fault.line);
            self.errors.entry(location).or_insert_with(|| (fault.text.clone(), reproduction()));
        }
        if run.end == MoveEnd::Stuck {
            let program = &run.world.game().program;
            let location = run.world.holder().and_then(|(routine, line)| {
                program.routine(routine).map(|it| (it.file.clone(), line))
            });
            let text = format!("the player's turn did not come in {MAX_WAITED_MINUTES} minutes");
            self.errors
                .entry(location.unwrap_or_default())
                .or_insert_with(|| (text, reproduction()));
        }
    }

    /// Whether `line` was ever said. Both its code and its text are checked, since the same words
    /// may stand in several places, and two texts on one line of source.
    pub(super) fn was_said(&self, line: &Line) -> bool {
        self.lines_run.contains(&(line.routine, line.number))
            && (line.is_template || self.said.contains(&line.text))
    }
}
