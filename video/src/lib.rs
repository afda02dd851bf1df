//! The video hardware of the early PC.

mod colour;
mod cycle;
#[cfg(feature = "files")]
mod files;
mod picture;

pub use colour::Rgb;
pub use cycle::{ColourCycle, CycleDirection};
#[cfg(feature = "files")]
pub use files::DecodeError;
pub use picture::{Picture, PictureError, Pixels};
