//! The notes and controllers of one source: what a synthesiser with voices to spare would play.

use std::ops::Range;

use super::controls::Controls;
use super::hint::Hint;
use super::range::Compass;
use super::sound::{Gain, Pitch, Timbre};
use super::{Micros, Needs};
use crate::score::{Channel, Command, Message, Standard};

/// Past this many notes at once, the oldest is forgotten.
const MAX_NOTES: usize = 128;
/// A note that ends as it starts is still meant to be heard.
const SHORTEST_NOTE: Micros = 16_000;
/// A drum counts as held for this long, whenever its key comes up, and then rings on.
pub(crate) const DRUM_STROKE: Micros = 60_000;

#[derive(Clone, Debug)]
pub(super) struct Note {
    /// How many notes the part struck before it.
    pub(super) serial: u64,
    pub(super) channel: Channel,
    pub(super) key: u8,
    pub(super) timbre: Timbre,
    pub(super) hint: Hint,
    pub(super) start: Micros,
    pub(super) key_up: Option<Micros>,
    /// When its release begins, once that is known.
    pub(super) end: Option<Micros>,
    /// Whether the note's key is up, and only the sustain pedal holds it.
    pub(super) pedalled: bool,
    /// Whether the note must stop with no release.
    pub(super) silenced: bool,
    pub(super) pitch: Pitch,
    /// Every pitch that it has had.
    pub(super) compass: Compass,
    pub(super) gain: Gain,
    pub(super) peak_gain: Gain,
    pub(super) pan: u8,
    pub(super) modulation: u8,
    pub(super) progress: Progress,
    pub(super) velocity: u8,
}

/// How a note has fared with the arranger.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    /// What the device needs for the note's timbre, asked once.
    pub(super) needs: Option<Needs>,
    /// Octaves by which it is moved.
    pub(super) octaves: i32,
    /// The voice of its first layer.
    pub(super) voice: Option<usize>,
    /// Each voice that it has had, with the time for which it had it. Kept only for a report.
    pub(super) turns: Vec<(usize, Range<Micros>)>,
    /// Whether the note has competed for a voice before.
    pub(super) considered: bool,
    pub(super) ever_heard: bool,
    /// It has had no voice since then, though it wants one.
    pub(super) waiting_since: Option<Micros>,
    pub(super) missed: Micros,
}

impl Progress {
    pub(super) fn move_to(&mut self, voice: Option<usize>, now: Micros) {
        if std::mem::replace(&mut self.voice, voice) != voice
            && let Some((_, time)) = self.turns.last_mut()
        {
            time.end = time.end.min(now);
        }
    }

    /// Starts the record of a turn on a voice, unless one is going on.
    pub(super) fn begin_turn(&mut self, voice: usize, now: Micros) {
        if self.turns.last().is_none_or(|(_, time)| time.end <= now) {
            self.turns.push((voice, now..Micros::MAX));
        }
    }
}

impl Note {
    /// Notes that from `now` on it has this voice, or is carried by another note's, or is unheard.
    pub(super) fn take_note_of(&mut self, voice: Option<usize>, is_carried: bool, now: Micros) {
        let had_voice = self.progress.voice.is_some();
        let is_new = !std::mem::replace(&mut self.progress.considered, true);
        self.progress.move_to(voice, now);
        if voice.is_some() || is_carried {
            self.progress.ever_heard = true;
        } else if !self.is_drum() {
            self.progress.waiting_since = Some(now);
        } else if had_voice || is_new {
            // A drum that is turned out makes no more claims, so the rest of its stroke is missed.
            self.progress.missed += (self.end.unwrap_or(now) - now).max(0);
        }
    }

    pub(super) fn is_held(&self, now: Micros) -> bool {
        self.end.is_none_or(|end| now < end)
    }

    pub(super) fn is_drum(&self) -> bool {
        matches!(self.timbre, Timbre::Drum(_))
    }

    fn release(&mut self, at: Micros) {
        self.key_up.get_or_insert(at);
        self.end.get_or_insert(at.max(self.start + SHORTEST_NOTE));
    }

    fn silence(&mut self, at: Micros) {
        self.end = Some(self.end.map_or(at, |end| end.min(at)));
        self.silenced = true;
    }

    fn follow(&mut self, controls: &Controls, master_volume: u8, at: Micros) {
        let gain = controls.gain(self.velocity, master_volume);
        if self.is_held(at) {
            (self.pitch, self.gain) = (controls.pitch(self.key), gain);
            // A bend that comes with the note replaces the pitch that it was struck at.
            let bent = Compass::of(self.pitch);
            self.compass = if at == self.start { bent } else { self.compass.with(bent) };
            (self.pan, self.modulation) = (controls.pan, controls.modulation);
            self.peak_gain = self.peak_gain.max(gain);
        } else {
            // Tunes set up the next note as soon as one ends, which must not jerk its tail about.
            self.gain = self.gain.min(gain);
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Oldest first.
    pub(super) notes: Vec<Note>,
    channels: Vec<Controls>,
    master_volume: u8,
    notes_struck: u64,
}

/// A part's programs and controllers at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    channels: Vec<Controls>,
    master_volume: u8,
}

impl Part {
    pub(super) fn new() -> Self {
        let channels =
            Channel::all().map(|it| Controls::at_power_on(it, Standard::General)).collect();
        Self { notes: Vec::new(), channels, master_volume: 127, notes_struck: 0 }
    }

    /// Acts on a message; `hint` describes the note that it starts, if it does.
    /// Gives back any note that had to make room.
    pub(super) fn apply(&mut self, message: Message, hint: Hint, at: Micros) -> Option<Note> {
        match message {
            Message::Channel(channel, Command::NoteOn { key, velocity: velocity @ 1.. }) => {
                self.strike(channel, key.min(127), velocity.min(127), hint, at);
                return (self.notes.len() > MAX_NOTES).then(|| self.evict(at));
            }
            Message::Channel(channel, command) => self.command(channel, command, at),
            Message::MasterVolume(volume) => {
                self.master_volume = volume.min(127);
                for note in &mut self.notes {
                    note.follow(&self.channels[note.channel.index()], self.master_volume, at);
                }
            }
            Message::Reset => {
                let mut notes = std::mem::take(&mut self.notes);
                for note in &mut notes {
                    note.release(at);
                }
                *self = Self { notes, notes_struck: self.notes_struck, ..Self::new() };
            }
            Message::SystemOn { port, standard } => {
                for note in self.notes.iter_mut().filter(|note| note.channel.port() == port) {
                    note.release(at);
                }
                for channel in Channel::all().filter(|channel| channel.port() == port) {
                    self.channels[channel.index()] = Controls::at_power_on(channel, standard);
                }
                self.master_volume = 127;
            }
        }
        None
    }

    pub(super) fn settings(&self) -> Settings {
        Settings { channels: self.channels.clone(), master_volume: self.master_volume }
    }

    /// Starts another `pass` of a loop that was first entered at `entered`, with these settings.
    /// A note runs on to its own end, though not beyond this pass. One from before the loop, which
    /// no pass will strike again, stays held.
    pub(super) fn jump(&mut self, settings: &Settings, entered: Micros, pass: Range<Micros>) {
        for note in &mut self.notes {
            let end = note.hint.length_micros.map(|length| note.start + Micros::from(length));
            if note.start >= entered {
                note.release(end.unwrap_or(pass.start).clamp(pass.start, pass.end));
            }
        }
        self.channels.clone_from(&settings.channels);
        self.master_volume = settings.master_volume;
    }

    fn strike(&mut self, channel: Channel, key: u8, velocity: u8, hint: Hint, at: Micros) {
        for same_key in self.notes.iter_mut().filter(|it| (it.channel, it.key) == (channel, key)) {
            same_key.release(at);
        }
        let controls = &self.channels[channel.index()];
        if matches!(controls.timbre(key), Timbre::Drum(42 | 44)) {
            // Closing the hi-hat chokes its ring.
            let open = self.notes.iter_mut().filter(|it| it.timbre == Timbre::Drum(46));
            open.filter(|it| it.start < at).for_each(|it| it.silence(at));
        }
        let gain = controls.gain(velocity, self.master_volume);
        self.notes.push(Note {
            serial: self.notes_struck,
            channel,
            key,
            timbre: controls.timbre(key),
            hint,
            start: at,
            key_up: None,
            end: controls.drums.then_some(at + DRUM_STROKE),
            pedalled: false,
            silenced: false,
            pitch: controls.pitch(key),
            compass: Compass::of(controls.pitch(key)),
            gain,
            peak_gain: gain,
            pan: controls.pan,
            modulation: controls.modulation,
            progress: Progress::default(),
            velocity,
        });
        self.notes_struck += 1;
    }

    fn evict(&mut self, at: Micros) -> Note {
        let oldest_tail = self.notes.iter().position(|note| !note.is_held(at));
        let mut note = self.notes.remove(oldest_tail.unwrap_or(0));
        if oldest_tail.is_none() {
            note.progress.missed = Micros::MAX / 2;
        }
        note.silence(at);
        note
    }

    fn command(&mut self, channel: Channel, command: Command, at: Micros) {
        let controls = &mut self.channels[channel.index()];
        match command {
            Command::Program(program) => controls.set_program(program.min(127)),
            Command::Drums(drums) => controls.set_drums(drums),
            Command::Bend(bend) => controls.bend = bend.clamp(-8192, 8191),
            Command::Control { number, value } => controls.set(number, value.min(127)),
            Command::NoteOn { .. } | Command::NoteOff { .. } => {}
        }
        for note in self.notes.iter_mut().filter(|note| note.channel == channel) {
            match command {
                Command::NoteOn { key, .. } | Command::NoteOff { key } => {
                    note.pedalled |= note.key == key.min(127);
                }
                // "All sound off"; then "all notes off", which each change of mode implies.
                Command::Control { number: 120, .. } => note.silence(at),
                Command::Control { number: 123..=127, .. } => note.pedalled = true,
                _ => note.follow(controls, self.master_volume, at),
            }
            if note.pedalled {
                note.key_up.get_or_insert(at);
            }
            if note.pedalled && !controls.sustain {
                note.pedalled = false;
                note.release(at);
            }
        }
    }
}
