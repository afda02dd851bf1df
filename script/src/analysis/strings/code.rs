//! The texts in code of rheum's own language.

use super::place_of;
use crate::declare::{Code, Declared, ME};
use crate::source::Sources;
use crate::syntax::{
    Block, Expression, ExpressionKind, Invocation, StatementKind, Word, choices_in,
};
use rheum_engine::game::{Name, Operator, Value};
use rheum_engine::translation::{Context, Pattern, Phrase, Piece, Role};
use rheum_engine::world::commands::{Answer, Kind, Text};

struct Finder<'a> {
    declared: &'a Declared<'a>,
    sources: &'a Sources,
    owner: Name,
    room: Option<Name>,
    note: String,
    found: Vec<Phrase>,
}

pub(super) fn phrases(declared: &Declared, sources: &Sources) -> Vec<Phrase> {
    let (owner, room, note, found) = Default::default();
    let mut finder = Finder { declared, sources, owner, room, note, found };
    for (name, named) in &declared.values {
        finder.note = name.to_string();
        finder.expressions(named.value);
    }
    for code in &declared.code {
        (finder.owner, finder.note) = (code.owner.clone(), code.owner.to_string());
        finder.room = room_of(code, declared);
        finder.block(code.block);
    }
    finder.found
}

/// The room that code belongs to, or that its thing starts in.
fn room_of(code: &Code, declared: &Declared) -> Option<Name> {
    let program = &declared.program;
    let scripts = program.scripts.values().map(|it| (it.routine, &it.room));
    let listeners = program.listeners.iter().map(|it| (it.routine, &it.room));
    let things = program.things.get(&code.owner).into_iter();
    let handlers =
        things.flat_map(|thing| thing.handlers.iter().map(|it| (it.routine, &thing.room)));
    scripts.chain(listeners).chain(handlers).find(|it| it.0 == code.routine)?.1.clone()
}

impl Finder<'_> {
    fn block(&mut self, block: &Block) {
        for statement in block {
            self.statement(&statement.kind);
        }
    }

    fn statement(&mut self, statement: &StatementKind) {
        match statement {
            StatementKind::Command { invocation, .. } => {
                self.invocation(invocation, &Role::Unknown);
            }
            StatementKind::Call(script, values) => self.call(script, values),
            StatementKind::Assign(.., value) | StatementKind::WaitUntil(value) => {
                self.expressions([value]);
            }
            StatementKind::Local(_, value) | StatementKind::Return(value) => {
                self.expressions(value);
            }
            StatementKind::If(branches, otherwise) => {
                for (condition, block) in branches {
                    self.expressions([condition]);
                    self.block(block);
                }
                self.block(otherwise);
            }
            StatementKind::Case(_, branches, otherwise) => {
                for block in branches.iter().map(|it| &it.1).chain([otherwise]) {
                    self.block(block);
                }
            }
            StatementKind::Each(_, list, body) => {
                self.expressions([list]);
                self.block(body);
            }
            StatementKind::While(_, body)
            | StatementKind::Count { body, .. }
            | StatementKind::CutScene(body) => {
                self.block(body);
            }
            StatementKind::Dialogue(groups) => {
                self.expressions(groups.iter().flat_map(|it| &it.each).map(|it| &it.1));
                for choice in choices_in(groups) {
                    self.expression(&choice.text, &Role::Choice);
                    self.block(&choice.body);
                }
            }
            StatementKind::Leave => {}
        }
    }

    fn call(&mut self, script: &Word, values: &[Expression]) {
        let routine = self.declared.program.scripts.get(&script.name).map(|it| it.routine);
        let code = self.declared.code.iter().find(|it| Some(it.routine) == routine);
        let note = self.note.clone();
        for (index, value) in values.iter().enumerate() {
            let parameter = code.and_then(|it| it.parameters.get(index)).map_or("", Word::as_str);
            self.note = format!("{note}: {} {parameter}", script.name).trim_end().into();
            self.expressions([value]);
        }
        self.note = note;
    }

    fn thing(&self, expression: &Expression) -> Option<Name> {
        let ExpressionKind::Name(name) = &expression.kind else { return None };
        let name = if name.as_str() == ME { &self.owner } else { name };
        self.declared.program.things.contains_key(name).then(|| name.clone())
    }

    /// Finds the texts in a command's arguments. `role` is the role of a query's answer.
    fn invocation(&mut self, Invocation { command, arguments }: &Invocation, role: &Role) {
        let given = |index: usize| arguments.get(index).and_then(Option::as_ref);
        let role = match command.text {
            Text::ForAuthor => return,
            Text::Line { speaker, .. } => given(speaker)
                .map_or(Role::PlayersLine, |who| self.thing(who).map_or(Role::Unknown, Role::Line)),
            Text::Label { thing, .. } => {
                given(thing).and_then(|it| self.thing(it)).map_or(Role::Unknown, Role::Label)
            }
            Text::Narration { .. } => Role::Narration,
            Text::Caption { .. } => Role::Caption,
            Text::Choice { .. } => Role::Choice,
            Text::None => role.clone(),
        };
        for (index, argument) in arguments.iter().enumerate() {
            // A key, and a text that is only counted or searched, are never shown.
            let is_unseen = match command.answer() {
                Some(Answer::ItemOf(collection)) => index != collection,
                answer => answer.and_then(Answer::kind) == Some(Kind::Number),
            };
            let is_text = |it: &&Expression| {
                matches!(it.kind, ExpressionKind::Literal(_) | ExpressionKind::Template(..))
            };
            if let Some(argument) = argument.as_ref().filter(|it| !(is_unseen && is_text(it))) {
                self.expression(argument, &role);
            }
        }
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) {
        for expression in expressions {
            self.expression(expression, &Role::Unknown);
        }
    }

    fn expression(&mut self, expression: &Expression, role: &Role) {
        match &expression.kind {
            ExpressionKind::Literal(Value::Text(_))
            | ExpressionKind::Template(..)
            | ExpressionKind::Binary(Operator::Add, _) => {
                let pattern = Pattern::of(self.pieces(expression));
                let room = self.room.clone().filter(|_| !matches!(role, Role::Label(_)));
                self.found.push(Phrase {
                    context: Context { role: role.clone(), room },
                    pattern,
                    place: Some(place_of(expression.span, self.sources)),
                    note: Some(self.note.clone()).filter(|it| !it.is_empty()),
                });
            }
            ExpressionKind::List(items) => items.iter().for_each(|it| self.expression(it, role)),
            ExpressionKind::Map(parts) => {
                parts.iter().skip(1).step_by(2).for_each(|value| self.expression(value, role));
            }
            ExpressionKind::Logic(_, pair) => pair.iter().for_each(|it| self.expression(it, role)),
            ExpressionKind::Not(inner) => self.expressions([&**inner]),
            ExpressionKind::Query(invocation) => self.invocation(invocation, role),
            ExpressionKind::Call(script, values) => self.call(script, values),
            // A text that is only compared is never shown.
            ExpressionKind::Binary(..) | ExpressionKind::Literal(_) | ExpressionKind::Name(_) => {}
        }
    }

    /// Texts that are joined with `+` make one, as if their values were in braces.
    fn pieces(&mut self, expression: &Expression) -> Vec<Piece> {
        match &expression.kind {
            ExpressionKind::Literal(Value::Text(words)) => vec![Piece::Words(words.to_string())],
            ExpressionKind::Binary(Operator::Add, pair) => {
                pair.iter().flat_map(|it| self.pieces(it)).collect()
            }
            ExpressionKind::Template(template, values) => {
                let (mut pieces, mut values) =
                    (Pattern::read(template).into_pieces(), values.iter());
                for piece in pieces.iter_mut().filter(|it| matches!(it, Piece::Value(_))) {
                    if let Some(value) = values.next() {
                        *piece = self.placeholder(value);
                    }
                }
                pieces
            }
            _ => vec![self.placeholder(expression)],
        }
    }

    fn placeholder(&mut self, value: &Expression) -> Piece {
        self.expressions([value]);
        Piece::Value(self.sources.text(value.span).into())
    }
}
