//! The story as a list of separate facts, for a search: their values, and which a move touched.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::game::{BoxSet, Name, OnceChoice, Point, RoutineId, Value};
use crate::world::World;
use crate::world::sim::things::ThingView;
use crate::world::vm::commands::{Command, StatePart, Target};
use crate::world::vm::lua::{Message, Reply};
use crate::world::vm::tasks::{Task, Wait};

/// One separate part of the story, whose value a search compares from state to state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// Which room is on show.
    Room,
    /// Which actor the player controls.
    Player,
    /// The interface that the story has chosen, the panels on show, and whether a text is being typed.
    Interface,
    /// Whether the story has ended, and whether in a loss.
    IsOver,
    /// How far each list has got that is taken in turn.
    Turns,
    /// The tune that is looping.
    Music,
    /// The data that Lua has of its own, and every once-only choice.
    Lua,
    /// Where the dialogue that is waiting for a choice has got to. If it is within one of these
    /// routines, its locals count too.
    Dialogue(BTreeSet<RoutineId>),
    /// The choices that the waiting dialogue has on offer.
    Offers,
    /// Where the other tasks that run these routines have got to, but not how long they have
    /// waited.
    Tasks(BTreeSet<RoutineId>),
    /// Which of a room's boxes are open.
    Boxes(Name),
    /// A variable's value.
    Variable(Name),
    /// Whether a once-only choice has been made.
    Spent(Name),
    /// One aspect of an actor or an object.
    Of(Name, Aspect),
}

/// What a search can tell apart about one actor or object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Aspect {
    /// The room that the thing is in.
    Room,
    /// The actor who carries the thing.
    Owner,
    /// Which of its declared states the thing is in.
    State,
    /// Whether the thing can be clicked.
    Touchable,
    /// The actor whom this one follows.
    Leader,
    /// The connected part of the floor that an actor is on, or the box that an object was put in.
    Region,
    /// The exact point at the thing's feet.
    Position,
    /// The way that the thing faces.
    Facing,
    /// The words by which the player knows the thing.
    Label,
    /// The costume that a script has given the thing.
    Costume,
}

impl Fact {
    /// The thing, room, variable or choice that the fact is about.
    pub fn subject(&self) -> Option<&Name> {
        match self {
            Self::Boxes(name) | Self::Variable(name) | Self::Spent(name) | Self::Of(name, _) => {
                Some(name)
            }
            _ => None,
        }
    }
}

/// Where a thing is, as far as using it goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// The thing is in the inventory of this actor.
    CarriedBy(Name),
    /// The thing can be clicked in this room.
    TouchableIn(Name),
}

/// A task in the background.
#[derive(Clone, Copy, Debug)]
pub struct BackgroundTask {
    /// The routine that the task was started with.
    pub routine: RoutineId,
    /// The line of source at which the task waits.
    pub line: (RoutineId, u32),
    /// The ticks until the task wakes from its sleep, or 0 if it waits for anything else.
    pub ticks_left: u64,
}

/// A digest of a fact's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactHash(u64);

impl FactHash {
    /// The hash of a fact that is absent or false.
    const NONE: Self = Self(0);

    fn of(value: Option<impl Hash>) -> Self {
        value.map_or(Self::NONE, |value| {
            let mut hasher = DefaultHasher::new();
            value.hash(&mut hasher);
            Self(hasher.finish())
        })
    }

    fn if_so(is_so: bool) -> Self {
        Self(is_so.into())
    }
}

/// What scripts have touched since the log was begun. Only a search keeps a log, so play pays one
/// test of an `Option` for it.
#[derive(Clone, Debug, Default)]
pub struct AccessLog {
    /// The variables that were read or set, and the names that commands and texts were given.
    pub names: BTreeSet<Name>,
    /// Whether a command looked at every thing.
    pub saw_everything: bool,
    /// Whether a command may have changed where anyone can walk.
    pub saw_travel: bool,
    /// The lines of source that ran.
    pub lines: BTreeSet<(RoutineId, u32)>,
    /// The routines that drew a random number.
    pub draws: BTreeSet<RoutineId>,
}

impl AccessLog {
    pub(in crate::world) fn note_names(&mut self, values: &[Value]) {
        for value in values {
            match value {
                Value::List(items) => self.note_names(items),
                Value::Map(_) => self.note_names(&value.parts()),
                _ => self.names.extend(value.as_name().cloned()),
            }
        }
    }

    /// Records a command that is about to run, going by what its entry declares.
    pub(in crate::world) fn see(
        &mut self,
        command: &Command,
        arguments: &[Value],
        routine: RoutineId,
    ) {
        self.note_names(arguments);
        let is_travel = |part| matches!(part, &StatePart::CurrentRoom | &StatePart::Boxes);
        if command.writes.iter().any(is_travel) {
            self.saw_travel = true;
        } else if command.attributes_read().any(|(target, _)| target == Target::Every) {
            self.saw_everything = true;
        }
        if command.is_random() {
            self.draws.insert(routine);
        }
    }
}

impl World {
    /// Begins a new log, and gives the last one. A world that keeps a log must not be saved.
    pub fn replace_access_log(&mut self) -> AccessLog {
        self.recovery_point = None;
        self.access_log.replace(AccessLog::default()).unwrap_or_default()
    }

    /// Reseeds the random number generator.
    pub fn reseed(&mut self, seed: u64) {
        self.story.random = seed;
    }

    /// The hash of the value that a fact has now.
    pub fn read(&self, fact: &Fact) -> FactHash {
        let (story, choosing) = (&self.story, self.choosing());
        match fact {
            Fact::Room => FactHash::of(story.room.as_ref()),
            Fact::Player => FactHash::of(story.player.as_ref()),
            Fact::Interface => {
                let panels: Vec<_> = story.panels.iter().map(|(name, _)| name).collect();
                FactHash::of(Some((&story.interface, panels, self.is_typing())))
            }
            Fact::Turns => FactHash::of(Some(&story.turns)),
            Fact::IsOver => FactHash::of(story.is_over.then_some(story.is_lost)),
            Fact::Music => FactHash::of(story.music.as_ref()),
            Fact::Dialogue(routines) => FactHash::of(choosing.map(|it| it.thread.places(routines))),
            Fact::Lua => FactHash::of(Some((
                self.lua_data(choosing.map(|it| it.serial)),
                &story.spent_choices,
            ))),
            Fact::Offers => FactHash::of(Some(self.offers())),
            Fact::Tasks(routines) => {
                let mut threads: Vec<_> = self
                    .tasks()
                    .filter(|task| choosing.is_none_or(|it| it.serial != task.serial))
                    .filter(|task| task.thread.routine().is_some_and(|it| routines.contains(&it)))
                    .map(|task| FactHash::of(Some(&task.thread)))
                    .collect();
                threads.sort();
                FactHash::of(Some(threads).filter(|threads| !threads.is_empty()))
            }
            Fact::Boxes(room) => FactHash::of(Some(self.open_boxes(Some(room)))),
            Fact::Variable(name) => FactHash::of(story.variables.get(name)),
            Fact::Spent(choice) => {
                let from = story.spent_choices.range(choice.clone()..);
                let spent: Vec<_> =
                    from.take_while(|it| OnceChoice::is_id_of(it, choice)).collect();
                FactHash::of(Some(spent).filter(|spent| !spent.is_empty()))
            }
            Fact::Of(name, aspect) => self.thing(name).read(*aspect),
        }
    }

    /// A description of all the data that Lua's globals and handlers lead to, and of a task's
    /// locals.
    fn lua_data(&self, task: Option<crate::world::Serial>) -> Option<String> {
        let reply = self
            .game
            .program
            .lua
            .as_ref()
            .map(|_| self.lua.scratch().send(Message::Describe { task }));
        if let Ok(Reply::Description { text }) = reply? { Some(text) } else { None }
    }

    /// A quick test that is false only if the fact has the same value in both worlds.
    pub fn may_differ_from(&self, other: &Self, fact: &Fact) -> bool {
        let (ours, theirs) = (&self.story, &other.story);
        let Fact::Of(name, _) = fact else { return true };
        ours.things.get(name) != theirs.things.get(name) || ours.boxes != theirs.boxes
    }

    /// The index, among its dialogue's choices, of each choice on offer.
    pub fn offers(&self) -> Vec<i32> {
        self.choosing().iter().flat_map(|task| &task.offers).map(|it| it.number).collect()
    }

    /// Where the player could use a thing, or `None` if it is nowhere or cannot be clicked.
    pub fn access_to(&self, name: &Name) -> Option<Access> {
        let thing = self.thing(name);
        let room = thing.room().filter(|_| thing.is_touchable()).cloned();
        thing.carrier().cloned().map(Access::CarriedBy).or(room.map(Access::TouchableIn))
    }

    /// The tasks that the player is not waiting for.
    pub fn background(&self) -> impl Iterator<Item = BackgroundTask> {
        let is_scratch =
            |task: &&Task| task.holds == 0 && Some(task.serial) != self.activity.answering;
        self.tasks().filter(is_scratch).filter_map(|task| {
            let until =
                if let Some(Wait::Tick(tick)) = task.wait { tick } else { self.activity.tick };
            Some(BackgroundTask {
                routine: task.thread.routine()?,
                line: task.thread.line(&self.game.program)?,
                ticks_left: until.saturating_sub(self.activity.tick),
            })
        })
    }

    /// The line of source that the player is waiting for.
    pub fn holder(&self) -> Option<(RoutineId, u32)> {
        let answer = || self.tasks().find(|task| Some(task.serial) == self.activity.answering);
        self.tasks().find(|task| task.holds > 0).or_else(answer)?.thread.line(&self.game.program)
    }

    /// The objects that lie over a thing, or might in another state.
    pub fn things_about(&self, name: &Name) -> Vec<Name> {
        let thing = self.thing(name);
        let Some((room, area)) = thing.room().zip(thing.area()) else { return Vec::new() };
        let is_about = |other: &ThingView| {
            !other.declared.is_actor
                && [other.room(), other.declared.room.as_ref()].contains(&Some(room))
                && other.area().is_none_or(|other| !other.within(area).is_empty())
        };
        self.things().filter(is_about).map(|it| it.name.clone()).collect()
    }

    /// The middle of each box and each region of a room.
    pub fn places_in(&self, room: &Name) -> Vec<Point> {
        let regions = self.regions_of(Some(room)).iter().map(|it| it.outline().bounds().centre());
        self.game.scenery(Some(room)).floor.middles(BoxSet::ALL).chain(regions).collect()
    }
}

impl ThingView<'_> {
    fn read(self, aspect: Aspect) -> FactHash {
        match aspect {
            Aspect::Room => FactHash::of(self.room()),
            Aspect::Owner => FactHash::of(self.carrier()),
            Aspect::State => FactHash::of(self.state()),
            Aspect::Touchable => FactHash::if_so(self.is_touchable()),
            Aspect::Leader => FactHash::of(self.changes.leader.as_ref().map(|(leader, _)| leader)),
            Aspect::Region if self.declared.is_actor => {
                let open = self.world.open_boxes(self.room());
                FactHash::of(self.floor().map(|floor| floor.region_of(self.position(), open)))
            }
            Aspect::Region => {
                let put = self.floor().zip(self.changes.position);
                let nearest = put.and_then(|(floor, at)| floor.nearest(at, BoxSet::ALL));
                FactHash::of(nearest.map(|(_, index)| index))
            }
            Aspect::Position => FactHash::of(self.room().map(|_| self.position())),
            Aspect::Facing => FactHash::of(Some(self.facing())),
            Aspect::Label => FactHash::of(Some(self.label())),
            Aspect::Costume => FactHash::of(self.changes.costume.as_ref()),
        }
    }
}
