//! TIFF, through the `tiff` crate. The first picture of a file is read.

use std::io::{Cursor, ErrorKind};

use tiff::decoder::{Decoder, Limits};
use tiff::tags::{ExtraSamples, PhotometricInterpretation, Tag, Type};
use tiff::{ColorType, TiffError, TiffUnsupportedError};

use super::error::Fault;
use super::orientation::Turn;
use super::raster;
use crate::{Picture, Rgb};

/// The value of `FillOrder` for bytes whose lowest bit comes first.
const LOWEST_BIT_FIRST: u16 = 2;
/// The version number of a file with offsets of 64 bits.
const BIG_TIFF: u64 = 43;
const UNSIGNED_SAMPLES: u16 = 1;

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

#[derive(Clone, Copy)]
enum Model {
    Grey,
    Rgb,
    Cmyk,
}

fn open(file: &[u8]) -> Result<Reader<'_>, Fault> {
    // Version 0.11.3 of the crate refuses such a field too, but also prints to standard error.
    let is_too_long = |field: Field| {
        field.kind == u64::from(Type::ASCII.to_u16())
            && field.count > Limits::default().decoding_buffer_size as u64
    };
    if Field::all_in(file).is_some_and(|mut fields| fields.any(is_too_long)) {
        return Err(Fault::damaged("a text in its directory is far too long"));
    }
    Ok(Decoder::new(Cursor::new(file))?)
}

/// The size is in a directory that may be anywhere, and is often at the end.
pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let (width, height) = open(start).ok()?.dimensions().ok()?;
    Some((width as usize, height as usize))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let mut reader = open(file)?;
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
        let grey = as_grey(file).ok_or(Fault::Truncated)?;
        indexed(&mut open(&grey)?, width, height, palette)?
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
fn as_grey(file: &[u8]) -> Option<Vec<u8>> {
    let tag = Tag::PhotometricInterpretation.to_u16().into();
    let field = Field::all_in(file)?.find(|field| field.tag == tag)?;
    let mut copy = file.to_vec();
    // Whatever the value's width and byte order, only this byte of it is not 0.
    *copy.get_mut(field.value_at..)?.iter_mut().find(|byte| **byte != 0)? =
        PhotometricInterpretation::BlackIsZero.to_u16() as u8;
    Some(copy)
}

/// An entry of the first picture's directory.
struct Field {
    tag: u64,
    kind: u64,
    count: u64,
    /// Where in the file the value is, if it is short, or else its offset.
    value_at: usize,
}

impl Field {
    fn all_in(file: &[u8]) -> Option<impl Iterator<Item = Self>> {
        let number = move |at: usize, length: usize| {
            let bytes = file.get(at..)?.get(..length)?.iter();
            let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
            Some(if file.starts_with(b"II") { bytes.rfold(0, push) } else { bytes.fold(0, push) })
        };
        let (long, count_bytes) = if number(2, 2)? == BIG_TIFF { (8, 8) } else { (4, 2) };
        let start = usize::try_from(number(long, long)?).ok()?;
        let count = usize::try_from(number(start, count_bytes)?).ok()?;
        let places = (start + count_bytes..).step_by(4 + 2 * long).take(count);
        Some(places.map_while(move |at| {
            let (tag, kind, count) = (number(at, 2)?, number(at + 2, 2)?, number(at + 4, long)?);
            Some(Self { tag, kind, count, value_at: at + 4 + long })
        }))
    }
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
