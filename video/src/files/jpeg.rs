//! JPEG, through `zune-jpeg`.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::error::Fault;
use super::orientation;
use crate::{Picture, Rgb};

/// Each block of 8x8 takes a bit at least, and some component has a block for every four such.
const MAX_PIXELS_A_BYTE: usize = 8 * 64 * 4;

/// Lenient with the headers, between which cameras leave stray bytes, and with the size, which we
/// check ourselves.
fn lenient() -> DecoderOptions {
    DecoderOptions::new_safe()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
}

pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(start), lenient());
    decoder.decode_headers().ok()?;
    decoder.dimensions()
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let lenient = lenient();
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), lenient);
    decoder.decode_headers()?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    Picture::check_size(width, height)?;
    // Or a file of a few bytes would be given room for the largest picture.
    if width * height > file.len() * MAX_PIXELS_A_BYTE {
        return Err(Fault::Truncated);
    }
    if decoder
        .info()
        .is_some_and(|info| info.sof.is_progressive() && !has_all_scans(file, info.components))
    {
        return Err(Fault::Truncated);
    }
    // Strict with the pixels, or what is missing would be painted grey.
    decoder.set_options(lenient.set_strict_mode(true));
    let colours = decoder.decode()?.as_chunks().0.iter().copied().map(Rgb).collect();
    let picture = Picture::true_colour(width, height, colours)?;
    Ok(orientation::upright(picture, decoder.exif().map(Vec::as_slice))?)
}

/// Whether a progressive file has a last scan for all 64 coefficients of each component. The
/// decoder takes one that stops early for a blurred picture.
fn has_all_scans(mut file: &[u8], components: u8) -> bool {
    const END_OF_IMAGE: u8 = 0xd9;
    const START_OF_SCAN: u8 = 0xda;
    let mut finished = 0;
    loop {
        file = match *file {
            [0xff, END_OF_IMAGE, ..] => return finished >= 64 * usize::from(components),
            // The markers that have a length, which covers itself and what follows.
            [0xff, marker @ (0xc0..0xd0 | START_OF_SCAN..=0xfe), high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([high, low]));
                let Some((segment, rest)) = file.split_at_checked(2 + length) else { return false };
                if let [_, _, _, _, in_scan, .., first, last, precision] = *segment
                    && marker == START_OF_SCAN
                    && precision.trailing_zeros() >= 4
                {
                    finished += usize::from(in_scan) * (first..=last).len();
                }
                rest
            }
            [_, ..] => &file[1..],
            [] => return false,
        };
    }
}

impl From<DecodeErrors> for Fault {
    fn from(error: DecodeErrors) -> Self {
        match error {
            DecodeErrors::ExhaustedData | DecodeErrors::IoErrors(_) => Self::Truncated,
            DecodeErrors::Unsupported(_) => {
                Self::Unsupported("arithmetic or lossless coding".into())
            }
            DecodeErrors::Format(cause) => Self::damaged(cause),
            DecodeErrors::FormatStatic(cause) => Self::damaged(cause),
            other => Self::damaged(other),
        }
    }
}
