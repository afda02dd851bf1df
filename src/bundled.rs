//! The game folders that are built into the program.

/// Each file's path within its folder, and its bytes, in the order in which a folder is read.
type Bundle = &'static [(&'static str, &'static [u8])];

/// What `rheum new` writes.
pub(crate) static STARTER: Bundle = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

/// The files that `rheum new --lua` lays over [`STARTER`].
pub(crate) static STARTER_IN_LUA: Bundle = include!(concat!(env!("OUT_DIR"), "/starter-lua.rs"));

/// What `rheum` alone plays.
pub(crate) static DEMO: Bundle = include!(concat!(env!("OUT_DIR"), "/demo.rs"));
