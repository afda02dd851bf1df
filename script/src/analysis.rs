//! What can be told of a game from its source, without playing it.

pub(crate) mod dependencies;
pub(crate) mod strings;
