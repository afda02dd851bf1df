//! Writes counted loops out in full, and makes one endless loop of any that the tracks have.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::entry::{self, Entry, LoopMark, Passes, Scope, Timed};
use super::{Command, Message, Score, ScoreError};

/// No tune within [`Score::MAX_DURATION`] has this many ticks, at any tempo.
const MAX_TICK: u64 = 1 << 50;
/// Tracks whose loops do not come round together within this many passes of the longest are taken
/// to mean that one: they usually differ from it by a tick or two.
const MAX_PASSES_IN_COMMON: u64 = 16;
/// A loop may miss the common end by one part in so many.
const SLACK_PARTS: u64 = 64;

/// Entries in the order that they are played, and the ticks that then repeat without end.
#[derive(Default)]
pub(super) struct Unrolled {
    pub(super) entries: Vec<Timed>,
    pub(super) endless: Option<Range<u64>>,
}

/// Plays out the loops of `entries`, which are in the file's order. No loop marks remain.
pub(super) fn unroll(entries: &[Timed]) -> Result<Unrolled, ScoreError> {
    let mut budget = Budget::new();
    let tracks = entry::tracks(entries)
        .map(|track| follow(&with_whole_notes(track), Scope::Track, &mut budget))
        .collect::<Result<Vec<_>, _>>()?;
    let mut entries = merge(tracks)?;

    // A pass holds all that happens at its first tick, and nothing of the next one's. A loop that
    // every track states is still one loop.
    entries.sort_by_key(|it| match it.entry {
        Entry::Loop(_, LoopMark::End | LoopMark::Break) => (it.tick, 0),
        Entry::Loop(_, LoopMark::Start(_)) => (it.tick, 1),
        _ => (it.tick, 2),
    });
    entries.dedup_by(|one, other| {
        matches!(one.entry, Entry::Loop(..)) && (one.tick, one.entry) == (other.tick, other.entry)
    });
    follow(&entries, Scope::AllTracks, &mut Budget::new())
}

/// Counts the entries that are visited, so that the work is bounded as the result is.
struct Budget(usize);

impl Budget {
    fn new() -> Self {
        Self(Score::MAX_EVENTS)
    }

    fn spend(&mut self, tick: u64) -> Result<(), ScoreError> {
        self.0 = self.0.checked_sub(1).ok_or(ScoreError::TooManyEvents)?;
        if tick > MAX_TICK { Err(ScoreError::TooLong) } else { Ok(()) }
    }
}

/// Joins each note's start and end, so that a note that is held over a jump keeps its length.
fn with_whole_notes(track: &[Timed]) -> Vec<Timed> {
    let mut joined: Vec<Timed> = Vec::with_capacity(track.len());
    let mut held: BTreeMap<_, VecDeque<(usize, u8)>> = BTreeMap::new();
    for &timed in track {
        match timed.entry {
            Entry::Message(Message::Channel(channel, Command::NoteOn { key, velocity })) => {
                held.entry((channel, key)).or_default().push_back((joined.len(), velocity));
            }
            Entry::Message(Message::Channel(channel, Command::NoteOff { key })) => {
                if let Some((index, velocity)) =
                    held.get_mut(&(channel, key)).and_then(VecDeque::pop_front)
                    && let Ok(ticks) = u32::try_from(timed.tick - joined[index].tick)
                {
                    joined[index].entry = Entry::Note { channel, key, velocity, ticks };
                    continue;
                }
            }
            _ => {}
        }
        joined.push(timed);
    }
    joined
}

/// A loop that has been entered.
struct Open {
    /// The entry that starts it.
    index: usize,
    first_tick: u64,
    passes_left: Passes,
}

/// Follows the jumps of one scope, as a period driver would. What comes after the first endless loop
/// is kept once, as the tune's ending.
fn follow(entries: &[Timed], scope: Scope, budget: &mut Budget) -> Result<Unrolled, ScoreError> {
    let (mut unrolled, mut open) = (Unrolled::default(), Vec::new());
    let (mut index, mut delay) = (0, 0);
    while let Some(&timed) = entries.get(index) {
        let tick = timed.tick + delay;
        budget.spend(tick)?;
        match timed.entry {
            Entry::Loop(own, mark) if own == scope => match mark {
                LoopMark::Start(passes_left) => {
                    open.push(Open { index, first_tick: tick, passes_left });
                }
                LoopMark::Break => drop(open.pop()),
                LoopMark::End => match open.pop().filter(|it| it.first_tick < tick) {
                    Some(innermost @ Open { passes_left: Passes::Counted(left @ 2..), .. }) => {
                        index = innermost.index;
                        delay = tick - entries[index].tick;
                        open.push(Open { passes_left: Passes::Counted(left - 1), ..innermost });
                    }
                    Some(Open { passes_left: Passes::Endless, first_tick, .. }) => {
                        unrolled.endless.get_or_insert(first_tick..tick);
                        open.clear();
                    }
                    _ => {}
                },
            },
            _ => unrolled.entries.push(Timed { tick, ..timed }),
        }
        index += 1;
    }
    Ok(unrolled)
}

/// Puts the tracks together, repeating each one's endless loop for as long as the others need.
fn merge(tracks: Vec<Unrolled>) -> Result<Vec<Timed>, ScoreError> {
    let (mut merged, mut budget) = (Vec::new(), Budget::new());
    let stated_end = (tracks.iter().flat_map(|track| &track.entries))
        .filter(|it| it.entry == Entry::Loop(Scope::AllTracks, LoopMark::End))
        .map(|it| it.tick)
        .max();
    let common = common_loop(&tracks);
    let until = stated_end.or(common.as_ref().map(|it| it.end)).unwrap_or(0);
    for Unrolled { entries, endless } in tracks {
        let Some(endless) = endless.filter(|it| it.end < until) else {
            merged.extend(entries);
            continue;
        };
        let [start, end] =
            [endless.start, endless.end].map(|tick| entries.partition_point(|it| it.tick < tick));
        merged.extend(&entries[..end]);
        let length = endless.end - endless.start;
        // A pass that would hardly begin is a loop that is a few ticks short, and means the common one.
        let begins = |delay: &u64| endless.start + delay + length / SLACK_PARTS < until;
        let delays = (1..).map(|pass| pass * length).take_while(begins);
        for delay in delays {
            budget.spend(delay)?;
            for timed in entries[start..end].iter().take_while(|it| it.tick + delay < until) {
                budget.spend(delay)?;
                merged.push(Timed { tick: timed.tick + delay, ..*timed });
            }
        }
        let delayed = |timed: &Timed| Timed { tick: timed.tick + until - endless.end, ..*timed };
        merged.extend(entries[end..].iter().map(delayed));
    }
    if let Some(common) = common {
        let marks = [(common.start, LoopMark::Start(Passes::Endless)), (common.end, LoopMark::End)];
        let timed =
            |(tick, mark)| Timed { tick, track: 0, entry: Entry::Loop(Scope::AllTracks, mark) };
        merged.extend(marks.map(timed));
    }
    Ok(merged)
}

/// The first stretch after which every track would only repeat itself.
fn common_loop(tracks: &[Unrolled]) -> Option<Range<u64>> {
    let loops = || tracks.iter().filter_map(|track| track.endless.as_ref());
    let lengths = || loops().map(|it| it.end - it.start);
    let (start, longest) = (loops().map(|it| it.start).max()?, lengths().max()?);
    let mut multiples = (1..=MAX_PASSES_IN_COMMON).map(|passes| passes * longest);
    let length = multiples.find(|it| lengths().all(|length| it.is_multiple_of(length)));
    let length = length.unwrap_or(longest);

    // A track with no loop is heard once, so its notes belong to the intro.
    let once = tracks.iter().filter(|track| track.endless.is_none()).flat_map(|it| &it.entries);
    let intro_end = once.filter(|it| it.entry.starts_note()).map(|it| it.tick + 1).max();
    let start = start + intro_end.unwrap_or(0).saturating_sub(start).next_multiple_of(length);
    Some(start..start + length)
}
