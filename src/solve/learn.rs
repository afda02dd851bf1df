//! Learns a rule, by playing a move in every way that chance and timers allow.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::encoder::Turn;
use super::log::Reproduction;
use super::model::Role;
use super::moves::Move;
use super::progress::Stop;
use super::rules::{Condition, Edge, Rule};
use super::runner::{Manner, MoveEnd, MoveRun};
use super::search::Search;
use super::snapshot::Snapshot;
use super::state::{Slot, State};
use rheum_engine::world::tools::{Branch, Fact, Reads};

/// The most ways in which one move is played.
const MAX_WAYS: usize = 1100;

/// The ways to take next, so that each sequence of branches is played once.
fn next_ways(branches: &[Branch]) -> Option<Vec<u32>> {
    let last_open = branches.iter().rposition(|it| it.taken + 1 < it.ways)?;
    let mut ways: Vec<_> = branches[..=last_open].iter().map(|it| it.taken).collect();
    ways[last_open] += 1;
    Some(ways)
}

impl<'a> Search<'a> {
    pub(super) fn play(
        &mut self,
        player_move: &Move,
        before: &Snapshot,
        manner: Manner,
    ) -> MoveRun<'a> {
        self.moves_played += 1;
        MoveRun::of(self.model, &self.table, player_move, before, manner)
    }

    pub(super) fn learn(&mut self, player_move: &Move, state: &State) -> Result<Rc<Rule>, Stop> {
        let before = self.encoder.world_of(state);
        let (mut slots, mut outcomes, mut aimed_at) = (BTreeSet::new(), Vec::new(), Vec::new());
        let (mut ways, mut played, mut has_luck) = (Some(Vec::new()), 0, false);
        while let Some(taken) = ways {
            let mut run =
                self.play(player_move, &before, Manner::Trial { ways: taken, may_hurry: true });
            self.log.note(&run, || Reproduction {
                state: state.clone(),
                moves: vec![player_move.clone()],
            });
            let after = (run.end == MoveEnd::Done)
                .then(|| self.encoder.read(&run.after, Some((&before.world, &state.values))));
            self.examine(player_move, &before, &run)?;
            slots.extend(self.slots_read(&mut run, &before));
            slots.extend(after.iter().flat_map(|it| it.values.differences(&state.values)));
            aimed_at.extend(
                run.aimed_at.iter().filter(|it| !aimed_at.contains(*it)).collect::<Vec<_>>(),
            );
            if let Some(after) = &after {
                self.hear_idlers(player_move, state, &run, after)?;
                if run.was_answered()
                    && after == state
                    && self.table.only_speaks(player_move, &before.world)
                {
                    self.heard.insert(player_move.clone());
                }
            }
            let outcome = (after.unwrap_or_else(|| state.clone()), run.has_restarted);
            outcomes.extend((!outcomes.contains(&outcome)).then_some(outcome));
            let draw = run.trial.branches.iter().find_map(|it| it.draw);
            (played, has_luck) = (played + 1, has_luck || draw.is_some());
            ways = next_ways(&run.trial.branches);
            if run.trial.wide_draw.is_some() || ways.take_if(|_| played == MAX_WAYS).is_some() {
                let line = run.trial.wide_draw.or(draw).or(run.last_line);
                self.doubts.insert(
                    self.model.doubt(
                        line,
                        "chance and timers can fall in too many ways here to try each",
                    ),
                );
            }
        }

        let timers = self.encoder.context(state.context).timers.len();
        let is_timed = if matches!(player_move, Move::Wait(_)) {
            timers > 1
        } else {
            timers > 0 && outcomes.len() > 1
        };
        let condition =
            Condition { luck: (has_luck && outcomes.len() > 1).then_some(played), is_timed };
        let (guard, near) =
            (state.values.among(slots.iter().copied()), slots.iter().copied().collect::<Vec<_>>());
        let mut edges = Vec::new();
        for (State { context: to, values }, is_restart) in
            outcomes.into_iter().filter(|it| it.0 != *state)
        {
            let after = values.among(slots.iter().copied());
            for &(slot, code) in &after {
                self.sets.admit(slot, code, &near);
            }
            let (player_move, from, before) = (player_move.clone(), state.context, guard.clone());
            edges.push(Rc::new(Edge {
                player_move,
                from,
                to,
                before,
                after,
                condition,
                is_restart,
            }));
        }
        let room = before.world.story().room.as_ref();
        Ok(self.rules.add(player_move, state.context, room, Rule { guard, edges, aimed_at }))
    }

    /// The slots that a run may have depended on, besides its context.
    pub(super) fn slots_read(&self, run: &mut MoveRun, before: &Snapshot) -> BTreeSet<Slot> {
        let (encoder, program, trial) = (&self.encoder, &self.model.game.program, &mut run.trial);
        if run.has_whole_world || run.has_restarted {
            return encoder.slots().collect();
        }
        // A dialogue stays open for as long as any one choice is on offer.
        let offered = run
            .after
            .world
            .offers()
            .into_iter()
            .filter_map(|it| trial.offer_reads.get(it as usize));
        let followed = |it: &&Reads| {
            it.names.iter().flat_map(|name| encoder.slots_about(name)).count()
                + usize::from(it.has_every_thing) * encoder.tables.len()
        };
        let least = offered.min_by_key(followed).cloned();
        trial.reads.add(&least.unwrap_or_default());
        if encoder.has_live_background(&before.world)
            || encoder.has_live_background(&run.after.world)
        {
            trial.count_whole_round();
        }

        let mut names = trial.reads.names.clone();
        if trial.has_switched_box {
            names.extend(program.actors.iter().cloned());
        } else if trial.has_travelled {
            names.extend(self.model.dependencies.followers.iter().cloned());
        }
        let worlds = [&before.world, &run.after.world];
        names.extend(worlds.iter().filter_map(|it| it.story().player.clone()));
        let places =
            worlds.iter().flat_map(|world| names.iter().filter_map(|it| world.place_of(it)));
        let rooms: Vec<_> = places
            .map(|it| it.0)
            .chain(worlds.iter().filter_map(|it| it.story().room.as_ref()))
            .cloned()
            .collect();
        let mut slots: BTreeSet<_> =
            names.iter().chain(&rooms).flat_map(|it| encoder.slots_about(it)).collect();
        // Only an inventory is both followed and made from every thing.
        let portables =
            self.model.dependencies.portables.iter().filter(|_| trial.reads.has_every_thing);
        slots.extend(portables.filter_map(|it| encoder.slot_of_thing(it)));
        if before.world.is_typing() {
            slots.extend(
                encoder
                    .slots()
                    .filter(|it| matches!(encoder.tables[it.0].facts[0], Fact::Caption(_))),
            );
        }
        for (room, &area) in before
            .world
            .story()
            .room
            .iter()
            .flat_map(|room| run.aimed_at.iter().map(move |it| (room, it)))
        {
            slots.extend(encoder.footprints.meeting(room, area));
        }
        slots
    }

    /// Runs the idlers that a move leaves for a while, if they are new to their context.
    fn hear_idlers(
        &mut self,
        player_move: &Move,
        state: &State,
        run: &MoveRun,
        after: &State,
    ) -> Result<(), Stop> {
        let mut is_new = false;
        for task in self.model.tasks_in(&run.after.world, Role::Idler) {
            is_new |= self.log.idlers.insert((after.context, task.calls[0].0));
        }
        if is_new && self.encoder.context(after.context).turn == Turn::Free {
            let idle = self.play(
                &Move::Idle,
                &run.after,
                Manner::Trial { ways: Vec::new(), may_hurry: true },
            );
            self.log.note(&idle, || Reproduction {
                state: state.clone(),
                moves: vec![player_move.clone(), Move::Idle],
            });
            self.examine_idlers(&run.after.world, &idle)?;
        }
        Ok(())
    }
}
