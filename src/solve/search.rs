//! Finds every state that can be reached, and learns the rules on the way.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::rc::Rc;

use strum::VariantArray;

use super::encoder::Encoder;
use super::log::PlayLog;
use super::model::Model;
use super::moves::{Move, MoveTable, Tier};
use super::progress::{Progress, Stop};
use super::rules::{Edge, Rules};
use super::sets::{Set, Sets};
use super::state::{ContextId, State};
use rheum_engine::game::RoutineId;
use rheum_script::{Doubt, Precision};

/// With more timers than this at once, the search goes no further. A script that the player can start
/// again and again would otherwise give states without end.
const MAX_TIMERS: usize = 3;

/// What is known of one context.
#[derive(Clone)]
struct Node {
    reached: Set,
    /// For each tier, the states whose moves have been tried, and whether the context is queued.
    expanded: [(Set, bool); 3],
    /// The edges from here that keep the values, by which whole sets are shared.
    doors: Vec<Rc<Edge>>,
}

pub(super) struct Search<'a> {
    pub model: &'a Model<'a>,
    pub table: MoveTable<'a>,
    pub encoder: Encoder<'a>,
    pub sets: Sets,
    pub rules: Rules,
    pub log: PlayLog,
    /// What the search has met and does not model.
    pub doubts: BTreeSet<Doubt>,
    pub moves_played: usize,
    /// The most work to do.
    pub limit: usize,
    pub progress: &'a dyn Fn(Progress),
    /// The moves that have been heard, and would say the same anywhere.
    pub heard: HashSet<Move>,
    /// The routines that have run in a race that was won.
    pub raced: BTreeSet<RoutineId>,
    nodes: Vec<Node>,
    queues: [VecDeque<ContextId>; 3],
}

impl<'a> Search<'a> {
    pub(super) fn new(model: &'a Model<'a>, limit: usize, progress: &'a dyn Fn(Progress)) -> Self {
        let (rules, log, heard, raced, nodes, queues) = Default::default();
        let (table, encoder, doubts) =
            (MoveTable::new(model), Encoder::new(model), model.cone.doubts.clone());
        let sets = Sets::new();
        let mut search = Self {
            model,
            table,
            encoder,
            sets,
            rules,
            log,
            doubts,
            moves_played: 0,
            limit,
            progress,
            heard,
            raced,
            nodes,
            queues,
        };
        search.begin();
        search
    }

    /// Forgets what has been reached, and keeps the rules.
    fn begin(&mut self) {
        (self.nodes, self.queues) = Default::default();
        self.reach(ContextId::ORIGIN, &self.sets.first.clone());
    }

    /// The states that have been reached in each context.
    pub(super) fn reached(&self) -> Vec<Set> {
        let mut reached: Vec<_> = self.nodes.iter().map(|node| node.reached.clone()).collect();
        reached.resize(self.encoder.contexts.len(), self.sets.empty.clone());
        reached
    }

    /// Goes on until no move of the tiers up to `last` leads anywhere new, and says whether that was
    /// within the limits. Fails with the precision that is needed, if it lacks some.
    pub(super) fn complete(&mut self, last: Tier) -> Result<bool, Precision> {
        match self.run(last) {
            Ok(()) => Ok(true),
            Err(Stop::Limit) => Ok(false),
            Err(Stop::Refine(precision)) => Err(precision),
        }
    }

    fn run(&mut self, last: Tier) -> Result<(), Stop> {
        loop {
            let mut tiers = Tier::VARIANTS.iter().filter(|&&tier| tier <= last);
            let Some((tier, context)) =
                tiers.find_map(|&tier| Some((tier, self.queues[tier as usize].pop_front()?)))
            else {
                return Ok(());
            };
            self.expand(context, tier)?;
            let mut is_stale = false;
            for (room, slot, area) in std::mem::take(&mut self.encoder.footprints.fresh) {
                // The pixels that are worth clicking depend on the footprints too.
                let has_new_pixels = !self.model.cone.mouse_listeners.is_empty()
                    || !self.model.precision.placed.is_empty();
                is_stale |= self.rules.drop_blind_to(&room, slot, area) || has_new_pixels;
            }
            if is_stale {
                self.begin();
            }
        }
    }

    fn expand(&mut self, id: ContextId, tier: Tier) -> Result<(), Stop> {
        let node = &mut self.nodes[id.0];
        let (earlier, _) =
            std::mem::replace(&mut node.expanded[tier as usize], (node.reached.clone(), false));
        let (fresh, context) =
            (self.sets.difference(&node.reached, &earlier), self.encoder.context(id));
        if let Some(timer) = context.timers.get(MAX_TIMERS) {
            let what = format!("more than {MAX_TIMERS} timers can run at once, and this is one");
            self.doubts.insert(self.model.doubt(Some(timer.line), what));
            return Ok(());
        }
        for (player_move, needs) in self.table.candidates(context, tier, &self.encoder) {
            if !self.heard.contains(&player_move) {
                let enabled = needs
                    .iter()
                    .fold(fresh.clone(), |set, (slot, codes)| self.sets.having(&set, *slot, codes));
                self.apply(&player_move, id, enabled)?;
            }
        }
        Ok(())
    }

    /// Makes a move in every state of a set, one rule at a time.
    fn apply(
        &mut self,
        player_move: &Move,
        context: ContextId,
        mut states: Set,
    ) -> Result<(), Stop> {
        while let Some(values) = self.sets.member(&states) {
            self.check_limits()?;
            let state = State { context, values };
            let rule = match self.rules.find(player_move, &state) {
                Some(rule) => rule,
                None => self.learn(player_move, &state)?,
            };
            for edge in &rule.edges {
                if self.is_door(edge) {
                    let doors = &mut self.nodes[context.0].doors;
                    doors
                        .extend(doors.iter().all(|it| !Rc::ptr_eq(it, edge)).then(|| edge.clone()));
                    self.reach(edge.to, &self.nodes[context.0].reached.clone());
                } else {
                    let image = self.sets.image(&states, &edge.before, &edge.after);
                    self.reach(edge.to, &image);
                }
            }
            states = self.sets.without(&states, &rule.guard);
        }
        Ok(())
    }

    /// Whether an edge takes every state of its context to another, with the same values. A move that
    /// needs a thing has that thing's slot in its guard, so such an edge is open in every state.
    fn is_door(&self, edge: &Edge) -> bool {
        edge.keeps_values() && self.sets.are_fixed(&edge.before)
    }

    /// Adds states to a context, and at once to all that its doors lead to. The sets then stay
    /// products of each puzzle's steps, which have small diagrams.
    fn reach(&mut self, context: ContextId, states: &Set) {
        let mut pending = VecDeque::from([(context, states.clone())]);
        while let Some((context, states)) = pending.pop_front() {
            let empty = self.sets.empty.clone();
            let blank = Node {
                expanded: [(); 3].map(|()| (empty.clone(), false)),
                reached: empty,
                doors: Vec::new(),
            };
            self.nodes.resize(self.nodes.len().max(context.0 + 1), blank);
            let grown = self.sets.union(&self.nodes[context.0].reached, &states);
            if grown.is(&self.nodes[context.0].reached) {
                continue;
            }
            let doors = self.nodes[context.0].doors.iter().filter(|it| self.is_door(it));
            pending.extend(doors.map(|door| (door.to, grown.clone())));
            let node = &mut self.nodes[context.0];
            node.reached = grown;
            for ((_, is_queued), queue) in node.expanded.iter_mut().zip(&mut self.queues) {
                queue.extend((!std::mem::replace(is_queued, true)).then_some(context));
            }
        }
    }
}
