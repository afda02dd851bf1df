//! The sets of values that the analysis keeps in place of single ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::check::subject::Subject;
use rheum_engine::game::{Colour, Name, Operator, Point, Value};

/// The most points that are made from known numbers and kept apart. More become `AnyPoint`.
const MAX_POINTS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::check) enum Datum {
    Nothing,
    Name(Name),
    /// A thing that the player has had to get to, for this code to run.
    Met(Name),
    /// A text or part of one, and where it is written.
    Words(Arc<str>, Subject),
    /// A name's label, as a text or part of one.
    Label(Name),
    /// A number within a text.
    Digits,
    Colour(Colour),
    Number(i32),
    AnyNumber,
    Point(Point),
    AnyPoint,
}

/// The values that a stack slot, a local or a variable may hold. A list counts as its items, and a
/// truth is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::check) struct Values(BTreeSet<Datum>);

impl FromIterator<Datum> for Values {
    fn from_iter<I: IntoIterator<Item = Datum>>(data: I) -> Self {
        Self(data.into_iter().collect())
    }
}

impl From<Datum> for Values {
    fn from(datum: Datum) -> Self {
        Self([datum].into())
    }
}

impl Values {
    pub(super) const NONE: &'static Self = &Self(BTreeSet::new());

    pub(super) fn of(value: &Value, written_at: &Subject) -> Self {
        match value {
            Value::Nothing => Datum::Nothing.into(),
            Value::Truth(_) => Self::default(),
            &Value::Number(number) => Datum::Number(number).into(),
            Value::Text(text) => Datum::Words(text.clone(), written_at.clone()).into(),
            Value::Name(name) => Datum::Name(name.clone()).into(),
            &Value::Point(point) => Datum::Point(point).into(),
            &Value::Colour(colour) => Datum::Colour(colour).into(),
            Value::List(_) | Value::Map(_) => {
                value.parts().iter().flat_map(|it| Self::of(it, written_at).0).collect()
            }
        }
    }

    pub(super) fn of_names<'a>(
        names: impl IntoIterator<Item = &'a Name>,
        datum: fn(Name) -> Datum,
    ) -> Self {
        names.into_iter().cloned().map(datum).collect()
    }

    pub(super) fn union<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        all.into_iter().flat_map(Self::data).cloned().collect()
    }

    pub(super) fn add(&mut self, more: &Self) {
        self.0.extend(more.data().cloned());
    }

    pub(in crate::check) fn data(&self) -> impl Iterator<Item = &Datum> {
        self.0.iter()
    }

    pub(in crate::check) fn names(&self) -> impl Iterator<Item = &Name> {
        self.data().filter_map(|datum| match datum {
            Datum::Name(name) | Datum::Met(name) => Some(name),
            _ => None,
        })
    }

    pub(in crate::check) fn colours(&self) -> impl Iterator<Item = Colour> {
        self.data()
            .filter_map(|it| if let Datum::Colour(colour) = *it { Some(colour) } else { None })
    }

    pub(in crate::check) fn has(&self, name: &Name) -> bool {
        [Datum::Name, Datum::Met].iter().any(|datum| self.0.contains(&datum(name.clone())))
    }

    /// Whether there is only one possible value.
    pub(in crate::check) fn is_certain(&self) -> bool {
        self.0.len() == 1
    }

    pub(in crate::check) fn may_be_absent(&self) -> bool {
        self.0.contains(&Datum::Nothing)
    }

    /// What the values become when they are put between the braces of a text.
    pub(super) fn in_words(&self) -> Self {
        let shown = |datum: &Datum| match datum {
            Datum::Name(name) | Datum::Met(name) => Some(Datum::Label(name.clone())),
            Datum::Number(_) | Datum::AnyNumber | Datum::Point(_) | Datum::AnyPoint => {
                Some(Datum::Digits)
            }
            Datum::Words(..) | Datum::Label(_) | Datum::Digits => Some(datum.clone()),
            Datum::Nothing | Datum::Colour(_) => None,
        };
        self.data().filter_map(shown).collect()
    }

    pub(super) fn apply(&self, operator: Operator, right: &Self) -> Self {
        // Sums are not worked out, or a counter would give new values for ever.
        let changed = |datum: &Datum| match datum {
            Datum::Number(_) => Datum::AnyNumber,
            Datum::Point(_) => Datum::AnyPoint,
            other => other.clone(),
        };
        match operator {
            Operator::Add => self.data().chain(right.data()).map(changed).collect(),
            Operator::Subtract => self.data().map(changed).collect(),
            Operator::Multiply | Operator::Divide | Operator::Modulo => Datum::AnyNumber.into(),
            Operator::Point if self.0.len() * right.0.len() > MAX_POINTS => Datum::AnyPoint.into(),
            Operator::Point => {
                let point = |x: &Datum, y: &Datum| match (x, y) {
                    (&Datum::Number(x), &Datum::Number(y)) => Datum::Point([x, y].into()),
                    _ => Datum::AnyPoint,
                };
                self.data().flat_map(|x| right.data().map(move |y| point(x, y))).collect()
            }
            Operator::Is
            | Operator::In
            | Operator::Less
            | Operator::AtMost
            | Operator::More
            | Operator::AtLeast => Self::default(),
        }
    }
}
