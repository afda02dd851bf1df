//! The states that have been found, and the moves between them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::iter;
use std::num::NonZeroU32;

use hashbrown::HashTable;

use super::encoder::Fingerprint;

/// Uses a fingerprint as its own hash, since it is one already.
#[derive(Default)]
pub(super) struct IdentityHasher(u64);

impl Hasher for IdentityHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |all, &byte| all.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, fingerprint: u64) {
        self.0 = fingerprint;
    }
}

pub(super) type FingerprintMap<T> = HashMap<Fingerprint, T, BuildHasherDefault<IdentityHasher>>;
pub(super) type FingerprintSet = HashSet<Fingerprint, BuildHasherDefault<IdentityHasher>>;

/// A state: a class of worlds that agree on every puzzle fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StateId(u32);

/// A node of the search tree: a state, as reached by one path and so with that path's talk facts.
/// Visits are numbered breadth first, in order of their steps from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Visit(u32);

impl Visit {
    /// The game before its first tick.
    pub(super) const ORIGIN: Self = Self(0);
}

/// A transition. `effect` is an index into the rule cache, and gives the move too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: Visit,
    pub effect: u32,
    pub to: StateId,
}

/// An edge as it is stored: in a linked list of the edges that lead to the same state.
#[derive(Clone, Copy)]
struct InEdge {
    from: Visit,
    effect: u32,
    older: Option<InEdgeId>,
}

/// The index of an [`InEdge`] plus one, so that an `Option` of it takes no more room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InEdgeId(NonZeroU32);

impl InEdgeId {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

pub(super) struct StateGraph {
    /// Every state, hashed by its fingerprint.
    states: HashTable<StateId>,
    /// The fingerprint of each state.
    fingerprints: Vec<Fingerprint>,
    /// The head of each state's list of incoming edges.
    newest_in_edges: Vec<Option<InEdgeId>>,
    /// The edge that first led to each visit, which is its parent link in the search tree.
    visits: Vec<Edge>,
    in_edges: Vec<InEdge>,
    wins: Vec<StateId>,
}

/// For each state, the first move of a shortest way to win, if there is one.
pub(super) struct WinTable(Vec<Winnability>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Winnability {
    Lost,
    Won,
    /// The game can be won, and a shortest win begins with this effect's move.
    By {
        effect: u32,
    },
}

impl WinTable {
    pub(super) fn of(&self, state: StateId) -> Winnability {
        self.0[state.0 as usize]
    }

    pub(super) fn lost_states(&self) -> usize {
        self.0.iter().filter(|&&it| it == Winnability::Lost).count()
    }
}

impl StateGraph {
    pub(super) fn new() -> Self {
        // The origin has a state of its own, which no fingerprint leads to.
        let origin = Edge { from: Visit::ORIGIN, effect: 0, to: StateId(0) };
        let (states, in_edges, wins) = Default::default();
        let (fingerprints, newest_in_edges, visits) = (vec![0], vec![None], vec![origin]);
        Self { states, fingerprints, newest_in_edges, visits, in_edges, wins }
    }

    pub(super) fn state_count(&self) -> usize {
        self.states.len()
    }

    pub(super) fn visit_count(&self) -> usize {
        self.visits.len()
    }

    pub(super) fn find(&self, fingerprint: Fingerprint) -> Option<StateId> {
        self.states.find(fingerprint, |&state| self.fingerprint_of(state) == fingerprint).copied()
    }

    pub(super) fn fingerprint_of(&self, state: StateId) -> Fingerprint {
        self.fingerprints[state.0 as usize]
    }

    pub(super) fn edge_to(&self, visit: Visit) -> Edge {
        self.visits[visit.0 as usize]
    }

    /// Records a transition, and says whether the state that it leads to is new. An edge from a
    /// state to itself is not stored.
    pub(super) fn add_edge(
        &mut self,
        from: Visit,
        effect: u32,
        fingerprint: Fingerprint,
    ) -> (Edge, bool) {
        let known = self.find(fingerprint);
        let to = known.unwrap_or_else(|| self.add_state(fingerprint));
        if to != self.edge_to(from).to {
            let newest = &mut self.newest_in_edges[to.0 as usize];
            self.in_edges.push(InEdge { from, effect, older: *newest });
            *newest = NonZeroU32::new(self.in_edges.len() as u32).map(InEdgeId);
        }
        (Edge { from, effect, to }, known.is_none())
    }

    fn add_state(&mut self, fingerprint: Fingerprint) -> StateId {
        let state = StateId(self.fingerprints.len() as u32);
        self.fingerprints.push(fingerprint);
        self.newest_in_edges.push(None);
        self.states.insert_unique(fingerprint, state, |it| self.fingerprints[it.0 as usize]);
        state
    }

    pub(super) fn add_visit(&mut self, edge: Edge) -> Visit {
        self.visits.push(edge);
        Visit(self.visits.len() as u32 - 1)
    }

    pub(super) fn note_win(&mut self, state: StateId) {
        self.wins.push(state);
    }

    /// The edges into a state, the newest first.
    fn edges_into(&self, to: StateId) -> impl Iterator<Item = (InEdgeId, Edge)> {
        let newest = self.newest_in_edges[to.0 as usize];
        iter::successors(newest, |id| self.in_edges[id.index()].older).map(move |id| {
            let InEdge { from, effect, .. } = self.in_edges[id.index()];
            (id, Edge { from, effect, to })
        })
    }

    /// Finds the states that can reach a win, by a breadth-first search backward from the wins.
    pub(super) fn win_table(&self) -> WinTable {
        let mut win_table = vec![Winnability::Lost; self.fingerprints.len()];
        for win in &self.wins {
            win_table[win.0 as usize] = Winnability::Won;
        }
        let mut pending: VecDeque<_> = self.wins.iter().copied().collect();
        while let Some(state) = pending.pop_front() {
            let edges: Vec<_> = self.edges_into(state).collect();
            for (_, Edge { from, effect, .. }) in edges.into_iter().rev() {
                let from = self.edge_to(from).to;
                if let winnability @ Winnability::Lost = &mut win_table[from.0 as usize] {
                    *winnability = Winnability::By { effect };
                    pending.push_back(from);
                }
            }
        }
        WinTable(win_table)
    }

    /// The edges from a state that can be won to one that cannot, the nearest to the start first.
    pub(super) fn fatal_edges(&self, win_table: &WinTable) -> impl Iterator<Item = Edge> {
        let is_lost = |state| win_table.of(state) == Winnability::Lost;
        let lost_states =
            (0..self.fingerprints.len() as u32).map(StateId).filter(|&it| is_lost(it));
        let mut edges: Vec<_> = (lost_states.flat_map(|it| self.edges_into(it)))
            .filter(|(_, edge)| !is_lost(self.edge_to(edge.from).to))
            .collect();
        edges.sort_unstable_by_key(|&(id, _)| id);
        edges.into_iter().map(|(_, edge)| edge)
    }
}
