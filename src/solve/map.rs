//! The states that have been found, and the moves between them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};

use super::ledger::Key;

/// A key is a digest already.
#[derive(Default)]
pub(super) struct AsItIs(u64);

impl Hasher for AsItIs {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |all, &byte| all.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

pub(super) type KeyMap<T> = HashMap<Key, T, BuildHasherDefault<AsItIs>>;
pub(super) type KeySet = HashSet<Key, BuildHasherDefault<AsItIs>>;

/// All the ways for the story to be that no puzzle can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State(u32);

/// One way of coming to a state. Visits are numbered in order of their steps from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Visit(u32);

impl Visit {
    /// The game before its first tick.
    pub(super) const ORIGIN: Self = Self(0);
}

/// A move with one of its effects, by its place in the rulebook.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: Visit,
    pub effect: u32,
    pub to: State,
}

pub(super) struct Map {
    states: KeyMap<State>,
    keys: Vec<Key>,
    /// The edge by which each visit came about.
    visits: Vec<Edge>,
    edges: Vec<Edge>,
    wins: Vec<State>,
}

/// For each state, the first move of a shortest way to win, if there is one.
pub(super) struct Prospects(Vec<Prospect>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Prospect {
    Lost,
    Won,
    By { effect: u32 },
}

impl Prospects {
    pub(super) fn of(&self, state: State) -> Prospect {
        self.0[state.0 as usize]
    }

    pub(super) fn lost_states(&self) -> usize {
        self.0.iter().filter(|&&it| it == Prospect::Lost).count()
    }
}

impl Map {
    pub(super) fn new() -> Self {
        // The origin has a state of its own, which no key leads to.
        let origin = Edge { from: Visit::ORIGIN, effect: 0, to: State(0) };
        let (states, edges, wins) = Default::default();
        Self { states, keys: vec![0], visits: vec![origin], edges, wins }
    }

    pub(super) fn state_count(&self) -> usize {
        self.states.len()
    }

    pub(super) fn visit_count(&self) -> usize {
        self.visits.len()
    }

    pub(super) fn find(&self, key: Key) -> Option<State> {
        self.states.get(&key).copied()
    }

    pub(super) fn key_of(&self, state: State) -> Key {
        self.keys[state.0 as usize]
    }

    pub(super) fn way_to(&self, visit: Visit) -> Edge {
        self.visits[visit.0 as usize]
    }

    /// Notes a move, and says whether the state that it leads to is new.
    pub(super) fn join(&mut self, from: Visit, effect: u32, key: Key) -> (Edge, bool) {
        let next = State(self.keys.len() as u32);
        let to = *self.states.entry(key).or_insert(next);
        if to == next {
            self.keys.push(key);
        }
        let edge = Edge { from, effect, to };
        if to != self.way_to(from).to {
            self.edges.push(edge);
        }
        (edge, to == next)
    }

    pub(super) fn visit(&mut self, edge: Edge) -> Visit {
        self.visits.push(edge);
        Visit(self.visits.len() as u32 - 1)
    }

    pub(super) fn note_win(&mut self, state: State) {
        self.wins.push(state);
    }

    /// Works back from the wins.
    pub(super) fn prospects(&self) -> Prospects {
        // The edges into each state are chained together, the oldest first.
        let (mut first, mut next) = (vec![None; self.keys.len()], vec![None; self.edges.len()]);
        for (place, edge) in self.edges.iter().enumerate().rev() {
            next[place] = first[edge.to.0 as usize].replace(place as u32);
        }
        let mut prospects = vec![Prospect::Lost; self.keys.len()];
        for win in &self.wins {
            prospects[win.0 as usize] = Prospect::Won;
        }
        let mut pending: VecDeque<_> = self.wins.iter().copied().collect();
        while let Some(state) = pending.pop_front() {
            let mut into = first[state.0 as usize];
            while let Some(place) = into {
                let Edge { from, effect, .. } = self.edges[place as usize];
                let from = self.way_to(from).to;
                if let prospect @ Prospect::Lost = &mut prospects[from.0 as usize] {
                    *prospect = Prospect::By { effect };
                    pending.push_back(from);
                }
                into = next[place as usize];
            }
        }
        Prospects(prospects)
    }

    /// The moves after which a game that could be won no longer can, the soonest first.
    pub(super) fn fatal_edges(&self, prospects: &Prospects) -> impl Iterator<Item = Edge> {
        self.edges.iter().copied().filter(|edge| {
            prospects.of(edge.to) == Prospect::Lost
                && prospects.of(self.way_to(edge.from).to) != Prospect::Lost
        })
    }
}
