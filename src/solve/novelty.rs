//! Novelty pruning: decides whether a known state is worth visiting again with other talk facts.
//!
//! A *topic* is a set of facts that together decide whether some line is said. A visit is novel if
//! it gives a topic a combination of values that the topic has not had in this context. That
//! reaches the lines without searching the product of all the talk facts.

use std::collections::BTreeSet;

use super::encoder::{Fingerprint, Slot, StateEncoder, ValueId};
use super::graph::FingerprintSet;
use rheum_script::Dependencies;

pub(super) struct Novelty {
    /// The slots of each topic that is not a subset of another.
    topics: Vec<Vec<Slot>>,
    /// For each slot, the indices of the topics that include it.
    topics_by_slot: Vec<Vec<usize>>,
    /// For each topic, the combinations of values that it has had.
    seen: Vec<FingerprintSet>,
}

impl Novelty {
    pub(super) fn new(dependencies: &Dependencies, encoder: &StateEncoder) -> Self {
        let all: BTreeSet<BTreeSet<_>> = (dependencies.topics.iter())
            .map(|facts| facts.iter().filter_map(|it| encoder.slot_of(it)).chain([Slot::CONTEXT]))
            .map(Iterator::collect)
            .collect();
        let widest =
            all.iter().filter(|it| !all.iter().any(|other| other != *it && it.is_subset(other)));
        let topics: Vec<Vec<_>> = widest.map(|it| it.iter().copied().collect()).collect();
        let having = |slot| (0..topics.len()).filter(|&it| topics[it].contains(&slot)).collect();
        Self {
            topics_by_slot: encoder.slots().map(having).collect(),
            seen: topics.iter().map(|_| FingerprintSet::default()).collect(),
            topics,
        }
    }

    /// Records the vector that results from applying `changes` to `vector`, and says whether it is
    /// novel.
    pub(super) fn note(
        &mut self,
        vector: &[ValueId],
        changes: &[ValueId],
        encoder: &StateEncoder,
    ) -> bool {
        let mut is_new = false;
        for &change in changes {
            for &topic in &self.topics_by_slot[encoder.info(change).slot.0] {
                let fingerprint = fingerprint_of(&self.topics[topic], vector, changes, encoder);
                is_new |= self.seen[topic].insert(fingerprint);
            }
        }
        is_new
    }
}

fn fingerprint_of(
    topic: &[Slot],
    vector: &[ValueId],
    changes: &[ValueId],
    encoder: &StateEncoder,
) -> Fingerprint {
    let mut fingerprint = 0;
    for slot in topic {
        let mut info = encoder.info(vector[slot.0]);
        for &change in changes {
            let newer = encoder.info(change);
            if newer.slot.0 == slot.0 {
                info = newer;
            }
        }
        fingerprint ^= info.fingerprint;
    }
    fingerprint
}
