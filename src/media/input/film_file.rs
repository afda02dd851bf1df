//! A film's file, from which either a still or the whole film may be wanted.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rheum_video::{DecodeError, Fit, Picture, Print, Reel};

pub(super) struct FilmFile {
    first: Picture,
    /// The film, or why it cannot be read. A GIF that is damaged after its first frame still serves
    /// as a picture.
    reel: Result<Reel, DecodeError>,
    /// The film as last fitted to the screen. Making this reads the whole film, so every mode
    /// shares it.
    print: Mutex<Option<Print>>,
}

impl FilmFile {
    pub(super) fn new(file: Vec<u8>) -> Result<Self> {
        Ok(Self { first: Picture::decode(&file)?, reel: Reel::new(file), print: Mutex::default() })
    }

    pub(super) fn reel(&self) -> Result<&Reel> {
        Ok(self.reel.as_ref().map_err(Clone::clone)?)
    }

    pub(super) fn still(&self, frame: usize) -> Result<Picture> {
        Ok(if frame == 0 { self.first.clone() } else { self.reel()?.reader().read(frame)? })
    }

    pub(super) fn print(&self, fit: Fit) -> Result<Print> {
        let mut kept = self.print.lock().unwrap_or_else(PoisonError::into_inner);
        let print = match kept.take().filter(|print| print.fit() == fit) {
            Some(print) => print,
            None => Print::new(self.reel()?, fit)?,
        };
        Ok(kept.insert(print).clone())
    }
}
