//! What became of each note of a score on one device.

use std::fmt;
use std::time::Duration;

use super::Micros;
use super::part::Note;
use super::sound::Gain;
use crate::score::Channel;

/// A note may miss this much of its time, as neighbours overlap, and still count as whole.
const UNNOTICED: Micros = 30_000;

/// What became of a note. The worst that applies is its fate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Fate {
    /// It sounded as written, on a voice of its own or on one that had the same pitch.
    /// A note that the file itself keeps silent counts here too.
    Played,
    /// It sounded in another octave, because the device cannot reach its own.
    Moved,
    /// It sounded, but had no voice for more than 30 ms of the time that it was held.
    Cut,
    /// It never sounded.
    Lost,
}

/// One note of a score, and its fate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NoteFate {
    /// When it is struck.
    pub start: Duration,
    /// How long its key or the pedal holds it. For a drum, the 60 ms of its stroke.
    pub length: Duration,
    /// Its channel.
    pub channel: Channel,
    /// Its key as written.
    pub key: u8,
    /// Whether the key names a drum and not a pitch.
    pub is_drum: bool,
    /// Whether it is a note of the tune's melody, as the arranger finds that.
    pub is_melody: bool,
    /// What became of it.
    pub fate: Fate,
}

/// A time for which one voice of the device plays one note, without the note's tail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The voice, as the device's [`Layout`](super::Layout) numbers them.
    pub voice: usize,
    /// When the note gets the voice.
    pub start: Duration,
    /// How long it keeps it.
    pub length: Duration,
    /// The key that sounds, after any move by octaves.
    pub key: u8,
    /// The note's place in [`Report::notes`].
    pub note: usize,
}

/// All that a report says of one note.
#[derive(Debug)]
pub(crate) struct Outcome {
    serial: u64,
    note: NoteFate,
    turns: Vec<Turn>,
}

impl Outcome {
    pub(super) fn of(note: &Note) -> Self {
        let key = (i32::from(note.key) + 12 * note.progress.octaves).clamp(0, 127) as u8;
        let turns = note.progress.turns.iter().filter_map(|(voice, time)| {
            let length = time.end.min(note.end?) - time.start;
            let (start, length) = (duration(time.start), duration(length));
            (!length.is_zero()).then_some(Turn { voice: *voice, start, length, key, note: 0 })
        });
        Self { serial: note.serial, note: NoteFate::of(note), turns: turns.collect() }
    }
}

fn duration(micros: Micros) -> Duration {
    Duration::from_micros(micros.max(0) as u64)
}

impl NoteFate {
    fn of(note: &Note) -> Self {
        let progress = &note.progress;
        let fate = if !progress.ever_heard && note.peak_gain > Gain::SILENT {
            Fate::Lost
        } else if progress.ever_heard && progress.missed > UNNOTICED {
            Fate::Cut
        } else if progress.ever_heard && progress.octaves != 0 {
            Fate::Moved
        } else {
            Fate::Played
        };
        Self {
            start: duration(note.start),
            length: duration(note.end.map_or(0, |end| end - note.start)),
            channel: note.channel,
            key: note.key,
            is_drum: note.is_drum(),
            is_melody: note.hint.is_melody,
            fate,
        }
    }
}

/// How many notes met each [`Fate`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// [`Fate::Played`].
    pub played: usize,
    /// [`Fate::Moved`].
    pub moved: usize,
    /// [`Fate::Cut`].
    pub cut: usize,
    /// [`Fate::Lost`].
    pub lost: usize,
}

impl Tally {
    /// All four together.
    pub fn notes(&self) -> usize {
        self.played + self.moved + self.cut + self.lost
    }

    fn of<'a>(notes: impl Iterator<Item = &'a NoteFate>) -> Self {
        let mut tally = Self::default();
        for note in notes {
            *match note.fate {
                Fate::Played => &mut tally.played,
                Fate::Moved => &mut tally.moved,
                Fate::Cut => &mut tally.cut,
                Fate::Lost => &mut tally.lost,
            } += 1;
        }
        tally
    }
}

/// What became of each note in one pass of a score on one device.
/// It displays as a table, with a row for each channel that has notes and one for them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    notes: Vec<NoteFate>,
    turns: Vec<Turn>,
}

impl Report {
    pub(crate) fn new(mut outcomes: Vec<Outcome>) -> Self {
        outcomes.sort_by_key(|outcome| outcome.serial);
        let mut turns = Vec::new();
        for (note, outcome) in outcomes.iter().enumerate() {
            turns.extend(outcome.turns.iter().map(|&turn| Turn { note, ..turn }));
        }
        turns.sort_by_key(|turn| turn.start);
        Self { notes: outcomes.iter().map(|outcome| outcome.note).collect(), turns }
    }

    /// What each voice plays, in order of time.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Every note but those of muted channels, in the order in which they are struck.
    pub fn notes(&self) -> &[NoteFate] {
        &self.notes
    }

    /// The tally of each channel that has notes.
    pub fn channels(&self) -> impl Iterator<Item = (Channel, Tally)> {
        let tally = |channel| Tally::of(self.notes.iter().filter(|note| note.channel == channel));
        Channel::all().map(move |it| (it, tally(it))).filter(|(_, tally)| tally.notes() > 0)
    }

    /// The tally of all channels.
    pub fn total(&self) -> Tally {
        Tally::of(self.notes.iter())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "channel   notes  played   moved     cut    lost")?;
        let channels = self.channels().map(|(channel, tally)| (channel.to_string(), tally));
        for (name, tally) in channels.chain([("total".to_owned(), self.total())]) {
            let Tally { played, moved, cut, lost } = tally;
            write!(f, "\n{name:>7} {:7} {played:7} {moved:7} {cut:7} {lost:7}", tally.notes())?;
        }
        Ok(())
    }
}
