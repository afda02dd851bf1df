//! What tells a choice that can be made only once from the others.

use super::Name;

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
