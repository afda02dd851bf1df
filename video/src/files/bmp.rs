//! Windows and OS/2 bitmaps.

use super::error::Fault;
use super::raster;
use crate::{Picture, Rgb};

/// The length of the file header, after which comes an information header of one of many lengths.
const FILE_HEADER: usize = 14;
/// OS/2 1.x: sizes of 16 bits, and three bytes a colour.
const CORE_HEADER: usize = 12;
/// Windows 3. Bit masks follow it, just where the longer Windows headers hold them.
const INFO_HEADER: usize = 40;
const WINDOWS_HEADERS: [usize; 5] = [INFO_HEADER, 52, 56, 108, 124];

pub(super) fn recognises(file: &[u8]) -> bool {
    file.starts_with(b"BM") && matches!(number(file, FILE_HEADER, 4), Ok(12..=124))
}

pub(super) fn size(start: &[u8]) -> Option<(usize, usize)> {
    Header::read(start).ok().map(|header| (header.width, header.height))
}

pub(super) fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let header = Header::read(file)?;
    let Header { width, height, bits, .. } = header;
    let data = file.get(header.pixels_start..).ok_or(Fault::Truncated)?;
    let indices = match header.coding {
        Coding::Masked(masks) => {
            let rows = header.rows(data, (width * bits).div_ceil(32) * 4, width * bits / 8)?;
            let pixels = rows.flat_map(|row| row.chunks(bits / 8)).map(little_endian);
            let channels = pixels.map(|pixel| masks.map(|mask| channel(pixel, mask)));
            return Ok(raster::with_doubtful_alpha(width, height, channels)?);
        }
        Coding::Packed => header
            .rows(data, (width * bits).div_ceil(32) * 4, (width * bits).div_ceil(8))?
            .flat_map(|row| (0..width).map(move |x| raster::packed_value(row, bits, x)))
            .collect(),
        Coding::Runs => {
            header.rows(&header.expand_runs(data)?, width, width)?.flatten().copied().collect()
        }
    };
    Ok(raster::indexed(width, height, indices, header.palette(file)?)?)
}

#[derive(Clone, Copy)]
enum Coding {
    /// Plain palette indices.
    Packed,
    /// Run-length coded palette indices.
    Runs,
    /// Colours, with the bits that hold red, green, blue and alpha.
    Masked([u32; 4]),
}

struct Header {
    length: usize,
    pixels_start: usize,
    width: usize,
    height: usize,
    top_down: bool,
    bits: usize,
    coding: Coding,
    /// 0 means as many as the bits allow.
    colours: usize,
}

impl Header {
    fn read(file: &[u8]) -> Result<Self, Fault> {
        let length = number(file, FILE_HEADER, 4)? as usize;
        let header = file.get(FILE_HEADER..FILE_HEADER + length).ok_or(Fault::Truncated)?;
        // OS/2 2.x may end its header after any field, and the rest are then zero.
        let field = |at, bytes| number(header, at, bytes).unwrap_or(0);
        let (width, height, bits) = if length == CORE_HEADER {
            (field(4, 2), field(6, 2) as i32, field(10, 2))
        } else {
            (field(4, 4), field(8, 4) as i32, field(14, 2))
        };
        let (width, top_down, height) =
            (width as usize, height < 0, height.unsigned_abs() as usize);
        Picture::check_size(width, height)?;

        let windows = WINDOWS_HEADERS.contains(&length);
        let mask = |channel: usize| number(file, FILE_HEADER + INFO_HEADER + 4 * channel, 4);
        let unsupported = |feature: &str| Err(Fault::Unsupported(feature.into()));
        let coding = match (field(16, 4), bits) {
            (0, 1 | 2 | 4 | 8) => Coding::Packed,
            (0, 16) => Coding::Masked([0x7c00, 0x03e0, 0x001f, 0]),
            (0, 24 | 32) => Coding::Masked([0xff_0000, 0xff00, 0xff, 0xff00_0000]),
            (1, 8) | (2, 4) => Coding::Runs,
            (method @ (3 | 6), 16 | 24 | 32) if windows => {
                let alpha = if method == 6 || length >= 56 { mask(3)? } else { 0 };
                Coding::Masked([mask(0)?, mask(1)?, mask(2)?, alpha])
            }
            (0, _) => return unsupported(&format!("{bits} bits a pixel")),
            (3, 1) => return unsupported("Huffman coding"),
            (4, 24) => return unsupported("24-bit runs"),
            (4 | 5, _) => return unsupported("a JPEG or PNG inside"),
            (method, _) => {
                return Err(Fault::damaged(format!(
                    "no {bits}-bit compression is number {method}"
                )));
            }
        };
        let pixels_start = number(file, 10, 4)? as usize;
        if pixels_start < FILE_HEADER + length {
            return Err(Fault::damaged("its pixels start inside its header"));
        }
        let (bits, colours) = (bits as usize, field(32, 4) as usize);
        Ok(Self { length, pixels_start, width, height, top_down, bits, coding, colours })
    }

    /// The palette ends where the pixels start, whatever the header says of its length.
    fn palette(&self, file: &[u8]) -> Result<Vec<Rgb>, Fault> {
        let table =
            file.get(FILE_HEADER + self.length..self.pixels_start).ok_or(Fault::Truncated)?;
        let most = 1 << self.bits;
        let palette: Vec<Rgb> = table
            .chunks_exact(if self.length == CORE_HEADER { 3 } else { 4 })
            .take(if self.colours == 0 { most } else { self.colours.min(most) })
            .map(|entry| Rgb([entry[2], entry[1], entry[0]]))
            .collect();
        Ok(if palette.is_empty() { raster::grey_palette(self.bits) } else { palette })
    }

    /// The `used` bytes of each row, from the top. The last in the file may lack its padding.
    fn rows<'a>(
        &self,
        data: &'a [u8],
        stride: usize,
        used: usize,
    ) -> Result<impl Iterator<Item = &'a [u8]>, Fault> {
        let last = self.height - 1;
        if data.len() < last * stride + used {
            return Err(Fault::Truncated);
        }
        let order = (0..=last).map(move |y| if self.top_down { y } else { last - y });
        Ok(order.map(move |row| &data[row * stride..][..used]))
    }

    /// One byte a pixel, in the file's order of rows. Pixels that are skipped have index 0.
    fn expand_runs(&self, mut data: &[u8]) -> Result<Vec<u8>, Fault> {
        let Self { width, height, bits, .. } = *self;
        let mut take = |count: usize| data.split_off(..count).ok_or(Fault::Truncated);
        let mut indices = vec![0; width * height];
        let (mut x, mut y) = (0, 0);
        while y < height - 1 || (y < height && x < width) {
            let code = take(2)?;
            let (count, pattern) = match (usize::from(code[0]), usize::from(code[1])) {
                (0, 0) => {
                    (x, y) = (0, y + 1);
                    continue;
                }
                (0, 1) => break,
                (0, 2) => {
                    let jump = take(2)?;
                    (x, y) = (x + usize::from(jump[0]), y + usize::from(jump[1]));
                    continue;
                }
                (0, literals) => (literals, take((literals * bits).div_ceil(16) * 2)?),
                (repeats, _) => (repeats, &code[1..]),
            };
            // Some writers code a row's padding too, but nothing starts beyond that.
            if x >= (width * bits).next_multiple_of(32) / bits {
                return Err(Fault::damaged("a run lies outside the picture"));
            }
            let row = indices[y * width..][..width].iter_mut().skip(x).take(count);
            for (n, index) in row.enumerate() {
                *index = raster::packed_value(pattern, bits, n % (pattern.len() * 8 / bits));
            }
            x += count;
        }
        Ok(indices)
    }
}

/// The bits of `pixel` under `mask`, as a level out of 255.
fn channel(pixel: u32, mask: u32) -> u8 {
    let shift = mask.trailing_zeros();
    match mask.checked_shr(shift) {
        None => 0,
        Some(0xff) => (pixel >> shift) as u8,
        Some(full) => raster::widen((pixel & mask) >> shift, full),
    }
}

fn number(bytes: &[u8], at: usize, length: usize) -> Result<u32, Fault> {
    bytes.get(at..at + length).map(little_endian).ok_or(Fault::Truncated)
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}
