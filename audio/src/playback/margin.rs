//! A length of buffer that grows on a machine that cannot keep up, and shrinks again.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// Underruns that come closer together than this are one and the same.
const ONE_UNDERRUN: Duration = Duration::from_millis(100);
/// An underrun with none in this time before it was an accident, which more buffer would not mend.
const MEMORY: Duration = Duration::from_secs(20);
/// How long all must go well before a margin is halved: at first, and at most.
const PATIENCE: RangeInclusive<Duration> = Duration::from_secs(5)..=Duration::from_secs(320);

pub(super) struct Margin {
    limits: RangeInclusive<Duration>,
    length: Duration,
    last_underrun: Option<Instant>,
    /// When the margin was last halved, unless there has been an underrun since.
    narrowed_at: Option<Instant>,
    patience: Duration,
}

impl Margin {
    pub(super) fn new(limits: RangeInclusive<Duration>) -> Self {
        let (length, patience) = (*limits.start(), *PATIENCE.start());
        Self { limits, length, last_underrun: None, narrowed_at: None, patience }
    }

    pub(super) fn length(&self) -> Duration {
        self.length
    }

    /// Doubles the margin if underruns keep coming.
    pub(super) fn note_underrun(&mut self, now: Instant) {
        let is_within = |then: Option<Instant>, time| then.is_some_and(|then| now - then < time);
        if is_within(self.last_underrun, ONE_UNDERRUN) {
            return;
        }
        let was_halved_too_soon = is_within(self.narrowed_at.take(), MEMORY);
        if was_halved_too_soon {
            self.patience = (4 * self.patience).min(*PATIENCE.end());
        }
        if was_halved_too_soon || is_within(self.last_underrun, MEMORY) {
            self.length = (2 * self.length).min(*self.limits.end());
        }
        self.last_underrun = Some(now);
    }

    /// Halves the margin if all has gone well for long enough.
    pub(super) fn relax(&mut self, now: Instant) {
        let since = self.narrowed_at.or(self.last_underrun);
        if self.length > *self.limits.start() && since.is_some_and(|it| now - it >= self.patience) {
            self.length = (self.length / 2).max(*self.limits.start());
            self.narrowed_at = Some(now);
        }
    }
}
