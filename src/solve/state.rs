//! A state of the story, as small numbers.

use std::collections::BTreeMap;

/// The facts about one thing, variable, room, caption or choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Slot(pub usize);

/// One of a slot's values, numbered as they are met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Code(pub u32);

impl Code {
    /// The value that a slot has in a new game.
    pub(super) const FIRST: Self = Self(0);
}

/// All that is no slot: the room, the player, any dialogue, and the tasks that matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ContextId(pub usize);

impl ContextId {
    /// The game before its first tick.
    pub(super) const ORIGIN: Self = Self(0);
}

/// A value for each of some slots.
pub(super) type Assignment = Vec<(Slot, Code)>;

/// A value for every slot. Only those that are not the first are listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Values(BTreeMap<Slot, Code>);

impl Values {
    pub(super) fn of(&self, slot: Slot) -> Code {
        self.0.get(&slot).copied().unwrap_or(Code::FIRST)
    }

    pub(super) fn set(&mut self, slot: Slot, code: Code) {
        if code == Code::FIRST {
            self.0.remove(&slot);
        } else {
            self.0.insert(slot, code);
        }
    }

    pub(super) fn changed(&self) -> impl Iterator<Item = (Slot, Code)> {
        self.0.iter().map(|(&slot, &code)| (slot, code))
    }

    pub(super) fn among(&self, slots: impl IntoIterator<Item = Slot>) -> Assignment {
        slots.into_iter().map(|slot| (slot, self.of(slot))).collect()
    }

    /// The slots whose values are not those in `other`.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Slot> + 'a {
        let ours = self.0.keys().filter(|&&slot| self.of(slot) != other.of(slot));
        ours.chain(other.0.keys().filter(|slot| !self.0.contains_key(slot))).copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub context: ContextId,
    pub values: Values,
}

impl State {
    pub(super) fn origin() -> Self {
        Self { context: ContextId::ORIGIN, values: Values::default() }
    }

    pub(super) fn with(&self, context: ContextId, assignment: &Assignment) -> Self {
        let mut values = self.values.clone();
        for &(slot, code) in assignment {
            values.set(slot, code);
        }
        Self { context, values }
    }
}
