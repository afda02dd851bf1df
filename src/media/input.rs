//! The pictures, music and saves that users bring, and those that are built in.

mod art;
mod display;
mod film_file;
mod music;
mod palette;
mod save;
mod test_card;
mod watched_files;

pub(crate) use art::{Art, Look, Motion, palette_path};
pub(crate) use display::{ArtDisplay, describe_conversion};
pub(crate) use music::Music;
pub(crate) use palette::read_palette;
pub(crate) use save::load_save;
pub(crate) use watched_files::WatchedFiles;
