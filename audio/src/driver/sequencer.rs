//! Feeds a score to the arranger as its messages fall due, going round its loop as often as asked.

use super::Playback;
use super::mix::micros_in;
use crate::Repeat;
use crate::arrange::{Analysis, Hint, Micros, Player, Settings, Source};
use crate::score::{Event, Message, Score};

/// A loop with next to no length must not repeat without end within one step.
const SHORTEST_LOOP: Micros = 10_000;

#[derive(Debug)]
pub(super) struct Sequencer {
    pub(super) source: Source,
    score: Score,
    analysis: Analysis,
    /// When it is first heard, on the driver's clock.
    entry: Micros,
    /// The driver's time for the start of the score. Each jump back makes it later.
    origin: Micros,
    /// In the score's time.
    end: Micros,
    /// When a mix stops it, on the driver's clock.
    cut: Option<Micros>,
    looped: Option<Loop>,
    next_event: usize,
    has_ended: bool,
}

/// A loop that has yet to jump back at least once. Its ends are in the score's time.
#[derive(Debug)]
struct Loop {
    start: Micros,
    end: Micros,
    /// `None` is for ever.
    jumps_left: Option<u64>,
    /// How things stood when the loop was first entered, once it has been.
    entered: Option<Entered>,
}

#[derive(Debug)]
struct Entered {
    next_event: usize,
    settings: Settings,
    /// On the driver's clock.
    at: Micros,
}

impl Sequencer {
    /// Sets up `player` for the score. The first run catches it up to the starting point.
    pub(super) fn start(
        score: &Score,
        playback: &Playback,
        player: &mut Player,
        now: Micros,
    ) -> Self {
        let analysis = Analysis::of(score);
        player.channel_priorities = playback.channel_priorities;
        player.channel_volumes = playback.channel_volumes;
        let level =
            if playback.even_level { analysis.levelling_percent(&player.layout) } else { 100 };
        player.level_percent = level * u32::from(playback.volume_percent) / 100;

        let jumps = match playback.repeat {
            Repeat::Times(times) => Some(u64::from(times.saturating_sub(1))),
            Repeat::Forever => None,
        };
        let range = playback.loop_range.clone().or_else(|| score.loop_range());
        let mut looped = range.map(|range| Loop {
            start: micros_in(range.start),
            end: micros_in(range.end),
            jumps_left: jumps,
            entered: None,
        });
        looped.take_if(|it| jumps == Some(0) || it.end - it.start < SHORTEST_LOOP);

        // One whole pass is enough to leave the notes that ring into the next.
        let mut position = micros_in(playback.start);
        if let Some(looped) = &mut looped {
            let length = looped.end - looped.start;
            let passed = ((position - looped.start).max(0) / length) as u64;
            let skipped = passed.min(jumps.unwrap_or(u64::MAX)).saturating_sub(1);
            position -= skipped as Micros * length;
            looped.jumps_left = jumps.map(|jumps| jumps - skipped);
        }
        // Only a loop fills out the last bar.
        let end = match &looped {
            Some(looped) if playback.loop_range.is_some() => {
                micros_in(score.duration()).max(looped.end)
            }
            Some(_) => micros_in(score.duration_of(1)),
            None => micros_in(score.duration()),
        };
        let entry = now + micros_in(playback.delay);
        Self {
            source: player.source,
            score: score.clone(),
            analysis,
            entry,
            origin: entry - position,
            end,
            cut: None,
            looped,
            next_event: 0,
            has_ended: playback.repeat == Repeat::Times(0),
        }
    }

    /// Whether this is that source's sequencer, and its delay is over.
    pub(super) fn is_under_way(&self, source: Source, now: Micros) -> bool {
        self.source == source && self.entry <= now
    }

    /// Plays nothing that is due at `cut` or after it.
    pub(super) fn cut_at(&mut self, cut: Option<Micros>) {
        self.cut = cut;
    }

    /// When it next has something to do.
    pub(super) fn next_due(&self) -> Micros {
        (self.origin + self.next_time()).max(self.entry)
    }

    /// The score's time for the next message, the next end of the loop, or the end.
    fn next_time(&self) -> Micros {
        let next = self.next_event().map_or(self.end, |event| event.at_micros as Micros);
        self.next_loop_point().map_or(next, |point| point.min(next))
    }

    fn next_event(&self) -> Option<Event> {
        let event = self.score.events().get(self.next_event);
        event.copied().filter(|event| event.at_micros as Micros <= self.end)
    }

    fn next_loop_point(&self) -> Option<Micros> {
        self.looped.as_ref().map(|it| if it.entered.is_some() { it.end } else { it.start })
    }

    /// Plays all that is due by `now`, and tells whether there is more to come.
    pub(super) fn run(&mut self, now: Micros, player: &mut Player) -> bool {
        while !self.has_ended && self.next_due() <= now {
            let at = self.origin + self.next_time();
            if self.cut.is_some_and(|cut| cut <= at.max(self.entry)) {
                break;
            }
            self.advance(at, player);
            if at < self.entry {
                player.drop_ended_notes(self.entry);
            }
        }
        if self.has_ended {
            player.close(now);
        }
        !self.has_ended
    }

    fn advance(&mut self, at: Micros, player: &mut Player) {
        if self.next_loop_point() == Some(at - self.origin) {
            return self.pass_loop_point(at, player);
        }
        let Some(event) = self.next_event() else {
            player.apply(Message::Reset, Hint::default(), at);
            self.has_ended = true;
            return;
        };
        player.apply(event.message, self.analysis.hint(self.next_event), at);
        self.next_event += 1;
    }

    /// Enters the loop, or jumps back to its start with the channels set as they were then.
    fn pass_loop_point(&mut self, at: Micros, player: &mut Player) {
        let Some(looped) = &mut self.looped else { return };
        let Some(entered) = &looped.entered else {
            looped.entered =
                Some(Entered { next_event: self.next_event, settings: player.settings(), at });
            return;
        };
        let length = looped.end - looped.start;
        player.jump(&entered.settings, entered.at, at..at + length);
        (self.next_event, self.origin) = (entered.next_event, self.origin + length);
        looped.jumps_left = looped.jumps_left.map(|jumps| jumps - 1);
        self.looped.take_if(|looped| looped.jumps_left == Some(0));
    }
}
