//! The pictures, music and saves that users bring, and those that are built in.

mod art;
mod display;
mod dump;
mod film_file;
mod key;
mod kind;
mod music;
mod palette;
mod playlist;
mod save;
mod stills;
mod test_card;
mod watched_files;

pub(crate) use art::{Art, Look, Motion};
pub(crate) use display::{ArtDisplay, describe_conversion};
pub(crate) use dump::{
    cga_colours_in, cga_levels, files_beside, palette_path, path_beside, plane_paths,
};
pub(crate) use key::Key;
pub(crate) use kind::MediaKind;
pub(crate) use music::{Music, MusicOptions};
pub(crate) use palette::read_palette;
pub(crate) use playlist::{MediaFiles, Playlist};
pub(crate) use save::load_save;
pub(crate) use stills::Stills;
pub(crate) use watched_files::WatchedFiles;
