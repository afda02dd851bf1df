//! The passing of time in a move: hurrying, timers, and what scripts ask of their host.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Manner, MoveEnd, MoveRun, SECOND};
use crate::solve::model::Role;
use crate::solve::snapshot::Checkpoint;
use crate::walk::{Controller, MAX_WAITED_MINUTES, is_players_turn};
use rheum_engine::game::Name;
use rheum_engine::world::tools::{Aspect, Blocked, Fact};
use rheum_engine::world::{HostRequest, Input, Serial, World};

/// A move that takes longer than this may be waiting for a timer that is held still.
const MAX_PAUSED_TICKS: u64 = 120 * SECOND;
/// How long things are given to come to rest once the player's turn has come.
const MAX_MOVING_TICKS: u64 = 60 * SECOND;

impl MoveRun<'_> {
    /// Lets a timer go on at once, and at its own pace from then on.
    pub(super) fn fire(&mut self, timer: Serial) {
        self.after.world.trial().paused.remove(&timer);
        self.after.world.wake(timer);
    }

    /// Branches on whether one of the timers that are held still fires now. At most one does so in a
    /// move.
    pub(super) fn offer_firing(&mut self) {
        let mut paused: Vec<_> = self.after.world.trial().paused.iter().copied().collect();
        paused.retain(|&it| self.world().has_task(it));
        if self.may_fire && !paused.is_empty() {
            let way = self.after.world.trial().branch(paused.len() as u32 + 1, None);
            if let Some(index) = way.checked_sub(1) {
                self.may_fire = false;
                self.fire(paused[index as usize]);
            }
        }
    }

    /// Hurrying changes the order in which tasks that run side by side get things done.
    fn may_hurry(&mut self) -> bool {
        if !matches!(self.manner, Manner::Trial { may_hurry: true, .. })
            || self.model.depends_on_pace(self.world())
        {
            return false;
        }
        let (paused, mut in_foreground) = (self.after.world.trial().paused.clone(), 0);
        self.world().task_states().all(|task| match self.model.role_of(&task) {
            Role::Timer => paused.contains(&task.serial),
            Role::Foreground => {
                in_foreground += 1;
                in_foreground < 2
            }
            Role::Watcher | Role::Idler => true,
        })
    }

    fn serve(&mut self, requests: &[HostRequest]) -> Result<(), MoveEnd> {
        let (world, facts) = (&mut self.after.world, &self.model.cone.facts);
        if std::mem::take(&mut world.trial().has_set_checkpoint)
            && facts.contains(&Fact::Checkpoint)
        {
            self.after.checkpoint =
                Some(Rc::new(Checkpoint { world: world.clone(), digest: OnceCell::new() }));
            self.has_whole_world = true;
        }
        for request in requests {
            match (request, self.after.checkpoint.clone()) {
                (HostRequest::Retry(_), Some(checkpoint)) => {
                    world.go_on_from(checkpoint.world.clone());
                    self.has_whole_world = true;
                }
                // Only its saves make a new game any different from the first.
                (HostRequest::Restart, _) if facts.contains(&Fact::Saves) => {
                    world.go_on_from(World::new(self.model.game.clone()));
                    (self.after.checkpoint, self.has_restarted) = (None, true);
                }
                (HostRequest::Restart | HostRequest::Quit, _) => return Err(MoveEnd::Left),
                (HostRequest::Load(slot), _) if world.saved_slots().contains(slot) => {
                    return Err(MoveEnd::Left);
                }
                _ => continue,
            }
            world.trial().paused.clear();
            break;
        }
        Ok(())
    }

    /// Waits for the things whose places are followed to stop moving.
    pub(super) fn come_to_rest(&mut self) -> Result<(), MoveEnd> {
        let movers = |run: &Self| -> Vec<Name> {
            let followed = run
                .world()
                .things_in_motion()
                .filter(|it| run.model.follows_position(it) || run.model.follows_elevation(it));
            followed.filter(|_| !run.world().story().is_over).cloned().collect()
        };
        let places = |run: &Self, things: &[Name]| -> Vec<_> {
            let elevation = |it: &Name| run.world().read(&Fact::Of(it.clone(), Aspect::Elevation));
            let place = |it| {
                let lifted = run.model.follows_elevation(it).then(|| elevation(it));
                (run.model.position_hash(it, run.world()), lifted)
            };
            things.iter().map(place).collect()
        };
        let first = movers(self);
        let (before, start) = (places(self, &first), self.world().ticks_played());
        let mut ticks = 0;
        while ticks < MAX_MOVING_TICKS && !movers(self).is_empty() {
            self.send(Vec::new())?;
            ticks += 1;
        }
        if ticks > 0 {
            self.await_turn(is_players_turn)?;
            self.note_wait(self.world().ticks_played().saturating_sub(start).max(ticks));
            let moved = before.iter().zip(places(self, &first)).position(|(a, b)| *a != b);
            self.late_mover = moved.map(|index| first[index].clone()).or(movers(self).pop());
        }
        Ok(())
    }
}

impl Controller for MoveRun<'_> {
    type Stop = MoveEnd;

    fn world(&self) -> &World {
        &self.after.world
    }

    fn send(&mut self, inputs: Vec<Input>) -> Result<(), MoveEnd> {
        if inputs.is_empty() && self.may_hurry() {
            self.after.world.leap();
        }
        let output = self.after.world.tick(&inputs);
        self.said.extend(output.said.into_iter().map(|line| line.text));
        self.faults.extend(output.messages.into_iter().filter(|note| note.is_fault));
        self.outcome = output.outcome.or(self.outcome);
        self.always_busy.retain(|it| self.after.world.is_busy(it));
        let (lines, model) = (std::mem::take(&mut self.after.world.trial().lines), self.model);
        let actions = std::mem::take(&mut self.after.world.trial().actions);
        let counts = |it: &&(_, _)| {
            model.cone.routines.contains(&it.0)
                && (!model.dependencies.is_watch(**it) || actions.contains(it))
        };
        let last = lines.iter().rfind(counts).copied();
        self.last_line = last.or(self.last_line);
        self.lines.extend(lines);
        self.serve(&output.requests)?;
        // Between two ticks in which no such line runs, it makes no difference when a timer fires.
        if last.is_some() && !is_players_turn(self.world()) {
            self.offer_firing();
        }
        Ok(())
    }

    fn idle(&mut self, ticks: u64) -> Result<(), MoveEnd> {
        let mut passed = 0;
        while passed < ticks {
            let before = self.world().ticks_played();
            self.send(Vec::new())?;
            passed += self.world().ticks_played().saturating_sub(before).max(1);
        }
        Ok(())
    }

    fn await_turn(&mut self, has_come: impl Fn(&World) -> bool) -> Result<(), MoveEnd> {
        let mut passed = 0;
        while !has_come(self.world()) {
            if passed > MAX_WAITED_MINUTES * 60 * SECOND {
                return Err(MoveEnd::Stuck);
            } else if passed > MAX_PAUSED_TICKS {
                self.after.world.trial().paused.clear();
            }
            let before = self.world().ticks_played();
            self.send(Vec::new())?;
            passed += self.world().ticks_played().saturating_sub(before).max(1);
        }
        Ok(())
    }

    fn may_move(&self, cover: &Name) -> bool {
        let is_actor = self.model.game.program.actors.contains(cover);
        !self.is_trial() || is_actor && !self.model.follows_pixel(cover)
    }

    fn give_up(&mut self, blocked: Blocked) -> MoveEnd {
        match blocked {
            Blocked::Covered { by, .. } if self.is_trial() && self.may_move(&by) => {
                return MoveEnd::BlockedBy(by);
            }
            Blocked::Covered { by, .. } => _ = self.after.world.trial().reads.names.insert(by),
            Blocked::Impossible(_) | Blocked::OutOfView(_) => {}
        }
        MoveEnd::Impossible
    }
}
