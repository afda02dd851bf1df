//! Works out what a MIDI file means by controllers 110 to 119, which three conventions share.
//!
//! | | 110 | 111 | 112, 113 | 116, 117 | 118, 119 |
//! |---|---|---|---|---|---|
//! | RPG Maker | | loop start | | | |
//! | HMI | loop start | loop end | | | |
//! | EMIDI | track is for a device | is not for it | program, volume | track's loop | all tracks' |
//!
//! Sources: Apogee's EMIDI 1.1 specification, and the sequencers of libADLMIDI and Chocolate Doom.
//! A file that fits none of them, such as one that sets every controller to 0, is left as it is.

use super::entry::{self, Entry, LoopMark, Passes, Scope, Timed};
use super::{Command, Message};

const HMI_START: u8 = 110;
const HMI_END: u8 = 111;
const RPG_MAKER_START: u8 = 111;

const INCLUDE: u8 = 110;
const EXCLUDE: u8 = 111;
const PROGRAM: u8 = 112;
const VOLUME: u8 = 113;
const TRACK_START: u8 = 116;
const TRACK_END: u8 = 117;
const ALL_START: u8 = 118;
const ALL_END: u8 = 119;
const MIDI_VOLUME: u8 = 7;

const EVERY_DEVICE: u8 = 127;
/// General MIDI, since that is what the drivers play. A file with no notes for it is played as for
/// the AdLib, or else the Sound Blaster.
const DEVICES: [u8; 3] = [0, 7, 4];

/// The ticks that a file's controllers say are to repeat.
#[derive(Clone, Copy)]
pub(super) struct StatedLoop {
    pub(super) start: u64,
    /// `None` is the end of the tune.
    pub(super) end: Option<u64>,
}

/// Rewrites an EMIDI file's controllers as what they stand for, or gives another convention's loop.
pub(super) fn interpret(entries: &mut Vec<Timed>) -> Option<StatedLoop> {
    let has = |number| ticks_of(entries, number).next().is_some();
    let has_emidi_only = [PROGRAM, VOLUME, TRACK_START, TRACK_END, ALL_START, ALL_END].map(has);
    if !has_emidi_only.contains(&true) {
        if !has(HMI_START) {
            // RPG Maker moves its loop start to each one that it passes.
            let start = ticks_of(entries, RPG_MAKER_START).max()?;
            return Some(StatedLoop { start, end: None });
        }
        if let Some(stated) = hmi_loop(entries) {
            return Some(stated);
        }
    }
    if is_emidi(entries) {
        *entries = from_emidi(entries);
    }
    None
}

fn values_of(entries: &[Timed], number: u8) -> impl Iterator<Item = u8> + Clone {
    entries
        .iter()
        .filter_map(move |it| it.entry.control().filter(|it| it.0 == number))
        .map(|it| it.1)
}

fn ticks_of(entries: &[Timed], number: u8) -> impl Iterator<Item = u64> {
    let is_wanted = move |it: &&Timed| it.entry.control().is_some_and(|it| it.0 == number);
    entries.iter().filter(is_wanted).map(|it| it.tick)
}

/// EMIDI names a track's devices ahead of its notes, where a loop would not end.
fn hmi_loop(entries: &[Timed]) -> Option<StatedLoop> {
    let start = ticks_of(entries, HMI_START).min()?;
    let ends = entry::tracks(entries).flat_map(|track| {
        let first_note = track.iter().position(|it| it.entry.starts_note());
        ticks_of(&track[first_note.unwrap_or(0)..], HMI_END)
    });
    let end = ends.filter(|&end| end > start).min()?;
    let has_notes = entries.iter().any(|it| it.entry.starts_note() && it.tick < end);
    has_notes.then_some(StatedLoop { start, end: Some(end) })
}

/// Whether the file names a device or ends a loop, and does nothing that EMIDI has no meaning for.
fn is_emidi(entries: &[Timed]) -> bool {
    let both = |one, other| values_of(entries, one).chain(values_of(entries, other));
    let is_contrary = |track: &[Timed]| {
        let named =
            |number| values_of(track, number).fold(0_u128, |set, it| set | 1 << it.min(127));
        named(INCLUDE) & named(EXCLUDE) != 0
    };
    (both(INCLUDE, EXCLUDE).chain(both(TRACK_END, ALL_END))).next().is_some()
        && both(INCLUDE, EXCLUDE).all(|device| matches!(device, 0..=9 | EVERY_DEVICE))
        && both(TRACK_END, ALL_END).all(|value| value == 127)
        && !entry::tracks(entries).any(is_contrary)
}

fn is_for(track: &[Timed], device: u8) -> bool {
    let mut included = values_of(track, INCLUDE).peekable();
    (included.peek().is_none() || included.any(|it| it == device || it == EVERY_DEVICE))
        && !values_of(track, EXCLUDE).any(|it| it == device || it == EVERY_DEVICE)
}

fn from_emidi(entries: &[Timed]) -> Vec<Timed> {
    let has_notes = |track: &[Timed]| track.iter().any(|it| it.entry.starts_note());
    let device = (DEVICES.into_iter())
        .find(|&device| entry::tracks(entries).any(|it| has_notes(it) && is_for(it, device)));
    let mut rewritten = Vec::with_capacity(entries.len());
    for track in entry::tracks(entries) {
        let is_heard = device.is_none_or(|device| is_for(track, device));
        let [has_program, has_volume] =
            [PROGRAM, VOLUME].map(|number| values_of(track, number).next().is_some());
        let rewrite = |entry| {
            let Entry::Message(Message::Channel(channel, command)) = entry else {
                return Some(entry);
            };
            // The value counts the jumps back, which are one fewer than the passes.
            let start = |jumps: u8| match jumps {
                0 => LoopMark::Start(Passes::Endless),
                _ => LoopMark::Start(Passes::Counted(jumps.saturating_add(1))),
            };
            let command = match (entry.control(), command) {
                (Some((ALL_START, jumps)), _) => {
                    return Some(Entry::Loop(Scope::AllTracks, start(jumps)));
                }
                (Some((ALL_END, _)), _) => {
                    return Some(Entry::Loop(Scope::AllTracks, LoopMark::End));
                }
                _ if !is_heard => return None,
                (Some((TRACK_START, jumps)), _) => {
                    return Some(Entry::Loop(Scope::Track, start(jumps)));
                }
                (Some((TRACK_END, _)), _) => return Some(Entry::Loop(Scope::Track, LoopMark::End)),
                // The ordinary messages are then meant for players that know nothing of EMIDI.
                (_, Command::Program(_)) if has_program => return None,
                (Some((MIDI_VOLUME, _)), _) if has_volume => return None,
                (Some((PROGRAM, program)), _) => Command::Program(program),
                (Some((VOLUME, value)), _) => Command::Control { number: MIDI_VOLUME, value },
                _ => command,
            };
            Some(Entry::Message(Message::Channel(channel, command)))
        };
        rewritten
            .extend(track.iter().filter_map(|it| Some(Timed { entry: rewrite(it.entry)?, ..*it })));
    }
    rewritten
}
