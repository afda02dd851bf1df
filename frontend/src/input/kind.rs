//! Telling pictures from tunes.

use std::path::Path;

use super::{Art, Music, MusicOptions};
use crate::files;

const PICTURE_EXTENSIONS: &str =
    "png gif bmp pcx iff lbm ilbm bbm jpg jpeg tga webp tif tiff fli flc ase aseprite bsv";
const TUNE_EXTENSIONS: &str =
    "mid midi rmi kar mus xmi wav voc flac ogg oga vgm vgz dro imf wlf trace";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediaKind {
    /// A picture, a film or a dump.
    Picture,
    Tune,
}

impl MediaKind {
    /// By its name alone, which is quick enough for a folder of thousands.
    pub fn of_name(path: &Path) -> Option<Self> {
        let extension = files::extension_of(path);
        let kinds = [(Self::Picture, PICTURE_EXTENSIONS), (Self::Tune, TUNE_EXTENSIONS)];
        kinds.into_iter().find(|it| it.1.split(' ').any(|it| it == extension)).map(|it| it.0)
    }

    /// By the bytes that it starts with, or else by its name.
    pub fn of_content(path: &Path, start: &[u8]) -> Option<Self> {
        if Art::recognises(start) || files::extension_of(path) == "bin" {
            return Some(Self::Picture);
        }
        // An error means that a format of music has claimed the file, of which this is only the start.
        match Music::from_bytes(path, start, MusicOptions::default()) {
            Ok(None) => Self::of_name(path),
            _ => Some(Self::Tune),
        }
    }
}
