//! What only the program does with pictures and music: lists of files to view, and the sheets, pages
//! and recordings that compare them.

mod flac;
mod gif_recorder;
mod lineup;
mod page;
mod playlist;
mod save;
mod sheet;
mod spectrogram;
mod watched_files;

pub(crate) use gif_recorder::GifRecorder;
pub(crate) use lineup::{Cell, Lineup};
pub(crate) use page::{PAGE_STYLE, Page, PictureSection, Recording, TuneSection, data_uri};
pub(crate) use playlist::{MediaFiles, Playlist};
pub(crate) use save::load_save;
pub(crate) use sheet::contact_sheet;
pub(crate) use watched_files::WatchedFiles;
