//! Tilesets, and the tiles of a tilemap's cel.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use flate2::bufread::ZlibDecoder;

use super::fields::{Fields, area};
use super::palette::Depth;
use crate::game::Point;

const LINKS_TO_FILE: u32 = 1;
const HOLDS_TILES: u32 = 2;
const ZERO_IS_EMPTY: u32 = 4;

/// Where the parts of a tile lie in the number that a tilemap has for it.
#[derive(Clone, Copy)]
pub(super) struct TileFormat {
    pub(super) bytes: usize,
    index_mask: u32,
    x_flip_mask: u32,
    y_flip_mask: u32,
    diagonal_flip_mask: u32,
}

impl TileFormat {
    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let bits = fields.u16()?;
        ensure!([8, 16, 32].contains(&bits), "a tile cannot have {bits} bits");
        let format = Self {
            bytes: usize::from(bits / 8),
            index_mask: fields.u32()?,
            x_flip_mask: fields.u32()?,
            y_flip_mask: fields.u32()?,
            diagonal_flip_mask: fields.u32()?,
        };
        fields.skip(10).map(|()| format)
    }
}

pub(super) struct Tileset<'a> {
    pub(super) tile_size: Point,
    count: usize,
    /// The number that a tilemap has where there is no tile.
    empty: u32,
    /// The tiles, one below another. `None` if they are in another file.
    packed: Option<&'a [u8]>,
}

impl<'a> Tileset<'a> {
    /// Reads a tileset chunk. `fields` begin after the tileset's id.
    pub(super) fn read(mut fields: Fields<'a>) -> Result<Self> {
        let (flags, count, tile_size) = (fields.u32()?, fields.u32()? as usize, fields.size()?);
        ensure!(area(tile_size) > 0, "a tileset's tiles have no pixels");
        fields.skip(16)?;
        fields.string()?;
        if flags & LINKS_TO_FILE != 0 {
            fields.skip(8)?;
        }
        let packed = if count == 0 {
            Some(&[][..])
        } else if flags & HOLDS_TILES == 0 {
            None
        } else {
            let length = fields.u32()?;
            Some(fields.bytes(length as usize)?)
        };
        let empty = if flags & ZERO_IS_EMPTY == 0 { u32::MAX } else { 0 };
        Ok(Self { tile_size, count, empty, packed })
    }

    pub(super) fn pixel_count(&self) -> usize {
        area(self.tile_size).saturating_mul(self.count)
    }

    pub(super) fn unpack(&self, depth: Depth) -> Result<Tiles> {
        let packed = self.packed.context("its tiles are in another file; embed the tileset")?;
        let mut pixels = vec![0; self.pixel_count() * depth.bytes()];
        ZlibDecoder::new(packed).read_exact(&mut pixels).ok().context("its tileset is damaged")?;
        Ok(Tiles { size: self.tile_size, empty: self.empty, pixel_bytes: depth.bytes(), pixels })
    }
}

/// A tileset, unpacked.
pub(super) struct Tiles {
    pub(super) size: Point,
    empty: u32,
    pixel_bytes: usize,
    pixels: Vec<u8>,
}

impl Tiles {
    /// The bytes of the pixel that shows `at` a point in one cell of a tilemap, if any does.
    pub(super) fn pixel(&self, cell: &[u8], format: TileFormat, mut at: Point) -> Option<&[u8]> {
        let number = cell.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
        if number == self.empty {
            return None;
        }
        if number & format.x_flip_mask != 0 {
            at.x = self.size.x - 1 - at.x;
        }
        if number & format.y_flip_mask != 0 {
            at.y = self.size.y - 1 - at.y;
        }
        if number & format.diagonal_flip_mask != 0 {
            at = Point::new(at.y, at.x);
        }
        // A tile that is not square does not fill its cell once it is turned.
        if at.x >= self.size.x || at.y >= self.size.y {
            return None;
        }
        let index = (number & format.index_mask).checked_shr(format.index_mask.trailing_zeros())?;
        let tile = self.pixels.chunks(area(self.size) * self.pixel_bytes).nth(index as usize)?;
        tile.chunks(self.pixel_bytes).nth(at.y as usize * self.size.x as usize + at.x as usize)
    }
}
