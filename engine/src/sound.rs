//! Makes a sound device play what the world says is sounding.
//!
//! ```text
//! World ─▶ SoundTracker ─▶ SoundEvent ─▶ GameDriver ─▶ port writes
//! ```

mod event;
mod game_driver;
mod recording;
#[cfg(test)]
mod tests;
mod tracker;

pub use event::{Plan, SoundEvent, Start};
pub use game_driver::{GameDriver, SoundSetup};
pub use recording::SoundRecording;
pub use tracker::SoundTracker;
