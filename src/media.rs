//! The pictures and music that users bring (`input`), and the files that are made of them
//! (`export`).

pub(crate) mod dots;
pub(crate) mod export;
pub(crate) mod input;
