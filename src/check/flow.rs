//! What may happen in a game, found by following values through its bytecode.
//!
//! Every branch counts as taken, and a variable, a local or a parameter may hold whatever is ever
//! put in it. So what is not found here cannot happen, though some of what is found never will.
//! The one guess is the room in which code runs: that of its thing or its caller, until it changes
//! the room itself or waits for something to come true.

mod facts;
mod lua;
mod placing;
mod scan;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use self::facts::Facts;
use self::lua::LuaSurvey;
pub(super) use self::placing::{Placing, Spot};
pub(super) use self::values::{Datum, Values};
use super::subject::Subject;
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::commands::{Attribute, Command, Effect, Kind, Target, Text};

pub(super) type Names = BTreeSet<Name>;

/// The code that is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// The code that can run in a new game.
    Playable,
    /// The playable code, and what would run if every room were entered and every thing met.
    Written,
}

/// One command in the code, with all that it may be given.
pub(super) struct Use {
    pub command: &'static Command,
    pub arguments: Vec<Values>,
    /// The rooms that may be on show when the command runs.
    pub rooms: Names,
    pub line: Subject,
}

/// All that may happen in a game, within a [`Scope`].
pub(super) struct Flow<'a> {
    pub program: &'a Program,
    facts: Facts,
    lua: LuaSurvey,
    uses: Vec<Use>,
    /// For each name, the indices of the uses that may be given it.
    uses_by_name: BTreeMap<Name, Vec<usize>>,
    placings: BTreeMap<Name, BTreeSet<Placing>>,
}

impl Use {
    pub(super) fn argument(&self, index: usize) -> &Values {
        self.arguments.get(index).unwrap_or(Values::NONE)
    }

    /// The values of the first argument of a kind. They are none if the command has no such one.
    pub(super) fn argument_of(&self, kind: Kind) -> &Values {
        self.command.index_of(kind).map_or(Values::NONE, |index| self.argument(index))
    }

    /// The values of the argument that the player reads.
    pub(super) fn text(&self) -> &Values {
        self.command.text.argument().map_or(Values::NONE, |index| self.argument(index))
    }

    /// The values of the argument that names the thing whose attribute is written.
    pub(super) fn target(&self, attribute: Attribute) -> &Values {
        let index = self.command.attributes_written().find_map(|written| match written {
            (Target::Argument(index), it) if it == attribute => Some(index),
            _ => None,
        });
        index.map_or(Values::NONE, |index| self.argument(index))
    }

    /// Whether the command's switch may be `on`.
    pub(super) fn switches_on(&self) -> bool {
        self.argument_of(Kind::Switch).has(&"on".into())
    }
}

fn index_by_name(uses: &[Use]) -> BTreeMap<Name, Vec<usize>> {
    let mut index = BTreeMap::<Name, Vec<_>>::new();
    for (at, used) in uses.iter().enumerate() {
        for name in used.arguments.iter().flat_map(Values::names).collect::<BTreeSet<_>>() {
            index.entry(name.clone()).or_default().push(at);
        }
    }
    index
}

impl<'a> Flow<'a> {
    pub(super) fn of(program: &'a Program, scope: Scope) -> Self {
        let (mut facts, lua) = (Facts::at_start(program, scope), LuaSurvey::of(program));
        // The loop ends because facts are only ever added, and their number is finite.
        loop {
            let (before, mut uses) = (facts.clone(), Vec::new());
            facts.open_ways_in(program, scope);
            for routine in facts.running.keys().copied().collect::<Vec<_>>() {
                scan::follow(program, routine, &mut facts, &mut uses);
            }
            lua.follow(program, &mut facts, &mut uses);
            if facts == before {
                let (uses_by_name, placings) = (index_by_name(&uses), BTreeMap::new());
                let mut flow = Self { program, facts, lua, uses, uses_by_name, placings };
                flow.placings = flow.find_placings();
                return flow;
            }
        }
    }

    /// Every use of an action.
    pub(super) fn uses(&self) -> impl Iterator<Item = &Use> {
        self.uses.iter()
    }

    /// The uses of the actions that have an effect.
    pub(super) fn uses_with(&self, effect: Effect) -> impl Iterator<Item = &Use> {
        self.uses().filter(move |it| it.command.effect() == effect)
    }

    /// The uses that may write an attribute of a thing that they are given.
    pub(super) fn writes(&self, attribute: Attribute, thing: &Name) -> impl Iterator<Item = &Use> {
        self.uses_of(thing).filter(move |it| it.target(attribute).has(thing))
    }

    /// The uses that may be given a name, as any argument.
    pub(super) fn uses_of(&self, name: &Name) -> impl Iterator<Item = &Use> {
        self.uses_by_name.get(name).into_iter().flatten().map(|&index| &self.uses[index])
    }

    /// The names that are given to any action as something of this kind, but not just to stop it.
    pub(super) fn given_as(&self, kind: Kind) -> Names {
        let uses = self.uses().filter(|it| it.command.effect() != Effect::Stop);
        let given = uses.flat_map(|it| it.command.parameters().zip(&it.arguments));
        let of_kind = given.filter(|(parameter, _)| parameter.kind == kind);
        of_kind.flat_map(|(_, values)| values.names()).cloned().collect()
    }

    pub(super) fn entered(&self) -> &Names {
        &self.facts.entered
    }

    pub(super) fn players(&self) -> &Names {
        &self.facts.players
    }

    pub(super) fn carried(&self) -> &Names {
        &self.facts.carried
    }

    pub(super) fn runs(&self, routine: RoutineId) -> bool {
        self.facts.running.contains_key(&routine)
    }

    pub(super) fn is_in_lua(&self, name: &Name) -> bool {
        self.lua.mentioned.contains(name)
    }

    pub(super) fn is_read(&self, variable: &Name) -> bool {
        self.facts.read.contains(variable)
    }

    /// Whether a thing is ever in a room that is entered, or carried.
    pub(super) fn appears(&self, thing: &Name) -> bool {
        !self.facts.rooms_to_meet(thing).is_empty()
    }

    /// Every interface that is ever on the screen.
    pub(super) fn interfaces(&self) -> Names {
        self.facts.all_interfaces(self.program)
    }

    /// The interfaces that may be on the screen with a room. `None` is the bare screen.
    pub(super) fn interfaces_in(&self, room: &Name) -> Vec<Option<&Name>> {
        match self.program.rooms.get(room).and_then(|room| room.interface.as_ref()) {
            None if !self.facts.interfaces.is_empty() => {
                self.facts.interfaces.iter().map(Some).collect()
            }
            own => vec![own],
        }
    }

    /// The states that a thing is ever in.
    pub(super) fn states_of(&self, thing: &Name) -> Vec<&'a Name> {
        let is_set = |state| {
            self.writes(Attribute::State, thing).any(|it| it.argument_of(Kind::State).has(state))
        };
        let states = self.program.things.get(thing).into_iter().flat_map(|it| &it.states);
        states.enumerate().filter(|&(at, state)| at == 0 || is_set(state)).map(|it| it.1).collect()
    }

    /// The things that may speak the line of a use. A command that has no speaker gives none.
    pub(super) fn speakers<'s>(&'s self, used: &'s Use) -> impl Iterator<Item = &'s Name> {
        let named = match used.command.text {
            Text::Line { speaker, .. } => used.argument(speaker),
            _ => Values::NONE,
        };
        named.names().chain(self.players().iter().filter(|_| named.may_be_absent()))
    }
}
