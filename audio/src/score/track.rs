//! Decodes the events of one track.

use super::chunks::END_OF_TRACK;
use super::tags::Tags;
use super::timeline::{Entry, Timeline};
use super::{Message, ScoreError};

/// Adds the events in `data`, which is track number `track`, to the timeline and the tags.
pub(super) fn read(
    data: &[u8],
    track: usize,
    timeline: &mut Timeline,
    tags: &mut Tags,
) -> Result<(), ScoreError> {
    let mut reader = Reader { rest: data, running_status: None };
    let mut tick = 0;
    while !reader.rest.is_empty() {
        let offset = data.len() - reader.rest.len();
        let (delta, event) =
            reader.event().map_err(|cause| ScoreError::Damaged { track, offset, cause })?;
        tick += u64::from(delta);
        match event {
            TrackEvent::Message(Some(message)) => timeline.add(tick, Entry::Message(message))?,
            TrackEvent::Message(None) => {}
            // Editors that join tracks leave early end marks with more music behind them.
            TrackEvent::Meta(0x2F, _) if !reader.rest.ends_with(END_OF_TRACK) => break,
            TrackEvent::Meta(0x51, &[high, middle, low, ..]) => {
                timeline.add(tick, Entry::Tempo(u32::from_be_bytes([0, high, middle, low])))?;
            }
            TrackEvent::Meta(kind, text) => tags.take_meta(track, kind, text),
        }
    }
    timeline.end_track(tick)
}

enum TrackEvent<'a> {
    /// `None` is a message that no driver acts on.
    Message(Option<Message>),
    Meta(u8, &'a [u8]),
}

/// Why bytes are not an event.
type Damage = &'static str;

struct Reader<'a> {
    rest: &'a [u8],
    /// The standard has meta and exclusive events cancel this. Files go on using it, so we do too.
    running_status: Option<u8>,
}

impl<'a> Reader<'a> {
    fn event(&mut self) -> Result<(u32, TrackEvent<'a>), Damage> {
        let delta = self.number()?;
        let status = match self.rest.first() {
            Some(0..0x80) => self.running_status.ok_or("data comes before any status byte")?,
            _ => self.byte()?,
        };
        let message = match status {
            0xFF => return Ok((delta, TrackEvent::Meta(self.byte()?, self.counted_bytes()?))),
            0xF0 => Message::from_exclusive(self.counted_bytes()?),
            0xF7 => self.counted_bytes().map(|_| None)?,
            // System messages have no place in a file, but recorders let them in.
            0xF1 | 0xF3 => self.bytes(1).map(|_| None)?,
            0xF2 => self.bytes(2).map(|_| None)?,
            0xF4.. => None,
            _ => {
                self.running_status = Some(status);
                let first = self.byte()?;
                let second = if matches!(status, 0xC0..0xE0) { 0 } else { self.byte()? };
                Message::from_bytes(status, [first, second])
            }
        };
        Ok((delta, TrackEvent::Message(message)))
    }

    fn bytes(&mut self, count: usize) -> Result<&'a [u8], Damage> {
        self.rest.split_off(..count).ok_or("an event runs past the end of the track")
    }

    fn byte(&mut self) -> Result<u8, Damage> {
        Ok(self.bytes(1)?[0])
    }

    fn counted_bytes(&mut self) -> Result<&'a [u8], Damage> {
        let count = self.number()?;
        self.bytes(count as usize)
    }

    /// A variable-length quantity: seven bits a byte, high bits first.
    fn number(&mut self) -> Result<u32, Damage> {
        let mut number = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            number = number << 7 | u32::from(byte & 0x7F);
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err("a number is longer than four bytes")
    }
}
