//! Truevision's TGA. Source: the TGA 2.0 specification.
//!
//! The crates that read it either drop the palette, or pad a file that is cut short.

use super::cursor::Cursor;
use super::error::Fault;
use super::orientation::Turn;
use super::raster;
use crate::{Picture, Rgb};

const HEADER_BYTES: usize = 18;
const HAS_RUNS: u8 = 8;
const IS_RUN: u8 = 0x80;

// Bits of the image descriptor.
const ALPHA_BITS: u8 = 0x0f;
const FROM_RIGHT: u8 = 0x10;
const FROM_TOP: u8 = 0x20;
const INTERLEAVING: u8 = 0xc0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Mapped,
    TrueColour,
    Grey,
}

struct Header {
    id_bytes: usize,
    kind: Kind,
    has_runs: bool,
    first_entry: usize,
    entries: usize,
    entry_bits: u8,
    width: usize,
    height: usize,
    pixel_bits: u8,
    descriptor: u8,
}

impl Header {
    /// The format has no signature, so a file is known by every field having a proper value.
    fn read(file: &[u8]) -> Option<Self> {
        let bytes: &[u8; HEADER_BYTES] = file.first_chunk()?;
        let word = |at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
        let (has_map, entry_bits, pixel_bits) = (bytes[1] == 1, bytes[7], bytes[16]);
        let kind = match (bytes[2] & !HAS_RUNS, pixel_bits) {
            (1, 8 | 16) if has_map => Kind::Mapped,
            (2, 15 | 16 | 24 | 32) => Kind::TrueColour,
            (3, 8 | 16) => Kind::Grey,
            _ => return None,
        };
        let header = Self {
            id_bytes: bytes[0].into(),
            kind,
            has_runs: bytes[2] & HAS_RUNS != 0,
            first_entry: word(3),
            entries: if has_map { word(5) } else { 0 },
            entry_bits,
            width: word(12),
            height: word(14),
            pixel_bits,
            descriptor: bytes[17],
        };
        let is_map_proper = bytes[1] == 0 || has_map && matches!(entry_bits, 15 | 16 | 24 | 32);
        let has_pixels = header.width > 0 && header.height > 0;
        (is_map_proper && has_pixels && header.descriptor & INTERLEAVING == 0).then_some(header)
    }

    /// Red, green, blue and alpha, from a pixel or an entry of the colour map.
    fn colour(&self, bytes: &[u8]) -> [u8; 4] {
        match *bytes {
            [grey, alpha] if self.kind == Kind::Grey => [grey, grey, grey, alpha],
            [low, high] => {
                let word = u32::from(u16::from_le_bytes([low, high]));
                let [r, g, b] = [10, 5, 0].map(|shift| raster::widen(word >> shift & 31, 31));
                let is_clear = self.descriptor & ALPHA_BITS != 0 && high < 0x80;
                [r, g, b, if is_clear { 0 } else { u8::MAX }]
            }
            [b, g, r] => [r, g, b, u8::MAX],
            [b, g, r, alpha] => [r, g, b, alpha],
            _ => [bytes[0], bytes[0], bytes[0], u8::MAX],
        }
    }
}

pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    Header::read(start).map(|header| (header.width, header.height))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let header = Header::read(file).ok_or(Fault::Truncated)?;
    let Header { width, height, .. } = header;
    Picture::check_size(width, height)?;
    let bytes_of = |bits: u8| usize::from(bits.div_ceil(8)).max(1);
    let (entry_bytes, pixel_bytes) = (bytes_of(header.entry_bits), bytes_of(header.pixel_bits));
    let mut rest = Cursor::at(file, HEADER_BYTES + header.id_bytes)?;
    let map = rest.take(header.entries * entry_bytes)?.chunks(entry_bytes);
    let length = width * height * pixel_bytes;
    let data = if header.has_runs {
        expand_runs(rest, pixel_bytes, length)?
    } else {
        rest.take(length)?.to_vec()
    };

    let picture = if header.kind == Kind::Mapped {
        let unlisted = std::iter::repeat_n([0, 0, 0, u8::MAX], header.first_entry);
        let map: Vec<_> = unlisted.chain(map.map(|entry| header.colour(entry))).collect();
        mapped(&header, data, &map)?
    } else {
        let pixels = data.chunks(pixel_bytes).map(|pixel| header.colour(pixel));
        raster::with_doubtful_alpha(width, height, pixels)?
    };
    let is_set = |bit: u8| header.descriptor & bit != 0;
    Ok(Turn::mirror(is_set(FROM_RIGHT), !is_set(FROM_TOP)).applied_to(picture)?)
}

fn mapped(header: &Header, data: Vec<u8>, map: &[[u8; 4]]) -> Result<Picture, Fault> {
    let &Header { width, height, .. } = header;
    let entry = |index: usize| map.get(index).copied().unwrap_or([0, 0, 0, u8::MAX]);
    if header.pixel_bits == 16 {
        let pixels = data.as_chunks().0.iter().map(|&it| entry(u16::from_le_bytes(it).into()));
        return Ok(raster::with_doubtful_alpha(width, height, pixels)?);
    }
    let alpha: Vec<u8> = data.iter().map(|&index| entry(index.into())[3]).collect();
    let palette = map.iter().take(256).map(|&[r, g, b, _]| Rgb([r, g, b])).collect();
    let picture = raster::indexed(width, height, data, palette)?;
    Ok(if alpha.iter().all(|&it| it == 0) { picture } else { picture.with_alpha(alpha)? })
}

/// The first `length` bytes that the packets code. A packet may cross lines.
fn expand_runs(mut packets: Cursor, pixel_bytes: usize, length: usize) -> Result<Vec<u8>, Fault> {
    let mut data = Vec::new();
    while data.len() < length {
        let packet = packets.byte()?;
        let bytes = (usize::from(packet & !IS_RUN) + 1) * pixel_bytes;
        let bytes = bytes.min(length - data.len());
        if packet & IS_RUN == 0 {
            data.extend(packets.take(bytes)?);
        } else {
            data.extend(packets.take(pixel_bytes)?.iter().cycle().take(bytes));
        }
    }
    Ok(data)
}
