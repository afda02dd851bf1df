//! Follows the lines within one channel, and parts them into phrases.

use super::span::{self, Span};
use crate::arrange::Micros;
use crate::arrange::hint::LONGEST_REST;
use crate::arrange::range::{Compass, Reach};

/// A gap up to this long between two notes of a line is articulation, not a rest.
const BREATH: Micros = 30_000;
/// A longer line is cut where it pauses, so that one low note does not move a whole tune.
const LONGEST_PHRASE: Micros = 16_000_000;
/// The most lines that are followed at once.
const MAX_LINES: usize = 32;

/// Marks the breath after each of a channel's notes.
pub(super) fn mark_breaths(notes: &mut [&mut Span]) {
    for place in 0..notes.len() {
        let (note, [_, after]) = (&notes[place], span::neighbours(notes, place));
        let gaps = after.iter().filter(|it| it.key.abs_diff(note.key) <= 12);
        let gap = gaps.map(|next| next.start - note.end).find(|&gap| gap >= 0);
        notes[place].hint.breath_micros = gap.filter(|&gap| gap <= BREATH).unwrap_or(0) as u16;
    }
}

/// Marks how far each of a channel's notes reaches, alone and with its phrase.
///
/// A note continues the nearest line whose last note is at least half over. It may leap by an
/// octave, or by two if there is no other line to mistake it for.
pub(super) fn mark_reaches(notes: &mut [&mut Span]) {
    let mut lines: Vec<Vec<&mut Span>> = Vec::new();
    for note in notes {
        let has_ended = |line: &mut Vec<&mut Span>| last(line).end + LONGEST_REST < note.start;
        lines.extract_if(.., has_ended).for_each(|mut line| mark_phrases(&mut line));

        let widest_leap = if lines.len() == 1 { 24 } else { 12 };
        let leap = |line: &[&mut Span]| last(line).key.abs_diff(note.key);
        let is_free =
            |line: &[&mut Span]| last(line).middle() <= note.start && last(line).start < note.start;
        let open = lines.iter_mut().filter(|line| is_free(line) && leap(line) <= widest_leap);
        // Of two that are as near, the one that sounded last goes on.
        match open.min_by_key(|line| (leap(line), -last(line).start)) {
            Some(line) => line.push(note),
            None => lines.push(vec![note]),
        }
        if lines.len() > MAX_LINES {
            mark_phrases(&mut lines.remove(0));
        }
    }
    for line in &mut lines {
        mark_phrases(line);
    }
}

fn last<'a>(line: &'a [&mut Span]) -> &'a Span {
    line[line.len() - 1]
}

fn mark_phrases(line: &mut [&mut Span]) {
    let is_pause = |&place: &usize| {
        let usual_wait = (last(line).start - line[0].start) / line.len() as Micros;
        2 * (line[place].start - line[place - 1].start) >= 3 * usual_wait
    };
    if let Some(place) = span::best_cut(line, LONGEST_PHRASE).filter(is_pause) {
        let (first, second) = line.split_at_mut(place);
        mark_phrases(first);
        mark_phrases(second);
    } else if let Some(phrase) = line.iter().map(|note| note.compass).reduce(Compass::with) {
        for note in line {
            note.hint.reach = Some(Reach { note: note.compass, phrase });
        }
    }
}
