//! Holds a film's pictures back until their sound is heard, which on a wireless headset is many
//! frames after it is made.

use std::collections::VecDeque;
use std::time::Instant;

/// A line of pictures that wait for their times. It is empty when the card is shown as it is.
pub(super) struct HeldPictures<P> {
    shown: Option<P>,
    waiting: VecDeque<(Instant, P)>,
}

impl<P> HeldPictures<P> {
    pub(super) fn new() -> Self {
        Self { shown: None, waiting: VecDeque::new() }
    }

    /// What to show in place of the card.
    pub(super) fn shown(&self) -> Option<&P> {
        self.shown.as_ref()
    }

    /// Shows `picture` until the first that is added is due.
    pub(super) fn begin_with(&mut self, picture: P) {
        self.shown = Some(picture);
    }

    pub(super) fn add(&mut self, due: Instant, picture: P) {
        self.waiting.push_back((due, picture));
    }

    pub(super) fn next_due(&self) -> Option<Instant> {
        self.waiting.front().map(|(due, _)| *due)
    }

    /// Moves on to the latest picture that is due, and says whether there is another to show. Unless
    /// `are_more_to_come`, the card is shown again after the last.
    pub(super) fn advance(&mut self, now: Instant, are_more_to_come: bool) -> bool {
        let count = self.waiting.iter().take_while(|(due, _)| *due <= now).count();
        if let Some((_, picture)) = self.waiting.drain(..count).next_back() {
            self.shown = Some(picture);
        } else if self.waiting.is_empty() && !are_more_to_come {
            return self.shown.take().is_some();
        }
        count > 0
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn each_picture_is_shown_at_its_time_and_the_last_is_not_cut_off() {
        let (mut held, start) = (HeldPictures::new(), Instant::now());
        let at = |millis| start + Duration::from_millis(millis);
        held.begin_with('r');
        for (millis, picture) in [(200, 'a'), (220, 'b'), (240, 'c'), (300, 'd')] {
            held.add(at(millis), picture);
        }
        for (millis, is_new, shown) in [
            (199, false, Some('r')),
            (200, true, Some('a')),
            (250, true, Some('c')),
            (260, false, Some('c')),
            (300, true, Some('d')),
            (310, true, None),
            (320, false, None),
        ] {
            assert_eq!((held.advance(at(millis), false), held.shown().copied()), (is_new, shown));
        }
    }
}
