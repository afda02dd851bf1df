//! Reads a sample from an Ogg file of Vorbis or FLAC.

mod setup;
mod vorbis;

use std::io::{Cursor, ErrorKind};

use ogg::{OggReadError, Packet, PacketReader};

use super::{Levels, Sample, SampleError, flac, loop_points};

pub(super) const MAGIC: &[u8] = b"OggS";
const FORMAT: &str = "Ogg";

const VORBIS: &[u8] = b"\x01vorbis";
const FLAC: &[u8] = b"\x7FFLAC";
/// What comes before the start of a FLAC file: the name, a version and a count of headers.
const FLAC_PREFIX_BYTES: usize = 9;

pub(super) fn read(file: &[u8]) -> Result<Sample, SampleError> {
    let Some(first) = sound_packets(file).next().transpose()? else {
        let is_opus = file.windows(8).take(1024).any(|it| it == b"OpusHead");
        let codec = if is_opus { "Opus" } else { "neither Vorbis nor FLAC" }.into();
        return Err(SampleError::Codec { format: FORMAT, codec });
    };
    if first.data.starts_with(FLAC) { read_flac(file) } else { read_vorbis(file, &first) }
}

/// Files that were joined may number their streams alike, so each gets a reader of its own.
fn packets(file: &[u8]) -> impl Iterator<Item = Result<Packet, OggReadError>> {
    const FIRST_PAGE: &[u8] = b"OggS\0\x02";
    let mut reader = PacketReader::new(Cursor::new(file));
    std::iter::from_fn(move || {
        let packet = reader.read_packet().transpose()?;
        let cursor = reader.get_mut().clone();
        let rest = file.get(cursor.position() as usize..).unwrap_or_default();
        if packet.as_ref().is_ok_and(Packet::last_in_stream) && rest.starts_with(FIRST_PAGE) {
            reader = PacketReader::new(cursor);
        }
        Some(packet)
    })
}

/// The packets of one stream of sound after another. A file may interleave other streams with
/// them, such as a picture's, and any more that play at the same time are left out too.
fn sound_packets(file: &[u8]) -> impl Iterator<Item = Result<Packet, SampleError>> {
    let (mut serial, mut is_among_starts) = (None, false);
    packets(file).filter_map(move |packet| {
        let packet = match packet {
            Ok(packet) => packet,
            Err(OggReadError::ReadError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                return Some(Err(SampleError::Unfinished { format: FORMAT }));
            }
            Err(OggReadError::HashMismatch(..)) => {
                return Some(Err(SampleError::damaged(FORMAT, "a page fails its checksum")));
            }
            Err(_) => return Some(Err(SampleError::damaged(FORMAT, "its pages make no sense"))),
        };
        // Streams that play together all start before any goes on.
        is_among_starts &= packet.first_in_stream();
        let is_sound = [VORBIS, FLAC].iter().any(|name| packet.data.starts_with(name));
        if packet.first_in_stream() && is_sound && !is_among_starts {
            (serial, is_among_starts) = (Some(packet.stream_serial()), true);
        }
        (serial == Some(packet.stream_serial())).then_some(Ok(packet))
    })
}

fn read_flac(file: &[u8]) -> Result<Sample, SampleError> {
    let mut plain = Vec::new();
    for packet in sound_packets(file) {
        let packet = packet?;
        if packet.first_in_stream() && !plain.is_empty() {
            return Err(SampleError::Codec {
                format: FORMAT,
                codec: "a chain of FLAC files".into(),
            });
        }
        plain.extend(packet.data);
    }
    flac::read(plain.get(FLAC_PREFIX_BYTES..).unwrap_or_default())
}

/// Files that have been joined end to end are played in turn, with the first one's loop.
fn read_vorbis(file: &[u8], first: &Packet) -> Result<Sample, SampleError> {
    let (rate_hz, channels) = vorbis::Stream::start(&first.data)?.format();
    Sample::check_decoded(frames_announced(file)?.saturating_mul(channels.into()))?;

    let (mut levels, mut stream, mut looped) = (Vec::new(), None, None);
    for packet in sound_packets(file) {
        let packet = packet?;
        if packet.first_in_stream() {
            let next = vorbis::Stream::start(&packet.data)?;
            if next.format() != (rate_hz, channels) {
                return Err(SampleError::Codec {
                    format: FORMAT,
                    codec: "sounds of more than one format".into(),
                });
            }
            stream = Some(next);
        } else if let Some(comments) = packet.data.strip_prefix(b"\x03vorbis") {
            if levels.is_empty() {
                looped = loop_points::from_comments(comments, rate_hz);
            }
        } else if let Some(stream) = &mut stream {
            stream.take(&packet, &mut levels)?;
        }
    }
    let sample = Sample::of(rate_hz, channels, Levels::of(levels, channels, 16))?;
    Ok(sample.with_stated_loops(looped.into_iter().collect()))
}

/// About as many frames as there are, from the positions that the pages state and without decoding.
/// A recording of a broadcast starts at any position, so each stream's first page is not counted.
fn frames_announced(file: &[u8]) -> Result<u64, SampleError> {
    let (mut frames, mut last) = (0_u64, 0);
    for packet in sound_packets(file) {
        let position = packet?.absgp_page();
        if position != u64::MAX {
            frames =
                frames.saturating_add(if last > 0 { position.saturating_sub(last) } else { 0 });
            last = position;
        }
    }
    Ok(frames)
}
