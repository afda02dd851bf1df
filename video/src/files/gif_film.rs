//! An animated GIF, played as browsers play it.
//!
//! We walk the blocks, so that frames can be timed without being decoded and a reader's place is
//! plain data. The `gif` crate decodes one frame at a time.

use std::io::Read;
use std::ops::Range;

use super::contents::Contents;
use super::cursor::Cursor;
use super::error::Fault;
use super::{PictureFormat, raster};
use crate::{FilmTime, Picture, PictureError, Rgb};

const EXTENSION: u8 = 0x21;
const GRAPHIC_CONTROL: u8 = 0xF9;
const IMAGE: u8 = 0x2C;
const TRAILER: u8 = 0x3B;
/// What browsers make of a delay of 0 or 1.
const USUAL_CENTISECONDS: u16 = 10;

/// What becomes of a frame's area before the next is drawn.
#[derive(Clone, Copy, Default)]
enum Disposal {
    #[default]
    Keep,
    Clear,
    Restore,
}

/// What is said of a frame before its pixels.
#[derive(Default)]
struct Heading {
    centiseconds: u16,
    disposal: Disposal,
    clear_index: Option<u8>,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Heading {
    /// Reads up to the next image; `None` at the end of the film.
    fn read(rest: &mut Cursor) -> Result<Option<Self>, Fault> {
        let mut heading = Self::default();
        loop {
            match *rest.0 {
                // Many programs leave out the trailer.
                [] | [TRAILER, ..] => return Ok(None),
                [IMAGE, ..] => break,
                [EXTENSION, GRAPHIC_CONTROL, 4, flags, low, high, clear_index, ..] => {
                    heading.centiseconds = u16::from_le_bytes([low, high]);
                    heading.clear_index = (flags & 1 != 0).then_some(clear_index);
                    heading.disposal = match flags >> 2 & 7 {
                        2 => Disposal::Clear,
                        3 => Disposal::Restore,
                        _ => Disposal::Keep,
                    };
                }
                [EXTENSION, ..] => {}
                _ => return Err(Fault::damaged("a block is of no known type")),
            }
            rest.take(2)?;
            skip_sub_blocks(rest)?;
            if rest.0.is_empty() {
                return Err(Fault::Truncated);
            }
        }
        let mut image = Cursor::at(rest.0, 1)?;
        let [left, top, width, height] =
            [image.word()?, image.word()?, image.word()?, image.word()?].map(usize::from);
        Ok(Some(Self { columns: left..left + width, rows: top..top + height, ..heading }))
    }
}

fn skip_sub_blocks(rest: &mut Cursor) -> Result<(), Fault> {
    while let length @ 1.. = rest.byte()? {
        rest.take(length.into())?;
    }
    Ok(())
}

fn skip_palette(rest: &mut Cursor, flags: u8) -> Result<(), Fault> {
    rest.take(if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) }).map(drop)
}

fn skip_image(rest: &mut Cursor) -> Result<(), Fault> {
    let [.., flags] = rest.array::<10>()?;
    skip_palette(rest, flags)?;
    let _code_size = rest.byte()?;
    skip_sub_blocks(rest)
}

/// What follows the screen's description and the global palette.
fn blocks_of(file: &[u8]) -> Result<Cursor<'_>, Fault> {
    let mut rest = Cursor(file);
    let [.., flags, _, _] = rest.array::<13>()?;
    skip_palette(&mut rest, flags).map(|()| rest)
}

pub(super) fn has_second_frame(file: &[u8]) -> bool {
    let second = |mut rest| {
        Heading::read(&mut rest)?;
        skip_image(&mut rest)?;
        Heading::read(&mut rest)
    };
    matches!(blocks_of(file).and_then(second), Ok(Some(_)))
}

pub(super) fn contents(file: &[u8]) -> Result<Contents, Fault> {
    let (mut screen, mut rest) = (Cursor::at(file, 6)?, blocks_of(file)?);
    let first = Heading::read(&mut { rest })?.ok_or_else(|| Fault::damaged("it has no frame"))?;
    // The screen grows to hold the first frame, as a still's does, and cuts off the others.
    let width = first.columns.end.max(screen.word()?.into());
    let height = first.rows.end.max(screen.word()?.into());
    let mut contents = Contents::new(PictureFormat::Gif, width, height)?;
    loop {
        let start = rest.offset_in(file);
        let Some(Heading { centiseconds, columns, rows, .. }) = Heading::read(&mut rest)? else {
            return Ok(contents);
        };
        skip_image(&mut rest)?;
        let centiseconds = if centiseconds < 2 { USUAL_CENTISECONDS } else { centiseconds };
        let length = FilmTime::from_milliseconds(10 * u32::from(centiseconds));
        contents.add(start..rest.offset_in(file), length, (columns.len(), rows.len()))?;
    }
}

#[derive(Clone)]
pub(super) struct Canvas {
    width: usize,
    height: usize,
    /// Black where the screen is clear.
    colours: Vec<Rgb>,
    /// What the last frame's disposal is to put back: the start of each piece of a row, and its colours.
    to_put_back: Vec<(usize, Vec<Rgb>)>,
}

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, height, colours: vec![Rgb::BLACK; width * height], to_put_back: Vec::new() }
    }

    pub(super) fn picture(&self) -> Result<Picture, PictureError> {
        Picture::true_colour(self.width, self.height, self.colours.clone())
    }

    pub(super) fn draw(&mut self, file: &[u8], frame: &[u8]) -> Result<(), Fault> {
        for (start, colours) in self.to_put_back.drain(..) {
            self.colours[start..][..colours.len()].copy_from_slice(&colours);
        }
        let mut image = Cursor(frame);
        let Heading { disposal, clear_index, columns, rows, .. } =
            Heading::read(&mut image)?.ok_or(Fault::Truncated)?;
        if columns.is_empty() || rows.is_empty() {
            return Ok(());
        }
        let mut indices = vec![0; columns.len() * rows.len()];
        let palette = decode(file, image.0, &mut indices)?;

        let (left, right) = (columns.start.min(self.width), columns.end.min(self.width));
        for (y, row) in (rows.start..self.height).zip(indices.chunks(columns.len())) {
            let start = y * self.width + left;
            let pixels = &mut self.colours[start..][..right - left];
            self.to_put_back.extend(match disposal {
                Disposal::Keep => None,
                Disposal::Clear => Some((start, vec![Rgb::BLACK; pixels.len()])),
                Disposal::Restore => Some((start, pixels.to_vec())),
            });
            for (pixel, &index) in pixels.iter_mut().zip(row) {
                if Some(index) != clear_index {
                    *pixel = palette.get(usize::from(index)).copied().unwrap_or(Rgb::BLACK);
                }
            }
        }
        Ok(())
    }
}

/// Fills in the `indices` of one `image` of the file, and gives its palette.
fn decode(file: &[u8], image: &[u8], indices: &mut [u8]) -> Result<Vec<Rgb>, Fault> {
    let header = &file[..blocks_of(file)?.offset_in(file)];
    let mut decoder = gif::Decoder::new(header.chain(image).chain(&[TRAILER][..]))?;
    decoder.next_frame_info()?;
    decoder.read_into_buffer(indices)?;
    Ok(raster::rgb_palette(decoder.palette()?))
}
