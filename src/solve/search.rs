//! The search itself. It is breadth first, so the first path to a state is a shortest.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::batch::{Batch, MAX_BATCH_STATES, StateMask, indices_of};
use super::cache::WorldCache;
use super::encoder::{Slot, StateEncoder, StateVector, ValueId};
use super::frontier::{OpenVisit, QueuedVisit};
use super::graph::{Edge, StateGraph, Visit};
use super::log::{PlayLog, Reproduction};
use super::moves::Move;
use super::novelty::Novelty;
use super::rules::{Effect, Effects, RuleCache};
use super::runner::{BACKGROUND_SECONDS, ConcreteState, MoveEnd, MoveRun, MoveRunner};
use rheum_engine::game::{Game, RoutineId};
use rheum_engine::world::World;

/// The seeds with which a move is played again if it draws a random number that matters. Its first
/// run uses the world's own generator.
pub(super) const SEEDS: Range<u64> = 1..64;
/// Towards the limit, a move that is played in the engine counts as this many states.
const COST_OF_A_MOVE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// A move is played only where no cached rule matches, and is hurried if the story cannot tell.
    Rules,
    /// Every move is played in every state, with no hurrying.
    PlayEverything,
}

/// Why a search has stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Abort {
    Limit,
    /// A move that was played did not do what a rule had said.
    Diverged,
}

pub(super) struct Search<'a> {
    pub game: &'a Arc<Game>,
    pub runner: MoveRunner<'a>,
    pub encoder: StateEncoder<'a>,
    pub rules: RuleCache,
    pub graph: StateGraph,
    worlds: WorldCache,
    pub log: PlayLog,
    pub moves_played: usize,
    pub has_met_timers: bool,
    pub has_met_chance: bool,
    method: Method,
    limit: usize,
    novelty: Novelty,
    /// Each pair of a context and a background task that has already been run for its lines.
    background_tasks_run: BTreeSet<(ValueId, RoutineId)>,
    next_layer: Vec<QueuedVisit>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        game: &'a Arc<Game>,
        runner: MoveRunner<'a>,
        method: Method,
        limit: usize,
    ) -> Self {
        let mut encoder = StateEncoder::new(runner.dependencies);
        Self {
            game,
            runner,
            rules: RuleCache::default(),
            graph: StateGraph::new(),
            worlds: WorldCache::new(World::new(game.clone()), &mut encoder),
            log: PlayLog::default(),
            moves_played: 0,
            has_met_timers: false,
            has_met_chance: false,
            method,
            limit,
            novelty: Novelty::new(runner.dependencies, &encoder),
            background_tasks_run: BTreeSet::new(),
            next_layer: Vec::new(),
            encoder,
        }
    }

    pub(super) fn run(&mut self, progress: &dyn Fn(usize)) -> Result<(), Abort> {
        let origin = OpenVisit::at_checkpoint(
            Visit::ORIGIN,
            self.concrete_state(Visit::ORIGIN)?.vector.clone(),
        );
        for effect in self.learn(Move::Start, Visit::ORIGIN)? {
            self.add_successor(&origin, effect);
        }
        while !self.next_layer.is_empty() {
            let mut layer = std::mem::take(&mut self.next_layer);
            layer.sort_by_key(|it| it.context);
            for alike in layer.chunk_by(|a, b| a.context == b.context) {
                for some in alike.chunks(MAX_BATCH_STATES) {
                    let open = |it: &QueuedVisit| it.open(&self.graph, &self.rules, &self.encoder);
                    self.expand(&some.iter().map(open).collect::<Vec<_>>())?;
                    progress(self.work());
                }
            }
        }
        Ok(())
    }

    fn work(&self) -> usize {
        self.graph.visit_count() + COST_OF_A_MOVE * self.moves_played
    }

    fn check_limit(&self) -> Result<(), Abort> {
        if self.work() > self.limit { Err(Abort::Limit) } else { Ok(()) }
    }

    /// Generates the successors of a batch of visits that share a context.
    fn expand(&mut self, visits: &[OpenVisit]) -> Result<(), Abort> {
        self.check_limit()?;
        let (batch, mut found) =
            (Batch::new(visits.iter().map(|it| &it.vector).collect()), Vec::new());
        for (player_move, enabled) in batch.moves(self.runner.move_table, &self.encoder) {
            let mut unknown = self.rules.look_up(player_move, &batch, enabled, &mut found);
            while let Some(index) = indices_of(unknown).next() {
                found.push((self.learn(player_move, visits[index].visit)?, 1 << index));
                unknown =
                    self.rules.look_up(player_move, &batch, unknown & !(1 << index), &mut found);
            }
        }
        // Several sentences often have the same effect, and one edge is enough for them all.
        let mut done = BTreeMap::<_, StateMask>::new();
        for (effects, enabled) in found {
            for effect in effects {
                let done = done.entry(self.rules.effect(effect).changes.clone()).or_default();
                for index in indices_of(enabled & !*done) {
                    self.add_successor(&visits[index], effect);
                }
                *done |= enabled;
            }
        }
        Ok(())
    }

    /// Adds the edge for `effect`, and queues a visit if it leads to a new state or a novel vector.
    fn add_successor(&mut self, open: &OpenVisit, effect: u32) {
        let (from, vector, encoder) = (open.visit, &open.vector, &self.encoder);
        let mut fingerprint = match from {
            Visit::ORIGIN => encoder.fingerprint_of(vector),
            _ => self.graph.fingerprint_of(self.graph.edge_to(from).to),
        };
        let changes = &self.rules.effect(effect).changes;
        for &value in changes {
            fingerprint ^= encoder.puzzle_fingerprint(value)
                ^ encoder.puzzle_fingerprint(vector[encoder.info(value).slot.0]);
        }
        let (edge, is_new) = self.graph.add_edge(from, effect, fingerprint);
        if self.novelty.note(vector, changes, encoder) || is_new {
            let is_context = |value: &ValueId| encoder.info(*value).slot == Slot::CONTEXT;
            let context =
                changes.iter().copied().find(is_context).unwrap_or(vector[Slot::CONTEXT.0]);
            if is_new && encoder.context_by_id(context).is_won {
                self.graph.note_win(edge.to);
            }
            self.next_layer.push(open.successor(self.graph.add_visit(edge), context));
        }
    }

    /// Plays a move in the engine, and returns its effects. They are cached as a rule unless they
    /// may depend on something outside the vector: the time left on a timer, or where an actor
    /// stands.
    fn learn(&mut self, player_move: Move, visit: Visit) -> Result<Effects, Abort> {
        self.check_limit()?;
        let concrete = self.concrete_state(visit)?;
        let has_timers = self.encoder.context(&concrete.vector).has_timers;
        let mut is_general =
            self.method == Method::Rules && !has_timers && player_move != Move::Start;
        let (mut slots, mut outcomes) = (BTreeSet::new(), Vec::new());
        for seed in [None].into_iter().chain(SEEDS.map(Some)) {
            let run = self.runner.play(player_move, &concrete, seed, &mut self.encoder);
            self.moves_played += 1;
            let vector = run.vector_after(&concrete, &mut self.encoder);
            self.log_run(player_move, visit, &concrete, &run, vector.as_ref());
            let changes =
                vector.iter().flatten().zip(&concrete.vector).filter(|(new, old)| new != old);
            let changes: Vec<_> = changes.map(|(&new, _)| new).collect();
            slots.extend(changes.iter().map(|&value| self.encoder.info(value).slot));
            slots.extend(self.encoder.slots_read(&run.access_log, &concrete.world));
            is_general &= run.end != MoveEnd::BlockedByActor;
            if vector.is_some() && !outcomes.contains(&changes) {
                outcomes.push(changes);
            }
            if seed.is_none() && !run.is_random() {
                break;
            }
        }
        let is_random = outcomes.len() > 1;
        self.has_met_chance |= is_random;
        self.has_met_timers |= has_timers;
        outcomes.retain(|changes| !changes.is_empty() || player_move == Move::Start);
        let effects =
            outcomes.into_iter().map(|changes| Effect { player_move, changes, is_random });
        let effects = self.rules.keep(effects);
        if is_general {
            self.rules.add(player_move, &concrete.vector, slots, effects.clone());
        }
        Ok(effects)
    }

    /// A real world for `visit`, made by replaying the moves from its nearest cached ancestor.
    pub(super) fn concrete_state(&mut self, mut visit: Visit) -> Result<Rc<ConcreteState>, Abort> {
        let mut path = Vec::new();
        let mut concrete = loop {
            if let Some(concrete) = self.worlds.get(visit) {
                break concrete;
            }
            path.push(visit);
            visit = self.graph.edge_to(visit).from;
        };
        for visit in path.into_iter().rev() {
            concrete = Rc::new(self.follow(self.graph.edge_to(visit), &concrete)?.0);
            self.worlds.keep(visit, concrete.clone());
        }
        Ok(concrete)
    }

    /// Replays an edge, trying seeds until the move has the edge's outcome. Returns the result, and
    /// the step of a walk that makes the move.
    pub(super) fn follow(
        &mut self,
        edge: Edge,
        before: &ConcreteState,
    ) -> Result<(ConcreteState, String), Abort> {
        let (effect, fingerprint) =
            (self.rules.effect(edge.effect), self.graph.fingerprint_of(edge.to));
        for seed in [None].into_iter().chain(SEEDS.map(Some)) {
            let run = self.runner.play(effect.player_move, before, seed, &mut self.encoder);
            self.moves_played += 1;
            let vector = run.vector_after(before, &mut self.encoder);
            if let Some(vector) =
                vector.filter(|vector| self.encoder.fingerprint_of(vector) == fingerprint)
            {
                let words = self.runner.words(effect.player_move, &before.world, &run);
                let remark = if effect.is_random { "  # if chance so falls" } else { "" };
                return Ok((ConcreteState { world: run.world, vector }, words + remark));
            }
            if !run.is_random() {
                break;
            }
        }
        Err(Abort::Diverged)
    }

    /// Logs a move's run. If that leaves a background task that is new in this context, the task is
    /// run for a while and logged too.
    fn log_run(
        &mut self,
        player_move: Move,
        visit: Visit,
        before: &ConcreteState,
        run: &MoveRun,
        vector: Option<&StateVector>,
    ) {
        let runner = self.runner;
        let step = || runner.words(player_move, &before.world, run);
        self.log.note(run, || Reproduction { visit, steps: vec![step()] });
        let Some(vector) = vector.filter(|vector| !self.encoder.context(vector).has_timers) else {
            return;
        };
        let mut is_new = false;
        for task in run.world.background() {
            is_new |= self.background_tasks_run.insert((vector[Slot::CONTEXT.0], task.routine));
        }
        if is_new {
            let steps = || vec![step(), format!("wait {BACKGROUND_SECONDS} seconds")];
            self.log.note(&runner.run_background(&run.world), || Reproduction {
                visit,
                steps: steps(),
            });
        }
    }
}
