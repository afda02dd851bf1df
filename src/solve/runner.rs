//! Plays one move in a copy of the world, through the same input as a person's.

use std::sync::Arc;

use super::encoder::{StateEncoder, StateVector};
use super::moves::{Move, MoveTable};
use crate::walk::{Controller, MAX_WAITED_MINUTES, is_players_turn, quoted, words_for};
use rheum_engine::game::{Name, TICKS_PER_SECOND};
use rheum_engine::world::tools::{AccessLog, Blocked};
use rheum_engine::world::{Input, PlayerAction, ScriptMessage, SentenceOutcome, World};
use rheum_script::Dependencies;

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// How long a wait goes on after the last sleeping timer has woken.
pub(super) const TIMER_GRACE_SECONDS: u64 = 30;
const MAX_WAITED_TICKS: u64 = 3600 * SECOND;
/// How long to run background tasks that can change no puzzle fact, to find what they say.
pub(super) const BACKGROUND_SECONDS: u64 = 120;

/// A real world in which it is the player's turn, with the vector that abstracts it.
#[derive(Clone)]
pub(super) struct ConcreteState {
    pub world: World,
    pub vector: StateVector,
}

/// How the playing of a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoveEnd {
    Done,
    /// The player set off, but the sentence was never answered.
    Unanswered,
    Impossible,
    /// An actor covers the thing. Where actors stand is no part of a state, so no rule can be
    /// learned from this.
    BlockedByActor,
    /// The player's turn never came again.
    Stuck,
}

/// One playing of a move: the world after it, and what was read, said and raised on the way.
pub(super) struct MoveRun<'a> {
    dependencies: &'a Dependencies,
    /// Whether walks, lines and animations may be cut short.
    may_hurry: bool,
    pub world: World,
    pub end: MoveEnd,
    pub access_log: AccessLog,
    pub said: Vec<Arc<str>>,
    pub faults: Vec<ScriptMessage>,
    outcome: Option<SentenceOutcome>,
}

#[derive(Clone, Copy)]
pub(super) struct MoveRunner<'a> {
    pub dependencies: &'a Dependencies,
    pub move_table: &'a MoveTable,
    pub may_hurry: bool,
}

impl<'a> MoveRunner<'a> {
    fn begin(self, world: &World) -> MoveRun<'a> {
        let mut world = world.clone();
        world.replace_access_log();
        MoveRun {
            dependencies: self.dependencies,
            may_hurry: self.may_hurry,
            world,
            end: MoveEnd::Done,
            access_log: AccessLog::default(),
            said: Vec::new(),
            faults: Vec::new(),
            outcome: None,
        }
    }

    /// Plays a move from `concrete`. A `seed` reseeds the random number generator first.
    pub(super) fn play(
        self,
        player_move: Move,
        concrete: &ConcreteState,
        seed: Option<u64>,
        encoder: &mut StateEncoder,
    ) -> MoveRun<'a> {
        let run = self.attempt(player_move, concrete, seed, encoder);
        // Hurrying can itself cause a failure, as when an actor jumps over a spot that a script
        // waits for. So a failure counts only if it also happens at normal speed.
        let has_failed = run.end == MoveEnd::Stuck || !run.faults.is_empty();
        if has_failed && self.may_hurry {
            return Self { may_hurry: false, ..self }.attempt(player_move, concrete, seed, encoder);
        }
        run
    }

    fn attempt(
        self,
        player_move: Move,
        concrete: &ConcreteState,
        seed: Option<u64>,
        encoder: &mut StateEncoder,
    ) -> MoveRun<'a> {
        let mut run = self.begin(&concrete.world);
        if let Some(seed) = seed {
            run.world.reseed(seed);
        }
        let action = self.move_table.action(player_move, &concrete.world);
        let done = match (player_move, &action) {
            (_, Some(action)) => run.perform(action),
            (Move::Key(key), _) => run.act(&[Input::Key(key)]),
            (Move::Wait, _) => run.wait_for_timers(concrete, encoder),
            (Move::Start, _) => run.await_turn(is_players_turn),
            _ => Err(MoveEnd::Impossible),
        };
        run.end = done.err().unwrap_or(MoveEnd::Done);
        let named = std::mem::replace(&mut run.access_log, run.world.replace_access_log()).names;
        run.access_log.names.extend(named);
        if let Some(PlayerAction::Sentence(sentence)) = action {
            for thing in [sentence.first].into_iter().chain(sentence.second) {
                run.access_log.names.extend(concrete.world.things_about(&thing));
                run.access_log.names.insert(thing);
            }
        }
        run
    }

    /// Lets time pass with no input, to find what the background tasks say.
    pub(super) fn run_background(self, world: &World) -> MoveRun<'a> {
        let mut run = self.begin(world);
        run.run_idle(BACKGROUND_SECONDS * SECOND);
        run.access_log = run.world.replace_access_log();
        run
    }

    /// The step of a walk that does what `run` did, from the world `before` it.
    pub(super) fn words(self, player_move: Move, before: &World, run: &MoveRun) -> String {
        let falls_short =
            matches!(player_move, Move::Stroll(point) if !run.world.has_strolled_to(point, before));
        let prefix = if falls_short || run.end == MoveEnd::Unanswered { "try " } else { "" };
        match (player_move, self.move_table.action(player_move, before)) {
            (_, Some(action)) => format!("{prefix}{}", words_for(&action, before)),
            (Move::Key(key), _) => format!("key {}", quoted(&key.to_string())),
            (Move::Start, _) => "start".into(),
            _ => format!("wait {} ticks", run.world.ticks_played() - before.ticks_played()),
        }
    }
}

impl MoveRun<'_> {
    /// The vector of the world after the move. `None` if the move could not be made or never ended.
    pub(super) fn vector_after(
        &self,
        before: &ConcreteState,
        encoder: &mut StateEncoder,
    ) -> Option<StateVector> {
        matches!(self.end, MoveEnd::Done | MoveEnd::Unanswered)
            .then(|| encoder.read_after(&self.world, &before.world, &before.vector))
    }

    /// Whether the move drew a random number that may change a puzzle fact.
    pub(super) fn is_random(&self) -> bool {
        !self.access_log.draws.is_disjoint(&self.dependencies.random_routines)
    }

    /// The ticks for which each timer has yet to sleep.
    fn timers(&self) -> impl Iterator<Item = u64> {
        self.world.background().filter(|it| self.dependencies.is_timer(it)).map(|it| it.ticks_left)
    }

    fn tick(&mut self, inputs: &[Input]) {
        if self.may_hurry && inputs.is_empty() && self.timers().next().is_none() {
            self.world.leap();
        }
        let output = self.world.tick(inputs);
        self.said.extend(output.said.into_iter().map(|line| line.text));
        self.faults.extend(output.messages.into_iter().filter(|note| note.is_fault));
        self.outcome = output.outcome.or(self.outcome);
    }

    fn run_idle(&mut self, ticks: u64) {
        let end = self.world.ticks_played() + ticks;
        while self.world.ticks_played() < end {
            self.tick(&[]);
        }
    }

    fn act(&mut self, inputs: &[Input]) -> Result<(), MoveEnd> {
        self.tick(inputs);
        self.await_turn(is_players_turn)
    }

    fn wait_for_timers(
        &mut self,
        concrete: &ConcreteState,
        encoder: &mut StateEncoder,
    ) -> Result<(), MoveEnd> {
        let longest_sleep = self.timers().max().unwrap_or(0).min(MAX_WAITED_TICKS);
        let end = self.world.ticks_played() + longest_sleep + TIMER_GRACE_SECONDS * SECOND;
        let fingerprint = encoder.fingerprint_of(&concrete.vector);
        while self.world.ticks_played() < end {
            // Encoding the world costs far more than a tick, so a timer that polls is left to run
            // for a while between checks.
            self.run_idle(self.timers().min().unwrap_or(0).min(longest_sleep).max(SECOND / 4));
            self.await_turn(is_players_turn)?;
            let vector = encoder.read_after(&self.world, &concrete.world, &concrete.vector);
            if encoder.fingerprint_of(&vector) != fingerprint {
                break;
            }
        }
        Ok(())
    }

    fn perform(&mut self, action: &PlayerAction) -> Result<(), MoveEnd> {
        if let PlayerAction::Stroll(point) = *action {
            self.bring_into_view(point)?;
        }
        let inputs = self.approach(action)?;
        self.outcome = None;
        self.act(&inputs)?;
        let is_dropped = matches!(action, PlayerAction::Sentence(_))
            && self.outcome != Some(SentenceOutcome::Answered);
        if is_dropped { Err(MoveEnd::Unanswered) } else { Ok(()) }
    }
}

impl Controller for MoveRun<'_> {
    type Stop = MoveEnd;

    fn world(&self) -> &World {
        &self.world
    }

    fn send(&mut self, inputs: Vec<Input>) -> Result<(), MoveEnd> {
        self.tick(&inputs);
        Ok(())
    }

    fn idle(&mut self, ticks: u64) -> Result<(), MoveEnd> {
        self.run_idle(ticks);
        Ok(())
    }

    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<(), MoveEnd> {
        let end = self.world.ticks_played() + MAX_WAITED_MINUTES * 60 * SECOND;
        while self.world.ticks_played() < end {
            if has_come(&self.world) {
                return Ok(());
            }
            self.tick(&[]);
        }
        Err(MoveEnd::Stuck)
    }

    fn may_move(&self, cover: &Name) -> bool {
        self.world.game().program.actors.contains(cover)
    }

    fn give_up(&mut self, blocked: Blocked) -> MoveEnd {
        match blocked {
            Blocked::Covered { by, .. } if self.may_move(&by) => return MoveEnd::BlockedByActor,
            Blocked::Covered { by, .. } => self.access_log.names.extend([by]),
            Blocked::Impossible(_) | Blocked::OutOfView(_) => {}
        }
        MoveEnd::Impossible
    }
}
