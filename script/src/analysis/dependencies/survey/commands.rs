//! What commands set and what queries read, going by the declarations in the table of commands.

use super::Survey;
use crate::analysis::dependencies::state::{Followed, aspect_read, aspects_written};
use crate::analysis::dependencies::{Node, of};
use crate::declare::ME;
use crate::syntax::{Expression, ExpressionKind, Invocation};
use rheum_engine::game::{Name, RoutineId};
use rheum_engine::world::commands::{Answer, Attribute, Effect, Kind, StatePart, Target};
use rheum_engine::world::tools::{Aspect, Fact};

fn argument(invocation: &Invocation, index: usize) -> Option<&Expression> {
    invocation.arguments.get(index)?.as_ref()
}

impl Survey<'_> {
    /// The name that an argument is, if that is known before the game runs.
    fn named(&self, argument: &Expression) -> Option<Name> {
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
    fn scripts(&self, argument: Option<&Expression>) -> Vec<RoutineId> {
        let Some(name) = argument.map(|it| self.named(it)) else { return Vec::new() };
        let scripts = self.program.scripts.iter();
        let meant = scripts.filter(|(it, _)| name.as_ref().is_none_or(|name| name == *it));
        meant.map(|(_, script)| script.routine).collect()
    }

    /// The nodes for these aspects of every thing that an argument may name.
    pub(super) fn aspects(&self, argument: &Expression, aspects: &[Aspect]) -> Vec<Node> {
        let name = self.named(argument);
        let is_an_actor = matches!(&argument.kind, ExpressionKind::Query(it)
            if it.command.answer().and_then(Answer::kind) == Some(Kind::Actor));
        let meant = self.program.things.iter().filter(|(it, thing)| {
            name.as_ref().map_or(thing.is_actor || !is_an_actor, |name| name == *it)
        });
        meant.flat_map(|(it, _)| aspects.iter().map(|&aspect| of(it, aspect))).collect()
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
    fn of_target(&self, invocation: &Invocation, target: Target, aspect: Aspect) -> Vec<Node> {
        match target {
            Target::Argument(index) => argument(invocation, index)
                .filter(|it| !self.names_nothing(it))
                .map(|it| self.aspects(it, &[aspect]))
                .unwrap_or_default(),
            Target::Player | Target::Followers | Target::InCamera => {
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
        let exact = self.read_of_arguments(invocation, Attribute::Position, Aspect::Position);

        for (target, attribute) in command.attributes_written() {
            for &aspect in aspects_written(attribute) {
                let reads = match aspect {
                    Aspect::Position => [&given[..], &exact].concat(),
                    Aspect::Facing => given.clone(),
                    _ => coarse.clone(),
                };
                self.set_aspect(invocation, target, aspect, &reads);
            }
        }
        for &part in command.writes {
            match Followed::of(part) {
                Followed::ByEngine => self.set(Node::Puzzle, coarse.clone()),
                Followed::As(node) => self.set(node, given.clone()),
                Followed::Script(index) => {
                    for routine in self.scripts(argument(invocation, index)) {
                        self.set(Node::Runs(routine), given.clone());
                        for name in self.parameters.get(&routine).into_iter().flatten() {
                            self.set(Node::Local(routine, name.clone()), given.clone());
                        }
                    }
                }
                Followed::ByAspect | Followed::No => {}
            }
        }
        // An animation is looked for in the costume, and the command fails if it is not there.
        if command.index_of(Kind::Animation).is_some() {
            let costumes = self.read_of_arguments(invocation, Attribute::Costume, Aspect::Costume);
            self.findings.graph.depend(Node::Branch, costumes);
        }
        if command.may_wait() {
            self.wait(invocation);
        }
    }

    fn set_aspect(&mut self, it: &Invocation, target: Target, aspect: Aspect, reads: &[Node]) {
        // `None` is a thing that is not known until the game runs.
        let things: Vec<_> = match target {
            Target::Argument(index) => {
                argument(it, index).map(|it| self.named(it)).into_iter().collect()
            }
            Target::Player | Target::Followers | Target::InCamera => {
                self.program.actors.iter().cloned().map(Some).collect()
            }
            Target::Every => vec![None],
        };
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

    /// Notes the waits that may never end: for a script, and for music, which loops.
    fn wait(&mut self, invocation: &Invocation) {
        let reads = invocation.command.reads;
        let mut names = invocation.arguments.iter().flatten().filter_map(|it| self.named(it));
        if reads.contains(&StatePart::Music)
            && names.any(|it| self.program.sounds.contains_key(&it))
        {
            self.findings.graph.depend(Node::Puzzle, [Node::Fact(Fact::Music)]);
        }
        for &part in reads {
            let StatePart::Script(index) = part else { continue };
            let script = argument(invocation, index).filter(|it| self.named(it).is_some());
            for routine in self.scripts(script) {
                self.bar(Node::Ends(routine));
            }
        }
    }

    /// The nodes that a query's answer is made from.
    pub(super) fn query(&mut self, invocation: &Invocation) -> Vec<Node> {
        let command = invocation.command;
        let arguments = invocation.arguments.iter().flatten();
        let mut reads: Vec<_> = arguments.flat_map(|it| self.reads(it)).collect();
        // A list may lack the item, which stops the task.
        if matches!(command.answer(), Some(Answer::ItemOf(_) | Answer::MadeOfArguments)) {
            self.findings.graph.depend(Node::Branch, reads.clone());
        }
        // State that no fact follows, such as whether an effect has ended, is as good as chance.
        let chance = Node::Chance(self.code.routine);
        for (target, attribute) in command.attributes_read() {
            match aspect_read(attribute) {
                Some(aspect) => reads.extend(self.of_target(invocation, target, aspect)),
                None => reads.push(chance.clone()),
            }
        }
        for &part in command.writes {
            if let Followed::As(node) = Followed::of(part) {
                self.set(node, reads.clone());
            }
        }
        for &part in command.reads.iter().chain(command.writes) {
            match Followed::of(part) {
                Followed::ByAspect | Followed::ByEngine => {}
                Followed::As(node) => reads.push(node),
                Followed::Script(index) => {
                    let scripts = self.scripts(argument(invocation, index)).into_iter();
                    reads.extend(scripts.flat_map(|it| [Node::Runs(it), Node::Ends(it)]));
                }
                Followed::No => reads.push(chance.clone()),
            }
        }
        reads
    }
}
