//! Merges tracks and turns their ticks into time.

use super::{Channel, Command, Division, Event, Message, Score, ScoreError};

/// 120 beats a minute, which holds until a file says otherwise.
const DEFAULT_MICROS_PER_QUARTER: u32 = 500_000;

#[derive(Clone, Copy)]
pub(super) enum Entry {
    Message(Message),
    /// Microseconds a quarter note.
    Tempo(u32),
    EndOfTrack,
}

pub(super) struct Timeline {
    division: Division,
    tracks_take_turns: bool,
    track_start_tick: u64,
    entries: Vec<(u64, Entry)>,
}

impl Timeline {
    pub(super) fn new(division: Division, tracks_take_turns: bool) -> Self {
        Self { division, tracks_take_turns, track_start_tick: 0, entries: Vec::new() }
    }

    /// Adds an entry at a tick of the current track.
    pub(super) fn add(&mut self, tick: u64, entry: Entry) -> Result<(), ScoreError> {
        if self.entries.len() == Score::MAX_EVENTS {
            return Err(ScoreError::TooManyEvents);
        }
        self.entries.push((self.track_start_tick + tick, entry));
        Ok(())
    }

    pub(super) fn end_track(&mut self, tick: u64) -> Result<(), ScoreError> {
        self.add(tick, Entry::EndOfTrack)?;
        if self.tracks_take_turns {
            self.track_start_tick += tick;
            self.add(0, Entry::Tempo(DEFAULT_MICROS_PER_QUARTER))?;
        }
        Ok(())
    }

    /// The events in order, and the tune's length in microseconds.
    pub(super) fn finish(mut self) -> Result<(Vec<Event>, u64), ScoreError> {
        // A tick lasts `micros / ticks`. Dividing only the running total lets no rounding build up.
        let (mut micros, ticks) = match self.division {
            Division::TicksPerQuarter(ticks) => (DEFAULT_MICROS_PER_QUARTER, u128::from(ticks)),
            Division::Smpte { frames_per_second: 29, ticks_per_frame } => {
                (1_001_000, 30 * u128::from(ticks_per_frame))
            }
            Division::Smpte { frames_per_second, ticks_per_frame } => {
                (1_000_000, u128::from(frames_per_second) * u128::from(ticks_per_frame))
            }
        };
        let follows_tempo = matches!(self.division, Division::TicksPerQuarter(_));
        // A reset in a later track must not undo what earlier ones do at the same moment.
        self.entries.sort_by_key(|&(tick, entry)| {
            (tick, !matches!(entry, Entry::Message(it) if it.is_reset()))
        });
        let mut events = Vec::with_capacity(self.entries.len());
        let (mut last_tick, mut total, mut at_micros) = (0, 0, 0);
        for (tick, entry) in self.entries {
            total += u128::from(tick - last_tick) * u128::from(micros);
            last_tick = tick;
            if total > Score::MAX_DURATION.as_micros() * ticks {
                return Err(ScoreError::TooLong);
            }
            at_micros = (total / ticks) as u64;
            match entry {
                Entry::Message(message) => events.push(Event { at_micros, message }),
                Entry::Tempo(tempo) if follows_tempo && tempo > 0 => micros = tempo,
                Entry::Tempo(_) | Entry::EndOfTrack => {}
            }
        }
        drop_overtaken_note_ends(&mut events);
        Ok((events, at_micros))
    }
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
