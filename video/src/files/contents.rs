//! Where a film's frames lie in its file, and playing through them.

use std::ops::Range;

use super::error::Fault;
use super::{DecodeError, PictureFormat, flic, gif_film};
use crate::{FilmTime, Picture, Reel};

/// What a film's headers say. It is within the limits of a [`Reel`].
pub(crate) struct Contents {
    format: PictureFormat,
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) frames: Vec<Entry>,
    /// In all the frames, which is a measure of the work that they are to decode.
    pixels: u64,
}

pub(crate) struct Entry {
    bytes: Range<usize>,
    pub(crate) end: FilmTime,
}

impl Contents {
    pub(crate) fn is_film(file: &[u8]) -> bool {
        match PictureFormat::of(file) {
            Some(PictureFormat::Fli | PictureFormat::Flc) => true,
            Some(PictureFormat::Gif) => gif_film::has_second_frame(file),
            _ => false,
        }
    }

    pub(crate) fn of(file: &[u8]) -> Result<Self, DecodeError> {
        let (format, contents) = match PictureFormat::of(file) {
            Some(format @ (PictureFormat::Fli | PictureFormat::Flc)) => {
                (format, flic::contents(file, format))
            }
            Some(format @ PictureFormat::Gif) => (format, gif_film::contents(file)),
            _ => return Err(DecodeError::NotAFilm),
        };
        contents.map_err(|fault| fault.in_format(format))
    }

    /// With no frames yet.
    pub(super) fn new(format: PictureFormat, width: usize, height: usize) -> Result<Self, Fault> {
        check_size(width, height)?;
        Picture::check_size(width, height)?;
        Ok(Self { format, width, height, frames: Vec::new(), pixels: 0 })
    }

    /// Adds a frame, whose own `size` may differ from the film's.
    pub(super) fn add(
        &mut self,
        bytes: Range<usize>,
        length: FilmTime,
        size: (usize, usize),
    ) -> Result<(), Fault> {
        check_size(size.0, size.1)?;
        let end = self.length() + length;
        self.frames.push(Entry { bytes, end });
        self.pixels += (size.0 * size.1).max(self.width * self.height) as u64;
        let seconds = |time: FilmTime| time.centiseconds() / 100;
        Err(Fault::OverLimit(if self.frames.len() > Reel::MAX_FRAMES {
            format!("{} frames", Reel::MAX_FRAMES)
        } else if self.pixels > Reel::MAX_PIXELS {
            format!("{} megapixels in all its frames", Reel::MAX_PIXELS / 1_000_000)
        } else if length > Reel::MAX_FRAME_LENGTH {
            format!("{} seconds for one frame", seconds(Reel::MAX_FRAME_LENGTH))
        } else if end > Reel::MAX_LENGTH {
            format!("{} hours", seconds(Reel::MAX_LENGTH) / 3600)
        } else {
            return Ok(());
        }))
    }

    pub(crate) fn length(&self) -> FilmTime {
        self.frames.last().map_or(FilmTime::ZERO, |entry| entry.end)
    }
}

fn check_size(width: usize, height: usize) -> Result<(), Fault> {
    if width.max(height) > Reel::MAX_SIDE {
        let limit = format!("{} pixels a side: it is {width}x{height}", Reel::MAX_SIDE);
        return Err(Fault::OverLimit(limit));
    }
    Ok(())
}

#[derive(Clone)]
enum Canvas {
    Flic(flic::Canvas),
    Gif(gif_film::Canvas),
}

/// What the frames so far have drawn.
#[derive(Clone)]
pub(crate) struct Stream {
    canvas: Canvas,
    frames_drawn: usize,
}

impl Stream {
    pub(crate) fn new(&Contents { format, width, height, .. }: &Contents) -> Self {
        let canvas = match format {
            PictureFormat::Gif => Canvas::Gif(gif_film::Canvas::new(width, height)),
            _ => Canvas::Flic(flic::Canvas::new(width, height)),
        };
        Self { canvas, frames_drawn: 0 }
    }

    pub(crate) fn read(
        &mut self,
        contents: &Contents,
        file: &[u8],
        frame: usize,
    ) -> Result<Picture, DecodeError> {
        if frame >= contents.frames.len() {
            return Err(DecodeError::NoSuchFrame { frame, last: contents.frames.len() - 1 });
        }
        if frame + 1 < self.frames_drawn {
            *self = Self::new(contents);
        }
        for number in self.frames_drawn..=frame {
            let bytes = file.get(contents.frames[number].bytes.clone()).unwrap_or_default();
            let drawn = match &mut self.canvas {
                Canvas::Flic(canvas) => canvas.draw(bytes),
                Canvas::Gif(canvas) => canvas.draw(file, bytes),
            };
            if let Err(fault) = drawn {
                // Half a frame is no ground for the next.
                *self = Self::new(contents);
                return Err(fault.in_frame(number).in_format(contents.format));
            }
        }
        self.frames_drawn = frame + 1;
        Ok(match &self.canvas {
            Canvas::Flic(canvas) => canvas.picture(),
            Canvas::Gif(canvas) => canvas.picture(),
        }?)
    }
}
