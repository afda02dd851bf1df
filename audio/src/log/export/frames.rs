//! Puts writes on a slow clock, such as the 60 frames a second of a game.
//!
//! Each write goes to the frame nearest its own time, so errors do not add up. A voice's writes in
//! one frame are merged, unless that would lose a note: then the later ones wait for the next frame.

use std::ops::Range;

use super::registers::{Address, Card, Registers};
use super::voices::{Settings, Voice};
use crate::log::timeline::{Event, Timeline};

/// Whether some register is rewritten thousands of times a second, as it is to play a sample.
pub(super) fn has_samples(timeline: &Timeline, tick_rate_hz: u32) -> bool {
    const WINDOWS_PER_SECOND: u32 = 20;
    const MOST_CHANGES_IN_A_WINDOW: u32 = 100;
    let window_ticks = u64::from(tick_rate_hz / WINDOWS_PER_SECOND).max(1);
    let mut registers = Registers::default();
    let mut windows =
        timeline.events.chunk_by(|a, b| a.tick / window_ticks == b.tick / window_ticks);
    windows.any(|events| {
        let mut changes = [(0, None); Address::COUNT];
        events.iter().any(|&event| {
            let (count, last_tick) = &mut changes[Address::of(event).index()];
            if registers.write(event) && last_tick.replace(event.tick) != Some(event.tick) {
                *count += 1;
            }
            *count > MOST_CHANGES_IN_A_WINDOW
        })
    })
}

/// In `bursts`, the writes that belong together have the same tick.
pub(super) fn quantise(card: Card, bursts: &Timeline, frame_at: impl Fn(u64) -> u64) -> Timeline {
    let voices = Voice::all_of(card);
    let mut quantiser = Quantiser::new(&voices);
    let mut sources = bursts.events.iter().peekable();
    bursts.retimed(frame_at).rebuilt(|events, frames| {
        for &event in events {
            quantiser.take(event, &frames);
            let tick = sources.next().map(|source| source.tick);
            if sources.peek().map(|next| next.tick) != tick {
                quantiser.end_burst(event.tick, &frames);
            }
        }
        quantiser.end_burst(events.last().map_or(frames.end, |last| last.tick), &frames);
        quantiser.finish()
    })
}

/// What some writes have done to one voice.
#[derive(Clone, Copy, Default)]
struct Change {
    frame: u64,
    /// The place of its last write among all writes.
    order: usize,
    settings: Settings,
    /// A bit for each field that was written. Which of those differ depends on the pass.
    written: u16,
    lifts_key: bool,
    starts_note: bool,
    falls: bool,
}

/// One voice on its way through the frames.
#[derive(Clone, Default)]
struct Track {
    /// What the burst in hand has done so far.
    burst: Change,
    /// What the latest frame will do, if no more is merged into it.
    open: Option<Change>,
    /// The settings before that frame.
    closed: Settings,
}

enum Output {
    /// A write to a register that is no voice's.
    Write(Event),
    Change(usize, Change),
}

struct Quantiser<'a> {
    voices: &'a [Voice],
    /// For each register, the voices that have a field in it, and that field's place.
    owners: Vec<Vec<(usize, usize)>>,
    tracks: Vec<Track>,
    /// As the source has them, and as the frames written so far have them.
    source: Registers,
    written: Registers,
    taken: usize,
    outputs: Vec<((u64, usize), Output)>,
}

impl<'a> Quantiser<'a> {
    fn new(voices: &'a [Voice]) -> Self {
        let mut owners = vec![Vec::new(); Address::COUNT];
        for (index, voice) in voices.iter().enumerate() {
            for (place, field) in voice.fields.iter().enumerate() {
                owners[field.address.index()].push((index, place));
            }
        }
        Self {
            voices,
            owners,
            tracks: vec![Track::default(); voices.len()],
            source: Registers::default(),
            written: Registers::default(),
            taken: 0,
            outputs: Vec::new(),
        }
    }

    /// Takes a write whose tick is its nearest frame.
    fn take(&mut self, event: Event, frames: &Range<u64>) {
        self.taken += 1;
        self.source.write(event);
        let register = Address::of(event).index();
        if self.owners[register].is_empty() {
            self.outputs.push(((event.tick, self.taken), Output::Write(event)));
        }
        for owner in 0..self.owners[register].len() {
            let (index, place) = self.owners[register][owner];
            let (voice, burst) = (&self.voices[index], &mut self.tracks[index].burst);
            let was_up = voice.level(&burst.settings) == 0;
            burst.settings = voice.settings(&self.source);
            burst.written |= 1 << place;
            burst.order = self.taken;
            if voice.key().is_some() && place == voice.fields.len() - 1 {
                let is_up = voice.level(&burst.settings) == 0;
                burst.lifts_key |= is_up;
                // A key may be struck and lifted within one burst, and still be heard.
                if was_up && !is_up {
                    burst.starts_note = true;
                    self.offer(index, event.tick, frames);
                }
            }
        }
    }

    fn end_burst(&mut self, frame: u64, frames: &Range<u64>) {
        for index in 0..self.tracks.len() {
            if self.tracks[index].burst.written != 0 {
                self.offer(index, frame, frames);
            }
        }
    }

    /// Puts what the burst has done to a voice into `frame`, or into the next.
    fn offer(&mut self, index: usize, frame: u64, frames: &Range<u64>) {
        let (voice, track) = (&self.voices[index], &mut self.tracks[index]);
        let mut change = Change { frame, ..track.burst };
        track.burst = Change { settings: change.settings, ..Change::default() };

        let before = track.open.map_or(track.closed, |open| open.settings);
        let (old, new) = (voice.level(&before), voice.level(&change.settings));
        let leaps = old > 0 && new > 0 && voice.leaps(&before, &change.settings);
        change.starts_note |= new > old || leaps;
        change.falls = new < old;

        if let Some(open) = track.open.filter(|open| open.frame >= frame) {
            let ends_note = open.starts_note && (change.falls || change.lifts_key || leaps);
            // With no key, only a dip in the level parts two notes of one pitch.
            let ends_dip = voice.key().is_none()
                && open.falls
                && (old + 1..=voice.level(&track.closed)).contains(&new)
                && !voice.leaps(&track.closed, &change.settings);
            // Nothing is ever more than one frame late.
            if (ends_note || ends_dip) && open.frame == frame && frame < frames.end {
                change.frame += 1;
            } else {
                track.open = Some(Change {
                    frame: open.frame,
                    written: open.written | change.written,
                    lifts_key: open.lifts_key || change.lifts_key,
                    starts_note: open.starts_note || change.starts_note,
                    falls: open.falls || change.falls,
                    ..change
                });
                return;
            }
        }
        self.close(index);
        self.tracks[index].open = Some(change);
    }

    fn close(&mut self, index: usize) {
        if let Some(change) = self.tracks[index].open.take() {
            self.tracks[index].closed = change.settings;
            self.outputs.push(((change.frame, change.order), Output::Change(index, change)));
        }
    }

    /// The writes for all that has been taken since the last call.
    fn finish(&mut self) -> Vec<Event> {
        (0..self.tracks.len()).for_each(|index| self.close(index));
        self.outputs.sort_by_key(|&(place, _)| place);
        let mut events = Vec::new();
        for (_, output) in self.outputs.drain(..) {
            let (voice, change) = match output {
                Output::Change(index, change) => (&self.voices[index], change),
                Output::Write(event) => {
                    events.push(event);
                    continue;
                }
            };
            let last = voice.fields.len() - 1;
            let is_struck_again = change.lifts_key && voice.level(&change.settings) > 0;
            let lift = voice.key().filter(|_| is_struck_again).and_then(|key| {
                let held = voice.settings(&self.written)[last].or(change.settings[last])?;
                Some((last, held & !key))
            });
            let fields = (0..=last).filter(|place| change.written >> place & 1 != 0);
            let values = fields.filter_map(|place| Some((place, change.settings[place]?)));
            for (place, value) in lift.into_iter().chain(values) {
                let field = voice.fields[place];
                let register = field.within(self.written[field.address].unwrap_or(0), value);
                let event = field.address.set_to(register, change.frame);
                self.written.write(event);
                events.push(event);
            }
        }
        events
    }
}
