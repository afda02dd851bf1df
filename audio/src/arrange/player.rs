//! One source's side of the arranging: its claims, and the record of how they fare.

use std::ops::Range;

use super::claim::{self, Claim, Line, Rank};
use super::part::{Note, Part, Settings};
use super::report::NoteFate;
use super::sound::{Gain, NoteId, OptionsId, Pitch, Sound, Timbre};
use super::{Hint, Layout, Micros, Needs, Priority, Source};
use crate::score::{Channel, Message};

/// A note does not come back for less than this, which would only be a blip.
const SHORTEST_RETURN: Micros = 24_000;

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
    /// If kept, the fate of each finished note, with its place among all that were struck.
    pub(crate) fates: Option<Vec<(u64, NoteFate)>>,
    pub(super) priority: Priority,
    part: Part,
    closed: bool,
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
            closed: false,
        }
    }

    pub(crate) fn apply(&mut self, message: Message, hint: Hint, at: Micros) {
        if !self.closed
            && let Some(evicted) = self.part.apply(message, hint, at)
        {
            record(&mut self.fates, &evicted);
        }
    }

    pub(crate) fn settings(&self) -> Settings {
        self.part.settings()
    }

    /// See [`Part::jump`].
    pub(crate) fn jump(&mut self, settings: &Settings, entered: Micros, pass: Range<Micros>) {
        self.part.jump(settings, entered, pass);
    }

    /// Forgets the notes that are over by `now`, tails and all.
    pub(crate) fn drop_ended_notes(&mut self, now: Micros) {
        self.part.notes.retain(|note| note.is_held(now));
    }

    /// Lets go of every note and takes no more.
    pub(crate) fn close(&mut self, at: Micros) {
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

    /// Retires the notes that are over, and adds ranked claims for the rest.
    pub(super) fn make_claims(
        &mut self,
        now: Micros,
        voices: &[Option<Sound>],
        needs: impl Fn(Timbre, OptionsId) -> Option<Needs>,
        claims: &mut Vec<Claim>,
    ) {
        let source = self.source;
        let voice_of = |note: &Note, layer| {
            let id = NoteId { source, serial: note.serial };
            voices.iter().position(|it| it.is_some_and(|it| (it.note, it.layer) == (id, layer)))
        };
        self.part.notes.retain_mut(|note| {
            if let Some(since) = note.progress.waiting_since.take() {
                note.progress.missed += (note.end.unwrap_or(now).min(now) - since).max(0);
            }
            if note.progress.needs.is_none() {
                note.progress.needs = needs(note.timbre, self.options);
            }
            move_into_range(note);
            let lives = is_alive(note, voice_of(note, 0).is_some(), now);
            if !lives {
                record(&mut self.fates, note);
            }
            lives
        });

        let first = claims.len();
        for (index, note) in self.part.notes.iter().enumerate() {
            let layers = note.progress.needs.as_ref().map_or(0, |needs| needs.layers);
            let is_audible = note.gain > Gain::SILENT && self.volume_of(note) > Gain::SILENT;
            for layer in (0..layers).filter(|_| is_audible) {
                claims.extend(self.claim(index, layer, voice_of(note, layer), now));
            }
        }
        claim::rank(&mut claims[first..], &self.part.notes, now);
    }

    fn volume_of(&self, note: &Note) -> Gain {
        self.channel_volumes[usize::from(note.channel.number() - 1)]
    }

    fn claim(&self, index: usize, layer: u8, voice: Option<usize>, now: Micros) -> Option<Claim> {
        let note = &self.part.notes[index];
        let is_new = !note.progress.considered;
        let is_nearly_over = note
            .hint
            .length_micros
            .is_some_and(|length| note.start + Micros::from(length) - now < SHORTEST_RETURN);
        let may_return = layer == 0 && note.is_held(now) && !note.is_drum() && !is_nearly_over;
        if voice.is_none() && !is_new && !may_return {
            return None;
        }
        let rank = match layer {
            _ if !note.is_held(now - Micros::from(note.hint.breath_micros)) => Rank::Tail,
            1.. => Rank::Unison,
            0 if note.is_drum() => Rank::Percussion,
            0 => Rank::Harmony,
        };
        let since = |time: Micros| (now - time).clamp(0, u32::MAX.into()) as u32;
        let steady_pitch = note.pitch + note.progress.octaves * Pitch::OCTAVE_CENTS;
        let gain = note.gain.times_percent(self.level_percent) * self.volume_of(note);
        Some(Claim {
            sound: Sound {
                note: NoteId { source: self.source, serial: note.serial },
                layer,
                timbre: note.timbre,
                options: self.options,
                pitch: steady_pitch + vibrato_cents(note.modulation, since(note.start)),
                velocity: note.velocity,
                gain,
                stereo_gain: [127 - note.pan, note.pan].map(|share| gain * side_gain(share)),
                age_micros: since(note.start),
                released_micros: note.end.filter(|&end| end <= now).map(since),
            },
            index,
            source_priority: self.priority,
            channel_priority: self.channel_priorities[note.channel.index()],
            rank,
            weight: claim::weight(note, voice.is_some(), now),
            steady_pitch,
            voice,
            may_take_voice: is_new || may_return,
            carried_by: None,
            line: Line::of(note, &self.part.notes[index + 1..]),
        })
    }

    /// Notes which of its claims are heard, through their own voices or their carriers'.
    pub(super) fn take_note_of(&mut self, claims: &[Claim], voices: &[Option<Sound>], now: Micros) {
        let sounds = |id| voices.iter().flatten().any(|sound| sound.note == id);
        let own = claims.iter().filter(|it| it.sound.note.source == self.source);
        for claim in own.filter(|claim| claim.sound.layer == 0) {
            let progress = &mut self.part.notes[claim.index].progress;
            progress.considered = true;
            if claim.voice.is_some() || claim.carried_by.is_some_and(sounds) {
                progress.ever_heard = true;
                progress.ever_moved |= progress.octaves != 0;
            } else {
                progress.waiting_since = Some(now);
            }
        }
        // A drum that is turned out makes no more claims, so the rest of its stroke is missed now.
        for drum in self.part.notes.iter_mut().filter(|note| note.is_drum()) {
            if let (Some(since), Some(end)) = (drum.progress.waiting_since.take(), drum.end) {
                drum.progress.missed += (end - since).max(0);
            }
        }
    }
}

fn record(fates: &mut Option<Vec<(u64, NoteFate)>>, note: &Note) {
    if let Some(fates) = fates {
        fates.push((note.serial, NoteFate::of(note)));
    }
}

fn is_alive(note: &Note, has_voice: bool, now: Micros) -> bool {
    let tail = note.progress.needs.as_ref().map_or(0, |needs| needs.tail_micros);
    let lingers = if has_voice { tail.max(note.hint.breath_micros.into()) } else { 0 };
    !note.silenced && note.is_held(now - Micros::from(lingers))
}

/// A note stays in the octave to which it was moved, so that a bend at the edge jumps only once.
fn move_into_range(note: &mut Note) {
    let Some(needs) = note.progress.needs.as_ref().filter(|_| !note.is_drum()) else { return };
    let octaves_up_to = |from: Pitch, to: Pitch| {
        to.cents().saturating_sub(from.cents()).div_euclid(Pitch::OCTAVE_CENTS)
    };
    let fewest = -octaves_up_to(*needs.range.start(), note.pitch);
    let most = octaves_up_to(note.pitch, *needs.range.end());
    note.progress.octaves = note.progress.octaves.max(fewest).min(most);
}

/// A triangle of 5.5 Hz that reaches 50 cents each way with the wheel fully up.
fn vibrato_cents(modulation: u8, age_micros: u32) -> i32 {
    const QUARTER_MICROS: i32 = 45_000;
    let phase = (age_micros % (4 * QUARTER_MICROS) as u32) as i32;
    let swing = ((phase + 3 * QUARTER_MICROS) % (4 * QUARTER_MICROS) - 2 * QUARTER_MICROS).abs();
    (swing - QUARTER_MICROS) * 50 * i32::from(modulation) / (127 * QUARTER_MICROS)
}

/// A side is at full level from the middle of the pan range on, and loses power evenly below it.
fn side_gain(share: u8) -> Gain {
    // Pan 0 and 1 both mean hard left.
    Gain::ratio((u64::from(share.saturating_sub(1)) * 1_000_000 / 62).isqrt(), 1000)
}
