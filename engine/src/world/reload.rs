//! Goes on playing in a game that has been edited: in a live reload, and on loading a save from
//! another build.

mod change;
mod choices;
mod counterpart;
mod excerpt;
mod locals;
mod lua_edits;
mod old_code;
mod outline;
mod safety;
mod tasks;

pub use self::change::Change;
use self::choices::Rewording;
pub(super) use self::counterpart::counterpart;
pub(super) use self::excerpt::Excerpt;
pub(super) use self::locals::Site;
pub(super) use self::lua_edits::{LuaCode, changed_function};
pub(super) use self::outline::{Crossing, Outline};
use crate::game::{Game, Name};
use crate::world::sim::light::Surface;
use crate::world::sim::tween::Quantity;
use crate::world::vm::tasks::{Task, Wait};
use crate::world::{Story, World};

/// Why a world comes into an edited game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    /// The author wants to see the edit at work.
    LiveReload,
    /// The player wants nothing to happen twice.
    Load,
}

impl World {
    /// Makes all but Lua's own state fit this world's game, having come from the build of `old`.
    pub(super) fn migrate(&mut self, old: &Excerpt, occasion: Occasion) -> Vec<Change> {
        let game = self.game.clone();
        let choosers: Vec<_> =
            self.tasks().filter(|it| it.wait == Some(Wait::Choice)).map(|it| it.serial).collect();
        let (shown, program) = (self.story.room.clone(), &game.program);
        let mut changes = self.story.adapt_to(program);
        changes.extend(self.carry_tasks(old, occasion));

        changes.extend(self.follow_rewording(&Rewording::between(old, &game)));

        let is_actor = |name: &Name| program.things.get(name).is_some_and(|thing| thing.is_actor);
        self.activity.walks.retain(|actor, _| is_actor(actor));
        self.activity.tweens.retain(|tween| match &tween.quantity {
            Quantity::Position(thing)
            | Quantity::Elevation(thing)
            | Quantity::Tint(Surface::Thing(thing))
            | Quantity::Brightness(Surface::Thing(thing)) => program.things.contains_key(thing),
            _ => true,
        });
        self.activity.controls.pointer = program.screen().nearest(self.activity.controls.pointer);
        self.activity.controls.verb.take_if(|verb| !program.verbs.contains_key(verb));
        for (name, room) in &program.rooms {
            if old.boxes.get(name) != Some(&room.boxes) {
                self.reroute(name);
            }
        }
        self.adapt_sounds();
        self.renew_film(old.film.as_ref());
        if self.story.room != shown {
            self.end_room_tasks();
        }
        self.show_some_room();
        // A dialogue that has been edited makes its offers at once, even in a game that is paused.
        for index in 0..self.activity.tasks.len() {
            let task = &self.activity.tasks[index];
            if choosers.contains(&task.serial) && task.wait.is_none() && !task.has_ended {
                self.run_task(index, &mut crate::world::Unobserved);
            }
        }
        changes
    }

    fn follow_rewording(&mut self, rewording: &Rewording) -> Vec<Change> {
        let program = &self.game.program;
        let may_offer_old_ids = |task: &Task| {
            task.thread.is_in_old_code(program)
                || task.thread.routines().any(|it| program.is_lua(it))
        };
        if self.tasks().any(may_offer_old_ids) {
            let offered =
                self.activity.tasks.iter().flat_map(|it| &it.offers).flat_map(|it| &it.once);
            let seen = self.story.spent_choices.iter().chain(offered);
            rewording.record_in(&mut self.story.reworded_choices, seen);
        } else {
            self.story.reworded_choices.clear();
        }
        for offer in self.activity.tasks.iter_mut().flat_map(|task| &mut task.offers) {
            offer.once = offer.once.as_ref().map(|id| rewording.renew(id));
        }
        if let Some(recovery_point) = &mut self.recovery_point {
            rewording.apply_to(&mut recovery_point.progress.story);
        }
        rewording.apply_to(&mut self.story)
    }
}

impl Story {
    /// Makes a story alone fit `game`, having come from the build of `old`.
    pub(super) fn migrate(&mut self, old: &Excerpt, game: &Game) -> Vec<Change> {
        let mut changes = self.adapt_to(&game.program);
        changes.extend(Rewording::between(old, game).apply_to(self));
        changes
    }
}

/// For each line of a text, the number of the line that has taken its place.
pub fn moved_lines(old: &str, new: &str) -> Vec<u32> {
    let moved = |change: &similar::DiffOp| {
        let new = change.new_range();
        (0..change.old_range().len())
            .map(move |at| (new.start + at.min(new.len().saturating_sub(1))) as u32 + 1)
    };
    similar::TextDiff::from_lines(old, new).ops().iter().flat_map(moved).collect()
}
