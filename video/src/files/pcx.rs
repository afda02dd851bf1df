//! PC Paintbrush files.

use super::error::Fault;
use super::raster;
use crate::{Picture, Rgb, Rgbi};

const HEADER: usize = 128;
/// The byte before a palette of 256 colours.
const PALETTE_MARK: u8 = 12;

pub(super) fn recognises(file: &[u8]) -> bool {
    // The maker's mark, the version, whether there are runs, and the bits in a plane.
    matches!(file, [10, 0 | 2..=5, 0 | 1, 1 | 2 | 4 | 8, ..])
}

pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    Some(Header(start.first_chunk()?).size())
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let (header, data) = file.split_first_chunk().ok_or(Fault::Truncated)?;
    let header = Header(header);
    let (width, height) = header.size();
    Picture::check_size(width, height)?;
    let (bits, planes, stride) = (header.bits(), header.planes(), header.stride());
    let depth = bits * planes;
    if !matches!((bits, planes), (1, 1..=4) | (2, 1..=2) | (4, 1) | (8, 1 | 3 | 4)) {
        return Err(Fault::Unsupported(format!("{planes} planes of {bits} bits")));
    }
    if stride * 8 < width * bits {
        return Err(Fault::damaged(format!("lines of {stride} bytes cannot hold {width} pixels")));
    }
    // Padding is a byte or a few. Much more would let a small picture ask for gigabytes.
    if stride > width + Picture::MAX_SIDE / 8 {
        return Err(Fault::damaged(format!("lines of {stride} bytes are far too long")));
    }

    let length = stride * planes * height;
    let (lines, trailer) = if header.has_runs() {
        expand_runs(data, length)
    } else {
        data.split_at_checked(length).map(|(lines, trailer)| (lines.to_vec(), trailer))
    }
    .ok_or(Fault::Truncated)?;
    let values = lines
        .chunks(stride * planes)
        .flat_map(|row| (0..width).map(move |x| raster::planar_value(row.chunks(stride), bits, x)));
    if depth > 8 {
        return Ok(raster::with_doubtful_alpha(width, height, values.map(u32::to_le_bytes))?);
    }
    let indices: Vec<u8> = values.map(|value| value as u8).collect();
    let palette = if depth == 8 { trailing_palette(trailer)? } else { header.palette(&indices) };
    Ok(raster::indexed(width, height, indices, palette)?)
}

/// The first `length` bytes that `data` codes, and the rest of it. Runs may cross lines.
fn expand_runs(mut data: &[u8], length: usize) -> Option<(Vec<u8>, &[u8])> {
    let mut lines = Vec::new();
    while lines.len() < length {
        match *data.split_off_first()? {
            run @ 0xc0.. => {
                let end = length.min(lines.len() + usize::from(run & 0x3f));
                lines.resize(end, *data.split_off_first()?);
            }
            literal => lines.push(literal),
        }
    }
    Some((lines, data))
}

/// The 256 colours that follow the pixels, or greys if none do.
fn trailing_palette(trailer: &[u8]) -> Result<Vec<Rgb>, Fault> {
    // The palette belongs at the very end, but transfers padded files to whole blocks.
    match (trailer, trailer.last_chunk::<768>()) {
        ([PALETTE_MARK, rest @ ..], _) => {
            rest.get(..768).map(raster::rgb_palette).ok_or(Fault::Truncated)
        }
        (_, Some(last)) => Ok(raster::rgb_palette(last)),
        (_, None) => Ok(raster::grey_palette(8)),
    }
}

struct Header<'a>(&'a [u8; HEADER]);

impl Header<'_> {
    fn word(&self, at: usize) -> usize {
        usize::from(u16::from_le_bytes([self.0[at], self.0[at + 1]]))
    }

    /// The header gives the first and last column and row.
    fn size(&self) -> (usize, usize) {
        let span = |first, last| (self.word(last) + 1).saturating_sub(self.word(first));
        (span(4, 8), span(6, 10))
    }

    fn has_runs(&self) -> bool {
        self.0[2] == 1
    }

    fn bits(&self) -> usize {
        usize::from(self.0[3])
    }

    fn planes(&self) -> usize {
        usize::from(self.0[65])
    }

    /// The bytes in one plane of one line.
    fn stride(&self) -> usize {
        self.word(66)
    }

    /// Whether the picture was made on a CGA screen this wide. Programs of the time put the
    /// screen's size in the resolution fields.
    fn is_from_cga(&self, screen_width: usize) -> bool {
        [self.size(), (self.word(12), self.word(14))].contains(&(screen_width, 200))
    }

    /// Up to 16 colours. For CGA the same bytes hold register settings instead, with nothing to
    /// say so except that they make no sense as colours.
    fn palette(&self, indices: &[u8]) -> Vec<Rgb> {
        let depth = self.bits() * self.planes();
        let bytes = &self.0[16..][..3 << depth];
        let stated = raster::rgb_palette(bytes);
        // Versions 0 and 3 have no palette, and other writers leave it blank.
        let absent = matches!(self.0[1], 0 | 3) || stated.iter().all(|&colour| colour == stated[0]);
        let cga_colour = bytes[0] >> 4;
        match (self.bits(), self.planes()) {
            (1, 1) if absent => vec![Rgb::BLACK, Rgb::WHITE],
            (1, 1) if self.is_from_cga(640) && bytes[1..] == [0; 5] && cga_colour > 0 => {
                vec![Rgb::BLACK, rgbi(cga_colour)]
            }
            (2, 1) if absent => [0, 11, 13, 15].map(rgbi).into(),
            (2, 1)
                if stated[2] == stated[3]
                    && (self.is_from_cga(320) || indices.iter().any(|&index| index >= 2)) =>
            {
                self.cga_palette(cga_colour, stated[1])
            }
            _ if absent => (0..1 << depth).map(rgbi).collect(),
            _ => stated,
        }
    }

    /// The second palette `entry` picks one of CGA's palettes, in one of two ways.
    fn cga_palette(&self, background: u8, entry: Rgb) -> Vec<Rgb> {
        const GREEN_RED_BROWN: [u8; 3] = [2, 4, 6];
        const CYAN_MAGENTA_GREY: [u8; 3] = [3, 5, 7];
        const CYAN_RED_GREY: [u8; 3] = [3, 4, 7];
        let Rgb([red, green, blue]) = entry;
        let (colours, bright) = if self.word(68) == 0 {
            // Early files: the top bits are colour burst off, second palette, and bright.
            let choices = [GREEN_RED_BROWN, CYAN_MAGENTA_GREY, CYAN_RED_GREY, CYAN_RED_GREY];
            (choices[usize::from(red >> 6)], red & 0x20 != 0)
        } else {
            // Later ones, which fill in the palette type, give something like the colour itself.
            (if green > blue { GREEN_RED_BROWN } else { CYAN_MAGENTA_GREY }, green.max(blue) > 200)
        };
        let colours = colours.map(|colour| colour + 8 * u8::from(bright));
        std::iter::once(background).chain(colours).map(rgbi).collect()
    }
}

fn rgbi(colour: u8) -> Rgb {
    Rgbi::from_bits(colour).rgb()
}
