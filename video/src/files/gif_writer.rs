//! Writing moving pictures as GIF.

use std::io::{self, Write};

use super::gif_screen::{self, Screen, to_io_error};
use crate::{Picture, Rgb};

/// Browsers show a shorter frame for 10 centiseconds instead.
const SHORTEST_CENTISECONDS: u64 = 2;

/// Writes pictures of one size, as they come, to a GIF that loops for ever.
///
/// Each frame stores only what changed. One of at most 256 colours is exact, and any other is
/// quantised. A picture that would show for less than 2 centiseconds is dropped, so that the film
/// keeps time. Transparency and colour cycles are ignored.
///
/// ```
/// use rheum_video::{GifWriter, Picture, Rgb};
///
/// let mut film = GifWriter::new(Vec::new());
/// for colour in [Rgb::BLACK, Rgb::WHITE] {
///     film.push(&Picture::true_colour(1, 1, vec![colour])?, 30)?;
/// }
/// assert!(film.finish()?.starts_with(b"GIF89a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GifWriter<W: Write> {
    /// Where the film goes, until the first picture tells its size and `encoder` takes over.
    out: Option<W>,
    encoder: Option<gif::Encoder<W>>,
    screen: Screen,
    /// The last frame drawn and the centisecond at which it starts. It waits for its length.
    drawn: Option<(gif::Frame<'static>, u64)>,
    /// The last picture pushed and its start. It waits to see whether it lasts long enough.
    pushed: Option<(Vec<Rgb>, u64)>,
    ticks: u64,
}

impl<W: Write> GifWriter<W> {
    /// A film with no pictures yet.
    pub fn new(out: W) -> Self {
        let screen = Screen::default();
        Self { out: Some(out), encoder: None, screen, drawn: None, pushed: None, ticks: 0 }
    }

    /// Adds `picture`, shown for `ticks` of 1/60 s. It is an error if its size is not the first's.
    pub fn push(&mut self, picture: &Picture, ticks: u32) -> io::Result<()> {
        if let Some(out) = self.out.take() {
            self.encoder = Some(self.screen.begin(out, picture)?);
        }
        self.screen.check_size(picture)?;
        let now = self.centiseconds();
        self.ticks += u64::from(ticks);
        let colours: Vec<Rgb> = picture.colours().collect();
        self.pushed = Some(match self.pushed.take() {
            None => (colours, now),
            Some((last, start)) if last == colours || now - start < SHORTEST_CENTISECONDS => {
                (colours, start)
            }
            Some((last, start)) => {
                self.draw(last, start)?;
                (colours, now)
            }
        });
        Ok(())
    }

    /// Writes what is waiting and the end of the file. It is an error if no picture was pushed.
    pub fn finish(mut self) -> io::Result<W> {
        let end = self.centiseconds().max(SHORTEST_CENTISECONDS);
        if let Some((last, start)) = self.pushed.take()
            && end - start >= SHORTEST_CENTISECONDS
        {
            self.draw(last, start)?;
        }
        self.write_drawn(end)?;
        gif_screen::end(self.encoder)
    }

    /// Rounding the total, not each length, keeps the film from drifting.
    fn centiseconds(&self) -> u64 {
        (self.ticks * 100 + 30) / 60
    }

    fn draw(&mut self, colours: Vec<Rgb>, start: u64) -> io::Result<()> {
        if let Some(frame) = self.screen.change_to(colours) {
            self.write_drawn(start)?;
            self.drawn = Some((frame, start));
        }
        Ok(())
    }

    fn write_drawn(&mut self, end: u64) -> io::Result<()> {
        let (Some((mut frame, start)), Some(encoder)) = (self.drawn.take(), &mut self.encoder)
        else {
            return Ok(());
        };
        // A frame lasts 11 minutes at most. Drawing it again changes nothing.
        let mut left = end - start;
        for parts in (1..=left.div_ceil(u16::MAX.into())).rev() {
            frame.delay = (left / parts) as u16;
            left -= u64::from(frame.delay);
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(to_io_error)?;
        }
        Ok(())
    }
}
