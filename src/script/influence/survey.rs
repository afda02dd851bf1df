//! Goes through the code, and notes what depends on what.

use std::collections::{BTreeMap, BTreeSet};

use super::{Graph, Line, Node, of};
use crate::game::program::Event;
use crate::game::{Name, Program, RoutineId, Value};
use crate::script::declare::{Code, Declared, ME};
use crate::script::source::{Sources, Span};
use crate::script::syntax::{
    Block, Choice, Expression, ExpressionKind, Invocation, Statement, StatementKind, Word,
};
use crate::world::{Aspect, Fact};

#[derive(Default)]
pub(super) struct Findings {
    pub(super) graph: Graph,
    pub(super) lines: Vec<Line>,
    pub(super) keys: BTreeSet<char>,
    pub(super) most_choices: usize,
}

struct Survey<'a> {
    findings: &'a mut Findings,
    program: &'a Program,
    sources: &'a Sources,
    parameters: &'a BTreeMap<RoutineId, Vec<Name>>,
    code: &'a Code<'a>,
    locals: BTreeSet<Name>,
    /// What the conditions round this place read.
    guards: Vec<Node>,
    /// What decides whether the routine has returned, or is stuck, before this place.
    barriers: Vec<Node>,
    /// Each loop that is open, and the number of guards outside it.
    loops: Vec<(Node, usize)>,
    loop_count: &'a mut usize,
    line_number: u32,
}

pub(super) fn survey(declared: &Declared, sources: &Sources) -> Findings {
    let names = |code: &Code| code.parameters.iter().map(|word| word.name.clone()).collect();
    let parameters = declared.code.iter().map(|code| (code.routine, names(code))).collect();
    let (mut findings, mut loop_count) = (Findings::default(), 0);
    for code in &declared.code {
        let mut survey = Survey {
            findings: &mut findings,
            program: &declared.program,
            sources,
            parameters: &parameters,
            code,
            locals: parameters[&code.routine].iter().cloned().collect(),
            guards: Vec::new(),
            barriers: Vec::new(),
            loops: Vec::new(),
            loop_count: &mut loop_count,
            line_number: 0,
        };
        survey.block(code.block);
    }
    findings
}

/// What a command sets or a query reads of the thing that is its first argument.
fn aspects_of(command: &str) -> &'static [Aspect] {
    use Aspect::{Facing, Label, Leader, Owner, Position, Region, Room, State, Touchable};
    match command {
        "put" => &[Room, Region, Position, Facing],
        "remove" | "pick-up" | "hand" | "owner-of" | "carrying" => &[Owner],
        "room-of" => &[Room],
        "state-of" => &[State],
        "set-touchable" => &[Touchable],
        "follow" | "stop-following" => &[Leader],
        "ignore-boxes" => &[Region],
        "set-label" | "label-of" => &[Label],
        "face" | "facing-of" => &[Facing],
        "walk" | "stop-walking" | "set-speed" => &[Position, Facing],
        "position-of" | "x-of" | "y-of" | "distance-from" | "box-of" | "is-walking" => &[Position],
        _ => &[],
    }
}

impl Survey<'_> {
    /// Notes that `node` is set here, from `reads`.
    fn set(&mut self, node: Node, reads: impl IntoIterator<Item = Node>) {
        let context = self.guards.iter().chain(&self.barriers).cloned();
        let on = context.chain([Node::Runs(self.code.routine)]).chain(reads);
        self.findings.graph.depend(node, on);
    }

    fn at(&mut self, span: Span) {
        self.line_number = self.sources.line_of(span);
    }

    fn block(&mut self, block: &Block) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn guard(&mut self, reads: Vec<Node>) {
        self.findings.graph.depend(Node::Branch, reads.clone());
        self.guards.extend(reads);
    }

    fn guard_by(&mut self, condition: &Expression) {
        self.at(condition.span);
        let reads = self.reads(condition);
        self.guard(reads);
    }

    /// What follows depends on `node`, as does whoever waits for this routine.
    fn bar(&mut self, node: Node) {
        self.findings.graph.depend(Node::Ends(self.code.routine), [node.clone()]);
        self.barriers.push(node);
    }

    fn repeat(&mut self, reads: Vec<Node>, round: impl FnOnce(&mut Self)) -> Node {
        *self.loop_count += 1;
        let node = Node::Loop(*self.loop_count);
        self.findings.graph.depend(Node::Branch, [node.clone()]);
        self.findings.graph.depend(node.clone(), reads);
        self.bar(node.clone());
        self.loops.push((node.clone(), self.guards.len()));
        round(self);
        self.loops.pop();
        node
    }

    fn holder(&self, name: &Name) -> Node {
        if self.locals.contains(name) {
            Node::Local(self.code.routine, name.clone())
        } else {
            Node::Fact(Fact::Variable(name.clone()))
        }
    }

    fn declare(&mut self, word: &Word, reads: Vec<Node>) {
        self.locals.insert(word.name.clone());
        self.set(self.holder(&word.name), reads);
    }

    fn statement(&mut self, Statement { span, kind }: &Statement) {
        let guards = self.guards.len();
        self.at(*span);
        match kind {
            StatementKind::Command { invocation, .. } => self.command(invocation),
            StatementKind::Call(script, values) => drop(self.call(&script.name, values)),
            StatementKind::Assign(target, _, value) => {
                let reads = self.value(value);
                // A local's scope may have ended, and then the name is a variable's again.
                self.set(Node::Fact(Fact::Variable(target.name.clone())), reads.clone());
                self.set(self.holder(&target.name), reads);
            }
            StatementKind::Local(word, value) => {
                let reads = value.iter().flat_map(|value| self.value(value)).collect();
                self.declare(word, reads);
            }
            StatementKind::If(arms, otherwise) => {
                for (condition, body) in arms {
                    self.guard_by(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            StatementKind::Case(subject, arms, otherwise) => {
                self.guard_by(subject);
                for (values, body) in arms {
                    values.iter().for_each(|value| self.guard_by(value));
                    self.block(body);
                }
                self.block(otherwise);
            }
            StatementKind::While(condition, body) => {
                let reads = condition.iter().flat_map(|it| self.reads(it)).collect();
                self.repeat(reads, |this| this.block(body));
            }
            StatementKind::Count { counter, from, to, body } => {
                let reads = [self.reads(from), self.reads(to)].concat();
                counter.iter().for_each(|counter| self.declare(counter, reads.clone()));
                self.repeat(reads, |this| this.block(body));
            }
            StatementKind::Each(word, list, body) => {
                let reads = self.reads(list);
                self.declare(word, reads.clone());
                self.repeat(reads, |this| this.block(body));
            }
            StatementKind::WaitUntil(condition) => {
                let reads = self.reads(condition);
                self.repeat(reads, |_| {});
            }
            StatementKind::Leave => self.leave(self.loops.len().saturating_sub(1)),
            StatementKind::Return(value) => {
                let reads: Vec<_> = value.iter().flat_map(|value| self.value(value)).collect();
                self.set(Node::Returned(self.code.routine), reads);
                self.leave(0);
                self.barriers.extend(self.guards.clone());
            }
            StatementKind::CutScene(body) => self.block(body),
            StatementKind::Dialogue(choices) => self.dialogue(choices),
        }
        self.guards.truncate(guards);
    }

    /// Notes a way out of the open loops from `outermost` inward.
    fn leave(&mut self, outermost: usize) {
        for (node, outside) in &self.loops[outermost..] {
            self.findings.graph.depend(node.clone(), self.guards[*outside..].to_vec());
        }
    }

    fn dialogue(&mut self, choices: &[Choice]) {
        self.findings.most_choices = self.findings.most_choices.max(choices.len());
        let can_run_out = choices.iter().all(|it| it.is_once || it.condition.is_some());
        let node = self.repeat(Vec::new(), |this| {
            for choice in choices {
                let guards = this.guards.len();
                choice.condition.iter().for_each(|condition| this.guard_by(condition));
                let spent = choice.once_id(&this.code.owner, this.sources);
                let spent = spent.map(|id| Node::Fact(Fact::Spent(id)));
                this.guard(spent.into_iter().collect());
                if can_run_out {
                    this.leave(this.loops.len() - 1);
                }
                this.at(choice.text.span);
                this.speak(&choice.text);
                this.block(&choice.body);
                this.guards.truncate(guards);
            }
        });
        // A dialogue that cannot be left is a dead end.
        self.findings.graph.depend(Node::Puzzle, [node]);
    }

    fn speak(&mut self, text: &Expression) {
        let mut reads = self.value(text);
        if matches!(text.kind, ExpressionKind::Template(..)) {
            reads.retain(|node| matches!(node, Node::Line(_)));
        }
        self.findings.graph.depend(Node::Speech, reads);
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

    fn command(&mut self, Invocation { command, arguments }: &Invocation) {
        let given: Vec<_> = arguments.iter().flatten().collect();
        let spoken = match command.name() {
            "say" => given.last(),
            "narrate" => given.first(),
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
        for aspect in aspects {
            let thing = subject.and_then(|it| self.named(it));
            self.set(thing.map_or(Node::OfSomething(aspect), |it| of(&it, aspect)), reads.clone());
        }
        let scripts = subject.map(|it| self.scripts(it)).unwrap_or_default();
        match command.name() {
            "come-out" | "change-room" | "switch-to" | "set-box" | "set-interface" | "end-game" => {
                self.set(Node::Puzzle, reads);
            }
            "start-script" | "stop-script" => {
                for routine in scripts {
                    self.set(Node::Runs(routine), reads.clone());
                    for name in &self.parameters[&routine] {
                        self.set(Node::Local(routine, name.clone()), reads.clone());
                    }
                }
            }
            "wait-for" if subject.is_some_and(|it| self.named(it).is_some()) => {
                scripts.into_iter().for_each(|routine| self.bar(Node::Ends(routine)));
            }
            _ => {}
        }
    }

    fn call(&mut self, script: &Name, values: &[Expression]) -> Vec<Node> {
        let Some(routine) = self.program.scripts.get(script).map(|it| it.routine) else {
            return vec![self.holder(script)];
        };
        self.set(Node::Runs(routine), []);
        for (name, value) in self.parameters[&routine].iter().zip(values) {
            let reads = self.value(value);
            self.findings.graph.depend(Node::Local(routine, name.clone()), reads);
        }
        self.bar(Node::Ends(routine));
        vec![Node::Returned(routine)]
    }

    /// What a value that is passed on whole is made from. If it is a text, it may be a line.
    fn value(&mut self, expression: &Expression) -> Vec<Node> {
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

    fn reads(&mut self, expression: &Expression) -> Vec<Node> {
        match &expression.kind {
            ExpressionKind::Literal(value) => {
                self.note_key(value);
                Vec::new()
            }
            ExpressionKind::Name(name) => {
                let variable = self.program.variables.contains_key(name);
                let variable = variable.then(|| Node::Fact(Fact::Variable(name.clone())));
                let local = self.locals.contains(name).then(|| self.holder(name));
                variable.into_iter().chain(local).collect()
            }
            ExpressionKind::Template(_, values) | ExpressionKind::List(values) => {
                values.iter().flat_map(|value| self.reads(value)).collect()
            }
            ExpressionKind::Not(inner) => self.reads(inner),
            ExpressionKind::Binary(_, pair) => pair.iter().flat_map(|it| self.reads(it)).collect(),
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

    fn query(&mut self, Invocation { command, arguments }: &Invocation) -> Vec<Node> {
        let mut reads = Vec::new();
        for argument in arguments.iter().flatten() {
            reads.extend(self.reads(argument));
            let name = self.named(argument);
            let is_the_player = matches!(&argument.kind, ExpressionKind::Query(it) if it.command.name() == "player");
            let meant = self.program.things.iter().filter(|(it, thing)| {
                name.as_ref().map_or(thing.is_actor || !is_the_player, |name| name == *it)
            });
            let aspects = aspects_of(command.name());
            reads.extend(meant.flat_map(|(it, _)| aspects.iter().map(|&aspect| of(it, aspect))));
            if command.name() == "is-running" {
                let scripts = self.scripts(argument).into_iter();
                reads.extend(scripts.flat_map(|it| [Node::Runs(it), Node::Ends(it)]));
            }
        }
        if matches!(command.name(), "random" | "any-of") {
            reads.push(Node::Chance(self.code.routine));
        }
        reads
    }

    fn note_key(&mut self, value: &Value) {
        let mut listeners = self.program.listeners.iter();
        if let Value::Text(text) = value
            && let Ok(key) = text.parse()
            && listeners.any(|it| it.event == Event::Key && it.routine == self.code.routine)
        {
            self.findings.keys.insert(key);
        }
    }
}
