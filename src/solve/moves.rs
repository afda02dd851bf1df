//! The moves that a player can make, and which of them are worth playing in a context.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::encoder::{Context, Encoder, Turn};
use super::model::Model;
use super::state::{Code, Slot};
use rheum_engine::game::layout::ButtonAction;
use rheum_engine::game::program::{Event, Partner};
use rheum_engine::game::{Name, Point, Rect, RoutineId, Value};
use rheum_engine::world::bytecode::Instruction;
use rheum_engine::world::tools::Access;
use rheum_engine::world::{Sentence, World};

/// Candidates for the one key or text that stands for all those that no script mentions.
const ANY_KEYS: &str = "zqj0987";

/// One action of the player.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Move {
    Start,
    Sentence(Sentence),
    /// Any sentence about a thing that changes nothing, for the sake of the walk there.
    Visit(Name),
    /// Picks a choice by its number in the dialogue's source, whichever others are on offer.
    Choose(i32),
    Press(Name, Option<Value>),
    Key(char),
    /// Replaces the text that is being typed, and accepts it.
    Type(Arc<str>),
    Stroll(Point),
    /// A click at a pixel of the screen.
    Click {
        pixel: Point,
        is_right: bool,
    },
    Point(Point),
    ClosePopUp,
    /// Waits until the timer at this index among the context's has run.
    Wait(usize),
    /// Gives the watchers time to notice what has changed.
    Pause,
    /// Lets the idlers run for a while.
    Idle,
}

/// Moves are tried tier by tier, each only when those before it lead nowhere new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub(super) enum Tier {
    /// Most of the moves that may change a fact.
    Main,
    /// Sentences about carried things alone, of which there are many and in every room.
    InHand,
    /// The moves that only talk.
    Inert,
}

/// A move, and the codes that some slots must have for it to be made.
pub(super) type Candidate = (Move, Vec<(Slot, Vec<Code>)>);

/// The sentences that the handlers of things may answer.
#[derive(Default)]
struct Handled {
    /// For each thing, the others that some handler pairs it with.
    partners: BTreeMap<Name, BTreeSet<Name>>,
    /// The things that have a handler for any partner.
    open: BTreeSet<Name>,
    /// Whether there is code for any two things whatever.
    has_fallback: bool,
}

pub(super) struct MoveTable<'a> {
    model: &'a Model<'a>,
    /// For each thing, every verb with the likeliest first, and the tier of its sentence.
    verbs: BTreeMap<Name, Vec<(Name, Option<Tier>)>>,
    /// For sentences that may change a fact, and for the inert.
    handled: [Handled; 2],
    /// The pixels to walk to and to click, by the room, the view and the number of footprints.
    pixels: BTreeMap<(Name, Point, Point, usize), [Vec<Point>; 2]>,
}

impl<'a> MoveTable<'a> {
    pub(super) fn new(model: &'a Model<'a>) -> Self {
        let (program, world) = (&model.game.program, World::new(model.game.clone()));
        let (verbs, handled, pixels) = Default::default();
        let mut table = Self { model, verbs, handled, pixels };
        for (name, thing) in &program.things {
            let handled = || thing.handlers.iter().filter_map(|it| it.verb.as_ref());
            let mut verbs: Vec<_> = program.verbs.keys().collect();
            verbs.sort_by_key(|&verb| {
                (
                    thing.default_verb.as_ref() != Some(verb),
                    handled().position(|it| it == verb).unwrap_or(usize::MAX),
                )
            });
            let with_tier = |verb: &Name| {
                let sentence = Sentence { verb: verb.clone(), first: name.clone(), second: None };
                (verb.clone(), table.tier_of(&sentence, &world))
            };
            let verbs = verbs.into_iter().map(with_tier).collect();
            table.verbs.insert(name.clone(), verbs);
            for handler in &thing.handlers {
                let Handled { partners, open, .. } = &mut table.handled
                    [usize::from(!model.cone.routines.contains(&handler.routine))];
                match &handler.partner {
                    Partner::Named(other) => {
                        partners.entry(name.clone()).or_default().insert(other.clone());
                        partners.entry(other.clone()).or_default().insert(name.clone());
                    }
                    Partner::Anything => _ = open.insert(name.clone()),
                    Partner::Alone => {}
                }
            }
        }
        let fallbacks =
            program.verbs.values().filter(|it| it.link.is_some()).filter_map(|it| it.fallback);
        for routine in fallbacks
            .chain(table.listeners(Event::Unanswered))
            .chain(table.listeners(Event::Unreachable))
            .collect::<Vec<_>>()
        {
            if let Some(tier) = table.tier_of_code([routine]) {
                table.handled[usize::from(tier == Tier::Inert)].has_fallback = true;
            }
        }
        table
    }

    fn listeners(&self, event: Event) -> impl Iterator<Item = RoutineId> {
        self.model
            .game
            .program
            .listeners
            .iter()
            .filter(move |it| it.event == event)
            .map(|it| it.routine)
    }

    /// `None` for code that need not be played at all, as it is inert and from a library.
    fn tier_of_code(&self, routines: impl IntoIterator<Item = RoutineId>) -> Option<Tier> {
        let tier = |routine| {
            if self.model.cone.routines.contains(&routine) {
                Some(Tier::Main)
            } else {
                (!self.model.dependencies.is_in_library(self.model.game, routine))
                    .then_some(Tier::Inert)
            }
        };
        routines.into_iter().filter_map(tier).min()
    }

    fn tier_of(&self, sentence: &Sentence, world: &World) -> Option<Tier> {
        let answers = world
            .answer_to(sentence)
            .map_or_else(|| self.listeners(Event::Unanswered).collect(), |it| vec![it]);
        self.tier_of_code(answers.into_iter().chain(self.listeners(Event::Unreachable)))
    }

    /// The sentences about a thing that change nothing.
    pub(super) fn inert_sentences(&self, thing: &Name) -> impl Iterator<Item = Sentence> {
        let inert = self.verbs[thing].iter().filter(|(_, tier)| *tier != Some(Tier::Main));
        inert.map(|(verb, _)| Sentence { verb: verb.clone(), first: thing.clone(), second: None })
    }

    /// Whether a move does the same wherever it can be made: its code says fixed lines, and no more.
    pub(super) fn only_speaks(&self, player_move: &Move, world: &World) -> bool {
        let Move::Sentence(sentence) = player_move else { return false };
        let routine = world.answer_to(sentence).and_then(|it| self.model.game.program.routine(it));
        self.tier_of(sentence, world) == Some(Tier::Inert)
            && routine.is_some_and(|it| {
                Instruction::all_in(&it.code).all(|(_, instruction)| match instruction {
                    Instruction::Command(command, Some(_)) => command.text.spoken().is_some(),
                    other => matches!(other, Instruction::Nothing | Instruction::Return),
                })
            })
    }

    pub(super) fn candidates(
        &mut self,
        context: &Context,
        tier: Tier,
        encoder: &Encoder,
    ) -> Vec<Candidate> {
        let (world, mut moves, mut sentences) = (&context.sample.world, Vec::new(), Vec::new());
        match (context.turn, tier) {
            (Turn::Won | Turn::Lost, _) => return Vec::new(),
            (Turn::Unstarted, _) => return vec![(Move::Start, Vec::new())],
            (Turn::Choosing { is_fresh: true }, Tier::Main) => {
                moves.extend(
                    (0..world.choice_count(&self.model.dependencies.rounds)).map(Move::Choose),
                );
            }
            (Turn::Choosing { .. }, Tier::Main) => {
                moves.extend(world.offers().into_iter().map(Move::Choose));
            }
            (Turn::Typing, Tier::Main) => {
                let texts = self.model.cone.texts.iter().map(String::as_str);
                let other = ANY_KEYS
                    .chars()
                    .map(String::from)
                    .find(|it| !self.model.cone.texts.contains(it));
                moves.extend(
                    other
                        .as_deref()
                        .into_iter()
                        .chain([""])
                        .chain(texts)
                        .map(|it| Move::Type(it.into())),
                );
            }
            (Turn::Free, _) => {
                sentences = self.sentences(world, tier, encoder);
                moves = self.buttons_and_keys(tier);
                if tier == Tier::Main {
                    moves.extend(self.with_mouse(world, encoder));
                }
            }
            _ => {}
        }
        if tier == Tier::Main {
            moves.extend((0..context.timers.len()).map(Move::Wait));
            moves.extend(context.has_watchers.then_some(Move::Pause));
        }
        sentences.into_iter().chain(moves.into_iter().map(|it| (it, Vec::new()))).collect()
    }

    fn buttons_and_keys(&self, tier: Tier) -> Vec<Move> {
        let (program, wanted) = (&self.model.game.program, &self.model.cone.keys);
        let mut moves = Vec::new();
        for button in program.buttons() {
            let ButtonAction::Script(script) = &button.action else { continue };
            let press = Move::Press(script.clone(), button.value.clone());
            if self.tier_of_code(program.scripts.get(script).map(|it| it.routine)) == Some(tier)
                && !moves.contains(&press)
            {
                moves.push(press);
            }
        }
        if self.tier_of_code(self.listeners(Event::Key)) == Some(tier) {
            let is_free = |&key: &char| {
                !wanted.contains(&key)
                    && program.buttons().all(|it| it.key != Some(key))
                    && program.verbs.values().all(|it| it.key != Some(key))
            };
            moves.extend(
                wanted.iter().copied().chain(ANY_KEYS.chars().find(is_free)).map(Move::Key),
            );
        }
        moves
    }

    fn is_walking_followed(&self, world: &World) -> bool {
        world.story().player.as_ref().is_some_and(|it| self.model.follows_position(it))
    }

    /// The walks and clicks that begin no sentence.
    fn with_mouse(&mut self, world: &World, encoder: &Encoder) -> Vec<Move> {
        let (model, mut moves) =
            (self.model, Vec::from_iter(world.has_pop_up().then_some(Move::ClosePopUp)));
        let (has_walker, has_clicks) =
            (self.is_walking_followed(world), !model.cone.mouse_listeners.is_empty());
        let Some(room) = world.story().room.as_ref().filter(|_| has_walker || has_clicks) else {
            return moves;
        };
        let ((view, offset), things) = (world.view(), encoder.footprints.areas_in(room));
        let key = (
            room.clone(),
            view.size(),
            if has_clicks { offset } else { Point::default() },
            things.len(),
        );
        let [strolls, clicks] = self.pixels.entry(key).or_insert_with(|| {
            let in_view = view.moved(Point::default() - offset);
            let strolls = has_walker.then(|| model.places.strolls(room, view, &things));
            let clicks =
                has_clicks.then(|| model.places.clicks(room, in_view, &things, has_walker));
            [strolls, clicks].map(Option::unwrap_or_default)
        });
        let is_placed =
            world.story().player.as_ref().is_some_and(|it| model.precision.placed.contains(it));
        let before_things = things
            .iter()
            .filter(|_| is_placed)
            .map(|it: &Rect| Point::new(it.centre().x, it.end.y));
        moves.extend(strolls.iter().copied().chain(before_things).map(Move::Stroll));
        let hovers =
            self.model.game.program.listeners.iter().any(|it| {
                it.event == Event::Hover && model.cone.mouse_listeners.contains(&it.routine)
            });
        for pixel in clicks.iter().map(|&it| it + offset) {
            moves.extend([false, true].map(|is_right| Move::Click { pixel, is_right }));
            moves.extend(hovers.then_some(Move::Point(pixel)));
        }
        moves
    }

    /// In a sentence with two things, the first must be carried.
    fn sentences(&self, world: &World, tier: Tier, encoder: &Encoder) -> Vec<Candidate> {
        let story = world.story();
        let ways = [
            story.player.clone().map(Access::CarriedBy),
            story.room.clone().map(Access::TouchableIn),
        ];
        let none = BTreeMap::new();
        let [carried, on_show] = ways
            .each_ref()
            .map(|it| it.as_ref().and_then(|it| encoder.by_access.get(it)).unwrap_or(&none));
        let need = |slot: Slot, is_carried: bool| {
            let codes = ways[usize::from(!is_carried)]
                .as_ref()
                .map(|it| &encoder.tables[slot.0].codes_by_access[it]);
            (slot, codes.cloned().unwrap_or_default())
        };
        // The walk to a thing may matter, and so may the clicks that it takes to make any sentence.
        let has_visits =
            self.is_walking_followed(world) || !self.model.cone.mouse_listeners.is_empty();
        let handled = &self.handled[usize::from(tier == Tier::Inert)];
        let wanted = Some(if tier == Tier::InHand { Tier::Main } else { tier });
        let linked =
            self.model.game.program.verbs.iter().filter(|(_, it)| it.link.is_some()).map(|it| it.0);
        let mut found = Vec::new();
        for (things, is_carried) in [(on_show, false), (carried, true)] {
            if tier != Tier::Inert && is_carried != (tier == Tier::InHand) {
                continue;
            }
            for (thing, &slot) in things {
                for (verb, _) in self.verbs[thing].iter().filter(|it| it.1 == wanted) {
                    let sentence =
                        Sentence { verb: verb.clone(), first: thing.clone(), second: None };
                    found.push((Move::Sentence(sentence), vec![need(slot, is_carried)]));
                }
                if has_visits && tier == Tier::Main {
                    found.push((Move::Visit(thing.clone()), vec![need(slot, false)]));
                }
                let named = handled.partners.get(thing).into_iter().flatten().chain(&handled.open);
                let firsts: BTreeSet<_> = if handled.has_fallback || handled.open.contains(thing) {
                    carried.iter().collect()
                } else {
                    named.filter_map(|it| carried.get_key_value(it)).collect()
                };
                for (first, &first_slot) in firsts.into_iter().filter(|it| it.0 != thing) {
                    for verb in linked.clone() {
                        let sentence = Sentence {
                            verb: verb.clone(),
                            first: first.clone(),
                            second: Some(thing.clone()),
                        };
                        if self.tier_of(&sentence, world) == wanted {
                            found.push((
                                Move::Sentence(sentence),
                                vec![need(first_slot, true), need(slot, is_carried)],
                            ));
                        }
                    }
                }
            }
        }
        found
    }
}
