//! The states that have been found, and the moves between them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::iter;
use std::num::NonZeroU32;

use hashbrown::HashTable;

use super::encoder::Key;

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

/// An edge as it is kept: in a chain with the others that lead to the same state.
#[derive(Clone, Copy)]
struct Arrival {
    from: Visit,
    effect: u32,
    older: Option<Link>,
}

/// The number of an arrival, counted from one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link(NonZeroU32);

impl Link {
    fn place(self) -> usize {
        self.0.get() as usize - 1
    }
}

pub(super) struct Map {
    /// Hashed by their keys.
    states: HashTable<State>,
    /// By state.
    keys: Vec<Key>,
    /// By state.
    newest_arrivals: Vec<Option<Link>>,
    /// The edge by which each visit came about.
    visits: Vec<Edge>,
    arrivals: Vec<Arrival>,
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
        let (states, arrivals, wins) = Default::default();
        let (keys, newest_arrivals, visits) = (vec![0], vec![None], vec![origin]);
        Self { states, keys, newest_arrivals, visits, arrivals, wins }
    }

    pub(super) fn state_count(&self) -> usize {
        self.states.len()
    }

    pub(super) fn visit_count(&self) -> usize {
        self.visits.len()
    }

    pub(super) fn find(&self, key: Key) -> Option<State> {
        self.states.find(key, |&state| self.key_of(state) == key).copied()
    }

    pub(super) fn key_of(&self, state: State) -> Key {
        self.keys[state.0 as usize]
    }

    pub(super) fn way_to(&self, visit: Visit) -> Edge {
        self.visits[visit.0 as usize]
    }

    /// Notes a move, and says whether the state that it leads to is new.
    pub(super) fn join(&mut self, from: Visit, effect: u32, key: Key) -> (Edge, bool) {
        let known = self.find(key);
        let to = known.unwrap_or_else(|| self.add_state(key));
        if to != self.way_to(from).to {
            let newest = &mut self.newest_arrivals[to.0 as usize];
            self.arrivals.push(Arrival { from, effect, older: *newest });
            *newest = NonZeroU32::new(self.arrivals.len() as u32).map(Link);
        }
        (Edge { from, effect, to }, known.is_none())
    }

    fn add_state(&mut self, key: Key) -> State {
        let state = State(self.keys.len() as u32);
        self.keys.push(key);
        self.newest_arrivals.push(None);
        self.states.insert_unique(key, state, |it| self.keys[it.0 as usize]);
        state
    }

    pub(super) fn visit(&mut self, edge: Edge) -> Visit {
        self.visits.push(edge);
        Visit(self.visits.len() as u32 - 1)
    }

    pub(super) fn note_win(&mut self, state: State) {
        self.wins.push(state);
    }

    /// The edges into a state, the newest first.
    fn edges_into(&self, to: State) -> impl Iterator<Item = (Link, Edge)> {
        let newest = self.newest_arrivals[to.0 as usize];
        iter::successors(newest, |link| self.arrivals[link.place()].older).map(move |link| {
            let Arrival { from, effect, .. } = self.arrivals[link.place()];
            (link, Edge { from, effect, to })
        })
    }

    /// Works back from the wins.
    pub(super) fn prospects(&self) -> Prospects {
        let mut prospects = vec![Prospect::Lost; self.keys.len()];
        for win in &self.wins {
            prospects[win.0 as usize] = Prospect::Won;
        }
        let mut pending: VecDeque<_> = self.wins.iter().copied().collect();
        while let Some(state) = pending.pop_front() {
            let edges: Vec<_> = self.edges_into(state).collect();
            for (_, Edge { from, effect, .. }) in edges.into_iter().rev() {
                let from = self.way_to(from).to;
                if let prospect @ Prospect::Lost = &mut prospects[from.0 as usize] {
                    *prospect = Prospect::By { effect };
                    pending.push_back(from);
                }
            }
        }
        Prospects(prospects)
    }

    /// The moves after which a game that could be won no longer can, the soonest first.
    pub(super) fn fatal_edges(&self, prospects: &Prospects) -> impl Iterator<Item = Edge> {
        let is_lost = |state| prospects.of(state) == Prospect::Lost;
        let lost_states = (0..self.keys.len() as u32).map(State).filter(|&it| is_lost(it));
        let mut edges: Vec<_> = (lost_states.flat_map(|it| self.edges_into(it)))
            .filter(|(_, edge)| !is_lost(self.way_to(edge.from).to))
            .collect();
        edges.sort_unstable_by_key(|&(link, _)| link);
        edges.into_iter().map(|(_, edge)| edge)
    }
}
