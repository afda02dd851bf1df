//! Tunes as notes and controllers in time, read from MIDI, MUS and XMI files.

mod chunks;
mod dialect;
mod entry;
mod looping;
mod message;
mod meter;
mod mus;
mod ports;
mod reader;
mod tags;
#[cfg(test)]
mod tests;
mod timeline;
mod track;
mod unroll;
mod xmi;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use entry::Entry;
use looping::Loop;
pub use message::{Channel, Command, Message, ParseChannelError, Standard};
use meter::{Grid, Meter};
use tags::Tags;
use timeline::{Timeline, Timings};

/// A tune from a Standard MIDI File, RMI, KAR, MUS or XMI, with its tracks merged and its tempo map
/// applied. Counted loops are written out, so it has one loop at most. Clones share their events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    events: Arc<[Event]>,
    markers: Arc<[Marker]>,
    meter: Arc<Meter>,
    looped: Option<Loop>,
    length_micros: u64,
    format: u16,
    tracks: usize,
    tunes: usize,
    division: Division,
    tags: Arc<Tags>,
}

/// A message and when it is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub(crate) at_micros: u64,
    pub(crate) message: Message,
}

/// A place in a tune that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    /// As the file spells it, on one line.
    pub name: String,
    /// From the start of the file.
    pub time: Duration,
}

/// What a tick of a file is a part of.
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
    /// So many ticks make a second, as in MUS and XMI files.
    TicksPerSecond(u32),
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
    /// A MUS or XMI file ends before all the music that it announces.
    #[error("the {format} file is cut short")]
    CutShort {
        /// The format's name.
        format: &'static str,
    },
    /// The bytes of a MUS or XMI file are not events.
    #[error("the {format} file is damaged at byte {offset}: {cause}")]
    BadEvent {
        /// The format's name.
        format: &'static str,
        /// Where the event begins, from the start of the file.
        offset: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The file has no tune of the number that was asked for.
    #[error("there is no tune {tune}: the file holds {}", numbers_of(*.tunes))]
    NoSuchTune {
        /// The number that was asked for.
        tune: usize,
        /// How many the file holds.
        tunes: usize,
    },
    /// The tune passes [`Score::MAX_MARKERS`].
    #[error("the tune has more than the limit of {} markers", Score::MAX_MARKERS)]
    TooManyMarkers,
    /// The tune passes [`Score::MAX_DURATION`].
    #[error("the tune is longer than the limit of {} hours", Score::MAX_DURATION.as_secs() / 3600)]
    TooLong,
    /// The tune passes [`Score::MAX_EVENTS`].
    #[error("the tune has more than the limit of {} events", Score::MAX_EVENTS)]
    TooManyEvents,
}

fn numbers_of(tunes: usize) -> String {
    if tunes == 1 { "only one".to_owned() } else { format!("tunes 1 to {tunes}") }
}

impl Score {
    /// The longest tune that is read.
    pub const MAX_DURATION: Duration = Duration::from_secs(6 * 3600);
    /// The most tracks, notes, note ends, controller and tempo changes that are read, in all.
    pub const MAX_EVENTS: usize = 2_000_000;
    /// The most markers and cue points that are read.
    pub const MAX_MARKERS: usize = 65_536;

    /// Whether a file that begins with these bytes is meant for [`Score::read`].
    /// It looks at the first 132 at most.
    pub fn recognises(bytes: &[u8]) -> bool {
        chunks::Wrapper::of(bytes).is_some()
            || bytes.starts_with(mus::MAGIC)
            || xmi::recognises(bytes)
    }

    /// Reads a whole file, or the first tune of one that holds several.
    pub fn read(bytes: &[u8]) -> Result<Self, ScoreError> {
        Self::read_tune(bytes, 1)
    }

    /// Reads one of a file's [tunes](Self::tunes), which are counted from 1.
    pub fn read_tune(bytes: &[u8], tune: usize) -> Result<Self, ScoreError> {
        let mut tags = Tags::default();
        if xmi::recognises(bytes) {
            let sequences = xmi::sequences(bytes)?;
            let tunes = sequences.len();
            let sequence = sequences.get(tune.wrapping_sub(1));
            let timeline =
                sequence.ok_or(ScoreError::NoSuchTune { tune, tunes })?.read(&mut tags)?;
            return Ok(Self { tunes, tags: tags.into(), ..Self::of(timeline)? });
        }
        let score = if bytes.starts_with(mus::MAGIC) {
            Self::of(mus::read(bytes)?)?
        } else {
            Self::read_midi(bytes)?
        };
        if tune == 1 { Ok(score) } else { Err(ScoreError::NoSuchTune { tune, tunes: 1 }) }
    }

    fn read_midi(bytes: &[u8]) -> Result<Self, ScoreError> {
        let mut tags = Tags::default();
        let file = chunks::File::open(bytes, &mut tags)?;
        let (format, mut tracks) = (file.format, 0);
        let mut timeline = match format {
            2 => Timeline::of_tracks_in_turn(file.division),
            _ => Timeline::new(file.division),
        };
        for track in file {
            tracks += 1;
            track::read(&track?, &mut timeline, &mut tags)?;
        }
        Ok(Self { format, tracks, tags: tags.into(), ..Self::of(timeline)? })
    }

    /// A score made in code: `messages` at their times, in any order. It lasts for `duration`, or
    /// to its last message if that is later.
    pub fn from_messages(
        messages: impl IntoIterator<Item = (Duration, Message)>,
        duration: Duration,
    ) -> Result<Self, ScoreError> {
        let micros = |time: Duration| u64::try_from(time.as_micros()).or(Err(ScoreError::TooLong));
        let mut timeline = Timeline::new(Division::TicksPerSecond(1_000_000));
        for (time, message) in messages {
            timeline.add(micros(time)?, Entry::Message(message))?;
        }
        timeline.end_track(micros(duration)?)?;
        // The messages are meant as they are, and in no file's dialect.
        Ok(Self::of_timings(timeline.division(), timeline.finish_as_it_is()?))
    }

    fn of(timeline: Timeline) -> Result<Self, ScoreError> {
        Ok(Self::of_timings(timeline.division(), timeline.finish()?))
    }

    fn of_timings(division: Division, timings: Timings) -> Self {
        Self {
            looped: Loop::of(&timings),
            events: timings.events.into(),
            markers: timings.markers.into(),
            meter: timings.meter.into(),
            length_micros: timings.length,
            format: 0,
            tracks: 1,
            tunes: 1,
            division,
            tags: Arc::default(),
        }
    }

    /// The time to the end of the last track, with any counted loops written out.
    pub fn duration(&self) -> Duration {
        Duration::from_micros(self.length_micros)
    }

    /// What repeats: the part that the file marks, or else the whole tune with its last bar filled
    /// out. So it may end after [`duration`](Self::duration). A message at its very end belongs to
    /// what follows, and a note may be held past it.
    ///
    /// It is `None` if no note starts in that part, or if it lasts under 10 ms.
    pub fn loop_range(&self) -> Option<Range<Duration>> {
        let range = &self.looped.as_ref()?.range;
        Some(Duration::from_micros(range.start)..Duration::from_micros(range.end))
    }

    /// The time for the intro, then the loop `times` times, and then the ending.
    ///
    /// The ending is the rest of the file if a note starts there. Otherwise it lasts only while
    /// notes are held past the loop's end. A score with no loop is played once, and 0 times is no
    /// time at all.
    pub fn duration_of(&self, times: u32) -> Duration {
        match (&self.looped, times) {
            (_, 0) => Duration::ZERO,
            (None, _) => self.duration(),
            (Some(Loop { range, ending }), _) => {
                let passes = Duration::from_micros(range.end - range.start).saturating_mul(times);
                passes.saturating_add(Duration::from_micros(range.start + ending))
            }
        }
    }

    /// When the first note starts, which in many files is after a silent bar of set-up.
    pub fn first_note(&self) -> Option<Duration> {
        looping::note_starts(&self.events).next().map(Duration::from_micros)
    }

    /// The first beat at or after `time`, by the tempo changes and time signatures. They hold on
    /// past the end, and know nothing of the loop.
    ///
    /// 6/8, 9/8 and the like have dotted beats. Until a file says otherwise, it is in 4/4 at 120
    /// beats a minute.
    pub fn beat_from(&self, time: Duration) -> Duration {
        self.line_from(Grid::Beats, time)
    }

    /// The first bar line at or after `time`, found as a [beat](Self::beat_from) is. Each time
    /// signature starts a bar.
    pub fn bar_from(&self, time: Duration) -> Duration {
        self.line_from(Grid::Bars, time)
    }

    fn line_from(&self, grid: Grid, time: Duration) -> Duration {
        let micros = self.meter.line_micros_from(grid, time.as_nanos().div_ceil(1000));
        u64::try_from(micros).map_or(Duration::MAX, Duration::from_micros)
    }

    /// The markers and cue points, in order of time. An XMI file's branch points and callbacks are
    /// among them, named by their numbers.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// Every message with its time, in order.
    pub fn messages(&self) -> impl Iterator<Item = (Duration, Message)> {
        self.events.iter().map(|event| (Duration::from_micros(event.at_micros), event.message))
    }

    /// The MIDI format: 0 for one track, 1 for tracks played together, 2 for tracks in turn.
    pub fn format(&self) -> u16 {
        self.format
    }

    /// How many tracks the file has.
    pub fn tracks(&self) -> usize {
        self.tracks
    }

    /// How many tunes the file holds, of which this is one. Only an XMI file has more than one.
    pub fn tunes(&self) -> usize {
        self.tunes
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
