//! Goes through the code, and notes what depends on what.

mod commands;
mod expressions;

use std::collections::{BTreeMap, BTreeSet};

use super::{Graph, Line, Node, is_position};
use crate::compile::offer_numbers;
use crate::declare::{Code, Declared, once_ids};
use crate::source::{Sources, Span};
use crate::syntax::{Block, Choice, ChoiceGroup, Expression, Statement, StatementKind, Word};
use rheum_engine::game::{Name, Program, RoutineId, Value};
use rheum_engine::world::tools::Fact;

#[derive(Default)]
pub(super) struct Findings {
    pub(super) graph: Graph,
    /// The edges of `graph` that say what values are made from, without those that decide whether
    /// they are made.
    pub(super) flow: Graph,
    pub(super) lines: Vec<Line>,
    pub(super) watches: BTreeSet<(RoutineId, u32)>,
    pub(super) keys: BTreeSet<char>,
    pub(super) max_choices: usize,
}

impl Findings {
    fn note_made_from(&mut self, node: Node, reads: Vec<Node>) {
        self.flow.depend(node.clone(), reads.clone());
        self.graph.depend(node, reads);
    }

    /// Notes each text of one character, since any may find its way to where a key is tested.
    fn note_keys(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.keys.extend(text.parse::<char>()),
            _ => value.parts().iter().for_each(|value| self.note_keys(value)),
        }
    }
}

struct Survey<'a> {
    findings: &'a mut Findings,
    program: &'a Program,
    sources: &'a Sources,
    parameters: &'a BTreeMap<RoutineId, Vec<Name>>,
    once_ids: &'a BTreeMap<Span, Name>,
    code: &'a Code<'a>,
    locals: BTreeSet<Name>,
    /// The nodes that the conditions round the current statement read.
    guards: Vec<Node>,
    /// The nodes that decide whether the routine has returned, or is stuck, before the current
    /// statement.
    barriers: Vec<Node>,
    /// Each loop that is open, and the number of guards outside it.
    loops: Vec<(Node, usize)>,
    loop_count: &'a mut usize,
    line_number: u32,
}

pub(super) fn survey(declared: &Declared, sources: &Sources) -> Findings {
    let names = |code: &Code| code.parameters.iter().map(|word| word.name.clone()).collect();
    let parameters = declared.code.iter().map(|code| (code.routine, names(code))).collect();
    let once_ids = once_ids(declared, sources);
    let (mut findings, mut loop_count) = (Findings::default(), 0);
    for code in &declared.code {
        let mut survey = Survey {
            findings: &mut findings,
            program: &declared.program,
            sources,
            parameters: &parameters,
            once_ids: &once_ids,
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
    let Program { constants, variables, .. } = &declared.program;
    constants.values().chain(variables.values()).for_each(|value| findings.note_keys(value));
    findings
}

impl Survey<'_> {
    /// Notes that `node` is set here, from `reads`.
    fn set(&mut self, node: Node, reads: impl IntoIterator<Item = Node>) {
        self.findings.note_made_from(node.clone(), reads.into_iter().collect());
        let context = self.guards.iter().chain(&self.barriers).cloned();
        let on = context.chain([Node::Runs(self.code.routine)]);
        self.findings.graph.depend(node, on);
    }

    fn at(&mut self, span: Span) {
        self.line_number = self.sources.line_of(span);
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            self.statement(statement);
        }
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

    /// Makes the rest of the routine depend on `node`, and so too whoever waits for the routine.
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

    /// The node of the local or the variable that has this name.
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
                let mut reads = self.value(value);
                let (keys, target) = (&target.keys, &target.word);
                if !keys.is_empty() {
                    let path: Vec<_> = keys.iter().flat_map(|key| self.reads(key)).collect();
                    // The item may be missing, which stops the task.
                    let causes = path.iter().cloned().chain([self.holder(&target.name)]);
                    self.findings.graph.depend(Node::Branch, causes.collect::<Vec<_>>());
                    reads.extend(path);
                }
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
                    for value in values {
                        self.guard_by(value);
                    }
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
                if let Some(counter) = counter {
                    self.declare(counter, reads.clone());
                }
                self.repeat(reads, |this| this.block(body));
            }
            StatementKind::Each(word, list, body) => {
                let reads = self.reads(list);
                self.declare(word, reads.clone());
                self.repeat(reads, |this| this.block(body));
            }
            StatementKind::WaitUntil(condition) => {
                let reads = self.reads(condition);
                let is_timeless = |node: &Node| match node {
                    Node::Fact(fact) => !is_position(fact),
                    _ => matches!(node, Node::Local(..)),
                };
                if reads.iter().all(is_timeless) {
                    self.findings.watches.insert((self.code.routine, self.line_number));
                }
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
            StatementKind::Dialogue(groups) => self.dialogue(groups),
        }
        self.guards.truncate(guards);
    }

    /// Notes a way out of the open loops from `outermost` inward.
    fn leave(&mut self, outermost: usize) {
        for (node, outside) in &self.loops[outermost..] {
            self.findings.graph.depend(node.clone(), self.guards[*outside..].to_vec());
        }
    }

    fn dialogue(&mut self, groups: &[ChoiceGroup]) {
        let numbers = offer_numbers(groups).pop().unwrap_or(0) as usize;
        self.findings.max_choices = self.findings.max_choices.max(numbers);
        let can_run_out = groups.iter().all(|group| {
            group.each.is_some()
                || group.choices.iter().all(|it| it.is_once || it.condition.is_some())
        });
        let node = self.repeat(Vec::new(), |this| {
            for group in groups {
                let guards = this.guards.len();
                if let Some((word, list)) = &group.each {
                    let reads = this.reads(list);
                    this.declare(word, reads.clone());
                    this.guard(reads);
                }
                group.choices.iter().for_each(|choice| this.choice(choice, can_run_out));
                this.guards.truncate(guards);
            }
        });
        // A dialogue that cannot be left is a dead end.
        self.findings.graph.depend(Node::Puzzle, [node]);
    }

    fn choice(&mut self, choice: &Choice, can_run_out: bool) {
        let guards = self.guards.len();
        choice.condition.iter().for_each(|condition| self.guard_by(condition));
        let spent = self.once_ids.get(&choice.span).cloned();
        self.guard(spent.map(|id| Node::Fact(Fact::Spent(id))).into_iter().collect());
        if can_run_out {
            self.leave(self.loops.len() - 1);
        }
        self.at(choice.text.span);
        self.speak(&choice.text);
        self.block(&choice.body);
        self.guards.truncate(guards);
    }
}
