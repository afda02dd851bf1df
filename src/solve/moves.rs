//! The moves that a player can make, with verbs, things and buttons numbered.

use std::collections::BTreeSet;

use rheum_engine::game::layout::ButtonAction;
use rheum_engine::game::program::{self, Event};
use rheum_engine::game::{Game, Name, Point, Value};
use rheum_engine::world::commands::StatePart;
use rheum_engine::world::{PlayerAction, Sentence, World};
use rheum_script::Dependencies;

/// Candidates for the one key that is pressed on behalf of all those that no handler mentions.
const ANY_KEYS: &str = "zqj0987";

/// One action of the player. Verbs, things and buttons are indices into the [`MoveTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Move {
    Start,
    Sentence {
        verb: usize,
        first: usize,
        second: Option<usize>,
    },
    /// Picks a choice by its index in the dialogue's source, whichever others are on offer.
    Choose(i32),
    Press(usize),
    Key(char),
    Stroll(Point),
    /// Waits until a timer changes the state.
    Wait,
}

pub(super) struct Verb {
    name: Name,
    pub takes_two_things: bool,
}

pub(super) struct Thing {
    pub name: Name,
    /// Every verb, the likeliest for this thing first. Of two verbs with the same effect, the
    /// report names the earlier.
    pub verbs: Vec<usize>,
}

impl Thing {
    fn new(name: &Name, declared: &program::Thing, verbs: &[Verb]) -> Self {
        let handled = || declared.handlers.iter().filter_map(|it| it.verb.as_ref());
        let rank = |verb: &Name| {
            let is_default = declared.default_verb.as_ref() == Some(verb);
            (!is_default, handled().position(|it| it == verb).unwrap_or(usize::MAX))
        };
        let mut order: Vec<_> = (0..verbs.len()).collect();
        order.sort_by_key(|&verb| rank(&verbs[verb].name));
        Self { name: name.clone(), verbs: order }
    }
}

pub(super) struct MoveTable {
    pub verbs: Vec<Verb>,
    pub things: Vec<Thing>,
    buttons: Vec<(Name, Option<Value>)>,
    keys: BTreeSet<char>,
    max_choices: usize,
}

impl MoveTable {
    pub(super) fn new(game: &Game, dependencies: &Dependencies) -> Self {
        let program = &game.program;
        let mut buttons: Vec<_> = (program.buttons())
            .filter_map(|button| match &button.action {
                ButtonAction::Script(script) => Some((script.clone(), button.value.clone())),
                _ => None,
            })
            .collect();
        buttons.sort_by_cached_key(|(script, value)| {
            (script.clone(), value.as_ref().map(Value::to_string))
        });
        buttons.dedup();
        // A new line accepts a text that is being typed.
        let mut keys = BTreeSet::from_iter(game.uses(StatePart::Typing).then_some('\n'));
        if program.listens_for(Event::Key) {
            let is_free = |&key: &char| {
                !dependencies.keys.contains(&key)
                    && program.buttons().all(|it| it.key != Some(key))
                    && program.verbs.values().all(|it| it.key != Some(key))
            };
            keys.extend(&dependencies.keys);
            keys.extend(ANY_KEYS.chars().find(is_free));
        }
        let verbs: Vec<_> = (program.verbs.iter())
            .map(|(name, it)| Verb { name: name.clone(), takes_two_things: it.link.is_some() })
            .collect();
        Self {
            things: program.things.iter().map(|(name, it)| Thing::new(name, it, &verbs)).collect(),
            verbs,
            buttons,
            keys,
            max_choices: dependencies.max_choices,
        }
    }

    pub(super) fn choices(&self) -> impl Iterator<Item = Move> {
        (0..self.max_choices as i32).map(Move::Choose)
    }

    pub(super) fn buttons_and_keys(&self) -> impl Iterator<Item = Move> {
        (0..self.buttons.len()).map(Move::Press).chain(self.keys.iter().copied().map(Move::Key))
    }

    /// The action that makes a move in `world`. `None` for a move that takes no click, or a choice
    /// that is not on offer.
    pub(super) fn action(&self, player_move: Move, world: &World) -> Option<PlayerAction> {
        Some(match player_move {
            Move::Sentence { verb, first, second } => PlayerAction::Sentence(Sentence {
                verb: self.verbs[verb].name.clone(),
                first: self.things[first].name.clone(),
                second: second.map(|second| self.things[second].name.clone()),
            }),
            Move::Choose(number) => {
                PlayerAction::Choose(world.offers().iter().position(|&it| it == number)?)
            }
            Move::Press(button) => {
                let (script, value) = self.buttons[button].clone();
                PlayerAction::Press(script, value)
            }
            Move::Stroll(point) => PlayerAction::Stroll(point),
            Move::Start | Move::Key(_) | Move::Wait => return None,
        })
    }
}
