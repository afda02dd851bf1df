//! The simulation: the story, and all that moves, speaks or sounds as the ticks go by.

pub(crate) mod animation;
pub(crate) mod camera;
pub(crate) mod captions;
pub(crate) mod figure;
pub(crate) mod film;
mod following;
pub(crate) mod light;
pub(crate) mod mix;
pub(crate) mod music;
pub(crate) mod playing;
mod regions;
pub(crate) mod rooms;
pub(crate) mod sound;
pub(crate) mod speech;
pub(crate) mod story;
pub(crate) mod things;
pub(crate) mod tween;
pub(crate) mod walking;
pub(crate) mod wipe;
