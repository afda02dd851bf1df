//! The real machine: a window, its keys and gamepads, and the loudspeakers.

mod controls;
mod gallery;
mod keys;
mod loudspeakers;
mod overlay;
mod pit;
mod studio;
mod surface;
mod theatre;
mod viewer;
mod window;
mod workbench;

pub(crate) use gallery::Gallery;
pub(crate) use loudspeakers::{Loudspeakers, play_to_the_end};
pub(crate) use studio::Studio;
pub(crate) use theatre::Theatre;
pub(crate) use viewer::Viewer;
pub(crate) use window::Display;
pub(crate) use workbench::Workbench;
