//! Finds the header and the tracks of a MIDI file, whose stated lengths are often wrong.

use super::tags::Tags;
use super::{Division, ScoreError};

const HEADER: &[u8] = b"MThd";
const TRACK: &[u8] = b"MTrk";
pub(super) const END_OF_TRACK: &[u8] = &[0xFF, 0x2F, 0x00];
const MAC_BINARY_BYTES: usize = 128;

/// What lies around the MIDI data.
#[derive(Clone, Copy)]
pub(super) enum Wrapper {
    None,
    /// An RMI file.
    Riff,
    /// The block that a Macintosh put in front of files that it sent elsewhere.
    MacBinary,
}

impl Wrapper {
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        let has = |at: usize, magic| bytes.get(at..).is_some_and(|rest| rest.starts_with(magic));
        if has(0, HEADER) {
            Some(Self::None)
        } else if has(0, b"RIFF") && has(8, b"RMID") {
            Some(Self::Riff)
        } else if has(0, &[0]) && has(MAC_BINARY_BYTES, HEADER) {
            Some(Self::MacBinary)
        } else {
            None
        }
    }
}

/// The data of one track.
pub(super) struct Track<'a> {
    /// Counted from 1.
    pub(super) number: usize,
    announced_tracks: usize,
    pub(super) data: &'a [u8],
    /// How much of its stated length lies past the end of the file.
    pub(super) missing_bytes: usize,
}

impl Track<'_> {
    pub(super) fn cut_short(&self) -> ScoreError {
        ScoreError::Truncated { track: self.number, tracks: self.announced_tracks.max(self.number) }
    }
}

/// An opened file, which yields each track.
pub(super) struct File<'a> {
    pub(super) format: u16,
    pub(super) division: Division,
    announced_tracks: usize,
    tracks_found: usize,
    rest: &'a [u8],
}

impl<'a> File<'a> {
    pub(super) fn open(bytes: &'a [u8], tags: &mut Tags) -> Result<Self, ScoreError> {
        let bytes = match Wrapper::of(bytes).ok_or(ScoreError::NotMidi)? {
            Wrapper::None => bytes,
            Wrapper::MacBinary => &bytes[MAC_BINARY_BYTES..],
            Wrapper::Riff => {
                read_riff_tags(&bytes[12..], tags);
                &bytes[find(bytes, HEADER).ok_or(ScoreError::NotMidi)?..]
            }
        };
        let (header, rest) = bytes.split_first_chunk::<14>().ok_or(ScoreError::TruncatedHeader)?;
        let word = |at: usize| u16::from_be_bytes([header[at], header[at + 1]]);
        let format = word(8);
        if format > 2 {
            return Err(ScoreError::UnknownFormat(format));
        }
        let division = match word(12).to_be_bytes() {
            [0 | 0x80..=0xFF, 0] => return Err(ScoreError::ZeroDivision),
            [frames @ 0x80..=0xFF, ticks_per_frame] => {
                Division::Smpte { frames_per_second: frames.wrapping_neg(), ticks_per_frame }
            }
            _ => Division::TicksPerQuarter(word(12)),
        };
        Ok(Self { format, division, announced_tracks: word(10).into(), tracks_found: 0, rest })
    }

    /// The next track's data, and how many bytes it lacks.
    fn take_track(&mut self) -> Option<(&'a [u8], usize)> {
        // Step over whole chunks of other kinds, which may hold anything; then search through
        // whatever else is in the way.
        while let Some((id, length, body)) = split_chunk(self.rest, u32::from_be_bytes)
            && id != TRACK
            && id.iter().all(u8::is_ascii_alphanumeric)
            && let Some(after) = body.get(length..)
        {
            self.rest = after;
        }
        let chunk = &self.rest[find(self.rest, TRACK)?..];
        let (_, stated, body) = split_chunk(chunk, u32::from_be_bytes)?;
        let (length, missing_bytes) = match track_length(body, stated) {
            Some(length) => (length, 0),
            None => (body.len(), stated - body.len()),
        };
        let data;
        (data, self.rest) = body.split_at(length);
        Some((data, missing_bytes))
    }
}

impl<'a> Iterator for File<'a> {
    type Item = Result<Track<'a>, ScoreError>;

    fn next(&mut self) -> Option<Self::Item> {
        // A track that the header forgot to count is still music; anything else is junk.
        if self.tracks_found >= self.announced_tracks && !self.rest.starts_with(TRACK) {
            return None;
        }
        self.tracks_found += 1;
        let (number, announced_tracks) = (self.tracks_found, self.announced_tracks);
        let track = Track { number, announced_tracks, data: &[], missing_bytes: 0 };
        Some(match self.take_track() {
            Some((data, missing_bytes)) => Ok(Track { data, missing_bytes, ..track }),
            None => Err(track.cut_short()),
        })
    }
}

/// The true length of the track that starts `body`, or `None` if the file ends inside it.
fn track_length(body: &[u8], stated: usize) -> Option<usize> {
    let as_stated = body.get(..stated);
    if let Some(data) = as_stated.filter(|data| data.ends_with(END_OF_TRACK)) {
        let swallowed_track = find(data, &[END_OF_TRACK, TRACK].concat());
        return Some(swallowed_track.map_or(stated, |at| at + END_OF_TRACK.len()));
    }
    let next_track = find(body, TRACK);
    let room = &body[..next_track.unwrap_or(body.len())];
    let last_end = room.windows(END_OF_TRACK.len()).rposition(|bytes| bytes == END_OF_TRACK);
    match last_end {
        Some(at) => Some(at + END_OF_TRACK.len()),
        None => next_track.or(as_stated.map(<[u8]>::len)),
    }
}

fn read_riff_tags(chunks: &[u8], tags: &mut Tags) {
    let lists = riff_chunks(chunks).filter(|(id, _)| id == b"LIST");
    for (id, text) in lists.filter_map(|(_, list)| list.strip_prefix(b"INFO")).flat_map(riff_chunks)
    {
        tags.take_info(id, text);
    }
}

fn riff_chunks(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let (id, length, body) = split_chunk(bytes, u32::from_le_bytes)?;
        let (data, after) = body.split_at_checked(length)?;
        // Odd chunks should be padded with a zero, and not all are.
        bytes = after.strip_prefix(&[0]).unwrap_or(after);
        Some((id, data))
    })
}

/// A chunk's name, its stated length and all that follows them.
pub(super) fn split_chunk(
    bytes: &[u8],
    decode: fn([u8; 4]) -> u32,
) -> Option<(&[u8], usize, &[u8])> {
    let (id, rest) = bytes.split_at_checked(4)?;
    let (length, body) = rest.split_first_chunk()?;
    Some((id, decode(*length) as usize, body))
}

fn find(bytes: &[u8], magic: &[u8]) -> Option<usize> {
    bytes.windows(magic.len()).position(|window| window == magic)
}
