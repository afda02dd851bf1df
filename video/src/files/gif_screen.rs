//! Turning pictures into GIF frames that hold only what has changed.

use std::io::{self, Write};
use std::ops::Range;

use super::exact::Palettised;
use crate::reduce::reduce;
use crate::{Dither, Picture, Rgb};

pub(super) fn to_io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// Writes the end of the file. There is no `encoder` if there was no picture.
pub(super) fn end<W: Write>(encoder: Option<gif::Encoder<W>>) -> io::Result<W> {
    let nothing = || io::Error::new(io::ErrorKind::InvalidInput, "a GIF needs a picture");
    let mut out = encoder.ok_or_else(nothing)?.into_inner().map_err(to_io_error)?;
    out.flush()?;
    Ok(out)
}

/// What a viewer has been told to show so far.
#[derive(Default)]
pub(super) struct Screen {
    size: (usize, usize),
    /// Empty before the first frame.
    colours: Vec<Rgb>,
    /// Whether some pixels were quantised, and so show only something near `colours`.
    approximate: bool,
}

impl Screen {
    /// Begins a GIF of `picture`'s size that loops for ever.
    pub(super) fn begin<W: Write>(
        &mut self,
        out: W,
        picture: &Picture,
    ) -> io::Result<gif::Encoder<W>> {
        self.size = (picture.width(), picture.height());
        let mut encoder = gif::Encoder::new(out, self.size.0 as u16, self.size.1 as u16, &[])
            .map_err(to_io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io_error)?;
        Ok(encoder)
    }

    pub(super) fn check_size(&self, picture: &Picture) -> io::Result<()> {
        let ((width, height), (film_width, film_height)) =
            ((picture.width(), picture.height()), self.size);
        if (width, height) == self.size {
            return Ok(());
        }
        let cause =
            format!("a {width}x{height} picture cannot join a {film_width}x{film_height} GIF");
        Err(io::Error::new(io::ErrorKind::InvalidInput, cause))
    }

    /// A compressed frame that changes nothing: one clear pixel.
    pub(super) fn unchanged() -> gif::Frame<'static> {
        Area { columns: 0..1, rows: 0..1 }.frame(&[Rgb::BLACK], vec![0], Some(0))
    }

    /// The compressed frame that makes the screen show `colours`, or `None` if it does already.
    pub(super) fn change_to(&mut self, colours: Vec<Rgb>) -> Option<gif::Frame<'static>> {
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
                reduce(&news, width, 255, Dither::None)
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
