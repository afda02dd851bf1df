//! Writing a film as GIF, frame for frame.

use std::io::{self, Write};

use super::gif_screen::{self, Screen, to_io_error};
use crate::{FilmTime, Picture};

/// As [`GifWriter`](crate::GifWriter), but every picture becomes one frame, however short it is and
/// whether or not it differs from the last.
pub struct GifFilmWriter<W: Write> {
    /// Where the film goes, until the first picture tells its size and `encoder` takes over.
    out: Option<W>,
    encoder: Option<gif::Encoder<W>>,
    screen: Screen,
    elapsed: FilmTime,
}

impl<W: Write> GifFilmWriter<W> {
    /// A film with no pictures yet.
    pub fn new(out: W) -> Self {
        Self { out: Some(out), encoder: None, screen: Screen::default(), elapsed: FilmTime::ZERO }
    }

    /// Adds a frame, which starts within 5 ms of its exact time however many came before it. It is
    /// an error if its size is not the first's, or it lasts longer than a GIF can say.
    pub fn push(&mut self, picture: &Picture, length: FilmTime) -> io::Result<()> {
        if let Some(out) = self.out.take() {
            self.encoder = Some(self.screen.begin(out, picture)?);
        }
        self.screen.check_size(picture)?;
        let end = self.elapsed + length;
        let too_long =
            |_| io::Error::new(io::ErrorKind::InvalidInput, "a frame is too long for a GIF");
        let delay =
            (end.centiseconds() - self.elapsed.centiseconds()).try_into().map_err(too_long)?;
        self.elapsed = end;
        let change = self.screen.change_to(picture.colours().collect());
        let frame = gif::Frame { delay, ..change.unwrap_or_else(Screen::unchanged) };
        let write = |encoder: &mut gif::Encoder<W>| encoder.write_lzw_pre_encoded_frame(&frame);
        self.encoder.as_mut().map_or(Ok(()), write).map_err(to_io_error)
    }

    /// Writes the end of the file. It is an error if no picture was pushed.
    pub fn finish(self) -> io::Result<W> {
        gif_screen::end(self.encoder)
    }
}
