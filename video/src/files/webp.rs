//! WebP, through `image-webp`.

use std::io::{Cursor, ErrorKind};

use image_webp::{DecodingError, WebPDecoder};

use super::error::Fault;
use super::orientation;
use crate::{Picture, Rgb};

/// From the first chunk. The crate would look for the others too, which may lie past `start`.
pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let field = |at: usize, shift: u32, bits: u32| {
        let long = u32::from_le_bytes(*start.get(at..)?.first_chunk()?);
        Some((long >> shift & ((1 << bits) - 1)) as usize)
    };
    Some(match start.get(12..16)? {
        b"VP8 " => (field(26, 0, 14)?, field(26, 16, 14)?),
        b"VP8L" => (field(21, 0, 14)? + 1, field(21, 14, 14)? + 1),
        b"VP8X" => (field(24, 0, 24)? + 1, field(26, 8, 24)? + 1),
        _ => return None,
    })
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    if let Some((width, height)) = size(file) {
        Picture::check_size(width, height)?;
    }
    // The crate reads zeros past the end of some chunks.
    let announced = super::cursor::Cursor::at(file, 4)?.long()? as usize;
    if file.len() - 8 < announced {
        return Err(Fault::Truncated);
    }
    let mut decoder = WebPDecoder::new(Cursor::new(file))?;
    decoder.set_memory_limit(file.len());
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    Picture::check_size(width, height)?;
    let mut samples = vec![0; decoder.output_buffer_size().ok_or(DecodingError::ImageTooLarge)?];
    decoder.read_image(&mut samples)?;
    let picture = if decoder.has_alpha() {
        let pixels = samples.as_chunks().0.iter().map(|&[r, g, b, alpha]| (Rgb([r, g, b]), alpha));
        let (colours, alpha) = pixels.unzip();
        Picture::true_colour(width, height, colours)?.with_alpha(alpha)?
    } else {
        let colours = samples.as_chunks().0.iter().copied().map(Rgb).collect();
        Picture::true_colour(width, height, colours)?
    };
    Ok(orientation::upright(picture, decoder.exif_metadata().ok().flatten().as_deref())?)
}

impl From<DecodingError> for Fault {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(io) if io.kind() == ErrorKind::UnexpectedEof => Self::Truncated,
            other => Self::damaged(other),
        }
    }
}
