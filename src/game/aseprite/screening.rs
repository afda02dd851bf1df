//! Goes through an Aseprite file before the library does, which trusts its counts and lengths.
//!
//! ```text
//! file    128 bytes of header, and then the frames
//! frame   0 size  4 F1FA  6 chunks  8 duration  12 chunks, if there are many    16 the chunks
//! chunk   0 size  4 kind                                                         6 its data
//! ```

use anyhow::{Context, Result, ensure};

pub(super) const DAMAGED: &str = "this is not an Aseprite file, or is damaged, or has a tilemap";

const FILE_HEADER_BYTES: usize = 128;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const USER_DATA: u16 = 0x2020;
/// A kind of chunk that the library passes over.
const PATH: u16 = 0x2017;

/// Of chunks, and of frames times layers, for each of which the library keeps a place.
const MAX_PLACES: usize = 1_000_000;

/// The file without its user data, which is of no use here and may nest until the stack overflows.
pub(super) fn screened(file: &[u8]) -> Result<Vec<u8>> {
    let mut copy = file.to_vec();
    let mut frames = copy.get_mut(FILE_HEADER_BYTES..).context(DAMAGED)?;
    let (mut frame_count, mut chunk_count, mut layers) = (0, 0, 0);
    while !frames.is_empty() {
        let (frame_header, mut chunks);
        [frame_header, chunks, frames] = split_sized(frames, FRAME_HEADER_BYTES)?;
        frame_count += 1;
        for _ in 0..stated_chunks(frame_header) {
            let (header, data);
            [header, data, chunks] = split_sized(chunks, CHUNK_HEADER_BYTES)?;
            chunk_count += 1;
            match u16::from_le_bytes([header[4], header[5]]) {
                LAYER => layers += 1,
                CEL => {
                    let layer = data.first_chunk().map(|&it| usize::from(u16::from_le_bytes(it)));
                    ensure!(layer.is_some_and(|it| it < layers), "a cel is in no layer");
                }
                USER_DATA => header[4..].copy_from_slice(&PATH.to_le_bytes()),
                _ => {}
            }
        }
        ensure!(u16::try_from(frame_count).is_ok(), "it may have {} frames", u16::MAX);
        ensure!(
            (frame_count * layers).max(chunk_count) <= MAX_PLACES,
            "it may have {MAX_PLACES} cels, counting those that are empty"
        );
    }
    Ok(copy)
}

/// The library reads this many, whatever else the frame holds.
fn stated_chunks(header: &[u8]) -> u32 {
    match u32::from_le_bytes([header[12], header[13], header[14], header[15]]) {
        0 => u16::from_le_bytes([header[6], header[7]]).into(),
        many => many,
    }
}

/// The header and the rest of a frame or a chunk, which begins with its own size; and what follows it.
fn split_sized(bytes: &mut [u8], header_bytes: usize) -> Result<[&mut [u8]; 3]> {
    let size = u32::from_le_bytes(*bytes.first_chunk().context(DAMAGED)?);
    let (whole, after) = bytes.split_at_mut_checked(size as usize).context(DAMAGED)?;
    let (header, rest) = whole.split_at_mut_checked(header_bytes).context(DAMAGED)?;
    Ok([header, rest, after])
}
