//! Plays one move in a copy of a world, through the same input as a person's.

mod inputs;
mod ticking;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::model::{Model, Role};
use super::moves::{Move, MoveTable};
use super::snapshot::Snapshot;
use rheum_engine::game::{Name, Rect, TICKS_PER_SECOND};
use rheum_engine::world::tools::{SourceLine, Trial};
use rheum_engine::world::{ScriptMessage, SentenceOutcome};

const SECOND: u64 = TICKS_PER_SECOND as u64;

/// How a move is played.
#[derive(Clone, Debug)]
pub(super) enum Manner {
    /// Hurried where the story cannot tell, with the timers held still, and taking these ways at the
    /// branches of chance and time.
    Trial { ways: Vec<u32>, may_hurry: bool },
    /// As a walk would, after reseeding the random numbers and waiting for so many ticks.
    Real { seed: Option<u32>, delay: u64 },
}

impl Manner {
    pub(super) const PLAIN: Self = Self::Real { seed: None, delay: 0 };
}

/// How the playing of a move ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum MoveEnd {
    Done,
    Impossible,
    /// An actor covers the thing, and the search does not yet follow where they stand.
    BlockedBy(Name),
    /// The player's turn never came again.
    Stuck,
    /// The player quit or loaded a save, which leads nowhere that they have not been.
    Left,
}

/// One playing of a move: the world after it, and what was read, said and raised on the way.
pub(super) struct MoveRun<'a> {
    model: &'a Model<'a>,
    manner: Manner,
    pub after: Snapshot,
    pub end: MoveEnd,
    /// The steps of a walk that do the same.
    pub steps: Vec<String>,
    /// What was read. It is the world's own until the run is over.
    pub trial: Trial,
    pub lines: BTreeSet<SourceLine>,
    /// The last line to run of a routine that may change a fact.
    pub last_line: Option<SourceLine>,
    pub said: Vec<Arc<str>>,
    pub faults: Vec<ScriptMessage>,
    /// The areas of the room in which a click had to land.
    pub aimed_at: Vec<Rect>,
    /// A thing that came to rest somewhere else after the player's turn had come.
    pub late_mover: Option<Name>,
    /// Whether a checkpoint was set or retried, so that the outcome hangs on every fact.
    pub has_whole_world: bool,
    pub has_restarted: bool,
    /// Of the things that a script may wait for, those that have been busy at every tick of idling.
    pub always_busy: Vec<Name>,
    outcome: Option<SentenceOutcome>,
    /// Whether it has yet to be decided if a timer fires before the move is over.
    may_fire: bool,
}

impl<'a> MoveRun<'a> {
    pub(super) fn of(
        model: &'a Model<'a>,
        table: &MoveTable,
        player_move: &Move,
        before: &Snapshot,
        manner: Manner,
    ) -> Self {
        let mut run = Self::attempt(model, table, player_move, before, manner);
        // Hurrying can itself cause a failure, as when a line that a script waits for is cut short.
        if let Manner::Trial { ways, may_hurry: true } = &run.manner
            && (run.end == MoveEnd::Stuck || !run.faults.is_empty())
        {
            let manner = Manner::Trial { ways: ways.clone(), may_hurry: false };
            run = Self::attempt(model, table, player_move, before, manner);
        }
        run
    }

    fn attempt(
        model: &'a Model<'a>,
        table: &MoveTable,
        player_move: &Move,
        before: &Snapshot,
        manner: Manner,
    ) -> Self {
        let mut trial = Trial { rounds: model.dependencies.rounds.clone(), ..Trial::default() };
        if let Manner::Trial { ways, .. } = &manner {
            (trial.ways, trial.chosen_draws) = (ways.clone(), model.cone.draws.clone());
            trial.paused =
                model.tasks_in(&before.world, Role::Timer).iter().map(|it| it.serial).collect();
        }
        let (steps, lines, said, faults, aimed_at) = Default::default();
        let mut run = Self {
            model,
            manner,
            after: before.clone(),
            end: MoveEnd::Done,
            steps,
            trial: Trial::default(),
            lines,
            last_line: None,
            said,
            faults,
            aimed_at,
            late_mover: None,
            has_whole_world: false,
            has_restarted: false,
            always_busy: Vec::new(),
            outcome: None,
            may_fire: !trial.paused.is_empty(),
        };
        run.after.world.begin_trial(trial);
        let played = run
            .prepare()
            .and_then(|()| run.make(player_move, table))
            .and_then(|()| run.come_to_rest());
        run.end = played.err().unwrap_or(MoveEnd::Done);
        run.trial = std::mem::take(run.after.world.trial());
        run
    }

    /// Makes one run of two waits, of which `earlier` changed no fact.
    pub(super) fn follow_on_from(&mut self, earlier: Self) {
        let ticks_of =
            |step: &String| step.strip_prefix("wait ")?.split(' ').next()?.parse::<u64>().ok();
        let mut steps = earlier.steps;
        if let Some((before, after)) =
            steps.last().and_then(ticks_of).zip(self.steps.first().and_then(ticks_of))
        {
            steps.pop();
            self.steps[0] = format!("wait {} ticks", before + after);
        }
        self.steps.splice(..0, steps);
        self.faults.extend(earlier.faults);
        self.trial.reads.add(&earlier.trial.reads);
    }

    pub(super) fn was_answered(&self) -> bool {
        self.outcome == Some(SentenceOutcome::Answered)
    }

    fn is_trial(&self) -> bool {
        matches!(self.manner, Manner::Trial { .. })
    }
}
