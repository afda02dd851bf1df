//! TIFF, through the `tiff` crate. The first picture of a file is read.

use std::io::{Cursor, ErrorKind};

use tiff::decoder::Decoder;
use tiff::tags::{ExtraSamples, PhotometricInterpretation, Tag};
use tiff::{ColorType, TiffError, TiffUnsupportedError};

use super::error::Fault;
use super::orientation::Turn;
use super::raster;
use crate::{Picture, Rgb};

/// The value of `FillOrder` for bytes whose lowest bit comes first.
const LOWEST_BIT_FIRST: u16 = 2;
const UNSIGNED_SAMPLES: u16 = 1;

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

#[derive(Clone, Copy)]
enum Model {
    Grey,
    Rgb,
    Cmyk,
}

/// The size is in a directory that may be anywhere, and is often at the end.
pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let (width, height) = Decoder::new(Cursor::new(start)).ok()?.dimensions().ok()?;
    Some((width as usize, height as usize))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let mut reader = Decoder::new(Cursor::new(file))?;
    let (width, height) = reader.dimensions()?;
    let (width, height) = (width as usize, height as usize);
    Picture::check_size(width, height)?;
    if first_value(&mut reader, Tag::FillOrder) == Some(LOWEST_BIT_FIRST) {
        return Err(Fault::Unsupported("the lowest bit first".into()));
    }
    if first_value(&mut reader, Tag::SampleFormat).is_some_and(|it| it != UNSIGNED_SAMPLES) {
        return Err(Fault::Unsupported("signed or floating-point samples".into()));
    }
    let turn = first_value(&mut reader, Tag::Orientation).and_then(|it| Turn::of_code(it.into()));
    let interpretation = first_value(&mut reader, Tag::PhotometricInterpretation);
    let picture = if interpretation == Some(PhotometricInterpretation::RGBPalette.to_u16()) {
        let palette = palette_of(&reader.get_tag_u16_vec(Tag::ColorMap)?);
        let directory = reader.ifd_pointer().map_or(0, |it| it.0 as usize);
        let grey = as_grey(file, directory).ok_or(Fault::Truncated)?;
        indexed(&mut Decoder::new(Cursor::new(&grey[..]))?, width, height, palette)?
    } else {
        true_colour(&mut reader, width, height)?
    };
    Ok(turn.unwrap_or_default().applied_to(picture)?)
}

fn first_value(reader: &mut Reader, tag: Tag) -> Option<u16> {
    reader.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

/// A colour map has all the reds, then the greens and then the blues.
fn palette_of(map: &[u16]) -> Vec<Rgb> {
    // Some old programs wrote levels of eight bits, which libtiff allows for too.
    let shift = if map.iter().all(|&level| level < 256) { 0 } else { 8 };
    let count = map.len() / 3;
    let colour =
        |index| Rgb([0, 1, 2].map(|channel| (map[channel * count + index] >> shift) as u8));
    (0..count.min(256)).map(colour).collect()
}

/// A copy of `file` that calls its indices greys, since the crate refuses a palette.
fn as_grey(file: &[u8], directory: usize) -> Option<Vec<u8>> {
    let is_big_tiff = file.get(2..4)?.contains(&b'+');
    let (count_bytes, entry_bytes, value_at) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let tag = Tag::PhotometricInterpretation.to_u16();
    let tag = if file.starts_with(b"II") { tag.to_le_bytes() } else { tag.to_be_bytes() };
    let mut copy = file.to_vec();
    let mut entries = copy.get_mut(directory + count_bytes..)?.chunks_exact_mut(entry_bytes);
    let value = &mut entries.find(|entry| entry.starts_with(&tag))?[value_at..];
    // Whatever the value's width and byte order, only this byte of it is not 0.
    *value.iter_mut().find(|byte| **byte != 0)? =
        PhotometricInterpretation::BlackIsZero.to_u16() as u8;
    Some(copy)
}

fn indexed(
    reader: &mut Reader,
    width: usize,
    height: usize,
    palette: Vec<Rgb>,
) -> Result<Picture, Fault> {
    let samples = Samples::read(reader, height)?;
    if samples.bits > 8 {
        return Err(Fault::Unsupported("a palette of over 256 colours".into()));
    }
    let channel = |channel| (0..width * height).map(move |at| (at % width, at / width, channel));
    let indices = channel(0).map(|(x, y, channel)| samples.value(x, y, channel)).collect();
    let picture = raster::indexed(width, height, indices, palette)?;
    if !samples.has_alpha {
        return Ok(picture);
    }
    Ok(picture
        .with_alpha(channel(1).map(|(x, y, channel)| samples.level(x, y, channel)).collect())?)
}

fn true_colour(reader: &mut Reader, width: usize, height: usize) -> Result<Picture, Fault> {
    let is_premultiplied =
        first_value(reader, Tag::ExtraSamples) == Some(ExtraSamples::AssociatedAlpha.to_u16());
    let samples = Samples::read(reader, height)?;
    let pixel = |at: usize| {
        let level = |channel| samples.level(at % width, at / width, channel);
        let colour = match samples.model {
            Model::Grey => [level(0); 3],
            Model::Rgb => [0, 1, 2].map(level),
            Model::Cmyk => {
                let left = |channel| u32::from(!level(channel));
                [0, 1, 2].map(|ink| raster::widen(left(ink) * left(3), 255 * 255))
            }
        };
        let alpha = if samples.has_alpha { level(samples.channels - 1) } else { u8::MAX };
        let straight = |level: u8| raster::widen(level.min(alpha).into(), alpha.into());
        (Rgb(if is_premultiplied && alpha > 0 { colour.map(straight) } else { colour }), alpha)
    };
    let (colours, alpha) = (0..width * height).map(pixel).unzip();
    Ok(Picture::true_colour(width, height, colours)?.with_alpha(alpha)?)
}

/// A picture's samples as the crate gives them: packed, and perhaps in a plane for each channel.
struct Samples {
    bytes: Vec<u8>,
    model: Model,
    has_alpha: bool,
    channels: usize,
    bits: usize,
    row_bytes: usize,
    /// `None` if each pixel's samples lie together.
    plane_bytes: Option<usize>,
}

impl Samples {
    fn read(reader: &mut Reader, height: usize) -> Result<Self, Fault> {
        let (model, has_alpha, channels, bits) = match reader.colortype()? {
            ColorType::Gray(bits) => (Model::Grey, false, 1, bits),
            ColorType::GrayA(bits) | ColorType::Multiband { bit_depth: bits, num_samples: 2 } => {
                (Model::Grey, true, 2, bits)
            }
            ColorType::RGB(bits) => (Model::Rgb, false, 3, bits),
            ColorType::RGBA(bits) => (Model::Rgb, true, 4, bits),
            ColorType::CMYK(bits) => (Model::Cmyk, false, 4, bits),
            ColorType::CMYKA(bits) => (Model::Cmyk, true, 5, bits),
            _ => return Err(Fault::Unsupported("YCbCr, Lab or extra channels".into())),
        };
        if !matches!(bits, 1 | 2 | 4 | 8 | 16) {
            return Err(Fault::Unsupported(format!("{bits} bits a sample")));
        }
        let (bits, layout) = (usize::from(bits), reader.image_buffer_layout()?);
        let row_bytes = layout.row_stride.map_or(0, usize::from);
        let plane_bytes = (layout.planes > 1).then_some(row_bytes * height);
        let (planes, samples_a_row) = match (plane_bytes, reader.dimensions()?.0 as usize) {
            (Some(_), width) => (channels, width),
            (None, width) => (1, width * channels),
        };
        let is_as_expected = row_bytes == (samples_a_row * bits).div_ceil(8)
            && layout.complete_len == planes * row_bytes * height;
        if !is_as_expected {
            return Err(Fault::Unsupported("extra channels".into()));
        }
        let mut bytes = vec![0; layout.complete_len];
        reader.read_image_bytes(&mut bytes)?;
        Ok(Self { bytes, model, has_alpha, channels, bits, row_bytes, plane_bytes })
    }

    /// A sample as it is stored, or the high byte of one of 16 bits.
    fn value(&self, x: usize, y: usize, channel: usize) -> u8 {
        let (plane, at) = match self.plane_bytes {
            Some(plane_bytes) => (channel * plane_bytes, x),
            None => (0, x * self.channels + channel),
        };
        let row = &self.bytes[plane + y * self.row_bytes..];
        match self.bits {
            16 => (u16::from_ne_bytes([row[2 * at], row[2 * at + 1]]) >> 8) as u8,
            bits => raster::packed_value(row, bits, at),
        }
    }

    /// A sample out of 255.
    fn level(&self, x: usize, y: usize, channel: usize) -> u8 {
        self.value(x, y, channel) * (u8::MAX / (u8::MAX >> (8 - self.bits.min(8))))
    }
}

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(io) if io.kind() == ErrorKind::UnexpectedEof => Self::Truncated,
            TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(it)) => {
                Self::Unsupported(format!("compression of type {} ({it:?})", it.to_u16()))
            }
            TiffError::UnsupportedError(_) => {
                Self::Unsupported("this kind of colour or sample".into())
            }
            TiffError::FormatError(cause) => Self::damaged(cause),
            other => Self::damaged(other),
        }
    }
}
