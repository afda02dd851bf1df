//! Where each dot of a video mode lies in the card's memory.

use std::ops::Range;

use crate::card::text::{RIGHT_HALF, cell_colours};
use crate::card::{BANK_BYTES, Card};

/// How dots are spread over memory. In every byte the leftmost dot is in the highest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// Dots of 1, 2 or 4 bits, with the lines dealt in turn to banks of 8 KB.
    Banked {
        /// The width of a dot's value.
        bits_per_dot: usize,
        /// The number of banks.
        banks: usize,
    },
    /// Four planes, each with one bit of every dot.
    Planar,
    /// One byte a dot. Past 64 KB, the processor sees it a bank at a time.
    Linear,
    /// One byte a dot, with the dots of a line dealt in turn to four planes.
    Unchained,
    /// Cells of text: the half-block character DE, and then an attribute that is two dots of 4 bits.
    Text,
}

/// A video mode's dots and their place in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Dots in a line; a multiple of 8.
    pub width: usize,
    /// Lines on the screen.
    pub height: usize,
    /// The real-mode segment at which the processor sees the memory.
    pub segment: u16,
    /// How the dots are packed.
    pub packing: Packing,
}

impl Layout {
    /// The width of a dot's value, over all planes.
    pub fn bits_per_dot(&self) -> usize {
        match self.packing {
            Packing::Banked { bits_per_dot, .. } => bits_per_dot,
            Packing::Planar | Packing::Text => 4,
            Packing::Linear | Packing::Unchained => 8,
        }
    }

    /// The number of planes.
    pub fn planes(&self) -> usize {
        if matches!(self.packing, Packing::Planar | Packing::Unchained) { 4 } else { 1 }
    }

    /// The bytes of each plane that belong to the picture, gaps between banks included.
    pub fn plane_bytes(&self) -> usize {
        match self.packing {
            Packing::Banked { banks, .. } => banks * BANK_BYTES,
            _ => self.line_bytes() * self.height,
        }
    }

    /// The size of a memory dump: each plane in turn.
    pub fn dump_bytes(&self) -> usize {
        self.planes() * self.plane_bytes()
    }

    pub(crate) fn dots_per_byte(&self) -> usize {
        1 << self.dots_per_byte_log2()
    }

    /// Shifting by this spares a division for each line that is stored.
    fn dots_per_byte_log2(&self) -> u32 {
        3 + self.planes().ilog2() - self.bits_per_dot().ilog2()
    }

    fn line_bytes(&self) -> usize {
        self.bytes_for(self.width)
    }

    /// The bytes that so many dots take in each plane.
    fn bytes_for(&self, dots: usize) -> usize {
        if self.packing == Packing::Text { dots } else { dots >> self.dots_per_byte_log2() }
    }

    pub(crate) fn line_offset(&self, y: usize) -> usize {
        match self.packing {
            Packing::Banked { banks, .. } => y % banks * BANK_BYTES + y / banks * self.line_bytes(),
            _ => y * self.line_bytes(),
        }
    }

    /// The least range of dots that includes `dots` and fills whole bytes.
    pub(crate) fn whole_bytes(&self, dots: Range<usize>) -> Range<usize> {
        let step = self.dots_per_byte();
        dots.start / step * step..dots.end.next_multiple_of(step)
    }

    /// Packs `dots`, which start at `x` and fill whole bytes, into line `y` of the card's memory.
    /// Returns the number of bytes written.
    pub(crate) fn store(&self, card: &mut dyn Card, x: usize, y: usize, dots: &[u8]) -> usize {
        let start = self.line_offset(y) + self.bytes_for(x);
        for plane in 0..self.planes() {
            let bytes = &mut card.plane_mut(plane)[start..];
            // A product moves every dot of a word to its place in the word's top byte at once.
            match self.dots_per_byte() {
                _ if self.packing == Packing::Text => {
                    let cells = bytes.as_chunks_mut().0.iter_mut().zip(dots.as_chunks().0);
                    cells.for_each(|(cell, [left, right])| {
                        *cell = [RIGHT_HALF, left << 4 | right & 15];
                    });
                }
                _ if self.packing == Packing::Unchained => {
                    pack(dots, bytes, |dots: [u8; 4]| dots[plane]);
                }
                8 => pack(dots, bytes, |dots| {
                    let bits = u64::from_le_bytes(dots) >> plane & 0x0101_0101_0101_0101;
                    (bits.wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8
                }),
                4 => pack(dots, bytes, |dots| {
                    ((u32::from_le_bytes(dots) & 0x0303_0303).wrapping_mul(0x4010_0401) >> 24) as u8
                }),
                2 => pack(dots, bytes, |dots| {
                    ((u16::from_le_bytes(dots) & 0x0f0f).wrapping_mul(0x1001) >> 8) as u8
                }),
                _ => pack(dots, bytes, |[dot]| dot),
            }
        }
        self.bytes_for(dots.len()) * self.planes()
    }

    /// The value of the dot at `x` in line `y`, from the memory of each plane.
    pub(crate) fn fetch(&self, planes: &[&[u8]], x: usize, y: usize) -> u8 {
        let place = x & (self.dots_per_byte() - 1);
        let at = self.line_offset(y) + self.bytes_for(x - place);
        match self.packing {
            Packing::Banked { bits_per_dot, .. } => {
                planes[0][at] << (place * bits_per_dot) >> (8 - bits_per_dot)
            }
            Packing::Planar => planes
                .iter()
                .rev()
                .fold(0, |value, plane| value << 1 | plane[at] >> (7 - place) & 1),
            Packing::Linear | Packing::Unchained => planes[place][at],
            Packing::Text => {
                cell_colours([planes[0][at], planes[0][at + 1]], 0).unwrap_or_default()[place]
            }
        }
    }
}

fn pack<const DOTS: usize>(dots: &[u8], bytes: &mut [u8], byte_of: impl Fn([u8; DOTS]) -> u8) {
    bytes.iter_mut().zip(dots.as_chunks().0).for_each(|(byte, &dots)| *byte = byte_of(dots));
}
