//! Carries each task into edited code.

use std::collections::BTreeMap;

use super::{Change, Excerpt, Occasion};
use crate::game::lua::structure::starts_with_loop;
use crate::game::lua::tokens::tokens;
use crate::game::{Program, RoutineId};
use crate::world::World;
use crate::world::vm::interpreter::{Carried, Thread};
use crate::world::vm::tasks::{Origin, Task, Wait};

/// What an edit has done to the function of a Lua script.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LuaEdit {
    Unchanged,
    /// It does nothing before its loop, so starting it again repeats no more than one round.
    ChangedLoop,
    Changed,
}

fn lua_edit(old: &Excerpt, new: &Program, routine: RoutineId) -> LuaEdit {
    let Some((function, old)) = new.lua_function(routine).zip(old.lua.as_ref()) else {
        return LuaEdit::Unchanged;
    };
    let is_in = |text: &String| {
        let code: Vec<_> = tokens(text).map(|(_, token)| token).collect();
        code.windows(function.len()).any(|stretch| stretch == function)
    };
    let its_own = new.routine(routine).and_then(|stub| old.files.get(&stub.file));
    if its_own.into_iter().chain(old.files.values()).any(is_in) {
        LuaEdit::Unchanged
    } else if starts_with_loop(&function) {
        LuaEdit::ChangedLoop
    } else {
        LuaEdit::Changed
    }
}

impl World {
    pub(super) fn carry_tasks(&mut self, old: &Excerpt, occasion: Occasion) -> Vec<Change> {
        let (old_code, game) = (old.program(), self.game.clone());
        let (mut changes, mut lua_edits) = (Vec::new(), BTreeMap::new());
        for index in 0..self.activity.tasks.len() {
            if self.activity.tasks[index].has_ended
                || !self.carry_task(index, &old_code, &mut changes)
            {
                continue;
            }
            let task = &self.activity.tasks[index];
            if let Some(routine) = task.thread.routine().filter(|_| task.thread.has_started())
                && matches!(task.origin, Origin::Script { .. })
            {
                let edit = || lua_edit(old, &game.program, routine);
                let edit = *lua_edits.entry(routine).or_insert_with(edit);
                changes.extend(self.follow_lua_edit(index, routine, edit, occasion));
            }
        }
        changes.dedup();
        changes
    }

    /// Says whether the task goes on.
    fn carry_task(&mut self, index: usize, old: &Program, changes: &mut Vec<Change>) -> bool {
        let (game, task) = (self.game.clone(), &self.activity.tasks[index]);
        let is_choosing = task.wait == Some(Wait::Choice) && !task.offers.is_empty();
        let (mut thread, old_holds) = (task.thread.clone(), task.thread.holds(old));
        let carried = thread.carry_over(old, self, index, is_choosing, changes);
        if carried != Carried::InPlace {
            self.drop_wait(index);
        }
        let task = &mut self.activity.tasks[index];
        if carried == Carried::Gone {
            task.has_ended = true;
            return false;
        }
        task.holds = task.holds.saturating_sub(old_holds) + thread.holds(&game.program);
        task.thread = thread;
        task.follow_its_script(&game.program);
        true
    }

    fn drop_wait(&mut self, index: usize) {
        let task = &mut self.activity.tasks[index];
        let wait = task.wait.take();
        task.offers.clear();
        self.activity.speeches.retain(|speech| wait != Some(Wait::Speech(speech.serial)));
    }

    /// A coroutine cannot be moved into new code, and a loop would never come to that by itself.
    fn follow_lua_edit(
        &mut self,
        index: usize,
        routine: RoutineId,
        edit: LuaEdit,
        occasion: Occasion,
    ) -> Option<Change> {
        let (game, task) = (self.game.clone(), &mut self.activity.tasks[index]);
        let Origin::Script { arguments, .. } = &task.origin else { return None };
        let title =
            game.program.routine(routine).filter(|_| edit != LuaEdit::Unchanged)?.title.clone();
        if task.holds > 0 || occasion == Occasion::Load && edit == LuaEdit::Changed {
            return Some(Change::OldCodeKept(title));
        }
        task.thread = Thread::new(&game.program, routine, arguments.clone());
        // For a player, the next round comes no sooner than it would have.
        if occasion == Occasion::LiveReload {
            self.drop_wait(index);
        }
        Some(Change::TaskRestarted(title))
    }
}

impl Task {
    /// Takes the new name of a script that has been renamed.
    fn follow_its_script(&mut self, program: &Program) {
        let is_ours = |routine| self.thread.routine() == Some(routine);
        if let Origin::Script { name, .. } = &mut self.origin
            && !program.scripts.contains_key(name)
            && let Some((new_name, _)) = program.scripts.iter().find(|(_, it)| is_ours(it.routine))
        {
            name.clone_from(new_name);
        }
    }
}
