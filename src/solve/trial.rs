//! Plays one move in a copy of the world, through the same input as a person's.

use std::sync::Arc;

use super::ledger::{Ledger, Row};
use super::moves::{Move, Repertoire};
use crate::game::{Name, TICKS_PER_SECOND};
use crate::script::Influence;
use crate::walk::{Approach, MOST_WAITED_MINUTES, is_players_turn, quoted, words_for};
use crate::world::{Deed, Hindrance, Input, Note, Outcome, Witness, World};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// How long a wait goes on after the last timer that was asleep has woken.
pub(super) const PATIENCE_SECONDS: u64 = 30;
const MOST_WAITED_TICKS: u64 = 3600 * SECOND;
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
    influence: &'a Influence,
    may_hurry: bool,
    pub world: World,
    pub ending: Ending,
    pub witness: Witness,
    pub said: Vec<Arc<str>>,
    pub faults: Vec<Note>,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub influence: &'a Influence,
    pub repertoire: &'a Repertoire,
    pub may_hurry: bool,
}

impl<'a> Stage<'a> {
    fn begin(self, world: &World) -> Trial<'a> {
        let mut world = world.clone();
        world.replace_witness();
        Trial {
            influence: self.influence,
            may_hurry: self.may_hurry,
            world,
            ending: Ending::Done,
            witness: Witness::default(),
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
        ledger: &mut Ledger,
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
        ledger: &mut Ledger,
    ) -> Trial<'a> {
        let mut trial = self.begin(&scene.world);
        if let Some(seed) = seed {
            trial.world.reseed(seed);
        }
        let deed = self.repertoire.deed(play, &scene.world);
        let done = match (play, &deed) {
            (_, Some(deed)) => trial.perform(deed),
            (Move::Key(key), _) => trial.act(&[Input::Key(key)]),
            (Move::Wait, _) => trial.wait_for_timers(scene, ledger),
            (Move::Start, _) => trial.await_turn(is_players_turn),
            _ => Err(Ending::Impossible),
        };
        trial.ending = done.err().unwrap_or(Ending::Done);
        let named = std::mem::replace(&mut trial.witness, trial.world.replace_witness()).names;
        trial.witness.names.extend(named);
        if let Some(Deed::Sentence(sentence)) = deed {
            for thing in [sentence.first].into_iter().chain(sentence.second) {
                trial.witness.names.extend(scene.world.things_about(&thing));
                trial.witness.names.insert(thing);
            }
        }
        trial
    }

    /// Stands by for a while, to hear what the tasks in the background have to say.
    pub(super) fn linger(self, world: &World) -> Trial<'a> {
        let mut trial = self.begin(world);
        trial.stand_by(LINGERING_SECONDS * SECOND);
        trial.witness = trial.world.replace_witness();
        trial
    }

    /// The step of a walk that does what `trial` did, from the world `before` it.
    pub(super) fn words(self, play: Move, before: &World, trial: &Trial) -> String {
        let falls_short =
            matches!(play, Move::Stroll(point) if !trial.world.has_strolled_to(point, before));
        let prefix = if falls_short || trial.ending == Ending::CameToNothing { "try " } else { "" };
        match (play, self.repertoire.deed(play, before)) {
            (_, Some(deed)) => format!("{prefix}{}", words_for(&deed, before)),
            (Move::Key(key), _) => format!("key {}", quoted(&key.to_string())),
            (Move::Start, _) => "start".into(),
            _ => format!("wait {} ticks", trial.world.ticks_played() - before.ticks_played()),
        }
    }
}

impl Trial<'_> {
    /// The row that it has led to. `None` if it has led nowhere.
    pub(super) fn row_after(&self, before: &Scene, ledger: &mut Ledger) -> Option<Row> {
        matches!(self.ending, Ending::Done | Ending::CameToNothing)
            .then(|| ledger.read_after(&self.world, &before.world, &before.row))
    }

    pub(super) fn is_chancy(&self) -> bool {
        !self.witness.draws.is_disjoint(&self.influence.chancy_routines)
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

    fn wait_for_timers(&mut self, scene: &Scene, ledger: &mut Ledger) -> Result<(), Ending> {
        let longest_sleep = self.timers().max().unwrap_or(0).min(MOST_WAITED_TICKS);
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

    fn perform(&mut self, deed: &Deed) -> Result<(), Ending> {
        if let Deed::Stroll(point) = *deed {
            self.bring_into_view(point)?;
        }
        let inputs = self.approach(deed)?;
        self.outcome = None;
        self.act(&inputs)?;
        let is_dropped =
            matches!(deed, Deed::Sentence(_)) && self.outcome != Some(Outcome::Answered);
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
        let end = self.world.ticks_played() + MOST_WAITED_MINUTES * 60 * SECOND;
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

    fn give_up(&mut self, hindrance: Hindrance) -> Ending {
        match hindrance {
            Hindrance::Covered { by, .. } if self.may_move(&by) => return Ending::Crowded,
            Hindrance::Covered { by, .. } => self.witness.names.extend([by]),
            Hindrance::Impossible(_) | Hindrance::OutOfView(_) => {}
        }
        Ending::Impossible
    }
}
