//! Looks over a Vorbis stream's headers before `lewton` is given them. It trusts their sizes, so a
//! few bytes could make it take gigabytes or panic.
//!
//! It steps through the fields as `lewton` does, and decodes nothing.

use lewton::header::IdentHeader;

use super::FORMAT;
use crate::SampleError;

/// The most numbers in all the codebooks. Those of libvorbis have under a tenth of this.
const MAX_CODEBOOK_VALUES: u64 = 4 << 20;

pub(super) fn damaged() -> SampleError {
    SampleError::damaged(FORMAT, "its Vorbis headers make no sense")
}

fn unusual(what: &str) -> SampleError {
    SampleError::Codec { format: FORMAT, codec: format!("Vorbis with {what}") }
}

/// `lewton`'s transform needs blocks of 256 frames or more, and it counts a block's levels in 16 bits.
pub(super) fn check_blocks(identity: &IdentHeader) -> Result<(), SampleError> {
    let levels = u32::from(identity.audio_channels) << identity.blocksize_1;
    let is_usual = identity.blocksize_0 >= 8 && u16::try_from(levels).is_ok();
    if is_usual { Ok(()) } else { Err(unusual("blocks of an unusual size")) }
}

/// Checks the third header, as far as its floors.
pub(super) fn check(packet: &[u8]) -> Result<(), SampleError> {
    let mut bits = Bits { bytes: packet.strip_prefix(b"\x05vorbis").ok_or_else(damaged)?, at: 0 };
    let mut values_left = MAX_CODEBOOK_VALUES;
    for _ in 0..=bits.take(8)? {
        skip_codebook(&mut bits, &mut values_left)?;
    }
    let placeholders = bits.take(6)? + 1;
    bits.skip(16 * placeholders);
    for _ in 0..=bits.take(6)? {
        // Only the encoder's trial versions wrote floor 0, before 2002.
        if bits.take(16)? == 0 {
            return Err(unusual("floor 0"));
        }
        skip_floor(&mut bits)?;
    }
    Ok(())
}

fn skip_codebook(bits: &mut Bits<'_>, values_left: &mut u64) -> Result<(), SampleError> {
    bits.skip(24);
    let (dimensions, entries) = (bits.take(16)?, bits.take(24)?);
    *values_left = values_left.checked_sub(entries * dimensions.max(1)).ok_or_else(damaged)?;
    if bits.take(1)? == 1 {
        // A count of the entries with each length of code, which may be up to 32.
        let (mut length, mut left) = (bits.take(5)?, entries);
        while left > 0 {
            let count = bits.take(left.ilog2() + 1)?;
            left = left.checked_sub(count).filter(|_| length < 32).ok_or_else(damaged)?;
            length += 1;
        }
    } else {
        let is_sparse = bits.take(1)? == 1;
        for _ in 0..entries {
            if !is_sparse || bits.take(1)? == 1 {
                bits.take(5)?;
            }
        }
    }
    let values = match bits.take(4)? {
        0 => return Ok(()),
        _ if dimensions == 0 => return Err(damaged()),
        // The side of the largest lattice that has no more points than there are entries.
        1 => {
            let fits =
                |side: &u64| side.checked_pow(dimensions as u32).is_some_and(|it| it <= entries);
            (1..=entries).take_while(fits).count() as u64
        }
        _ => entries * dimensions,
    };
    bits.skip(64);
    let value_bits = bits.take(4)? + 1;
    bits.skip(1 + values * value_bits);
    Ok(())
}

fn skip_floor(bits: &mut Bits<'_>) -> Result<(), SampleError> {
    let partitions: Vec<u64> =
        (0..bits.take(5)?).map(|_| bits.take(4)).collect::<Result<_, _>>()?;
    let mut dimensions = Vec::new();
    for _ in 0..partitions.iter().max().map_or(0, |class| class + 1) {
        dimensions.push(bits.take(3)? + 1);
        let subclass_bits = bits.take(2)?;
        bits.skip(8 * (u64::from(subclass_bits > 0) + (1 << subclass_bits)));
    }
    bits.skip(2);
    let range_bits = bits.take(4)?;
    bits.skip(partitions.iter().map(|&class| dimensions[class as usize] * range_bits).sum());
    Ok(())
}

/// Numbers that are packed with their lowest bit first.
struct Bits<'a> {
    bytes: &'a [u8],
    at: u64,
}

impl Bits<'_> {
    fn take(&mut self, count: u32) -> Result<u64, SampleError> {
        (0..count).try_fold(0, |number, place| {
            let byte = self.bytes.get((self.at / 8) as usize).ok_or_else(damaged)?;
            let bit = u64::from(byte >> (self.at % 8) & 1);
            self.at += 1;
            Ok(number | bit << place)
        })
    }

    fn skip(&mut self, count: u64) {
        self.at += count;
    }
}
