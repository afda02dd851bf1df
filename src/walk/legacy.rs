//! Recognises the walks that rheum wrote before it marked a walk that falls short with `try`.
//!
//! The recorder wrote a plain `walk-to` for any click on the floor, and the solver for a walk toward
//! a box that is out of reach. Users keep those files, so their steps are excused. The recorder's
//! files had no heading, and are known by their shape: they spell out their `start`, and have a wait
//! in ticks for each pause.

use super::file::Walk;
use super::step::{Action, GameStep, Step, Until, WalkLine};

/// The first line of a recording that has `try` wherever it is needed, and so needs no excusing.
pub(super) const RECORDING_HEADING: &str = "# Recorded by `rheum run --record`.";
const SOLUTION_HEADING: &str = "# A shortest win, from `rheum solve`.";

fn is_wait_in_ticks(line: &WalkLine) -> bool {
    matches!(line.step, Step::Game(GameStep::Wait(Until::Ticks(_))))
        && line.text.trim_end_matches('s').ends_with("tick")
}

impl Walk {
    /// Marks the steps that are excused. This must run before the implied `start` is inserted,
    /// since an explicit `start` is one sign of a recording.
    pub(super) fn excuse_written_by_rheum(&mut self, first_line: &str) {
        let is_solution = first_line.contains(SOLUTION_HEADING);
        let first_move = self.lines.iter().find(|line| matches!(line.step, Step::Game(_)));
        let may_be_recording =
            first_move.is_some_and(WalkLine::is_start) && !first_line.contains(RECORDING_HEADING);
        let is_act = |line: &WalkLine| matches!(line.step, Step::Game(GameStep::Act(_)));
        let is_as_recorded = self.lines.iter().any(is_wait_in_ticks)
            && self.lines.iter().all(|line| is_act(line) || is_wait_in_ticks(line));

        let mut is_before_wait = false;
        for line in self.lines.iter_mut().rev() {
            let is_wait = is_wait_in_ticks(line);
            if let Step::Game(GameStep::Act(act)) = &mut line.step {
                act.is_excused = is_solution && matches!(act.action, Action::Stroll(_))
                    || may_be_recording && (is_as_recorded || is_before_wait);
            }
            // A shot or an expectation may have been put between a step and its wait.
            if is_wait || is_act(line) {
                is_before_wait = is_wait;
            }
        }
    }
}
