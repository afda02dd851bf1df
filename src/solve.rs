//! Searches every state of a game's story.
//!
//! ```text
//! source ─▶ Dependencies ─▶ StateEncoder: a state as a row of atoms
//!                           │
//!   a layer of states ─▶ Rulebook ─▶ the next layer ─▶ Map ─▶ Report
//!                          ▲   │ no rule fits
//!                          │   ▼
//!                         Trial: the move is played in a World
//! ```
//!
//! A small game has a million states and hundreds of moves in each, which is far too many to play.
//! So a move is played once, and what it did is kept as a rule for every state that agrees in all
//! that the move looked at.

mod batch;
mod encoder;
mod frontier;
mod graph;
mod log;
mod moves;
mod novelty;
mod proof;
mod replay;
mod report;
mod rules;
mod search;
mod trial;

use std::sync::Arc;

pub(crate) use report::Report;

use self::moves::MoveTable;
use self::search::{Method, Search};
use self::trial::Stage;
use rheum_engine::game::Game;
use rheum_script::Dependencies;

/// `limit` is the most work to do, counted in states. `progress` is told how much is done.
pub(crate) fn solve(
    game: &Arc<Game>,
    influence: &Dependencies,
    limit: usize,
    progress: &dyn Fn(usize),
) -> Report {
    let report = solve_by(Method::Rules, game, influence, limit, progress);
    if report.is_surprised() {
        return solve_by(Method::PlayEverything, game, influence, limit, progress);
    }
    report
}

fn solve_by(
    method: Method,
    game: &Arc<Game>,
    influence: &Dependencies,
    limit: usize,
    progress: &dyn Fn(usize),
) -> Report {
    let repertoire = &MoveTable::new(&game.program, influence);
    let may_hurry = method == Method::Rules && !influence.depends_on_pace;
    let mut search = Search::new(game, Stage { influence, repertoire, may_hurry }, method, limit);
    let outcome = search.run(progress);
    Report::of(search, outcome)
}

#[cfg(test)]
mod tests;
