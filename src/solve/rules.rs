//! The learned transition relation: what each move was seen to do, and under which conditions.

use std::collections::HashMap;
use std::ops::Range;

use super::batch::{Batch, StateMask};
use super::encoder::{Slot, ValueId};
use super::moves::Move;

/// One way in which a move changes a state.
pub(super) struct Effect {
    pub player_move: Move,
    /// The new values. Each replaces the value in its own slot.
    pub changes: Vec<ValueId>,
    /// Whether the move has other outcomes too, depending on random numbers.
    pub is_random: bool,
}

/// Indices into [`RuleCache::effects`]. The range is empty for a move that changes nothing.
pub(super) type Effects = Range<u32>;

/// The rules for one move in one context, as a trie whose edges are conditions: that a slot has a
/// value.
#[derive(Default)]
struct Tree {
    /// What the move does if all the conditions on the path to this node hold.
    effects: Option<Effects>,
    /// The subtrees for each slot that is tested next, sorted by value.
    branches: Vec<(Slot, Vec<(ValueId, Tree)>)>,
}

impl Tree {
    /// Adds to `found` each rule that matches states in `mask`, and returns the states that no rule
    /// matches.
    fn look_up(
        &self,
        batch: &Batch,
        mut mask: StateMask,
        found: &mut Vec<(Effects, StateMask)>,
    ) -> StateMask {
        if let Some(effects) = &self.effects {
            if effects.start < effects.end {
                found.push((effects.clone(), mask));
            }
            return 0;
        }
        for (slot, trees) in &self.branches {
            for (value, having) in batch.states_by_value(*slot) {
                if mask & having != 0
                    && let Ok(index) = trees.binary_search_by_key(value, |it| it.0)
                {
                    let tree = &trees[index].1;
                    mask = mask & !having | tree.look_up(batch, mask & having, found);
                }
            }
        }
        mask
    }

    /// The subtree for a condition, which is added if it is missing. Most nodes never get a second
    /// branch, so no spare capacity is reserved.
    fn branch(&mut self, slot: Slot, value: ValueId) -> &mut Self {
        let index = self.branches.iter().position(|(it, _)| *it == slot).unwrap_or_else(|| {
            self.branches.reserve_exact(1);
            self.branches.push((slot, Vec::new()));
            self.branches.len() - 1
        });
        let trees = &mut self.branches[index].1;
        let index = trees.binary_search_by_key(&value, |it| it.0).unwrap_or_else(|index| {
            trees.reserve_exact(1);
            trees.insert(index, (value, Self::default()));
            index
        });
        &mut trees[index].1
    }
}

#[derive(Default)]
pub(super) struct RuleCache {
    trees: HashMap<(ValueId, Move), Tree>,
    effects: Vec<Effect>,
}

impl RuleCache {
    pub(super) fn effect(&self, index: u32) -> &Effect {
        &self.effects[index as usize]
    }

    pub(super) fn keep(&mut self, effects: impl Iterator<Item = Effect>) -> Effects {
        let start = self.effects.len() as u32;
        self.effects.extend(effects);
        start..self.effects.len() as u32
    }

    /// Adds the rule that `player_move` has `effects` in every state that agrees with `vector` on
    /// the context and on `slots`.
    pub(super) fn add(
        &mut self,
        player_move: Move,
        vector: &[ValueId],
        slots: impl IntoIterator<Item = Slot>,
        effects: Effects,
    ) {
        let root = self.trees.entry((vector[Slot::CONTEXT.0], player_move)).or_default();
        let conditions = slots.into_iter().filter(|&slot| slot != Slot::CONTEXT);
        conditions.fold(root, |tree, slot| tree.branch(slot, vector[slot.0])).effects =
            Some(effects);
    }

    /// Adds to `found` the effects of `player_move` on the states in `mask`, and returns the states
    /// for which no rule is known.
    pub(super) fn look_up(
        &self,
        player_move: Move,
        batch: &Batch,
        mask: StateMask,
        found: &mut Vec<(Effects, StateMask)>,
    ) -> StateMask {
        let tree = self.trees.get(&(batch.context(), player_move));
        tree.map_or(mask, |tree| tree.look_up(batch, mask, found))
    }
}
