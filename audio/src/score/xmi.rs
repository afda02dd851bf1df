//! Reads the XMI files of Miles Design's Audio Interface Library, which may hold several tunes.
//!
//! Sources: the library's XMIDI specification, WildMIDI and libADLMIDI.

use super::chunks::split_chunk;
use super::entry::{Entry, LoopMark, Passes, Scope};
use super::reader::{Damage, Reader, TrackEvent};
use super::tags::Tags;
use super::timeline::Timeline;
use super::{Command, Division, Message, ScoreError, track};

/// Tempo events are already worked into the ticks, and only tell where the beats are.
const TICKS_PER_SECOND: u32 = 120;

const LOOP_START: u8 = 116;
const LOOP_END: u8 = 117;
const CALLBACK: u8 = 119;
const BRANCH_POINT: u8 = 120;

pub(super) fn recognises(file: &[u8]) -> bool {
    matches!((file.get(..4), file.get(8..12)), (Some(b"FORM" | b"CAT "), Some(b"XDIR" | b"XMID")))
}

/// The events of one tune.
pub(super) struct Sequence<'a> {
    events: &'a [u8],
    /// Where they end in the file.
    end_offset: usize,
}

/// Finds every tune. The lengths of the chunks that only hold others are often wrong, and not needed.
pub(super) fn sequences(file: &[u8]) -> Result<Vec<Sequence<'_>>, ScoreError> {
    let cut_short = ScoreError::CutShort { format: "XMI" };
    let (mut rest, mut sequences, mut announced) = (file, Vec::new(), None);
    while announced.is_none_or(|count| sequences.len() < count)
        && let Some((id, length, body)) = split_chunk(rest, u32::from_be_bytes)
        && id.iter().all(|&it| it.is_ascii_alphanumeric() || it == b' ')
    {
        let is_group = matches!(id, b"FORM" | b"CAT ");
        let (data, after) =
            body.split_at_checked(if is_group { 4 } else { length }).ok_or(cut_short.clone())?;
        match (id, data) {
            (b"INFO", &[low, high, ..]) => {
                announced = Some(usize::from(u16::from_le_bytes([low, high]))).filter(|&it| it > 0);
            }
            (b"EVNT", events) => {
                sequences.push(Sequence { events, end_offset: file.len() - after.len() });
            }
            _ => {}
        }
        // Odd chunks should be padded with a zero, and not all are.
        rest = after.strip_prefix(&[0]).unwrap_or(after);
    }
    if sequences.len() < announced.unwrap_or(1) { Err(cut_short) } else { Ok(sequences) }
}

impl Sequence<'_> {
    pub(super) fn read(&self, tags: &mut Tags) -> Result<Timeline, ScoreError> {
        let mut timeline = Timeline::new(Division::TicksPerSecond(TICKS_PER_SECOND));
        let (mut reader, mut tick) = (Reader::new(self.events), 0);
        loop {
            // The bytes of a delay are added together.
            while let Some((&delay @ ..0x80, rest)) = reader.rest.split_first() {
                (tick, reader.rest) = (tick + u64::from(delay), rest);
            }
            if reader.rest.is_empty() {
                break;
            }
            let offset = self.end_offset - reader.rest.len();
            let damaged = |cause| ScoreError::BadEvent { format: "XMI", offset, cause };
            match event(&mut reader).map_err(damaged)? {
                (TrackEvent::Meta(0x2F, _), _) => break,
                (TrackEvent::Meta(kind, data), _) => {
                    track::add_meta(tick, kind, data, &mut timeline)?;
                    tags.take_meta(1, kind, data);
                }
                (TrackEvent::Message(Some(message)), ticks) => {
                    add(tick, message, ticks, &mut timeline)?;
                }
                (TrackEvent::Message(None), _) => {}
            }
        }
        timeline.end_track(tick)?;
        Ok(timeline)
    }
}

/// An event, and its length in ticks if it is a note.
fn event<'a>(reader: &mut Reader<'a>) -> Result<(TrackEvent<'a>, u32), Damage> {
    let is_note = matches!(reader.rest.first(), Some(0x90..0xA0));
    Ok((reader.event()?, if is_note { reader.number()? } else { 0 }))
}

fn add(tick: u64, message: Message, ticks: u32, timeline: &mut Timeline) -> Result<(), ScoreError> {
    let entry = match message {
        Message::Channel(channel, Command::NoteOn { key, velocity }) => {
            Entry::Note { channel, key, velocity, ticks }
        }
        // These are for the driver. As MIDI, 120 would cut all sound.
        Message::Channel(_, Command::Control { number: number @ 110..=120, value }) => {
            let mark = match (number, value) {
                (LOOP_START, 0) => LoopMark::Start(Passes::Endless),
                (LOOP_START, passes) => LoopMark::Start(Passes::Counted(passes)),
                (LOOP_END, 64..) => LoopMark::End,
                (LOOP_END, _) => LoopMark::Break,
                (CALLBACK | BRANCH_POINT, _) => {
                    return timeline.add_marker(tick, value.to_string().as_bytes());
                }
                _ => return Ok(()),
            };
            Entry::Loop(Scope::Track, mark)
        }
        _ => Entry::Message(message),
    };
    timeline.add(tick, entry)
}
