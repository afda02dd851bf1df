//! Writing moving pictures as GIF.

use std::io::{self, Write};
use std::ops::Range;

use super::exact::Palettised;
use crate::reduce::reduce;
use crate::{Dither, Picture, Rgb};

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
        let size = (picture.width(), picture.height());
        if let Some(out) = self.out.take() {
            self.screen.size = size;
            let mut encoder =
                gif::Encoder::new(out, size.0 as u16, size.1 as u16, &[]).map_err(to_io_error)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io_error)?;
            self.encoder = Some(encoder);
        }
        if size != self.screen.size {
            let ((width, height), (film_width, film_height)) = (size, self.screen.size);
            let cause =
                format!("a {width}x{height} picture cannot join a {film_width}x{film_height} GIF");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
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
        let nothing = || io::Error::new(io::ErrorKind::InvalidInput, "a GIF needs a picture");
        let mut out = self.encoder.ok_or_else(nothing)?.into_inner().map_err(to_io_error)?;
        out.flush()?;
        Ok(out)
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

fn to_io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// What a viewer has been told to show so far.
#[derive(Default)]
struct Screen {
    size: (usize, usize),
    /// Empty before the first frame.
    colours: Vec<Rgb>,
    /// Whether some pixels were quantised, and so show only something near `colours`.
    approximate: bool,
}

impl Screen {
    /// The compressed frame that makes the screen show `colours`, or `None` if it does already.
    fn change_to(&mut self, colours: Vec<Rgb>) -> Option<gif::Frame<'static>> {
        let mut before = std::mem::replace(&mut self.colours, colours);
        if self.approximate && exact(self.colours.iter().copied()).is_some() {
            self.approximate = false;
            before.clear();
        }
        let width = self.size.0;
        let changed = |&offset: &usize| before.get(offset) != Some(&self.colours[offset]);
        let area = Area::around((0..self.colours.len()).filter(changed), width)?;
        let colour = |offset: usize| self.colours[offset];
        let whole = exact(area.offsets(width).map(colour))
            .map(|whole| area.frame(&whole.palette, whole.indices, None));

        // Pixels that stay can be left clear, at the cost of one index.
        let news: Vec<Rgb> = area.offsets(width).filter(changed).map(colour).collect();
        let (mut palette, indices) = match exact(news.iter().copied()) {
            Some(news) if news.palette.len() < 256 => (news.palette, news.indices),
            _ if whole.is_some() => return whole,
            _ => {
                self.approximate = true;
                // A dither would crawl from frame to frame.
                reduce(&news, 255, Dither::None)
            }
        };
        let clear = palette.len() as u8;
        palette.push(Rgb::BLACK);
        let mut indices = indices.into_iter();
        let index = |offset| changed(&offset).then(|| indices.next()).flatten().unwrap_or(clear);
        let holed: Vec<u8> = area.offsets(width).map(index).collect();
        let clear = (holed.len() > news.len()).then_some(clear);
        let holed = area.frame(&palette, holed, clear);
        // Holes usually compress better, but not when they break up a regular dither.
        whole.into_iter().chain([holed]).min_by_key(|frame| frame.buffer.len())
    }
}

fn exact(colours: impl Iterator<Item = Rgb>) -> Option<Palettised> {
    Palettised::from_pixels(colours.map(|colour| (colour, u8::MAX)))
}

/// A rectangle of the screen.
struct Area {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Area {
    /// The smallest that holds the pixels at `offsets`, which rise, on a screen `width` across.
    fn around(offsets: impl Iterator<Item = usize>, width: usize) -> Option<Self> {
        offsets
            .map(|offset| (offset % width, offset / width))
            .map(|(x, y)| Self { columns: x..x + 1, rows: y..y + 1 })
            .reduce(|all, Self { columns, rows }| Self {
                columns: all.columns.start.min(columns.start)..all.columns.end.max(columns.end),
                rows: all.rows.start..rows.end,
            })
    }

    fn offsets(&self, width: usize) -> impl Iterator<Item = usize> {
        self.rows.clone().flat_map(move |y| self.columns.clone().map(move |x| y * width + x))
    }

    fn frame(&self, palette: &[Rgb], indices: Vec<u8>, clear: Option<u8>) -> gif::Frame<'static> {
        let mut frame = gif::Frame {
            left: self.columns.start as u16,
            top: self.rows.start as u16,
            width: self.columns.len() as u16,
            height: self.rows.len() as u16,
            dispose: gif::DisposalMethod::Keep,
            palette: Some(palette.iter().flat_map(|colour| colour.0).collect()),
            transparent: clear,
            buffer: indices.into(),
            ..gif::Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    }
}
