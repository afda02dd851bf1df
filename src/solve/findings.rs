//! Draws conclusions from a search, and replays each before it is reported.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::encoder::Turn;
use super::log::{Error, Reproduction};
use super::moves::{Move, Tier};
use super::report::{Finding, Losses, Report, Win};
use super::rules::{Condition, Edge};
use super::runner::MoveRun;
use super::search::Search;
use super::sets::Set;
use super::state::State;
use super::sweep::{Direction, Sweep};
use rheum_engine::world::tools::TaskState;
use rheum_script::{Doubt, Precision};

/// The most findings of each kind that are given with their steps.
const MAX_SHOWN: usize = 10;
/// The most examples of one fatal move that are tried, if the first does not come out in real play.
const MAX_EXAMPLES: usize = 5;
/// How an error is brought about is not kept, so chance and time are both tried for it.
const ANY_CONDITION: Condition = Condition { luck: Some(20), is_timed: true };

/// A state, and an edge from it that loses the game.
type Example = (State, Rc<Edge>);

impl Search<'_> {
    fn edges(&self, with_restarts: bool) -> Vec<Rc<Edge>> {
        self.rules.edges().filter(|it| with_restarts || !it.is_restart).cloned().collect()
    }

    fn origin(&self) -> Vec<Set> {
        let mut seeds = vec![self.sets.empty.clone(); self.encoder.contexts.len()];
        seeds[0] = self.sets.first.clone();
        seeds
    }

    fn forward(&mut self, edges: &[Rc<Edge>]) -> Sweep {
        let origin = self.origin();
        Sweep::shortest(&mut self.sets, edges, Direction::Forward, &origin)
    }

    fn only(&self, turn: Turn, states: &[Set]) -> Vec<Set> {
        let contexts = self.encoder.contexts.iter().zip(states);
        contexts
            .map(|(context, set)| if context.turn == turn { set } else { &self.sets.empty }.clone())
            .collect()
    }

    /// The verdict. If the search is not `complete`, that is only what can be replayed.
    pub(super) fn conclude(&mut self, is_complete: bool) -> Report {
        if !is_complete {
            self.doubts.insert(self.cause_of_limit());
        }
        let (mut edges, mut reached) = (self.edges(true), self.reached());
        let mut report =
            Report::new(self.sets.count(&reached[1..]), self.moves_played, is_complete);
        report.timers = self
            .encoder
            .contexts
            .iter()
            .flat_map(|it| &it.timers)
            .map(|it| self.timer_in_words(it))
            .collect();
        // To begin again is no way out of a dead end, unless the game cannot be won without.
        if edges.iter().any(|it| it.is_restart) {
            let (plain, origin) = (self.edges(false), self.origin());
            let first_game = Sweep::any(&mut self.sets, &plain, Direction::Forward, &origin).states;
            if self.only(Turn::Won, &first_game).iter().any(|it| !it.is_empty()) {
                (edges, reached) = (plain, first_game);
            }
        }
        let wins = self.only(Turn::Won, &reached);
        let winning = Sweep::shortest(&mut self.sets, &edges, Direction::Backward(&reached), &wins);
        if winning.contains(&self.sets, &State::origin()) {
            report.win = self.win(&winning);
            self.add_losses(&mut report, &edges, &reached, &winning);
            if report.dead_ends.found.is_empty() && self.doubts.is_empty() {
                report.unsure_race = self.prove_races(&edges, &winning, &wins).err();
            }
        }
        report.doubts.clone_from(&self.doubts);
        report
    }

    fn timer_in_words(&self, timer: &TaskState) -> String {
        let routine = self.model.game.program.routine(timer.calls[0].0);
        self.model
            .doubt(Some(timer.line), routine.map(|it| it.title.clone()).unwrap_or_default())
            .to_string()
    }

    fn win(&mut self, winning: &Sweep) -> Option<Win> {
        match self.play_to_win(winning, false).or_else(|_| self.play_to_win(winning, true)) {
            Ok(win) => Some(Win { is_shortest: win.is_shortest && self.doubts.is_empty(), ..win }),
            Err(error) => {
                let timer =
                    self.encoder.contexts.iter().find_map(|it| it.timers.first()).map(|it| it.line);
                self.doubts.insert(
                    self.model.doubt(
                        timer,
                        format!("a win was found, but did not hold in play: {error:#}"),
                    ),
                );
                None
            }
        }
    }

    fn add_losses(
        &mut self,
        report: &mut Report,
        edges: &[Rc<Edge>],
        reached: &[Set],
        winning: &Sweep,
    ) {
        let lost: Vec<_> = reached
            .iter()
            .zip(&winning.states)
            .map(|(all, won)| self.sets.difference(all, won))
            .collect();
        if lost.iter().all(Set::is_empty) {
            return;
        }
        let deaths = self.only(Turn::Lost, &lost);
        report.lost_states = self.sets.count(&lost) - self.sets.count(&deaths);
        let forward = self.forward(edges);
        let mut fatal = HashMap::<(Move, bool), Vec<(usize, Example)>>::new();
        for edge in edges {
            let is_death = self.encoder.context(edge.to).turn == Turn::Lost;
            // What an incomplete search has not seen to win may only be where it stopped.
            if !is_death && !report.is_complete {
                continue;
            }
            let leading = self.sets.image(&lost[edge.to.0], &edge.after, &edge.before);
            let leading = self.sets.intersection(&leading, &winning.states[edge.from.0]);
            if let Some((time, state)) = forward.earliest(&mut self.sets, edge.from, &leading) {
                fatal
                    .entry((edge.player_move.clone(), is_death))
                    .or_default()
                    .push((time, (state, edge.clone())));
            }
        }
        let mut fatal: Vec<_> = fatal.into_iter().collect();
        for (_, examples) in &mut fatal {
            examples.sort_by_key(|(time, it)| (it.1.condition.is_timed, *time));
        }
        fatal.sort_by_cached_key(|((player_move, _), examples)| {
            (examples[0].0, format!("{player_move:?}"))
        });
        let mut unplayed = None;
        for ((_, is_death), examples) in fatal {
            let Losses { found, moves } =
                if is_death { &mut report.deaths } else { &mut report.dead_ends };
            if found.len() == MAX_SHOWN {
                *moves += 1;
            } else if let Some(finding) =
                examples.iter().take(MAX_EXAMPLES).find_map(|it| self.loss(&it.1, &forward, &lost))
            {
                found.push(finding);
                *moves += 1;
            } else {
                unplayed =
                    examples.into_iter().next().map(|(_, (state, _))| state.context).or(unplayed);
            }
        }
        if let Some(context) = unplayed.filter(|_| report.dead_ends.found.is_empty()) {
            let timers = [self.encoder.context(context)].into_iter().chain(&self.encoder.contexts);
            let timer = timers.flat_map(|it| &it.timers).next().map(|it| it.line);
            self.doubts.insert(
                self.model.doubt(timer, "a way to lose was found, but did not come out so in play"),
            );
        }
    }

    /// Replays a fatal move, and gives it if that does leave a state with no win.
    fn loss(&mut self, (state, edge): &Example, forward: &Sweep, lost: &[Set]) -> Option<Finding> {
        let mut play = self.play_to(forward, state);
        let (wanted, earlier) = (state.with(edge.to, &edge.after), play.steps.len());
        self.follow(&mut play, edge, &wanted);
        let is_lost = lost
            .get(play.state.context.0)
            .is_some_and(|it| self.sets.contains(it, &play.state.values));
        let ends_alike =
            [play.state.context, edge.to].map(|it| self.encoder.context(it).turn == Turn::Lost);
        if edge.condition.luck.is_some() {
            play.steps[earlier..].last_mut()?.push_str("  # if chance so falls");
        }
        let is_move = |it: &&String| !it.starts_with("wait");
        let fatal_step = play.steps[earlier..].iter().rfind(is_move).or(play.steps.last())?;
        let title =
            fatal_step.split("  #").next().unwrap_or_default().trim_start_matches("try ").into();
        (is_lost && ends_alike[0] == ends_alike[1]).then_some(Finding { title, steps: play.steps })
    }

    /// Searches on for the lines that are never said and for errors, with `allowance` more work.
    pub(super) fn hear_lines(
        &mut self,
        report: &mut Report,
        allowance: usize,
    ) -> Result<(), Precision> {
        self.limit = self.work().saturating_add(allowance);
        let is_complete = self.complete(Tier::Inert)?;
        // A move that only talks may also leave an actor standing over a thing.
        if !is_complete && !self.movers().is_empty() {
            report.doubts.insert(self.cause_of_limit());
        }
        self.add_errors(report);
        let doubt =
            if is_complete { self.doubts.first().cloned() } else { Some(self.cause_of_limit()) };
        report.unsaid = doubt.map_or_else(|| Ok(self.unsaid()), Err).into();
        Ok(())
    }

    pub(super) fn add_errors(&mut self, report: &mut Report) {
        let mut errors = std::mem::take(&mut self.log.errors);
        errors.retain(|_, (error, _)| report.errors.iter().all(|it| !it.0.is_at_place_of(error)));
        if errors.is_empty() {
            return;
        }
        let forward = self.forward(&self.edges(true));
        for (error, ways) in errors.into_values() {
            let replayed = ways.iter().find_map(|way| self.reproduce(way, &forward, Some(&error)));
            if replayed.is_none()
                && self.model.talk_facts.is_none()
                && report.doubts.is_empty()
                && error.is_hang
            {
                report.doubts.insert(Doubt {
                    file: error.file.clone(),
                    line: error.line,
                    what: "this may keep control for ever".into(),
                });
            }
            report.errors.extend(replayed.map(|steps| (error, steps)));
        }
        report.errors.sort();
    }

    /// The steps of a reproduction, if they bring about the error that is wanted, or none is.
    fn reproduce(
        &mut self,
        way: &Reproduction,
        forward: &Sweep,
        wanted: Option<&Error>,
    ) -> Option<Vec<String>> {
        let mut play = self.play_to(forward, &way.state);
        let (last, earlier) = way.moves.split_last()?;
        for player_move in earlier {
            self.step(&mut play, (player_move, Condition::default()), |_, _| true);
        }
        let is_raised = |run: &MoveRun, _: &State| {
            wanted
                .is_none_or(|wanted| Error::all_in(run).iter().any(|it| it.is_at_place_of(wanted)))
        };
        let condition =
            if wanted.is_some_and(|it| !it.is_hang) { ANY_CONDITION } else { Condition::default() };
        self.step(&mut play, (last, condition), is_raised).then_some(play.steps)
    }

    fn unsaid(&mut self) -> Vec<Finding> {
        let (model, program) = (self.model, &self.model.game.program);
        let idlers: BTreeSet<_> = self.log.idlers.iter().map(|it| it.1).collect();
        let mut lines = model.dependencies.judged_lines(&model.precision, &idlers);
        lines.retain(|line| !self.log.was_said(line));
        lines.sort_by_key(|line| (program.routine(line.routine).map(|it| &it.file), line.number));
        let (mut findings, mut forward, mut shown) = (Vec::new(), None, 0);
        for line in lines {
            let way = self.log.routines.get(&line.routine).cloned();
            let why =
                if way.is_some() { "its code runs without it" } else { "its code never runs" };
            let steps = way.filter(|_| shown < MAX_SHOWN).and_then(|way| {
                shown += 1;
                let forward = forward.get_or_insert_with(|| self.forward(&self.edges(true)));
                self.reproduce(&way, forward, None)
            });
            let title = model
                .doubt(Some((line.routine, line.number)), format!("{:?}; {why}", line.text))
                .to_string();
            findings.push(Finding { title, steps: steps.unwrap_or_default() });
        }
        findings
    }
}
