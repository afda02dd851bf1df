//! The real machine: a window, its keys and gamepads, and the loudspeakers.

mod controls;
mod game_window;
mod keys;
mod loudspeakers;
mod overlay;
mod picture_window;
mod preview_window;
mod sound_channel;
mod surface;
mod viewer;
mod window;
mod workshop_overlay;

pub(crate) use game_window::GameWindow;
pub(crate) use loudspeakers::{Loudspeakers, play_to_the_end};
pub(crate) use picture_window::PictureWindow;
pub(crate) use preview_window::PreviewWindow;
pub(crate) use viewer::Viewer;
pub(crate) use window::Display;
pub(crate) use workshop_overlay::WorkshopOverlay;
