//! Carries out steps in a game, through the same input as a person's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::step::{Act, Action, Condition, Move, Pace, Step, Until};
use super::tape::{Beat, Cued, Tape};
use super::words::Words;
use super::{parse, phrase};
use crate::assets::load_save;
use crate::game::{Point, TICKS_PER_SECOND, Value};
use crate::orchestra::CueSheet;
use crate::script::{Extension, compile_expression};
use crate::world::{Deed, Hindrance, Input, Outcome, Save, World};

/// Whoever keeps control for this long is taken to keep it for ever.
pub(crate) const MOST_WAITED_MINUTES: u64 = 30;
/// How often the player sets off toward a thing that is out of view.
pub(crate) const MOST_APPROACHES: usize = 40;
/// Time for the camera to catch up, before the player sets off again.
pub(crate) const CAMERA_TICKS: u64 = 20;

pub(crate) struct Player {
    world: World,
    tape: Tape,
    /// The line of the walk that is being played.
    line: usize,
    saves: BTreeMap<String, Vec<u8>>,
    /// These three are about the latest action.
    said: Vec<Arc<str>>,
    outcome: Option<Outcome>,
    may_come_to_nothing: bool,
}

/// Whether an action has run its course.
pub(crate) fn is_players_turn(world: &World) -> bool {
    world.awaits_player() || world.story().is_over
}

impl Player {
    pub(crate) fn new(world: World) -> Self {
        Self {
            world,
            tape: Tape::new(),
            line: 0,
            saves: BTreeMap::new(),
            said: Vec::new(),
            outcome: None,
            may_come_to_nothing: false,
        }
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// Carries out one step, given as a line of a walk.
    pub(crate) fn play(&mut self, line: &str) -> Result<()> {
        match parse::step(Words::of(line), Path::new(""))? {
            Step::Move(step) => self.take(&step, 0),
            _ => bail!("this is not a step in a game"),
        }
    }

    pub(super) fn into_tape(self) -> Tape {
        self.tape
    }

    pub(super) fn take(&mut self, step: &Move, line: usize) -> Result<()> {
        self.line = line;
        match step {
            Move::Act(act) => self.act(act),
            Move::Expect(condition) => self.expect(condition),
            Move::Wait(Until::PlayersTurn) => self.await_turn(is_players_turn),
            Move::Wait(Until::Ticks(ticks)) => self.idle(*ticks),
            Move::Wait(Until::Holds(Condition::Said(words))) => {
                self.wait_until("this was not said", |player| Ok(player.has_heard(words)))
            }
            Move::Wait(Until::Holds(Condition::Over)) => {
                self.wait_until("the game did not end", |player| Ok(player.world.story().is_over))
            }
            Move::Wait(Until::Holds(Condition::True(expression))) => {
                let compiled = self.compile(expression)?;
                self.wait_until("this did not come true", |it| it.truth_of(&compiled))
            }
            Move::Save(slot) => {
                self.saves.insert(slot.clone(), self.world.save()?);
                Ok(())
            }
        }
    }

    /// Lets time go by, and gives what sounded.
    pub(super) fn listen(&mut self, ticks: u64, line: usize) -> Result<CueSheet> {
        self.line = line;
        let mut sheet = CueSheet::default();
        for _ in 0..ticks {
            sheet.add_tick(&self.world);
            self.idle(1)?;
        }
        Ok(sheet)
    }

    fn tick(&mut self, inputs: Vec<Input>) -> Result<()> {
        let output = self.world.tick(&inputs);
        self.tape.push(Cued { line: self.line, beat: Beat::Tick(inputs) });
        self.said.extend(output.said);
        self.outcome = output.outcome.or(self.outcome);
        if let Some(fault) = output.notes.iter().find(|note| note.is_fault) {
            bail!("a script failed at {}:{}: {}", fault.file, fault.line, fault.text);
        }
        let is_stuck = output.outcome == Some(Outcome::Unreachable) && !self.may_come_to_nothing;
        ensure!(!is_stuck, "the player cannot reach it");
        Ok(())
    }

    fn idle(&mut self, ticks: u64) -> Result<()> {
        (0..ticks).try_for_each(|_| self.tick(Vec::new()))
    }

    fn wait_until(&mut self, failure: &str, is_done: impl Fn(&Self) -> Result<bool>) -> Result<()> {
        for _ in 0..MOST_WAITED_MINUTES * 60 * TICKS_PER_SECOND as u64 {
            if is_done(self)? {
                return Ok(());
            }
            self.idle(1)?;
        }
        bail!("{failure} in {MOST_WAITED_MINUTES} minutes of play")
    }

    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<()> {
        self.wait_until("the player's turn did not come", |player| Ok(has_come(&player.world)))
    }

    fn act(&mut self, Act { action, pace, may_come_to_nothing }: &Act) -> Result<()> {
        let game = self.world.game().clone();
        // Hurrying a line or a scene along begins nothing new.
        let only_hurries = match action {
            Action::Raw(inputs) => matches!(inputs[..], [Input::SkipLine | Input::TextSpeed(_)]),
            _ => matches!(action, Action::Skip),
        };
        self.may_come_to_nothing |= may_come_to_nothing;
        if !only_hurries {
            self.said.clear();
        }
        match action {
            Action::Start => self.replace_world(World::new(game)),
            Action::Load(slot) => {
                let save = self.saves.get(slot).context("no earlier step saves this")?;
                self.replace_world(World::load(game, &Save::read(save)?)?);
            }
            Action::LoadFile(path) => self.replace_world(load_save(path, game)?),
            Action::Sentence { verb, first, second } => {
                let sentence = phrase::sentence(verb, first, second.as_ref(), &game.program)?;
                let inputs = self.approach(&Deed::Sentence(sentence))?;
                (self.outcome, self.may_come_to_nothing) = (None, *may_come_to_nothing);
                self.tick(inputs)?;
            }
            Action::Stroll(point) => self.stroll(*point)?,
            Action::Press(script) => self.perform(&Deed::Press(script.clone()))?,
            Action::ChooseWords(words) => self.choose(|choices| phrase::choice(words, choices))?,
            Action::ChooseNumber(number) => self.choose(|choices| {
                let place = number.checked_sub(1).filter(|&place| place < choices.len());
                place.with_context(|| format!("the choices are {}", phrase::listed(choices)))
            })?,
            Action::Skip => {
                self.await_turn(|world| world.is_watching() || is_players_turn(world))?;
                if self.world.is_watching() {
                    self.tick(vec![Input::Skip])?;
                } else {
                    ensure!(may_come_to_nothing, "there is no cut-scene to skip");
                }
            }
            Action::Raw(inputs) => self.tick(inputs.clone())?,
        }
        match pace {
            Pace::Meanwhile => return Ok(()),
            Pace::UntilCutScene => self.await_turn(|it| it.is_watching() || is_players_turn(it))?,
            Pace::All => self.await_turn(is_players_turn)?,
        }
        let is_dropped = matches!(action, Action::Sentence { .. }) && self.outcome.is_none();
        ensure!(!is_dropped || *may_come_to_nothing, "the player was interrupted on the way");
        Ok(())
    }

    fn replace_world(&mut self, world: World) {
        self.tape.push(Cued { line: self.line, beat: Beat::Become(Box::new(world.clone())) });
        self.world = world;
    }

    fn choose(&mut self, place_among: impl Fn(&[&str]) -> Result<usize>) -> Result<()> {
        self.await_turn(is_players_turn)?;
        ensure!(!self.world.choices().is_empty(), "no choices are on offer");
        self.perform(&Deed::Choose(place_among(&self.world.choices())?))
    }

    fn perform(&mut self, deed: &Deed) -> Result<()> {
        let inputs = self.approach(deed)?;
        self.tick(inputs)
    }

    fn stroll(&mut self, point: Point) -> Result<()> {
        for _ in 0..MOST_APPROACHES {
            if self.world.has_in_view(point) {
                return self.perform(&Deed::Stroll(point));
            }
            self.head_for(point)?;
        }
        bail!("the player cannot bring {point} into view")
    }

    fn head_for(&mut self, point: Point) -> Result<()> {
        self.perform(&Deed::Stroll(point))?;
        self.idle(CAMERA_TICKS)?;
        self.await_turn(|world| world.has_in_view(point) || is_players_turn(world))
    }

    /// Does what a person would to get a clear click at it, and gives the inputs that then do it.
    fn approach(&mut self, deed: &Deed) -> Result<Vec<Input>> {
        let (mut approaches, mut places_aside) = (0..MOST_APPROACHES, None);
        loop {
            self.await_turn(|world| !world.is_watching())?;
            match self.world.inputs_for(deed) {
                Ok(inputs) => return Ok(inputs),
                Err(Hindrance::Impossible(why)) => bail!(why),
                Err(Hindrance::OutOfView(point)) => {
                    approaches.next().context("the player cannot bring it into view")?;
                    self.head_for(point)?;
                }
                Err(Hindrance::Covered { thing, by }) => {
                    // It may be someone who follows the player, and will come away too.
                    let places = places_aside.get_or_insert_with(|| self.world.places_aside());
                    let place = places.pop().with_context(|| format!("{by} covers {thing}"))?;
                    self.perform(&Deed::Stroll(place))?;
                    self.await_turn(is_players_turn)?;
                    self.idle(TICKS_PER_SECOND as u64)?;
                }
            }
        }
    }

    fn has_heard(&self, words: &str) -> bool {
        self.said.iter().any(|line| line.contains(words))
    }

    fn compile(&self, expression: &str) -> Result<Extension> {
        compile_expression(&self.world.game().program, expression)
    }

    fn value_of(&self, compiled: &Extension) -> Result<Value> {
        self.world.evaluate(&compiled.program, compiled.routine)
    }

    /// A script takes any value as a condition, but here a slip would then pass for ever.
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
            Condition::Over => bail!("the game is not over"),
            Condition::Said(words) if self.has_heard(words) => Ok(()),
            Condition::Said(_) if self.said.is_empty() => bail!("nothing was said"),
            Condition::Said(_) => bail!("what was said is {}", phrase::listed(&self.said)),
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
