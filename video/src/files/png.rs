//! PNG, through the `png` crate.

use std::io::{Cursor, ErrorKind};

use png::{ColorType, DecodingError, Transformations};

use super::error::Fault;
use super::{orientation, raster};
use crate::{Picture, Rgb};

/// Deflate needs two bits for its longest run, of 258 bytes.
const BEST_RATIO: usize = 258 * 4;

pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let (width, height) = png::Decoder::new(Cursor::new(start)).read_header_info().ok()?.size();
    Some((width as usize, height as usize))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info()?;
    let (width, height) = (header.width as usize, header.height as usize);
    Picture::check_size(width, height)?;
    // Or a file of a few bytes would be given room for the largest picture.
    if width * height * header.bits_per_pixel() / 8 > file.len() * BEST_RATIO {
        return Err(Fault::Truncated);
    }
    if header.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    }
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or(DecodingError::LimitsExceeded)?];
    let layout = reader.next_frame(&mut samples)?;
    // ImageMagick puts the EXIF data after the pixels.
    reader.finish()?;
    let info = reader.info();

    let picture = if layout.color_type == ColorType::Indexed {
        let palette = info.palette.as_deref().ok_or_else(|| Fault::damaged("it has no palette"))?;
        let bits = layout.bit_depth as usize;
        let indices: Vec<u8> = samples
            .chunks(layout.line_size)
            .flat_map(|row| (0..width).map(move |x| raster::packed_value(row, bits, x)))
            .collect();
        let opacities = info.trns.as_deref().unwrap_or_default();
        let opacity = |&index: &u8| opacities.get(usize::from(index)).copied().unwrap_or(u8::MAX);
        let alpha = indices.iter().map(opacity).collect();
        raster::indexed(width, height, indices, raster::rgb_palette(palette))?.with_alpha(alpha)?
    } else {
        let (colours, alpha) = if layout.color_type == ColorType::Rgba {
            samples.as_chunks().0.iter().map(|&[r, g, b, alpha]| (Rgb([r, g, b]), alpha)).unzip()
        } else {
            samples.as_chunks().0.iter().map(|&[grey, alpha]| (Rgb([grey; 3]), alpha)).unzip()
        };
        Picture::true_colour(width, height, colours)?.with_alpha(alpha)?
    };
    Ok(orientation::upright(picture, info.exif_metadata.as_deref())?)
}

impl From<DecodingError> for Fault {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(io) if io.kind() == ErrorKind::UnexpectedEof => Self::Truncated,
            other => {
                // The crate follows a chunk's name with all its flags.
                let cause = other.to_string().replace("ChunkType { type: ", "");
                Self::damaged(cause.split(", critical").next().unwrap_or_default())
            }
        }
    }
}
