//! Gathers a file's tracks, merges them and turns their ticks into time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::dialect::{self, StatedLoop};
use super::entry::{Entry, LoopMark, Passes, Timed};
use super::meter::{DEFAULT_MICROS_PER_QUARTER, Grid, Meter, Signature};
use super::ports::{self, PortName};
use super::{Channel, Command, Division, Event, Marker, Message, Score, ScoreError, tags, unroll};

const MAX_MARKER_BYTES: usize = 256;
/// How finely beats are placed where ticks are not parts of a quarter note.
const TICKS_PER_QUARTER: u16 = 1000;

pub(super) struct Timeline {
    division: Division,
    tracks_take_turns: bool,
    track: u32,
    track_start_tick: u64,
    entries: Vec<Timed>,
    marker_names: Vec<String>,
    ports: BTreeMap<PortName, u32>,
}

/// A tune in time. Times are in microseconds.
pub(super) struct Timings {
    pub(super) events: Vec<Event>,
    pub(super) markers: Vec<Marker>,
    pub(super) meter: Meter,
    pub(super) length: u64,
    /// Whether the file counts in beats or gives a tempo, so that its bar lines mean something.
    pub(super) has_bars: bool,
    /// What the file's controllers say is to repeat.
    pub(super) stated_loop: Option<Range<u64>>,
}

impl Timeline {
    pub(super) fn new(division: Division) -> Self {
        Self {
            division,
            tracks_take_turns: false,
            track: 0,
            track_start_tick: 0,
            entries: Vec::new(),
            marker_names: Vec::new(),
            ports: BTreeMap::from([(PortName::DEFAULT, 0)]),
        }
    }

    /// A timeline on which each track starts when the one before has ended.
    pub(super) fn of_tracks_in_turn(division: Division) -> Self {
        Self { tracks_take_turns: true, ..Self::new(division) }
    }

    pub(super) fn division(&self) -> Division {
        self.division
    }

    /// Adds an entry at a tick of the current track.
    pub(super) fn add(&mut self, tick: u64, entry: Entry) -> Result<(), ScoreError> {
        if self.entries.len() == Score::MAX_EVENTS {
            return Err(ScoreError::TooManyEvents);
        }
        self.entries.push(Timed { tick: self.track_start_tick + tick, track: self.track, entry });
        Ok(())
    }

    /// Adds a marker, unless it has no name.
    pub(super) fn add_marker(&mut self, tick: u64, name: &[u8]) -> Result<(), ScoreError> {
        let Some(name) = tags::line(name, MAX_MARKER_BYTES) else { return Ok(()) };
        if self.marker_names.len() == Score::MAX_MARKERS {
            return Err(ScoreError::TooManyMarkers);
        }
        self.marker_names.push(name);
        self.add(tick, Entry::Marker(self.marker_names.len() as u32 - 1))
    }

    /// Sends the rest of the current track to a port.
    pub(super) fn set_port(&mut self, tick: u64, name: PortName) -> Result<(), ScoreError> {
        let next = self.ports.len() as u32;
        let port = *self.ports.entry(name).or_insert(next);
        self.add(tick, Entry::Port(port))
    }

    pub(super) fn end_track(&mut self, tick: u64) -> Result<(), ScoreError> {
        self.add(tick, Entry::EndOfTrack)?;
        if self.tracks_take_turns {
            self.track_start_tick += tick;
            self.add(0, Entry::Tempo(DEFAULT_MICROS_PER_QUARTER))?;
            self.add(0, Entry::Signature(Signature::DEFAULT))?;
        } else {
            self.track += 1;
        }
        Ok(())
    }

    /// Puts the entries in time, with no special meaning for any controller.
    pub(super) fn finish_as_it_is(mut self) -> Result<Timings, ScoreError> {
        let entries = std::mem::take(&mut self.entries);
        self.in_time(entries, None)
    }

    /// Puts the entries in time, following their ports and loops.
    pub(super) fn finish(mut self) -> Result<Timings, ScoreError> {
        let mut entries = std::mem::take(&mut self.entries);
        let stated = dialect::interpret(&mut entries);
        ports::assign(&mut entries);
        if !entries.iter().any(|it| matches!(it.entry, Entry::Loop(..))) {
            return self.in_time(entries, stated);
        }
        // A count too great to be written out stands for "until the game moves on".
        self.unrolled_in_time(&entries).or_else(|error| {
            let count = |timed: &Timed| match timed.entry {
                Entry::Loop(_, LoopMark::Start(Passes::Counted(count))) => Some(count),
                _ => None,
            };
            let most = Some(entries.iter().filter_map(count).max().ok_or(error)?);
            for timed in entries.iter_mut().filter(|it| count(it) == most) {
                if let Entry::Loop(_, mark) = &mut timed.entry {
                    *mark = LoopMark::Start(Passes::Endless);
                }
            }
            self.unrolled_in_time(&entries)
        })
    }

    fn unrolled_in_time(&self, entries: &[Timed]) -> Result<Timings, ScoreError> {
        let unroll::Unrolled { entries, endless } = unroll::unroll(entries)?;
        self.in_time(entries, endless.map(|it| StatedLoop { start: it.start, end: Some(it.end) }))
    }

    fn in_time(
        &self,
        entries: Vec<Timed>,
        stated: Option<StatedLoop>,
    ) -> Result<Timings, ScoreError> {
        let mut entries = with_note_ends(entries)?;
        // A reset in a later track must not undo what earlier ones do at the same moment.
        entries
            .sort_by_key(|it| (it.tick, !matches!(it.entry, Entry::Message(it) if it.is_reset())));

        let mut clock = Clock::new(self.division);
        let (mut events, mut markers) = (Vec::with_capacity(entries.len()), Vec::new());
        let (mut at_micros, mut has_bars) = (0, clock.fixed_tick.is_none());
        for Timed { tick, entry, .. } in entries {
            at_micros = clock.micros_at(tick)?;
            match entry {
                Entry::Message(message) => events.push(Event { at_micros, message }),
                Entry::Tempo(tempo @ 1..) => {
                    clock.set_tempo(tick, tempo)?;
                    has_bars = true;
                }
                Entry::Signature(signature) => clock.set_signature(tick, signature)?,
                Entry::Marker(_) if markers.len() == Score::MAX_MARKERS => {
                    return Err(ScoreError::TooManyMarkers);
                }
                Entry::Marker(index) => markers.push(Marker {
                    name: self.marker_names[index as usize].clone(),
                    time: Duration::from_micros(at_micros),
                }),
                _ => {}
            }
        }
        drop_overtaken_note_ends(&mut events);
        let stated_loop = match stated {
            Some(StatedLoop { start, end }) => {
                Some(clock.micros_at(start)?..end.map_or(Ok(at_micros), |it| clock.micros_at(it))?)
            }
            None => None,
        };
        let length = at_micros.max(stated_loop.as_ref().map_or(0, |it| it.end));
        Ok(Timings { events, markers, meter: clock.meter, length, has_bars, stated_loop })
    }
}

/// Turns ticks into time, by the tempo changes that it has been told of.
struct Clock {
    meter: Meter,
    /// So many microseconds make so many ticks, where the tempo has no effect on them.
    fixed_tick: Option<(u128, u128)>,
}

impl Clock {
    fn new(division: Division) -> Self {
        let fixed_tick = match division {
            Division::TicksPerQuarter(ticks) => {
                return Self { meter: Meter::new(ticks), fixed_tick: None };
            }
            Division::Smpte { frames_per_second: 29, ticks_per_frame } => {
                (1_001_000, 30 * u128::from(ticks_per_frame))
            }
            Division::Smpte { frames_per_second, ticks_per_frame } => {
                (1_000_000, u128::from(frames_per_second) * u128::from(ticks_per_frame))
            }
            Division::TicksPerSecond(ticks) => (1_000_000, ticks.into()),
        };
        Self { meter: Meter::new(TICKS_PER_QUARTER), fixed_tick: Some(fixed_tick) }
    }

    fn micros_at(&self, tick: u64) -> Result<u64, ScoreError> {
        let micros = match self.fixed_tick {
            Some((micros, ticks)) => u128::from(tick) * micros / ticks,
            None => self.meter.micros_at(Meter::position_of_tick(tick)),
        };
        if micros > Score::MAX_DURATION.as_micros() {
            Err(ScoreError::TooLong)
        } else {
            Ok(micros as u64)
        }
    }

    fn position_at(&self, tick: u64) -> Result<u128, ScoreError> {
        Ok(match self.fixed_tick {
            Some(_) => self.meter.position_from(self.micros_at(tick)?.into()),
            None => Meter::position_of_tick(tick),
        })
    }

    fn set_tempo(&mut self, tick: u64, micros_per_quarter: u32) -> Result<(), ScoreError> {
        self.meter.set_tempo(self.position_at(tick)?, micros_per_quarter);
        Ok(())
    }

    fn set_signature(&mut self, tick: u64, signature: Signature) -> Result<(), ScoreError> {
        let mut position = self.position_at(tick)?;
        // Fixed ticks fall only near the beats, and a bar line must not be followed at once by another.
        if self.fixed_tick.is_some() {
            let slack = self.meter.sixteenth_note() / 2;
            let beat = self.meter.line_from(Grid::Beats, position.saturating_sub(slack));
            position = position.min(beat);
        }
        self.meter.set_signature(position, signature);
        Ok(())
    }
}

/// Splits each whole note into its start and its end. A stable sort then puts the end ahead of
/// whatever comes later in its track.
fn with_note_ends(entries: Vec<Timed>) -> Result<Vec<Timed>, ScoreError> {
    let notes = entries.iter().filter(|it| matches!(it.entry, Entry::Note { .. })).count();
    if notes == 0 {
        return Ok(entries);
    }
    if entries.len() + notes > Score::MAX_EVENTS {
        return Err(ScoreError::TooManyEvents);
    }
    let mut split = Vec::with_capacity(entries.len() + notes);
    for timed in entries {
        let Entry::Note { channel, key, velocity, ticks } = timed.entry else {
            split.push(timed);
            continue;
        };
        let ends = [(0, Command::NoteOn { key, velocity }), (ticks, Command::NoteOff { key })];
        split.extend(ends.map(|(later, command)| Timed {
            tick: timed.tick + u64::from(later),
            entry: Entry::Message(Message::Channel(channel, command)),
            ..timed
        }));
    }
    Ok(split)
}

/// When a key is struck again just before its last note ends, that late end would stop the new
/// note at once, so it goes. This is only safe on keys whose notes all do get an end.
fn drop_overtaken_note_ends(events: &mut Vec<Event>) {
    /// Counts a message among the notes open on each key. Gives the key if it ends one of several.
    fn count(open: &mut [u32], message: Message) -> Option<usize> {
        let slot = |channel: Channel, key: u8| channel.index() * 128 + usize::from(key.min(127));
        match message {
            Message::Channel(channel, Command::NoteOn { key, velocity: 1.. }) => {
                open[slot(channel, key)] += 1;
                None
            }
            Message::Channel(channel, Command::NoteOff { key } | Command::NoteOn { key, .. }) => {
                let slot = slot(channel, key);
                open[slot] = open[slot].saturating_sub(1);
                (open[slot] > 0).then_some(slot)
            }
            _ => None,
        }
    }

    let mut never_ended = vec![0; Channel::COUNT * 128];
    let mut open = never_ended.clone();
    for event in events.iter() {
        count(&mut never_ended, event.message);
    }
    events.retain(|event| count(&mut open, event.message).is_none_or(|key| never_ended[key] > 0));
}
