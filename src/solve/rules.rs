//! What moves have been seen to do, and on what conditions.

use std::collections::HashMap;
use std::ops::Range;

use super::batch::{Batch, Members};
use super::encoder::{Atom, Slot};
use super::moves::Move;

/// One way in which a move changes a state.
pub(super) struct Effect {
    pub play: Move,
    /// The atoms that take the place of others.
    pub changes: Vec<Atom>,
    /// Whether the move can also come out in another way.
    pub is_by_chance: bool,
}

/// Places in [`Rulebook::effects`]. A move that changes nothing has none.
pub(super) type Effects = Range<u32>;

/// The rules for one move in one setting, as a tree of their conditions.
#[derive(Default)]
struct Tree {
    /// What the move does if the conditions on the way here hold.
    effects: Option<Effects>,
    /// The atoms of a slot are sorted.
    branches: Vec<(Slot, Vec<(Atom, Tree)>)>,
}

impl Tree {
    /// Adds to `found` the rules that fit any of `members`, and gives those that none fits.
    fn sift(
        &self,
        batch: &Batch,
        mut members: Members,
        found: &mut Vec<(Effects, Members)>,
    ) -> Members {
        if let Some(effects) = &self.effects {
            if effects.start < effects.end {
                found.push((effects.clone(), members));
            }
            return 0;
        }
        for (slot, trees) in &self.branches {
            for (atom, holders) in batch.holders(*slot) {
                if members & holders != 0
                    && let Ok(place) = trees.binary_search_by_key(atom, |it| it.0)
                {
                    let tree = &trees[place].1;
                    members = members & !holders | tree.sift(batch, members & holders, found);
                }
            }
        }
        members
    }

    /// Most trees have one branch for good, so none is given room to grow.
    fn branch(&mut self, slot: Slot, atom: Atom) -> &mut Self {
        let place = self.branches.iter().position(|(it, _)| *it == slot).unwrap_or_else(|| {
            self.branches.reserve_exact(1);
            self.branches.push((slot, Vec::new()));
            self.branches.len() - 1
        });
        let trees = &mut self.branches[place].1;
        let place = trees.binary_search_by_key(&atom, |it| it.0).unwrap_or_else(|place| {
            trees.reserve_exact(1);
            trees.insert(place, (atom, Self::default()));
            place
        });
        &mut trees[place].1
    }
}

#[derive(Default)]
pub(super) struct Rulebook {
    trees: HashMap<(Atom, Move), Tree>,
    effects: Vec<Effect>,
}

impl Rulebook {
    pub(super) fn effect(&self, place: u32) -> &Effect {
        &self.effects[place as usize]
    }

    pub(super) fn keep(&mut self, effects: impl Iterator<Item = Effect>) -> Effects {
        let start = self.effects.len() as u32;
        self.effects.extend(effects);
        start..self.effects.len() as u32
    }

    /// Lays down that `play` has these effects wherever the setting and `slots` are as in `row`.
    pub(super) fn add(
        &mut self,
        play: Move,
        row: &[Atom],
        slots: impl IntoIterator<Item = Slot>,
        effects: Effects,
    ) {
        let root = self.trees.entry((row[Slot::SETTING.0], play)).or_default();
        let conditions = slots.into_iter().filter(|&slot| slot != Slot::SETTING);
        conditions.fold(root, |tree, slot| tree.branch(slot, row[slot.0])).effects = Some(effects);
    }

    /// Adds to `found` what `play` does for `members`, and gives those for whom that is not known.
    pub(super) fn sift(
        &self,
        play: Move,
        batch: &Batch,
        members: Members,
        found: &mut Vec<(Effects, Members)>,
    ) -> Members {
        let tree = self.trees.get(&(batch.setting(), play));
        tree.map_or(members, |tree| tree.sift(batch, members, found))
    }
}
