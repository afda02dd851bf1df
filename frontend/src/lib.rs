//! What rheum's two front ends share: the program, and the pages for a browser.
//!
//! Both read flags, users' files and keys with this code, and make their outputs with it. So both give
//! the same bytes and the same messages. It is not for other programs, and may change in any release.

#![expect(missing_docs, reason = "an item is public only so that the front ends can reach it")]

pub mod controls;
pub mod convert;
pub mod dots;
pub mod export;
pub mod files;
pub mod flags;
pub mod input;
pub mod machines;
pub mod play;
mod plugs;
pub mod tape;

pub use plugs::{NO_SOUND, Plugs};
