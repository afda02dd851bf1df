//! A symbolic model checker for a game's story: it finds a win, the dead ends and deaths, the script
//! errors and the lines that are never said.
//!
//! ```text
//! source ─▶ Cone ─▶ Encoder: a World as a State ◀──────────────┐
//!                                                              │
//!   sets of states ─▶ Rules ─▶ more states ─▶ Sweeps ─▶ Replayer ─▶ Report
//!                      ▲  │ no rule covers this state
//!                      │  ▼
//!                 Trials of the move, in a world that is put together for the state
//! ```
//!
//! **States.** A world is abstracted to the cone of influence of winning. A state is a *context*,
//! which is the room, the player, any dialogue and the tasks that matter, and a value for each *slot*,
//! such as a thing or a variable. Contexts are listed one by one. The states of each are kept in a
//! binary decision diagram, so that independent puzzles add to its size and do not multiply it.
//!
//! **Transitions.** A *move* is one action of the player, run until it is their turn again. It is
//! played in the engine under a log of what it reads, once for each way that chance and timers can
//! fall. That gives a *rule*, which holds in every state that agrees on what was read.
//!
//! **Verdicts.** A sweep backward from the wins leaves the dead ends. Whatever is reported has been
//! replayed from the start of the game. Whatever is not modelled is a *doubt*, and with one of those
//! nothing is claimed but what was replayed.

mod encoder;
mod findings;
mod footprints;
mod learn;
mod limits;
mod log;
mod model;
mod moves;
mod places;
mod progress;
mod races;
mod refine;
mod replay;
mod report;
mod rules;
mod runner;
mod search;
mod sets;
mod snapshot;
mod state;
mod sweep;

use std::sync::Arc;

pub(crate) use progress::Progress;
pub(crate) use report::Report;

use self::model::Model;
use self::moves::Tier;
use self::search::Search;
use rheum_engine::game::Game;
use rheum_script::{Dependencies, Precision};

/// The search for lines and errors may do this part of the work that the one for a verdict may.
const TALK_SHARE: usize = 4;

/// Searches every state of `game`. `limit` is the most work to do.
pub(crate) fn solve(
    game: &Arc<Game>,
    dependencies: &Dependencies,
    limit: usize,
    progress: &dyn Fn(Progress),
) -> Report {
    let mut precision = Precision::default();
    loop {
        match solve_with(&precision, game, dependencies, limit, progress) {
            Ok(report) => return report,
            Err(finer) => precision = finer,
        }
    }
}

/// Fails with a finer precision, if this one proves too coarse.
fn solve_with(
    precision: &Precision,
    game: &Arc<Game>,
    dependencies: &Dependencies,
    limit: usize,
    progress: &dyn Fn(Progress),
) -> Result<Report, Precision> {
    let model =
        Model::new(game, dependencies, dependencies.puzzle_cone(game, precision), precision);
    let mut search = Search::new(&model, limit, progress);
    let is_complete = search.complete(Tier::InHand)?;
    let mut report = search.conclude(is_complete);
    let finer = Precision { raced: &precision.raced | &search.raced, ..precision.clone() };
    if finer != *precision && !model.cone.covers(&dependencies.puzzle_cone(game, &finer)) {
        return Err(finer);
    }
    let talk_cone = dependencies.talk_cone(game, precision);
    if !is_complete {
        search.add_errors(&mut report);
    } else if talk_cone.facts == model.cone.facts && talk_cone.routines == model.cone.routines {
        search.hear_lines(&mut report, limit / TALK_SHARE)?;
    } else {
        search.add_errors(&mut report);
        drop(search);
        let (talk, known) = (
            Model::new(game, dependencies, talk_cone, precision).beyond(&model),
            report.errors.clone(),
        );
        Search::new(&talk, 0, progress).hear_lines(&mut report, limit / TALK_SHARE)?;
        let later = report.errors.iter().filter(|it| !known.contains(it));
        report.doubts.extend(later.filter_map(|(error, _)| error.as_doubt_about(&model)));
    }
    Ok(report)
}

#[cfg(test)]
mod tests;
