//! Decides whether a state that has been met before is worth another visit for the sake of talk.
//!
//! It is if the facts of some topic have values together that they have not had in this setting.

use std::collections::BTreeSet;

use super::encoder::{Atom, Key, Slot, StateEncoder};
use super::graph::KeySet;
use rheum_script::Dependencies;

pub(super) struct Novelty {
    topics: Vec<Vec<Slot>>,
    /// By slot, the topics that have it.
    concerned: Vec<Vec<usize>>,
    /// By topic.
    seen: Vec<KeySet>,
}

impl Novelty {
    pub(super) fn new(influence: &Dependencies, ledger: &StateEncoder) -> Self {
        let all: BTreeSet<BTreeSet<_>> = (influence.topics.iter())
            .map(|facts| facts.iter().filter_map(|it| ledger.slot_of(it)).chain([Slot::SETTING]))
            .map(Iterator::collect)
            .collect();
        let widest =
            all.iter().filter(|it| !all.iter().any(|other| other != *it && it.is_subset(other)));
        let topics: Vec<Vec<_>> = widest.map(|it| it.iter().copied().collect()).collect();
        let having = |slot| (0..topics.len()).filter(|&it| topics[it].contains(&slot)).collect();
        Self {
            concerned: ledger.slots().map(having).collect(),
            seen: topics.iter().map(|_| KeySet::default()).collect(),
            topics,
        }
    }

    /// Notes the state that `changes` make of `row`, and says whether anything in it was new.
    pub(super) fn note(&mut self, row: &[Atom], changes: &[Atom], ledger: &StateEncoder) -> bool {
        let mut is_new = false;
        for &change in changes {
            for &topic in &self.concerned[ledger.meaning(change).slot.0] {
                let key = key_of(&self.topics[topic], row, changes, ledger);
                is_new |= self.seen[topic].insert(key);
            }
        }
        is_new
    }
}

fn key_of(topic: &[Slot], row: &[Atom], changes: &[Atom], ledger: &StateEncoder) -> Key {
    let mut key = 0;
    for slot in topic {
        let mut meaning = ledger.meaning(row[slot.0]);
        for &change in changes {
            let newer = ledger.meaning(change);
            if newer.slot.0 == slot.0 {
                meaning = newer;
            }
        }
        key ^= meaning.key;
    }
    key
}
