//! The pictures, music and saves that users bring, and those that are built in.

mod art;
mod exhibit;
mod footage;
mod music;
mod originals;
mod save;
mod test_card;

pub(crate) use art::{Art, Look, Motion, palette_path};
pub(crate) use exhibit::{Exhibit, choices_of};
pub(crate) use music::Music;
pub(crate) use originals::Originals;
pub(crate) use save::load_save;
