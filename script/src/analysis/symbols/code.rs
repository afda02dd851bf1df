//! Resolves the names in code. Unlike the compiler, this goes on past an error in a statement.

use rheum_engine::game::{Name, Operator};
use rheum_engine::world::commands::{Answer, Kind};
use rheum_video::Rgbi;

use super::{Resolver, SymbolKind, kinds_for};
use crate::declare::Code;
use crate::source::Span;
use crate::syntax::{
    Block, ChoiceGroup, Expression, ExpressionKind, Invocation, Statement, StatementKind, Word,
};

const VALUES: &[SymbolKind] = &[SymbolKind::Variable, SymbolKind::Constant];

/// What a value that is compared with `subject` is taken for: after `state-of`, a state.
fn compared_with(subject: &Expression) -> Kind {
    match &subject.kind {
        ExpressionKind::Query(query) if query.command.answer() == Some(Answer::StateOf) => {
            Kind::State
        }
        _ => Kind::Value,
    }
}

/// Whether a name is one of the engine's own for this kind, as `left` is for a facing.
fn is_built_in(name: &Name, wanted: Kind) -> bool {
    wanted.words().contains(&name.as_str())
}

impl Resolver<'_> {
    pub(super) fn routine(&mut self, code: &Code) {
        for word in &code.parameters {
            // A parameter that the engine supplies, such as `me`, is not written anywhere.
            let index = if self.sources.text(word.span) == word.as_str() {
                self.define(SymbolKind::Local, word, code.span)
            } else {
                self.symbol(SymbolKind::Local, &word.name)
            };
            self.locals.push(index);
        }
        self.block(code.block);
        self.locals.clear();
    }

    fn define_local(&mut self, word: &Word, whole: Span) {
        let index = self.define(SymbolKind::Local, word, whole);
        self.locals.push(index);
    }

    fn block(&mut self, block: &Block) {
        self.loop_body(None, Span::default(), block);
    }

    /// Resolves a block, in which the `counter` of the loop at `whole` is in scope.
    fn loop_body(&mut self, counter: Option<&Word>, whole: Span, block: &Block) {
        let outer = self.locals.len();
        if let Some(word) = counter {
            self.define_local(word, whole);
        }
        for statement in block {
            self.statement(statement);
        }
        self.locals.truncate(outer);
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Command { invocation, .. } => self.invocation(invocation),
            StatementKind::Call(script, values) => self.call(script, values),
            StatementKind::Assign(target, _, value) => {
                self.name(&target.word.name, target.word.span, Kind::Value);
                self.values(target.keys.iter().chain([value]));
            }
            StatementKind::Local(word, value) => {
                self.values(value);
                self.define_local(word, statement.span);
            }
            StatementKind::If(arms, otherwise) => {
                for (condition, body) in arms {
                    self.values([condition]);
                    self.block(body);
                }
                self.block(otherwise);
            }
            StatementKind::Case(subject, arms, otherwise) => {
                self.values([subject]);
                for (values, body) in arms {
                    for value in values {
                        self.expression(value, compared_with(subject));
                    }
                    self.block(body);
                }
                self.block(otherwise);
            }
            StatementKind::While(condition, body) => {
                self.values(condition);
                self.block(body);
            }
            StatementKind::Count { counter, from, to, body } => {
                self.values([from, to]);
                self.loop_body(counter.as_ref(), statement.span, body);
            }
            StatementKind::Each(word, list, body) => {
                self.values([list]);
                self.loop_body(Some(word), statement.span, body);
            }
            StatementKind::Leave => {}
            StatementKind::Return(value) => self.values(value),
            StatementKind::WaitUntil(condition) => self.values([condition]),
            StatementKind::CutScene(body) => self.block(body),
            StatementKind::Dialogue(groups) => groups.iter().for_each(|it| self.choices(it)),
        }
    }

    fn choices(&mut self, group: &ChoiceGroup) {
        let outer = self.locals.len();
        if let Some((word, list)) = &group.each {
            self.values([list]);
            self.define_local(word, group.span);
        }
        for choice in &group.choices {
            self.values(choice.condition.iter().chain([&choice.text]));
            self.block(&choice.body);
        }
        self.locals.truncate(outer);
    }

    fn invocation(&mut self, invocation: &Invocation) {
        for (parameter, argument) in invocation.command.parameters().zip(&invocation.arguments) {
            if let Some(argument) = argument {
                self.expression(argument, parameter.kind);
            }
        }
    }

    fn call(&mut self, script: &Word, values: &[Expression]) {
        self.refer(&[SymbolKind::Script], &script.name, script.span);
        self.values(values);
    }

    fn values<'e>(&mut self, values: impl IntoIterator<Item = &'e Expression>) {
        for value in values {
            self.expression(value, Kind::Value);
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression, wanted: Kind) {
        let is_written = match &expression.kind {
            ExpressionKind::Name(name) => self.local(name).or(self.find(VALUES, name)).is_none(),
            other => matches!(other, ExpressionKind::Literal(_)),
        };
        self.passed_kinds.extend(kinds_for(wanted).iter().filter(|_| !is_written));
        match &expression.kind {
            ExpressionKind::Literal(_) => {}
            ExpressionKind::Name(name) => {
                // The expression's span takes in brackets and a unit, as in `(delay ticks)`.
                if let Some(at) = self.sources.text(expression.span).find(name.as_str()) {
                    let start = expression.span.start + at;
                    let span = Span { start, end: start + name.as_str().len(), ..expression.span };
                    self.name(name, span, wanted);
                }
            }
            ExpressionKind::List(values) if wanted == Kind::State => {
                for value in values {
                    self.expression(value, wanted);
                }
            }
            ExpressionKind::Template(_, values)
            | ExpressionKind::List(values)
            | ExpressionKind::Map(values) => {
                self.values(values);
            }
            ExpressionKind::Not(inner) => self.values([&**inner]),
            ExpressionKind::Binary(Operator::Is | Operator::In, pair) => {
                self.expression(&pair[0], compared_with(&pair[1]));
                self.expression(&pair[1], compared_with(&pair[0]));
            }
            ExpressionKind::Binary(_, pair) => self.values(&**pair),
            ExpressionKind::Logic(_, pair) => {
                pair.iter().for_each(|it| self.expression(it, wanted));
            }
            ExpressionKind::Query(invocation) => self.invocation(invocation),
            ExpressionKind::Call(word, values)
                if values.is_empty() && self.find(&[SymbolKind::Script], &word.name).is_none() =>
            {
                self.name(&word.name, word.span, wanted);
            }
            ExpressionKind::Call(script, values) => self.call(script, values),
        }
    }

    fn local(&self, name: &Name) -> Option<usize> {
        self.locals.iter().rfind(|&&it| self.symbols[it].name == *name).copied()
    }

    /// The order is the compiler's: a local, a name of the kind wanted, a value, and then the rest.
    fn name(&mut self, name: &Name, span: Span, wanted: Kind) {
        if let Some(index) = self.local(name).or_else(|| self.find(kinds_for(wanted), name)) {
            return self.add_reference(index, span);
        }
        if is_built_in(name, wanted) {
            return;
        }
        if let Some(index) = self.find(VALUES, name) {
            self.add_reference(index, span);
        } else if wanted == Kind::Animation {
            self.refer_ahead(SymbolKind::Animation, &Word { name: name.clone(), span });
        } else if wanted != Kind::Colour || name.as_str().parse::<Rgbi>().is_err() {
            self.refer(&[], name, span);
        }
    }
}
