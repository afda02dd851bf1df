//! Finds the melody of a score.
//!
//! Each channel has a top line, which is cut into passages, and each passage has a merit. At any
//! moment the melody is the line of most merit, whether that is sounding or resting.

use super::merit;
use super::span::{self, Span, TOGETHER};
use crate::arrange::Micros;
use crate::arrange::hint::{LONGEST_REST, Merit, TopNote};
use crate::arrange::sound::Timbre;
use crate::score::Channel;

const LONGEST_PASSAGE: Micros = 12_000_000;
/// Fewer notes than this are not yet a line, and the gaps between them are not its rests.
const FEWEST_NOTES: usize = 4;
/// A note is faint if the melody, within this time on each side of it, has three times its amplitude.
const EARSHOT: Micros = 4_000_000;
/// The programs from here on are drums played from a keyboard, and sound effects.
const FIRST_UNTUNED_PROGRAM: u8 = 115;

/// Marks the top line among the notes of one channel.
pub(super) fn mark_top_line(notes: &mut [&mut Span]) {
    for place in 0..notes.len() {
        let (note, near) = (&notes[place], span::neighbours(notes, place));
        let near = || near.into_iter().flatten();
        let is_top = matches!(note.timbre, Timbre::Program(..FIRST_UNTUNED_PROGRAM))
            && !near().any(|other| covers(other, note));
        if is_top {
            let chord = near().filter(|it| it.is_struck_with(note) && it.key % 12 != note.key % 12);
            notes[place].chord_notes = chord.count() as u8;
            notes[place].is_top = true;
        }
    }
    let is_accompaniment = |&place: &usize| notes[place].is_top && shows_in_a_rest(notes, place);
    for place in (0..notes.len()).filter(is_accompaniment).collect::<Vec<_>>() {
        notes[place].is_top = false;
    }
}

/// Whether `upper` keeps `note` out of the top line. The note before it in a falling line does
/// not, though it may ring on for most of its time.
fn covers(upper: &Span, note: &Span) -> bool {
    let is_held_over = || upper.start < note.start && note.middle() < upper.key_up;
    let rings_on = || upper.key - note.key <= 7 && upper.key_up + TOGETHER < note.key_up;
    upper.key > note.key && (upper.is_struck_with(note) || is_held_over() && !rings_on())
}

/// Whether a note is on top only because the line above it is resting, as a pianist's left hand
/// often is. It then lies far below the notes on both sides, among others that are covered.
fn shows_in_a_rest(notes: &[&mut Span], place: usize) -> bool {
    let (note, [before, after]) = (&notes[place], span::neighbours(notes, place));
    let is_above = |other: &&&mut Span| other.is_top && other.key >= note.key + 10;
    let Some(last) = before.iter().rfind(is_above) else { return false };
    let Some(next) = after.iter().find(is_above) else { return false };
    let is_like = |other: &&mut Span| !other.is_top && other.key.abs_diff(note.key) <= 4;
    next.start - last.end <= LONGEST_REST && before.iter().chain(after).any(is_like)
}

/// Gives each top line its merits, and marks the melody and what is faint beside it.
pub(super) fn mark(spans: &mut [Span]) {
    let mut tops: Vec<&mut Span> = spans.iter_mut().filter(|span| span.is_top).collect();
    for_each_with_rivals(&mut tops, |note, _, rivals| {
        let is_over = |it: &Span| it.key > note.key && it.gain.times_percent(200) > note.gain;
        note.is_highest = !rivals.iter().any(|it| it.end > settled(note) && is_over(it));
    });

    let mut lines: Vec<Vec<&mut Span>> = Channel::all().map(|_| Vec::new()).collect();
    for note in &mut tops {
        lines[note.channel.index()].push(note);
    }
    for line in &mut lines {
        mark_merits(line);
    }

    for_each_with_rivals(&mut tops, |note, previous, rivals| {
        let standing = |it: &Span| it.hint.top.map(|top| (top.merit, it.key));
        let leader = rivals.iter().filter(|it| turn_end(it) > settled(note));
        let leader =
            leader.max_by_key(|it| standing(it)).filter(|it| standing(it) > standing(note));
        note.hint.is_melody = leader.is_none_or(|leader| answers(note, previous, leader));
    });
    mark_faint_notes(spans);
}

/// The moment by which whatever is struck with a note has begun, and whatever it follows has ended.
fn settled(note: &Span) -> Micros {
    note.middle().min(note.start + TOGETHER)
}

fn turn_end(note: &Span) -> Micros {
    note.start + note.hint.top.map_or(0, |top| Micros::from(top.turn_micros))
}

/// Visits each top note, with the one before it on its channel and the latest of each other
/// channel.
fn for_each_with_rivals(
    tops: &mut [&mut Span],
    mut visit: impl FnMut(&mut Span, Option<&Span>, &[Span]),
) {
    let (mut latest, mut seen) = (Vec::<Span>::new(), 0);
    let mut previous: [Option<usize>; Channel::COUNT] = [None; Channel::COUNT];
    for place in 0..tops.len() {
        let mut note = *tops[place];
        while let Some(next) = tops.get(seen).filter(|next| next.start <= settled(&note)) {
            match latest.iter_mut().find(|it| it.channel == next.channel) {
                Some(old) => *old = **next,
                None => latest.push(**next),
            }
            seen += 1;
        }
        if let Some(own) = latest.iter().position(|it| it.channel == note.channel) {
            latest.swap(0, own);
        }
        let before = previous[note.channel.index()].replace(place).map(|it| &*tops[it]);
        visit(&mut note, before, &latest[1..]);
        *tops[place] = note;
    }
}

/// Whether a note takes over the melody in a rest of the `leader`'s: it is single, about as loud
/// and as high, and its channel kept quiet until then.
fn answers(note: &Span, previous: Option<&Span>, leader: &Span) -> bool {
    let is_in_rest = |it: &Span| leader.end <= settled(it) && it.middle() < turn_end(leader);
    let goes_on = previous.is_some_and(|it| it.hint.is_melody && is_in_rest(it));
    let begins = note.chord_notes == 0
        && note.gain >= leader.gain.times_percent(75)
        && note.key.abs_diff(leader.key) < 12
        && previous.is_none_or(|it| it.hint.is_melody || it.end <= leader.middle());
    is_in_rest(note) && (begins || goes_on)
}

/// A passage counts for half of its notes' merit, and its channel as a whole for the other half,
/// so that the melody does not hop between channels that are much alike.
fn mark_merits(line: &mut [&mut Span]) {
    let mut passages = Vec::new();
    for run in line.chunk_by_mut(|note, next| next.start - note.end <= LONGEST_REST) {
        for place in 0..run.len() {
            let longest_rest = if run.len() < FEWEST_NOTES { TOGETHER } else { LONGEST_REST };
            let next = run.get(place + 1).filter(|it| it.start - run[place].end <= longest_rest);
            let turn_end = next.map_or(run[place].end, |next| next.start);
            let turn_micros = u32::try_from(turn_end - run[place].start).unwrap_or(u32::MAX);
            run[place].hint.top = Some(TopNote { merit: Merit(0), turn_micros });
        }
        cut_into_passages(run, &mut passages);
    }
    let duration = |notes: &[&mut Span]| notes[notes.len() - 1].end - notes[0].start + 1;
    let merits: Vec<i64> = passages.iter().map(|notes| merit::of(notes).0.into()).collect();
    let total: i64 = passages.iter().zip(&merits).map(|(it, merit)| duration(it) * merit).sum();
    let usual = total / passages.iter().map(|notes| duration(notes)).sum::<i64>().max(1);
    for (notes, own) in passages.into_iter().zip(merits) {
        for top in notes.iter_mut().flat_map(|note| &mut note.hint.top) {
            top.merit = Merit(own.midpoint(usual) as i32);
        }
    }
}

fn cut_into_passages<'a, 'b>(
    run: &'a mut [&'b mut Span],
    passages: &mut Vec<&'a mut [&'b mut Span]>,
) {
    if let Some(place) = span::best_cut(run, LONGEST_PASSAGE) {
        let (first, second) = run.split_at_mut(place);
        cut_into_passages(first, passages);
        cut_into_passages(second, passages);
    } else {
        passages.push(run);
    }
}

/// A faint note is no part of the melody, even if nothing else is left in a long rest.
fn mark_faint_notes(spans: &mut [Span]) {
    /// Melody notes looked at on each side.
    const NEAREST: usize = 24;
    let melody: Vec<Span> = spans.iter().filter(|span| span.hint.is_melody).copied().collect();
    let loudest = melody.iter().map(|note| note.gain).max().unwrap_or_default();
    for note in spans.iter_mut().filter(|note| note.gain.times_percent(300) < loudest) {
        let (middle, thrice) = (note.middle(), note.gain.times_percent(300));
        let drowns = |it: &&Span| it.gain > thrice && !(note.is_top && it.channel == note.channel);
        let (before, after) = melody.split_at(melody.partition_point(|it| it.start <= middle));
        let before = before.iter().rev().take(NEAREST).take_while(|it| middle - it.end < EARSHOT);
        let after = after.iter().take(NEAREST).take_while(|it| it.start - middle < EARSHOT);
        let last = { before }.find(drowns);
        if let Some(last) = last.filter(|it| it.end > middle || { after }.any(|it| drowns(&it))) {
            (note.hint.faint_beside, note.hint.is_melody) = (Some(last.channel), false);
        }
    }
}
