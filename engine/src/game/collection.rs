//! Lists, maps and texts as rows of items, which are counted from 1. The items of a text are its
//! characters, and those of a map are its keys in their order.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::{Key, Value};

fn character(character: char) -> Value {
    Value::Text(character.to_string().into())
}

impl Value {
    pub(crate) fn count(&self) -> usize {
        match self {
            Self::List(items) => items.len(),
            Self::Map(entries) => entries.len(),
            Self::Text(text) => text.chars().count(),
            _ => 0,
        }
    }

    /// The item that has a number, or a map's value for a key. A key that is missing gives
    /// `nothing`.
    pub(crate) fn item(&self, key: &Self) -> Result<Self> {
        match (self, key) {
            (Self::List(items), Self::Number(number)) => Ok(items[self.index_of(*number)?].clone()),
            (Self::Text(text), Self::Number(number)) => {
                Ok(text.chars().nth(self.index_of(*number)?).map(character).unwrap_or_default())
            }
            (Self::Map(entries), Self::Number(number)) => {
                Ok(entries.keys().nth(self.index_of(*number)?).map(Self::from).unwrap_or_default())
            }
            _ => {
                let (entries, key) = self.keyed_by(key)?;
                Ok(entries.get(&key).cloned().unwrap_or_default())
            }
        }
    }

    /// A copy in which the item that `path` leads to, the outermost key first, is `value`.
    pub(crate) fn with_item(&self, path: &[Self], value: &Self) -> Result<Self> {
        let Some((key, inner)) = path.split_first() else { return Ok(value.clone()) };
        let value = || self.item(key)?.with_item(inner, value);
        match (self, key) {
            (Self::List(items), Self::Number(number)) => {
                let mut items = items.to_vec();
                items[self.index_of(*number)?] = value()?;
                Self::list(items)
            }
            (Self::Text(_), _) => bail!("the characters of a text cannot be set; join its slices"),
            _ => {
                let (entries, key) = self.keyed_by(key)?;
                let mut entries = entries.clone();
                entries.insert(key, value()?);
                Self::of_entries(entries).within_limits()
            }
        }
    }

    /// The items from `first` to `last`, or as many of those as there are.
    pub(crate) fn slice(&self, first: i32, last: i32) -> Self {
        let [skipped, taken] = [first.saturating_sub(1), last].map(|it| it.max(0) as usize);
        match self {
            Self::Text(text) => {
                Self::Text(text.chars().take(taken).skip(skipped).collect::<String>().into())
            }
            Self::Map(entries) => {
                Self::List(entries.keys().take(taken).skip(skipped).map(Self::from).collect())
            }
            _ => Self::List(self.parts().into_iter().take(taken).skip(skipped).collect()),
        }
    }

    /// The number of the first item that is `sought`, or of the character at which it starts.
    pub(crate) fn number_of(&self, sought: &Self) -> Option<usize> {
        let index = match (self, sought) {
            (Self::List(items), _) => items.iter().position(|it| it == sought),
            (Self::Map(entries), _) => entries.keys().position(|it| Self::from(it) == *sought),
            (Self::Text(text), Self::Text(part)) => {
                text.find(&**part).map(|at| text[..at].chars().count())
            }
            _ => None,
        };
        index.map(|index| index + 1)
    }

    fn index_of(&self, number: i32) -> Result<usize> {
        let (count, index) = (self.count(), usize::try_from(i64::from(number) - 1).ok());
        let kind = match self {
            Self::Text(_) => "text",
            Self::Map(_) => "map",
            _ => "list",
        };
        let missing = || format!("a {kind} of {count} has no item {number}");
        index.filter(|&index| index < count).with_context(missing)
    }

    fn keyed_by(&self, key: &Self) -> Result<(&BTreeMap<Key, Self>, Key)> {
        static EMPTY: BTreeMap<Key, Value> = BTreeMap::new();
        let entries = match self {
            Self::Map(entries) => entries,
            Self::List(items) if items.is_empty() => &EMPTY,
            Self::List(_) | Self::Text(_) => bail!("`item` needs a number, and {key} is not"),
            _ => bail!("`item` needs a list, a map or a text, and {self} is not"),
        };
        Ok((entries, Key::required(key)?))
    }
}
