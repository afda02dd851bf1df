//! The notes of a score, each from its start to its end.

use crate::arrange::Micros;
use crate::arrange::hint::Hint;
use crate::arrange::part::{Note, Part};
use crate::arrange::range::Compass;
use crate::arrange::sound::{Gain, Timbre};
use crate::score::{Channel, Command, Message, Score};

/// Notes that are struck this close together are a chord.
pub(super) const TOGETHER: Micros = 35_000;
/// Notes looked at on each side of one, which is more than two hands play at once.
const NEIGHBOURS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    /// The index of the event that strikes it.
    pub(super) event: usize,
    pub(super) start: Micros,
    /// The pedal may put the `end` after this.
    pub(super) key_up: Micros,
    pub(super) end: Micros,
    pub(super) channel: Channel,
    pub(super) key: u8,
    pub(super) timbre: Timbre,
    pub(super) gain: Gain,
    pub(super) pan: u8,
    pub(super) compass: Compass,
    /// Whether it is in the top line of its channel.
    pub(super) is_top: bool,
    /// For a top note, how many lower ones are struck with it, apart from its octaves.
    pub(super) chord_notes: u8,
    /// For a top note, whether no other channel has a higher one of half its amplitude or more.
    pub(super) is_highest: bool,
    pub(super) hint: Hint,
}

impl Span {
    fn of(note: &Note) -> Self {
        let end = note.end.unwrap_or(note.start);
        let length_micros = u32::try_from(end - note.start).ok();
        Self {
            event: 0,
            start: note.start,
            key_up: note.key_up.unwrap_or(end).min(end),
            end,
            channel: note.channel,
            key: note.key,
            timbre: note.timbre,
            gain: note.peak_gain,
            pan: note.pan,
            compass: note.compass,
            is_top: false,
            chord_notes: 0,
            is_highest: false,
            hint: Hint { length_micros, ..Hint::default() },
        }
    }

    pub(super) fn is_tuned(&self) -> bool {
        matches!(self.timbre, Timbre::Program(_)) && self.gain > Gain::SILENT
    }

    /// Halfway to where its key comes up.
    pub(super) fn middle(&self) -> Micros {
        self.start.midpoint(self.key_up)
    }

    /// Whether the two are notes of one chord. Those of a quick run are not, as they take turns.
    pub(super) fn is_struck_with(&self, other: &Self) -> bool {
        let (first, second) = if self.start < other.start { (self, other) } else { (other, self) };
        second.start <= first.middle().min(first.start + TOGETHER)
    }
}

/// Every note, in the order in which they are struck.
pub(super) fn read(score: &Score) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut keep = |note: Note| {
        let (span, serial) = (Span::of(&note), note.serial as usize);
        spans.resize(spans.len().max(serial + 1), span);
        spans[serial] = span;
    };
    let (mut part, mut strikes) = (Part::new(), Vec::new());
    let events = score.events().iter().map(|event| (event.at_micros, event.message));
    let end = (score.length_micros(), Message::Reset);
    for (event, (at, message)) in events.chain([end]).enumerate() {
        let at = at as Micros;
        if let Message::Channel(_, Command::NoteOn { velocity: 1.., .. }) = message {
            part.notes.extract_if(.., |note| !note.is_held(at)).for_each(&mut keep);
            strikes.push(event);
        }
        part.apply(message, Hint::default(), at).map(&mut keep);
    }
    part.notes.into_iter().for_each(keep);
    for (span, event) in spans.iter_mut().zip(strikes) {
        span.event = event;
    }
    spans
}

/// The notes just before the one at `place`, and those just after it.
pub(super) fn neighbours<T>(notes: &[T], place: usize) -> [&[T]; 2] {
    let last = notes.len().min(place + NEIGHBOURS + 1);
    [&notes[place.saturating_sub(NEIGHBOURS)..place], &notes[place + 1..last]]
}

/// Where to cut a line that lasts for longer than `longest`: at the note in its middle half that
/// comes longest after the one before.
pub(super) fn best_cut(line: &[&mut Span], longest: Micros) -> Option<usize> {
    /// Waits that are this alike count as equal, and then the middle is best.
    const GRAIN: Micros = 50_000;
    if line.len() < 8 || line[line.len() - 1].start - line[0].start <= longest {
        return None;
    }
    (line.len() / 4..line.len() - line.len() / 4).min_by_key(|&place| {
        let wait = line[place].start - line[place - 1].start;
        (-(wait + GRAIN / 2) / GRAIN, place.abs_diff(line.len() / 2))
    })
}
