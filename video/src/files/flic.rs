//! Autodesk Animator's FLI and Animator Pro's FLC: the headers.
//!
//! ```text
//! file    0 size  4 magic  6 frames  8 width  10 height  12 depth  16 speed  80 first frame's offset
//! frame   0 size  4 F1FA   6 chunks  8 delay                                 16 the chunks
//! chunk   0 size  4 kind                                                      6 its data
//! ```
//!
//! The `flic` crate is not used: it reads a film only from a path, and leaves out frames' own delays.

mod canvas;

pub(super) use canvas::Canvas;

use super::PictureFormat;
use super::contents::Contents;
use super::cursor::Cursor;
use super::error::Fault;
use crate::FilmTime;

const FILE_HEADER_BYTES: usize = 128;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
const FRAME_KIND: u16 = 0xF1FA;
/// A speed of 0 asks for as fast as the machine can go. The choice is arbitrary, but common in files.
const USUAL_FRAME_LENGTH: FilmTime = FilmTime::from_seventieths(5);

pub(super) fn format_of(file: &[u8]) -> Option<PictureFormat> {
    match file.get(4..14)? {
        [0x11, 0xAF, .., 0..=32, 0] => Some(PictureFormat::Fli),
        // The second is an FLC of another depth, which is known so as to be refused by name.
        [0x12 | 0x44, 0xAF, .., 0..=32, 0] => Some(PictureFormat::Flc),
        _ => None,
    }
}

pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let mut header = Cursor::at(start, 8).ok()?;
    Some((header.word().ok()?.into(), header.word().ok()?.into()))
}

pub(super) fn contents(file: &[u8], format: PictureFormat) -> Result<Contents, Fault> {
    let mut header = Cursor::at(file, 6)?;
    let frame_count = usize::from(header.word()?);
    let size = (usize::from(header.word()?), usize::from(header.word()?));
    // Some programs leave the depth at 0.
    let depth = header.word()?;
    if !matches!(depth, 0 | 8) {
        return Err(Fault::Unsupported(format!("{depth} bits a pixel")));
    }
    if frame_count == 0 {
        return Err(Fault::damaged("it has no frame"));
    }
    let is_flc = format == PictureFormat::Flc;
    let (mut speed, first_frame) = (Cursor::at(file, 16)?, Cursor::at(file, 80)?.long()? as usize);
    let usual_length = if is_flc {
        FilmTime::from_milliseconds(speed.long()?)
    } else {
        FilmTime::from_seventieths(speed.word()?.into())
    };

    let mut contents = Contents::new(format, size.0, size.1)?;
    let mut rest = Cursor::at(file, FILE_HEADER_BYTES.max(if is_flc { first_frame } else { 0 }))?;
    while contents.frames.len() < frame_count {
        let start = rest.offset_in(file);
        let (kind, mut body) = next_chunk(&mut rest)?;
        match kind {
            FRAME_KIND => {
                let [_, _, low, high, ..] =
                    body.array::<{ FRAME_HEADER_BYTES - CHUNK_HEADER_BYTES }>()?;
                let delay = if is_flc { u16::from_le_bytes([low, high]) } else { 0 };
                let lengths = [FilmTime::from_milliseconds(delay.into()), usual_length];
                let length = lengths.into_iter().find(|&length| length > FilmTime::ZERO);
                let bytes = start..rest.offset_in(file);
                contents.add(bytes, length.unwrap_or(USUAL_FRAME_LENGTH), size)?;
            }
            // An editor's settings, scripts and tables lie among the frames.
            _ if kind >> 8 == FRAME_KIND >> 8 => {}
            _ => return Err(Fault::damaged("it has no header").in_frame(contents.frames.len())),
        }
    }
    Ok(contents)
}

/// A chunk's kind and data. A frame is a chunk too.
fn next_chunk<'a>(rest: &mut Cursor<'a>) -> Result<(u16, Cursor<'a>), Fault> {
    let (size, kind) = (rest.long()? as usize, rest.word()?);
    let length = size.checked_sub(CHUNK_HEADER_BYTES);
    let length = length.ok_or_else(|| Fault::damaged("a chunk is shorter than its header"))?;
    Ok((kind, Cursor(rest.take(length)?)))
}
