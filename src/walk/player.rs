//! Carries out steps in a game, through the same input as a person's.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::approach::{Controller, is_players_turn};
use super::heard::Heard;
use super::step::{Act, Action, Condition, GameStep, Pace, Quotation, Step, Until};
use super::tape::{Tape, TapeEntry};
use super::words::Words;
use super::{parse, phrase};
use crate::media::load_save;
use rheum_engine::game::{Point, TICKS_PER_SECOND, Value};
use rheum_engine::session::{ReplayEvent, Saves, Served};
use rheum_engine::sound::SoundRecording;
use rheum_engine::world::tools::{Blocked, Destination, Stroll};
use rheum_engine::world::{HostRequest, Input, PlayerAction, Save, SentenceOutcome, World};
use rheum_script::{Extension, compile_expression};

/// A script that keeps control from the player for this long is taken to keep it for ever.
pub(crate) const MAX_WAITED_MINUTES: u64 = 30;

/// How long the scripts that a last `press`, `key` or `load` has started are watched for faults.
const FINAL_WATCH_TICKS: u64 = 10 * TICKS_PER_SECOND as u64;

/// Plays steps in a world, checks their expectations, and records a tape of all that it does.
pub(crate) struct Player {
    world: World,
    tape: Tape,
    /// The line of the walk that is being played.
    line: usize,
    saves: BTreeMap<String, Vec<u8>>,
    /// The slots that the game's own scripts save in.
    slots: Saves,
    heard: Heard,
    /// Whether the action that is being taken is written with `try`.
    is_trying: bool,
    /// Whether the action that began the latest sentence was written with `try`.
    sentence_may_fail: bool,
    trip: Option<Trip>,
    /// Whether the latest action can start tasks that the player's turn does not wait for.
    may_have_left_tasks: bool,
    /// The line number of each excused step that fell short, and how it did.
    excused: Vec<(usize, String)>,
}

/// A sentence or a `walk-to` that has been started and has yet to reach its end.
struct Trip {
    /// Where a `walk-to` is headed. `None` for a sentence, which ends when it is answered.
    stroll: Option<Stroll>,
    line: usize,
    is_excused: bool,
}

/// The error of a step that could not pass in any run of the game, such as one with a misspelt
/// name. It makes the walk broken, where other errors make it fail.
#[derive(Debug)]
pub(super) struct BadStep(anyhow::Error);

impl std::fmt::Display for BadStep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for BadStep {}

impl Player {
    pub(crate) fn new(world: World) -> Self {
        Self {
            world,
            tape: Tape::new(),
            line: 0,
            saves: BTreeMap::new(),
            slots: Saves::in_memory(),
            heard: Heard::default(),
            is_trying: false,
            sentence_may_fail: false,
            trip: None,
            may_have_left_tasks: false,
            excused: Vec::new(),
        }
    }

    /// Carries out one step, given as a line of a walk.
    pub(crate) fn play(&mut self, line: &str) -> Result<()> {
        match parse::step(Words::of(line), Path::new(""))? {
            Step::Game(step) => self.run_step(&step, 0),
            _ => bail!("this is not a step in a game"),
        }
    }

    pub(super) fn tape_length(&self) -> usize {
        self.tape.len()
    }

    pub(super) fn into_tape(self) -> Tape {
        self.tape
    }

    pub(super) fn take_excused(&mut self) -> Vec<(usize, String)> {
        std::mem::take(&mut self.excused)
    }

    /// Plays the last action to its end, since it would otherwise never be checked. These ticks are
    /// left off the tape.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.trip.take_if(|trip| trip.is_excused);
        let length = self.tape.len();
        let finished = self.wait_until("the player did not arrive", |it| Ok(it.trip.is_none()));
        let ticks = if self.may_have_left_tasks { FINAL_WATCH_TICKS } else { 0 };
        let finished = finished.and_then(|()| self.idle(ticks));
        self.tape.truncate(length);
        finished
    }

    pub(super) fn run_step(&mut self, step: &GameStep, line: usize) -> Result<()> {
        self.line = line;
        match step {
            GameStep::Act(act) => self.act(act),
            GameStep::Expect(condition) => self.expect(condition),
            GameStep::ExpectUnsaid(unwanted) => {
                self.check_speaker(unwanted)?;
                self.heard.ensure_lacks(unwanted)
            }
            GameStep::Wait(Until::PlayersTurn) => self.await_turn(is_players_turn),
            GameStep::Wait(Until::Ticks(ticks)) => self.idle(*ticks),
            GameStep::Wait(Until::Holds(Condition::Said(wanted))) => {
                self.check_speaker(wanted)?;
                let mut searched = 0;
                self.play_until(|Self { heard, .. }| {
                    Ok(heard.has(wanted, std::mem::replace(&mut searched, heard.count())))
                })?;
                let heard = self.heard.ensure_has(wanted);
                heard.with_context(|| {
                    format!("this was not said in {MAX_WAITED_MINUTES} minutes of play")
                })
            }
            GameStep::Wait(Until::Holds(Condition::NotOver)) => self.expect(&Condition::NotOver),
            GameStep::Wait(Until::Holds(ending @ (Condition::Over | Condition::Ended { .. }))) => {
                self.wait_until("the game did not end", |player| Ok(player.world.story().is_over))?;
                self.expect(ending)
            }
            GameStep::Wait(Until::Holds(Condition::True(expression))) => {
                let compiled = self.compile(expression)?;
                self.wait_until("this did not come true", |it| it.truth_of(&compiled))
            }
            GameStep::Seed(seed) => {
                let mut world = self.world.clone();
                world.reseed((*seed).into());
                self.replace_world(world);
                Ok(())
            }
            GameStep::Save(slot) => {
                self.saves.insert(slot.clone(), self.world.save()?);
                Ok(())
            }
        }
    }

    /// Runs `ticks` ticks with no input, and returns the sound that the game made.
    pub(super) fn listen(&mut self, ticks: u64, line: usize) -> Result<SoundRecording> {
        self.line = line;
        let mut recording = SoundRecording::default();
        for _ in 0..ticks {
            recording.add_tick(&self.world);
            self.idle(1)?;
        }
        Ok(recording)
    }

    /// Runs until `is_done`, and says whether that happened within [`MAX_WAITED_MINUTES`].
    fn play_until(&mut self, mut is_done: impl FnMut(&Self) -> Result<bool>) -> Result<bool> {
        for _ in 0..MAX_WAITED_MINUTES * 60 * TICKS_PER_SECOND as u64 {
            if is_done(self)? {
                return Ok(true);
            }
            self.idle(1)?;
        }
        Ok(false)
    }

    fn wait_until(&mut self, failure: &str, is_done: impl Fn(&Self) -> Result<bool>) -> Result<()> {
        ensure!(self.play_until(is_done)?, "{failure} in {MAX_WAITED_MINUTES} minutes of play");
        Ok(())
    }

    fn act(&mut self, act @ Act { action, pace, has_try, .. }: &Act) -> Result<()> {
        let game = self.world.game().clone();
        // What is said while the player must still watch belongs to the action before.
        match action {
            Action::Sentence { .. } | Action::Stroll(_) | Action::Press(..) => {
                self.await_turn(|world| !world.is_watching())?;
            }
            Action::ChooseWords(_) | Action::ChooseNumber(_) => self.await_turn(is_players_turn)?,
            _ => {}
        }
        self.is_trying = *has_try;
        self.may_have_left_tasks = matches!(
            action,
            Action::Load(_) | Action::LoadFile(_) | Action::Press(..) | Action::Raw(_)
        );
        if action.begins_something() {
            self.heard.clear();
            self.trip = None;
        }
        match action {
            Action::Start => self.go_on_in(World::new(game)),
            Action::Load(slot) => {
                let save = self.saves.get(slot).context("no earlier step saves this")?;
                self.go_on_in(World::load(game, &Save::read(save)?)?.world);
            }
            Action::LoadFile(path) => self.replace_world(load_save(path, game).map_err(BadStep)?),
            Action::Sentence { verb, first, second } => {
                let sentence = phrase::sentence(verb, first, second.as_ref(), &game.program)?;
                let inputs = self.approach(&PlayerAction::Sentence(sentence))?;
                self.begin_trip(None, act);
                self.send(inputs)?;
            }
            Action::Stroll(point) => self.stroll(*point, act)?,
            Action::Press(script, value) => {
                self.begin(&PlayerAction::Press(script.clone(), value.clone()))?;
            }
            Action::ChooseWords(words) => self.choose(|choices| phrase::choice(words, choices))?,
            Action::ChooseNumber(number) => self.choose(|choices| {
                let index = number.checked_sub(1).filter(|&index| index < choices.len());
                index.with_context(|| format!("the choices are {}", phrase::listed(choices)))
            })?,
            Action::Skip => {
                self.await_turn(|world| world.is_watching() || is_players_turn(world))?;
                if self.world.is_watching() {
                    self.send(vec![Input::Skip])?;
                } else {
                    ensure!(has_try, "there is no cut-scene to skip");
                }
            }
            Action::Raw(inputs) => {
                let screen = game.program.screen();
                let is_off =
                    |it: &&Input| matches!(it, Input::PointAt(it) if !screen.contains(*it));
                if let Some(Input::PointAt(point)) = inputs.iter().find(is_off) {
                    let last = screen.corners().1;
                    bail!(BadStep(anyhow!("{point} is off the screen, which runs to {last}")));
                }
                let skips_nothing = matches!(inputs[..], [Input::SkipLine | Input::NextPage])
                    && !self.world.has_line_on_screen();
                ensure!(!skips_nothing || *has_try, "there is no line to skip");
                // Each character has a tick of its own, as it does in a window.
                for inputs in inputs.split_inclusive(|it| matches!(it, Input::Key(_))) {
                    self.send(inputs.to_vec())?;
                }
            }
        }
        match pace {
            Pace::Meanwhile => Ok(()),
            Pace::UntilCutScene => self.await_turn(|it| it.is_watching() || is_players_turn(it)),
            Pace::All => self.await_turn(is_players_turn),
        }
    }

    /// Goes on in a world that is told of this walk's slots. One from a file keeps those of its own
    /// time, so that a recording plays as it was made.
    fn go_on_in(&mut self, mut world: World) {
        self.slots.describe_to(&mut world);
        self.replace_world(world);
    }

    /// Does what the game's scripts ask. A load of an empty slot does nothing, as in play, and a walk
    /// goes on past a request to quit.
    fn serve(&mut self, requests: &[HostRequest]) -> Result<()> {
        if let Some(HostRequest::Warn(failure)) =
            requests.iter().find(|it| matches!(it, HostRequest::Warn(_)))
        {
            bail!("the game could not be saved: {failure}");
        }
        if let Served { next: Some(loaded), .. } = self.slots.serve(&self.world, requests) {
            self.trip = None;
            self.go_on_in(loaded.world);
        }
        Ok(())
    }

    fn replace_world(&mut self, world: World) {
        self.tape.push(TapeEntry {
            line: self.line,
            event: ReplayEvent::Replace(Box::new(world.clone())),
        });
        self.world = world;
    }

    fn choose(&mut self, index_among: impl Fn(&[&str]) -> Result<usize>) -> Result<()> {
        ensure!(!self.world.choices().is_empty(), "no choices are on offer");
        self.begin(&PlayerAction::Choose(index_among(&self.world.choices())?))
    }

    fn stroll(&mut self, point: Point, act: &Act) -> Result<()> {
        let room = self.world.story().room.clone();
        if let Some(Destination::OutsideRoom(pixels)) = self.world.destination(point) {
            let last = pixels.corners().1;
            self.fall_short(act, format!("{point} is outside the room, which runs to {last}"))?;
        }
        if !self.bring_into_view(point)? {
            ensure!(act.has_try, "the player cannot bring {point} into view");
            return Ok(());
        }
        let inputs = self.approach(&PlayerAction::Stroll(point))?;
        if self.world.story().room != room {
            self.fall_short(act, "the player left the room on the way".into())?;
        } else if let Some(Destination::Floor(stroll)) = self.world.destination(point) {
            self.begin_trip(Some(stroll), act);
        }
        self.send(inputs)
    }

    /// Fails with `why`, unless the step has `try` or is excused.
    fn fall_short(&mut self, act: &Act, why: String) -> Result<()> {
        if !act.has_try {
            ensure!(act.is_excused, why);
            self.excused.push((self.line, why));
        }
        Ok(())
    }

    fn begin_trip(&mut self, stroll: Option<Stroll>, act: &Act) {
        // The recorder has always put `try` before a sentence that it saw to its end unanswered.
        let is_excused = act.is_excused && (stroll.is_some() || act.pace == Pace::Meanwhile);
        let trip = Trip { stroll, line: self.line, is_excused };
        self.trip = (!act.has_try).then_some(trip);
    }

    /// Ends the trip if it is complete, and fails if the player's turn has come again before that.
    fn follow_trip(&mut self, outcome: Option<SentenceOutcome>) -> Result<()> {
        let world = &self.world;
        self.trip.take_if(|trip| match &mut trip.stroll {
            Some(stroll) => stroll.has_arrived(world),
            None => outcome.is_some(),
        });
        let Some(trip) = self.trip.take_if(|_| is_players_turn(world)) else { return Ok(()) };
        let why = trip.stroll.as_ref().map(Stroll::shortfall);
        let why = why.unwrap_or_else(|| "the player was interrupted on the way".into());
        if trip.is_excused {
            self.excused.push((trip.line, why));
            return Ok(());
        }
        ensure!(trip.line == self.line, "the step on line {} fails: {why}", trip.line);
        bail!(why)
    }

    fn check_speaker(&self, quotation: &Quotation) -> Result<(), BadStep> {
        let program = &self.world.game().program;
        quotation
            .speaker
            .iter()
            .try_for_each(|it| phrase::ensure_thing(it, program))
            .map_err(BadStep)
    }

    fn compile(&self, expression: &str) -> Result<Extension, BadStep> {
        compile_expression(&self.world.game().program, expression).map_err(BadStep)
    }

    fn value_of(&self, compiled: &Extension) -> Result<Value> {
        self.world.evaluate(&compiled.program, compiled.routine)
    }

    /// Evaluates a condition, which must be true, false or nothing. A script takes any value as a
    /// condition, but in a walk that would let a mistyped expectation pass for ever.
    fn truth_of(&self, compiled: &Extension) -> Result<bool> {
        match self.value_of(compiled)? {
            Value::Truth(truth) => Ok(truth),
            Value::Nothing => Ok(false),
            value => bail!("this is {value}, and not true or false; use `is`, or `said` for words"),
        }
    }

    fn expect(&self, condition: &Condition) -> Result<()> {
        match condition {
            Condition::Over if self.world.story().is_over => Ok(()),
            Condition::Ended { is_lost } if self.world.story().is_over => {
                let ending = if *is_lost { "won" } else { "lost" };
                ensure!(self.world.story().is_lost == *is_lost, "the game is {ending}");
                Ok(())
            }
            Condition::Over | Condition::Ended { .. } => bail!("the game is not over"),
            Condition::NotOver if self.world.story().is_over => bail!("the game is over"),
            Condition::NotOver => Ok(()),
            Condition::Said(wanted) => {
                self.check_speaker(wanted)?;
                self.heard.ensure_has(wanted)
            }
            Condition::True(expression) => {
                let holds = self.truth_of(&self.compile(expression)?)?;
                let first_part = || {
                    let subject =
                        [" is ", "<", ">"].iter().find_map(|it| expression.split_once(it));
                    let subject = subject?.0.trim();
                    let value = self.value_of(&self.compile(subject).ok()?).ok()?;
                    Some(anyhow!("this is false: {subject} is {value}"))
                };
                ensure!(holds, first_part().unwrap_or_else(|| anyhow!("this is false")));
                Ok(())
            }
        }
    }
}

impl Controller for Player {
    type Stop = anyhow::Error;

    fn world(&self) -> &World {
        &self.world
    }

    fn send(&mut self, inputs: Vec<Input>) -> Result<()> {
        let output = self.world.tick(&inputs);
        self.tape.push(TapeEntry { line: self.line, event: ReplayEvent::Tick(inputs) });
        self.heard.add(output.said, &self.world);
        if matches!(output.action, Some(PlayerAction::Sentence(_))) {
            self.sentence_may_fail = self.is_trying;
        }
        if let Some(fault) = output.messages.iter().find(|note| note.is_fault) {
            bail!("a script failed at {}: {}", fault.place(), fault.text);
        }
        let is_stuck =
            output.outcome == Some(SentenceOutcome::Unreachable) && !self.sentence_may_fail;
        ensure!(!is_stuck, "the player cannot reach it");
        self.serve(&output.requests)?;
        self.follow_trip(output.outcome)
    }

    fn idle(&mut self, ticks: u64) -> Result<()> {
        (0..ticks).try_for_each(|_| self.send(Vec::new()))
    }

    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<()> {
        self.wait_until("the player's turn did not come", |player| Ok(has_come(&player.world)))
    }

    fn give_up(&mut self, blocked: Blocked) -> anyhow::Error {
        match blocked {
            Blocked::Impossible(why) => anyhow!(why),
            Blocked::OutOfView(_) => anyhow!("the player cannot bring it into view"),
            Blocked::Covered { thing, by } => anyhow!("{by} covers {thing}"),
        }
    }
}
