//! One costume, font or room, shown apart from the play of its game.
//!
//! ```text
//! Origin ─▶ Game ─▶ AssetPreview ─▶ PreviewDisplay (the card) ─▶ a window, a sheet or a GIF
//!    ▲                   │
//!    └── source edits ─ Menu
//! ```
//!
//! The engine does all the drawing, animating and running of cues, so this is what the game shows.

mod asset_id;
mod asset_preview;
mod costume;
mod display;
mod film;
mod font;
mod menu;
mod options;
mod origin;
mod room;
mod sheet;
mod tiles;

pub(crate) use asset_id::{AssetId, AssetKind};
pub(crate) use asset_preview::AssetPreview;
pub(crate) use costume::{CostumePreview, FACINGS};
pub(crate) use display::{DisplayOptions, PreviewDisplay};
pub(crate) use film::write_film;
pub(crate) use menu::{Effect, Menu};
pub(crate) use options::{PreviewOptions, SCALES_PERCENT};
pub(crate) use origin::{Opened, Origin};
pub(crate) use sheet::sheet_of;
