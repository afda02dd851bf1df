//! Abstracts a world to a state vector of small numbers.
//!
//! The facts are grouped in slots, such as all the puzzle facts of one thing. Each value that a
//! slot is seen to have is interned as a [`ValueId`], and a vector holds one id for each slot.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use rheum_engine::game::{Name, Point};
use rheum_engine::world::World;
use rheum_engine::world::tools::{Access, AccessLog, Aspect, Fact, FactHash};
use rheum_script::Dependencies;

/// The most values that a slot of talk facts can have. Such a fact may be a counter with no bound,
/// so all later values are merged into one.
pub(super) const MAX_TALK_VALUES: usize = 24;

/// An index into a [`StateVector`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(pub usize);

impl Slot {
    /// The slot that every move depends on: the room, the player, the open dialogue and the timers.
    pub(super) const CONTEXT: Self = Self(0);
    /// The slot for the choices that the open dialogue offers.
    const OFFERS: Self = Self(1);
}

/// An interned value of a slot. No two slots share an id, so an id also tells its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ValueId(pub u32);

/// The value of each slot, for puzzle facts and talk facts alike.
pub(super) type StateVector = Box<[ValueId]>;

/// A Zobrist hash of some values: the exclusive or of each one's hash, so that changing one value
/// updates it in constant time.
pub(super) type Fingerprint = u64;

/// A value of [`Slot::CONTEXT`], decoded into what decides which moves are enabled.
#[expect(clippy::struct_excessive_bools, reason = "they do not exclude each other")]
pub(super) struct Context {
    pub room: Option<Name>,
    pub player: Option<Name>,
    pub is_choosing: bool,
    pub is_over: bool,
    pub is_won: bool,
    pub has_timers: bool,
    /// Whether a background task is running that may change a puzzle fact.
    pub is_worth_waiting_in: bool,
    /// The points worth walking to with no verb. Empty unless a script reads the player's position.
    pub walk_targets: Vec<Point>,
}

/// What is known of a [`ValueId`].
pub(super) struct ValueInfo {
    pub slot: Slot,
    pub fingerprint: Fingerprint,
    pub is_for_puzzles: bool,
    /// For a value of a thing's slot, who carries the thing or in which room it can be touched.
    pub access: Option<Access>,
}

/// A slot's facts, and the values that they have been seen to have together.
struct SlotTable {
    facts: Vec<Fact>,
    is_for_puzzles: bool,
    values: BTreeMap<Vec<FactHash>, ValueId>,
}

pub(super) struct StateEncoder<'a> {
    dependencies: &'a Dependencies,
    tables: Vec<SlotTable>,
    by_subject: BTreeMap<Name, Vec<Slot>>,
    infos: Vec<ValueInfo>,
    contexts: BTreeMap<ValueId, Context>,
}

impl<'a> StateEncoder<'a> {
    pub(super) fn new(dependencies: &'a Dependencies) -> Self {
        let table =
            |facts, is_for_puzzles| SlotTable { facts, is_for_puzzles, values: BTreeMap::new() };
        let context = dependencies.puzzle_facts.iter().filter(|fact| fact.subject().is_none());
        let mut tables =
            vec![table(context.cloned().collect(), true), table(vec![Fact::Offers], false)];
        let mut by_subject = BTreeMap::<_, Vec<_>>::new();
        for (facts, is_for_puzzles) in
            [(&dependencies.puzzle_facts, true), (&dependencies.talk_facts, false)]
        {
            let facts: Vec<_> = facts.iter().cloned().collect();
            let are_of_one_thing =
                |a: &Fact, b: &Fact| matches!((a, b), (Fact::Of(a, _), Fact::Of(b, _)) if a == b);
            for group in facts.chunk_by(are_of_one_thing) {
                let Some(subject) = group[0].subject() else { continue };
                by_subject.entry(subject.clone()).or_default().push(Slot(tables.len()));
                tables.push(table(group.to_vec(), is_for_puzzles));
            }
        }
        Self { dependencies, tables, by_subject, infos: Vec::new(), contexts: BTreeMap::new() }
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.tables.len()).map(Slot)
    }

    pub(super) fn slot_of(&self, fact: &Fact) -> Option<Slot> {
        self.slots_about(fact.subject()?).find(|slot| self.tables[slot.0].facts.contains(fact))
    }

    fn slots_about(&self, subject: &Name) -> impl Iterator<Item = Slot> {
        self.by_subject.get(subject).into_iter().flatten().copied()
    }

    /// The slot whose values say whether the player can get at `thing`.
    pub(super) fn slot_of_thing(&self, thing: &Name) -> Option<Slot> {
        self.slot_of(&Fact::Of(thing.clone(), Aspect::Owner))
    }

    pub(super) fn info(&self, value: ValueId) -> &ValueInfo {
        &self.infos[value.0 as usize]
    }

    pub(super) fn context(&self, vector: &[ValueId]) -> &Context {
        self.context_by_id(vector[Slot::CONTEXT.0])
    }

    pub(super) fn context_by_id(&self, value: ValueId) -> &Context {
        &self.contexts[&value]
    }

    /// A value's part in the fingerprint of a state. Talk facts have none, so vectors that differ
    /// only in those are one state.
    pub(super) fn puzzle_fingerprint(&self, value: ValueId) -> Fingerprint {
        let info = self.info(value);
        if info.is_for_puzzles { info.fingerprint } else { 0 }
    }

    pub(super) fn fingerprint_of(&self, vector: &[ValueId]) -> Fingerprint {
        vector.iter().fold(0, |fingerprint, &value| fingerprint ^ self.puzzle_fingerprint(value))
    }

    pub(super) fn read(&mut self, world: &World) -> StateVector {
        self.slots().map(|slot| self.intern(slot, world)).collect()
    }

    /// Gives the same as [`Self::read`], but copies from `vector`, which encodes the world
    /// `earlier`, each slot that cannot have changed.
    pub(super) fn read_after(
        &mut self,
        world: &World,
        earlier: &World,
        vector: &[ValueId],
    ) -> StateVector {
        let read = |slot: Slot| {
            let may_differ = world.may_differ_from(earlier, &self.tables[slot.0].facts[0]);
            if may_differ { self.intern(slot, world) } else { vector[slot.0] }
        };
        (0..vector.len()).map(Slot).map(read).collect()
    }

    fn intern(&mut self, slot: Slot, world: &World) -> ValueId {
        let SlotTable { facts, is_for_puzzles, values } = &mut self.tables[slot.0];
        let mut hashes: Vec<_> = facts.iter().map(|fact| world.read(fact)).collect();
        let is_full = !*is_for_puzzles && slot != Slot::OFFERS && values.len() >= MAX_TALK_VALUES;
        if is_full && !values.contains_key(&hashes) {
            hashes.clear();
        }
        if let Some(&value) = values.get(&hashes) {
            return value;
        }
        let (value, mut fingerprint) = (ValueId(self.infos.len() as u32), DefaultHasher::new());
        (slot.0, &hashes).hash(&mut fingerprint);
        self.infos.push(ValueInfo {
            slot,
            fingerprint: fingerprint.finish(),
            is_for_puzzles: *is_for_puzzles,
            access: facts[0].subject().and_then(|thing| world.access_to(thing)),
        });
        values.insert(hashes, value);
        if slot == Slot::CONTEXT {
            self.contexts.insert(value, self.context_of(world));
        }
        value
    }

    fn context_of(&self, world: &World) -> Context {
        let story = world.story();
        let tracks_position = story
            .player
            .clone()
            .is_some_and(|player| self.slot_of(&Fact::Of(player, Aspect::Position)).is_some());
        let room = story.room.as_ref().filter(|_| tracks_position);
        Context {
            room: story.room.clone(),
            player: story.player.clone(),
            is_choosing: !world.offers().is_empty(),
            is_over: story.is_over,
            is_won: story.is_over && !story.is_lost,
            has_timers: world.background().any(|task| self.dependencies.is_timer(&task)),
            is_worth_waiting_in: (world.background())
                .any(|task| self.dependencies.puzzle_routines.contains(&task.routine)),
            walk_targets: room.map(|room| world.places_in(room)).unwrap_or_default(),
        }
    }

    /// The read set of a move: the slots that it may have depended on, besides the context.
    pub(super) fn slots_read(&self, access_log: &AccessLog, world: &World) -> BTreeSet<Slot> {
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
