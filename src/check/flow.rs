//! What may happen in a game, found by following values through its bytecode.
//!
//! Every branch counts as taken, and a variable, a local or a parameter may hold whatever is ever
//! put in it. So what is not found here cannot happen, though some of what is found never will.
//! The one guess is the room in which code runs: that of its thing or its caller, until it changes
//! the room itself or waits for something to come true.

mod facts;
mod placing;
mod scan;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use self::facts::Facts;
pub(super) use self::placing::{Placing, Spot};
pub(super) use self::values::{Datum, Values};
use super::subject::Subject;
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::commands::{Command, Kind};

pub(super) type Names = BTreeSet<Name>;

/// The code that is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// What can run in a new game.
    Playable,
    /// Also what would run if every room were entered and every thing met.
    Written,
}

/// One command in the code, with all that it may be given.
pub(super) struct Use {
    pub command: &'static Command,
    pub arguments: Vec<Values>,
    /// Those that may be on show.
    pub rooms: Names,
    pub line: Subject,
}

pub(super) struct Flow<'a> {
    pub program: &'a Program,
    facts: Facts,
    uses: Vec<Use>,
    placings: BTreeMap<Name, BTreeSet<Placing>>,
}

impl Use {
    pub(super) fn argument(&self, place: usize) -> &Values {
        self.arguments.get(place).unwrap_or(Values::NONE)
    }

    /// Whether a switch among its arguments may be `on`.
    pub(super) fn switches_on(&self, place: usize) -> bool {
        self.argument(place).has(&"on".into())
    }
}

impl<'a> Flow<'a> {
    pub(super) fn of(program: &'a Program, scope: Scope) -> Self {
        let mut facts = Facts::at_start(program, scope);
        // Facts are only ever added, and there are only so many.
        loop {
            let (before, mut uses) = (facts.clone(), Vec::new());
            facts.open_ways_in(program, scope);
            for routine in facts.running.keys().copied().collect::<Vec<_>>() {
                scan::follow(program, routine, &mut facts, &mut uses);
            }
            if facts == before {
                let mut flow = Self { program, facts, uses, placings: BTreeMap::new() };
                flow.placings = flow.find_placings();
                return flow;
            }
        }
    }

    /// The uses of the actions that begin with a word.
    pub(super) fn uses(&self, word: &str) -> impl Iterator<Item = &Use> {
        self.uses.iter().filter(move |it| it.command.name() == word)
    }

    /// Those of them whose first argument may be `name`.
    pub(super) fn uses_on(&self, word: &str, name: &Name) -> impl Iterator<Item = &Use> {
        self.uses(word).filter(|it| it.argument(0).has(name))
    }

    /// The names that are given to any action as something of this kind, but not just to stop it.
    pub(super) fn given_as(&self, kind: Kind) -> Names {
        let uses = self.uses.iter().filter(|it| !it.command.name().starts_with("stop-"));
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

    /// Those that may be on the screen with a room. `None` is the bare one.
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
        let is_set = |state| self.uses_on("state-of", thing).any(|it| it.argument(1).has(state));
        let states = self.program.things.get(thing).into_iter().flat_map(|it| &it.states);
        states.enumerate().filter(|&(at, state)| at == 0 || is_set(state)).map(|it| it.1).collect()
    }

    /// Who may speak the line of a `say`.
    pub(super) fn speakers<'s>(&'s self, say: &'s Use) -> impl Iterator<Item = &'s Name> {
        let players = self.players().iter().filter(|_| say.argument(0).may_be_absent());
        say.argument(0).names().chain(players)
    }
}
