//! Playing a world on trial, for a search: logging what scripts read, choosing their random numbers,
//! and holding tasks still.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::rounds::Rounds;
use crate::game::{Name, RoutineId, Value};
use crate::world::vm::commands::{Command, Effect, StatePart, Target};
use crate::world::{Serial, World};

/// A random number with more values than this is tried at this many, evenly spread.
const MAX_VALUES_OF_DRAW: u64 = 1024;

/// A line of source, by its routine and its number in the file.
pub type SourceLine = (RoutineId, u32);

/// What some code has looked at or changed.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// The variables that were read or set, and the names that commands and texts were given.
    pub names: BTreeSet<Name>,
    /// Whether a command looked at every thing.
    pub has_every_thing: bool,
}

impl Reads {
    /// Adds what other code has read.
    pub fn add(&mut self, other: &Self) {
        self.names.extend(other.names.iter().cloned());
        self.has_every_thing |= other.has_every_thing;
    }

    fn note(&mut self, values: &[Value]) {
        for value in values {
            match value {
                Value::List(items) => self.note(items),
                Value::Map(_) => self.note(&value.parts()),
                _ => self.names.extend(value.as_name().cloned()),
            }
        }
    }
}

/// A point at which a trial could have gone several ways.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// The way that it went, counted from 0.
    pub taken: u32,
    /// How many ways there were.
    pub ways: u32,
    /// Where the random number was drawn, if the branch is that of one.
    pub draw: Option<SourceLine>,
}

/// What a search has a world do differently, and what it learns from it. Ordinary play pays one test
/// of an `Option` for this.
#[derive(Clone, Default)]
pub struct Trial {
    /// The rounds of the dialogues that can be offered again.
    pub rounds: Arc<Rounds>,
    /// The lines whose random numbers are chosen by [`Self::branch`]. Line 0 is all of a routine.
    pub chosen_draws: Arc<BTreeSet<SourceLine>>,
    /// The way to take at each branch. The first way is taken at any beyond these.
    pub ways: Vec<u32>,
    /// The tasks that are not run, though their waits may end.
    pub paused: BTreeSet<Serial>,
    /// The branches so far.
    pub branches: Vec<Branch>,
    /// A line whose random number had too many values to try them all.
    pub wide_draw: Option<SourceLine>,
    /// What scripts have read, outside the last round of offers.
    pub reads: Reads,
    /// What each choice of the last round of offers read, if that round can be offered again.
    pub offer_reads: Vec<Reads>,
    /// Whether a room has been shown, so that followers may have come along.
    pub has_travelled: bool,
    /// Whether a walk box has been switched.
    pub has_switched_box: bool,
    /// Whether a checkpoint has been set. It is for the search to keep a copy of the world.
    pub has_set_checkpoint: bool,
    /// The lines that have run, in order.
    pub lines: Vec<SourceLine>,
    /// Those of them that have done more than test and poll.
    pub actions: Vec<SourceLine>,
    /// The index in `offer_reads` of the choice whose code is running.
    pub offering: Option<usize>,
}

impl Trial {
    /// Picks one of several ways.
    pub fn branch(&mut self, ways: u32, draw: Option<SourceLine>) -> u32 {
        let taken = self.ways.get(self.branches.len()).copied().unwrap_or(0).min(ways - 1);
        self.branches.push(Branch { taken, ways, draw });
        taken
    }

    fn current_reads(&mut self) -> &mut Reads {
        self.offering.and_then(|index| self.offer_reads.get_mut(index)).unwrap_or(&mut self.reads)
    }

    pub(in crate::world) fn note_instruction(&mut self, at: (RoutineId, usize), line: u32) {
        if self.lines.last() != Some(&(at.0, line)) {
            self.lines.push((at.0, line));
        }
        let round = self.rounds.around(at);
        if let Some(round) = round.filter(|round| round.start == at.1) {
            self.offer_reads = vec![Reads::default(); round.offers.len()];
        }
        self.offering = round.map(|round| round.offers.partition_point(|&offer| offer < at.1));
    }

    pub(in crate::world) fn note_values(&mut self, values: &[Value]) {
        self.current_reads().note(values);
    }

    pub(in crate::world) fn note_variable(&mut self, name: &Name) {
        self.current_reads().names.insert(name.clone());
    }

    pub(in crate::world) fn note_action(&mut self) {
        self.actions.extend(self.lines.last());
    }

    /// Records a command that is about to run, going by what its entry declares.
    pub(in crate::world) fn note_command(&mut self, command: &Command, arguments: &[Value]) {
        self.note_values(arguments);
        if !command.is_query() && command.effect() != Effect::Poll {
            self.note_action();
        }
        self.has_travelled |= command.writes.contains(&StatePart::CurrentRoom);
        if command.writes.contains(&StatePart::Boxes) {
            self.has_switched_box = true;
        } else if !command.writes.contains(&StatePart::CurrentRoom) {
            let sees_all = command.attributes_read().any(|(target, _)| target == Target::Every);
            self.current_reads().has_every_thing |= sees_all;
        }
    }

    /// Counts what every choice of the last round read. A round that offers nothing depends on all.
    pub fn count_whole_round(&mut self) {
        for reads in std::mem::take(&mut self.offer_reads) {
            self.reads.add(&reads);
        }
    }

    fn draw(&mut self, low: i32, high: i32) -> Option<i32> {
        let line = *self.lines.last()?;
        [line, (line.0, 0)].iter().find(|it| self.chosen_draws.contains(it))?;
        let span = u64::from(low.abs_diff(high));
        let last_way = span.min(MAX_VALUES_OF_DRAW - 1);
        self.wide_draw = self.wide_draw.or((last_way < span).then_some(line));
        let taken = u64::from(self.branch(last_way as u32 + 1, Some(line)));
        Some(low.min(high).wrapping_add((taken * span / last_way.max(1)) as i32))
    }
}

impl World {
    /// Puts the world on trial. It cannot be saved from then on.
    pub fn begin_trial(&mut self, trial: Trial) {
        self.recovery_point = None;
        self.trial = Some(Box::new(trial));
    }

    /// The trial that the world is on. An empty one is begun if there is none.
    pub fn trial(&mut self) -> &mut Trial {
        self.trial.get_or_insert_default()
    }

    /// Reseeds the random number generator.
    pub fn reseed(&mut self, seed: u64) {
        self.story.random = seed;
    }

    /// A random number from `low` to `high`.
    pub(in crate::world) fn random(&mut self, low: i32, high: i32) -> i32 {
        let chosen = self.trial.as_mut().and_then(|trial| trial.draw(low, high));
        chosen.unwrap_or_else(|| self.story.random(low, high))
    }

    /// Goes on from another world, as a restart or a retry does. The saves and the trial stay.
    pub fn go_on_from(&mut self, other: Self) {
        let left = std::mem::replace(self, other);
        (self.activity.saves, self.trial) = (left.activity.saves, left.trial);
        self.cancel_pending_action();
    }

    /// The numbers of the slots that the world knows to hold a save.
    pub fn saved_slots(&self) -> Vec<u8> {
        self.activity.saves.keys().copied().collect()
    }
}
