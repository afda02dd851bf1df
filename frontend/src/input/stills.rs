//! Every frame of a picture file, a film or an Aseprite file.

use std::path::Path;

use anyhow::{Result, ensure};
use rheum_engine::game::{AsepriteFile, AsepriteTag};
use rheum_video::{Bsave, Picture, Reel};

use super::Key;
use super::dump::{self, Memory};
use crate::files::{self, InFile};

/// The most pixels in all the frames of a film, which are held at once.
const MAX_FILM_PIXELS: usize = 64_000_000;

pub struct Stills {
    /// At least one, and all of one size.
    pub frames: Vec<Picture>,
    pub tags: Vec<AsepriteTag>,
}

impl Stills {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        if dump::implied_mode(path, &bytes).is_some()
            && let Some(Memory::Picture(picture)) = dump::read(path, &bytes, None)?
        {
            return Ok(Self::of_picture(picture));
        }
        let is_memory = files::extension_of(path) == "bin" || Bsave::decode(&bytes).is_some();
        ensure!(
            !is_memory || dump::has_signature(&bytes),
            "{}: this is memory that does not name its mode; make a .pcx of it with `rheum convert`",
            path.display()
        );
        Self::decode(bytes).in_file(path)
    }

    fn of_picture(picture: Picture) -> Self {
        Self { frames: vec![picture], tags: Vec::new() }
    }

    fn decode(bytes: Vec<u8>) -> Result<Self> {
        if AsepriteFile::recognises(&bytes) {
            let AsepriteFile { frames, tags } = AsepriteFile::read(&bytes)?;
            let frames = frames.into_iter().map(|(picture, _)| picture).collect();
            return Ok(Self { frames, tags });
        }
        let first = Picture::decode(&bytes)?;
        if !Reel::recognises(&bytes) {
            return Ok(Self::of_picture(first));
        }
        let reel = Reel::new(bytes)?;
        ensure!(
            reel.frame_count().saturating_mul(first.width() * first.height()) <= MAX_FILM_PIXELS,
            "its frames may have {MAX_FILM_PIXELS} pixels in all"
        );
        let mut reader = reel.reader();
        let frames = (0..reel.frame_count()).map(|frame| reader.read(frame));
        Ok(Self { frames: frames.collect::<Result<_, _>>()?, tags: Vec::new() })
    }

    /// Makes every pixel that has the `key` clear, and says whether there were any.
    pub fn clear(&mut self, key: Key) -> Result<bool> {
        let mut is_found = false;
        for frame in &mut self.frames {
            let marks = key.marks(frame);
            is_found |= marks.contains(&true);
            let opacity = |(at, is_key)| match frame.alpha() {
                _ if is_key => 0,
                Some(alpha) => alpha[at],
                None => u8::MAX,
            };
            let alpha = marks.into_iter().enumerate().map(opacity).collect();
            *frame = frame.clone().with_alpha(alpha)?;
        }
        Ok(is_found)
    }

    /// Makes each partly clear pixel clear or opaque, whichever is nearer, and counts them.
    pub fn round_opacity(&mut self) -> Result<usize> {
        let mut count = 0;
        for frame in &mut self.frames {
            let Some(alpha) = frame.alpha() else { continue };
            count += alpha.iter().filter(|opacity| (1..u8::MAX).contains(opacity)).count();
            let rounded = alpha.iter().map(|&it| if it > u8::MAX / 2 { u8::MAX } else { 0 });
            *frame = frame.clone().with_alpha(rounded.collect())?;
        }
        Ok(count)
    }
}
