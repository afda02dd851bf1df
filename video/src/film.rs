//! Films: FLI, FLC and animated GIF.
//!
//! ```text
//! bytes ─▶ Reel: size and timing ─▶ ReelReader ─▶ Picture
//!            └─▶ Print: fitted, with its colours chosen ─▶ Projector ─▶ Frame
//! ```

mod census;
mod print;
mod projector;
mod reel;
mod time;

pub use print::Print;
pub use projector::Projector;
pub use reel::{Reel, ReelReader};
pub use time::FilmTime;
