//! A film's file, its timing, and reading its frames in turn.

use std::fmt;
use std::sync::Arc;

use super::FilmTime;
use crate::files::{Contents, Stream};
use crate::{DecodeError, Picture};

/// A film: an FLI, FLC or GIF file, and the time of each frame. Clones share the file.
///
/// Frames are numbered from 0.
///
/// ```
/// use rheum_video::{GifWriter, Picture, Reel, Rgb};
///
/// let mut gif = GifWriter::new(Vec::new());
/// for colour in [Rgb::BLACK, Rgb::WHITE] {
///     gif.push(&Picture::true_colour(1, 1, vec![colour])?, 30)?;
/// }
/// let reel = Reel::new(gif.finish()?)?;
/// assert_eq!([29, 30, 60].map(|tick| reel.frame_at_tick(tick)), [Some(0), Some(1), None]);
/// assert_eq!(reel.reader().read(1)?.rgb_at(0, 0), Rgb::WHITE);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Reel {
    file: Arc<dyn AsRef<[u8]> + Send + Sync>,
    contents: Arc<Contents>,
}

impl Reel {
    /// The most pixels that a film may have along one side.
    pub const MAX_SIDE: usize = 4096;
    /// The most frames that a film may have.
    pub const MAX_FRAMES: usize = 65535;
    /// The most pixels that all the frames may have together. It admits the longest 320x200 film.
    pub const MAX_PIXELS: u64 = 4_200_000_000;
    /// The longest that a film may last: 4 hours.
    pub const MAX_LENGTH: FilmTime = FilmTime::from_milliseconds(4 * 3_600_000);
    /// The longest that one frame may last, which is the most that a GIF can say.
    pub const MAX_FRAME_LENGTH: FilmTime = FilmTime::from_milliseconds(655_350);

    /// Whether `file` starts as an FLI or FLC does, or is a GIF that has a second frame.
    pub fn recognises(file: &[u8]) -> bool {
        Contents::is_film(file)
    }

    /// Reads the headers of a file, such as an `Arc<[u8]>` or a `Vec<u8>`, and none of its pixels.
    /// A file that is cut short or over a limit is refused here; damaged pixels, when they are read.
    pub fn new(file: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, DecodeError> {
        let contents = Arc::new(Contents::of(file.as_ref())?);
        Ok(Self { file: Arc::new(file), contents })
    }

    /// The number of pixels across.
    pub fn width(&self) -> usize {
        self.contents.width
    }

    /// The number of pixels down.
    pub fn height(&self) -> usize {
        self.contents.height
    }

    /// At least 1. The ring frame, with which an FLI or FLC leads back to its first, is left out.
    pub fn frame_count(&self) -> usize {
        self.contents.frames.len()
    }

    /// How long one showing lasts, which is never zero.
    pub fn length(&self) -> FilmTime {
        self.contents.length()
    }

    /// When a frame comes on. For any number past the last, that is when the film ends.
    pub fn start_of(&self, frame: usize) -> FilmTime {
        let before = &self.contents.frames[..frame.min(self.frame_count())];
        before.last().map_or(FilmTime::ZERO, |entry| entry.end)
    }

    /// How long a frame shows; zero for any number past the last.
    pub fn length_of(&self, frame: usize) -> FilmTime {
        self.start_of(frame.saturating_add(1)) - self.start_of(frame)
    }

    /// The frame on show `tick` sixtieths of a second from the start; `None` once the film is over.
    pub fn frame_at_tick(&self, tick: u64) -> Option<usize> {
        Some(self.frames_over_by(FilmTime::at_tick(tick))).filter(|&it| it < self.frame_count())
    }

    /// The frame on show if the film goes round and round. A lap need not be a whole number of
    /// ticks, so nothing drifts.
    pub fn frame_at_tick_looping(&self, tick: u64) -> usize {
        self.frames_over_by(FilmTime(FilmTime::at_tick(tick).0 % self.length().0))
    }

    /// A reader that stands before the first frame.
    pub fn reader(&self) -> ReelReader {
        ReelReader { reel: self.clone(), stream: Stream::new(&self.contents) }
    }

    fn frames_over_by(&self, time: FilmTime) -> usize {
        self.contents.frames.partition_point(|entry| entry.end <= time)
    }
}

impl fmt::Debug for Reel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reel({}x{}, {} frames)", self.width(), self.height(), self.frame_count())
    }
}

/// Decodes a [`Reel`]'s frames, holding one at a time.
#[derive(Clone)]
pub struct ReelReader {
    reel: Reel,
    stream: Stream,
}

impl ReelReader {
    /// Any frame. Each is stored as a change to the one before, so going forward decodes those on
    /// the way, and going back starts again.
    ///
    /// An FLI or FLC gives its own indices and palette. A GIF gives colours, with black where it is
    /// clear.
    pub fn read(&mut self, frame: usize) -> Result<Picture, DecodeError> {
        let Reel { file, contents } = &self.reel;
        self.stream.read(contents, (**file).as_ref(), frame)
    }
}
