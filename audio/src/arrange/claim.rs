//! Decides which notes most deserve voices.

use std::cmp::Reverse;

use super::hint::Merit;
use super::part::Note;
use super::sound::{Gain, NoteId, Pitch, Sound, Timbre};
use super::{Micros, Priority};

/// Pitches this near are one note to the ear.
const UNISON_CENTS: u32 = 30;
/// How many drums come before the harmony, and for how long after their strokes.
const BEAT_DRUMS: usize = 2;
pub(super) const BEAT: Micros = 200_000;

/// What a note does for the music, the most needed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// The note of the melody, or if none is sounding, the top one.
    Melody,
    /// The lowest note.
    Bass,
    /// The highest note that is not mere backing, where that is not the melody.
    Top,
    Beat,
    /// A pitch class that nothing above has.
    Harmony,
    /// A drum beyond those of the beat.
    Percussion,
    Octave,
    /// Harmony that has lost its voice or never had one. It takes none from a note that is held.
    Waiting,
    /// A pitch that another note carries, or a second layer.
    Unison,
    /// A note that has been let go.
    Tail,
}

/// One layer of a note, in want of a voice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub(super) sound: Sound,
    /// Where its note is among those of its source.
    pub(super) index: usize,
    pub(super) source_priority: Priority,
    pub(super) channel_priority: Priority,
    pub(super) rank: Rank,
    /// Settles the order within a rank.
    pub(super) weight: u32,
    /// The pitch without vibrato.
    pub(super) steady_pitch: Pitch,
    pub(super) modulation: u8,
    /// Whether it wants one of the voices for drums.
    pub(super) is_percussion: bool,
    pub(super) voice: Option<usize>,
    /// If not, it can only keep the voice that it has.
    pub(super) may_take_voice: bool,
    /// The note that carries its pitch for it.
    pub(super) carried_by: Option<NoteId>,
    /// The notes that the claim stands for, with the unisons that it carries.
    pub(super) line: Line,
}

/// Where a note stands among the lines of its source.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) highest_key: u8,
    pub(super) lowest_key: u8,
    /// Set if it could be the melody now.
    pub(super) merit: Option<Merit>,
    /// Whether it is faint beside the melody.
    pub(super) is_faint: bool,
    /// Whether a line of higher standing is resting.
    pub(super) is_in_rest: bool,
    /// Only the pedal holds it, and its line has gone on to another note.
    pub(super) overtaken: bool,
}

impl Line {
    /// The line of a note of which nothing is known beforehand.
    pub(super) fn of(note: &Note, later_notes: &[Note]) -> Self {
        let follows =
            |later: &Note| later.channel == note.channel && later.key.abs_diff(note.key) <= 12;
        Self {
            highest_key: note.key,
            lowest_key: note.key,
            merit: None,
            is_faint: false,
            is_in_rest: false,
            overtaken: note.pedalled && later_notes.iter().any(follows),
        }
    }

    fn join(&mut self, other: Self) {
        self.highest_key = self.highest_key.max(other.highest_key);
        self.lowest_key = self.lowest_key.min(other.lowest_key);
        self.merit = self.merit.max(other.merit);
        self.is_faint &= other.is_faint;
        self.overtaken &= other.overtaken;
    }
}

/// Held notes outweigh all others. Then loud and recent ones weigh most, and having a voice
/// already breaks near ties.
pub(super) fn weight(note: &Note, has_voice: bool, now: Micros) -> u32 {
    let halved_at = if note.is_drum() { 50_000 } else { 1_000_000 };
    let freshness = Gain::ratio(halved_at, halved_at + (now - note.start).max(0) as u64);
    let standing = match note.timbre {
        // Kick and snare, then toms and crashes, then what only keeps time.
        Timbre::Drum(35 | 36 | 38..=40) | Timbre::Program(_) => 4,
        Timbre::Drum(41 | 43 | 45 | 47..=50 | 52 | 55 | 57) => 3,
        Timbre::Drum(_) => 1,
    };
    let weight = (note.gain * freshness).of(10_000) * standing * if has_voice { 5 } else { 4 };
    weight + if note.is_held(now) { 1_000_000 } else { 0 }
}

/// Ranks the claims of one source. They arrive as `Harmony`, `Percussion`, `Unison` or `Tail`.
pub(super) fn rank(claims: &mut [Claim], notes: &[Note], now: Micros) {
    // The melody comes first, so that it carries its unisons and keeps its own strokes and timbre.
    let is_melody = |claim: &Claim| notes[claim.index].hint.is_melody;
    claims.sort_by_key(|claim| Reverse((claim.channel_priority, is_melody(claim), claim.weight)));
    join_unisons(claims);
    for tier in claims.chunk_by_mut(|a, b| a.channel_priority == b.channel_priority) {
        find_lines(tier);
        find_beat(tier, notes, now);
        thin_harmony(tier, notes);
    }
    if let Some(first) = claims.iter_mut().find(|claim| claim.rank == Rank::Melody) {
        first.sound.is_melody = true;
    }
}

impl Claim {
    /// Smaller comes first. No priority lets a spare or dying sound displace a needed one.
    pub(super) fn precedence(&self) -> impl Ord + use<> {
        let priorities = Reverse((self.source_priority, self.channel_priority));
        let newest_source = Reverse(self.sound.note.source);
        (self.is_spare(), priorities, self.rank, newest_source, Reverse(self.weight))
    }

    pub(super) fn is_spare(&self) -> bool {
        self.rank >= Rank::Unison
    }

    pub(super) fn is_in_unison_with(&self, other: &Self) -> bool {
        self.is_percussion == other.is_percussion
            && self.steady_pitch.cents().abs_diff(other.steady_pitch.cents()) <= UNISON_CENTS
    }
}

fn join_unisons(claims: &mut [Claim]) {
    let is_held = |it: &Claim| it.rank == Rank::Harmony && it.sound.released_micros.is_none();
    for place in 0..claims.len() {
        let (weightier, [claim, ..]) = claims.split_at_mut(place) else { continue };
        if is_held(claim)
            && let Some(carrier) =
                weightier.iter_mut().find(|it| is_held(it) && it.is_in_unison_with(claim))
        {
            (claim.rank, claim.carried_by) = (Rank::Unison, Some(carrier.sound.note));
            carrier.line.join(claim.line);
            carrier.sound.gain = carrier.sound.gain.max(claim.sound.gain);
            for (side, other) in carrier.sound.stereo_gain.iter_mut().zip(claim.sound.stereo_gain) {
                *side = other.max(*side);
            }
        }
    }
}

/// Ranks the melody, the bass and the top note. One note may be all three.
fn find_lines(tier: &mut [Claim]) {
    fn best<K: Ord>(tier: &[Claim], score: impl Fn(&Claim) -> Option<K>) -> Option<usize> {
        let open = tier.iter().enumerate().filter(|(_, claim)| claim.rank == Rank::Harmony);
        let scored = open.filter_map(|(place, claim)| Some((score(claim)?, Reverse(place))));
        scored.max().map(|(_, Reverse(place))| place)
    }

    let melody = best(tier, |Claim { line, .. }| Some((line.merit?, line.highest_key)));
    let top = best(tier, |Claim { line, sound, .. }| {
        let stands_back = line.overtaken || line.is_faint;
        Some((!stands_back, line.highest_key, Reverse(sound.released_micros)))
    });
    let bass = best(tier, |Claim { line, sound, .. }| {
        Some(Reverse((line.lowest_key, sound.released_micros)))
    });
    for (place, rank) in [(top, Rank::Top), (bass, Rank::Bass), (melody.or(top), Rank::Melody)] {
        if let Some(place) = place {
            tier[place].rank = rank;
        }
    }
}

fn find_beat(tier: &mut [Claim], notes: &[Note], now: Micros) {
    let is_recent = |claim: &Claim| now - notes[claim.index].start < BEAT;
    let drums =
        tier.iter_mut().filter(|it| it.sound.layer == 0 && it.is_percussion && is_recent(it));
    for claim in drums.take(BEAT_DRUMS) {
        claim.rank = Rank::Beat;
    }
}

fn thin_harmony(tier: &mut [Claim], notes: &[Note]) {
    let class_bit = |claim: &Claim| 1_u16 << (notes[claim.index].key % 12);
    let lines = tier.iter().filter(|claim| claim.rank <= Rank::Top);
    let mut classes = lines.fold(0, |classes, claim| classes | class_bit(claim));
    for claim in tier.iter_mut().filter(|claim| claim.rank == Rank::Harmony) {
        if claim.sound.released_micros.is_some() {
            claim.rank = Rank::Tail;
        } else if claim.voice.is_none() && notes[claim.index].progress.considered {
            claim.rank = Rank::Waiting;
        } else if classes & class_bit(claim) != 0 {
            claim.rank = Rank::Octave;
        } else {
            classes |= class_bit(claim);
        }
    }
}
