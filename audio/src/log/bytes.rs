//! A reader of little-endian fields, for which running out of bytes is an error.

use super::{LogError, LogFormat};

/// The part of a file that is still to be read.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    rest: &'a [u8],
    format: LogFormat,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(rest: &'a [u8], format: LogFormat) -> Self {
        Self { rest, format }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8], LogError> {
        self.rest.split_off(..count).ok_or(LogError::Truncated(self.format))
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], LogError> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub(super) fn u8(&mut self) -> Result<u8, LogError> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16, LogError> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32, LogError> {
        self.array().map(u32::from_le_bytes)
    }

    /// Takes `prefix` if it comes next.
    pub(super) fn skip(&mut self, prefix: &[u8]) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text up to a NUL, and the NUL; or all that is left, if there is none.
    pub(super) fn text(&mut self) -> String {
        let mut parts = self.rest.splitn(2, |&byte| byte == 0);
        let text = parts.next().unwrap_or_default();
        self.rest = parts.next().unwrap_or_default();
        String::from_utf8_lossy(text).into_owned()
    }
}
