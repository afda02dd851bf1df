//! Drawing a world into a frame. Drawing changes nothing in the world.

pub(crate) mod canvas;
pub(crate) mod draw;
mod speech;
