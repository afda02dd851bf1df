//! A state of the story as a row of small numbers.
//!
//! The facts are grouped in slots, such as all that puzzles read of one thing. Each value that a
//! slot is seen to have is an atom, and a row holds one atom for each slot.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use rheum_engine::game::{Name, Point};
use rheum_engine::world::{Access, AccessLog, Aspect, Fact, FactHash, World};
use rheum_script::Dependencies;

/// What only talk reads may be a counter, so all its values after this many count as one.
pub(super) const MAX_TALK_VALUES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(pub usize);

impl Slot {
    /// The room, the player, the open dialogue and the timers: what every move depends on.
    pub(super) const SETTING: Self = Self(0);
    const OFFERS: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Atom(pub u32);

pub(super) type Row = Box<[Atom]>;

/// A digest of some atoms, which can be kept up by exclusive or as they change (Zobrist's method).
pub(super) type Key = u64;

/// What an atom of [`Slot::SETTING`] stands for.
#[expect(clippy::struct_excessive_bools, reason = "they do not exclude each other")]
pub(super) struct Setting {
    pub room: Option<Name>,
    pub player: Option<Name>,
    pub is_choosing: bool,
    pub is_over: bool,
    pub has_timers: bool,
    pub is_worth_waiting_in: bool,
    /// Where it is worth walking to for its own sake.
    pub places: Vec<Point>,
}

pub(super) struct Meaning {
    pub slot: Slot,
    pub key: Key,
    pub is_for_puzzles: bool,
    /// If the slot is a thing's.
    pub access: Option<Access>,
}

struct Column {
    facts: Vec<Fact>,
    is_for_puzzles: bool,
    atoms: BTreeMap<Vec<FactHash>, Atom>,
}

pub(super) struct StateEncoder<'a> {
    influence: &'a Dependencies,
    columns: Vec<Column>,
    by_subject: BTreeMap<Name, Vec<Slot>>,
    meanings: Vec<Meaning>,
    settings: BTreeMap<Atom, Setting>,
}

impl<'a> StateEncoder<'a> {
    pub(super) fn new(influence: &'a Dependencies) -> Self {
        let column =
            |facts, is_for_puzzles| Column { facts, is_for_puzzles, atoms: BTreeMap::new() };
        let setting = influence.puzzle_facts.iter().filter(|fact| fact.subject().is_none());
        let mut columns =
            vec![column(setting.cloned().collect(), true), column(vec![Fact::Offers], false)];
        let mut by_subject = BTreeMap::<_, Vec<_>>::new();
        for (facts, is_for_puzzles) in
            [(&influence.puzzle_facts, true), (&influence.talk_facts, false)]
        {
            let facts: Vec<_> = facts.iter().cloned().collect();
            let are_of_one_thing =
                |a: &Fact, b: &Fact| matches!((a, b), (Fact::Of(a, _), Fact::Of(b, _)) if a == b);
            for group in facts.chunk_by(are_of_one_thing) {
                let Some(subject) = group[0].subject() else { continue };
                by_subject.entry(subject.clone()).or_default().push(Slot(columns.len()));
                columns.push(column(group.to_vec(), is_for_puzzles));
            }
        }
        Self { influence, columns, by_subject, meanings: Vec::new(), settings: BTreeMap::new() }
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.columns.len()).map(Slot)
    }

    pub(super) fn slot_of(&self, fact: &Fact) -> Option<Slot> {
        self.slots_about(fact.subject()?).find(|slot| self.columns[slot.0].facts.contains(fact))
    }

    fn slots_about(&self, subject: &Name) -> impl Iterator<Item = Slot> {
        self.by_subject.get(subject).into_iter().flatten().copied()
    }

    /// The slot whose atoms say whether a thing can be used.
    pub(super) fn slot_of_thing(&self, thing: &Name) -> Option<Slot> {
        self.slot_of(&Fact::Of(thing.clone(), Aspect::Owner))
    }

    pub(super) fn meaning(&self, atom: Atom) -> &Meaning {
        &self.meanings[atom.0 as usize]
    }

    pub(super) fn setting(&self, row: &[Atom]) -> &Setting {
        self.setting_named(row[Slot::SETTING.0])
    }

    pub(super) fn setting_named(&self, atom: Atom) -> &Setting {
        &self.settings[&atom]
    }

    /// What an atom adds to the key of a state. States that differ only in talk share a key.
    pub(super) fn puzzle_key(&self, atom: Atom) -> Key {
        let meaning = self.meaning(atom);
        if meaning.is_for_puzzles { meaning.key } else { 0 }
    }

    pub(super) fn key_of(&self, row: &[Atom]) -> Key {
        row.iter().fold(0, |key, &atom| key ^ self.puzzle_key(atom))
    }

    pub(super) fn read(&mut self, world: &World) -> Row {
        self.slots().map(|slot| self.atom(slot, world)).collect()
    }

    /// The same as [`Self::read`], but quicker for knowing the row of an earlier world.
    pub(super) fn read_after(&mut self, world: &World, earlier: &World, row: &[Atom]) -> Row {
        let read = |slot: Slot| {
            let may_differ = world.may_differ_from(earlier, &self.columns[slot.0].facts[0]);
            if may_differ { self.atom(slot, world) } else { row[slot.0] }
        };
        (0..row.len()).map(Slot).map(read).collect()
    }

    fn atom(&mut self, slot: Slot, world: &World) -> Atom {
        let Column { facts, is_for_puzzles, atoms } = &mut self.columns[slot.0];
        let mut readings: Vec<_> = facts.iter().map(|fact| world.read(fact)).collect();
        let is_full = !*is_for_puzzles && slot != Slot::OFFERS && atoms.len() >= MAX_TALK_VALUES;
        if is_full && !atoms.contains_key(&readings) {
            readings.clear();
        }
        if let Some(&atom) = atoms.get(&readings) {
            return atom;
        }
        let (atom, mut hasher) = (Atom(self.meanings.len() as u32), DefaultHasher::new());
        (slot.0, &readings).hash(&mut hasher);
        self.meanings.push(Meaning {
            slot,
            key: hasher.finish(),
            is_for_puzzles: *is_for_puzzles,
            access: facts[0].subject().and_then(|thing| world.access_to(thing)),
        });
        atoms.insert(readings, atom);
        if slot == Slot::SETTING {
            self.settings.insert(atom, self.setting_of(world));
        }
        atom
    }

    fn setting_of(&self, world: &World) -> Setting {
        let story = world.story();
        let counts_places = story
            .player
            .clone()
            .is_some_and(|player| self.slot_of(&Fact::Of(player, Aspect::Position)).is_some());
        let room = story.room.as_ref().filter(|_| counts_places);
        Setting {
            room: story.room.clone(),
            player: story.player.clone(),
            is_choosing: !world.offers().is_empty(),
            is_over: story.is_over,
            has_timers: world.background().any(|task| self.influence.is_timer(&task)),
            is_worth_waiting_in: (world.background())
                .any(|task| self.influence.puzzle_routines.contains(&task.routine)),
            places: room.map(|room| world.places_in(room)).unwrap_or_default(),
        }
    }

    /// The slots that may have had a say in a move, beside the setting.
    pub(super) fn slots_seen(&self, access_log: &AccessLog, world: &World) -> BTreeSet<Slot> {
        let (story, program) = (world.story(), &world.game().program);
        let named = access_log.names.iter().chain(&story.player).chain(&story.room);
        let mut slots: BTreeSet<_> = named.flat_map(|name| self.slots_about(name)).collect();
        slots.insert(Slot::OFFERS);
        if access_log.saw_everything {
            slots.extend(program.things.keys().filter_map(|it| self.slot_of_thing(it)));
        }
        if access_log.saw_travel {
            slots.extend(program.actors.iter().filter_map(|it| self.slot_of_thing(it)));
            slots.extend(program.rooms.keys().flat_map(|it| self.slots_about(it)));
        }
        slots
    }
}
