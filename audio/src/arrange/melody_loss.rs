//! Whether a device loses so much of a tune's melody that its composer should be told.

use std::time::Duration;

use super::report::{Fate, NoteFate, Report};
use crate::score::Channel;

/// The melody is judged in stretches of this length, about two bars.
const STRETCH_SECONDS: u64 = 4;
/// The share of the stretches that must be spoilt.
const LEAST_PERCENT: usize = 25;

/// How much of a melody is lost, and where that begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MelodyLoss {
    /// The share of the melody's time that is spoilt.
    pub percent: usize,
    /// The channel of the first note that is lost or cut in that time.
    pub channel: Channel,
    /// When that note is struck.
    pub start: Duration,
}

impl Report {
    /// The loss, if a quarter or more of the [melody's](NoteFate::is_melody) stretches of 4 seconds
    /// lose over half of their notes. A note that is cut counts as half lost.
    pub fn melody_loss(&self) -> Option<MelodyLoss> {
        let halves_lost = |note: &&NoteFate| match note.fate {
            Fate::Played | Fate::Moved => 0,
            Fate::Cut => 1,
            Fate::Lost => 2,
        };
        let stretch = |note: &NoteFate| note.start.as_secs() / STRETCH_SECONDS;
        let melody: Vec<_> = self.notes().iter().filter(|note| note.is_melody).collect();
        let stretches: Vec<_> = melody.chunk_by(|a, b| stretch(a) == stretch(b)).collect();
        let is_spoilt =
            |notes: &&&[&NoteFate]| notes.iter().map(halves_lost).sum::<usize>() > notes.len();
        let spoilt: Vec<_> = stretches.iter().filter(is_spoilt).collect();
        let first = spoilt.first()?.iter().find(|note| halves_lost(note) > 0)?;
        let percent = 100 * spoilt.len() / stretches.len();
        let loss = MelodyLoss { percent, channel: first.channel, start: first.start };
        (percent >= LEAST_PERCENT).then_some(loss)
    }
}
