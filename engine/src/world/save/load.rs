//! Loads a save, in the build that made it or in an edited one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;

use super::recovery::{Progress, Recovery};
use super::{Save, read_part, stored};
use crate::game::program::{Event, Routine};
use crate::game::{Game, Name, Value};
use crate::world::reload::{Excerpt, LuaCode, Occasion, Outline, changed_function};
use crate::world::vm::tasks::{Origin, Task};
use crate::world::{Activity, Change, Serial, Story, World, vm::lua};

/// The result of loading a save.
pub struct Loaded {
    /// The world, ready for its next tick.
    pub world: World,
    /// What could not be kept as it was.
    pub changes: Vec<Change>,
}

/// What a save of any version holds.
pub(super) struct Contents {
    pub(super) story: Story,
    pub(super) activity: Activity,
    pub(super) excerpt: Excerpt,
    pub(super) is_same_build: bool,
    /// Lua's state, or why it cannot be restored. `None` for a game that had no Lua.
    pub(super) snapshot: Option<Result<lua::State>>,
    pub(super) recovery: Recovery,
    /// The tasks whose place in their code is not known.
    pub(super) unplaced: Vec<Serial>,
    pub(super) changes: Vec<Change>,
}

impl Save<'_> {
    fn contents(&self, game: &Arc<Game>) -> Result<Contents> {
        if self.version == 1 {
            return self.contents_of_version_1(game);
        }
        self.header.ensure_belongs_to(&game.program)?;
        let (story, activity) = self.state(1)?;
        let excerpt: Excerpt = read_part::<stored::Excerpt, _>(self.parts.get(2))?;
        let has_lua = excerpt.lua.is_some();
        self.ensure_parts(if has_lua { 5 } else { 3 })?;
        let recovery = has_lua.then(|| read_part::<stored::Recovery, _>(self.parts.get(3)));
        Ok(Contents {
            story,
            activity,
            excerpt,
            is_same_build: self.header.build == game.build,
            snapshot: has_lua.then(|| self.snapshot(4)),
            recovery: recovery.transpose()?.unwrap_or_default(),
            unplaced: Vec::new(),
            changes: Vec::new(),
        })
    }
}

/// Moves out of `now` the entries that `earlier` has too.
fn take_unchanged<T: PartialEq>(
    now: &mut BTreeMap<Name, T>,
    earlier: &BTreeMap<Name, T>,
) -> Vec<(Name, T)> {
    let (unchanged, changed): (Vec<_>, Vec<_>) =
        std::mem::take(now).into_iter().partition(|(name, value)| earlier.get(name) == Some(value));
    now.extend(changed);
    unchanged
}

impl World {
    /// Resumes a save. If it is from another build of the game, it is migrated to `game`, and
    /// whatever could not be kept is reported. A save of another game is refused.
    pub fn load(game: Arc<Game>, save: &Save) -> Result<Loaded> {
        let mut loaded = Self::resume(game, save)?;
        loaded.world.checkpoint = save.checkpoint()?;
        Ok(loaded)
    }

    fn resume(game: Arc<Game>, save: &Save) -> Result<Loaded> {
        let Contents {
            story,
            activity,
            excerpt,
            is_same_build,
            snapshot,
            recovery,
            mut unplaced,
            mut changes,
        } = save.contents(&game)?;
        let recovery_point = recovery.to_recovery_point().filter(|_| game.program.lua.is_some());
        let mut world = Self { activity, recovery_point, ..Self::with_story(story, game) };

        let outcome = snapshot.map(|snapshot| world.restore_lua(snapshot?, &excerpt));
        let is_lua_lost = matches!(outcome, Some(Err(_)));
        let mut lua_calls = Vec::new();
        match outcome {
            Some(Ok(reloaded)) => {
                changes.extend(reloaded.lost.into_iter().map(Change::LuaVariableGone));
                lua_calls = reloaded.calls;
            }
            Some(Err(error)) => {
                changes.push(Change::LuaLost(format!("{error:#}")));
                world.renew_lua(&excerpt, recovery.fields.as_ref());
                let old = excerpt.program();
                let runs_lua = |routine| Outline::of(&old, routine).is_some_and(|it| it.is_lua());
                let in_lua = world.tasks().filter(|task| task.thread.routines().any(runs_lua));
                unplaced.extend(in_lua.map(|task| task.serial));
            }
            None => {}
        }
        if is_same_build && !is_lua_lost {
            // The old code that a task is finishing is in the save, and not in the game.
            let is_old_code = |id| excerpt.routines.get(&id).is_some_and(Routine::is_old_code);
            if world.tasks().flat_map(|task| task.thread.routines()).any(is_old_code) {
                changes.extend(world.migrate(&excerpt, Occasion::Load));
            }
            return Ok(Loaded { world, changes });
        }

        let is_unplaced = |task: &Task| unplaced.contains(&task.serial);
        if world.tasks().any(|task| is_unplaced(task) && world.is_in_scene(task)) {
            return Ok(world.go_back(recovery, &excerpt, changes));
        }
        let lost: Vec<_> =
            world.tasks().filter(|it| is_unplaced(it)).map(|it| it.origin.clone()).collect();
        world.activity.tasks.retain(|task| !is_unplaced(task));
        changes.extend(world.migrate(&excerpt, Occasion::Load));
        changes.extend(world.old_lua_code(&lua_calls, &excerpt));
        changes.extend(world.restart(lost));
        world.announce(Event::Load, &[]);
        Ok(Loaded { world, changes })
    }

    /// A tool for tests, and no part of play: loads a save of this very build through the migration
    /// that follows an edit, which must change nothing.
    pub fn load_as_if_edited(game: Arc<Game>, save: &Save) -> Result<Loaded> {
        let excerpt = save.contents(&game)?.excerpt;
        let Loaded { mut world, mut changes } = Self::load(game, save)?;
        let lost = world.lua.reload_unedited(&world.game.program)?.lost;
        changes.extend(lost.into_iter().map(Change::LuaVariableGone));
        changes.extend(world.migrate(&excerpt, Occasion::Load));
        Ok(Loaded { world, changes })
    }

    /// A tool for tests, and no part of play: saves and loads a world whose story was `earlier` when
    /// that was last done. The variables and things that have not changed since are known to come
    /// through, and are left out of the file, which keeps it small in a large game.
    pub fn reloaded_since(&self, earlier: &Story) -> Result<Loaded> {
        // A task in old code is carried over on loading, which needs the whole story.
        if self.tasks().any(|task| task.thread.is_in_old_code(&self.game.program)) {
            return Self::load(self.game.clone(), &Save::read(&self.save()?)?);
        }
        let mut recent = self.clone();
        let Story { variables, things, .. } = &mut recent.story;
        let variables_kept = take_unchanged(variables, &earlier.variables);
        let things_kept = take_unchanged(things, &earlier.things);
        let mut loaded = Self::load(self.game.clone(), &Save::read(&recent.save()?)?)?;
        let Story { variables, things, .. } = &mut loaded.world.story;
        *variables = variables_kept.into_iter().chain(std::mem::take(variables)).collect();
        *things = things_kept.into_iter().chain(std::mem::take(things)).collect();
        Ok(loaded)
    }

    /// Installs a saved Lua state, brought up to date with any edit.
    fn restore_lua(&mut self, mut state: lua::State, old: &Excerpt) -> Result<lua::Reloaded> {
        let reloaded = state.follow_edit(old.lua.as_ref(), &self.game.program)?;
        self.lua = state;
        Ok(reloaded)
    }

    /// Tells of each edited Lua function that a task is still in.
    fn old_lua_code(&self, calls: &[(u64, lua::Place)], old: &Excerpt) -> Vec<Change> {
        let goes_on =
            |serial| self.tasks().any(|it| it.serial.0 == serial && it.thread.has_started());
        let mut places: Vec<_> = calls.iter().filter(|it| goes_on(it.0)).map(|it| &it.1).collect();
        places.sort_by_key(|place| (&place.file, place.line));
        places.dedup_by_key(|place| (&place.file, place.line));
        let new = self.game.program.lua.as_ref().map(|lua| LuaCode::new(&lua.files));
        let changed = |place| changed_function(place, old.lua.as_ref()?, new.as_ref()?);
        let titles: BTreeSet<_> = places.into_iter().filter_map(changed).collect();
        titles.into_iter().map(Change::OldCodeKept).collect()
    }

    /// Runs the game's Lua afresh, with saved fields. They go into the files that they were saved
    /// with, if those still run, so that the fields which an edit has added get their first values.
    fn renew_lua(&mut self, old: &Excerpt, fields: Option<&lua::Fields>) {
        let program = &self.game.program;
        let with_fields = |game: &lua::LuaGame| {
            let mut state = lua::State::with_fields(game, program, fields?).ok()?;
            state.follow_edit(Some(game), program).ok().map(|_| state)
        };
        let new = lua::LuaGame::of(program);
        let renewed = old.lua.iter().chain(&new).find_map(with_fields);
        self.lua = renewed.unwrap_or_else(|| lua::State::of(program));
    }

    /// Whether the player is waiting for a task to be done.
    fn is_in_scene(&self, task: &Task) -> bool {
        task.holds > 0 || Some(task.serial) == self.activity.answering
    }

    /// Leaves a scene that cannot be finished for the recovery point before it.
    fn go_back(self, recovery: Recovery, old: &Excerpt, mut changes: Vec<Change>) -> Loaded {
        let Some(Progress { mut story, running }) = recovery.point else {
            changes.push(Change::BegunAgain);
            return Loaded { world: Self::new(self.game), changes };
        };
        changes.push(Change::WentBack);
        changes.extend(story.migrate(old, &self.game));
        let mut world = Self::with_story(story, self.game.clone());
        world.activity.tick = self.activity.tick;
        world.renew_lua(old, recovery.point_fields.as_ref());
        world.resume_music();
        let is_dropped = |task: &&Task| !task.origin.can_restart() && !self.is_in_scene(task);
        let dropped = self.tasks().filter(is_dropped).map(|task| task.origin.clone());
        let is_room_kept = world.story.room.is_some();
        let running = running.into_iter().filter(|it| is_room_kept || *it != Origin::Entry);
        world.show_some_room();
        changes.extend(world.restart(running.chain(dropped).collect()));
        world.announce(Event::Load, &[]);
        world.move_camera();
        world.take_recovery_point();
        Loaded { world, changes }
    }

    /// Starts again from their tops the tasks that can be, and says what has become of each.
    fn restart(&mut self, origins: Vec<Origin>) -> Vec<Change> {
        let (game, mut changes) = (self.game.clone(), Vec::new());
        if origins.contains(&Origin::Entry) {
            self.end_tasks(|task| task.origin == Origin::Entry);
            self.announce(Event::Enter, &[Value::Nothing]);
            changes.push(Change::TaskRestarted("enter".into()));
        }
        for origin in origins {
            changes.push(match origin {
                Origin::Script { name, arguments } => {
                    let can_run = game.program.scripts.get(&name).is_some_and(|script| {
                        usize::from(script.parameters) == arguments.len()
                            && (script.room.is_none() || script.room == self.story.room)
                    });
                    match can_run.then(|| self.start_script(&name, arguments)).flatten() {
                        Some(_) => Change::TaskRestarted(name.to_string()),
                        None => Change::TaskGone(name.to_string()),
                    }
                }
                Origin::Sentence(values) => {
                    let word = |index: usize| values.get(index).and_then(Value::as_name);
                    let words: Vec<_> =
                        [2, 0, 1].into_iter().filter_map(word).map(Name::as_str).collect();
                    Change::TaskLost(format!("the answer to `{}`", words.join(" ")))
                }
                Origin::Event | Origin::Console => Change::TaskLost("a task with no name".into()),
                Origin::Entry => continue,
            });
        }
        changes
    }
}
