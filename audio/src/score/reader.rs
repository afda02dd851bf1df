//! Takes numbers and events off the front of a track, for every format that is made of MIDI's.

use super::Message;

pub(super) enum TrackEvent<'a> {
    /// `None` is a message that no driver acts on.
    Message(Option<Message>),
    Meta(u8, &'a [u8]),
}

/// Why bytes are not an event.
pub(super) type Damage = &'static str;

pub(super) struct Reader<'a> {
    pub(super) rest: &'a [u8],
    /// The standard has meta and exclusive events cancel this. Files go on using it, so we do too.
    running_status: Option<u8>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(data: &'a [u8]) -> Self {
        Self { rest: data, running_status: None }
    }

    /// An event, without the time that comes before it.
    pub(super) fn event(&mut self) -> Result<TrackEvent<'a>, Damage> {
        let status = match self.rest.first() {
            Some(0..0x80) => self.running_status.ok_or("data comes before any status byte")?,
            _ => self.byte()?,
        };
        let message = match status {
            0xFF => return Ok(TrackEvent::Meta(self.byte()?, self.counted_bytes()?)),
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
        Ok(TrackEvent::Message(message))
    }

    fn bytes(&mut self, count: usize) -> Result<&'a [u8], Damage> {
        self.rest.split_off(..count).ok_or("an event runs past the end of the track")
    }

    pub(super) fn byte(&mut self) -> Result<u8, Damage> {
        Ok(self.bytes(1)?[0])
    }

    fn counted_bytes(&mut self) -> Result<&'a [u8], Damage> {
        let count = self.number()?;
        self.bytes(count as usize)
    }

    /// A variable-length quantity: seven bits a byte, high bits first.
    pub(super) fn number(&mut self) -> Result<u32, Damage> {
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
