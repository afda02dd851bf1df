//! Palettes that are bytes: RIFF, ACT, raw, and arrays that BASIC saved.

use super::{MAX_COLOURS, PaletteError};
use crate::files::cursor::Cursor;
use crate::files::raster;
use crate::{Bsave, DacColour, Rgb};

const FULL_TABLE_BYTES: usize = 3 * MAX_COLOURS;
/// A full table, the number of entries in use, and the clear entry.
const ACT_BYTES: usize = FULL_TABLE_BYTES + 4;
const NO_CLEAR_ENTRY: [u8; 2] = [0xff; 2];
const RIFF_VERSION: [u8; 2] = [0, 3];

/// The range of a raw palette's channels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Levels {
    Guessed,
    EightBit,
}

/// `None` if `file` is not a RIFF palette.
pub(super) fn riff(file: &[u8]) -> Option<Result<Vec<Rgb>, PaletteError>> {
    let mut chunks = Cursor(file.strip_prefix(b"RIFF")?.get(4..)?.strip_prefix(b"PAL ")?);
    while let (Ok(name), Ok(length)) = (chunks.array(), chunks.long()) {
        if name == *b"data"
            && let Ok([_, _, low, high]) = chunks.array()
        {
            let announced = usize::from(u16::from_le_bytes([low, high]));
            let entries = chunks.0.as_chunks().0;
            let colours = entries.get(..announced).map(|entries| {
                entries.iter().map(|&[red, green, blue, _]| Rgb([red, green, blue])).collect()
            });
            return Some(
                colours.ok_or(PaletteError::WrongCount { announced, found: entries.len() }),
            );
        }
        if chunks.take((length as usize).saturating_add(length as usize % 2)).is_err() {
            break;
        }
    }
    Some(Err(PaletteError::NoColours))
}

/// Whether `file` is as long as a raw palette of 16 or 256 colours, or as an ACT file.
pub(super) fn has_usual_length(file: &[u8]) -> bool {
    [3 * 16, FULL_TABLE_BYTES, ACT_BYTES].contains(&file.len())
}

/// `None` if no ACT file or raw palette has this length.
pub(super) fn raw(file: &[u8], levels: Levels) -> Option<Vec<Rgb>> {
    if file.len() == ACT_BYTES {
        let (table, trailer) = file.split_at(FULL_TABLE_BYTES);
        // Some writers put 0 for a full table.
        let count = match usize::from(u16::from_be_bytes([trailer[0], trailer[1]])) {
            0 => MAX_COLOURS,
            count => count,
        };
        return table.get(..3 * count).map(raster::rgb_palette);
    }
    let (entries, []) = file.as_chunks() else { return None };
    let is_six_bit = levels == Levels::Guessed && file.iter().all(|&it| it <= DacColour::FULL);
    let colour = |&entry| if is_six_bit { DacColour::from_levels(entry).rgb() } else { Rgb(entry) };
    (entries.len() <= MAX_COLOURS).then(|| entries.iter().map(colour).collect())
}

/// A BSAVE file of a raw palette, or of the long integers that QuickBASIC's `PALETTE USING` takes.
pub(super) fn saved_by_basic(file: &[u8], levels: Levels) -> Option<Vec<Rgb>> {
    let memory = Bsave::decode(file)?.ok()?.memory();
    let longs = memory.as_chunks::<4>().0;
    match memory.len() {
        48 | FULL_TABLE_BYTES => raw(memory, levels),
        64 | 1024 if longs.iter().all(|long| long[3] == 0) => {
            raw(&longs.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>(), levels)
        }
        _ => None,
    }
}

pub(super) fn encode_riff(colours: &[Rgb]) -> Vec<u8> {
    let mut data = [RIFF_VERSION, (colours.len() as u16).to_le_bytes()].concat();
    data.extend(colours.iter().flat_map(|&Rgb([red, green, blue])| [red, green, blue, 0]));
    let length = |more: usize| ((data.len() + more) as u32).to_le_bytes();
    [b"RIFF", &length(12)[..], b"PAL data", &length(0), &data].concat()
}

pub(super) fn encode_act(colours: &[Rgb]) -> Vec<u8> {
    let mut table = encode_raw_8(colours);
    table.resize(FULL_TABLE_BYTES, 0);
    [&table[..], &(colours.len() as u16).to_be_bytes(), &NO_CLEAR_ENTRY].concat()
}

pub(super) fn encode_raw_8(colours: &[Rgb]) -> Vec<u8> {
    colours.iter().flat_map(|colour| colour.0).collect()
}

pub(super) fn encode_raw_6(colours: &[Rgb]) -> Vec<u8> {
    colours.iter().flat_map(|&colour| DacColour::showing(colour).levels()).collect()
}
