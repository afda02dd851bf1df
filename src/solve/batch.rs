//! Some states with one setting, turned on their side so that a question is put to all at once.

use super::encoder::{Atom, Row, Slot, StateEncoder};
use super::moves::{Move, MoveTable, Thing};
use rheum_engine::world::Access;

/// One bit for each state of a batch.
pub(super) type Members = u128;

pub(super) const MAX_MEMBERS: usize = Members::BITS as usize;

pub(super) fn places_of(mut members: Members) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (members != 0).then_some(members.trailing_zeros() as usize)?;
        members &= members - 1;
        Some(place)
    })
}

pub(super) struct Batch<'a> {
    pub rows: Vec<&'a Row>,
    /// By slot, each atom that is there and who has it.
    holders: Vec<Vec<(Atom, Members)>>,
}

impl<'a> Batch<'a> {
    /// There must be from one to [`MAX_MEMBERS`] rows.
    pub(super) fn new(rows: Vec<&'a Row>) -> Self {
        let mut holders = vec![Vec::<(Atom, Members)>::new(); rows[0].len()];
        for (place, row) in rows.iter().enumerate() {
            for (holders, &atom) in holders.iter_mut().zip(row.iter()) {
                match holders.iter_mut().find(|(it, _)| *it == atom) {
                    Some((_, members)) => *members |= 1 << place,
                    None => holders.push((atom, 1 << place)),
                }
            }
        }
        Self { rows, holders }
    }

    pub(super) fn setting(&self) -> Atom {
        self.rows[0][Slot::SETTING.0]
    }

    pub(super) fn holders(&self, slot: Slot) -> &[(Atom, Members)] {
        &self.holders[slot.0]
    }

    /// Each move that is worth trying, and in which of the states.
    pub(super) fn moves(
        &self,
        repertoire: &MoveTable,
        ledger: &StateEncoder,
    ) -> Vec<(Move, Members)> {
        let (setting, everyone) =
            (ledger.setting(self.rows[0]), Members::MAX >> (MAX_MEMBERS - self.rows.len()));
        if setting.is_over {
            return Vec::new();
        }
        let (mut moves, mut for_everyone) = (Vec::new(), Vec::new());
        if setting.is_choosing {
            for_everyone.extend(repertoire.choices());
        } else {
            moves = self.sentences(repertoire, ledger);
            for_everyone.extend(repertoire.buttons_and_keys());
            for_everyone.extend(setting.places.iter().copied().map(Move::Stroll));
        }
        for_everyone.extend(setting.is_worth_waiting_in.then_some(Move::Wait));
        moves.extend(for_everyone.into_iter().map(|it| (it, everyone)));
        moves
    }

    fn sentences(&self, repertoire: &MoveTable, ledger: &StateEncoder) -> Vec<(Move, Members)> {
        let setting = ledger.setting(self.rows[0]);
        let in_hand = setting.player.clone().map(Access::CarriedBy);
        let on_show = setting.room.clone().map(Access::TouchableIn);
        let mut things = Vec::new();
        for (thing, Thing { name, .. }) in repertoire.things.iter().enumerate() {
            let holders = ledger.slot_of_thing(name).map_or(&[][..], |slot| self.holders(slot));
            let with = |access: &Option<Access>| {
                let has_it = |atom| access.is_some() && ledger.meaning(atom).access == *access;
                holders.iter().filter(|(atom, _)| has_it(*atom)).fold(0, |all, (_, it)| all | it)
            };
            let (carrying, near) = (with(&in_hand), with(&in_hand) | with(&on_show));
            if near != 0 && setting.player.as_ref() != Some(name) {
                things.push((thing, carrying, near));
            }
        }
        let mut sentences = Vec::new();
        for &(first, carrying, near) in &things {
            for &verb in &repertoire.things[first].verbs {
                sentences.push((Move::Sentence { verb, first, second: None }, near));
                if !repertoire.verbs[verb].takes_two_things || carrying == 0 {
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
