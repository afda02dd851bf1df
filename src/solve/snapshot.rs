//! The worlds that moves start from.

use std::cell::OnceCell;
use std::rc::Rc;

use rheum_engine::world::World;
use rheum_engine::world::tools::FactHash;

/// A world in which it is the player's turn, and what `retry` would go back to.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub world: World,
    pub checkpoint: Option<Rc<Checkpoint>>,
    /// Whether the world has been put together for a state, and its dialogue has yet to make the
    /// offers that go with that.
    pub has_offers_of_sample: bool,
}

pub(super) struct Checkpoint {
    pub world: World,
    pub digest: OnceCell<FactHash>,
}

impl Snapshot {
    pub(super) fn of(world: World) -> Self {
        Self { world, checkpoint: None, has_offers_of_sample: false }
    }
}
