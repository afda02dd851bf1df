//! What the values of expressions are made from.

use super::Survey;
use crate::analysis::dependencies::{Line, Node};
use crate::syntax::{Expression, ExpressionKind};
use rheum_engine::game::{Name, Operator, Value};
use rheum_engine::world::tools::{Aspect, Fact};

impl Survey<'_> {
    /// Notes that a value is put on the screen as a line or a choice.
    pub(super) fn speak(&mut self, text: &Expression) {
        let mut reads = self.value(text);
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

    /// The nodes that an expression's value is made from.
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
            ExpressionKind::List(values) | ExpressionKind::Map(values) => {
                values.iter().flat_map(|it| self.reads(it)).collect()
            }
            ExpressionKind::Not(inner) => self.reads(inner),
            ExpressionKind::Binary(operator, pair) => {
                let reads: Vec<_> = pair.iter().flat_map(|it| self.reads(it)).collect();
                // Every operator but `is` fails on some values, which stops the task.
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
}
