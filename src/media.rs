//! The pictures and music that users bring, and the files that are made of them.

pub(crate) mod export;
pub(crate) mod input;
