//! Reads a score ahead, to learn its melody, its phrases and how loud it plays.

mod melody;
mod merit;
mod phrases;
mod span;

use self::span::Span;
use super::Layout;
use super::hint::Hint;
use crate::score::{Channel, Score};

/// What is known of a score before it is played. It depends on no device and no setting, so one
/// serves for every play.
#[derive(Debug)]
pub(crate) struct Analysis {
    /// One for each note, in the order in which they are struck.
    spans: Vec<Span>,
}

impl Analysis {
    pub(crate) fn of(score: &Score) -> Self {
        let mut spans = span::read(score);
        let mut channels: Vec<Vec<&mut Span>> = Channel::all().map(|_| Vec::new()).collect();
        for span in spans.iter_mut().filter(|span| span.is_tuned()) {
            channels[span.channel.index()].push(span);
        }
        for notes in &mut channels {
            phrases::mark_breaths(notes);
            phrases::mark_reaches(notes);
            melody::mark_top_line(notes);
        }
        melody::mark(&mut spans);
        Self { spans }
    }

    /// What is known of the note that the score's event of this index strikes, if it strikes one.
    pub(crate) fn hint(&self, event: usize) -> Hint {
        let note = self.spans.binary_search_by_key(&event, |span| span.event);
        note.map_or_else(|_| Hint::default(), |note| self.spans[note].hint)
    }

    /// By how much to scale every gain to bring the tune to a device's level.
    pub(crate) fn levelling_percent(&self, layout: &Layout) -> u32 {
        let usual = self.usual_level_percent(layout.tuned.len());
        usual.map_or(100, |usual| (100 * layout.level_percent / usual).clamp(25, 400))
    }

    /// The usual amplitude of the loudest `voices` pitches together, as a percentage of one voice
    /// at full level. `None` if the score is too short to call a tune.
    fn usual_level_percent(&self, voices: usize) -> Option<u32> {
        const SAMPLE_EVERY: usize = 47_000;
        const FEWEST_NOTES: usize = 48;
        if self.spans.len() < FEWEST_NOTES {
            return None;
        }
        let mut coming = self.spans.iter().filter(|span| span.is_tuned()).peekable();
        let mut held: Vec<&Span> = Vec::new();
        let (mut power, mut samples) = (0, 0);
        for now in (0..self.spans.iter().map(|span| span.end).max()?).step_by(SAMPLE_EVERY) {
            held.extend(std::iter::from_fn(|| coming.next_if(|span| span.start <= now)));
            held.retain(|span| now < span.end);
            held.sort_by_key(|span| std::cmp::Reverse(span.gain));
            let mut keys = 0_u128;
            let distinct = held.iter().filter(|span| {
                let before = keys;
                keys |= 1 << span.key;
                keys != before
            });
            power += distinct.take(voices).map(|it| u64::from(it.gain.of(100)).pow(2)).sum::<u64>();
            samples += u64::from(!held.is_empty());
        }
        Some(power.checked_div(samples)?.isqrt().max(1) as u32)
    }
}
