//! When a search gives up, and what it then blames.

use super::encoder::Table;
use super::moves::Move;
use super::progress::{Progress, Stop};
use super::search::Search;
use crate::walk::words_for;
use rheum_engine::world::PlayerAction;
use rheum_engine::world::tools::Fact;
use rheum_script::Doubt;

/// The work of playing a move in the engine.
const COST_OF_A_MOVE: usize = 10;
/// So many nodes of decision diagrams count as one unit of work.
const NODES_PER_UNIT: usize = 1000;

// These keep the memory under a gigabyte, whatever the limit on work.
const MAX_VALUES: usize = 20_000;
const MAX_CONTEXTS: usize = 20_000;
const MAX_NODES: usize = 1_000_000;
const MAX_BITS: usize = 60_000;

/// A slot or a move with fewer values or rules than this is no cause of trouble.
const FEW: usize = 50;

impl Search<'_> {
    pub(super) fn work(&self) -> usize {
        COST_OF_A_MOVE * self.moves_played + self.sets.work / NODES_PER_UNIT
    }

    pub(super) fn check_limits(&self) -> Result<(), Stop> {
        let contexts = self.encoder.contexts.len();
        (self.progress)(Progress { moves_played: self.moves_played, contexts });
        let is_over = self.work() > self.limit
            || contexts > MAX_CONTEXTS
            || self.encoder.most_values > MAX_VALUES
            || self.sets.largest > MAX_NODES
            || self.sets.bit_count() > MAX_BITS;
        if is_over { Err(Stop::Limit) } else { Ok(()) }
    }

    /// What has most likely made the search too large.
    pub(super) fn cause_of_limit(&self) -> Doubt {
        let (model, contexts) = (self.model, &self.encoder.contexts);
        let stopped =
            |line, why: String| model.doubt(line, format!("the search reached its limit: {why}"));
        let varied = self.encoder.tables.iter().max_by_key(|it| it.value_count());
        let (values, (player_move, rules)) = (
            varied.map_or(0, Table::value_count),
            self.rules.most_varied().unwrap_or((&Move::Start, 0)),
        );
        if let Some(table) =
            varied.filter(|_| values >= FEW && 2 * values >= contexts.len().max(rules))
        {
            let line = table.facts.iter().find_map(|it| model.dependencies.first_setting(it));
            let name = table.facts[0].subject().cloned().unwrap_or_default();
            let hint = if matches!(table.facts[0], Fact::Variable(_)) {
                "; stop it at the highest that matters"
            } else {
                ""
            };
            return stopped(line, format!("`{name}` has taken {values} values{hint}"));
        }
        let last = contexts.last().map(|it| &it.sample.world);
        if rules >= FEW && rules >= contexts.len() {
            let (words, line) = match (player_move, last) {
                (Move::Sentence(it), Some(world)) => {
                    let line = world
                        .answer_to(it)
                        .and_then(|id| Some((id, model.game.program.routine(id)?.line_at(0))));
                    (format!("`{}`", words_for(&PlayerAction::Sentence(it.clone()), world)), line)
                }
                _ => ("one move".into(), None),
            };
            return stopped(
                line,
                format!("{words} reads facts that come in {rules} combinations or more"),
            );
        }
        let task = last.and_then(|world| world.task_states().next()).map(|it| it.line);
        match (
            contexts.len() >= FEW * model.game.program.rooms.len().max(1),
            &model.game.program.lua,
        ) {
            (true, Some(_)) => stopped(
                task,
                format!(
                    "Lua's own data and tasks have been in {} states; keep counters in `story`",
                    contexts.len()
                ),
            ),
            (true, None) => stopped(
                task,
                format!("tasks, dialogues and checkpoints have been in {} states", contexts.len()),
            ),
            _ if self.work() > self.limit => {
                stopped(None, "nothing grows without end, so raise --limit".into())
            }
            _ => stopped(None, "the puzzles depend on each other in too many ways".into()),
        }
    }
}
