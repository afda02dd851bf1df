//! Turning what the cards and chips give into files.

mod animation;
mod canvas;
mod display_style;
mod listing;
pub mod png_mark;
mod wav;

pub use animation::write_gif;
pub use canvas::{PANEL, RgbCanvas, text_scale};
pub use display_style::DisplayStyle;
pub use listing::{Language, Listing, screen_listing};
pub use wav::{WavLength, write_raw_wav, write_wav};
