//! Reading little-endian fields without running off the end.

use super::error::Fault;

/// The bytes that have yet to be read.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub(super) &'a [u8]);

impl<'a> Cursor<'a> {
    pub(super) fn at(file: &'a [u8], offset: usize) -> Result<Self, Fault> {
        file.get(offset..).map(Self).ok_or(Fault::Truncated)
    }

    /// How far this has got in the `file` that it was made from.
    pub(super) fn offset_in(self, file: &[u8]) -> usize {
        file.len() - self.0.len()
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or(Fault::Truncated)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        self.take(N)?.try_into().map_err(|_| Fault::Truncated)
    }

    pub(super) fn byte(&mut self) -> Result<u8, Fault> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn word(&mut self) -> Result<u16, Fault> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn long(&mut self) -> Result<u32, Fault> {
        self.array().map(u32::from_le_bytes)
    }
}
