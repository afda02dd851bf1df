//! Abstracts a world to a state, and puts a world together for a state.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::footprints::Footprints;
use super::model::{Model, Role};
use super::snapshot::Snapshot;
use super::state::{Code, ContextId, Slot, State, Values};
use rheum_engine::game::Name;
use rheum_engine::world::World;
use rheum_engine::world::tools::{Access, Aspect, Fact, FactHash, Piece, TaskState};

/// The most values that a variable has if only talk reads it. It may be a counter with no bound, so
/// all later values are merged into one.
pub(super) const MAX_TALK_VALUES: usize = 24;

/// What the player can do in a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Unstarted,
    Free,
    /// If the offers are `fresh`, they are no part of the context, and are made again for each state.
    Choosing {
        is_fresh: bool,
    },
    Typing,
    Won,
    Lost,
}

pub(super) struct Context {
    /// The first world that was seen to have the context, and the values that it has.
    pub sample: Snapshot,
    values: Values,
    pub turn: Turn,
    pub timers: Vec<TaskState>,
    pub has_watchers: bool,
}

/// A slot's facts, and the values that they have been seen to have together.
pub(super) struct Table {
    pub facts: Vec<Fact>,
    codes: HashMap<Vec<FactHash>, Code>,
    /// By code. The player's own facts are in the context, so the player's slot has no piece.
    pieces: Vec<Option<Piece>>,
    /// The codes with which a thing can be got at in each way.
    pub codes_by_access: BTreeMap<Access, Vec<Code>>,
}

impl Table {
    pub(super) fn value_count(&self) -> usize {
        self.pieces.len()
    }
}

pub(super) struct Encoder<'a> {
    model: &'a Model<'a>,
    pub tables: Vec<Table>,
    by_subject: BTreeMap<Name, Vec<Slot>>,
    /// The things that can be got at in each way, in some state.
    pub by_access: BTreeMap<Access, BTreeMap<Name, Slot>>,
    context_facts: Vec<Fact>,
    context_ids: HashMap<Vec<FactHash>, ContextId>,
    pub contexts: Vec<Context>,
    pub footprints: Footprints,
    /// The most values that one slot has.
    pub most_values: usize,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(model: &'a Model<'a>) -> Self {
        let (own, context_facts): (Vec<_>, _) =
            model.cone.facts.iter().cloned().partition(|it| it.subject().is_some());
        let (tables, by_subject, by_access, context_ids, contexts, footprints) = Default::default();
        let mut encoder = Self {
            model,
            tables,
            by_subject,
            by_access,
            context_facts,
            context_ids,
            contexts,
            footprints,
            most_values: 0,
        };
        let are_of_one_thing =
            |a: &Fact, b: &Fact| matches!((a, b), (Fact::Of(a, _), Fact::Of(b, _)) if a == b);
        for facts in own.chunk_by(are_of_one_thing) {
            let subject = facts[0].subject().cloned().unwrap_or_default();
            encoder.by_subject.entry(subject).or_default().push(Slot(encoder.tables.len()));
            let (codes, pieces, codes_by_access) = Default::default();
            encoder.tables.push(Table { facts: facts.into(), codes, pieces, codes_by_access });
        }
        encoder.read(&Snapshot::of(World::new(model.game.clone())), None);
        encoder
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.tables.len()).map(Slot)
    }

    pub(super) fn slots_about(&self, subject: &Name) -> impl Iterator<Item = Slot> + use<'_> {
        self.by_subject.get(subject).into_iter().flatten().copied()
    }

    pub(super) fn slot_of_thing(&self, thing: &Name) -> Option<Slot> {
        self.slots_about(thing).find(|slot| matches!(self.tables[slot.0].facts[0], Fact::Of(..)))
    }

    pub(super) fn context(&self, id: ContextId) -> &Context {
        &self.contexts[id.0]
    }

    /// A world that has a state. What the state does not say is as in the context's sample.
    pub(super) fn world_of(&self, state: &State) -> Snapshot {
        let Context { sample, values, turn, .. } = self.context(state.context);
        let (mut snapshot, has_lua) = (sample.clone(), self.model.game.program.lua.is_some());
        snapshot.has_offers_of_sample = *turn == Turn::Choosing { is_fresh: true };
        // A `once` choice that no slot follows must be on offer in every state.
        snapshot.world.forget_input(!has_lua);
        let spent = state.values.changed().map(|it| it.0);
        let spent = spent.filter(|slot| matches!(self.tables[slot.0].facts[0], Fact::Spent(_)));
        for slot in state.values.differences(values).chain(spent) {
            let piece = &self.tables[slot.0].pieces[state.values.of(slot).0 as usize];
            if let Some(piece) = piece {
                snapshot.world.put_piece(piece);
            }
        }
        snapshot
    }

    /// The state of a world. An `earlier` world and its values spare reading what has not changed.
    pub(super) fn read(
        &mut self,
        snapshot: &Snapshot,
        earlier: Option<(&World, &Values)>,
    ) -> State {
        let world = &snapshot.world;
        let (mut values, slots): (_, BTreeSet<_>) = match earlier
            .and_then(|(earlier, values)| Some((values, world.subjects_changed(earlier)?)))
        {
            Some((values, changed)) => {
                (values.clone(), changed.into_iter().flat_map(|it| self.slots_about(it)).collect())
            }
            None => (Values::default(), self.slots().collect()),
        };
        for slot in slots {
            values.set(slot, self.intern(slot, world));
        }
        let (turn, mut key) = (self.turn_of(world), self.context_key(world));
        if turn == (Turn::Choosing { is_fresh: false }) {
            key.push(FactHash::of(Some((
                world.offers(),
                self.model.game.program.lua.as_ref().map(|_| world.choices()),
            ))));
        }
        if let Some(checkpoint) = snapshot.checkpoint.as_ref().filter(|_| !world.story().is_over) {
            key.push(*checkpoint.digest.get_or_init(|| {
                let facts = self.slots().map(|slot| self.hashes(slot, &checkpoint.world));
                FactHash::of(Some((facts.collect::<Vec<_>>(), self.context_key(&checkpoint.world))))
            }));
        }
        let context = *self.context_ids.entry(key).or_insert_with(|| {
            self.contexts.push(Context {
                sample: snapshot.clone(),
                values: values.clone(),
                turn,
                timers: self.model.tasks_in(world, Role::Timer),
                has_watchers: !self.model.tasks_in(world, Role::Watcher).is_empty(),
            });
            ContextId(self.contexts.len() - 1)
        });
        State { context, values }
    }

    fn hashes(&self, slot: Slot, world: &World) -> Vec<FactHash> {
        let read = |fact: &Fact| match fact {
            Fact::Of(thing, Aspect::Position) => self.model.position_hash(thing, world),
            _ => world.read(fact),
        };
        self.tables[slot.0].facts.iter().map(read).collect()
    }

    fn intern(&mut self, slot: Slot, world: &World) -> Code {
        let fact = self.tables[slot.0].facts[0].clone();
        let thing = if let Fact::Of(thing, _) = &fact { Some(thing) } else { None };
        let is_player = thing.is_some() && thing == world.story().player.as_ref();
        let mut hashes = if is_player { Vec::new() } else { self.hashes(slot, world) };
        let is_talk =
            thing.is_none() && self.model.talk_facts.as_ref().is_some_and(|it| it.contains(&fact));
        let table = &mut self.tables[slot.0];
        if is_talk && table.pieces.len() >= MAX_TALK_VALUES && !table.codes.contains_key(&hashes) {
            hashes.clear();
        }
        if let Some(&code) = table.codes.get(&hashes) {
            return code;
        }
        let code = Code(table.pieces.len() as u32);
        table.codes.insert(hashes, code);
        self.most_values = self.most_values.max(table.codes.len());
        table.pieces.push(world.piece(&fact).filter(|_| !is_player));
        let Some((thing, access)) =
            thing.filter(|_| !is_player).and_then(|it| Some((it, world.access_to(it)?)))
        else {
            return code;
        };
        if let (Access::TouchableIn(room), Some(area)) = (&access, world.click_area_of(thing))
            && self.model.follows_pixel(thing)
        {
            self.footprints.add(room, slot, area);
        }
        table.codes_by_access.entry(access.clone()).or_default().push(code);
        self.by_access.entry(access).or_default().insert(thing.clone(), slot);
        code
    }

    fn turn_of(&self, world: &World) -> Turn {
        let (story, rounds) = (world.story(), &self.model.dependencies.rounds);
        // A task in the background may have changed what the offers were made from.
        let would_offer_the_same = || {
            let mut again = world.clone();
            again.offer_again(rounds);
            again.offers() == world.offers()
        };
        match () {
            () if world.ticks_played() == 0 => Turn::Unstarted,
            () if story.is_over && story.is_lost => Turn::Lost,
            () if story.is_over => Turn::Won,
            () if !world.offers().is_empty() => Turn::Choosing {
                is_fresh: world.can_offer_again(rounds)
                    && (!self.has_live_background(world) || would_offer_the_same()),
            },
            () if world.is_typing() => Turn::Typing,
            () => Turn::Free,
        }
    }

    pub(super) fn has_live_background(&self, world: &World) -> bool {
        world
            .task_states()
            .any(|task| matches!(self.model.role_of(&task), Role::Timer | Role::Watcher))
    }

    fn context_key(&self, world: &World) -> Vec<FactHash> {
        if world.story().is_over {
            return vec![world.read(&Fact::IsOver)];
        }
        let (model, player) = (self.model, world.story().player.as_ref());
        let mut key: Vec<_> = self.context_facts.iter().map(|fact| world.read(fact)).collect();
        key.push(FactHash::of(Some(world.ticks_played() == 0)));
        key.extend(
            player
                .and_then(|it| self.slot_of_thing(it))
                .into_iter()
                .flat_map(|it| self.hashes(it, world)),
        );
        let tasks = world.task_states().filter(|task| model.role_of(task) != Role::Idler);
        let digest = |serial| {
            world.task_digest(serial, |routine, name| model.cone.ignores_local(routine, name))
        };
        let mut tasks: Vec<_> = tasks.map(|task| (digest(task.serial), task.serial)).collect();
        tasks.sort();
        let (digests, serials): (Vec<_>, Vec<_>) = tasks.into_iter().unzip();
        key.push(FactHash::of(Some(digests)));
        key.extend(model.game.program.lua.as_ref().map(|_| world.lua_digest(&serials)));
        key
    }
}
