//! The cel chunk: what one layer holds in one frame.

use std::io::Read;

use anyhow::{Context, Result, bail};
use flate2::bufread::ZlibDecoder;

use super::fields::Fields;
use super::tiles::TileFormat;
use crate::game::Point;

const RAW_IMAGE: u16 = 0;
const LINK: u16 = 1;
const PACKED_IMAGE: u16 = 2;
const PACKED_TILEMAP: u16 = 3;

/// Pixels or tiles, row by row, as the file has them.
#[derive(Clone, Copy)]
pub(super) enum Data<'a> {
    Raw(&'a [u8]),
    Zlib(&'a [u8]),
}

impl<'a> Data<'a> {
    pub(super) fn stored_bytes(self) -> usize {
        let (Self::Raw(bytes) | Self::Zlib(bytes)) = self;
        bytes.len()
    }

    /// Unpacks one row at a time, so that a cel far larger than the frame takes no more memory.
    pub(super) fn for_each_row(
        self,
        size: Point,
        item_bytes: usize,
        mut take: impl FnMut(i32, &[u8]),
    ) -> Result<()> {
        let mut reader: Box<dyn Read + 'a> = match self {
            _ if size.x == 0 || size.y == 0 => return Ok(()),
            Self::Raw(bytes) => Box::new(bytes),
            Self::Zlib(bytes) => Box::new(ZlibDecoder::new(bytes)),
        };
        let mut row = vec![0; size.x as usize * item_bytes];
        for y in 0..size.y {
            reader.read_exact(&mut row).ok().context("a cel is damaged")?;
            take(y, &row);
        }
        // The checksum is tested only on reading past the last row.
        reader.read(&mut [0]).ok().map(drop).context("a cel is damaged")
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub(super) position: Point,
    pub(super) opacity: u8,
    /// How many layers later than its own the cel is drawn.
    pub(super) z_index: i16,
    /// The cel's size in pixels, or in tiles for a tilemap.
    pub(super) size: Point,
    /// `None` for an image.
    pub(super) tile_format: Option<TileFormat>,
    pub(super) data: Data<'a>,
}

impl<'a> Cel<'a> {
    /// `fields` begin after the layer's index. `in_frame` gives that layer's cel in an earlier frame.
    pub(super) fn read<'b>(
        mut fields: Fields<'a>,
        in_frame: impl Fn(usize) -> Option<&'b Self>,
    ) -> Result<Self>
    where
        'a: 'b,
    {
        let position = Point::new(fields.i16()?.into(), fields.i16()?.into());
        let (opacity, kind, z_index) = (fields.u8()?, fields.u16()?, fields.i16()?);
        fields.skip(5)?;
        let (size, tile_format) = match kind {
            RAW_IMAGE | PACKED_IMAGE => (fields.size()?, None),
            PACKED_TILEMAP => (fields.size()?, Some(TileFormat::read(&mut fields)?)),
            LINK => {
                let linked =
                    in_frame(fields.u16()?.into()).context("a cel is linked to nothing")?;
                return Ok(Self { position, opacity, z_index, ..*linked });
            }
            _ => bail!("a cel is of the unknown kind {kind}"),
        };
        let data = if kind == RAW_IMAGE { Data::Raw(fields.0) } else { Data::Zlib(fields.0) };
        Ok(Self { position, opacity, z_index, size, tile_format, data })
    }
}
