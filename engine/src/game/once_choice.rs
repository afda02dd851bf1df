//! What tells a choice that can be made only once from the others.

use std::collections::BTreeSet;

use super::{Name, Value};
use crate::container::digest;

#[derive(Clone, Debug)]
pub(crate) struct OnceChoice {
    /// The id under which the story remembers that the choice has been made.
    pub(crate) id: Name,
    /// The declaration that holds the choice. In Lua, its dialogue's `id` or else its file.
    pub(crate) owner: String,
    pub(crate) words: String,
    /// Whether Lua joins more to the words, and so to the id.
    pub(crate) is_joined: bool,
    /// A digest of the choice's code, unless it is only spoken.
    pub(crate) body: Option<String>,
}

impl OnceChoice {
    /// The id of a choice in a `for` loop, for one item of the loop.
    pub(crate) fn id_for_item(id: &Name, item: &Value) -> Name {
        format!("{id}#{}", &digest(item.to_string())[..8]).as_str().into()
    }

    /// Whether the choice has been made, for any item if it is in a loop.
    pub(crate) fn is_among(&self, spent: &BTreeSet<Name>) -> bool {
        spent.range(self.id.clone()..).next().is_some_and(|id| Self::is_id_of(id, &self.id))
    }

    /// Whether `id` is that of `choice` itself, or of it for some item.
    pub(crate) fn is_id_of(id: &Name, choice: &Name) -> bool {
        id.as_str()
            .strip_prefix(choice.as_str())
            .is_some_and(|it| it.is_empty() || it.starts_with('#'))
    }
}
