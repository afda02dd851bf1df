//! What commands set, going by the declarations in the table of commands.

use super::Survey;
use crate::analysis::dependencies::graph::{Input, Node, of};
use crate::analysis::dependencies::state::{Followed, aspects_written};
use crate::analysis::dependencies::suspects::{Condition, FOLLOWER_DOUBT};
use crate::declare::ME;
use crate::syntax::{Expression, ExpressionKind, Invocation};
use rheum_engine::game::{Name, RoutineId};
use rheum_engine::world::commands::{Answer, Attribute, Effect, Kind, StatePart, Target};
use rheum_engine::world::tools::{Aspect, Fact};

pub(super) fn argument(invocation: &Invocation, index: usize) -> Option<&Expression> {
    invocation.arguments.get(index)?.as_ref()
}

/// The thing whose position or facing a node is.
fn placed_thing(node: &Node) -> Option<&Name> {
    match node {
        Node::Fact(Fact::Of(thing, Aspect::Position | Aspect::Facing)) => Some(thing),
        _ => None,
    }
}

/// For each place that is read, where its thing may have been led.
pub(super) fn led(reads: &[Node]) -> Vec<Node> {
    reads.iter().filter_map(placed_thing).cloned().map(Node::Led).collect()
}

impl Survey<'_> {
    /// The name that an argument is, if that is known before the game runs.
    pub(super) fn named(&self, argument: &Expression) -> Option<Name> {
        let ExpressionKind::Name(name) = &argument.kind else { return None };
        let owner = self.program.things.get(&self.code.owner);
        let is_handler = owner.is_some_and(|thing| {
            thing.handlers.iter().any(|handler| handler.routine == self.code.routine)
        });
        if is_handler && name.as_str() == ME {
            return Some(self.code.owner.clone());
        }
        let is_holder = self.locals.contains(name)
            || self.program.variables.contains_key(name)
            || self.program.constants.contains_key(name);
        (!is_holder).then(|| name.clone())
    }

    /// The routines of the scripts that an argument may name.
    pub(super) fn scripts(&self, argument: Option<&Expression>) -> Vec<RoutineId> {
        let Some(name) = argument.map(|it| self.named(it)) else { return Vec::new() };
        let scripts = self.program.scripts.iter();
        let meant = scripts.filter(|(it, _)| name.as_ref().is_none_or(|name| name == *it));
        meant.map(|(_, script)| script.routine).collect()
    }

    /// The nodes for these aspects of every thing that an argument may name.
    pub(super) fn aspects(&self, argument: &Expression, aspects: &[Aspect]) -> Vec<Node> {
        let things = self.things_meant(argument);
        things.iter().flat_map(|it| aspects.iter().map(|&aspect| of(it, aspect))).collect()
    }

    pub(super) fn things_meant(&self, argument: &Expression) -> Vec<Name> {
        let answer = match &argument.kind {
            ExpressionKind::Query(it) => it.command.answer(),
            _ => None,
        };
        match (self.named(argument), answer) {
            (Some(name), _) => {
                Vec::from_iter(self.program.things.contains_key(&name).then_some(name))
            }
            (_, Some(Answer::Player)) => self.players.iter().cloned().collect(),
            (_, Some(answer)) if answer.kind() == Some(Kind::Actor) => self.program.actors.clone(),
            _ => self.program.things.keys().cloned().collect(),
        }
    }

    /// The panels or the captions that a command is about. None if it is about another part.
    pub(super) fn facts_named(&self, invocation: &Invocation, part: StatePart) -> Vec<Node> {
        let (kind, names, fact): (_, Vec<_>, fn(Name) -> Fact) = match part {
            StatePart::Panels => (Kind::Panel, self.program.panels.keys().collect(), Fact::Panel),
            _ => (Kind::Caption, self.program.captions.keys().collect(), Fact::Caption),
        };
        let Some(index) = invocation.command.index_of(kind) else { return Vec::new() };
        let given = argument(invocation, index).and_then(|it| self.named(it));
        let meant = names.into_iter().filter(|&it| given.as_ref().is_none_or(|name| name == it));
        meant.map(|it| Node::Fact(fact(it.clone()))).collect()
    }

    fn is_of_player(&self, node: &Node) -> bool {
        matches!(node, Node::Fact(Fact::Of(actor, _)) if self.players.contains(actor))
    }

    /// The suspects for reading the very pixel or facing of an actor whom the player moves or leads.
    pub(super) fn free_place(&mut self, reads: &[Node]) -> Vec<Node> {
        let is_free = |node: &Node| placed_thing(node).is_some() && self.is_of_player(node);
        let what = "this depends on the very pixel that the player stands on, or the way they face";
        let free = reads.iter().any(is_free).then(|| self.suspect(Condition::Always, what));
        free.into_iter().chain(led(reads)).collect()
    }

    /// Whether an argument is plainly a point or the like, and so names no thing.
    fn names_nothing(&self, argument: &Expression) -> bool {
        match &argument.kind {
            ExpressionKind::Literal(_) | ExpressionKind::Binary(..) => true,
            ExpressionKind::Name(name) if !self.locals.contains(name) => {
                self.program.constants.get(name).is_some_and(|it| it.as_name().is_none())
            }
            ExpressionKind::Query(it) => it.command.answer() == Some(Answer::Always(Kind::Point)),
            _ => false,
        }
    }

    /// The nodes for an aspect of every thing that may be a command's target.
    pub(super) fn of_target(
        &self,
        invocation: &Invocation,
        target: Target,
        aspect: Aspect,
    ) -> Vec<Node> {
        match target {
            Target::Argument(index) => argument(invocation, index)
                .filter(|it| !self.names_nothing(it))
                .map(|it| self.aspects(it, &[aspect]))
                .unwrap_or_default(),
            Target::Player => self.players.iter().map(|it| of(it, aspect)).collect(),
            Target::Followers | Target::InCamera => {
                self.program.actors.iter().map(|it| of(it, aspect)).collect()
            }
            Target::Every => self.program.things.keys().map(|it| of(it, aspect)).collect(),
        }
    }

    /// The nodes for an aspect of each argument whose `attribute` the command reads.
    fn read_of_arguments(
        &self,
        it: &Invocation,
        attribute: Attribute,
        aspect: Aspect,
    ) -> Vec<Node> {
        let reads = it.command.attributes_read().filter(|read| read.1 == attribute);
        let arguments = reads.filter(|(target, _)| matches!(target, Target::Argument(_)));
        arguments.flat_map(|(target, _)| self.of_target(it, target, aspect)).collect()
    }

    /// Notes what an action sets, and what the code after it has to wait for.
    pub(super) fn command(&mut self, invocation: &Invocation) {
        let command = invocation.command;
        let mut given = Vec::new();
        for (index, argument) in invocation.arguments.iter().enumerate() {
            match argument {
                Some(text) if command.text.spoken() == Some(index) => self.speak(text),
                Some(argument) => given.extend(self.reads(argument)),
                None => {}
            }
        }
        // Where a thing is sent depends on the room and the region of the thing that it is sent
        // to. Exact positions change at every step, so only exact positions depend on them.
        let coarse = [
            given.clone(),
            self.read_of_arguments(invocation, Attribute::Room, Aspect::Room),
            self.read_of_arguments(invocation, Attribute::Position, Aspect::Region),
        ]
        .concat();
        self.set_things(invocation, &given, &coarse);
        for &part in command.writes {
            self.set_part(invocation, part, &given, &coarse);
        }
        let is_effect =
            command.writes.contains(&StatePart::Effects) || command.text.spoken().is_some();
        let is_music =
            command.writes.contains(&StatePart::Music) || command.effect() == Effect::Stop;
        let sound = command.index_of(Kind::Sound).and_then(|index| argument(invocation, index));
        let sound = sound.filter(|_| is_effect && !is_music).map(|it| self.named(it));
        self.findings.effects.extend(sound);
        // Music that changes at a bar, or over a time, goes on sounding meanwhile.
        let is_given =
            |kind| command.index_of(kind).and_then(|it| argument(invocation, it)).is_some();
        if is_music && [Kind::Boundary, Kind::Bridge, Kind::Duration].into_iter().any(is_given) {
            self.findings.effects.insert(None);
        }
        let first = argument(invocation, 0).map(|it| self.things_meant(it)).unwrap_or_default();
        self.findings.users.extend(first.iter().map(|it| (it.clone(), self.code.routine)));
        if command.effect() == Effect::Follow {
            let doubt = self.doubt(FOLLOWER_DOUBT);
            self.findings.followers.extend(first.into_iter().map(|it| (it, doubt.clone())));
        }
        // An animation is looked for in the costume, and the command fails if it is not there.
        if command.index_of(Kind::Animation).is_some() {
            let costumes = self.read_of_arguments(invocation, Attribute::Costume, Aspect::Costume);
            self.findings.graph.depend(Node::Branch, costumes);
        }
        if command.may_wait() {
            self.wait_for(invocation, &given);
            let costumes = self.read_of_arguments(invocation, Attribute::Costume, Aspect::Costume);
            let places = self.places_read(invocation);
            let places = places.into_iter().filter(|it| !self.is_of_player(it));
            self.takes_time(&[given, costumes, places.collect()].concat());
        }
    }

    /// The exact positions that a command goes by, but for that of the thing which it moves.
    fn places_read(&self, invocation: &Invocation) -> Vec<Node> {
        let command = invocation.command;
        let reads = command.attributes_read().filter(|it| it.1 == Attribute::Position);
        let others = reads.map(|it| it.0).filter(|&target| {
            matches!(target, Target::Argument(_))
                && command.attributes_written().all(|it| it.0 != target)
        });
        others.flat_map(|target| self.of_target(invocation, target, Aspect::Position)).collect()
    }

    /// The positions that decide which way a command leaves a thing facing.
    fn turns_by(&mut self, invocation: &Invocation, written: Attribute) -> Vec<Node> {
        let command = invocation.command;
        let walker = (command.effect() == Effect::Walk && written == Attribute::Walk)
            .then_some(Target::Argument(0));
        let read = command.attributes_read().filter(|it| {
            matches!(it, (Target::Argument(_), Attribute::Position | Attribute::Geometry))
        });
        let targets =
            read.map(|it| it.0).filter(|_| walker.is_some() || written == Attribute::Facing);
        let places: Vec<_> = targets
            .chain(walker)
            .flat_map(|it| self.of_target(invocation, it, Aspect::Position))
            .collect();
        [self.free_place(&places), places].concat()
    }

    fn set_things(&mut self, invocation: &Invocation, given: &[Node], coarse: &[Node]) {
        use Attribute::{Animation, Costume, Elevation, Position, Scale};
        let command = invocation.command;
        // An animation that is held or looped lasts until it is stopped.
        let manner = command.index_of(Kind::Manner).map(|it| argument(invocation, it));
        let sets_pose =
            manner.map_or(command.index_of(Kind::Animation).is_none(), |it| it.is_some());
        let shifts = |(target, it)| {
            target == Target::Argument(0)
                && (matches!(it, Position | Costume | Scale | Elevation)
                    || it == Animation && sets_pose && command.text.spoken().is_none())
        };
        let moved = argument(invocation, 0).filter(|_| {
            matches!(command.effect(), Effect::Walk | Effect::Put | Effect::Follow)
                || command.attributes_written().any(shifts)
        });
        self.findings.moved.extend(moved.map(|it| self.things_meant(it)).unwrap_or_default());
        let mut exact = None;
        for (target, attribute) in invocation.command.attributes_written() {
            let is_pose = attribute == Animation && shifts((target, attribute));
            for &aspect in if is_pose { &[Aspect::Position] } else { aspects_written(attribute) } {
                let reads = match aspect {
                    Aspect::Position => exact.get_or_insert_with(|| {
                        let goes_there = matches!(
                            invocation.command.effect(),
                            Effect::Walk | Effect::Put | Effect::ComeOut
                        );
                        let places =
                            if goes_there { self.places_read(invocation) } else { Vec::new() };
                        let free = self.free_place(&places);
                        [given, &self.worked_on(given), &places, &free].concat()
                    }),
                    Aspect::Facing => &[given, &self.turns_by(invocation, attribute)].concat(),
                    Aspect::Elevation | Aspect::Speed => &[given, &self.worked_on(given)].concat(),
                    _ => coarse,
                };
                self.set_aspect(invocation, (target, attribute), aspect, reads);
            }
        }
    }

    fn set_part(
        &mut self,
        invocation: &Invocation,
        part: StatePart,
        given: &[Node],
        coarse: &[Node],
    ) {
        let command = invocation.command;
        match Followed::of(part) {
            Followed::ByEngine => {
                let read = command.reads.iter().filter_map(|&part| match Followed::of(part) {
                    Followed::As(node) => Some(node),
                    _ => None,
                });
                self.set(Node::Puzzle, coarse.iter().cloned().chain(read));
                if part == StatePart::Typing {
                    for caption in self.facts_named(invocation, StatePart::Captions) {
                        self.set(caption, [Node::Input(Input::Text)]);
                    }
                }
            }
            // `put` moves the camera only to keep up with whoever it follows.
            Followed::As(_) if part == StatePart::Camera && command.effect() == Effect::Put => {}
            Followed::As(node) => {
                let aims = part == StatePart::Camera && command.index_of(Kind::Place).is_some();
                if aims && self.places_read(invocation).iter().any(|it| self.is_of_player(it)) {
                    let what = "the camera is left on the very place where the player stood";
                    self.findings.camera_doubt = Some(self.doubt(what));
                }
                self.set(node, given.to_vec());
            }
            Followed::ByName => {
                // A caption's fact is its words, and not where they are.
                let has_words = command.text.argument().is_some() || !command.may_wait();
                for node in self.facts_named(invocation, part).into_iter().filter(|_| has_words) {
                    self.set(node, given.to_vec());
                }
            }
            Followed::Script(index) => {
                for routine in self.scripts(argument(invocation, index)) {
                    self.set(Node::Runs(routine), []);
                    self.may_hold_in(routine);
                    if self.program.is_lua(routine) {
                        self.set(Node::Puzzle, given.to_vec());
                    }
                    if argument(invocation, index).is_some_and(|it| self.named(it).is_none()) {
                        self.set(Node::Runs(routine), given.to_vec());
                    }
                    for name in self.parameters.get(&routine).into_iter().flatten() {
                        self.set(Node::Local(routine, name.clone()), given.to_vec());
                    }
                }
            }
            Followed::ByAspect | Followed::No => {}
        }
    }

    fn set_aspect(
        &mut self,
        it: &Invocation,
        (target, attribute): (Target, Attribute),
        aspect: Aspect,
        reads: &[Node],
    ) {
        // `None` is a thing that is not known until the game runs.
        let actors = || self.program.actors.iter().cloned().map(Some).collect();
        let is_for_actors = matches!(attribute, Attribute::Walk | Attribute::Speed);
        let mut things: Vec<_> = match target {
            Target::Argument(index) => argument(it, index).map_or(Vec::new(), |it| {
                let meant = self.things_meant(it);
                let is_any = self.named(it).is_none() && meant.len() == self.program.things.len();
                if is_any && !is_for_actors {
                    vec![None]
                } else {
                    meant.into_iter().map(Some).collect()
                }
            }),
            Target::Player => self.players.iter().cloned().map(Some).collect(),
            Target::Followers | Target::InCamera => actors(),
            Target::Every if is_for_actors => actors(),
            Target::Every => vec![None],
        };
        let is_actor = |name: &Name| self.program.things.get(name).is_some_and(|it| it.is_actor);
        things.retain(|it| !is_for_actors || it.as_ref().is_some_and(is_actor));
        let is_set_down =
            aspect == Aspect::Owner && matches!(it.command.effect(), Effect::Put | Effect::ComeOut);
        for thing in things {
            let follows = thing.as_ref().filter(|_| target == Target::Followers);
            let leader = follows.map(|it| of(it, Aspect::Leader));
            let node = match thing {
                _ if is_set_down => Node::SetDown(thing),
                Some(thing) => of(&thing, aspect),
                None => Node::OfSomething(aspect),
            };
            self.set(node, reads.iter().cloned().chain(leader));
        }
    }
}
