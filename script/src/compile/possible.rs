//! What an expression's value can be, as far as the compiler can tell.
//!
//! The answer may be too wide but never too narrow, since comparisons are refused on the strength
//! of it.

use rheum_video::Rgbi;

use super::Compiler;
use crate::declare::{Code, ME};
use crate::syntax::{Block, Expression, ExpressionKind, Invocation, StatementKind};
use rheum_engine::game::{Name, Operator, Value};
use rheum_engine::world::commands::{Answer, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Possible {
    Anything,
    /// A literal or a name, written in place.
    Written(Value),
    /// The present value of a constant, which the author may change for another of its kind.
    Constant(Value),
    Truth,
    Any(Kind),
    AnyOrNothing(Kind),
    /// One of this thing's states.
    StateOf(Name),
}

/// What the local `me` holds in the routine that is being compiled.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Me {
    /// The routine has no `me`, or has it as an ordinary local, or assigns to it.
    #[default]
    Anything,
    /// `me` is some thing, as in a verb's stock reply or a costume's cue.
    AnyThing,
    /// `me` is the thing whose handler this is.
    Owner,
}

fn assigns_to_me(block: &Block) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Assign(target, ..) => target.word.as_str() == ME,
        other => other.blocks().into_iter().any(assigns_to_me),
    })
}

/// The kind of a value other than a truth, a name or `nothing`.
pub(super) fn kind_of_value(value: &Value) -> Option<Kind> {
    match value {
        Value::Number(_) => Some(Kind::Number),
        Value::Text(_) => Some(Kind::Text),
        Value::Point(_) => Some(Kind::Point),
        Value::Colour(_) => Some(Kind::Colour),
        Value::List(_) => Some(Kind::List),
        Value::Map(_) => Some(Kind::Map),
        Value::Nothing | Value::Truth(_) | Value::Name(_) => None,
    }
}

impl Possible {
    pub(super) fn value(&self) -> Option<&Value> {
        if let Self::Written(value) | Self::Constant(value) = self { Some(value) } else { None }
    }
}

impl Compiler<'_, '_> {
    pub(super) fn me_in(&self, code: &Code) -> Me {
        // A `me` that the engine supplies is not spelled out where it is declared, and a line at
        // the console has no owner.
        let is_supplied = !code.owner.as_str().is_empty()
            && (code.parameters.first())
                .is_some_and(|it| it.as_str() == ME && self.sources.text(it.span) != ME);
        if !is_supplied || assigns_to_me(code.block) {
            return Me::Anything;
        }
        let owner = self.declared.program.things.get(&code.owner);
        let is_own =
            owner.is_some_and(|it| it.handlers.iter().any(|it| it.routine == code.routine));
        if is_own { Me::Owner } else { Me::AnyThing }
    }

    /// The one thing that `expression` is sure to be.
    pub(super) fn thing_meant(&self, expression: &Expression) -> Option<Name> {
        if let ExpressionKind::Name(name) = &expression.kind
            && self.body.me == Me::Owner
            && self.local(name) == Some(0)
        {
            return Some(self.body.owner.clone());
        }
        let name = self.possible(expression).value()?.as_name()?.clone();
        self.is_a(Kind::Thing, &name).then_some(name)
    }

    pub(super) fn possible(&self, expression: &Expression) -> Possible {
        match &expression.kind {
            ExpressionKind::Literal(value) => Possible::Written(value.clone()),
            ExpressionKind::Template(..) => Possible::Any(Kind::Text),
            ExpressionKind::List(_) => Possible::Any(Kind::List),
            ExpressionKind::Not(_) => Possible::Truth,
            ExpressionKind::Name(name) => self.possible_for_name(name),
            ExpressionKind::Call(word, _) if !self.is_a(Kind::Script, &word.name) => {
                self.possible_for_name(&word.name)
            }
            // A map is the empty list if all its values are `nothing`.
            ExpressionKind::Call(..) | ExpressionKind::Logic(..) | ExpressionKind::Map(_) => {
                Possible::Anything
            }
            ExpressionKind::Binary(operator, pair) => self.possible_result(*operator, &pair[0]),
            ExpressionKind::Query(invocation) => self.possible_answer(invocation),
        }
    }

    fn possible_for_name(&self, name: &Name) -> Possible {
        match self.local(name) {
            Some(0) if self.body.me != Me::Anything => return Possible::Any(Kind::Thing),
            Some(_) => return Possible::Anything,
            None => {}
        }
        if self.declared.values.contains_key(name) {
            let constant = self.declared.program.constants.get(name);
            return constant.cloned().map_or(Possible::Anything, Possible::Constant);
        }
        match (self.kind_of(name), name.as_str().parse::<Rgbi>()) {
            (Some(_), _) => Possible::Written(Value::Name(name.clone())),
            (None, Ok(colour)) => Possible::Written(Value::Colour(colour.rgb().into())),
            (None, Err(_)) => Possible::Anything,
        }
    }

    fn possible_result(&self, operator: Operator, left: &Expression) -> Possible {
        use Operator::{
            Add, AtLeast, AtMost, Divide, In, Is, Less, Modulo, More, Multiply, Point, Subtract,
        };
        match operator {
            Is | In | Less | AtMost | More | AtLeast => Possible::Truth,
            Multiply | Divide | Modulo => Possible::Any(Kind::Number),
            Point => Possible::Any(Kind::Point),
            Add | Subtract => match self.possible(left) {
                Possible::Constant(Value::Map(_)) => Possible::Anything,
                Possible::Any(kind) => Possible::Any(kind),
                left => {
                    left.value().and_then(kind_of_value).map_or(Possible::Anything, Possible::Any)
                }
            },
        }
    }

    fn possible_answer(&self, Invocation { command, arguments }: &Invocation) -> Possible {
        let Some(answer) = command.answer() else { return Possible::Anything };
        let thing = || self.thing_meant(arguments.first()?.as_ref()?);
        match (answer, answer.kind()) {
            (Answer::Truth, _) => Possible::Truth,
            (Answer::StateOf, _) => {
                thing().map_or(Possible::AnyOrNothing(Kind::State), Possible::StateOf)
            }
            (_, None | Some(Kind::Value)) => Possible::Anything,
            (_, Some(kind)) if answer.may_be_nothing() => Possible::AnyOrNothing(kind),
            (_, Some(kind)) => Possible::Any(kind),
        }
    }
}
