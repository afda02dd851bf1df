//! The chunks of an FLI or FLC frame, each of which changes the palette or the pixels.

use super::{CHUNK_HEADER_BYTES, FRAME_HEADER_BYTES};
use crate::files::cursor::Cursor;
use crate::files::error::Fault;
use crate::{DacColour, Picture, PictureError, Rgb};

const COLOR_256: u16 = 4;
const DELTA_FLC: u16 = 7;
const COLOR_64: u16 = 11;
const DELTA_FLI: u16 = 12;
const BLACK: u16 = 13;
const BYTE_RUN: u16 = 15;
const COPY: u16 = 16;
/// Pixels and colours as Animator stored them before its release, and true colour.
const UNREAD: [u16; 6] = [1, 10, 14, 25, 26, 27];

/// Real frames have up to three. Without a limit, a small file could clear the screen for hours.
const MAX_CHUNKS: u16 = 32;

#[derive(Clone)]
pub(in crate::files) struct Canvas {
    width: usize,
    height: usize,
    indices: Vec<u8>,
    palette: Vec<Rgb>,
}

impl Canvas {
    pub(in crate::files) fn new(width: usize, height: usize) -> Self {
        Self { width, height, indices: vec![0; width * height], palette: vec![Rgb::BLACK; 256] }
    }

    pub(in crate::files) fn picture(&self) -> Result<Picture, PictureError> {
        Picture::indexed(self.width, self.height, self.indices.clone(), self.palette.clone())
    }

    pub(in crate::files) fn draw(&mut self, frame: &[u8]) -> Result<(), Fault> {
        let chunks = Cursor::at(frame, CHUNK_HEADER_BYTES)?.word()?;
        if chunks > MAX_CHUNKS {
            return Err(Fault::damaged(format_args!("it claims {chunks} chunks")));
        }
        let mut rest = Cursor::at(frame, FRAME_HEADER_BYTES)?;
        for _ in 0..chunks {
            let (size, kind) = (rest.long()? as usize, rest.word()?);
            let mut length = size.saturating_sub(CHUNK_HEADER_BYTES);
            // Animator itself gives an uncompressed chunk a size that is two bytes short.
            if kind == COPY && length + 2 == self.indices.len() {
                length += 2;
            }
            // Others count a last byte of padding that they leave out of the frame.
            let data = Cursor(rest.take(length.min(rest.0.len()))?);
            match kind {
                COLOR_256 => self.set_colours(data, Rgb)?,
                COLOR_64 => self.set_colours(data, |it| DacColour::from_levels(it).rgb())?,
                DELTA_FLC => self.change_words(data)?,
                DELTA_FLI => self.change_bytes(data)?,
                BLACK => self.indices.fill(0),
                BYTE_RUN => self.unpack(data)?,
                COPY => self.copy(data)?,
                _ if UNREAD.contains(&kind) => {
                    return Err(Fault::Unsupported(format!("chunks of type {kind}")));
                }
                // Thumbnails, labels, sounds and the like.
                _ => {}
            }
        }
        Ok(())
    }

    fn set_colours(&mut self, mut data: Cursor, widen: fn([u8; 3]) -> Rgb) -> Result<(), Fault> {
        let mut entry = 0;
        for _ in 0..data.word()? {
            entry += usize::from(data.byte()?);
            // A count of 0 stands for 256.
            for _ in 0..=data.byte()?.wrapping_sub(1) {
                let outside = || Fault::damaged("a colour lies outside the palette");
                *self.palette.get_mut(entry).ok_or_else(outside)? = widen(data.array()?);
                entry += 1;
            }
        }
        Ok(())
    }

    fn copy(&mut self, mut data: Cursor) -> Result<(), Fault> {
        // Lines should not be padded, but some programs pad them.
        let padded = [2, 4].map(|unit| self.width.next_multiple_of(unit));
        let stride = padded.into_iter().find(|stride| stride * self.height == data.0.len());
        for line in self.indices.chunks_mut(self.width) {
            line.copy_from_slice(&data.take(stride.unwrap_or(line.len()))?[..line.len()]);
        }
        Ok(())
    }

    fn unpack(&mut self, mut data: Cursor) -> Result<(), Fault> {
        for y in 0..self.height {
            let mut pen = self.pen(y)?;
            // The count of packets, which overflows on wide lines.
            data.byte()?;
            while pen.x < pen.line.len() {
                let count = data.byte()? as i8;
                pen.draw_packet::<1>(&mut data, count, count >= 0)?;
            }
        }
        Ok(())
    }

    fn change_bytes(&mut self, mut data: Cursor) -> Result<(), Fault> {
        let top = usize::from(data.word()?);
        for y in top..top + usize::from(data.word()?) {
            let packets = data.byte()?.into();
            self.pen(y)?.draw_changes::<1>(&mut data, packets)?;
        }
        Ok(())
    }

    fn change_words(&mut self, mut data: Cursor) -> Result<(), Fault> {
        let mut y = 0;
        for _ in 0..data.word()? {
            let mut last_pixel = None;
            let packets = loop {
                let word = data.word()?;
                match word >> 14 {
                    0b00 => break word,
                    0b10 => last_pixel = Some(word as u8),
                    0b11 => y = usize::from(word.wrapping_neg()).saturating_add(y),
                    _ => return Err(Fault::damaged("a line starts with an unknown code")),
                }
            };
            let mut pen = self.pen(y)?;
            pen.draw_changes::<2>(&mut data, packets)?;
            // No word reaches the end of a line of odd width.
            if let Some((pixel, index)) = pen.line.last_mut().zip(last_pixel) {
                *pixel = index;
            }
            y += 1;
        }
        Ok(())
    }

    fn pen(&mut self, y: usize) -> Result<Pen<'_>, Fault> {
        let line = self.indices.chunks_mut(self.width).nth(y).ok_or_else(outside)?;
        Ok(Pen { line, x: 0 })
    }
}

fn outside() -> Fault {
    Fault::damaged("it draws outside the picture")
}

/// A place in a line. Packets count in units of `PIXELS`.
struct Pen<'a> {
    line: &'a mut [u8],
    x: usize,
}

impl Pen<'_> {
    fn draw_changes<const PIXELS: usize>(
        &mut self,
        data: &mut Cursor,
        packets: u16,
    ) -> Result<(), Fault> {
        for _ in 0..packets {
            self.x += usize::from(data.byte()?);
            let count = data.byte()? as i8;
            self.draw_packet::<PIXELS>(data, count, count < 0)?;
        }
        Ok(())
    }

    fn draw_packet<const PIXELS: usize>(
        &mut self,
        data: &mut Cursor,
        count: i8,
        repeats: bool,
    ) -> Result<(), Fault> {
        let (start, length) = (self.x, usize::from(count.unsigned_abs()) * PIXELS);
        self.x += length;
        // Half of the last word may hang over the edge.
        let (end, width) = (self.x, self.line.len());
        let pixels = self.line.get_mut(start..end.min(width)).filter(|_| end < width + PIXELS);
        let pixels = pixels.ok_or_else(outside)?;
        if repeats {
            let unit = data.array::<PIXELS>()?;
            pixels.iter_mut().zip(unit.iter().cycle()).for_each(|(pixel, &index)| *pixel = index);
        } else {
            pixels.copy_from_slice(&data.take(length)?[..pixels.len()]);
        }
        Ok(())
    }
}
