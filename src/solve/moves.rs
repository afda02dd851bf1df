//! All that a player can do, by number.

use std::collections::BTreeSet;

use rheum_engine::game::layout::ButtonAction;
use rheum_engine::game::program::{self, Event};
use rheum_engine::game::{Name, Point, Program};
use rheum_engine::world::{PlayerAction, Sentence, World};
use rheum_script::Dependencies;

/// Stands for every key that no handler mentions.
const ANY_KEYS: &str = "zqj0987";

/// Verbs, things and buttons go by their places in the [`MoveTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Move {
    Start,
    Sentence {
        verb: usize,
        first: usize,
        second: Option<usize>,
    },
    /// By its place in the dialogue's source.
    Choose(i32),
    Press(usize),
    Key(char),
    Stroll(Point),
    /// Until a timer does something.
    Wait,
}

pub(super) struct Verb {
    name: Name,
    pub takes_two_things: bool,
}

pub(super) struct Thing {
    pub name: Name,
    /// Every verb, with the likeliest first, since of two that do the same the first is reported.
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
    buttons: Vec<Name>,
    keys: BTreeSet<char>,
    most_choices: usize,
}

impl MoveTable {
    pub(super) fn new(program: &Program, influence: &Dependencies) -> Self {
        let buttons = || program.interfaces.values().flat_map(|it| &it.buttons);
        let scripts = buttons().filter_map(|button| match &button.action {
            ButtonAction::Script(script) => Some(script.clone()),
            _ => None,
        });
        let mut keys = BTreeSet::new();
        if program.listeners.iter().any(|it| it.event == Event::Key) {
            let is_free = |&key: &char| {
                !influence.keys.contains(&key)
                    && buttons().all(|it| it.key != Some(key))
                    && program.verbs.values().all(|it| it.key != Some(key))
            };
            keys.extend(&influence.keys);
            keys.extend(ANY_KEYS.chars().find(is_free));
        }
        let verbs: Vec<_> = (program.verbs.iter())
            .map(|(name, it)| Verb { name: name.clone(), takes_two_things: it.link.is_some() })
            .collect();
        Self {
            things: program.things.iter().map(|(name, it)| Thing::new(name, it, &verbs)).collect(),
            verbs,
            buttons: scripts.collect::<BTreeSet<_>>().into_iter().collect(),
            keys,
            most_choices: influence.most_choices,
        }
    }

    pub(super) fn choices(&self) -> impl Iterator<Item = Move> {
        (0..self.most_choices as i32).map(Move::Choose)
    }

    pub(super) fn buttons_and_keys(&self) -> impl Iterator<Item = Move> {
        (0..self.buttons.len()).map(Move::Press).chain(self.keys.iter().copied().map(Move::Key))
    }

    /// `None` for a move that takes no click, or a choice that is not on offer.
    pub(super) fn action(&self, play: Move, world: &World) -> Option<PlayerAction> {
        Some(match play {
            Move::Sentence { verb, first, second } => PlayerAction::Sentence(Sentence {
                verb: self.verbs[verb].name.clone(),
                first: self.things[first].name.clone(),
                second: second.map(|second| self.things[second].name.clone()),
            }),
            Move::Choose(number) => {
                PlayerAction::Choose(world.offers().iter().position(|&it| it == number)?)
            }
            Move::Press(button) => PlayerAction::Press(self.buttons[button].clone()),
            Move::Stroll(point) => PlayerAction::Stroll(point),
            Move::Start | Move::Key(_) | Move::Wait => return None,
        })
    }
}
