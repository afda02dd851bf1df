//! The little-endian numbers and the strings that a file is made of.

use anyhow::{Context, Result};

use crate::game::Point;

const CUT_SHORT: &str = "the Aseprite file is damaged or cut short";

/// What has yet to be read of a file, a frame or a chunk.
pub(super) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub(super) fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context(CUT_SHORT)
    }

    pub(super) fn skip(&mut self, count: usize) -> Result<()> {
        self.bytes(count).map(drop)
    }

    pub(super) fn array<const COUNT: usize>(&mut self) -> Result<[u8; COUNT]> {
        Ok(self.bytes(COUNT)?.try_into()?)
    }

    pub(super) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A width and a height.
    pub(super) fn size(&mut self) -> Result<Point> {
        Ok(Point::new(self.u16()?.into(), self.u16()?.into()))
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let length = self.u16()?;
        Ok(String::from_utf8_lossy(self.bytes(length.into())?).into())
    }

    /// A frame or a chunk, which begins with a length that includes itself.
    pub(super) fn block(&mut self) -> Result<Self> {
        let length = (self.u32()? as usize).checked_sub(size_of::<u32>()).context(CUT_SHORT)?;
        self.bytes(length).map(Self)
    }
}

/// The number of pixels or tiles in something of this size.
pub(super) fn area(size: Point) -> usize {
    size.x.max(0) as usize * size.y.max(0) as usize
}
