//! Reads the MUS files of Doom and Heretic.
//!
//! Sources: Chocolate Doom's converter and WildMIDI's notes on the format.

use super::entry::Entry;
use super::reader::{Damage, Reader};
use super::timeline::Timeline;
use super::{Division, Message, ScoreError};

pub(super) const MAGIC: &[u8] = b"MUS\x1A";
/// The file does not say. Raptor, alone among the games, plays at half this rate.
const TICKS_PER_SECOND: u32 = 140;
/// The MIDI controllers that MUS numbers from 1.
const CONTROLLERS: [u8; 14] = [0, 1, 7, 10, 11, 91, 93, 64, 67, 120, 123, 126, 127, 121];
const END: u8 = 6;

pub(super) fn read(file: &[u8]) -> Result<Timeline, ScoreError> {
    let cut_short = ScoreError::CutShort { format: "MUS" };
    let header: &[u8; 8] = file.first_chunk().ok_or(cut_short.clone())?;
    let [length, start] =
        [4, 6].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
    let mut reader = Reader::new(file.get(start..).ok_or(cut_short.clone())?);
    // The end mark is one byte, and a file that lacks no more than that is whole.
    let is_whole = reader.rest.len() + 1 >= length;

    let mut timeline = Timeline::new(Division::TicksPerSecond(TICKS_PER_SECOND));
    let (mut tick, mut velocities) = (0, [127; 16]);
    loop {
        let offset = file.len() - reader.rest.len();
        match reader.rest.first() {
            None if !is_whole => return Err(cut_short),
            Some(first) if first >> 4 & 7 != END => {}
            _ => break,
        }
        let (message, delay) = match event(&mut reader, &mut velocities) {
            Ok(event) => event,
            Err(_) if !is_whole => return Err(cut_short),
            Err(cause) => return Err(ScoreError::BadEvent { format: "MUS", offset, cause }),
        };
        if let Some(message) = message {
            timeline.add(tick, Entry::Message(message))?;
        }
        tick += u64::from(delay);
    }
    timeline.end_track(tick)?;
    Ok(timeline)
}

/// One event, and the ticks that follow it. `velocities` has the last of each channel.
fn event(
    reader: &mut Reader<'_>,
    velocities: &mut [u8; 16],
) -> Result<(Option<Message>, u32), Damage> {
    let first = reader.byte()?;
    // MUS has its drums on the last channel.
    let channel = match first & 0x0F {
        15 => 9,
        9 => 15,
        other => other,
    };
    let midi = |kind: u8, data| Message::from_bytes(kind | channel, data);
    let control = |number: u8, value| {
        midi(0xB0, [*CONTROLLERS.get(usize::from(number).checked_sub(1)?)?, value])
    };
    let message = match first >> 4 & 7 {
        0 => midi(0x80, [reader.byte()? & 0x7F, 0]),
        1 => {
            let (key, velocity) = (reader.byte()?, &mut velocities[usize::from(channel)]);
            if key >= 0x80 {
                *velocity = reader.byte()?;
            }
            midi(0x90, [key & 0x7F, *velocity])
        }
        2 => reader.byte().map(|bend| midi(0xE0, [(bend & 1) << 6, bend >> 1]))?,
        3 => Some(reader.byte()?).filter(|&number| number >= 10).and_then(|it| control(it, 0)),
        4 => match [reader.byte()?, reader.byte()?] {
            [0, program] => midi(0xC0, [program, 0]),
            [number, value] => control(number, value),
        },
        // The end of a bar.
        5 => None,
        // Type 7 has a byte, and no meaning.
        _ => reader.byte().map(|_| None)?,
    };
    Ok((message, if first >= 0x80 { reader.number()? } else { 0 }))
}
