//! Follows known edges from some states, forward or backward, and remembers how each state was reached.

use std::collections::VecDeque;
use std::rc::Rc;

use super::rules::Edge;
use super::sets::{Set, Sets};
use super::state::{ContextId, State};

/// The most nodes that are gone through for the sake of shortest ways. A set of the states that lie so
/// many steps away has a far larger diagram than a set of all that can be reached.
const MAX_BREADTH_FIRST_WORK: usize = 20_000_000;

#[derive(Clone, Copy)]
pub(super) enum Direction<'a> {
    Forward,
    /// Backward, and only among these states of each context.
    Backward(&'a [Set]),
}

/// A context's set just after an edge had added to it.
struct Step {
    states: Set,
    edge: Option<Rc<Edge>>,
    /// How many steps had been made before, in any context.
    time: usize,
}

pub(super) struct Sweep {
    /// The states that have been reached in each context.
    pub states: Vec<Set>,
    steps: Vec<Vec<Step>>,
    time: usize,
    /// Whether each way that it gives has the fewest edges.
    pub is_shortest: bool,
}

impl Direction<'_> {
    fn ends(self, edge: &Edge) -> (ContextId, ContextId) {
        if matches!(self, Self::Forward) { (edge.from, edge.to) } else { (edge.to, edge.from) }
    }

    fn image(self, sets: &mut Sets, edge: &Edge, states: &Set) -> Set {
        let Self::Backward(among) = self else {
            return sets.image(states, &edge.before, &edge.after);
        };
        let image = sets.image(states, &edge.after, &edge.before);
        sets.intersection(&image, &among[edge.from.0])
    }
}

impl Sweep {
    fn from(seeds: &[Set]) -> Self {
        let steps =
            seeds.iter().map(|it| vec![Step { states: it.clone(), edge: None, time: 0 }]).collect();
        Self { states: seeds.into(), steps, time: 0, is_shortest: false }
    }

    /// A sweep with the shortest ways, if those are not too much work.
    pub(super) fn shortest(
        sets: &mut Sets,
        edges: &[Rc<Edge>],
        direction: Direction,
        seeds: &[Set],
    ) -> Self {
        let (mut sweep, mut layer, limit) =
            (Self::from(seeds), seeds.to_vec(), sets.work + MAX_BREADTH_FIRST_WORK);
        while layer.iter().any(|it| !it.is_empty()) {
            let earlier = sweep.states.clone();
            sets.work += edges.len() + earlier.len();
            for edge in edges {
                let (from, to) = direction.ends(edge);
                let image = direction.image(sets, edge, &layer[from.0]);
                sweep.add(sets, to, &image, edge);
                if sets.work > limit {
                    return Self::any(sets, edges, direction, seeds);
                }
            }
            layer = sweep
                .states
                .iter()
                .zip(&earlier)
                .map(|(now, then)| sets.difference(now, then))
                .collect();
        }
        Self { is_shortest: true, ..sweep }
    }

    /// A sweep in the order that keeps the diagrams small.
    pub(super) fn any(
        sets: &mut Sets,
        edges: &[Rc<Edge>],
        direction: Direction,
        seeds: &[Set],
    ) -> Self {
        let (mut sweep, mut doors) = (Self::from(seeds), vec![Vec::new(); seeds.len()]);
        for edge in edges.iter().filter(|it| it.keeps_values() && sets.are_fixed(&it.before)) {
            doors[direction.ends(edge).0.0].push(edge);
        }
        // Edges were learned in nearly the order in which a game is played.
        let mut edges: Vec<_> = edges.iter().map(|it| (it, sets.empty.clone())).collect();
        if matches!(direction, Direction::Backward(_)) {
            edges.reverse();
        }
        loop {
            let start = sweep.time;
            for (edge, followed) in &mut edges {
                let from = direction.ends(edge).0;
                if std::mem::replace(followed, sweep.states[from.0].clone()).is(followed) {
                    continue;
                }
                let mut pending = VecDeque::from([*edge]);
                while let Some(edge) = pending.pop_front() {
                    let (from, to) = direction.ends(edge);
                    let image = direction.image(sets, edge, &sweep.states[from.0]);
                    if sweep.add(sets, to, &image, edge) {
                        pending.extend(&doors[to.0]);
                    }
                }
            }
            if sweep.time == start {
                return sweep;
            }
        }
    }

    fn add(&mut self, sets: &mut Sets, context: ContextId, states: &Set, edge: &Rc<Edge>) -> bool {
        let grown = sets.union(&self.states[context.0], states);
        let is_new = !grown.is(&self.states[context.0]);
        if is_new {
            self.time += 1;
            self.steps[context.0].push(Step {
                states: grown.clone(),
                edge: Some(edge.clone()),
                time: self.time,
            });
            self.states[context.0] = grown;
        }
        is_new
    }

    pub(super) fn contains(&self, sets: &Sets, state: &State) -> bool {
        self.states.get(state.context.0).is_some_and(|it| sets.contains(it, &state.values))
    }

    /// The edge by which a state was first reached. `None` for a seed, or a state that was not.
    pub(super) fn edge_at(&self, sets: &Sets, state: &State) -> Option<Rc<Edge>> {
        let steps = self.steps.get(state.context.0)?;
        steps
            .get(steps.partition_point(|it| !sets.contains(&it.states, &state.values)))?
            .edge
            .clone()
    }

    /// The first of some states of a context to have been reached, and when.
    pub(super) fn earliest(
        &self,
        sets: &mut Sets,
        context: ContextId,
        among: &Set,
    ) -> Option<(usize, State)> {
        let steps = &self.steps[context.0];
        let step = steps
            .get(steps.partition_point(|it| sets.intersection(among, &it.states).is_empty()))?;
        let found = sets.intersection(among, &step.states);
        Some((step.time, State { context, values: sets.member(&found)? }))
    }

    /// For a forward sweep: the edges from a seed to a state, each with the state that it leads to.
    pub(super) fn way_to(&self, sets: &Sets, state: &State) -> Vec<(Rc<Edge>, State)> {
        let (mut way, mut state) = (Vec::new(), state.clone());
        while let Some(edge) = self.edge_at(sets, &state) {
            let earlier = state.with(edge.from, &edge.before);
            way.push((edge, std::mem::replace(&mut state, earlier)));
        }
        way.reverse();
        way
    }
}
