//! Carries out steps in a game, through the same input as a person's.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::approach::{Approach, is_players_turn};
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

    fn wait_until(&mut self, failure: &str, is_done: impl Fn(&Self) -> Result<bool>) -> Result<()> {
        for _ in 0..MOST_WAITED_MINUTES * 60 * TICKS_PER_SECOND as u64 {
            if is_done(self)? {
                return Ok(());
            }
            self.idle(1)?;
        }
        bail!("{failure} in {MOST_WAITED_MINUTES} minutes of play")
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
                self.replace_world(World::load(game, &Save::read(save)?)?.world);
            }
            Action::LoadFile(path) => self.replace_world(load_save(path, game)?),
            Action::Sentence { verb, first, second } => {
                let sentence = phrase::sentence(verb, first, second.as_ref(), &game.program)?;
                let inputs = self.approach(&Deed::Sentence(sentence))?;
                (self.outcome, self.may_come_to_nothing) = (None, *may_come_to_nothing);
                self.send(inputs)?;
            }
            Action::Stroll(point) => self.stroll(*point)?,
            Action::Press(script) => self.begin(&Deed::Press(script.clone()))?,
            Action::ChooseWords(words) => self.choose(|choices| phrase::choice(words, choices))?,
            Action::ChooseNumber(number) => self.choose(|choices| {
                let place = number.checked_sub(1).filter(|&place| place < choices.len());
                place.with_context(|| format!("the choices are {}", phrase::listed(choices)))
            })?,
            Action::Skip => {
                self.await_turn(|world| world.is_watching() || is_players_turn(world))?;
                if self.world.is_watching() {
                    self.send(vec![Input::Skip])?;
                } else {
                    ensure!(may_come_to_nothing, "there is no cut-scene to skip");
                }
            }
            Action::Raw(inputs) => self.send(inputs.clone())?,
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
        self.begin(&Deed::Choose(place_among(&self.world.choices())?))
    }

    fn stroll(&mut self, point: Point) -> Result<()> {
        ensure!(self.bring_into_view(point)?, "the player cannot bring {point} into view");
        self.begin(&Deed::Stroll(point))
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

impl Approach for Player {
    type Stop = anyhow::Error;

    fn world(&self) -> &World {
        &self.world
    }

    fn send(&mut self, inputs: Vec<Input>) -> Result<()> {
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
        (0..ticks).try_for_each(|_| self.send(Vec::new()))
    }

    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<()> {
        self.wait_until("the player's turn did not come", |player| Ok(has_come(&player.world)))
    }

    fn give_up(&mut self, hindrance: Hindrance) -> anyhow::Error {
        match hindrance {
            Hindrance::Impossible(why) => anyhow!(why),
            Hindrance::OutOfView(_) => anyhow!("the player cannot bring it into view"),
            Hindrance::Covered { thing, by } => anyhow!("{by} covers {thing}"),
        }
    }
}
