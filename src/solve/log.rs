//! The lines that ran or were said, and the errors that arose, over all the moves that were played.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::model::Model;
use super::moves::Move;
use super::runner::{MoveEnd, MoveRun};
use super::state::{ContextId, State};
use crate::walk::MAX_WAITED_MINUTES;
use rheum_engine::game::RoutineId;
use rheum_engine::game::program::Routine;
use rheum_engine::world::tools::SourceLine;
use rheum_script::{Doubt, Line};

/// How to make something happen again: get to `state`, and then make these moves.
#[derive(Clone, Debug)]
pub(super) struct Reproduction {
    pub state: State,
    pub moves: Vec<Move>,
}

/// A script's failure, or its keeping control for ever.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Error {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub is_hang: bool,
}

impl Error {
    pub(super) fn all_in(run: &MoveRun) -> Vec<Self> {
        let faults = run.faults.iter();
        let faults = faults.map(|it| Self {
            file: it.file.clone(),
            line: it.line,
            text: it.text.clone(),
            is_hang: false,
        });
        let hang = (run.end == MoveEnd::Stuck).then(|| {
            let world = &run.after.world;
            let holder = world.task_states().find(|it| it.is_in_foreground).map(|it| it.line);
            let file =
                holder.and_then(|it| world.game().program.routine(it.0)).map(|it| it.file.clone());
            let text = format!("the player's turn did not come in {MAX_WAITED_MINUTES} minutes");
            Self {
                file: file.unwrap_or_default(),
                line: holder.map_or(0, |it| it.1),
                text,
                is_hang: true,
            }
        });
        faults.chain(hang).collect()
    }

    /// An error that hangs on talk alone may yet stop a script on which a puzzle depends.
    pub(super) fn as_doubt_about(&self, puzzle: &Model) -> Option<Doubt> {
        let mut routines =
            puzzle.cone.routines.iter().filter_map(|&it| puzzle.game.program.routine(it));
        let has_line =
            |it: &Routine| it.file == self.file && it.lines.iter().any(|it| it.1 == self.line);
        let what = "this error stops a script that bears on a puzzle".into();
        routines.any(has_line).then(|| Doubt { file: self.file.clone(), line: self.line, what })
    }

    pub(super) fn is_at_place_of(&self, other: &Self) -> bool {
        (&self.file, self.line) == (&other.file, other.line)
    }
}

/// The most ways to an error that are kept. A world that was put together for a state may fail where
/// no real one does.
const MAX_REPRODUCTIONS: usize = 4;

#[derive(Default)]
pub(super) struct PlayLog {
    said: BTreeSet<Arc<str>>,
    lines_run: BTreeSet<SourceLine>,
    /// How each routine was first made to run.
    pub routines: BTreeMap<RoutineId, Reproduction>,
    /// By its file and line, each error and how it came about.
    pub errors: BTreeMap<(String, u32), (Error, Vec<Reproduction>)>,
    /// Each routine that has been left running as an idler, and where.
    pub idlers: BTreeSet<(ContextId, RoutineId)>,
}

impl PlayLog {
    pub(super) fn note(&mut self, run: &MoveRun, reproduction: impl Fn() -> Reproduction) {
        self.said.extend(run.said.iter().cloned());
        for &(routine, line) in &run.lines {
            if self.lines_run.insert((routine, line)) {
                self.routines.entry(routine).or_insert_with(&reproduction);
            }
        }
        for error in Error::all_in(run) {
            let (_, ways) =
                self.errors.entry((error.file.clone(), error.line)).or_insert((error, Vec::new()));
            ways.extend((ways.len() < MAX_REPRODUCTIONS).then(&reproduction));
        }
    }

    /// Whether `line` was ever said, alone or within a longer text. Both its code and its words are
    /// checked, since the same words may stand in several places, and two texts on one line of source.
    pub(super) fn was_said(&self, line: &Line) -> bool {
        self.lines_run.contains(&(line.routine, line.number))
            && (line.is_template
                || self.said.contains(&line.text)
                || self.said.iter().any(|it| it.contains(&*line.text)))
    }
}
