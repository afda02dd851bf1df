//! Code for values. Whatever is known before the game starts is worked out and checked here.

use std::collections::BTreeSet;

use rheum_video::Rgbi;

use super::Compiler;
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::{Expression, ExpressionKind, Invocation, Word};
use rheum_engine::game::{Key, Name, Operator, Value};
use rheum_engine::world::bytecode::{Instruction, Operand};
use rheum_engine::world::commands::{Answer, Kind, MAP_OF};

/// An expression's value, if the compiler can work it out.
pub(super) type Known = Option<Value>;

fn at(span: Span) -> impl Fn(anyhow::Error) -> Diagnostic {
    move |error| Diagnostic::new(span, error.to_string())
}

impl Compiler<'_, '_> {
    /// Emits code that pushes a value. `wanted` settles what a name means if it has several
    /// meanings.
    pub(super) fn expression(&mut self, expression: &Expression, wanted: Kind) -> Checked<Known> {
        let (span, start) = (expression.span, self.body.code.mark());
        let known = match &expression.kind {
            ExpressionKind::Literal(value) => Some(value.clone()),
            ExpressionKind::Name(name) => self.name(name, wanted, span)?,
            ExpressionKind::Template(template, values) => {
                self.expressions(values)?;
                let count = values
                    .len()
                    .try_into()
                    .map_err(|_| Diagnostic::new(span, "a text may hold 255 values"))?;
                let text = self.declared.text(&self.body.owner, template, span)?;
                self.emit(Instruction::Format(text, count));
                None
            }
            ExpressionKind::List(items) => {
                let known = self.expressions(items)?;
                Value::list(items.iter().map(|_| Value::Nothing)).map_err(at(span))?;
                self.emit(Instruction::List(items.len() as u16));
                known.map(Value::list).transpose().map_err(at(span))?
            }
            ExpressionKind::Map(parts) => self.map(parts, span)?,
            ExpressionKind::Not(inner) => {
                let known = self.expression(inner, Kind::Value)?;
                self.emit(Instruction::Not);
                known.map(|value| Value::Truth(!value.is_true()))
            }
            ExpressionKind::Binary(operator, pair) => self.binary(*operator, pair, span)?,
            ExpressionKind::Logic(settling_truth, pair) => {
                let end = self.body.code.new_label();
                let left = self.expression(&pair[0], wanted)?;
                self.emit(Instruction::Duplicate);
                self.body.code.jump_if(*settling_truth, end);
                self.emit(Instruction::Pop);
                let right = self.expression(&pair[1], wanted)?;
                self.body.code.place(end);
                left.zip(right).map(
                    |(left, right)| if left.is_true() == *settling_truth { left } else { right },
                )
            }
            ExpressionKind::Query(invocation) => {
                self.invocation(invocation, false).map(|()| None)?
            }
            // Brackets round a name that is no script's are only brackets.
            ExpressionKind::Call(word, values)
                if values.is_empty() && !self.is_a(Kind::Script, &word.name) =>
            {
                self.name(&word.name, wanted, word.span)?
            }
            ExpressionKind::Call(script, values) => self.call(script, values).map(|()| None)?,
        };
        if let Some(value) = &known {
            self.body.code.discard_since(start);
            self.push(value, span)?;
        }
        Ok(known)
    }

    fn expressions(&mut self, expressions: &[Expression]) -> Checked<Option<Vec<Value>>> {
        let known = expressions
            .iter()
            .map(|it| self.expression(it, Kind::Value))
            .collect::<Checked<Vec<_>>>()?;
        Ok(known.into_iter().collect())
    }

    fn map(&mut self, parts: &[Expression], span: Span) -> Checked<Known> {
        let known = parts.iter().map(|it| self.expression(it, Kind::Value));
        let known = known.collect::<Checked<Vec<_>>>()?;
        let mut keys = BTreeSet::new();
        for (key, part) in known.iter().zip(parts).step_by(2) {
            let Some(key) = key else { continue };
            if !keys.insert(Key::required(key).map_err(at(part.span))?) {
                return Err(Diagnostic::new(
                    part.span,
                    format!("this map has the key {key} twice"),
                ));
            }
        }
        Value::list(parts.iter().map(|_| Value::Nothing)).map_err(at(span))?;
        self.emit(Instruction::List(parts.len() as u16));
        self.emit(Instruction::Command(&MAP_OF, None));
        let entries = known.chunks_exact(2).map(|pair| pair[0].clone().zip(pair[1].clone()));
        entries.collect::<Option<Vec<_>>>().map(Value::map).transpose().map_err(at(span))
    }

    pub(super) fn push(&mut self, value: &Value, span: Span) -> Checked<()> {
        let instruction = match value {
            Value::Nothing => Instruction::Nothing,
            Value::Truth(truth) => Instruction::Truth(*truth),
            Value::Number(number) => Instruction::Number(*number),
            Value::Text(text) => {
                Instruction::Text(self.declared.text(&self.body.owner, text, span)?)
            }
            Value::Name(name) => Instruction::Name(self.name_index(name, span)?),
            Value::Colour(colour) => {
                self.declared.program.colours.insert(*colour);
                Instruction::Colour(*colour)
            }
            Value::Point(point) => {
                self.emit(Instruction::Number(point.x));
                self.emit(Instruction::Number(point.y));
                Instruction::Operator(Operator::Point)
            }
            Value::List(items) => {
                items.iter().try_for_each(|item| self.push(item, span))?;
                Instruction::List(items.len() as u16)
            }
            Value::Map(_) => {
                self.push(&Value::List(value.parts().into()), span)?;
                Instruction::Command(&MAP_OF, None)
            }
        };
        self.emit(instruction);
        Ok(())
    }

    /// Gives the value of a name if that is known now, and otherwise emits the code that fetches
    /// it.
    fn name(&mut self, name: &Name, wanted: Kind, span: Span) -> Checked<Known> {
        let colour = name.as_str().parse::<Rgbi>().ok().map(|it| Value::Colour(it.rgb().into()));
        if let Some(slot) = self.local(name) {
            self.emit(Instruction::Local(slot));
            return Ok(None);
        }
        match self.declared.values.get(name) {
            _ if self.names[&wanted].contains(name) => Ok(Some(Value::Name(name.clone()))),
            Some(named) if named.is_constant => {
                self.first_value(&Word { name: name.clone(), span }).map(Some)
            }
            Some(_) => {
                let index = self.name_index(name, span)?;
                self.emit(Instruction::Variable(index));
                Ok(None)
            }
            None if colour.is_some()
                && (wanted == Kind::Colour || self.kind_of(name).is_none()) =>
            {
                Ok(colour)
            }
            None if self.kind_of(name).is_some() || self.is_a(wanted, name) => {
                Ok(Some(Value::Name(name.clone())))
            }
            None => Err(self.not_a(wanted, name, span)),
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        pair @ [left, right]: &[Expression; 2],
        span: Span,
    ) -> Checked<Known> {
        let first = self.expression(left, Kind::Value)?;
        let second = if operator == Operator::Is {
            self.comparand(left, right)?
        } else {
            self.expression(right, Kind::Value)?
        };
        self.emit(Instruction::Operator(operator));
        self.check_comparison(operator, pair)?;
        first
            .zip(second)
            .map(|(left, right)| operator.apply(&left, &right))
            .transpose()
            .map_err(at(span))
    }

    /// Emits a value that `subject` is compared with. After `state-of`, a name is taken for a
    /// state.
    pub(super) fn comparand(&mut self, subject: &Expression, value: &Expression) -> Checked<Known> {
        let is_state = matches!(&subject.kind, ExpressionKind::Query(it) if it.command.answer() == Some(Answer::StateOf));
        self.expression(value, if is_state { Kind::State } else { Kind::Value })
    }

    fn check_state(&self, thing: Option<&Expression>, state: &Name, span: Span) -> Checked<()> {
        match thing.and_then(|thing| self.thing_meant(thing)) {
            Some(thing) if !self.states_of(&thing).contains(state) => {
                Err(self.missing_state(&thing, state, span))
            }
            _ => Ok(()),
        }
    }

    fn check_section(&self, sound: &Name, section: &Name, span: Span) -> Checked<()> {
        match self.declared.program.sounds.get(sound).map(|it| &it.sections) {
            Some(sections) if !sections.contains_key(section) => {
                Err(Diagnostic::new(span, format!("`{sound}` has no section `{section}`"))
                    .suggesting(section.as_str(), sections.keys().map(Name::as_str)))
            }
            _ => Ok(()),
        }
    }

    fn check_count(&self, script: &Name, count: usize, span: Span) -> Checked<()> {
        match self.declared.program.scripts.get(script).map(|it| usize::from(it.parameters)) {
            Some(wanted) if wanted != count => Err(Diagnostic::new(
                span,
                format!(
                    "`{script}` takes {wanted} value{}, and is given {count}",
                    if wanted == 1 { "" } else { "s" }
                ),
            )),
            _ => Ok(()),
        }
    }

    /// Emits a call of a script within this task, which pushes its result.
    pub(super) fn call(&mut self, script: &Word, values: &[Expression]) -> Checked<()> {
        let Some(routine) = self.declared.program.scripts.get(&script.name).map(|it| it.routine)
        else {
            let name = script.as_str();
            let mistake = if super::query_words().any(|it| it == name) {
                Some(format!("`{name}` only gives a value, and nothing here uses it"))
            } else {
                let is_command = crate::syntax::statement_words().any(|it| it == name);
                is_command.then(|| format!("`{name}` is a command, and gives no value"))
            };
            if let Some(mistake) = mistake {
                return Err(Diagnostic::new(script.span, mistake));
            }
            let known = self.names[&Kind::Script].iter().map(Name::as_str).chain(
                crate::syntax::statement_words().chain(super::query_words()).map(|it| it as &str),
            );
            return Err(Diagnostic::new(
                script.span,
                format!("there is no command or script `{}`", script.name),
            )
            .suggesting(script.as_str(), known));
        };
        self.check_count(&script.name, values.len(), script.span)?;
        self.expressions(values)?;
        self.emit(Instruction::Call(routine, values.len() as u8));
        Ok(())
    }

    pub(super) fn invocation(
        &mut self,
        Invocation { command, arguments }: &Invocation,
        is_meanwhile: bool,
    ) -> Checked<()> {
        let (start, mut operands, mut first) = (self.body.code.mark(), Vec::new(), None);
        for (parameter, argument) in command.parameters().zip(arguments) {
            let Some(argument) = argument else {
                self.emit(Instruction::Nothing);
                operands.push(Some(Operand::Absent));
                continue;
            };
            let (kind, span) = (parameter.kind, argument.span);
            let known = self.expression(argument, kind)?;
            match (&known, &argument.kind, &first) {
                (Some(Value::Name(state)), ..) if kind == Kind::State => {
                    self.check_state(arguments[0].as_ref(), state, span)?;
                }
                (_, ExpressionKind::List(values), Some(Value::Name(script)))
                    if kind == Kind::Values =>
                {
                    self.check_count(
                        script,
                        values.len(),
                        arguments[0].as_ref().map_or(span, |it| it.span),
                    )?;
                }
                (Some(Value::Name(name)), ..) if kind != Kind::Value && !self.is_a(kind, name) => {
                    return Err(self.not_a(kind, name, span));
                }
                (Some(Value::Name(section)), _, Some(Value::Name(sound)))
                    if kind == Kind::Section =>
                {
                    self.check_section(sound, section, span)?;
                }
                (Some(value), ..) if !parameter.admits(&self.declared.program, value) => {
                    return Err(Diagnostic::new(
                        span,
                        format!("expected {}, found {value}", kind.in_words()),
                    ));
                }
                _ => {}
            }
            operands.push(
                known.as_ref().map(|value| self.operand(value, kind, span)).transpose()?.flatten(),
            );
            first = first.or(known);
        }
        let operands: Option<Vec<_>> = operands.into_iter().collect();
        if operands.is_some() {
            self.body.code.discard_since(start);
        }
        if is_meanwhile {
            self.emit(Instruction::Meanwhile);
        }
        self.emit(Instruction::Command(command, operands));
        Ok(())
    }

    /// How a value is written into the code as an argument of this kind, if it can be.
    fn operand(&mut self, value: &Value, kind: Kind, span: Span) -> Checked<Option<Operand>> {
        Ok(match (value, kind) {
            (Value::Nothing, _) => Some(Operand::Absent),
            (Value::Name(name), Kind::Actor) => self
                .declared
                .program
                .actors
                .iter()
                .position(|it| it == name)
                .map(|it| Operand::Actor(it as u8)),
            (Value::Name(name), _) => Some(Operand::Name(self.name_index(name, span)?)),
            (Value::Text(text), Kind::Text) => {
                Some(Operand::Text(self.declared.text(&self.body.owner, text, span)?))
            }
            (&Value::Number(number), Kind::Number | Kind::Duration) => {
                i16::try_from(number).ok().filter(|&it| it != i16::MIN).map(Operand::Number)
            }
            _ => None,
        })
    }
}
