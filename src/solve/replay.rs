//! Plays what the search has found from the start of the game, as a walk would.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::encoder::Turn;
use super::model::Role;
use super::moves::Move;
use super::report::Win;
use super::rules::{Condition, Edge};
use super::runner::{Manner, MoveEnd, MoveRun};
use super::search::Search;
use super::snapshot::Snapshot;
use super::state::State;
use super::sweep::Sweep;
use crate::walk::Player;
use rheum_engine::world::World;
use rheum_engine::world::tools::Awaited;

/// How often the play may return to one state, in the hope that chance or a timer falls otherwise.
const MAX_RETURNS: usize = 1000;
/// For each way in which a move was played on trial, how many seeds are tried for one outcome.
const SEEDS_PER_WAY: usize = 12;
/// A move is begun at most this long before a timer fires, to have it fire on the way.
const MAX_LEAD_TICKS: u64 = 900;
/// A timer that polls is waited for so many times over, until it changes the state.
const MAX_POLLS: usize = 3600;

/// A real world, its state, and the steps of a walk that lead there.
#[derive(Clone)]
pub(super) struct Play {
    pub snapshot: Snapshot,
    pub state: State,
    pub steps: Vec<String>,
}

impl<'a> Search<'a> {
    pub(super) fn new_play(&self) -> Play {
        let snapshot = Snapshot::of(World::new(self.model.game.clone()));
        Play { snapshot, state: State::origin(), steps: Vec::new() }
    }

    /// Makes a move, and gives its run and the state after it.
    pub(super) fn try_move(
        &mut self,
        play: &Play,
        player_move: &Move,
        manner: Manner,
    ) -> (MoveRun<'a>, State) {
        let mut run = self.play(player_move, &play.snapshot, manner);
        let mut state =
            self.encoder.read(&run.after, Some((&play.snapshot.world, &play.state.values)));
        for _ in 0..MAX_POLLS {
            if !matches!(player_move, Move::Wait(_))
                || run.end != MoveEnd::Done
                || state != play.state
            {
                break;
            }
            let mut next = self.play(player_move, &run.after, Manner::PLAIN);
            state = self.encoder.read(&next.after, Some((&run.after.world, &state.values)));
            next.follow_on_from(run);
            run = next;
        }
        (run, state)
    }

    /// The manners of real play in which a move may come out differently, the plain one first.
    fn manners(&self, play: &Play, Condition { luck, is_timed }: Condition) -> Vec<Manner> {
        let seeds = (1..=luck.map_or(0, |ways| SEEDS_PER_WAY * ways) as u32)
            .map(|it| Manner::Real { seed: Some(it), delay: 0 });
        let timers =
            self.model.tasks_in(&play.snapshot.world, Role::Timer).into_iter().filter(|_| is_timed);
        let left = timers
            .map(|it| if let Awaited::Ticks(ticks) = it.waits_for { ticks } else { MAX_LEAD_TICKS })
            .min()
            .unwrap_or(0);
        let delays = (left.saturating_sub(MAX_LEAD_TICKS).max(1)..left)
            .rev()
            .map(|delay| Manner::Real { seed: None, delay });
        [Manner::PLAIN].into_iter().chain(seeds).chain(delays).collect()
    }

    /// Makes a move in the first manner that gives what is wanted, or else plainly. Says which.
    pub(super) fn step(
        &mut self,
        play: &mut Play,
        (player_move, condition): (&Move, Condition),
        is_wanted: impl Fn(&MoveRun, &State) -> bool,
    ) -> bool {
        let (mut chosen, mut is_found) = (None, false);
        for manner in self.manners(play, condition) {
            let (run, state) = self.try_move(play, player_move, manner);
            is_found = is_wanted(&run, &state);
            if is_found || chosen.is_none() {
                chosen = Some((run, state));
            }
            if is_found {
                break;
            }
        }
        if let Some((run, state)) = chosen.filter(|(run, _)| is_found || run.end == MoveEnd::Done) {
            play.steps.extend(run.steps);
            (play.snapshot, play.state) = (run.after, state);
        }
        is_found
    }

    /// Takes an edge, and says whether it led to `wanted`. It may have been learned from another pixel
    /// of the area that the player is in, so a walk to that one may have to come first.
    pub(super) fn follow(&mut self, play: &mut Play, edge: &Edge, wanted: &State) -> bool {
        let (before, action) = (play.clone(), (&edge.player_move, edge.condition));
        let is_wanted = |run: &MoveRun, state: &State| run.end == MoveEnd::Done && state == wanted;
        if self.step(play, action, is_wanted) {
            return true;
        }
        let sample = &self.encoder.context(edge.from).sample.world;
        let player = sample.story().player.as_ref().filter(|it| self.model.follows_position(it));
        let Some((_, point)) = player.and_then(|it| sample.place_of(it)) else { return false };
        let (mut other, same) =
            (before.clone(), |_: &MoveRun, state: &State| *state == before.state);
        let is_found = self.step(&mut other, (&Move::Stroll(point), Condition::default()), same)
            && self.step(&mut other, action, is_wanted);
        if is_found {
            *play = other;
        }
        is_found
    }

    /// Plays toward a state by the way that a forward sweep has. It may not get there.
    pub(super) fn play_to(&mut self, forward: &Sweep, state: &State) -> Play {
        let mut play = self.new_play();
        for (edge, wanted) in forward.way_to(&self.sets, state) {
            if play.state != wanted {
                self.follow(&mut play, &edge, &wanted);
            }
        }
        play
    }

    /// Plays to a win, choosing each move for the state that the last really led to. Unless it may
    /// `steer`, it takes chance and time as they come. The steps have passed as a walk.
    pub(super) fn play_to_win(&mut self, backward: &Sweep, may_steer: bool) -> Result<Win> {
        let (mut play, mut returns) = (self.new_play(), HashMap::<State, usize>::new());
        let mut is_shortest = backward.is_shortest;
        while self.encoder.context(play.state.context).turn != Turn::Won {
            let last = play.steps.last().cloned().unwrap_or_default();
            let Some(edge) = backward.edge_at(&self.sets, &play.state) else {
                bail!("no way went on from `{last}`")
            };
            let count = returns.entry(play.state.clone()).or_default();
            *count += 1;
            ensure!(
                *count <= if may_steer { 2 } else { MAX_RETURNS },
                "the story went round in a circle at `{last}`"
            );
            let wanted = play.state.with(edge.to, &edge.after);
            if may_steer {
                self.follow(&mut play, &edge, &wanted);
            } else {
                // A move that needs a timer to fire on the way is not made again and again until one does.
                let is_early =
                    *count > 1 && edge.condition.is_timed && edge.condition.luck.is_none();
                let next = if is_early { &Move::Wait(0) } else { &edge.player_move };
                let is_made = self.step(&mut play, (next, Condition::default()), |run, _| {
                    run.end == MoveEnd::Done
                });
                ensure!(is_made, "the move after `{last}` could not be made");
            }
            is_shortest &= play.state == wanted;
        }
        let mut player = Player::new(World::new(self.model.game.clone()));
        for step in play.steps.iter().map(String::as_str).chain(["expect game is won"]) {
            player.play(step).with_context(|| format!("`{step}` failed"))?;
        }
        Ok(Win { steps: play.steps, is_shortest })
    }
}
