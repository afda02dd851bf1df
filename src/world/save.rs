//! Saves, in two layers.
//!
//! A save is an [`Envelope`] of three parts, each packed JSON: a heading, the story by name, and all
//! that is under way. The last is used only with the very same build, as is a fourth part in a game
//! with Lua: the runtime's snapshot.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::film::Screening;
use super::tasks::{MAX_TASKS, Origin, Wait};
use super::walking::Walk;
use super::{Live, Story, World, lua};
use crate::envelope::{Allowance, Envelope, pack, pack_quickly, to_json, unpack_json};
use crate::game::program::Event;
use crate::game::{Game, Name, TICKS_PER_SECOND, Value};

const ENVELOPE: Envelope = Envelope { kind: "save", version: 1 };
const MAX_SNAPSHOT_MEGABYTES: u64 = 256;
/// Of ticks, which is over 500 years, and of serials: far enough from the end that no sum overflows.
pub(super) const MAX_COUNT: u64 = 1 << 40;

/// A handler that has slept this long is no longer thought half done, for it may never end.
const MOST_IDLE_TICKS: i32 = 3 * TICKS_PER_SECOND;

/// The story layer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Progress {
    story: Story,
    /// The tasks that can be started again from their tops.
    running: Vec<Origin>,
}

/// What a list of saves shows, and what says which layer can be used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Heading {
    title: String,
    build: String,
    pub room: Option<Name>,
    pub ticks_played: u64,
}

pub(crate) struct Save<'a> {
    pub heading: Heading,
    story_layer: &'a [u8],
    exact_layer: &'a [u8],
    lua: Option<&'a [u8]>,
}

fn write_part(value: &impl Serialize) -> Result<Vec<u8>> {
    pack(&to_json(value).context("the game's state is too large to save")?)
}

impl Live {
    /// Whether play could have led to it.
    fn is_sound(&self) -> bool {
        self.tick.max(self.last_serial.0) <= MAX_COUNT
            && (0..=i32::MAX / 2).contains(&self.answering_idle_ticks)
            && self.tasks.len() <= MAX_TASKS
            && self.tasks.iter().all(|task| task.holds <= u32::MAX / 2)
            && self.walks.values().all(Walk::is_sound)
            && self.speeches.iter().all(|it| it.since_tick <= it.until_tick.min(self.tick))
            && self.sounds.iter().all(|it| it.ticks_in_at(self.tick) <= MAX_COUNT)
            && self.screening.as_ref().is_none_or(Screening::is_sound)
    }
}

impl<'a> Save<'a> {
    pub(crate) fn recognises(file: &[u8]) -> bool {
        ENVELOPE.is_on(file)
    }

    fn exact(&self, game: &Game) -> Result<((Story, Live), lua::State)> {
        let snapshot =
            game.program.lua.as_ref().map(|_| {
                Allowance::of(MAX_SNAPSHOT_MEGABYTES).unpack(self.lua.unwrap_or_default())
            });
        let lua = snapshot.map(|snapshot| lua::State::from_snapshot(snapshot?)).transpose()?;
        let (story, live): (Story, Live) = unpack_json(self.exact_layer)?;
        ensure!(live.is_sound(), "what is under way is damaged");
        Ok(((story, live), lua.unwrap_or_default()))
    }

    pub(crate) fn read(file: &'a [u8]) -> Result<Self> {
        let parts = ENVELOPE.open(file)?;
        let &[heading, story_layer, exact_layer] =
            parts.first_chunk().context("this save lacks a layer")?;
        let heading: Heading = unpack_json(heading)?;
        ensure!(heading.ticks_played <= MAX_COUNT, "this save's time of play is damaged");
        Ok(Self { heading, story_layer, exact_layer, lua: parts.get(3).copied() })
    }
}

impl World {
    /// Whether the player has control, and their last sentence has been answered in full.
    pub(super) fn is_settled(&self) -> bool {
        let has_begun = self.live.tick > 0 || self.checkpoint.is_some();
        has_begun
            && !self.is_control_held()
            && self.tasks().all(|task| Some(task.serial) != self.live.answering)
    }

    /// Counts time against a handler that sleeps while the player has control.
    pub(super) fn count_idle_ticks(&mut self, ticks: i32) {
        let answer = self.tasks().find(|task| Some(task.serial) == self.live.answering);
        if self.has_control()
            && answer.is_some_and(|it| {
                matches!(it.wait, Some(Wait::Tick(_) | Wait::Named(_) | Wait::Task(_)))
            })
        {
            self.live.answering_idle_ticks += ticks;
            self.live.answering.take_if(|_| self.live.answering_idle_ticks > MOST_IDLE_TICKS);
        }
    }

    pub(super) fn keep_checkpoint(&mut self) {
        self.count_idle_ticks(1);
        if self.is_settled() && self.witness.is_none() {
            self.checkpoint = Some(self.progress());
        }
    }

    pub(super) fn progress(&self) -> Progress {
        let running = self
            .tasks()
            .map(|task| &task.origin)
            .filter(|it| matches!(it, Origin::Script { .. } | Origin::Entry));
        Progress { story: self.story.clone(), running: running.cloned().collect() }
    }

    pub(crate) fn save(&self) -> Result<Vec<u8>> {
        let (title, build) = (self.game.program.title.clone(), self.game.build.clone());
        let heading =
            Heading { title, build, room: self.story.room.clone(), ticks_played: self.live.tick };
        let progress =
            if self.is_settled() { Some(self.progress()) } else { self.checkpoint.clone() };
        let mut parts = vec![
            write_part(&heading)?,
            write_part(&progress)?,
            write_part(&(&self.story, &self.live))?,
        ];
        if self.game.program.lua.is_some() {
            parts.push(pack_quickly(&self.lua.snapshot()?)?);
        }
        Ok(ENVELOPE.seal(&parts))
    }

    /// Takes up a save exactly if it is from this build, and otherwise from its story.
    pub(crate) fn load(game: Arc<Game>, save: &Save) -> Result<Self> {
        let Heading { title, build, ticks_played, .. } = &save.heading;
        let progress: Option<Progress> = unpack_json(save.story_layer)?;
        // A later rheum may keep its tasks or its Lua differently, and then the story still serves.
        if let Some(Ok(((story, live), lua))) = (*build == game.build).then(|| save.exact(&game)) {
            return Ok(Self { live, lua, checkpoint: progress, ..Self::with_story(story, game) });
        }
        let knows_the_room =
            save.heading.room.as_ref().is_some_and(|room| game.program.rooms.contains_key(room));
        ensure!(
            *title == game.program.title || knows_the_room,
            "this save is from another game, {title:?}"
        );
        Ok(match progress {
            Some(progress) => Self::resume(&game, progress, *ticks_played),
            None => Self::new(game),
        })
    }

    fn resume(
        game: &Arc<Game>,
        Progress { mut story, running }: Progress,
        ticks_played: u64,
    ) -> Self {
        story.adapt_to(&game.program);
        let mut world = Self::with_story(story, game.clone());
        world.live.tick = ticks_played;
        world.set_music(world.story.music.clone());
        if world.story.room.is_none() {
            world.show_some_room();
        } else if running.contains(&Origin::Entry) {
            world.announce(Event::Enter, &[Value::Nothing]);
        }
        for origin in running {
            let Origin::Script { name, arguments } = origin else { continue };
            let script = game
                .program
                .scripts
                .get(&name)
                .filter(|it| usize::from(it.parameters) == arguments.len());
            if script.is_some_and(|script| script.room.is_none() || script.room == world.story.room)
            {
                world.start_script(&name, arguments);
            }
        }
        world.announce(Event::Load, &[]);
        world.move_camera();
        world.checkpoint = Some(world.progress());
        world
    }
}
