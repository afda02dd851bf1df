//! Turning what the cards and chips give into files for people.

mod animation;
mod canvas;
mod film;
mod finish;
mod flac;
mod page;
mod sheet;
mod spectrogram;
mod wav;

pub(crate) use animation::write_gif;
pub(crate) use canvas::Canvas;
pub(crate) use film::Film;
pub(crate) use finish::Finish;
pub(crate) use page::{PAGE_STYLE, Page, PictureSection, Recording, TuneSection, data_uri};
pub(crate) use sheet::contact_sheet;
pub(crate) use wav::{write_raw_wav, write_wav};
