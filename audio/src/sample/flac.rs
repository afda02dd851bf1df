//! Reads a sample from a FLAC file. `claxon` decodes the frames; its reader of metadata is not used,
//! since that refuses a whole file for one comment that is not UTF-8.

use std::io::{Cursor, ErrorKind};

use claxon::frame::FrameReader;

use super::{Levels, Sample, SampleError, loop_points};

pub(super) const MAGIC: &[u8] = b"fLaC";
const FORMAT: &str = "FLAC";

const STREAM_INFO: u8 = 0;
const APPLICATION: u8 = 2;
const COMMENTS: u8 = 4;

/// What a file's first block says of its sound.
struct StreamInfo {
    rate_hz: u32,
    channels: u16,
    bits: u32,
    /// A program that writes to a pipe cannot go back to fill this in.
    frames: Option<u64>,
}

impl StreamInfo {
    fn of(file: &[u8]) -> Option<Self> {
        let (_, block) = Blocks::of(file).next().filter(|&(kind, _)| kind == STREAM_INFO)?;
        let fields = u64::from_be_bytes(*block.get(10..)?.first_chunk()?);
        Some(Self {
            rate_hz: (fields >> 44) as u32,
            channels: (fields >> 41 & 7) as u16 + 1,
            bits: (fields >> 36 & 31) as u32 + 1,
            frames: Some(fields & ((1 << 36) - 1)).filter(|&frames| frames > 0),
        })
    }
}

/// Yields the kind and the body of each block of metadata.
struct Blocks<'a> {
    rest: &'a [u8],
    has_ended: bool,
}

impl<'a> Blocks<'a> {
    fn of(file: &'a [u8]) -> Self {
        Self { rest: file.strip_prefix(MAGIC).unwrap_or_default(), has_ended: false }
    }
}

impl<'a> Iterator for Blocks<'a> {
    type Item = (u8, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let (&[kind, a, b, c], rest) = self.rest.split_first_chunk().filter(|_| !self.has_ended)?;
        let body;
        (body, self.rest) = rest.split_at_checked(u32::from_be_bytes([0, a, b, c]) as usize)?;
        self.has_ended = kind >= 0x80;
        Some((kind & 0x7F, body))
    }
}

pub(super) fn read(file: &[u8]) -> Result<Sample, SampleError> {
    let info = StreamInfo::of(file)
        .ok_or_else(|| SampleError::damaged(FORMAT, "it does not say what its sound is"))?;
    Sample::check_format(info.rate_hz, info.channels)?;
    Sample::check_decoded(info.frames.unwrap_or(0) * u64::from(info.channels))?;

    let (mut blocks, mut loops) = (Blocks::of(file), Vec::new());
    for (kind, body) in &mut blocks {
        match (kind, body.split_at_checked(12)) {
            (COMMENTS, _) => loops.extend(loop_points::from_comments(body, info.rate_hz)),
            // The chunks of a WAV file, which `flac --keep-foreign-metadata` carries along.
            (APPLICATION, Some((name, chunk))) if name.starts_with(b"riffsmpl") => {
                loops.extend(loop_points::from_sampler_chunk(chunk));
            }
            _ => {}
        }
    }
    if !blocks.has_ended {
        return Err(SampleError::Unfinished { format: FORMAT });
    }
    let levels = Levels::of(decode(blocks.rest, &info)?, info.channels, info.bits);
    Ok(Sample::of(info.rate_hz, info.channels, levels)?.with_stated_loops(loops))
}

fn decode(frames: &[u8], info: &StreamInfo) -> Result<Vec<i16>, SampleError> {
    let channels = u32::from(info.channels);
    let (mut levels, mut buffer, mut rest) = (Vec::new(), Vec::new(), Cursor::new(frames));
    let stated_levels = info.frames.map(|frames| frames as usize * channels as usize);
    // Stopping at the stated length leaves alone any tags that follow the sound.
    while stated_levels.is_none_or(|stated| levels.len() < stated) {
        let block = match FrameReader::new(&mut rest).read_next_or_eof(buffer) {
            Ok(Some(block)) if block.channels() == channels => block,
            Ok(Some(_)) => return Err(SampleError::damaged(FORMAT, "its channels change")),
            Ok(None) if stated_levels.is_none() => break,
            Ok(None) => return Err(SampleError::Unfinished { format: FORMAT }),
            Err(claxon::Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                return Err(SampleError::Unfinished { format: FORMAT });
            }
            Err(claxon::Error::Unsupported(_)) => return Err(unusual()),
            Err(_) if info.bits > 24 => return Err(unusual()),
            Err(error) => return Err(SampleError::damaged(FORMAT, error)),
        };
        Sample::check_decoded(levels.len() as u64 + u64::from(block.len()))?;
        for frame in 0..block.duration() {
            levels.extend((0..channels).map(|it| to_16_bits(block.sample(it, frame), info.bits)));
        }
        buffer = block.into_buffer();
    }
    Ok(levels)
}

fn unusual() -> SampleError {
    SampleError::Codec { format: FORMAT, codec: "an unusual encoding".into() }
}

/// To the nearest, as for a WAV file.
fn to_16_bits(level: i32, bits: u32) -> i16 {
    let widened = i64::from(level) << (32 - bits);
    ((widened + (1 << 15)) >> 16).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
