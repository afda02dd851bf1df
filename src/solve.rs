//! An explicit-state model checker for a game's story: it finds the shortest win, the dead ends, the
//! script errors and the lines that are never said.
//!
//! ```text
//! source ─▶ Dependencies ─▶ StateEncoder: a World as a StateVector
//!                                │
//!   a layer of states ─▶ RuleCache ─▶ the next layer ─▶ StateGraph ─▶ Report
//!                           ▲   │ no rule matches
//!                           │   ▼
//!                         MoveRunner: the move is played in a real World
//! ```
//!
//! **States.** A world is abstracted to the facts that scripts read. *Puzzle facts* are the cone of
//! influence of winning. *Talk facts* are the rest, which only decide what is said. A state is the
//! values of the puzzle facts, and is stored as a 64-bit fingerprint (hash compaction). One state
//! may have several *visits*, which differ in their talk facts; `novelty` bounds how many.
//!
//! **Transitions.** A *move* is one action of the player, run until it is the player's turn again.
//! A small game has a million states and hundreds of moves in each, which is far too many to play.
//! So the transition relation is learned: a move is played once under an access log, and its
//! *effect* is cached as a *rule* for every state that agrees on all that the move read or wrote.
//!
//! **Checking.** The search is breadth first, and backward reachability from the wins then gives the
//! dead ends. Every path that is reported is first replayed in the engine. If a replay contradicts a
//! rule, the search starts again with no rules.

mod batch;
mod cache;
mod encoder;
mod frontier;
mod graph;
mod log;
mod moves;
mod novelty;
mod replay;
mod report;
mod rules;
mod runner;
mod search;
mod verify;

use std::sync::Arc;

pub(crate) use report::Report;

use self::moves::MoveTable;
use self::runner::MoveRunner;
use self::search::{Method, Search};
use rheum_engine::game::Game;
use rheum_script::Dependencies;

/// Searches every state of `game`. `limit` is the most work to do, counted in states, and
/// `progress` is called with the work done so far.
pub(crate) fn solve(
    game: &Arc<Game>,
    dependencies: &Dependencies,
    limit: usize,
    progress: &dyn Fn(usize),
) -> Report {
    let report = solve_by(Method::Rules, game, dependencies, limit, progress);
    if report.has_diverged() {
        return solve_by(Method::PlayEverything, game, dependencies, limit, progress);
    }
    report
}

fn solve_by(
    method: Method,
    game: &Arc<Game>,
    dependencies: &Dependencies,
    limit: usize,
    progress: &dyn Fn(usize),
) -> Report {
    let move_table = &MoveTable::new(game, dependencies);
    let may_hurry = method == Method::Rules && !dependencies.depends_on_pace;
    let mut search =
        Search::new(game, MoveRunner { dependencies, move_table, may_hurry }, method, limit);
    let outcome = search.run(progress);
    Report::of(search, outcome)
}

#[cfg(test)]
mod tests;
