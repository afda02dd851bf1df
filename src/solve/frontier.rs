//! The visits that are yet to be gone on from.
//!
//! The rows of a whole layer would take more memory than all the rest of a search. So each is worked
//! out when its turn comes, from an earlier row and the effects on the way from there.

use std::rc::Rc;

use super::encoder::{Atom, Row, StateEncoder};
use super::graph::{Map, Visit};
use super::rules::Rulebook;

/// Stories that are longer than this are seldom wide.
const MAX_STEPS_FROM_A_LANDMARK: usize = 64;

/// A visit whose row is kept.
struct Landmark {
    visit: Visit,
    row: Row,
}

pub(super) struct Waiting {
    pub setting: Atom,
    visit: Visit,
    landmark: Rc<Landmark>,
}

/// A visit whose turn has come.
pub(super) struct Member {
    pub visit: Visit,
    pub row: Row,
    landmark: Rc<Landmark>,
}

impl Member {
    pub(super) fn at_landmark(visit: Visit, row: Row) -> Self {
        Self { visit, landmark: Rc::new(Landmark { visit, row: row.clone() }), row }
    }

    /// A visit that is one move on from this.
    pub(super) fn leading_to(&self, visit: Visit, setting: Atom) -> Waiting {
        Waiting { setting, visit, landmark: self.landmark.clone() }
    }
}

impl Waiting {
    pub(super) fn take_turn(&self, map: &Map, rules: &Rulebook, ledger: &StateEncoder) -> Member {
        let (mut effects, mut visit) = (Vec::new(), self.visit);
        while visit != self.landmark.visit {
            let edge = map.way_to(visit);
            effects.push(edge.effect);
            visit = edge.from;
        }
        let mut row = self.landmark.row.clone();
        for &atom in effects.iter().rev().flat_map(|&it| &rules.effect(it).changes) {
            row[ledger.meaning(atom).slot.0] = atom;
        }
        if effects.len() < MAX_STEPS_FROM_A_LANDMARK {
            Member { visit: self.visit, row, landmark: self.landmark.clone() }
        } else {
            Member::at_landmark(self.visit, row)
        }
    }
}
