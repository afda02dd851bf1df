//! Notices where a move has depended on something that the search does not follow.
//!
//! Following every actor to the pixel would multiply the states, so an actor is *placed* only once it
//! is seen to matter, and the search then begins again. So it is with a task that keeps a thing busy.

use super::model::Role;
use super::moves::Move;
use super::progress::Stop;
use super::runner::{Manner, MoveEnd, MoveRun};
use super::search::Search;
use super::snapshot::Snapshot;
use rheum_engine::game::{Name, Rect};
use rheum_engine::world::World;
use rheum_engine::world::tools::{Aspect, Fact, TaskState};

fn holds(outer: Rect, inner: Rect) -> bool {
    inner.within(outer) == inner
}

/// Whether an actor is at the same point of the same room in two worlds, and has the same shape.
fn stands_alike(actor: &Name, a: &World, b: &World) -> bool {
    let facts = [Aspect::Room, Aspect::Position].map(|it| Fact::Of(actor.clone(), it));
    facts.iter().all(|it| a.read(it) == b.read(it))
}

impl<'a> Search<'a> {
    /// The actors whom scripts may move, and who are not followed to the pixel.
    pub(super) fn movers(&self) -> Vec<&'a Name> {
        let model = self.model;
        let may_move =
            |it: &&Name| model.dependencies.may_move(model.game, it) && !model.follows_pixel(it);
        let is_only_player = |it: &Name| model.dependencies.players.iter().eq([it]);
        model.game.program.actors.iter().filter(may_move).filter(|it| !is_only_player(it)).collect()
    }

    pub(super) fn examine(
        &mut self,
        player_move: &Move,
        before: &Snapshot,
        run: &MoveRun,
    ) -> Result<(), Stop> {
        let (model, world) = (self.model, &run.after.world);
        if world.story().is_over {
            return Ok(());
        }
        let mut doubt = |line, what: &str| _ = self.doubts.insert(model.doubt(line, what));
        if let Some(thing) = &run.late_mover {
            doubt(
                run.last_line,
                &format!(
                    "`{thing}` is still moving when the player's turn comes, and its place matters"
                ),
            );
        }
        if run.end == MoveEnd::Left
            && world.saved_slots().len() > 1
            && model.cone.facts.contains(&Fact::Saves)
        {
            doubt(run.last_line, "a save may be loaded that knew of fewer saves than there are");
        }
        if let Some(&listener) = model.cone.mouse_listeners.first().filter(|_| world.can_scroll()) {
            let line = model.game.program.routine(listener).map(|it| (listener, it.line_at(0)));
            doubt(
                line,
                "clicks are tried only in the part of a scrolling room that is first in view",
            );
        }
        self.doubts.extend(world.held_view().and(model.dependencies.camera_doubt()).cloned());
        let actor = match &run.end {
            MoveEnd::BlockedBy(actor) => Some(actor.clone()),
            MoveEnd::Done => self.actor_to_place(player_move, before, run),
            _ => None,
        };
        if actor.is_none() && !run.trial.has_switched_box {
            return Ok(());
        }
        let mut finer = model.precision.clone();
        finer.placed.extend(actor.clone());
        let players = model.dependencies.players.iter().filter(|it| finer.placed.contains(*it));
        for (room, _) in players.filter_map(|it| world.place_of(it)) {
            finer.closed.extend(world.closed_boxes(room).map(|index| (room.clone(), index)));
        }
        if actor.is_none() && finer == model.precision { Ok(()) } else { Err(Stop::Refine(finer)) }
    }

    /// Stops the search if the idlers of a world have kept a thing busy all through `idle`, and a
    /// script may wait for that thing.
    pub(super) fn examine_idlers(&self, world: &World, idle: &MoveRun) -> Result<(), Stop> {
        let (model, Some(thing)) = (self.model, idle.always_busy.first()) else { return Ok(()) };
        let idlers = model.tasks_in(world, Role::Idler);
        let uses =
            |it: &&TaskState| it.calls.iter().any(|call| model.dependencies.uses(call.0, thing));
        let is_known = idlers.iter().any(|it| uses(&it));
        let mut finer = model.precision.clone();
        finer
            .occupying
            .extend(idlers.iter().filter(|it| !is_known || uses(it)).map(|it| it.calls[0].0));
        if finer == model.precision { Ok(()) } else { Err(Stop::Refine(finer)) }
    }

    fn actor_to_place(
        &mut self,
        player_move: &Move,
        before: &Snapshot,
        run: &MoveRun,
    ) -> Option<Name> {
        let (model, earlier, world) = (self.model, &before.world, &run.after.world);
        let is_free = |it: &&Name| !model.follows_pixel(it);
        let actors = model.game.program.actors.iter().filter(is_free);
        let player = earlier.story().player.as_ref();
        if run.trial.has_switched_box {
            let has_walked =
                |it: &&Name| Some(*it) == player && self.fixes_place(player_move, earlier);
            let cut_off = actors
                .clone()
                .filter(|it| !has_walked(it))
                .find(|it| world.has_split_floor_of(it, earlier));
            if cut_off.is_some() {
                return cut_off.cloned();
            }
        }
        // One whom the player has left may have been left anywhere.
        let left = player
            .filter(|it| world.story().player.as_ref() != Some(it) && !world.is_follower(it))
            .filter(is_free);
        if let Some((area, (room, _))) =
            left.and_then(|it| world.click_area_of(it).zip(world.place_of(it)))
        {
            let could_hide =
                |it: &Rect| it.size().x <= area.size().x && it.size().y <= area.size().y;
            if self.encoder.footprints.areas_in(room).iter().any(could_hide) {
                return left.cloned();
            }
        }

        let has_new_idlers =
            model.tasks_in(world, Role::Idler).iter().any(|it| !earlier.has_task(it.serial));
        let mut movers = self.movers();
        movers.retain(|&it| world.story().player.as_ref() != Some(it));
        let is_busy = has_new_idlers || world.things_in_motion().any(|it| movers.contains(&it));
        let has_moved = |it: &Name| !stands_alike(it, world, earlier);
        if movers.is_empty()
            || !is_busy && !movers.iter().any(|it| has_moved(it) && self.is_in_the_way(it, world))
        {
            return None;
        }
        // An actor who wanders about is in nobody's way for good.
        let idle = |search: &mut Self, from: &Snapshot| {
            search
                .play(&Move::Idle, from, Manner::Trial { ways: Vec::new(), may_hurry: true })
                .after
        };
        let later = idle(self, &run.after);
        movers.retain(|it| {
            !stands_alike(it, &later.world, earlier) && self.is_in_the_way(it, &later.world)
        });
        let last = (!movers.is_empty()).then(|| idle(self, &later))?;
        movers.into_iter().find(|it| stands_alike(it, &last.world, &later.world)).cloned()
    }

    /// Whether a move takes the player to a point that does not depend on where they were.
    fn fixes_place(&self, player_move: &Move, world: &World) -> bool {
        let (Move::Sentence(sentence), program) = (player_move, &self.model.game.program) else {
            return false;
        };
        let target = sentence.second.as_ref().unwrap_or(&sentence.first);
        world.place_of(target).is_some()
            && program
                .things
                .get(target)
                .is_some_and(|it| !it.is_used_from_afar && (!it.is_actor || it.stand_at.is_some()))
            && program.verbs.get(&sentence.verb).is_some_and(|it| !it.is_used_from_afar)
    }

    /// Whether an actor stands where they could hide all of a thing, or it all of them.
    fn is_in_the_way(&self, actor: &Name, world: &World) -> bool {
        let Some((area, (room, _))) = world.click_area_of(actor).zip(world.place_of(actor)) else {
            return false;
        };
        let others = self.encoder.footprints.areas_in(room);
        !world.is_follower(actor) && others.into_iter().any(|it| holds(area, it) || holds(it, area))
    }
}
