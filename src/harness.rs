//! Turning what the cards and chips give into files for people.

mod animation;
mod canvas;
mod finish;
mod page;
mod sheet;
mod spectrogram;
mod wav;

pub(crate) use animation::write_gif;
pub(crate) use canvas::Canvas;
pub(crate) use finish::Finish;
pub(crate) use page::{Page, PictureSection, Recording, TuneSection};
pub(crate) use sheet::contact_sheet;
pub(crate) use wav::{write_raw_wav, write_wav};
