//! The real machine: a window, its keys, and the loudspeakers.

mod jukebox;
mod keys;
mod surface;
mod viewer;
mod window;

pub(crate) use jukebox::{Jukebox, play_to_the_end};
pub(crate) use viewer::Viewer;
pub(crate) use window::Display;
