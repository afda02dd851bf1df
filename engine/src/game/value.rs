//! What a variable can hold, and the operators on it.

use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rheum_video::Rgb;

use super::{Name, Point};

/// Red, green and blue, each from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// Reads the six hexadecimal digits that follow a `#`.
    pub fn from_digits(digits: &str) -> Option<Self> {
        let is_plain = digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        Some(Rgb::from_hex(u32::from_str_radix(digits, 16).ok().filter(|_| is_plain)?).into())
    }
}

impl From<Colour> for Rgb {
    fn from(colour: Colour) -> Self {
        Self(colour.0)
    }
}

impl From<Rgb> for Colour {
    fn from(colour: Rgb) -> Self {
        Self(colour.0)
    }
}

/// What a variable holds, or an expression gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(from = "super::stored::Value", into = "super::stored::Value")]
pub enum Value {
    /// No value, which counts as false.
    #[default]
    Nothing,
    /// True or false.
    Truth(bool),
    /// A whole number. Durations are numbers of ticks.
    Number(i32),
    /// A string.
    Text(Arc<str>),
    /// The name of anything that the game declares.
    Name(Name),
    /// A pixel, or an offset.
    Point(Point),
    /// A colour.
    Colour(Colour),
    /// Values in order. A list is never changed, so copies share it.
    List(Arc<[Value]>),
}

impl Value {
    pub(crate) const MAX_TEXT_BYTES: usize = 10_000;
    /// The most items in a list, counting those of lists within it.
    pub(crate) const MAX_LIST_ITEMS: usize = 10_000;
    pub(crate) const MAX_LIST_DEPTH: usize = 8;

    /// A text value, unless the string is too long for one.
    pub fn text(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= Self::MAX_TEXT_BYTES,
            "a text may have {} bytes",
            Self::MAX_TEXT_BYTES
        );
        Ok(Self::Text(text.into()))
    }

    /// A list value, unless it has too many items or nests too deep.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Result<Self> {
        let list = Self::List(items.into_iter().collect());
        let (items, depth) = list.extent();
        ensure!(items <= Self::MAX_LIST_ITEMS, "a list may have {} items", Self::MAX_LIST_ITEMS);
        ensure!(depth <= Self::MAX_LIST_DEPTH, "lists may nest {} deep", Self::MAX_LIST_DEPTH);
        Ok(list)
    }

    /// The number of items within a value, and the depth to which they nest.
    fn extent(&self) -> (usize, usize) {
        let Self::List(items) = self else { return (0, 0) };
        let add = |(count, depth), (inner, inner_depth): (usize, usize)| {
            (count + inner + 1, (inner_depth + 1).max(depth))
        };
        items.iter().map(Self::extent).fold((0, 1), add)
    }

    /// Whether a condition holds. Nothing, false, 0, and an empty text or list do not.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Nothing | Self::Truth(false) | Self::Number(0) => false,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            _ => true,
        }
    }

    /// The name, if the value is one.
    pub fn as_name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }
}

impl From<Option<&Name>> for Value {
    fn from(name: Option<&Name>) -> Self {
        name.cloned().map_or(Self::Nothing, Self::Name)
    }
}

/// Writes a value as it would be written in a script.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Truth(truth) => truth.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Name(name) => name.fmt(f),
            Self::Point(point) => point.fmt(f),
            Self::Colour(colour) => Rgb::from(*colour).fmt(f),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// A binary operator. The discriminants are part of the bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::FromRepr)]
#[repr(u8)]
pub enum Operator {
    /// Adds numbers or points, joins texts or lists, or appends to a list.
    #[strum(to_string = "+")]
    Add = 0,
    /// Subtracts numbers or points, or removes items from a list.
    #[strum(to_string = "-")]
    Subtract = 1,
    /// Multiplies numbers.
    #[strum(to_string = "*")]
    Multiply = 2,
    /// Divides numbers so that the remainder is never negative.
    #[strum(to_string = "/")]
    Divide = 3,
    /// The remainder of `Divide`.
    #[strum(to_string = "mod")]
    Modulo = 4,
    /// Whether any two values are equal.
    #[strum(to_string = "is")]
    Is = 5,
    /// Whether the left number is less than the right.
    #[strum(to_string = "<")]
    Less = 6,
    /// Whether the left number is no more than the right.
    #[strum(to_string = "<=")]
    AtMost = 7,
    /// Whether the left number is more than the right.
    #[strum(to_string = ">")]
    More = 8,
    /// Whether the left number is no less than the right.
    #[strum(to_string = ">=")]
    AtLeast = 9,
    /// Whether a value is an item of a list.
    #[strum(to_string = "in")]
    In = 10,
    /// Makes a point of two numbers.
    #[strum(to_string = ",")]
    Point = 11,
}

impl Operator {
    /// Works out `left OPERATOR right`. Fails on values of the wrong kind, overflow or division by
    /// 0.
    pub fn apply(self, left: &Value, right: &Value) -> Result<Value> {
        use Value::{List, Number, Text, Truth};
        Ok(match (self, left, right) {
            (Self::Is, ..) => Truth(left == right),
            (Self::In, _, List(items)) => Truth(items.contains(left)),
            (Self::Add, List(items), List(more)) => {
                Value::list(items.iter().chain(more.iter()).cloned())?
            }
            (Self::Add, List(items), _) => Value::list(items.iter().chain([right]).cloned())?,
            (Self::Subtract, List(items), List(less)) => {
                List(items.iter().filter(|it| !less.contains(it)).cloned().collect())
            }
            (Self::Subtract, List(items), _) => {
                List(items.iter().filter(|&it| it != right).cloned().collect())
            }
            (Self::Add, Text(start), Text(end)) => Value::text(&format!("{start}{end}"))?,
            (Self::Add, &Value::Point(a), &Value::Point(b)) => {
                Value::Point([a.x + b.x, a.y + b.y].into())
            }
            (Self::Subtract, &Value::Point(a), &Value::Point(b)) => {
                Value::Point([a.x - b.x, a.y - b.y].into())
            }
            (_, &Number(a), &Number(b)) if self != Self::In => self.on_numbers(a, b)?,
            _ => bail!("`{self}` cannot be used on {left} and {right}"),
        })
    }

    fn on_numbers(self, a: i32, b: i32) -> Result<Value> {
        let number = match self {
            Self::Divide | Self::Modulo if b == 0 => bail!("{a} cannot be divided by 0"),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div_euclid(b),
            Self::Modulo => a.checked_rem_euclid(b),
            Self::Point => return Ok(Value::Point([a, b].into())),
            Self::Less => return Ok(Value::Truth(a < b)),
            Self::AtMost => return Ok(Value::Truth(a <= b)),
            Self::More => return Ok(Value::Truth(a > b)),
            Self::AtLeast => return Ok(Value::Truth(a >= b)),
            Self::Is | Self::In => return Ok(Value::Truth(a == b)),
        };
        number.map(Value::Number).with_context(|| format!("{a} {self} {b} is too large a number"))
    }
}
