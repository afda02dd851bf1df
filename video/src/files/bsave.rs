//! The files of BASIC's `BSAVE`: a header that says where some memory came from, and that memory.
//!
//! Source: PC-BASIC's `machine.py`, and files saved by GW-BASIC and QuickBASIC.

use std::ops::Range;

const MARK: u8 = 0xfd;
const HEADER_BYTES: usize = 7;
/// GW-BASIC ends a file with Ctrl+Z.
const END_OF_FILE: u8 = 0x1a;
/// Some BASICs repeat the header at the end, and transfers padded files to whole sectors.
const MAX_TRAILER_BYTES: usize = 512;
const VIDEO_SEGMENTS: Range<u16> = 0xA000..0xC000;

/// Memory that BASIC saved. The file names neither a video mode nor a palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bsave<'a> {
    segment: u16,
    offset: u16,
    memory: &'a [u8],
}

/// A BSAVE file that ends before the memory that its header announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the BSAVE file is cut short: it announces {announced} bytes, and holds {found}")]
pub struct BsaveCutShort {
    announced: usize,
    found: usize,
}

impl<'a> Bsave<'a> {
    /// `memory` as it lies at the start of `segment`; `None` if it is over 65,535 bytes.
    pub fn new(segment: u16, memory: &'a [u8]) -> Option<Self> {
        u16::try_from(memory.len()).is_ok().then_some(Self { segment, offset: 0, memory })
    }

    /// `None` if `file` is not a BSAVE file. Its mark is only one byte, so the header must also
    /// name video memory, or agree with the file's length.
    pub fn decode(file: &'a [u8]) -> Option<Result<Self, BsaveCutShort>> {
        let (header @ [MARK, ..], rest) = file.split_first_chunk::<HEADER_BYTES>()? else {
            return None;
        };
        let [segment, offset, length] =
            [1, 3, 5].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let (announced, is_video) = (usize::from(length), VIDEO_SEGMENTS.contains(&segment));
        match rest.split_at_checked(announced) {
            Some((memory, trailer)) if is_video || trailer.len() <= MAX_TRAILER_BYTES => {
                Some(Ok(Self { segment, offset, memory }))
            }
            None if is_video => Some(Err(BsaveCutShort { announced, found: rest.len() })),
            _ => None,
        }
    }

    /// The address of the first byte: 16 times its segment, plus its offset.
    pub fn address(&self) -> usize {
        usize::from(self.segment) * 16 + usize::from(self.offset)
    }

    /// Whether the memory is a card's, and not an array or code.
    pub fn is_video_memory(&self) -> bool {
        u16::try_from(self.address() / 16).is_ok_and(|it| VIDEO_SEGMENTS.contains(&it))
    }

    /// The bytes that were saved.
    pub fn memory(&self) -> &'a [u8] {
        self.memory
    }

    /// The file, as GW-BASIC writes it.
    pub fn encode(&self) -> Vec<u8> {
        let words = [self.segment, self.offset, self.memory.len() as u16].map(u16::to_le_bytes);
        [&[MARK], words.as_flattened(), self.memory, &[END_OF_FILE]].concat()
    }
}
