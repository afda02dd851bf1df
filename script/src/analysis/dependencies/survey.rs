//! Goes through the code, and notes what depends on what.

mod commands;
mod expressions;
mod queries;
mod waits;

pub(super) use queries::steps_of;

use std::collections::{BTreeMap, BTreeSet};

use super::Line;
use super::graph::{Graph, Input, Node, of};
use super::suspects::{Condition, Doubt, Suspect};
use crate::declare::{Code, Declared, once_ids};
use crate::source::{Sources, Span};
use crate::syntax::{Block, Choice, ChoiceGroup, Expression, Statement, StatementKind, Word};
use rheum_engine::game::program::Event;
use rheum_engine::game::{Name, Program, RoutineId, Value};
use rheum_engine::world::tools::{Aspect, Fact, Rounds, SourceLine};

#[derive(Default)]
pub(super) struct Findings {
    pub(super) graph: Graph,
    /// The edges of `graph` that say what values are made from, without those that decide whether
    /// they are made.
    pub(super) flow: Graph,
    pub(super) lines: Vec<Line>,
    /// Each node that is set, with the line that sets it.
    pub(super) sets: Vec<(Node, SourceLine)>,
    set_nodes: BTreeSet<Node>,
    pub(super) watches: BTreeSet<SourceLine>,
    pub(super) suspects: Vec<Suspect>,
    /// The nodes that are read by each comparison.
    pub(super) comparisons: Vec<Vec<Node>>,
    /// The sounds that may begin or end by themselves, as effects do. `None` is any sound.
    pub(super) effects: BTreeSet<Option<Name>>,
    pub(super) camera_doubt: Option<Doubt>,
    /// The files of the libraries that the game includes.
    pub(super) libraries: BTreeSet<String>,
    pub(super) lua_keys: BTreeSet<char>,
    /// The things that a command may walk or put somewhere, or make cover another area.
    pub(super) moved: BTreeSet<Name>,
    /// The actors who may follow another, each with a line that has them do so.
    pub(super) followers: BTreeMap<Name, Doubt>,
    /// Each thing with the routines in which an action is given it first.
    pub(super) users: BTreeSet<(Name, RoutineId)>,
    /// What the subject of each `wait-for` is made from, and its line.
    waits: Vec<(Vec<Node>, SourceLine)>,
}

impl Findings {
    fn note_made_from(&mut self, node: Node, reads: Vec<Node>) {
        self.flow.depend(node.clone(), reads.clone());
        self.graph.depend(node, reads);
    }

    pub(super) fn suspect(&mut self, suspect: Suspect) -> Node {
        self.suspects.push(suspect);
        Node::Suspect(self.suspects.len() - 1)
    }

    /// Whether any code in the language may change an aspect of a thing.
    pub(super) fn is_set(&self, thing: &Name, aspect: Aspect) -> bool {
        [of(thing, aspect), Node::OfSomething(aspect)].iter().any(|it| self.set_nodes.contains(it))
    }
}

/// A node for each text, number and name in a value.
fn literals(value: &Value) -> Vec<Node> {
    match value {
        Value::Text(text) => vec![Node::Text(text.clone())],
        Value::Number(number) => vec![Node::Number(*number)],
        Value::Name(name) => vec![Node::Named(name.clone())],
        _ => value.parts().iter().flat_map(literals).collect(),
    }
}

struct Survey<'a> {
    findings: &'a mut Findings,
    program: &'a Program,
    sources: &'a Sources,
    parameters: &'a BTreeMap<RoutineId, Vec<Name>>,
    once_ids: &'a BTreeMap<Span, Name>,
    rounds: &'a Rounds,
    players: &'a BTreeSet<Name>,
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
    /// How many cut-scenes are open.
    cut_scenes: usize,
}

pub(super) fn survey(
    declared: &Declared,
    sources: &Sources,
    rounds: &Rounds,
    players: &BTreeSet<Name>,
) -> Findings {
    let names = |code: &Code| code.parameters.iter().map(|word| word.name.clone()).collect();
    let parameters: BTreeMap<_, Vec<_>> =
        declared.code.iter().map(|code| (code.routine, names(code))).collect();
    let once_ids = once_ids(declared, sources);
    let (mut findings, mut loop_count) = (Findings::default(), 0);
    for code in &declared.code {
        let mut survey = Survey {
            findings: &mut findings,
            program: &declared.program,
            sources,
            parameters: &parameters,
            once_ids: &once_ids,
            rounds,
            players,
            code,
            locals: parameters[&code.routine].iter().cloned().collect(),
            guards: Vec::new(),
            barriers: Vec::new(),
            loops: Vec::new(),
            loop_count: &mut loop_count,
            line_number: 0,
            cut_scenes: 0,
        };
        survey.block(code.block);
    }
    for (name, value) in &declared.program.variables {
        findings.flow.depend(Node::Fact(Fact::Variable(name.clone())), literals(value));
    }
    for listener in &declared.program.listeners {
        let input = match listener.event {
            Event::Key => Input::Key,
            Event::Click | Event::Press | Event::Release => Input::Point,
            _ => continue,
        };
        for name in parameters.get(&listener.routine).into_iter().flatten().take(1) {
            findings.note_made_from(
                Node::Local(listener.routine, name.clone()),
                vec![Node::Input(input)],
            );
        }
    }
    waits::resolve(&mut findings, &declared.program);
    let libraries = declared.code.iter().filter(|it| sources.file(it.span.file).is_library);
    let files = libraries.filter_map(|it| declared.program.routine(it.routine));
    findings.libraries = files.map(|it| it.file.clone()).collect();
    findings
}

/// Whether a loop's body plainly does the same whichever item comes first.
fn has_no_order(body: &Block) -> bool {
    body.iter().all(|statement| match &statement.kind {
        StatementKind::Command { .. } => true,
        StatementKind::If(arms, otherwise) => {
            arms.iter().map(|it| &it.1).chain([otherwise]).all(has_no_order)
        }
        _ => false,
    })
}

impl Survey<'_> {
    /// Notes that `node` is set here, from `reads`.
    fn set(&mut self, node: Node, reads: impl IntoIterator<Item = Node>) {
        self.findings.note_made_from(node.clone(), reads.into_iter().collect());
        let context = self.guards.iter().chain(&self.barriers).cloned();
        let on = context.chain([Node::Runs(self.code.routine)]);
        self.findings.graph.depend(node.clone(), on);
        self.findings.set_nodes.insert(node.clone());
        self.findings.sets.push((node, (self.code.routine, self.line_number)));
    }

    fn doubt(&self, what: &str) -> Doubt {
        Doubt::at(self.program, (self.code.routine, self.line_number), what)
    }

    fn suspect(&mut self, condition: Condition, what: &str) -> Node {
        let doubt = self.doubt(what);
        self.findings.suspect(Suspect { doubt, condition })
    }

    /// Notes a wait that may never end. In a cut-scene, that would end the game too.
    fn may_hang(&mut self, on: Node) {
        if self.cut_scenes > 0 {
            self.set(Node::Puzzle, [on]);
        }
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

    /// Notes that the task stops with an error for some values of `reads`.
    fn may_fail(&mut self, reads: Vec<Node>) {
        self.findings.graph.depend(Node::Branch, reads.clone());
        for node in reads {
            self.bar(node);
        }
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
            StatementKind::Assign(target, operator, value) => {
                let mut reads = self.value(value);
                if operator.is_some() {
                    let operands = [reads.clone(), vec![self.holder(&target.word.name)]].concat();
                    reads.extend(self.worked_on(&operands));
                    reads.push(Node::Computed);
                }
                let (keys, target) = (&target.keys, &target.word);
                if !keys.is_empty() {
                    let path: Vec<_> = keys.iter().flat_map(|key| self.reads(key)).collect();
                    // The item may be missing, which stops the task.
                    let causes = path.iter().cloned().chain([self.holder(&target.name)]);
                    self.may_fail(causes.collect());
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
                        let cases = self.guards[guards..].to_vec();
                        let compared = self.compared(&cases);
                        self.guards.extend(compared);
                    }
                    self.block(body);
                }
                self.block(otherwise);
            }
            StatementKind::While(condition, body) => {
                let reads = condition.iter().flat_map(|it| self.reads(it)).collect();
                let node = self.repeat(reads, |this| this.block(body));
                self.at(*span);
                self.may_hang(node);
            }
            StatementKind::Count { counter, from, to, body } => {
                let reads = [self.reads(from), self.reads(to), vec![Node::Computed]].concat();
                if let Some(counter) = counter {
                    self.declare(counter, reads.clone());
                }
                self.repeat(reads, |this| this.block(body));
            }
            StatementKind::Each(word, list, body) => {
                let reads =
                    if has_no_order(body) { self.unordered(list) } else { self.reads(list) };
                self.declare(word, reads.clone());
                self.repeat(reads, |this| this.block(body));
            }
            StatementKind::WaitUntil(condition) => {
                let reads = self.reads(condition);
                self.findings.watches.insert((self.code.routine, self.line_number));
                let node = self.repeat(reads, |_| {});
                self.takes_time(&[]);
                self.may_hang(node);
            }
            StatementKind::Leave => self.leave(self.loops.len().saturating_sub(1)),
            StatementKind::Return(value) => {
                let reads: Vec<_> = value.iter().flat_map(|value| self.value(value)).collect();
                self.set(Node::Returned(self.code.routine), reads);
                self.leave(0);
                self.barriers.extend(self.guards.clone());
            }
            StatementKind::CutScene(body) => {
                self.cut_scenes += 1;
                self.block(body);
                self.cut_scenes -= 1;
            }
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
        let can_run_out = groups.iter().all(|group| {
            group.each.is_some()
                || group.choices.iter().all(|it| it.is_once || it.condition.is_some())
        });
        let line = (self.code.routine, self.line_number);
        let is_offered_again = self.rounds.count_on(self.program, line) > 0;
        // An open dialogue is part of a state, so it matters whether it is opened.
        self.set(Node::Puzzle, []);
        self.cut_scenes += 1;
        let node = self.repeat(Vec::new(), |this| {
            for group in groups {
                let guards = this.guards.len();
                if let Some((word, list)) = &group.each {
                    let reads = this.reads(list);
                    this.declare(word, reads.clone());
                    this.guard(reads);
                }
                group
                    .choices
                    .iter()
                    .for_each(|choice| this.choice(choice, can_run_out, is_offered_again));
                this.guards.truncate(guards);
            }
        });
        self.cut_scenes -= 1;
        // A dialogue that cannot be left is a dead end.
        self.findings.graph.depend(Node::Puzzle, [node]);
    }

    fn choice(&mut self, choice: &Choice, can_run_out: bool, is_offered_again: bool) {
        let guards = self.guards.len();
        choice.condition.iter().for_each(|condition| self.guard_by(condition));
        let spent = self.once_ids.get(&choice.span).cloned();
        self.guards.extend(spent.map(|id| Node::Fact(Fact::Spent(id))));
        if !is_offered_again {
            self.findings.graph.depend(Node::Puzzle, self.guards.clone());
        }
        if can_run_out {
            self.leave(self.loops.len() - 1);
        }
        self.at(choice.text.span);
        self.speak(&choice.text);
        self.block(&choice.body);
        self.guards.truncate(guards);
    }
}
