//! One costume, font or room, apart from the play of its game.
//!
//! ```text
//! Origin ─▶ Game ─▶ Stage ─▶ Lens: the real card ─▶ a window, a sheet or a GIF
//!    ▲                │
//!    └─ revisions ── Menu
//! ```
//!
//! The engine does all the drawing, animating and running of cues, so this is what the game shows.

mod costume;
mod film;
mod font;
mod lens;
mod menu;
mod origin;
mod room;
mod sheet;
mod stage;
mod subject;
mod tiles;

pub(crate) use costume::{CostumePreview, FACINGS};
pub(crate) use film::write_film;
pub(crate) use lens::{Lens, Rig};
pub(crate) use menu::{Effect, Menu};
pub(crate) use origin::{Opened, Origin};
pub(crate) use sheet::sheet_of;
pub(crate) use stage::{Choices, SCALES_PERCENT, Stage};
pub(crate) use subject::{Kind, Subject};
