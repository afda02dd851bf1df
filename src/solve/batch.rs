//! A bitset index over states that share a context, so that one rule is tested against all of them
//! at once.

use super::encoder::{Slot, StateEncoder, StateVector, ValueId};
use super::moves::{Move, MoveTable, Thing};
use rheum_engine::world::tools::Access;

/// A subset of a batch, with one bit for each of its states.
pub(super) type StateMask = u128;

pub(super) const MAX_BATCH_STATES: usize = StateMask::BITS as usize;

/// The indices of the states in `mask`, in rising order.
pub(super) fn indices_of(mut mask: StateMask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then_some(mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(index)
    })
}

pub(super) struct Batch<'a> {
    pub vectors: Vec<&'a StateVector>,
    /// For each slot, the values that occur there, each with the states that have it.
    states_by_value: Vec<Vec<(ValueId, StateMask)>>,
}

impl<'a> Batch<'a> {
    /// Indexes from one to [`MAX_BATCH_STATES`] vectors, which must all have the same context.
    pub(super) fn new(vectors: Vec<&'a StateVector>) -> Self {
        let mut states_by_value = vec![Vec::<(ValueId, StateMask)>::new(); vectors[0].len()];
        for (index, vector) in vectors.iter().enumerate() {
            for (in_slot, &value) in states_by_value.iter_mut().zip(vector.iter()) {
                match in_slot.iter_mut().find(|(it, _)| *it == value) {
                    Some((_, mask)) => *mask |= 1 << index,
                    None => in_slot.push((value, 1 << index)),
                }
            }
        }
        Self { vectors, states_by_value }
    }

    pub(super) fn context(&self) -> ValueId {
        self.vectors[0][Slot::CONTEXT.0]
    }

    pub(super) fn states_by_value(&self, slot: Slot) -> &[(ValueId, StateMask)] {
        &self.states_by_value[slot.0]
    }

    /// The moves that are worth trying, each with the states in which it is enabled.
    pub(super) fn moves(
        &self,
        move_table: &MoveTable,
        encoder: &StateEncoder,
    ) -> Vec<(Move, StateMask)> {
        let (context, all_states) = (
            encoder.context(self.vectors[0]),
            StateMask::MAX >> (MAX_BATCH_STATES - self.vectors.len()),
        );
        if context.is_over {
            return Vec::new();
        }
        let (mut moves, mut in_all_states) = (Vec::new(), Vec::new());
        if context.is_choosing {
            in_all_states.extend(move_table.choices());
        } else {
            moves = self.sentences(move_table, encoder);
            in_all_states.extend(move_table.buttons_and_keys());
            in_all_states.extend(context.walk_targets.iter().copied().map(Move::Stroll));
        }
        in_all_states.extend(context.is_worth_waiting_in.then_some(Move::Wait));
        moves.extend(in_all_states.into_iter().map(|it| (it, all_states)));
        moves
    }

    /// Every verb on every thing that the player carries or can touch. In a sentence with two
    /// things, the first must be carried.
    fn sentences(&self, move_table: &MoveTable, encoder: &StateEncoder) -> Vec<(Move, StateMask)> {
        let context = encoder.context(self.vectors[0]);
        let in_hand = context.player.clone().map(Access::CarriedBy);
        let on_show = context.room.clone().map(Access::TouchableIn);
        let mut things = Vec::new();
        for (thing, Thing { name, .. }) in move_table.things.iter().enumerate() {
            let states_by_value =
                encoder.slot_of_thing(name).map_or(&[][..], |slot| self.states_by_value(slot));
            let with = |access: &Option<Access>| {
                let has_it = |value| access.is_some() && encoder.info(value).access == *access;
                states_by_value
                    .iter()
                    .filter(|(value, _)| has_it(*value))
                    .fold(0, |all, (_, it)| all | it)
            };
            let (carrying, near) = (with(&in_hand), with(&in_hand) | with(&on_show));
            if near != 0 && context.player.as_ref() != Some(name) {
                things.push((thing, carrying, near));
            }
        }
        let mut sentences = Vec::new();
        for &(first, carrying, near) in &things {
            for &verb in &move_table.things[first].verbs {
                sentences.push((Move::Sentence { verb, first, second: None }, near));
                if !move_table.verbs[verb].takes_two_things || carrying == 0 {
                    continue;
                }
                for &(second, _, near) in &things {
                    if second != first && carrying & near != 0 {
                        let second = Some(second);
                        sentences.push((Move::Sentence { verb, first, second }, carrying & near));
                    }
                }
            }
        }
        sentences
    }
}
