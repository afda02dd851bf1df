//! One source's side of the arranging: its claims, and the record of how they fare.

use std::ops::Range;

use super::claim::{self, Claim, Line, Rank};
use super::hint::Merit;
use super::part::{Note, Part, Settings};
use super::report::Outcome;
use super::rests::Rests;
use super::sound::{Gain, NoteId, OptionsId, Pitch, Sound, Timbre};
use super::{Hint, Layout, Micros, Needs, Priority, Source, range};
use crate::score::{Channel, Message};

/// A note does not come back for less than this, which would only be a blip.
const SHORTEST_RETURN: Micros = 40_000;

/// A source with its notes and settings.
#[derive(Debug)]
pub(crate) struct Player {
    pub(crate) source: Source,
    pub(crate) channel_priorities: [Priority; Channel::COUNT],
    /// A silent channel makes no claims.
    pub(crate) channel_volumes: [Gain; Channel::COUNT],
    /// The voices that the device has for a source with these `options`.
    pub(crate) layout: Layout,
    options: OptionsId,
    /// Scales every note's gain.
    pub(crate) level_percent: u32,
    /// If kept, what became of each finished note.
    pub(crate) fates: Option<Vec<Outcome>>,
    pub(super) priority: Priority,
    part: Part,
    rests: Rests,
    closed: bool,
    basis: Basis,
}

/// What a player's last claims were made from. Any setting that bears on claims belongs here.
#[derive(Debug, Default)]
struct Basis {
    /// The next moment at which the mere passing of time changes a claim.
    holds_until: Micros,
    level_percent: u32,
    /// The priority and volume of each channel, as far as the last that has had a note.
    channels: Vec<(Priority, Gain)>,
}

impl Player {
    pub(super) fn new(
        source: Source,
        priority: Priority,
        options: OptionsId,
        layout: Layout,
    ) -> Self {
        Self {
            source,
            channel_priorities: [Priority::default(); Channel::COUNT],
            channel_volumes: [Gain::FULL; Channel::COUNT],
            layout,
            options,
            level_percent: 100,
            fates: None,
            priority,
            part: Part::new(),
            rests: Rests::default(),
            closed: false,
            basis: Basis::default(),
        }
    }

    pub(crate) fn apply(&mut self, message: Message, hint: Hint, at: Micros) {
        if !self.closed {
            self.basis.holds_until = Micros::MIN;
            if let Some(evicted) = self.part.apply(message, hint, at) {
                record(&mut self.fates, &evicted, &self.channel_volumes);
            }
        }
    }

    pub(crate) fn settings(&self) -> Settings {
        self.part.settings()
    }

    /// See [`Part::jump`].
    pub(crate) fn jump(&mut self, settings: &Settings, entered: Micros, pass: Range<Micros>) {
        self.basis.holds_until = Micros::MIN;
        self.part.jump(settings, entered, pass);
    }

    /// Forgets the notes that are over by `now`, tails and all.
    pub(crate) fn drop_ended_notes(&mut self, now: Micros) {
        self.basis.holds_until = Micros::MIN;
        self.rests.update(&self.part.notes, now);
        self.part.notes.retain(|note| note.is_held(now));
    }

    /// Lets go of every note and takes no more.
    pub(crate) fn close(&mut self, at: Micros) {
        if self.closed {
            return;
        }
        // A note that runs on from an earlier pass has its end already.
        for note in self.part.notes.iter_mut().filter(|note| !note.is_drum()) {
            note.end.take_if(|end| at < *end);
        }
        self.apply(Message::Reset, Hint::default(), at);
        self.closed = true;
    }

    pub(super) fn has_notes(&self) -> bool {
        !self.part.notes.is_empty()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.closed && !self.has_notes() && self.fates.is_none()
    }

    /// Whether the claims that it made last would be made again `now`.
    pub(super) fn is_unchanged(&self, now: Micros) -> bool {
        let channels = self.channel_priorities.iter().zip(&self.channel_volumes);
        now < self.basis.holds_until
            && self.level_percent == self.basis.level_percent
            && channels.zip(&self.basis.channels).all(|((&a, &b), &old)| (a, b) == old)
    }

    /// Retires the notes that are over, and adds ranked claims for the rest.
    pub(super) fn make_claims(
        &mut self,
        now: Micros,
        voices: &[Option<Sound>],
        needs: impl Fn(Timbre, OptionsId) -> Option<Needs>,
        claims: &mut Vec<Claim>,
    ) {
        let source = self.source;
        let voice_of = |serial, layer| {
            let id = NoteId { source, serial };
            voices
                .iter()
                .position(|it| matches!(it, Some(it) if it.note == id && it.layer == layer))
        };
        self.rests.update(&self.part.notes, now);
        self.part.notes.retain_mut(|note| {
            if let Some(since) = note.progress.waiting_since.take() {
                note.progress.missed += (note.end.unwrap_or(now).min(now) - since).max(0);
            }
            if note.progress.needs.is_none() {
                note.progress.needs = needs(note.timbre, self.options);
                choose_octave(note);
            }
            let lives = is_alive(note, now);
            if !lives {
                record(&mut self.fates, note, &self.channel_volumes);
            }
            lives
        });

        let (first, best_rest) = (claims.len(), self.best_rest());
        for index in 0..self.part.notes.len() {
            let note = &self.part.notes[index];
            let (serial, voice) = (note.serial, note.progress.voice);
            let layers = note.progress.needs.as_ref().map_or(0, |needs| needs.layers);
            let line = self.line(index, best_rest, now);
            if note.gain == Gain::SILENT || self.volume_of(note.channel) == Gain::SILENT {
                self.part.notes[index].progress.move_to(None, now);
            } else if self.would_fill_a_rest(note, line) {
                self.part.notes[index].take_note_of(None, false, now);
            } else {
                for layer in 0..layers {
                    let voice = if layer == 0 { voice } else { voice_of(serial, layer) };
                    claims.extend(self.claim(index, layer, voice, line, now));
                }
            }
        }
        claim::rank(&mut claims[first..], &self.part.notes, now);
        self.keep_basis(now);
    }

    fn volume_of(&self, channel: Channel) -> Gain {
        self.channel_volumes[channel.index()]
    }

    /// The standing of the best line that is resting, of those that are heard.
    fn best_rest(&self) -> Option<(Priority, Option<Merit>)> {
        let heard = self.rests.iter().filter(|it| self.volume_of(it.channel) > Gain::SILENT);
        let standings = heard.map(|rest| {
            let merit = rest.merit.at(self.volume_of(rest.channel));
            (self.channel_priorities[rest.channel.index()], Some(merit))
        });
        standings.max()
    }

    /// Where a note stands to the melody `now`.
    fn line(
        &self,
        index: usize,
        best_rest: Option<(Priority, Option<Merit>)>,
        now: Micros,
    ) -> Line {
        let note = &self.part.notes[index];
        let (volume, priority) =
            (self.volume_of(note.channel), self.channel_priorities[note.channel.index()]);
        let top = note.hint.top.filter(|top| now < note.start + Micros::from(top.turn_micros));
        let merit = top.map(|top| top.merit.at(volume));
        // A note of the melody yields only to what a higher priority or its own volume has raised.
        let standing = if note.hint.is_melody && volume == Gain::FULL {
            (priority, Some(Merit(i32::MAX)))
        } else {
            (priority, merit)
        };
        let is_faint = note.hint.faint_beside.is_some_and(|melody| {
            self.channel_priorities[melody.index()] >= priority
                && self.volume_of(melody).times_percent(200) >= volume
        });
        let is_in_rest = best_rest > Some(standing);
        Line {
            merit: merit.filter(|_| !is_faint && !is_in_rest),
            is_faint,
            is_in_rest,
            ..Line::of(note, &self.part.notes[index + 1..])
        }
    }

    /// A voice with no volume would play a faint note at full level. And if it is the only one,
    /// whatever it played in a rest of the melody would be taken for more of the melody.
    fn would_fill_a_rest(&self, note: &Note, line: Line) -> bool {
        let is_alone = self.layout.tuned.len() == 1;
        !self.layout.has_volume && (line.is_faint || is_alone && line.is_in_rest && !note.is_drum())
    }

    fn claim(
        &self,
        index: usize,
        layer: u8,
        voice: Option<usize>,
        line: Line,
        now: Micros,
    ) -> Option<Claim> {
        let note = &self.part.notes[index];
        let needs = note.progress.needs.as_ref()?;
        let is_new = !note.progress.considered;
        let is_nearly_over = note
            .hint
            .length_micros
            .is_some_and(|length| note.start + Micros::from(length) - now < SHORTEST_RETURN);
        let may_return = layer == 0 && note.is_held(now) && !note.is_drum() && !is_nearly_over;
        if voice.is_none() && !is_new && !may_return {
            return None;
        }
        let is_percussion = note.is_drum() || needs.is_noise;
        let rank = match layer {
            _ if !note.is_held(now - Micros::from(note.hint.breath_micros)) => Rank::Tail,
            1.. => Rank::Unison,
            0 if is_percussion => Rank::Percussion,
            0 => Rank::Harmony,
        };
        let since = |time: Micros| (now - time).clamp(0, u32::MAX.into()) as u32;
        let mut steady_pitch = note.pitch + note.progress.octaves * Pitch::OCTAVE_CENTS;
        if !note.is_drum() {
            // A bend that was not foreseen stops at the edge of the range.
            steady_pitch = steady_pitch.min(*needs.range.end()).max(*needs.range.start());
        }
        let gain = note.gain.times_percent(self.level_percent) * self.volume_of(note.channel);
        Some(Claim {
            sound: Sound {
                note: NoteId { source: self.source, serial: note.serial },
                layer,
                channel: note.channel,
                is_melody: false,
                timbre: note.timbre,
                options: self.options,
                pitch: steady_pitch.with_vibrato(note.modulation, since(note.start)),
                velocity: note.velocity,
                gain,
                stereo_gain: gain.panned(note.pan),
                age_micros: since(note.start),
                released_micros: note.end.filter(|&end| end <= now).map(since),
            },
            index,
            source_priority: self.priority,
            channel_priority: self.channel_priorities[note.channel.index()],
            rank,
            weight: claim::weight(note, voice.is_some(), now),
            steady_pitch,
            modulation: note.modulation,
            is_percussion,
            voice,
            may_take_voice: is_new || may_return,
            carried_by: None,
            line,
        })
    }

    fn keep_basis(&mut self, now: Micros) {
        let mut holds_until = self.rests.iter().map(|rest| rest.end).min().unwrap_or(Micros::MAX);
        let mut channels = self.basis.channels.len();
        for note in &self.part.notes {
            let mut expect = |moment: Micros| {
                holds_until = holds_until.min(if moment > now { moment } else { Micros::MAX });
            };
            if let Some(end) = note.end {
                expect(end);
                expect(end + Micros::from(note.hint.breath_micros));
                expect(end + Micros::from(tail_micros(note)));
            }
            if note.progress.needs.as_ref().is_some_and(|it| it.is_noise) || note.is_drum() {
                expect(note.start + claim::BEAT);
            }
            let melody = note.hint.faint_beside.unwrap_or(note.channel);
            channels = channels.max(note.channel.max(melody).index() + 1);
        }
        let settings = self.channel_priorities.iter().zip(&self.channel_volumes).take(channels);
        self.basis.channels.clear();
        self.basis.channels.extend(settings.map(|(&priority, &volume)| (priority, volume)));
        (self.basis.holds_until, self.basis.level_percent) = (holds_until, self.level_percent);
    }

    /// Notes which of its claims are heard, through their own voices or their carriers'.
    pub(super) fn take_note_of(&mut self, claims: &[Claim], voices: &[Option<Sound>], now: Micros) {
        let sounds = |id| voices.iter().flatten().any(|sound| sound.note == id);
        for claim in claims.iter().filter(|it| it.sound.note.source == self.source) {
            if claim.sound.layer == 0 {
                let note = &mut self.part.notes[claim.index];
                note.take_note_of(claim.voice, claim.carried_by.is_some_and(sounds), now);
                if let Some(voice) = claim.voice.filter(|_| self.fates.is_some()) {
                    note.progress.begin_turn(voice, now);
                }
            }
        }
    }
}

/// The notes of a muted channel are left out: they were never asked for.
fn record(fates: &mut Option<Vec<Outcome>>, note: &Note, volumes: &[Gain]) {
    if let Some(fates) = fates.as_mut().filter(|_| volumes[note.channel.index()] > Gain::SILENT) {
        fates.push(Outcome::of(note));
    }
}

fn tail_micros(note: &Note) -> u32 {
    note.progress.needs.as_ref().map_or(0, |needs| needs.tail_micros)
}

fn is_alive(note: &Note, now: Micros) -> bool {
    let has_voice = note.progress.voice.is_some();
    let lingers = if has_voice { tail_micros(note).max(note.hint.breath_micros.into()) } else { 0 };
    !note.silenced && note.is_held(now - Micros::from(lingers))
}

/// A note keeps one octave from start to end, so that a bend never jumps.
fn choose_octave(note: &mut Note) {
    if let Some(needs) = note.progress.needs.as_ref().filter(|_| !note.is_drum()) {
        note.progress.octaves = range::octaves_into(&needs.range, note.pitch, note.hint.reach);
    }
}
