//! Turning what the cards and chips give into files for people.

mod animation;
mod canvas;
mod display_style;
mod flac;
mod gif_recorder;
mod lineup;
mod listing;
mod page;
mod sheet;
mod spectrogram;
mod wav;

pub(crate) use animation::write_gif;
pub(crate) use canvas::RgbCanvas;
pub(crate) use display_style::DisplayStyle;
pub(crate) use gif_recorder::GifRecorder;
pub(crate) use lineup::{Cell, Lineup};
pub(crate) use listing::{Language, Listing, screen_listing};
pub(crate) use page::{PAGE_STYLE, Page, PictureSection, Recording, TuneSection, data_uri};
pub(crate) use sheet::contact_sheet;
pub(crate) use wav::{WavLength, write_raw_wav, write_wav};
