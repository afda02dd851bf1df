//! Sentences: building one, walking to its thing, and finding who answers it.

use crate::game::layout::ClickVerb;
use crate::game::program::{Event, Partner};
use crate::game::{Name, Point, RoutineId, Value};
use crate::translation::{Role, SENTENCES};
use crate::world::vm::tasks::Origin;
use crate::world::{PlayerAction, World};

/// How near the player must come to the place where a thing is used from.
pub(in crate::world) const NEAR_ENOUGH: i32 = 2;
/// An actor who keeps moving away is chased this many times, and then spoken to from there.
const MAX_CHASES: u8 = 4;

/// What the player asks for, such as "use key with door".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sentence {
    /// The verb's name.
    pub verb: Name,
    /// The thing that the verb is used on.
    pub first: Name,
    /// The thing after the verb's link word, if there is one.
    pub second: Option<Name>,
}

/// What became of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SentenceOutcome {
    /// A handler or a stock reply answered it.
    Answered,
    /// The player could not walk to the thing.
    Unreachable,
}

/// What the player is walking somewhere for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) enum PendingAction {
    Stroll,
    Sentence { sentence: Sentence, target: Name, goal: Point, chases: u8 },
}

impl World {
    pub(in crate::world) fn is_in_hand(&self, thing: &Name) -> bool {
        self.story.player.is_some() && self.thing(thing).carrier() == self.story.player.as_ref()
    }

    pub(in crate::world) fn can_be_used(&self, name: &Name) -> bool {
        let thing = self.thing(name);
        self.is_in_hand(name) || thing.is_on_show() && thing.is_touchable()
    }

    pub(in crate::world) fn verb_of(&self, click: &ClickVerb, thing: &Name) -> Option<Name> {
        self.thing(thing)
            .declared
            .default_verb
            .clone()
            .filter(|_| click.prefers_default)
            .or(click.verb.clone())
    }

    /// Whether a verb needs a second thing: it has a link, and the first is carried and is no use alone.
    pub(crate) fn needs_second(&self, verb: &Name, first: &Name) -> bool {
        let has_link = self.game.program.verbs.get(verb).is_some_and(|verb| verb.link.is_some());
        has_link
            && self.is_in_hand(first)
            && self.handler(first, Some(verb), &Partner::Alone).is_none()
    }

    /// The player on show, who can be sent somewhere.
    pub(in crate::world) fn walker(&self) -> Option<Name> {
        self.player().filter(|player| player.is_on_show()).map(|player| player.name.clone())
    }

    /// Sends the player walking to a pixel of the room, as a click on the floor does.
    pub fn stroll_to(&mut self, point: Point) {
        if let Some(player) = self.walker() {
            self.start_walk(&player, point, None);
            self.activity.controls.pending_action = Some(PendingAction::Stroll);
            self.output.action = Some(PlayerAction::Stroll(point));
        }
    }

    /// Forgets what the player was doing, and stops them if they were walking for it.
    pub(in crate::world) fn cancel_pending_action(&mut self) {
        self.activity.controls.forget_sentence();
        if let Some((_, player)) =
            self.activity.controls.pending_action.take().zip(self.story.player.as_ref())
        {
            self.activity.walks.remove(player);
        }
    }

    /// Begins a sentence that the player has made.
    pub(in crate::world) fn begin_sentence(&mut self, sentence: Sentence) {
        self.output.action = Some(PlayerAction::Sentence(sentence.clone()));
        self.carry_out(sentence);
    }

    /// Sends the player to a sentence's thing, or has it answered from where they are.
    pub(in crate::world) fn carry_out(&mut self, sentence: Sentence) {
        self.cancel_pending_action();
        self.close_pop_ups();
        let target = [&sentence.first]
            .into_iter()
            .chain(&sentence.second)
            .rfind(|&it| !self.is_in_hand(it))
            .cloned();
        let Some((target, player)) = target.zip(self.walker()) else {
            return self.answer(&sentence);
        };
        let verb = self.game.program.verbs.get(&sentence.verb);
        if verb.is_some_and(|verb| verb.is_used_from_afar)
            || self.thing(&target).declared.is_used_from_afar
        {
            let walker = self.thing(&player);
            let facing = walker.facing_along(self.thing(&target).focus() - walker.position());
            let changes = self.story.change(&player);
            changes.facing = facing.or(changes.facing);
            return self.answer(&sentence);
        }
        let goal = self.start_walk_to(&player, &target);
        self.activity.controls.pending_action =
            Some(PendingAction::Sentence { sentence, target, goal, chases: 0 });
    }

    /// Acts on the sentence once the player has stopped walking for it.
    pub(in crate::world) fn finish_pending_action(&mut self) {
        let Some(player) =
            self.story.player.clone().filter(|it| !self.activity.walks.contains_key(it))
        else {
            return;
        };
        let Some(PendingAction::Sentence { sentence, target, goal, chases }) =
            self.activity.controls.pending_action.take()
        else {
            return;
        };
        if ![&sentence.first]
            .into_iter()
            .chain(&sentence.second)
            .all(|thing| self.can_be_used(thing))
        {
            return;
        }
        let (walker, thing) = (self.thing(&player), self.thing(&target));
        let has_moved = thing.stand_point(goal).0.distance(goal) > 4 * NEAR_ENOUGH;
        if walker.position().distance(walker.on_floor(goal)) > NEAR_ENOUGH {
            self.output.outcome = Some(SentenceOutcome::Unreachable);
            self.announce(Event::Unreachable, &sentence.values());
        } else if has_moved && chases < MAX_CHASES {
            let goal = self.start_walk_to(&player, &target);
            self.activity.controls.pending_action =
                Some(PendingAction::Sentence { sentence, target, goal, chases: chases + 1 });
        } else {
            self.answer(&sentence);
        }
    }

    fn handler(&self, thing: &Name, verb: Option<&Name>, partner: &Partner) -> Option<RoutineId> {
        let handlers = &self.thing(thing).declared.handlers;
        handlers
            .iter()
            .find(|it| it.verb.as_ref() == verb && it.partner == *partner)
            .map(|it| it.routine)
    }

    /// The most exact handler, and the sentence with that handler's thing first.
    pub(in crate::world) fn find_answer(
        &self,
        sentence: &Sentence,
    ) -> Option<(RoutineId, Sentence)> {
        let Sentence { verb, first, second } = sentence.clone();
        let mut tries = vec![(sentence.clone(), Partner::Alone)];
        if let Some(second) = second {
            let turned = Sentence { verb, first: second.clone(), second: Some(first.clone()) };
            tries = vec![
                (sentence.clone(), Partner::Named(second)),
                (turned.clone(), Partner::Named(first)),
                (sentence.clone(), Partner::Anything),
                (turned, Partner::Anything),
            ];
        }
        let among = |verb| {
            tries.iter().find_map(|(it, partner)| {
                Some((self.handler(&it.first, verb, partner)?, it.clone()))
            })
        };
        let fallback =
            || Some((self.game.program.verbs.get(&sentence.verb)?.fallback?, sentence.clone()));
        among(Some(&sentence.verb)).or_else(|| among(None)).or_else(fallback)
    }

    fn answer(&mut self, sentence: &Sentence) {
        self.output.outcome = Some(SentenceOutcome::Answered);
        let Some((routine, sentence)) = self.find_answer(sentence) else {
            return self.announce(Event::Unanswered, &sentence.values());
        };
        // A handler that is asleep is neither killed by another click nor run twice at once.
        let origin = Origin::Sentence(sentence.values());
        if self.tasks().all(|task| task.origin != origin) {
            self.take_recovery_point();
            self.activity.answering_idle_ticks = 0;
            self.activity.answering = self.start_task(routine, sentence.values(), origin, None);
        }
    }

    pub(in crate::world) fn sentence_in_words(
        &self,
        verb: Option<&Name>,
        first: Option<&Name>,
        is_linked: bool,
        second: Option<&Name>,
    ) -> String {
        let program = &self.game.program;
        let declared = verb.and_then(|verb| Some((verb, program.verbs.get(verb)?)));
        let text = |id, role| self.translate(program.text(id), &role);
        let link = declared
            .filter(|_| is_linked)
            .and_then(|(name, verb)| Some(text(verb.link?, Role::Link(name.clone()))));
        let [first, second] = [first, second].map(|it| it.map(|thing| self.shown_label(thing)));
        let words = [
            declared.map(|(name, verb)| text(verb.label, Role::Verb(name.clone()))),
            first,
            link,
            second,
        ];
        let unbroken = words.iter().take_while(|it| it.is_some()).count();
        let words: Vec<_> = words.into_iter().flatten().collect();
        let shape =
            unbroken.checked_sub(2).filter(|_| unbroken == words.len()).map(|it| SENTENCES[it]);
        let reordered =
            self.language().zip(shape).and_then(|(it, shape)| it.sentence(shape, &words));
        reordered.unwrap_or_else(|| words.join(" "))
    }
}

impl Sentence {
    /// The arguments of a handler: the thing, the other thing and the verb.
    fn values(&self) -> Vec<Value> {
        [Some(&self.first), self.second.as_ref(), Some(&self.verb)].map(Value::from).into()
    }
}
