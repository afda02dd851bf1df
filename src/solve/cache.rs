//! A bounded cache of real worlds, so that a replay seldom has to begin at the start of the game.

use std::collections::HashMap;
use std::rc::Rc;

use super::encoder::StateEncoder;
use super::graph::Visit;
use super::runner::ConcreteState;
use rheum_engine::world::World;

/// The most worlds to cache. One of the demo takes about 12 kB.
const MAX_KEPT: usize = 500;

/// The worlds of recently replayed visits. They are kept in two generations, and the older is
/// dropped whole when the newer fills.
pub(super) struct WorldCache {
    origin: Rc<ConcreteState>,
    newer: HashMap<Visit, Rc<ConcreteState>>,
    older: HashMap<Visit, Rc<ConcreteState>>,
}

impl WorldCache {
    pub(super) fn new(world: World, encoder: &mut StateEncoder) -> Self {
        let origin = Rc::new(ConcreteState { vector: encoder.read(&world), world });
        Self { origin, newer: HashMap::new(), older: HashMap::new() }
    }

    pub(super) fn get(&self, visit: Visit) -> Option<Rc<ConcreteState>> {
        let kept = self.newer.get(&visit).or_else(|| self.older.get(&visit));
        kept.or((visit == Visit::ORIGIN).then_some(&self.origin)).cloned()
    }

    pub(super) fn keep(&mut self, visit: Visit, concrete: Rc<ConcreteState>) {
        if self.newer.len() >= MAX_KEPT / 2 {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(visit, concrete);
    }
}
