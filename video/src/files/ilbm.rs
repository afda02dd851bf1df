//! DeluxePaint's pictures: ILBM, in bit planes, and PBM, with a byte a pixel.

use super::error::Fault;
use super::iff::{self, Form};
use super::raster;
use crate::{ColourCycle, Picture, Rgb};

/// `None` unless `BMHD` is the first chunk, as it usually is.
pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    let &[b'B', b'M', b'H', b'D', _, _, _, _, a, b, c, d] = start.get(12..24)? else { return None };
    Some((u16::from_be_bytes([a, b]).into(), u16::from_be_bytes([c, d]).into()))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let form = Form::read(file)?;
    let header = Header::read(&form)?;
    let Header { width, height, planes, .. } = header;
    if [*b"SHAM", *b"CTBL", *b"PCHG"].iter().any(|&id| form.chunk(id).is_some()) {
        return Err(Fault::Unsupported("a palette for each line".into()));
    }
    let body = Body::read(&form, &header)?;
    let picture = if planes > 8 {
        raster::with_doubtful_alpha(width, height, body.values().map(u32::to_le_bytes))?
    } else {
        colour(&form, &header, body.values().map(|value| value as u8).collect())?
    };
    let is_key = |value| value == header.transparent_colour;
    let clear: Vec<bool> = match header.masking {
        Masking::Plane => body.mask().map(|bit| bit == 0).collect(),
        Masking::Colour if planes <= 8 => body.values().map(is_key).collect(),
        Masking::Lasso if planes <= 8 => {
            reached_from_edge(body.values().map(is_key).collect(), width)
        }
        _ => return Ok(picture),
    };
    Ok(picture.with_alpha(clear.into_iter().map(|clear| if clear { 0 } else { 255 }).collect())?)
}

/// Which pixels are clear.
#[derive(Clone, Copy, PartialEq)]
enum Masking {
    None,
    /// Those with a 0 in an extra plane. DeluxePaint saves its stencil so.
    Plane,
    /// Those of the transparent colour.
    Colour,
    /// Those of the transparent colour that the picture does not enclose.
    Lasso,
}

/// The `BMHD` chunk.
struct Header {
    width: usize,
    height: usize,
    planes: usize,
    /// A byte a pixel, not planes.
    chunky: bool,
    masking: Masking,
    has_runs: bool,
    transparent_colour: u32,
}

impl Header {
    fn read(form: &Form) -> Result<Self, Fault> {
        let bytes = form.chunk(*b"BMHD").and_then(<[u8]>::first_chunk::<14>);
        let bytes = bytes.ok_or_else(|| Fault::damaged("it has no BMHD header"))?;
        let word = |at: usize| u16::from_be_bytes([bytes[at], bytes[at + 1]]);
        let (planes, chunky) = (usize::from(bytes[8]), form.kind == *b"PBM ");
        match (planes, chunky) {
            (0, _) => return Err(Fault::Unsupported("only a palette".into())),
            (1..=8, _) | (24 | 32, false) => {}
            _ => return Err(Fault::Unsupported(format!("{planes} planes"))),
        }
        let (width, height) = (usize::from(word(0)), usize::from(word(2)));
        Picture::check_size(width, height)?;
        let masking = match bytes[9] {
            1 if !chunky => Masking::Plane,
            2 => Masking::Colour,
            3 => Masking::Lasso,
            _ => Masking::None,
        };
        let has_runs = match bytes[10] {
            0 => false,
            1 => true,
            method => return Err(Fault::Unsupported(format!("compression method {method}"))),
        };
        let transparent_colour = u32::from(word(12));
        Ok(Self { width, height, planes, chunky, masking, has_runs, transparent_colour })
    }
}

/// The `BODY` chunk, expanded. Each row is a line of each plane and then of the mask.
struct Body {
    bytes: Vec<u8>,
    width: usize,
    planes: usize,
    bits: usize,
    line_length: usize,
    row_length: usize,
}

impl Body {
    fn read(form: &Form, header: &Header) -> Result<Self, Fault> {
        let &Header { width, height, .. } = header;
        let data =
            form.chunk(*b"BODY").ok_or_else(|| Fault::damaged("it has no BODY of pixels"))?;
        let (planes, bits) = if header.chunky { (1, 8) } else { (header.planes, 1) };
        let lines_a_row = planes + usize::from(header.masking == Masking::Plane);
        let unpadded = (width * bits).div_ceil(8);
        let length = unpadded.next_multiple_of(2) * lines_a_row * height;
        let bytes = if header.has_runs {
            iff::expand_runs(data, length)
        } else {
            data[..length.min(data.len())].to_vec()
        };
        // Lines should fill whole words, but some writers stop at whole bytes.
        if bytes.len() != length && bytes.len() != unpadded * lines_a_row * height {
            return Err(Fault::damaged("its BODY has too few pixels"));
        }
        let row_length = bytes.len() / height;
        Ok(Self { bytes, width, planes, bits, line_length: row_length / lines_a_row, row_length })
    }

    fn values(&self) -> impl Iterator<Item = u32> {
        self.bytes.chunks(self.row_length).flat_map(move |row| {
            let lines = row[..self.planes * self.line_length].chunks(self.line_length);
            (0..self.width).map(move |x| raster::planar_value(lines.clone(), self.bits, x))
        })
    }

    fn mask(&self) -> impl Iterator<Item = u8> {
        self.bytes.chunks(self.row_length).flat_map(move |row| {
            let line = &row[self.planes * self.line_length..];
            (0..self.width).map(move |x| raster::packed_value(line, 1, x))
        })
    }
}

/// How the Amiga turns a pixel's value into a colour.
enum Display {
    Palette,
    /// Extra Half-Brite: colours 32 to 63 are the first 32 at half the level.
    HalfBrite,
    /// Hold-And-Modify: a pixel takes a palette colour, or changes a channel of the one before.
    HoldAndModify,
}

impl Display {
    fn of(form: &Form, header: &Header, colours: Option<usize>) -> Self {
        const HALF_BRITE: u32 = 0x80;
        const HOLD_AND_MODIFY: u32 = 0x800;
        let mode =
            form.chunk(*b"CAMG").and_then(<[u8]>::first_chunk).map(|&m| u32::from_be_bytes(m));
        match (header.planes, mode, colours) {
            _ if header.chunky => Self::Palette,
            (5..=8, Some(mode), _) if mode & HOLD_AND_MODIFY != 0 => Self::HoldAndModify,
            (6, Some(mode), _) if mode & HALF_BRITE != 0 => Self::HalfBrite,
            // Early programs wrote no mode, but six planes could mean only these two.
            (6, None, Some(..=16)) => Self::HoldAndModify,
            (6, None, Some(..=32)) => Self::HalfBrite,
            _ => Self::Palette,
        }
    }
}

/// The picture that `values` of up to eight bits stand for.
fn colour(form: &Form, header: &Header, values: Vec<u8>) -> Result<Picture, Fault> {
    let &Header { width, height, planes, .. } = header;
    let stated = form.chunk(*b"CMAP").map(raster::rgb_palette).filter(|map| !map.is_empty());
    let display = Display::of(form, header, stated.as_ref().map(Vec::len));
    let bits = match display {
        Display::Palette => planes,
        Display::HalfBrite => 5,
        Display::HoldAndModify if planes <= 6 => 4,
        Display::HoldAndModify => 6,
    };
    let mut palette = stated.unwrap_or_else(|| raster::grey_palette(bits));
    palette.resize(1 << bits, Rgb::BLACK);
    let mut cycles = form.cycles((palette.len() - 1) as u8);
    match display {
        Display::Palette => {}
        Display::HalfBrite => {
            palette
                .extend(palette.clone().iter().map(|colour| Rgb(colour.0.map(|level| level / 2))));
            // The dim colours come from the same registers, so they move too.
            cycles.extend(cycles.clone().iter().filter_map(|cycle| {
                let (first, last) = cycle.indices().into_inner();
                ColourCycle::new(first + 32..=last + 32, cycle.direction(), cycle.rate())
            }));
        }
        Display::HoldAndModify => {
            let rows = values.chunks(width).flat_map(|row| hold_and_modify(row, bits, &palette));
            return Ok(Picture::true_colour(width, height, rows.collect())?);
        }
    }
    Ok(raster::indexed(width, height, values, palette)?.with_cycles(cycles)?)
}

/// One row, which starts from the border's colour. The low `bits` of a value are its data.
fn hold_and_modify(row: &[u8], bits: usize, palette: &[Rgb]) -> impl Iterator<Item = Rgb> {
    row.iter().scan(palette[0], move |held, &value| {
        let data = value & ((1 << bits) - 1);
        // Four bits are the whole of an early Amiga's level. Six are the top of a later one's.
        let modify =
            |level: &mut u8| *level = if bits == 4 { data * 0x11 } else { data << 2 | *level & 3 };
        let Rgb([red, green, blue]) = held;
        match value >> bits {
            0 => *held = palette[usize::from(data)],
            1 => modify(blue),
            2 => modify(red),
            _ => modify(green),
        }
        Some(*held)
    })
}

/// Which of the `open` pixels can be reached from the edge by steps across and down.
fn reached_from_edge(mut open: Vec<bool>, width: usize) -> Vec<bool> {
    let count = open.len();
    let mut reached = vec![false; count];
    let sides = (0..count).step_by(width).flat_map(|start| [start, start + width - 1]);
    let mut queue: std::collections::VecDeque<_> =
        (0..width).chain(count - width..count).chain(sides).collect();
    while let Some(at) = queue.pop_front() {
        if open.get_mut(at).is_some_and(std::mem::take) {
            reached[at] = true;
            // A step off one side lands on the other, which is an edge anyway.
            queue.extend([at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width]);
        }
    }
    reached
}
