//! Plays one move in a copy of the world, through the same input as a person's.

use std::sync::Arc;

use super::encoder::{Row, StateEncoder};
use super::moves::{Move, MoveTable};
use crate::walk::{Approach, MAX_WAITED_MINUTES, is_players_turn, quoted, words_for};
use rheum_engine::game::{Name, TICKS_PER_SECOND};
use rheum_engine::world::{AccessLog, Blocked, Input, Outcome, PlayerAction, ScriptMessage, World};
use rheum_script::Dependencies;

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// How long a wait goes on after the last timer that was asleep has woken.
pub(super) const PATIENCE_SECONDS: u64 = 30;
const MAX_WAITED_TICKS: u64 = 3600 * SECOND;
/// How long to listen to tasks that can change no puzzle.
pub(super) const LINGERING_SECONDS: u64 = 120;

/// A world in which it is the player's turn, with its row.
#[derive(Clone)]
pub(super) struct Scene {
    pub world: World,
    pub row: Row,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Done,
    /// The player set off, but the sentence was never answered.
    CameToNothing,
    Impossible,
    /// An actor is in the way. Where actors stand is no part of a state.
    Crowded,
    /// The player's turn never came again.
    Stuck,
}

pub(super) struct Trial<'a> {
    influence: &'a Dependencies,
    may_hurry: bool,
    pub world: World,
    pub ending: Ending,
    pub access_log: AccessLog,
    pub said: Vec<Arc<str>>,
    pub faults: Vec<ScriptMessage>,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub influence: &'a Dependencies,
    pub repertoire: &'a MoveTable,
    pub may_hurry: bool,
}

impl<'a> Stage<'a> {
    fn begin(self, world: &World) -> Trial<'a> {
        let mut world = world.clone();
        world.replace_access_log();
        Trial {
            influence: self.influence,
            may_hurry: self.may_hurry,
            world,
            ending: Ending::Done,
            access_log: AccessLog::default(),
            said: Vec::new(),
            faults: Vec::new(),
            outcome: None,
        }
    }

    /// With a `seed`, chance falls by that and not as the story has it.
    pub(super) fn play(
        self,
        play: Move,
        scene: &Scene,
        seed: Option<u64>,
        ledger: &mut StateEncoder,
    ) -> Trial<'a> {
        let trial = self.attempt(play, scene, seed, ledger);
        // Haste may itself be to blame, as when someone leaps over a place that a script waits for.
        let has_failed = trial.ending == Ending::Stuck || !trial.faults.is_empty();
        if has_failed && self.may_hurry {
            return Self { may_hurry: false, ..self }.attempt(play, scene, seed, ledger);
        }
        trial
    }

    fn attempt(
        self,
        play: Move,
        scene: &Scene,
        seed: Option<u64>,
        ledger: &mut StateEncoder,
    ) -> Trial<'a> {
        let mut trial = self.begin(&scene.world);
        if let Some(seed) = seed {
            trial.world.reseed(seed);
        }
        let action = self.repertoire.action(play, &scene.world);
        let done = match (play, &action) {
            (_, Some(action)) => trial.perform(action),
            (Move::Key(key), _) => trial.act(&[Input::Key(key)]),
            (Move::Wait, _) => trial.wait_for_timers(scene, ledger),
            (Move::Start, _) => trial.await_turn(is_players_turn),
            _ => Err(Ending::Impossible),
        };
        trial.ending = done.err().unwrap_or(Ending::Done);
        let named =
            std::mem::replace(&mut trial.access_log, trial.world.replace_access_log()).names;
        trial.access_log.names.extend(named);
        if let Some(PlayerAction::Sentence(sentence)) = action {
            for thing in [sentence.first].into_iter().chain(sentence.second) {
                trial.access_log.names.extend(scene.world.things_about(&thing));
                trial.access_log.names.insert(thing);
            }
        }
        trial
    }

    /// Stands by for a while, to hear what the tasks in the background have to say.
    pub(super) fn linger(self, world: &World) -> Trial<'a> {
        let mut trial = self.begin(world);
        trial.stand_by(LINGERING_SECONDS * SECOND);
        trial.access_log = trial.world.replace_access_log();
        trial
    }

    /// The step of a walk that does what `trial` did, from the world `before` it.
    pub(super) fn words(self, play: Move, before: &World, trial: &Trial) -> String {
        let falls_short =
            matches!(play, Move::Stroll(point) if !trial.world.has_strolled_to(point, before));
        let prefix = if falls_short || trial.ending == Ending::CameToNothing { "try " } else { "" };
        match (play, self.repertoire.action(play, before)) {
            (_, Some(action)) => format!("{prefix}{}", words_for(&action, before)),
            (Move::Key(key), _) => format!("key {}", quoted(&key.to_string())),
            (Move::Start, _) => "start".into(),
            _ => format!("wait {} ticks", trial.world.ticks_played() - before.ticks_played()),
        }
    }
}

impl Trial<'_> {
    /// The row that it has led to. `None` if it has led nowhere.
    pub(super) fn row_after(&self, before: &Scene, ledger: &mut StateEncoder) -> Option<Row> {
        matches!(self.ending, Ending::Done | Ending::CameToNothing)
            .then(|| ledger.read_after(&self.world, &before.world, &before.row))
    }

    pub(super) fn is_chancy(&self) -> bool {
        !self.access_log.draws.is_disjoint(&self.influence.chancy_routines)
    }

    /// How long each timer has yet to sleep.
    fn timers(&self) -> impl Iterator<Item = u64> {
        self.world.background().filter(|it| self.influence.is_timer(it)).map(|it| it.ticks_left)
    }

    fn tick(&mut self, inputs: &[Input]) {
        if self.may_hurry && inputs.is_empty() && self.timers().next().is_none() {
            self.world.hurry();
        }
        let output = self.world.tick(inputs);
        self.said.extend(output.said.into_iter().map(|line| line.text));
        self.faults.extend(output.notes.into_iter().filter(|note| note.is_fault));
        self.outcome = output.outcome.or(self.outcome);
    }

    fn stand_by(&mut self, ticks: u64) {
        let end = self.world.ticks_played() + ticks;
        while self.world.ticks_played() < end {
            self.tick(&[]);
        }
    }

    fn act(&mut self, inputs: &[Input]) -> Result<(), Ending> {
        self.tick(inputs);
        self.await_turn(is_players_turn)
    }

    fn wait_for_timers(&mut self, scene: &Scene, ledger: &mut StateEncoder) -> Result<(), Ending> {
        let longest_sleep = self.timers().max().unwrap_or(0).min(MAX_WAITED_TICKS);
        let end = self.world.ticks_played() + longest_sleep + PATIENCE_SECONDS * SECOND;
        let key = ledger.key_of(&scene.row);
        while self.world.ticks_played() < end {
            // Reading the row costs far more than a tick, so a timer that polls is let run a while.
            self.stand_by(self.timers().min().unwrap_or(0).min(longest_sleep).max(SECOND / 4));
            self.await_turn(is_players_turn)?;
            let row = ledger.read_after(&self.world, &scene.world, &scene.row);
            if ledger.key_of(&row) != key {
                break;
            }
        }
        Ok(())
    }

    fn perform(&mut self, action: &PlayerAction) -> Result<(), Ending> {
        if let PlayerAction::Stroll(point) = *action {
            self.bring_into_view(point)?;
        }
        let inputs = self.approach(action)?;
        self.outcome = None;
        self.act(&inputs)?;
        let is_dropped =
            matches!(action, PlayerAction::Sentence(_)) && self.outcome != Some(Outcome::Answered);
        if is_dropped { Err(Ending::CameToNothing) } else { Ok(()) }
    }
}

impl Approach for Trial<'_> {
    type Stop = Ending;

    fn world(&self) -> &World {
        &self.world
    }

    fn send(&mut self, inputs: Vec<Input>) -> Result<(), Ending> {
        self.tick(&inputs);
        Ok(())
    }

    fn idle(&mut self, ticks: u64) -> Result<(), Ending> {
        self.stand_by(ticks);
        Ok(())
    }

    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<(), Ending> {
        let end = self.world.ticks_played() + MAX_WAITED_MINUTES * 60 * SECOND;
        while self.world.ticks_played() < end {
            if has_come(&self.world) {
                return Ok(());
            }
            self.tick(&[]);
        }
        Err(Ending::Stuck)
    }

    fn may_move(&self, cover: &Name) -> bool {
        self.world.game().program.actors.contains(cover)
    }

    fn give_up(&mut self, blocked: Blocked) -> Ending {
        match blocked {
            Blocked::Covered { by, .. } if self.may_move(&by) => return Ending::Crowded,
            Blocked::Covered { by, .. } => self.access_log.names.extend([by]),
            Blocked::Impossible(_) | Blocked::OutOfView(_) => {}
        }
        Ending::Impossible
    }
}
