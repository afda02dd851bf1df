//! The IFF container, its run-length coding, and the chunks that describe colour cycles.

use super::error::Fault;
use crate::{ColourCycle, CycleDirection};

/// Each may be a colour cycle, which costs time at every tick. Real files have up to two dozen.
const MAX_CHUNKS: usize = 1000;

/// The chunks of one `FORM`.
pub(super) struct Form<'a> {
    pub(super) kind: [u8; 4],
    chunks: Vec<(&'a [u8; 4], &'a [u8])>,
}

impl<'a> Form<'a> {
    pub(super) fn read(file: &'a [u8]) -> Result<Self, Fault> {
        let (_, length, mut rest) = split_header(file).ok_or(Fault::Truncated)?;
        // Some writers count the header in the length, or leave it out of the last chunk's.
        if length > file.len() {
            return Err(Fault::Truncated);
        }
        let trailing = rest.len().saturating_sub(length);
        let kind = *rest.first_chunk().ok_or(Fault::Truncated)?;
        rest = &rest[4..];
        let mut chunks = Vec::new();
        while rest.len() > trailing
            && let Some((id, length, body)) = split_header(rest)
        {
            let (data, after) = body.split_at_checked(length).ok_or(Fault::Truncated)?;
            if chunks.len() == MAX_CHUNKS {
                return Err(Fault::Unsupported(format!("over {MAX_CHUNKS} chunks")));
            }
            chunks.push((id, data));
            // A byte should pad a chunk of odd length, but not every writer adds it.
            let padded = length % 2 == 1 && !starts_with_chunk(after);
            rest = after.get(usize::from(padded)..).unwrap_or_default();
        }
        Ok(Self { kind, chunks })
    }

    /// The last chunk of this name, since later ones override earlier.
    pub(super) fn chunk(&self, id: [u8; 4]) -> Option<&'a [u8]> {
        self.all(id).last()
    }

    fn all(&self, id: [u8; 4]) -> impl Iterator<Item = &'a [u8]> {
        self.chunks.iter().filter(move |chunk| *chunk.0 == id).map(|chunk| chunk.1)
    }

    /// The cycles that move, cut to fit the `last` index that there is.
    pub(super) fn cycles(&self, last: u8) -> Vec<ColourCycle> {
        let ranges = || self.all(*b"CRNG").filter_map(<[u8]>::first_chunk::<8>);
        // PC files are found that cycle with no range marked active. There the rate alone decides.
        let all_active = self.kind == *b"PBM " && ranges().all(|range| range[5] & 1 == 0);
        let cycles: Vec<_> =
            ranges().filter_map(|&range| deluxe_paint_cycle(range, all_active, last)).collect();
        if !cycles.is_empty() {
            return cycles;
        }
        self.all(*b"CCRT")
            .filter_map(|chunk| graphicraft_cycle(*chunk.first_chunk()?, last))
            .collect()
    }
}

/// A chunk's name, its length, and all that follows those.
fn split_header(bytes: &[u8]) -> Option<(&[u8; 4], usize, &[u8])> {
    let (id, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    Some((id, u32::from_be_bytes(*length) as usize, rest))
}

fn starts_with_chunk(bytes: &[u8]) -> bool {
    split_header(bytes).is_some_and(|(id, length, rest)| {
        id.iter().all(|letter| (b' '..=b'~').contains(letter)) && length <= rest.len()
    })
}

fn deluxe_paint_cycle(chunk: [u8; 8], active: bool, last: u8) -> Option<ColourCycle> {
    /// The rate at the bottom of DeluxePaint's slider, at which a range stands still.
    const IDLE_RATE: i16 = 36;
    let rate = i16::from_be_bytes([chunk[2], chunk[3]]);
    // Bit 0 is "active" and bit 1 "reverse". Any other bit marks memory that was never set.
    let direction = match u16::from_be_bytes([chunk[4], chunk[5]]) | u16::from(active) {
        1 => CycleDirection::Up,
        3 => CycleDirection::Down,
        _ => return None,
    };
    ColourCycle::new(chunk[6]..=chunk[7].min(last), direction, rate as u16)
        .filter(|_| rate > IDLE_RATE)
}

/// Graphicraft states the time of one step, in seconds and microseconds.
fn graphicraft_cycle(chunk: [u8; 12], last: u8) -> Option<ColourCycle> {
    let direction = match i16::from_be_bytes([chunk[0], chunk[1]]) {
        1 => CycleDirection::Up,
        -1 => CycleDirection::Down,
        _ => return None,
    };
    let time = u64::from_be_bytes(*chunk.last_chunk()?);
    let microseconds = (time >> 32) * 1_000_000 + (time & 0xffff_ffff);
    let step_a_microsecond = u64::from(ColourCycle::STEP_A_TICK) * 1_000_000 / 60;
    let rate = (step_a_microsecond + microseconds / 2).checked_div(microseconds)?;
    // A display cannot show more than a step a tick.
    let rate = rate.min(u64::from(ColourCycle::STEP_A_TICK)) as u16;
    ColourCycle::new(chunk[2]..=chunk[3].min(last), direction, rate)
}

/// Up to `length` bytes from `ByteRun1` coding. Runs may cross rows.
pub(super) fn expand_runs(mut data: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while bytes.len() < length
        && let Some(&code) = data.split_off_first()
    {
        let count = usize::from((code as i8).unsigned_abs()) + 1;
        match code {
            0..0x80 => bytes.extend(data.split_off(..count.min(data.len())).unwrap_or_default()),
            0x80 => {}
            _ => {
                let Some(&value) = data.split_off_first() else { break };
                bytes.resize(bytes.len() + count, value);
            }
        }
    }
    bytes.truncate(length);
    bytes
}
