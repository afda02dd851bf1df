//! What tells a choice that can be made only once from the others.

use super::Name;

#[derive(Clone, Debug)]
pub(crate) struct OnceChoice {
    /// Under which the story remembers that it is spent.
    pub id: Name,
    /// The declaration that holds it. In Lua, its dialogue's `id` or else its file.
    pub owner: String,
    pub words: String,
    /// Whether Lua joins more to the words, and so to the id.
    pub(crate) is_joined: bool,
    /// A digest of what it does, unless it is only spoken.
    pub body: Option<String>,
}
