//! Refuses a comparison that can never hold, and says what was probably meant.

use super::Compiler;
use super::possible::{Possible, kind_of_value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::{Expression, ExpressionKind, Invocation};
use rheum_engine::game::{Name, Operator, Value};
use rheum_engine::world::commands::{Answer, Command, Kind};

/// The kinds of value that an author may have meant to ask of a thing, the likeliest first.
const LIKELY_KINDS: [Kind; 7] =
    [Kind::State, Kind::Room, Kind::Facing, Kind::Actor, Kind::Box, Kind::Text, Kind::Point];

/// The first query that takes one thing and gives a value of this kind.
fn query_giving(kind: Kind) -> Option<&'static Command> {
    Command::all().find(|it| {
        let kinds: Vec<_> = it.parameters().map(|it| it.kind).collect();
        it.answer().and_then(Answer::kind) == Some(kind)
            && matches!(kinds[..], [Kind::Thing | Kind::Actor])
    })
}

/// Whether a value is one with which an author turns a constant of any kind off.
fn is_off(value: &Value) -> bool {
    matches!(value, Value::Nothing | Value::Truth(false))
        || value.as_name().is_some_and(|name| name.as_str() == "off")
}

fn query(expression: &Expression) -> Option<&Invocation> {
    if let ExpressionKind::Query(invocation) = &expression.kind { Some(invocation) } else { None }
}

impl Compiler<'_, '_> {
    pub(super) fn check_comparison(
        &self,
        operator: Operator,
        [left, right]: &[Expression; 2],
    ) -> Checked<()> {
        match operator {
            Operator::Is => self.check_equality(left, right),
            Operator::In => self.check_membership(left, right),
            Operator::Less | Operator::AtMost | Operator::More | Operator::AtLeast => {
                let wanted = format!("`{operator}` compares numbers");
                [left, right].into_iter().try_for_each(|it| self.require(it, Kind::Number, &wanted))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_equality(&self, left: &Expression, right: &Expression) -> Checked<()> {
        let (first, second) = (self.possible(left), self.possible(right));
        // Two queries about things may be equal by both giving `nothing`. A game in play has a
        // player and a room, so the queries without arguments get no such benefit.
        let may_lack = |expression, possible: &Possible| {
            query(expression).is_some_and(|it| !it.arguments.is_empty())
                && self.admits(possible, &Value::Nothing)
        };
        if self.overlap(&first, &second) || may_lack(left, &first) && may_lack(right, &second) {
            return Ok(());
        }
        for (subject, state, span) in [(&first, &second, right.span), (&second, &first, left.span)]
        {
            if let (Possible::StateOf(thing), Some(Value::Name(state))) = (subject, state.value())
                && self.is_a(Kind::State, state)
            {
                return Err(self.missing_state(thing, state, span));
            }
        }
        let [left_text, right_text] = [left, right].map(|it| self.sources.text(it.span));
        let message = format!(
            "`{left_text}` is {}, so it is never `{right_text}`, which is {}",
            self.in_words(&first),
            self.in_words(&second)
        );
        Err(Diagnostic::new(right.span, message).with_help(self.likely_mend(left, right)))
    }

    fn check_membership(&self, item: &Expression, list: &Expression) -> Checked<()> {
        let (sought, searched) = (self.possible(item), self.possible(list));
        let may_be = |possible, kind| self.overlap(possible, &Possible::Any(kind));
        if may_be(&searched, Kind::Map)
            || may_be(&searched, Kind::Text) && may_be(&sought, Kind::Text)
        {
            return Ok(());
        }
        self.require(list, Kind::List, "`in` looks in a list")?;
        if let ExpressionKind::List(items) = &list.kind {
            let mut checks = items.iter().map(|it| self.check_equality(item, it));
            // A fixed value may be looked up in a list of all sorts. For anything else, each item
            // is an alternative that the author believes in.
            let is_found = sought.value().is_some() && checks.clone().any(|it| it.is_ok());
            return if is_found { Ok(()) } else { checks.try_for_each(|check| check) };
        }
        let items = match searched {
            Possible::Constant(Value::List(items)) => {
                items.iter().cloned().map(Possible::Constant).collect()
            }
            _ if query(list).is_some_and(|it| it.command.answer() == Some(Answer::Inventory)) => {
                vec![Possible::Any(Kind::Thing)]
            }
            _ => Vec::new(),
        };
        if items.is_empty() || items.iter().any(|it| self.overlap(&sought, it)) {
            return Ok(());
        }
        let [item_text, list_text] = [item, list].map(|it| self.sources.text(it.span));
        let message =
            format!("`{item_text}` is {}, so it is never in `{list_text}`", self.in_words(&sought));
        let help = self.query_meant(item, &items[0]);
        Err(Diagnostic::new(item.span, message)
            .with_help(help.unwrap_or_else(|| format!("look for {}", self.in_words(&items[0])))))
    }

    fn require(&self, expression: &Expression, kind: Kind, rule: &str) -> Checked<()> {
        let possible = self.possible(expression);
        let is_switched_off = matches!(&possible, Possible::Constant(value) if is_off(value));
        if is_switched_off || self.overlap(&possible, &Possible::Any(kind)) {
            return Ok(());
        }
        let text = self.sources.text(expression.span);
        let message = format!("{rule}, and `{text}` is {}", self.in_words(&possible));
        let help = match kind {
            Kind::Number if self.overlap(&possible, &Possible::Any(Kind::List)) => {
                format!("did you mean `count-of {text}`?")
            }
            Kind::Number if self.is_thing(&possible) => {
                format!("did you mean `x-of {text}` or `y-of {text}`?")
            }
            Kind::List if self.overlap(&possible, &Possible::Any(Kind::Room)) => {
                format!("compare a thing's `room-of` with `{text}`")
            }
            Kind::List if self.overlap(&possible, &Possible::Any(Kind::Actor)) => {
                format!("did you mean `inventory-of {text}`?")
            }
            _ => "to compare two values, use `is`".into(),
        };
        Err(Diagnostic::new(expression.span, message).with_help(help))
    }

    pub(super) fn missing_state(&self, thing: &Name, state: &Name, span: Span) -> Diagnostic {
        let error = Diagnostic::new(span, format!("`{thing}` has no state `{state}`"));
        let states: Vec<_> = self.states_of(thing).iter().map(Name::as_str).collect();
        if states.is_empty() {
            error.with_help("give it `states`")
        } else {
            error.listing(state.as_str(), &states)
        }
    }

    pub(super) fn states_of(&self, thing: &Name) -> &[Name] {
        self.declared.program.things.get(thing).map_or(&[], |thing| &thing.states)
    }

    fn admits(&self, possible: &Possible, value: &Value) -> bool {
        match (possible, value) {
            (Possible::Anything, _)
            | (Possible::Truth, Value::Truth(_))
            | (Possible::AnyOrNothing(_), Value::Nothing) => true,
            (Possible::Any(kind) | Possible::AnyOrNothing(kind), Value::Name(name)) => {
                self.names[kind].contains(name)
            }
            (Possible::Any(kind) | Possible::AnyOrNothing(kind), _) => {
                kind_of_value(value) == Some(*kind)
            }
            (Possible::StateOf(thing), Value::Name(state)) => self.states_of(thing).contains(state),
            (Possible::StateOf(thing), Value::Nothing) => self.states_of(thing).is_empty(),
            (Possible::Written(own) | Possible::Constant(own), _) => own == value,
            (Possible::Truth | Possible::StateOf(_), _) => false,
        }
    }

    /// Whether the two can be the same value, now or once a constant has been changed.
    fn overlap(&self, first: &Possible, second: &Possible) -> bool {
        use Possible::{Any, AnyOrNothing, Anything, Constant, StateOf, Truth, Written};
        match (first, second) {
            (Anything, _) | (_, Anything) | (Truth, Truth) => true,
            (Constant(value), _) | (_, Constant(value)) if is_off(value) => true,
            (Written(Value::Name(one)), Written(Value::Name(other))) => one == other,
            (Constant(_), Written(value)) | (Written(value), Constant(_)) if is_off(value) => true,
            (Written(one) | Constant(one), Written(other) | Constant(other)) => {
                match (one, other) {
                    (Value::Name(one), Value::Name(other)) => {
                        (self.names.iter())
                            .filter(|(kind, _)| **kind != Kind::Subject)
                            .any(|(_, names)| names.contains(one) && names.contains(other))
                            || one == other
                    }
                    _ => std::mem::discriminant(one) == std::mem::discriminant(other),
                }
            }
            (Written(value) | Constant(value), other)
            | (other, Written(value) | Constant(value)) => self.admits(other, value),
            (StateOf(thing), other) | (other, StateOf(thing)) => {
                self.states_of(thing).iter().any(|it| self.admits(other, &Value::Name(it.clone())))
            }
            (Any(one) | AnyOrNothing(one), Any(other) | AnyOrNothing(other)) => {
                one == other
                    || [one, other].iter().all(|it| matches!(it, Kind::Thing | Kind::Actor))
                    || !self.names[one].is_disjoint(&self.names[other])
            }
            (Truth, _) | (_, Truth) => false,
        }
    }

    fn is_thing(&self, possible: &Possible) -> bool {
        match possible {
            Possible::Any(kind) | Possible::AnyOrNothing(kind) => {
                matches!(kind, Kind::Thing | Kind::Actor)
            }
            _ => possible.value().is_some_and(|it| self.admits(&Possible::Any(Kind::Thing), it)),
        }
    }

    fn in_words(&self, possible: &Possible) -> &'static str {
        match possible {
            Possible::Anything => Kind::Value.in_words(),
            Possible::Truth => "true or false",
            Possible::Any(Kind::Facing) => "a facing",
            Possible::Any(kind) | Possible::AnyOrNothing(kind) => kind.in_words(),
            Possible::StateOf(thing) if self.states_of(thing).is_empty() => "always nothing",
            Possible::StateOf(_) => Kind::State.in_words(),
            Possible::Written(value) | Possible::Constant(value) => match value {
                Value::Nothing => "no value",
                Value::Truth(_) => "a truth",
                // `open` is often a verb too, but beside a thing it was meant as a state.
                Value::Name(name) => match self.kind_of(name) {
                    Some(Kind::Thing) => "an object",
                    Some(Kind::Verb) if self.is_a(Kind::State, name) => Kind::State.in_words(),
                    kind => self.in_words(&kind.map_or(Possible::Anything, Possible::Any)),
                },
                _ => kind_of_value(value).unwrap_or(Kind::Value).in_words(),
            },
        }
    }

    /// The query that would make `side` comparable with `other`, if `side` is a thing or asks
    /// about one.
    fn query_meant(&self, side: &Expression, other: &Possible) -> Option<String> {
        let asked_about = query(side).and_then(|it| it.arguments.first()?.as_ref());
        let thing =
            asked_about.into_iter().chain([side]).find(|it| self.is_thing(&self.possible(it)))?;
        let fits = |kind: Kind| match other {
            Possible::Written(Value::Nothing) => kind == Kind::Room,
            // Only objects are likely to be carried.
            _ if kind == Kind::Actor
                && self.overlap(&self.possible(thing), &Possible::Any(kind)) =>
            {
                false
            }
            _ => self.overlap(other, &Possible::Any(kind)),
        };
        let query = query_giving(LIKELY_KINDS.into_iter().find(|&kind| fits(kind))?)?.name();
        Some(format!("did you mean `{query} {}`?", self.sources.text(thing.span)))
    }

    /// The advice to drop the quotes, if the text of `side` spells a value that `other` can be.
    fn unquoted(&self, side: &Expression, other: &Possible) -> Option<String> {
        let Possible::Written(Value::Text(text)) = self.possible(side) else { return None };
        let value = text.parse().map_or_else(|_| Value::Name((*text).into()), Value::Number);
        self.overlap(&Possible::Written(value), other)
            .then(|| format!("write `{text}` without quotes"))
    }

    fn likely_mend(&self, left: &Expression, right: &Expression) -> String {
        let (first, second) = (self.possible(left), self.possible(right));
        if let Possible::StateOf(thing) = &first
            && self.states_of(thing).is_empty()
        {
            return format!("give `{thing}` some `states`");
        }
        let sides = [(left, &second), (right, &first)];
        let as_member = || {
            let [list, item] = [left, right].map(|it| self.sources.text(it.span));
            match (&first, &second) {
                (Possible::Any(Kind::List), _) => Some(format!("did you mean `{item} in {list}`?")),
                (_, Possible::Any(Kind::List)) => Some(format!("did you mean `{list} in {item}`?")),
                _ => None,
            }
        };
        (sides.iter().find_map(|(side, other)| self.unquoted(side, other)))
            .or_else(as_member)
            .or_else(|| sides.iter().find_map(|(side, other)| self.query_meant(side, other)))
            .unwrap_or_else(|| match &first {
                Possible::Written(Value::Name(_)) => "compare a variable or a query with it".into(),
                Possible::Any(Kind::Facing) => format!("use {}", Kind::Facing.in_words()),
                _ => format!("compare it with {}", self.in_words(&first)),
            })
    }
}

#[cfg(test)]
mod tests;
