//! Decodes the events of one track of a MIDI file.

use super::ScoreError;
use super::chunks::{END_OF_TRACK, Track};
use super::entry::Entry;
use super::meter::Signature;
use super::ports::PortName;
use super::reader::{Reader, TrackEvent};
use super::tags::{self, Tags};
use super::timeline::Timeline;

const MAX_PORT_NAME_BYTES: usize = 64;

/// Adds a track's events to the timeline and the tags.
pub(super) fn read(
    track: &Track<'_>,
    timeline: &mut Timeline,
    tags: &mut Tags,
) -> Result<(), ScoreError> {
    let mut reader = Reader::new(track.data);
    let mut tick = 0;
    loop {
        if let Some(delta) = delta_of_cut_end(reader.rest, track.missing_bytes) {
            return timeline.end_track(tick + u64::from(delta));
        }
        let offset = track.data.len() - reader.rest.len();
        let (delta, event) = match reader.number().and_then(|delta| Ok((delta, reader.event()?))) {
            Ok(event) => event,
            Err(_) if track.missing_bytes > 0 => return Err(track.cut_short()),
            Err(cause) => return Err(ScoreError::Damaged { track: track.number, offset, cause }),
        };
        tick += u64::from(delta);
        match event {
            TrackEvent::Message(Some(message)) => timeline.add(tick, Entry::Message(message))?,
            TrackEvent::Message(None) => {}
            // Editors that join tracks leave early end marks with more music behind them.
            TrackEvent::Meta(0x2F, _) if !reader.rest.ends_with(END_OF_TRACK) => {
                return timeline.end_track(tick);
            }
            TrackEvent::Meta(kind, data) => {
                add_meta(tick, kind, data, timeline)?;
                tags.take_meta(track.number, kind, data);
            }
        }
    }
}

/// Adds a meta event to the timeline, if it is of a kind that belongs there.
pub(super) fn add_meta(
    tick: u64,
    kind: u8,
    data: &[u8],
    timeline: &mut Timeline,
) -> Result<(), ScoreError> {
    match (kind, data) {
        // A marker, or a cue point.
        (0x06 | 0x07, name) => timeline.add_marker(tick, name),
        (0x09, name) => tags::line(name, MAX_PORT_NAME_BYTES)
            .map_or(Ok(()), |name| timeline.set_port(tick, PortName::Text(name))),
        (0x21, &[number]) => timeline.set_port(tick, PortName::Number(number)),
        (0x51, &[high, middle, low, ..]) => {
            timeline.add(tick, Entry::Tempo(u32::from_be_bytes([0, high, middle, low])))
        }
        (0x58, &[numerator, power, ..]) => Signature::new(numerator, power)
            .map_or(Ok(()), |signature| timeline.add(tick, Entry::Signature(signature))),
        _ => Ok(()),
    }
}

/// The ticks up to the end mark, if all that is left of a track is less than a whole one, and the
/// bytes that the file lacks could hold nothing but the rest of it.
fn delta_of_cut_end(rest: &[u8], missing_bytes: usize) -> Option<u32> {
    let mut reader = Reader::new(rest);
    if let Ok(delta) = reader.number() {
        let lacking = END_OF_TRACK.strip_prefix(reader.rest)?.len();
        (lacking > 0 && [0, lacking].contains(&missing_bytes)).then_some(delta)
    } else {
        // The shortest event has two bytes, so there is no room for one beside a delta and a mark.
        let could_be_mark = missing_bytes > END_OF_TRACK.len()
            && rest.len() + missing_bytes <= END_OF_TRACK.len() + 2;
        (could_be_mark || rest.is_empty() && missing_bytes == 0).then_some(0)
    }
}
