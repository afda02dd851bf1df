//! What the player does for each kind of move, and the step of a walk that says so.

use super::{Manner, MoveEnd, MoveRun, SECOND};
use crate::solve::model::Role;
use crate::solve::moves::{Move, MoveTable};
use crate::terminal::counted;
use crate::walk::{Controller, is_players_turn, quoted, words_for};
use rheum_engine::game::{Point, Rect};
use rheum_engine::world::tools::Blocked;
use rheum_engine::world::{Input, PlayerAction, Sentence};

/// How long the idlers are run, to hear what they say.
const IDLE_TICKS: u64 = 120 * SECOND;
/// A watcher runs within a tick of a change, and one that waits for it within the next.
const PAUSE_TICKS: u64 = 2;
const MAX_TRIES: usize = 4;
const MAX_TIMER_TICKS: u64 = 3600 * SECOND;

fn pixel_at(point: Point) -> Rect {
    Rect::sized(point, Point::new(1, 1))
}

impl MoveRun<'_> {
    pub(super) fn note_wait(&mut self, ticks: u64) {
        self.steps.extend((ticks > 0).then(|| format!("wait {}", counted(ticks as usize, "tick"))));
    }

    pub(super) fn prepare(&mut self) -> Result<(), MoveEnd> {
        let Manner::Real { seed, delay } = self.manner else { return Ok(()) };
        self.note_wait(delay);
        self.idle(delay)?;
        if let Some(seed) = seed {
            self.after.world.reseed(seed.into());
            self.steps.push(format!("seed {seed}"));
        }
        Ok(())
    }

    pub(super) fn make(&mut self, player_move: &Move, table: &MoveTable) -> Result<(), MoveEnd> {
        match player_move {
            Move::Start => self.give("start", &[]),
            Move::Sentence(sentence) => self.say(sentence),
            Move::Visit(thing) => {
                self.after.world.trial().reads.names.insert(thing.clone());
                let is_possible = |it: &Sentence| {
                    let blocked =
                        self.world().inputs_for(&PlayerAction::Sentence(it.clone())).err();
                    !matches!(blocked, Some(Blocked::Impossible(_)))
                };
                let sentence = table.inert_sentences(thing).find(is_possible);
                self.say(&sentence.ok_or(MoveEnd::Impossible)?)
            }
            &Move::Choose(number) => self.choose(number),
            Move::Press(script, value) => {
                self.perform(&PlayerAction::Press(script.clone(), value.clone()))
            }
            &Move::Key(key) => {
                self.give(&format!("key {}", quoted(&key.to_string())), &[&[Input::Key(key)]])
            }
            Move::Type(text) => {
                for _ in self.world().typed_text().ok_or(MoveEnd::Impossible)?.chars() {
                    self.give("key backspace", &[&[Input::RightClick]])?;
                }
                let keys: Vec<_> = text.chars().map(Input::Key).collect();
                if !keys.is_empty() {
                    self.give(
                        &format!("type-text {}", quoted(text)),
                        &keys.chunks(1).collect::<Vec<_>>(),
                    )?;
                }
                self.give("key enter", &[&[Input::Click]])
            }
            &Move::Stroll(point) => self.stroll(point),
            &Move::Click { pixel, is_right } => {
                self.aimed_at.push(pixel_at(pixel - self.world().view().1));
                let (word, click) = if is_right {
                    ("right-click", Input::RightClick)
                } else {
                    ("click", Input::Click)
                };
                self.give(&format!("try {word} {pixel}"), &[&[Input::PointAt(pixel), click]])
            }
            &Move::Point(pixel) => {
                self.aimed_at.push(pixel_at(pixel - self.world().view().1));
                self.give(&format!("point {pixel}"), &[&[Input::PointAt(pixel)]])
            }
            Move::ClosePopUp => self.give("key escape", &[&[Input::Skip]]),
            &Move::Wait(timer) => self.wait_for_timer(timer),
            Move::Pause => self.pass(PAUSE_TICKS),
            Move::Idle => {
                // An idler may begin with a pause.
                self.pass(IDLE_TICKS / 2)?;
                self.always_busy = self.model.cone.subjects.iter().cloned().collect();
                self.pass(IDLE_TICKS / 2)
            }
        }
    }

    /// Gives each tick's inputs, and waits for the player's turn.
    fn give(&mut self, step: &str, ticks: &[&[Input]]) -> Result<(), MoveEnd> {
        self.steps.push(step.into());
        self.offer_firing();
        ticks.iter().try_for_each(|inputs| self.send(inputs.to_vec()))?;
        self.await_turn(is_players_turn)
    }

    fn pass(&mut self, ticks: u64) -> Result<(), MoveEnd> {
        let start = self.world().ticks_played();
        self.refresh_offers();
        let passed = self.idle(ticks).and_then(|()| self.await_turn(is_players_turn));
        self.note_time_since(start, ticks);
        passed
    }

    /// A retry turns the clock back, and then the least that was waited is given.
    fn note_time_since(&mut self, start: u64, least: u64) {
        let is_plain =
            !self.has_whole_world && !self.has_restarted && is_players_turn(self.world());
        self.note_wait(if is_plain {
            self.world().ticks_played().saturating_sub(start)
        } else {
            least
        });
        self.steps.extend((!is_plain).then(|| "wait".into()));
    }

    fn perform(&mut self, action: &PlayerAction) -> Result<(), MoveEnd> {
        let step = words_for(action, self.world());
        let inputs = self.approach(action)?;
        self.give(&step, &[&inputs])
    }

    /// An idler's cut-scene may interrupt the player on the way, who then simply tries again.
    fn say(&mut self, sentence: &Sentence) -> Result<(), MoveEnd> {
        for _ in 1..MAX_TRIES {
            self.say_once(sentence)?;
            if self.outcome.is_some() || self.last_line.is_some() {
                return Ok(());
            }
        }
        self.say_once(sentence)
    }

    fn say_once(&mut self, sentence: &Sentence) -> Result<(), MoveEnd> {
        let action = PlayerAction::Sentence(sentence.clone());
        let target = sentence.second.as_ref().unwrap_or(&sentence.first);
        let things = [&sentence.first, target].map(Clone::clone);
        self.after.world.trial().reads.names.extend(things);
        let area = self.world().click_area_of(target);
        let inputs = self.approach(&action).inspect_err(|_| self.aimed_at.extend(area))?;
        let pixel = inputs
            .iter()
            .rev()
            .find_map(|it| if let Input::PointAt(pixel) = *it { Some(pixel) } else { None });
        self.aimed_at.extend(area.and(pixel).map(|it| pixel_at(it - self.world().view().1)));
        let index = self.steps.len();
        self.outcome = None;
        let done = self.give(&words_for(&action, self.world()), &[&inputs]);
        if !self.was_answered() {
            self.steps[index].insert_str(0, "try ");
        }
        done
    }

    fn stroll(&mut self, point: Point) -> Result<(), MoveEnd> {
        let (before, index) = (self.world().clone(), self.steps.len());
        self.aimed_at.push(pixel_at(point));
        let done = if self.bring_into_view(point)? {
            self.perform(&PlayerAction::Stroll(point))
        } else {
            self.give(&format!("walk-to {point}"), &[])
        };
        if let Some(step) =
            self.steps.get_mut(index).filter(|_| !self.after.world.has_strolled_to(point, &before))
        {
            step.insert_str(0, "try ");
        }
        done
    }

    fn refresh_offers(&mut self) {
        if std::mem::take(&mut self.after.has_offers_of_sample) {
            self.after.world.offer_again(&self.model.dependencies.rounds);
        }
    }

    fn choose(&mut self, number: i32) -> Result<(), MoveEnd> {
        self.refresh_offers();
        let trial = self.after.world.trial();
        let own = std::mem::take(&mut trial.offer_reads).into_iter().nth(number as usize);
        trial.reads.add(&own.unwrap_or_default());
        let index = self.world().offers().iter().position(|&it| it == number);
        self.perform(&PlayerAction::Choose(index.ok_or(MoveEnd::Impossible)?))
    }

    /// On trial the timer is woken and the others stay still. In real play, any may be the first.
    fn wait_for_timer(&mut self, index: usize) -> Result<(), MoveEnd> {
        self.refresh_offers();
        let mut timers: Vec<_> =
            self.model.tasks_in(self.world(), Role::Timer).iter().map(|it| it.serial).collect();
        if self.is_trial() {
            timers = vec![*timers.get(index).ok_or(MoveEnd::Impossible)?];
            self.fire(timers[0]);
        }
        let progress =
            |run: &Self| timers.iter().map(|&it| run.world().task_progress(it)).collect::<Vec<_>>();
        let (start, before) = (self.world().ticks_played(), progress(self));
        let mut ticks = 0;
        while progress(self) == before {
            if timers.is_empty() || ticks == MAX_TIMER_TICKS {
                return Err(MoveEnd::Impossible);
            }
            self.send(Vec::new())?;
            ticks += 1;
        }
        let done = self.await_turn(is_players_turn);
        self.note_time_since(start, ticks);
        done
    }
}
