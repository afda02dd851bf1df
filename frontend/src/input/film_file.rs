//! A film's file, from which either a still or the whole film may be wanted.

use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Result, anyhow};
use rheum_video::{DecodeError, FilmTime, Fit, GifFilmWriter, Picture, Print, Reel, Rgb};

enum Frames {
    /// The first frame, and the film or why it cannot be read. A GIF that is damaged after its first
    /// frame still serves as a picture.
    Coded(Picture, Result<Reel, DecodeError>),
    /// An Aseprite file's frames, which are made into a film only if they are to be played.
    Drawn(Vec<(Picture, FilmTime)>, OnceLock<Result<Reel, String>>),
}

pub(super) struct FilmFile {
    frames: Frames,
    /// The film as last fitted to the screen. Making this reads the whole film, so every mode
    /// shares it.
    print: Mutex<Option<Print>>,
}

impl FilmFile {
    pub(super) fn new(file: Vec<u8>) -> Result<Self> {
        let frames = Frames::Coded(Picture::decode(&file)?, Reel::new(file));
        Ok(Self { frames, print: Mutex::default() })
    }

    pub(super) fn of_frames(frames: Vec<(Picture, FilmTime)>) -> Self {
        Self { frames: Frames::Drawn(frames, OnceLock::new()), print: Mutex::default() }
    }

    pub(super) fn reel(&self) -> Result<&Reel> {
        match &self.frames {
            Frames::Coded(_, reel) => Ok(reel.as_ref().map_err(Clone::clone)?),
            Frames::Drawn(frames, reel) => {
                let reel = reel.get_or_init(|| reel_of(frames).map_err(|it| it.to_string()));
                reel.as_ref().map_err(|cause| anyhow!("it cannot be played as a film: {cause}"))
            }
        }
    }

    pub(super) fn frame_count(&self) -> usize {
        match &self.frames {
            Frames::Coded(_, reel) => reel.as_ref().map_or(1, Reel::frame_count),
            Frames::Drawn(frames, _) => frames.len(),
        }
    }

    /// Whether the frames are an artist's own, each of which is a picture in its own right. Those of
    /// any other film are shown as they are when it plays, in the usual frame.
    pub(super) fn is_drawing(&self) -> bool {
        matches!(self.frames, Frames::Drawn(..))
    }

    pub(super) fn still(&self, frame: usize) -> Result<Picture> {
        Ok(match &self.frames {
            Frames::Coded(first, _) if frame == 0 => first.clone(),
            Frames::Coded(..) => self.reel()?.reader().read(frame)?,
            Frames::Drawn(frames, _) => {
                let missing = DecodeError::NoSuchFrame { frame, last: frames.len() - 1 };
                frames.get(frame).ok_or(missing)?.0.clone()
            }
        })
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

/// The frames on black, as a GIF film.
fn reel_of(frames: &[(Picture, FilmTime)]) -> Result<Reel> {
    let mut writer = GifFilmWriter::new(Vec::new());
    for (frame, length) in frames {
        let opacities = frame.alpha().into_iter().flatten().chain(std::iter::repeat(&u8::MAX));
        let on_black = |(colour, &opacity): (Rgb, &u8)| {
            Rgb(colour.0.map(|level| (u16::from(level) * u16::from(opacity) / 255) as u8))
        };
        let colours = frame.colours().zip(opacities).map(on_black).collect();
        writer.push(&Picture::true_colour(frame.width(), frame.height(), colours)?, *length)?;
    }
    Ok(Reel::new(writer.finish()?)?)
}
