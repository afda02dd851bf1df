//! Chooses the part of a tune that repeats.

use std::collections::HashSet;
use std::ops::Range;

use super::entry::starts_note;
use super::meter::Grid;
use super::timeline::Timings;
use super::{Command, Event, Marker, Message};

/// A loop of next to no length would only spin.
const SHORTEST_LOOP_MICROS: u64 = 10_000;
/// A shorter loop under a held note is only the end of a jingle's last chord.
const SHORTEST_DRONE_MICROS: u64 = 1_000_000;

/// A tune's loop. Times are in microseconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Loop {
    pub(super) range: Range<u64>,
    /// How long the tune goes on after the last pass.
    pub(super) ending: u64,
}

impl Loop {
    /// The loop that the markers give, or else the controllers, or else the whole tune.
    pub(super) fn of(tune: &Timings) -> Option<Self> {
        let range = marked(tune).or(tune.stated_loop.clone());
        let range = range.unwrap_or_else(|| 0..end_of_last_bar(tune));
        let mut starts = note_starts(&tune.events).skip_while(|&at| at < range.start).peekable();
        let length = range.end - range.start;
        let has_notes = starts.peek().is_some_and(|&at| at < range.end)
            || length >= SHORTEST_DRONE_MICROS && holds_note_through(&tune.events, &range);
        if !has_notes || length < SHORTEST_LOOP_MICROS {
            return None;
        }

        let is_note_end =
            |it: &&Event| matches!(it.message, Message::Channel(_, Command::NoteOff { .. }));
        let end = if starts.any(|at| at >= range.end) {
            tune.length
        } else {
            tune.events.iter().rfind(is_note_end).map_or(0, |it| it.at_micros)
        };
        Some(Self { ending: end.saturating_sub(range.end), range })
    }
}

pub(super) fn note_starts(events: &[Event]) -> impl DoubleEndedIterator<Item = u64> {
    events.iter().filter(|it| starts_note(it.message)).map(|it| it.at_micros)
}

/// Whether a note that starts before the end of `range` is let go at that end or later.
fn holds_note_through(events: &[Event], range: &Range<u64>) -> bool {
    let mut held = HashSet::new();
    events.iter().any(|event| match event.message {
        Message::Channel(channel, Command::NoteOn { key, .. }) if event.at_micros < range.end => {
            held.insert((channel, key));
            false
        }
        Message::Channel(channel, Command::NoteOff { key, .. }) => {
            held.remove(&(channel, key)) && event.at_micros >= range.end
        }
        _ => false,
    })
}

/// From `loopStart` to `loopEnd`, as in Final Fantasy VII. Either may be left out.
fn marked(tune: &Timings) -> Option<Range<u64>> {
    let times_of = |word: &'static str| {
        let is_named = move |marker: &&Marker| {
            let letters = marker.name.chars().filter(|it| !matches!(it, ' ' | '_' | '-'));
            letters.map(|it| it.to_ascii_lowercase()).eq(word.chars())
        };
        tune.markers.iter().filter(is_named).map(|it| it.time.as_micros() as u64)
    };
    let start = times_of("loopstart").next();
    let from = start.unwrap_or(0);
    // Both in one place ask for no loop at all.
    let end = times_of("loopend")
        .find(|&it| it > from)
        .or_else(|| times_of("loopend").find(|&it| it == from));
    let is_on_bar_line = tune.meter.line_micros_from(Grid::Bars, from.into()) == from.into();
    match (start, end) {
        (None, None) => None,
        (_, Some(end)) => Some(from..end),
        (Some(_), None) if is_on_bar_line => Some(from..end_of_last_bar(tune)),
        (Some(_), None) => Some(from..tune.length),
    }
}

/// The bar line that ends the tune. Editors often let the last notes, or just the end mark, run a
/// little past that line, and so up to a sixteenth note in which no note starts is not another bar.
fn end_of_last_bar(Timings { events, meter, length, has_bars, .. }: &Timings) -> u64 {
    if !has_bars {
        return *length;
    }
    let after_last_note = note_starts(events).next_back().map_or(0, |at| at + 1);
    let end = meter.position_from((*length).into()).saturating_sub(meter.sixteenth_note());
    let end = end.max(meter.position_from(after_last_note.into()));
    meter.micros_at(meter.line_from(Grid::Bars, end)) as u64
}
