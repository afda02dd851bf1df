//! What commands set, and what values are made from.

use super::Survey;
use crate::analysis::dependencies::{Line, Node, of};
use crate::declare::ME;
use crate::syntax::{Expression, ExpressionKind, Invocation};
use rheum_engine::game::{Name, Operator, RoutineId, Value};
use rheum_engine::world::{Aspect, Fact};

/// What a command sets or a query reads of the thing that is its first argument.
fn aspects_of(command: &str) -> &'static [Aspect] {
    use Aspect::{Costume, Facing, Label, Leader, Owner, Position, Region, Room, State, Touchable};
    match command {
        "put" => &[Room, Region, Position, Facing],
        "remove" | "pick-up" | "hand" | "owner-of" | "carrying" => &[Owner],
        "room-of" => &[Room],
        "state-of" => &[State],
        "set-touchable" => &[Touchable],
        "follow" | "stop-following" => &[Leader],
        "ignore-boxes" => &[Region],
        "set-label" | "label-of" => &[Label],
        "set-costume" => &[Costume],
        "face" | "facing-of" => &[Facing],
        "walk" | "stop-walking" | "set-speed" => &[Position, Facing],
        "position-of" | "x-of" | "y-of" | "distance-from" | "box-of" | "is-walking" => &[Position],
        _ => &[],
    }
}

impl Survey<'_> {
    pub(super) fn speak(&mut self, text: &Expression) {
        let mut reads = self.value(text);
        if matches!(text.kind, ExpressionKind::Template(..)) {
            reads.retain(|node| matches!(node, Node::Line(_)));
        }
        self.findings.note_made_from(Node::Speech, reads);
    }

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
    fn scripts(&self, argument: &Expression) -> Vec<RoutineId> {
        let (name, scripts) = (self.named(argument), self.program.scripts.iter());
        let meant = scripts.filter(|(it, _)| name.as_ref().is_none_or(|name| name == *it));
        meant.map(|(_, script)| script.routine).collect()
    }

    pub(super) fn command(&mut self, Invocation { command, arguments }: &Invocation) {
        let given: Vec<_> = arguments.iter().flatten().collect();
        let spoken = match command.name() {
            "say" => arguments.get(1).and_then(Option::as_ref),
            "narrate" => given.first().copied(),
            _ => None,
        };
        if let Some(text) = spoken {
            return self.speak(text);
        }
        let reads: Vec<_> = given.iter().flat_map(|it| self.reads(it)).collect();
        let (subject, mut aspects) = (given.first(), aspects_of(command.name()).to_vec());
        if aspects == [Aspect::Owner] {
            aspects.push(Aspect::Room);
        }
        let name = subject.and_then(|it| self.named(it));
        for aspect in aspects {
            self.set(
                name.as_ref().map_or(Node::OfSomething(aspect), |it| of(it, aspect)),
                reads.clone(),
            );
        }
        let scripts = subject.map(|it| self.scripts(it)).unwrap_or_default();
        match command.name() {
            "change-room" | "set-box" | "set-interface" | "end-game" => {
                self.set(Node::Puzzle, reads);
            }
            "come-out" | "switch-to" => {
                let places = subject.map(|it| self.aspects(it, &[Aspect::Room, Aspect::Region]));
                self.set(Node::Puzzle, reads.into_iter().chain(places.into_iter().flatten()));
            }
            "start-script" | "stop-script" => {
                for routine in scripts {
                    self.set(Node::Runs(routine), reads.clone());
                    for name in &self.parameters[&routine] {
                        self.set(Node::Local(routine, name.clone()), reads.clone());
                    }
                }
            }
            "start-music" | "stop-music" => self.set(Node::Fact(Fact::Music), reads),
            // It fails if the costume lacks the animation.
            "do-animation" => {
                let costumes = subject.map(|it| self.aspects(it, &[Aspect::Costume]));
                self.findings.graph.depend(Node::Branch, costumes.into_iter().flatten());
            }
            // Music loops, so whoever waits for it waits for ever.
            "wait-for" if name.as_ref().is_some_and(|it| self.program.sounds.contains_key(it)) => {
                self.findings.graph.depend(Node::Puzzle, [Node::Fact(Fact::Music)]);
            }
            "wait-for" if name.is_some() => {
                for routine in scripts {
                    self.bar(Node::Ends(routine));
                }
            }
            _ => {}
        }
    }

    pub(super) fn call(&mut self, script: &Name, values: &[Expression]) -> Vec<Node> {
        let Some(routine) = self.program.scripts.get(script).map(|it| it.routine) else {
            return vec![self.holder(script)];
        };
        self.set(Node::Runs(routine), []);
        // Lua may do anything with what it is given.
        for value in values.iter().filter(|_| self.program.is_lua(routine)) {
            let reads = self.value(value);
            self.set(Node::Puzzle, reads);
        }
        for (name, value) in self.parameters.get(&routine).into_iter().flatten().zip(values) {
            let reads = self.value(value);
            self.findings.note_made_from(Node::Local(routine, name.clone()), reads);
        }
        self.bar(Node::Ends(routine));
        vec![Node::Returned(routine)]
    }

    /// What a value that is passed on whole is made from. If it is a text, it may be a line.
    pub(super) fn value(&mut self, expression: &Expression) -> Vec<Node> {
        let mut reads = self.reads(expression);
        let (text, is_template) = match &expression.kind {
            ExpressionKind::Literal(Value::Text(text)) => (text.clone(), false),
            ExpressionKind::Template(..) => {
                (self.sources.text(expression.span).trim_matches('"').into(), true)
            }
            _ => return reads,
        };
        if self.sources.file(expression.span.file).is_library {
            return reads;
        }
        let node = Node::Line(self.findings.lines.len());
        let (routine, number) = (self.code.routine, self.line_number);
        self.findings.lines.push(Line { routine, number, text, is_template });
        self.set(node.clone(), []);
        reads.push(node);
        reads
    }

    pub(super) fn reads(&mut self, expression: &Expression) -> Vec<Node> {
        match &expression.kind {
            ExpressionKind::Literal(value) => {
                self.findings.note_keys(value);
                Vec::new()
            }
            ExpressionKind::Name(name) => {
                let variable = self.program.variables.contains_key(name);
                let variable = variable.then(|| Node::Fact(Fact::Variable(name.clone())));
                let local = self.locals.contains(name).then(|| self.holder(name));
                variable.into_iter().chain(local).collect()
            }
            ExpressionKind::Template(_, values) => {
                let labels = values.iter().flat_map(|it| self.aspects(it, &[Aspect::Label]));
                let labels: Vec<_> = labels.collect();
                values.iter().flat_map(|value| self.reads(value)).chain(labels).collect()
            }
            ExpressionKind::List(values) => values.iter().flat_map(|it| self.reads(it)).collect(),
            ExpressionKind::Not(inner) => self.reads(inner),
            ExpressionKind::Binary(operator, pair) => {
                let reads: Vec<_> = pair.iter().flat_map(|it| self.reads(it)).collect();
                // Any other operator can be given what it cannot take.
                if *operator != Operator::Is {
                    self.findings.graph.depend(Node::Branch, reads.clone());
                }
                reads
            }
            ExpressionKind::Logic(_, pair) => {
                let (left, guards) = (self.reads(&pair[0]), self.guards.len());
                self.guard(left.clone());
                let right = self.reads(&pair[1]);
                self.guards.truncate(guards);
                [left, right].concat()
            }
            ExpressionKind::Call(script, values) => self.call(&script.name, values),
            ExpressionKind::Query(invocation) => self.query(invocation),
        }
    }

    /// These aspects of every thing that an argument may name.
    fn aspects(&self, argument: &Expression, aspects: &[Aspect]) -> Vec<Node> {
        let name = self.named(argument);
        let is_the_player =
            matches!(&argument.kind, ExpressionKind::Query(it) if it.command.name() == "player");
        let meant = self.program.things.iter().filter(|(it, thing)| {
            name.as_ref().map_or(thing.is_actor || !is_the_player, |name| name == *it)
        });
        meant.flat_map(|(it, _)| aspects.iter().map(|&aspect| of(it, aspect))).collect()
    }

    fn query(&mut self, Invocation { command, arguments }: &Invocation) -> Vec<Node> {
        let mut reads = Vec::new();
        for argument in arguments.iter().flatten() {
            reads.extend(self.reads(argument));
            reads.extend(self.aspects(argument, aspects_of(command.name())));
            if command.name() == "is-running" {
                let scripts = self.scripts(argument).into_iter();
                reads.extend(scripts.flat_map(|it| [Node::Runs(it), Node::Ends(it)]));
            }
        }
        if matches!(command.name(), "item" | "any-of") {
            self.findings.graph.depend(Node::Branch, reads.clone());
        }
        if command.name() == "is-playing" {
            reads.push(Node::Fact(Fact::Music));
        }
        // No fact says whether an effect has ended, so that is as good as chance.
        if matches!(command.name(), "random" | "any-of" | "is-playing") {
            reads.push(Node::Chance(self.code.routine));
        }
        reads
    }
}
