//! What the values of expressions are made from.

use super::{Survey, literals};
use crate::analysis::dependencies::Line;
use crate::analysis::dependencies::graph::{Input, Node};
use crate::analysis::dependencies::suspects::Condition;
use crate::syntax::{Expression, ExpressionKind};
use rheum_engine::game::{Name, Operator, Value};
use rheum_engine::world::tools::{Aspect, Fact};

/// The words of a template, without the places for its values.
fn words_of(template: &str) -> String {
    template.split(['{', '}']).step_by(2).collect()
}

impl Survey<'_> {
    /// Notes that a value is put on the screen as a line or a choice.
    pub(super) fn speak(&mut self, text: &Expression) {
        let mut reads = self.value(text);
        // A line lasts as long as its words take to read.
        let words: Vec<_> =
            reads.iter().filter(|it| !matches!(it, Node::Line(_))).cloned().collect();
        self.takes_time(&words);
        if matches!(text.kind, ExpressionKind::Template(..)) {
            reads.retain(|node| matches!(node, Node::Line(_)));
        }
        self.findings.note_made_from(Node::Speech, reads);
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
        self.takes_time(&[Node::Duration(routine)]);
        self.may_hold_in(routine);
        vec![Node::Returned(routine)]
    }

    /// The nodes that a value is made from, where it is passed on whole. A text that is passed on
    /// may end up being said, so it is noted as a line.
    pub(super) fn value(&mut self, expression: &Expression) -> Vec<Node> {
        let mut reads = self.reads(expression);
        let (text, is_template) = match &expression.kind {
            ExpressionKind::Literal(Value::Text(text)) => (text.clone(), false),
            ExpressionKind::Template(..) => {
                (self.sources.text(expression.span).trim_matches('"').into(), true)
            }
            _ => return reads,
        };
        if self.sources.file(expression.span.file).is_library || text.is_empty() {
            return reads;
        }
        let node = Node::Line(self.findings.lines.len());
        let (routine, number) = (self.code.routine, self.line_number);
        self.findings.lines.push(Line { routine, number, text, is_template });
        self.set(node.clone(), []);
        reads.push(node);
        reads
    }

    /// The nodes that an expression's value is made from.
    pub(super) fn reads(&mut self, expression: &Expression) -> Vec<Node> {
        match &expression.kind {
            ExpressionKind::Literal(value) => literals(value),
            ExpressionKind::Name(name) => {
                let variable = self.program.variables.contains_key(name);
                let variable = variable.then(|| Node::Fact(Fact::Variable(name.clone())));
                let local = self.locals.contains(name).then(|| self.holder(name));
                let constant = self.program.constants.get(name).map(literals).unwrap_or_default();
                let can_be_awaited = self.program.scripts.contains_key(name)
                    || self.program.sounds.contains_key(name);
                let named = can_be_awaited.then(|| Node::Named(name.clone()));
                variable.into_iter().chain(local).chain(constant).chain(named).collect()
            }
            ExpressionKind::Template(template, values) => {
                let labels = values.iter().flat_map(|it| self.aspects(it, &[Aspect::Label]));
                let labels: Vec<_> = labels.collect();
                let reads: Vec<_> = values.iter().flat_map(|value| self.reads(value)).collect();
                let text = words_of(template);
                let is_joined = values.len() > 1 || !text.is_empty();
                let mut words = vec![Node::Template, Node::Text(text.into())];
                words.extend(is_joined.then_some(Node::Computed));
                [self.worked_on(&reads), reads, labels, words].concat()
            }
            ExpressionKind::List(values) | ExpressionKind::Map(values) => {
                values.iter().flat_map(|it| self.reads(it)).collect()
            }
            ExpressionKind::Not(inner) => self.reads(inner),
            ExpressionKind::Binary(operator, pair) => self.binary(*operator, pair),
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

    fn binary(&mut self, operator: Operator, pair: &[Expression; 2]) -> Vec<Node> {
        if let Some(reads) = self.place_test(operator, pair) {
            self.findings.graph.depend(Node::Branch, reads.clone());
            return reads;
        }
        let right =
            if operator == Operator::In { self.unordered(&pair[1]) } else { self.reads(&pair[1]) };
        let mut reads = self.reads(&pair[0]);
        // A typed text that is searched may hold anything besides.
        let searched = if operator == Operator::In { self.worked_on(&right) } else { Vec::new() };
        reads.extend(right);
        // Every operator but `is` fails on some values, which stops the task.
        if operator != Operator::Is {
            self.findings.graph.depend(Node::Branch, reads.clone());
        }
        let is_comparison = matches!(operator, Operator::Is | Operator::In);
        let suspects = if is_comparison { self.compared(&reads) } else { self.worked_on(&reads) };
        [reads, searched, suspects, Vec::from_iter((!is_comparison).then_some(Node::Computed))]
            .concat()
    }

    /// Notes that values are compared. Only some of the pixels that can be clicked are tried.
    pub(super) fn compared(&mut self, values: &[Node]) -> Vec<Node> {
        self.findings.comparisons.push(values.to_vec());
        let what = "a typed text is compared with one that is worked out";
        let condition = Condition::ComparesTypedWithComputed(values.to_vec());
        let may_be_typed = !self.program.captions.is_empty();
        let typed = may_be_typed.then(|| self.suspect(condition, what));
        self.input_suspect(Input::Point, values).into_iter().chain(typed).collect()
    }

    /// The suspects for working something out from values that the player may have given freely.
    pub(super) fn worked_on(&mut self, values: &[Node]) -> Vec<Node> {
        [Input::Text, Input::Point]
            .into_iter()
            .filter_map(|it| self.input_suspect(it, values))
            .collect()
    }

    fn input_suspect(&mut self, input: Input, values: &[Node]) -> Option<Node> {
        let may_hold_input = |node: &&Node| {
            matches!(
                node,
                Node::Local(..)
                    | Node::Returned(_)
                    | Node::Fact(Fact::Variable(_) | Fact::Caption(_))
            )
        };
        let holders: Vec<_> = values.iter().filter(may_hold_input).cloned().collect();
        let what = match input {
            Input::Point => "this depends on the very pixel that was clicked",
            _ => "this does more with a typed text than compare it with another",
        };
        (!holders.is_empty()).then(|| self.suspect(Condition::TakesInput(input, holders), what))
    }
}
