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
    /// What became of it.
    pub fate: Fate,
}

impl NoteFate {
    pub(super) fn of(note: &Note) -> Self {
        let progress = &note.progress;
        let fate = if !progress.ever_heard && note.peak_gain > Gain::SILENT {
            Fate::Lost
        } else if progress.ever_heard && progress.missed > UNNOTICED {
            Fate::Cut
        } else if progress.ever_moved {
            Fate::Moved
        } else {
            Fate::Played
        };
        let duration = |micros: Micros| Duration::from_micros(micros.max(0) as u64);
        Self {
            start: duration(note.start),
            length: duration(note.end.map_or(0, |end| end - note.start)),
            channel: note.channel,
            key: note.key,
            is_drum: note.is_drum(),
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
}

impl Report {
    pub(crate) fn new(mut fates: Vec<(u64, NoteFate)>) -> Self {
        fates.sort_by_key(|&(serial, _)| serial);
        Self { notes: fates.into_iter().map(|(_, note)| note).collect() }
    }

    /// Every note, in the order in which they are struck.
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
