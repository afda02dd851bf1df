//! The frontier of the search: the visits that have yet to be expanded.
//!
//! The vectors of a whole layer would take more memory than all the rest of a search. So each is
//! rebuilt when it is expanded, from an ancestor's vector and the effects on the path from there.

use std::rc::Rc;

use super::encoder::{StateEncoder, StateVector, ValueId};
use super::graph::{StateGraph, Visit};
use super::rules::RuleCache;

/// The most effects to apply in rebuilding a vector. A search that goes deeper than this seldom has
/// wide layers, so further checkpoints cost little memory.
const MAX_STEPS_FROM_CHECKPOINT: usize = 64;

/// A visit whose vector is stored, for its descendants to be rebuilt from.
struct Checkpoint {
    visit: Visit,
    vector: StateVector,
}

/// A visit in the frontier, with no vector. Its context is kept for sorting it into a batch.
pub(super) struct QueuedVisit {
    pub context: ValueId,
    visit: Visit,
    checkpoint: Rc<Checkpoint>,
}

/// A visit that is being expanded, with its vector.
pub(super) struct OpenVisit {
    pub visit: Visit,
    pub vector: StateVector,
    checkpoint: Rc<Checkpoint>,
}

impl OpenVisit {
    pub(super) fn at_checkpoint(visit: Visit, vector: StateVector) -> Self {
        Self { visit, checkpoint: Rc::new(Checkpoint { visit, vector: vector.clone() }), vector }
    }

    /// The frontier's entry for `visit`, which is one move on from this visit.
    pub(super) fn successor(&self, visit: Visit, context: ValueId) -> QueuedVisit {
        QueuedVisit { context, visit, checkpoint: self.checkpoint.clone() }
    }
}

impl QueuedVisit {
    /// Rebuilds the visit's vector from its checkpoint.
    pub(super) fn open(
        &self,
        graph: &StateGraph,
        rules: &RuleCache,
        encoder: &StateEncoder,
    ) -> OpenVisit {
        let (mut effects, mut visit) = (Vec::new(), self.visit);
        while visit != self.checkpoint.visit {
            let edge = graph.edge_to(visit);
            effects.push(edge.effect);
            visit = edge.from;
        }
        let mut vector = self.checkpoint.vector.clone();
        for &value in effects.iter().rev().flat_map(|&it| &rules.effect(it).changes) {
            vector[encoder.info(value).slot.0] = value;
        }
        if effects.len() < MAX_STEPS_FROM_CHECKPOINT {
            OpenVisit { visit: self.visit, vector, checkpoint: self.checkpoint.clone() }
        } else {
            OpenVisit::at_checkpoint(self.visit, vector)
        }
    }
}
