//! Shows pictures, plays music and runs adventure games exactly as a PC of 1984-1991 would.
//!
//! This crate is the `rheum` program. The cards and chips are in [`rheum_video`] and
//! [`rheum_audio`]. To get the same program with a video mode or sound device of your own, add it
//! to the [`Plugs`] and call [`run`]:
//!
//! ```no_run
//! # fn my_backend() -> &'static dyn rheum_video::Backend { rheum_video::BACKENDS[0] }
//! fn main() -> std::process::ExitCode {
//!     rheum::run(&rheum::Plugs::default().with_backend(my_backend()))
//! }
//! ```

mod bundled;
mod check;
mod cli;
mod dap;
mod files;
mod formatting;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod golden;
mod host;
mod loader;
mod lsp;
mod media;
mod preview;
mod project;
mod save_folder;
mod solve;
mod standalone;
mod terminal;
#[cfg(test)]
mod testing;
mod walk;
mod watch;
mod web_page;
mod workshop;

pub use cli::run;
pub use rheum_frontend::Plugs;
