//! Feeds a score to the arranger as its messages fall due.

use super::{Playback, Repeat};
use crate::arrange::{Analysis, Hint, Micros, Player, Source};
use crate::score::{Message, Score};

/// A score with next to no length must not repeat without end within one step.
const SHORTEST_LOOP: Micros = 10_000;

#[derive(Debug)]
pub(super) struct Sequencer {
    pub(super) source: Source,
    score: Score,
    analysis: Analysis,
    pass_length: Micros,
    /// When the present pass began, on the driver's clock.
    pass_start: Micros,
    /// Counting the present one. `None` is for ever.
    passes_left: Option<u32>,
    next_event: usize,
}

impl Sequencer {
    /// Sets up `player` for the score, and catches it up to the starting point, which is `now`.
    pub(super) fn start(
        score: &Score,
        playback: &Playback,
        player: &mut Player,
        now: Micros,
    ) -> Self {
        let analysis = Analysis::of(score);
        player.channel_priorities = playback.channel_priorities;
        player.channel_volumes = playback.channel_volumes;
        if playback.even_level {
            player.level_percent = analysis.levelling_percent(&player.layout);
        }

        let pass_length = (score.length_micros() as Micros).max(SHORTEST_LOOP);
        let passes_skipped = playback.start.as_micros() / pass_length as u128;
        let mut sequencer = Self {
            source: player.source,
            score: score.clone(),
            analysis,
            pass_length,
            pass_start: now - (playback.start.as_micros() % pass_length as u128) as Micros,
            passes_left: match playback.repeat {
                Repeat::Times(times) => {
                    Some(u128::from(times).saturating_sub(passes_skipped) as u32)
                }
                Repeat::Forever => None,
            },
            next_event: 0,
        };
        while !sequencer.has_ended() && sequencer.next_due() < now {
            sequencer.advance(player);
            player.drop_ended_notes(now);
        }
        sequencer
    }

    /// When the next message or the end of the pass is due.
    pub(super) fn next_due(&self) -> Micros {
        let next = self.score.events().get(self.next_event);
        let offset = next.map_or(self.pass_length, |event| event.at_micros as Micros);
        if self.has_ended() { Micros::MAX } else { self.pass_start + offset }
    }

    /// Plays all that is due by `now`, and tells whether there is more to come.
    pub(super) fn run(&mut self, now: Micros, player: &mut Player) -> bool {
        while !self.has_ended() && self.next_due() <= now {
            self.advance(player);
        }
        if self.has_ended() {
            player.close(now);
        }
        !self.has_ended()
    }

    fn has_ended(&self) -> bool {
        self.passes_left == Some(0)
    }

    fn advance(&mut self, player: &mut Player) {
        let (at, mut hint) = (self.next_due(), Hint::default());
        let message = if let Some(event) = self.score.events().get(self.next_event) {
            hint = self.analysis.hint(self.next_event);
            self.next_event += 1;
            event.message
        } else {
            self.passes_left = self.passes_left.map(|passes| passes - 1);
            (self.pass_start, self.next_event) = (at, 0);
            Message::Reset
        };
        player.apply(message, hint, at);
    }
}
