//! A film that the user brings.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use rheum_video::{DecodeError, Fit, Picture, Print, Reel};

pub(super) struct Footage {
    first: Picture,
    /// A GIF that is damaged further on still serves as a picture.
    reel: Result<Reel, DecodeError>,
    /// Making it means reading the whole film, so every mode shares one.
    print: Mutex<Option<Print>>,
}

impl Footage {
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
