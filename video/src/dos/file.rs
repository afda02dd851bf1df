//! The two kinds of file from which DOS loads a program. Source: DOSBox Staging's `dos_execute.cpp`.

use super::STACK_BYTES;
use super::assembler::{Assembler, PARAGRAPH};

/// DOS puts a prefix of this size before a `.com` file, in the same segment.
const PREFIX_BYTES: usize = 0x100;
/// DOS starts the stack at the end of that segment, and an interrupt may use it before it is moved.
const FIRST_STACK_BYTES: usize = 0x80;
pub(crate) const MAX_COM_BYTES: usize = 0x1_0000 - PREFIX_BYTES - FIRST_STACK_BYTES;

const HEADER_BYTES: usize = 2 * PARAGRAPH;
const PAGE_BYTES: usize = 512;

/// The file may be longer than [`MAX_COM_BYTES`], and is then of no use.
pub(crate) fn com_file(program: &Assembler) -> Vec<u8> {
    program.link(PREFIX_BYTES)
}

/// The program finds its segments from CS, so the file needs no relocations.
pub(crate) fn exe_file(program: &Assembler) -> Vec<u8> {
    let image = program.link(0);
    let length = HEADER_BYTES + image.len();
    let fields = [
        u16::from_le_bytes(*b"MZ"),
        (length % PAGE_BYTES) as u16,
        length.div_ceil(PAGE_BYTES) as u16,
        0,                                 // relocations
        (HEADER_BYTES / PARAGRAPH) as u16, // the header's paragraphs
        STACK_BYTES / PARAGRAPH as u16,    // the fewest paragraphs wanted after the image
        u16::MAX,                          // the most
        (image.len() / PARAGRAPH) as u16,  // SS
        STACK_BYTES,                       // SP
        0,                                 // no checksum
        0,                                 // IP
        0,                                 // CS
        28,                                // where the relocations would start
    ];
    let mut file: Vec<u8> = fields.into_iter().flat_map(u16::to_le_bytes).collect();
    file.resize(HEADER_BYTES, 0);
    file.extend(image);
    file
}
