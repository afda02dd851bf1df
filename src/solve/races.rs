//! Proves that the player can be in time for the timers.
//!
//! A state does not say how long its timers have left, so the search takes it that one may fire at any
//! moment. That finds every state, but some of its wins may be too slow. An edge is *sure* if it does
//! not depend on the time left. For a state that has no win by sure edges, the way is played for real
//! from a moment at which the time is known: just as a timer is started, or has fired. That holds for
//! other states only if they agree on all that decides how long the race takes, so the search begins
//! again if it has not followed those facts.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::encoder::Turn;
use super::moves::Move;
use super::replay::Play;
use super::rules::{Condition, Edge};
use super::runner::{Manner, MoveEnd};
use super::search::Search;
use super::sets::Set;
use super::state::{ContextId, State};
use super::sweep::{Direction, Sweep};
use rheum_script::Doubt;

const MAX_MOVES_OF_RACE: usize = 200;

impl Search<'_> {
    /// Shows that each state of `winning` has a win however little time its timers have left, or else
    /// names a timer for which that is not known.
    pub(super) fn prove_races(
        &mut self,
        edges: &[Rc<Edge>],
        winning: &Sweep,
        wins: &[Set],
    ) -> Result<(), Doubt> {
        let mut sure_edges: Vec<_> =
            edges.iter().filter(|it| !it.condition.is_timed).cloned().collect();
        if sure_edges.len() == edges.len() {
            return Ok(());
        }
        let mut sure = wins.to_vec();
        loop {
            sure = Sweep::any(
                &mut self.sets,
                &sure_edges,
                Direction::Backward(&winning.states),
                &sure,
            )
            .states;
            if self.add_waits(edges, &winning.states, &mut sure) {
                continue;
            }
            let mut unsure = Vec::new();
            for (index, (all, sure)) in winning.states.iter().zip(&sure).enumerate() {
                let rest = self.sets.difference(all, sure);
                unsure.extend(winning.earliest(&mut self.sets, ContextId(index), &rest));
            }
            // The state that is nearest to a win has the shortest race.
            unsure.sort_by_key(|(time, _)| *time);
            if unsure.is_empty() {
                return Ok(());
            }
            let raced = unsure.iter().find_map(|(_, state)| {
                self.check_limits().ok().and_then(|()| self.race(state, winning, &sure))
            });
            let Some(edge) = raced else {
                let timer = unsure
                    .iter()
                    .find_map(|(_, it)| self.encoder.context(it.context).timers.first());
                return Err(self.model.doubt(
                    timer.map(|it| it.line),
                    "the player may not always be in time for this timer",
                ));
            };
            sure_edges.push(edge.into());
        }
    }

    /// Adds the states with several timers in which the player can wait, whichever fires first.
    fn add_waits(&mut self, edges: &[Rc<Edge>], winning: &[Set], sure: &mut [Set]) -> bool {
        let mut by_timer = BTreeMap::new();
        for edge in edges.iter().filter(|it| it.condition.is_timed) {
            if let Move::Wait(timer) = edge.player_move {
                let image = self.sets.image(&sure[edge.to.0], &edge.after, &edge.before);
                let known = by_timer.entry((edge.from, timer)).or_insert(self.sets.empty.clone());
                *known = self.sets.union(known, &image);
            }
        }
        let mut has_grown = false;
        for &(context, _) in by_timer.keys().filter(|it| it.1 == 0) {
            let mut safe = winning[context.0].clone();
            for timer in 0..self.encoder.context(context).timers.len() {
                let known = by_timer.get(&(context, timer)).unwrap_or(&self.sets.empty).clone();
                safe = self.sets.intersection(&safe, &known);
            }
            let grown = self.sets.union(&sure[context.0], &safe);
            has_grown |= !std::mem::replace(&mut sure[context.0], grown).is(&sure[context.0]);
        }
        has_grown
    }

    /// Plays from a state toward a win until a sure state is reached, and gives that as one edge.
    fn race(&mut self, start: &State, winning: &Sweep, sure: &[Set]) -> Option<Edge> {
        let mut play = Play {
            snapshot: self.encoder.world_of(start),
            state: start.clone(),
            steps: Vec::new(),
        };
        let mut next = match self.encoder.context(start.context).timers.len() {
            0 => winning.edge_at(&self.sets, start)?.player_move.clone(),
            1 => Move::Wait(0),
            _ => return None,
        };
        let (first, mut slots, mut routines) = (next.clone(), BTreeSet::new(), BTreeSet::new());
        let mut manner = Manner::Trial { ways: Vec::new(), may_hurry: false };
        for _ in 0..MAX_MOVES_OF_RACE {
            let mut run =
                self.play(&next, &play.snapshot, std::mem::replace(&mut manner, Manner::PLAIN));
            let state =
                self.encoder.read(&run.after, Some((&play.snapshot.world, &play.state.values)));
            slots.extend(
                self.slots_read(&mut run, &play.snapshot)
                    .into_iter()
                    .chain(state.values.differences(&play.state.values)),
            );
            routines.extend(run.lines.iter().map(|it| it.0));
            if run.end != MoveEnd::Done || self.encoder.context(state.context).turn == Turn::Lost {
                return None;
            }
            if sure.get(state.context.0).is_some_and(|it| self.sets.contains(it, &state.values)) {
                let [before, after] =
                    [start, &state].map(|it| it.values.among(slots.iter().copied()));
                let (from, to, condition) = (start.context, state.context, Condition::default());
                self.raced.append(&mut routines);
                return Some(Edge {
                    player_move: first,
                    from,
                    to,
                    before,
                    after,
                    condition,
                    is_restart: false,
                });
            }
            next = winning.edge_at(&self.sets, &state)?.player_move.clone();
            (play.snapshot, play.state) = (run.after, state);
        }
        None
    }
}
