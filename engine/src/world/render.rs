//! Drawing a world into a frame. Drawing changes nothing in the world.

pub(crate) mod canvas;
mod captions;
pub(crate) mod draw;
mod hints;
mod panels;
mod room;
mod speech;
