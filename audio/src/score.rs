//! Tunes as notes and controllers in time, read from MIDI files.

mod chunks;
mod message;
mod tags;
#[cfg(test)]
mod tests;
mod timeline;
mod track;

use std::sync::Arc;
use std::time::Duration;

pub use message::{Channel, Command, Message, ParseChannelError, Standard};
use tags::Tags;

/// A tune from a Standard MIDI File, RMI or KAR, with its tracks merged and its tempo map applied.
/// Clones share their events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    events: Arc<[Event]>,
    length_micros: u64,
    format: u16,
    tracks: usize,
    division: Division,
    tags: Tags,
}

/// A message and when it is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub(crate) at_micros: u64,
    pub(crate) message: Message,
}

/// What a tick of a MIDI file is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Division {
    /// So many ticks make a quarter note, whose length the tempo gives.
    TicksPerQuarter(u16),
    /// Ticks divide the frames of a time code, and tempo events have no effect.
    Smpte {
        /// 24, 25 or 30; 29 stands for 29.97.
        frames_per_second: u8,
        /// Ticks in each frame.
        ticks_per_frame: u8,
    },
}

/// Why a file is not a [`Score`]. Tracks are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreError {
    /// The file has no MIDI header.
    #[error("not a MIDI file: it has no MThd header")]
    NotMidi,
    /// The file ends inside its header.
    #[error("the MIDI file is cut short in its header")]
    TruncatedHeader,
    /// The file ends before all the music that it announces.
    #[error("the MIDI file is cut short at track {track} of {tracks}")]
    Truncated {
        /// The first track that is incomplete or missing.
        track: usize,
        /// How many the header announces.
        tracks: usize,
    },
    /// The header names a format that the standard does not have.
    #[error("MIDI format {0} is unknown: the formats are 0, 1 and 2")]
    UnknownFormat(u16),
    /// The header gives ticks no length.
    #[error("the MIDI header's time division has zero ticks")]
    ZeroDivision,
    /// A track's bytes are not events.
    #[error("MIDI track {track} is damaged at byte {offset} of its data: {cause}")]
    Damaged {
        /// The track.
        track: usize,
        /// Where the event begins, from the start of the track's data.
        offset: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The tune passes [`Score::MAX_DURATION`].
    #[error("the tune is longer than the limit of {} hours", Score::MAX_DURATION.as_secs() / 3600)]
    TooLong,
    /// The tune passes [`Score::MAX_EVENTS`].
    #[error("the tune has more than the limit of {} events", Score::MAX_EVENTS)]
    TooManyEvents,
}

impl Score {
    /// The longest tune that is read.
    pub const MAX_DURATION: Duration = Duration::from_secs(6 * 3600);
    /// The most tracks, notes, note ends, controller and tempo changes that are read, in all.
    pub const MAX_EVENTS: usize = 2_000_000;

    /// Whether a file that begins with these bytes is meant for [`Score::read`].
    /// It looks at the first 132 at most.
    pub fn recognises(bytes: &[u8]) -> bool {
        chunks::Wrapper::of(bytes).is_some()
    }

    /// Reads a whole file.
    pub fn read(bytes: &[u8]) -> Result<Self, ScoreError> {
        let mut tags = Tags::default();
        let file = chunks::File::open(bytes, &mut tags)?;
        let (format, division) = (file.format, file.division);
        let mut timeline = timeline::Timeline::new(division, format == 2);
        let mut tracks = 0;
        for data in file {
            tracks += 1;
            track::read(data?, tracks, &mut timeline, &mut tags)?;
        }
        let (events, length_micros) = timeline.finish()?;
        Ok(Self { events: events.into(), length_micros, format, tracks, division, tags })
    }

    /// A score made in code: `messages` at their times, in any order. It lasts for `duration`, or
    /// to its last message if that is later.
    pub fn from_messages(
        messages: impl IntoIterator<Item = (Duration, Message)>,
        duration: Duration,
    ) -> Result<Self, ScoreError> {
        let micros = |time: Duration| u64::try_from(time.as_micros()).or(Err(ScoreError::TooLong));
        // At this tempo a tick is a microsecond.
        let division = Division::TicksPerQuarter(1000);
        let mut timeline = timeline::Timeline::new(division, false);
        timeline.add(0, timeline::Entry::Tempo(1000))?;
        for (time, message) in messages {
            timeline.add(micros(time)?, timeline::Entry::Message(message))?;
        }
        timeline.end_track(micros(duration)?)?;
        let (events, length_micros) = timeline.finish()?;
        let tags = Tags::default();
        Ok(Self { events: events.into(), length_micros, format: 0, tracks: 1, division, tags })
    }

    /// The time to the end of the last track, where a loop starts again.
    pub fn duration(&self) -> Duration {
        Duration::from_micros(self.length_micros)
    }

    /// Every message with its time, in order.
    pub fn messages(&self) -> impl Iterator<Item = (Duration, Message)> {
        self.events.iter().map(|event| (Duration::from_micros(event.at_micros), event.message))
    }

    /// The file's format: 0 for one track, 1 for tracks played together, 2 for tracks in turn.
    pub fn format(&self) -> u16 {
        self.format
    }

    /// How many tracks the file has.
    pub fn tracks(&self) -> usize {
        self.tracks
    }

    /// How the file counts time.
    pub fn division(&self) -> Division {
        self.division
    }

    /// The title from the RMI or karaoke tags, or else the name of the first track.
    pub fn title(&self) -> Option<&str> {
        self.tags.title.as_deref().or(self.tags.sequence_name.as_deref())
    }

    /// The artist from the RMI or karaoke tags.
    pub fn author(&self) -> Option<&str> {
        self.tags.author.as_deref()
    }

    /// The copyright notice.
    pub fn copyright(&self) -> Option<&str> {
        self.tags.copyright.as_deref()
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn length_micros(&self) -> u64 {
        self.length_micros
    }
}
