//! Carries each task into edited code.

use std::collections::BTreeMap;

use super::lua_edits::{LuaCode, LuaEdit, lua_edit, renamed_script};
use super::old_code::with_old_code;
use super::safety::is_safe;
use super::{Change, Excerpt, Occasion};
use crate::game::{Program, RoutineId};
use crate::world::World;
use crate::world::vm::interpreter::{Carried, Thread};
use crate::world::vm::tasks::{Origin, Task, Wait};

/// The excerpt's code, in which each Lua script that has been renamed has its new name.
fn old_program(excerpt: &Excerpt, lua: Option<&LuaCode>, new: &Program) -> Program {
    let mut old = excerpt.program();
    let gone = excerpt.scripts.iter().filter(|(name, _)| !new.scripts.contains_key(*name));
    for (name, script) in gone {
        if let Some(renamed) = lua.and_then(|lua| renamed_script(name, lua, new)) {
            old.scripts.remove(name);
            old.scripts.insert(renamed.clone(), script.clone());
        }
    }
    old
}

impl World {
    pub(super) fn carry_tasks(&mut self, old: &Excerpt, occasion: Occasion) -> Vec<Change> {
        let old_lua = old.lua.as_ref().map(|lua| LuaCode::new(&lua.files));
        let game = self.game.clone();
        let old_code = old_program(old, old_lua.as_ref(), &game.program);
        let (mut changes, mut lua_edits) = (Vec::new(), BTreeMap::new());
        for index in 0..self.activity.tasks.len() {
            if self.activity.tasks[index].has_ended
                || !self.carry_task(index, &old_code, occasion, &mut changes)
            {
                continue;
            }
            let task = &self.activity.tasks[index];
            if let Some(routine) = task.thread.routine().filter(|_| task.thread.has_started())
                && matches!(task.origin, Origin::Script { .. })
            {
                let edit = || lua_edit(old_lua.as_ref(), &game.program, routine);
                let edit = *lua_edits.entry(routine).or_insert_with(edit);
                changes.extend(self.follow_lua_edit(index, routine, edit, occasion));
            }
        }
        changes.dedup();
        changes
    }

    /// Says whether the task goes on.
    fn carry_task(
        &mut self,
        index: usize,
        old: &Program,
        occasion: Occasion,
        changes: &mut Vec<Change>,
    ) -> bool {
        let (game, task) = (self.game.clone(), &self.activity.tasks[index]);
        let is_choosing = task.wait == Some(Wait::Choice) && !task.offers.is_empty();
        let (mut thread, old_holds, mut its_changes) =
            (task.thread.clone(), task.thread.holds(old), Vec::new());
        let carried = thread.carry_over(old, self, index, is_choosing, &mut its_changes);

        let lacks_a_value = |it: &Change| matches!(it, Change::NewLocal { has_value: false, .. });
        let is_doubtful = || match carried {
            Carried::Gone => task.thread.is_in_old_code(old),
            _ => {
                its_changes.iter().any(lacks_a_value)
                    || !is_safe(&task.thread, old, &thread, &game.program)
            }
        };
        if occasion == Occasion::Load && is_doubtful() && self.keep_old_code(index, old, changes) {
            return true;
        }
        changes.append(&mut its_changes);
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

    /// Lets a task finish in a copy of its old code, and says whether it can.
    fn keep_old_code(&mut self, index: usize, old: &Program, changes: &mut Vec<Change>) -> bool {
        let task = &mut self.activity.tasks[index];
        let Some((program, thread)) = with_old_code(&task.thread, old, &self.game.program) else {
            return false;
        };
        if !task.thread.is_in_old_code(old) {
            let copy =
                thread.routines().filter_map(|id| program.routine(id)).find(|it| it.is_old_code());
            changes.extend(copy.map(|it| Change::OldCodeKept(it.unmarked_title().into())));
        }
        task.thread = thread;
        self.game = self.game.with_added_routines(program).into();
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
            return None;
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
