//! Goes on playing in a game that has been edited.

pub(super) mod bridge;

use std::sync::Arc;

use super::World;
use super::interpreter::{Carried, Thread};
use super::tasks::{Origin, Wait};
use crate::game::{Game, Name};

impl World {
    /// Keeps the story and all that is under way, as far as `game` allows. Says what has become of
    /// each task that could not go on from its place.
    pub(crate) fn adopt(&mut self, game: &Arc<Game>) -> Vec<String> {
        let old = std::mem::replace(&mut self.game, game.clone());
        let choosers: Vec<_> =
            self.tasks().filter(|it| it.wait == Some(Wait::Choice)).map(|it| it.serial).collect();
        let (shown, program) = (self.story.room.clone(), &game.program);
        self.story.adapt_to(program);
        let mut news: Vec<_> =
            (0..self.live.tasks.len()).filter_map(|place| self.carry_task(place, &old)).collect();

        if program.lua.is_some() {
            news.extend(
                self.lua.reload(&old.program, program).err().map(|error| format!("{error:#}")),
            );
        }

        let is_actor = |name: &Name| program.things.get(name).is_some_and(|thing| thing.is_actor);
        self.live.walks.retain(|actor, _| is_actor(actor));
        self.live.controls.verb.take_if(|verb| !program.verbs.contains_key(verb));
        for (name, room) in &program.rooms {
            if old.program.rooms.get(name).is_none_or(|old| old.boxes != room.boxes) {
                self.reroute(name);
            }
        }
        self.renew_sounds(&old);
        self.renew_film(&old);
        if self.story.room != shown {
            self.end_room_tasks();
        }
        self.show_some_room();
        // A dialogue that has been edited makes its offers at once, even in a game that is paused.
        for place in 0..self.live.tasks.len() {
            let task = &self.live.tasks[place];
            if choosers.contains(&task.serial) && task.wait.is_none() && !task.has_ended {
                self.run_task(place, &mut super::Unobserved);
            }
        }
        news
    }

    fn carry_task(&mut self, place: usize, old: &Game) -> Option<String> {
        let task = self.live.tasks.get_mut(place).filter(|task| !task.has_ended)?;
        let title = &old.program.routine(task.thread.routine()?)?.title;
        let is_choosing = task.wait == Some(Wait::Choice) && !task.offers.is_empty();
        let (new, old_holds) = (&self.game.program, task.thread.holds(&old.program));
        let before = task.thread.routine().and_then(|it| old.program.lua_source_of(it));
        let mut carried = task.thread.carry_over(&old.program, new, is_choosing);
        // A coroutine cannot be moved into new code, and a loop would never come to it.
        if let (Origin::Script { arguments, .. }, Some(routine), 0) =
            (&task.origin, task.thread.routine(), task.holds)
            && carried != Carried::Gone
            && before.is_some_and(|before| new.lua_source_of(routine) != Some(before))
        {
            (task.thread, carried) = (Thread::new(new, routine, arguments.clone()), Carried::Anew);
        }
        if carried != Carried::InPlace {
            let wait = task.wait.take();
            self.live.speeches.retain(|speech| wait != Some(Wait::Speech(speech.serial)));
            task.offers.clear();
        }
        if carried == Carried::Gone {
            task.has_ended = true;
            return Some(format!("`{title}` has gone, and its task ends"));
        }
        task.holds = task.holds.saturating_sub(old_holds) + task.thread.holds(new);
        (carried == Carried::FromTop).then(|| format!("`{title}` has new locals, and starts again"))
    }

    /// A sound whose file has changed is a new one to the host, which takes it up at its place.
    fn renew_sounds(&mut self, old: &Game) {
        let mut sounds = std::mem::take(&mut self.live.sounds);
        sounds.retain(|playing| self.game.program.sounds.contains_key(&playing.sound));
        for playing in &mut sounds {
            if old.file_of_sound(&playing.sound) != self.game.file_of_sound(&playing.sound) {
                playing.serial = self.live.next_serial();
            }
        }
        self.live.sounds = sounds;
    }
}

/// For each line of a text, the number of the line that has taken its place.
pub(crate) fn moved_lines(old: &str, new: &str) -> Vec<u32> {
    let moved = |change: &similar::DiffOp| {
        let new = change.new_range();
        (0..change.old_range().len())
            .map(move |at| (new.start + at.min(new.len().saturating_sub(1))) as u32 + 1)
    };
    similar::TextDiff::from_lines(old, new).ops().iter().flat_map(moved).collect()
}
