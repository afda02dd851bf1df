//! The search itself: breadth first, so that the first way to a state is a shortest.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::batch::{Batch, MAX_MEMBERS, Members, places_of};
use super::encoder::{Atom, Row, Slot, StateEncoder};
use super::frontier::{Member, Waiting};
use super::graph::{Map, Visit};
use super::log::{Log, Occasion};
use super::moves::Move;
use super::novelty::Novelty;
use super::replay::Scenes;
use super::rules::{Effect, Effects, Rulebook};
use super::trial::{Ending, LINGERING_SECONDS, Scene, Stage, Trial};
use rheum_engine::game::{Game, RoutineId};
use rheum_engine::world::World;

/// A move that draws a number which matters is played with each of these, and as the story has it.
pub(super) const SEEDS: Range<u64> = 1..64;
/// Towards the limit, a move that is played in the engine counts as this many states.
const COST_OF_A_MOVE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Rules,
    /// Every move is played in every state, at its own pace.
    PlayEverything,
}

/// Why a search has stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Limit,
    /// A move that was played did not do what a rule had said.
    Surprise,
}

pub(super) struct Search<'a> {
    pub game: &'a Arc<Game>,
    pub stage: Stage<'a>,
    pub ledger: StateEncoder<'a>,
    pub rules: Rulebook,
    pub map: Map,
    pub scenes: Scenes,
    pub log: Log,
    pub moves_played: usize,
    pub has_met_timers: bool,
    pub has_met_chance: bool,
    method: Method,
    limit: usize,
    novelty: Novelty,
    /// Each setting, with the tasks that have been listened to in it.
    lingered: BTreeSet<(Atom, RoutineId)>,
    next_layer: Vec<Waiting>,
}

impl<'a> Search<'a> {
    pub(super) fn new(game: &'a Arc<Game>, stage: Stage<'a>, method: Method, limit: usize) -> Self {
        let mut ledger = StateEncoder::new(stage.influence);
        Self {
            game,
            stage,
            rules: Rulebook::default(),
            map: Map::new(),
            scenes: Scenes::new(World::new(game.clone()), &mut ledger),
            log: Log::default(),
            moves_played: 0,
            has_met_timers: false,
            has_met_chance: false,
            method,
            limit,
            novelty: Novelty::new(stage.influence, &ledger),
            lingered: BTreeSet::new(),
            next_layer: Vec::new(),
            ledger,
        }
    }

    pub(super) fn run(&mut self, progress: &dyn Fn(usize)) -> Result<(), Halt> {
        let origin = Member::at_landmark(Visit::ORIGIN, self.scene(Visit::ORIGIN)?.row.clone());
        for effect in self.learn(Move::Start, Visit::ORIGIN)? {
            self.arrive(&origin, effect);
        }
        while !self.next_layer.is_empty() {
            let mut layer = std::mem::take(&mut self.next_layer);
            layer.sort_by_key(|it| it.setting);
            for alike in layer.chunk_by(|a, b| a.setting == b.setting) {
                for some in alike.chunks(MAX_MEMBERS) {
                    let member = |it: &Waiting| it.take_turn(&self.map, &self.rules, &self.ledger);
                    self.expand(&some.iter().map(member).collect::<Vec<_>>())?;
                    progress(self.work());
                }
            }
        }
        Ok(())
    }

    fn work(&self) -> usize {
        self.map.visit_count() + COST_OF_A_MOVE * self.moves_played
    }

    fn check_limit(&self) -> Result<(), Halt> {
        if self.work() > self.limit { Err(Halt::Limit) } else { Ok(()) }
    }

    /// Makes every move in each of some states that have one setting.
    fn expand(&mut self, members: &[Member]) -> Result<(), Halt> {
        self.check_limit()?;
        let (batch, mut found) =
            (Batch::new(members.iter().map(|it| &it.row).collect()), Vec::new());
        for (play, able) in batch.moves(self.stage.repertoire, &self.ledger) {
            let mut unknown = self.rules.sift(play, &batch, able, &mut found);
            while let Some(place) = places_of(unknown).next() {
                found.push((self.learn(play, members[place].visit)?, 1 << place));
                unknown = self.rules.sift(play, &batch, unknown & !(1 << place), &mut found);
            }
        }
        // Several sentences often do the very same, and one of them is enough.
        let mut done = BTreeMap::<_, Members>::new();
        for (effects, able) in found {
            for effect in effects {
                let done = done.entry(self.rules.effect(effect).changes.clone()).or_default();
                for place in places_of(able & !*done) {
                    self.arrive(&members[place], effect);
                }
                *done |= able;
            }
        }
        Ok(())
    }

    fn arrive(&mut self, member: &Member, effect: u32) {
        let (from, row, ledger) = (member.visit, &member.row, &self.ledger);
        let mut key = match from {
            Visit::ORIGIN => ledger.key_of(row),
            _ => self.map.key_of(self.map.way_to(from).to),
        };
        let changes = &self.rules.effect(effect).changes;
        for &atom in changes {
            key ^= ledger.puzzle_key(atom) ^ ledger.puzzle_key(row[ledger.meaning(atom).slot.0]);
        }
        let (edge, is_new) = self.map.join(from, effect, key);
        if self.novelty.note(row, changes, ledger) || is_new {
            let is_setting = |atom: &Atom| ledger.meaning(*atom).slot == Slot::SETTING;
            let setting = changes.iter().copied().find(is_setting).unwrap_or(row[Slot::SETTING.0]);
            if is_new && ledger.setting_named(setting).is_over {
                self.map.note_win(edge.to);
            }
            self.next_layer.push(member.leading_to(self.map.visit(edge), setting));
        }
    }

    /// Plays a move, and keeps what it did as a rule if that is safe.
    fn learn(&mut self, play: Move, visit: Visit) -> Result<Effects, Halt> {
        self.check_limit()?;
        let scene = self.scene(visit)?;
        let has_timers = self.ledger.setting(&scene.row).has_timers;
        let mut is_general = self.method == Method::Rules && !has_timers && play != Move::Start;
        let (mut slots, mut outcomes) = (BTreeSet::new(), Vec::new());
        for seed in [None].into_iter().chain(SEEDS.map(Some)) {
            let trial = self.stage.play(play, &scene, seed, &mut self.ledger);
            self.moves_played += 1;
            let row = trial.row_after(&scene, &mut self.ledger);
            self.listen(play, visit, &scene, &trial, row.as_ref());
            let changes = row.iter().flatten().zip(&scene.row).filter(|(new, old)| new != old);
            let changes: Vec<_> = changes.map(|(&new, _)| new).collect();
            slots.extend(changes.iter().map(|&atom| self.ledger.meaning(atom).slot));
            slots.extend(self.ledger.slots_seen(&trial.access_log, &scene.world));
            is_general &= trial.ending != Ending::Crowded;
            if row.is_some() && !outcomes.contains(&changes) {
                outcomes.push(changes);
            }
            if seed.is_none() && !trial.is_chancy() {
                break;
            }
        }
        let is_by_chance = outcomes.len() > 1;
        self.has_met_chance |= is_by_chance;
        self.has_met_timers |= has_timers;
        outcomes.retain(|changes| !changes.is_empty() || play == Move::Start);
        let effects = outcomes.into_iter().map(|changes| Effect { play, changes, is_by_chance });
        let effects = self.rules.keep(effects);
        if is_general {
            self.rules.add(play, &scene.row, slots, effects.clone());
        }
        Ok(effects)
    }

    /// Logs a trial, and what any task that is new to the place goes on to do.
    fn listen(
        &mut self,
        play: Move,
        visit: Visit,
        before: &Scene,
        trial: &Trial,
        row: Option<&Row>,
    ) {
        let stage = self.stage;
        let step = || stage.words(play, &before.world, trial);
        self.log.note(trial, || Occasion { visit, steps: vec![step()] });
        let Some(row) = row.filter(|row| !self.ledger.setting(row).has_timers) else { return };
        let mut is_new = false;
        for task in trial.world.background() {
            is_new |= self.lingered.insert((row[Slot::SETTING.0], task.routine));
        }
        if is_new {
            let steps = || vec![step(), format!("wait {LINGERING_SECONDS} seconds")];
            self.log.note(&stage.linger(&trial.world), || Occasion { visit, steps: steps() });
        }
    }
}
