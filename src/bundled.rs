//! The game folders and the tune that are built into the program.

use anyhow::Result;
use rheum_audio::Score;
use rheum_frontend::input::Music;

/// Each file's path within its folder, and its bytes, in the order in which a folder is read.
type Bundle = &'static [(&'static str, &'static [u8])];

/// What `rheum new` writes.
pub(crate) static STARTER: Bundle = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

/// The files that `rheum new --lua` lays over [`STARTER`].
pub(crate) static STARTER_IN_LUA: Bundle = include!(concat!(env!("OUT_DIR"), "/starter-lua.rs"));

/// What `rheum` alone plays.
pub(crate) static DEMO: Bundle = include!(concat!(env!("OUT_DIR"), "/demo.rs"));

/// The tune that goes with the test card.
pub(crate) fn test_tune() -> Result<Music> {
    Ok(Music::of_score("test card tune", Score::read(include_bytes!("../assets/test-card.mid"))?))
}
