//! What a variable can hold, and the operators on it.

use std::collections::BTreeMap;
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
    /// Values by their keys. There is at least one, since the empty list serves as the empty map.
    Map(Arc<BTreeMap<Key, Value>>),
}

/// What a map holds a value under.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// The name of anything that the game declares.
    Name(Name),
    /// A string.
    Text(Arc<str>),
}

impl Key {
    /// The key that a value is, if it is a name or a text.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Name(name) => Some(Self::Name(name.clone())),
            Value::Text(text) => Some(Self::Text(text.clone())),
            _ => None,
        }
    }

    /// As [`Self::of`], where any other value is an error.
    pub fn required(value: &Value) -> Result<Self> {
        Self::of(value)
            .with_context(|| format!("a map's key is a name or a text, and {value} is not"))
    }
}

impl From<&Key> for Value {
    fn from(key: &Key) -> Self {
        match key {
            Key::Name(name) => Self::Name(name.clone()),
            Key::Text(text) => Self::Text(text.clone()),
        }
    }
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
        Self::List(items.into_iter().collect()).within_limits()
    }

    /// A map of keys and values, with the limits of a list. Of two values for a key the later counts,
    /// and a key whose value is `nothing` is left out.
    pub fn map(entries: impl IntoIterator<Item = (Self, Self)>) -> Result<Self> {
        let keyed = |(key, value): (Self, Self)| Ok((Key::required(&key)?, value));
        Self::of_entries(entries.into_iter().map(keyed).collect::<Result<_>>()?).within_limits()
    }

    /// The map whose [parts](Self::parts) these are.
    pub(crate) fn map_of_parts(parts: &[Self]) -> Result<Self> {
        Self::map(parts.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())))
    }

    pub(super) fn of_entries(mut entries: BTreeMap<Key, Self>) -> Self {
        entries.retain(|_, value| *value != Self::Nothing);
        if entries.is_empty() { Self::List([].into()) } else { Self::Map(entries.into()) }
    }

    pub(super) fn within_limits(self) -> Result<Self> {
        let kind = if matches!(self, Self::Map(_)) { "map" } else { "list" };
        let (items, depth) = self.extent();
        ensure!(items <= Self::MAX_LIST_ITEMS, "a {kind} may have {} items", Self::MAX_LIST_ITEMS);
        ensure!(depth <= Self::MAX_LIST_DEPTH, "{kind}s may nest {} deep", Self::MAX_LIST_DEPTH);
        Ok(self)
    }

    /// The number of items within a value, and the depth to which they nest.
    fn extent(&self) -> (usize, usize) {
        let add = |(count, depth), (inner, inner_depth): (usize, usize)| {
            (count + inner + 1, (inner_depth + 1).max(depth))
        };
        match self {
            Self::List(items) => items.iter().map(Self::extent).fold((0, 1), add),
            Self::Map(entries) => entries.values().map(Self::extent).fold((0, 1), add),
            _ => (0, 0),
        }
    }

    /// The values that are directly within this one: a list's items, or a map's keys and values.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::List(items) => items.to_vec(),
            Self::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key.into(), value.clone()]).collect()
            }
            _ => Vec::new(),
        }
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
            Self::Map(entries) => {
                let entry = |(key, value)| format!("{}: {value}", Self::from(key));
                write!(f, "[{}]", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// A binary operator. The discriminants are part of the bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::FromRepr)]
#[repr(u8)]
pub enum Operator {
    /// Adds numbers or points, joins texts, lists or maps, or appends to a list.
    #[strum(to_string = "+")]
    Add = 0,
    /// Subtracts numbers or points, or removes items from a list or keys from a map.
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
    /// Whether a value is an item of a list, a key of a map or a part of a text.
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
        use Value::{List, Map, Number, Text, Truth};
        Ok(match (self, left, right) {
            (Self::Is, ..) => Truth(left == right),
            (Self::In, _, List(items)) => Truth(items.contains(left)),
            (Self::In, _, Map(entries)) => {
                Truth(Key::of(left).is_some_and(|key| entries.contains_key(&key)))
            }
            (Self::In, Text(part), Text(text)) => Truth(text.contains(&**part)),
            (Self::Add, Map(entries), Map(more)) => {
                let all = entries.iter().chain(more.iter());
                Value::map(all.map(|(key, value)| (key.into(), value.clone())))?
            }
            (Self::Add, Map(_), List(none)) if none.is_empty() => left.clone(),
            (Self::Subtract, Map(entries), _) => {
                let keys = if let List(keys) = right { keys } else { std::slice::from_ref(right) };
                let mut entries = BTreeMap::clone(entries);
                for key in keys.iter().filter_map(Key::of) {
                    entries.remove(&key);
                }
                Value::of_entries(entries)
            }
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
