//! Saves, in two layers.
//!
//! A save is an [`Envelope`] of three parts, each packed JSON: a heading, the story by name, and all
//! that is under way. The last is used only with the very same build, as is a fourth part in a game
//! with Lua: the runtime's snapshot.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::tasks::{Origin, Wait};
use super::{Live, Story, World, lua};
use crate::envelope::{Envelope, pack, pack_quickly, unpack};
use crate::game::program::Event;
use crate::game::{Game, Name, TICKS_PER_SECOND, Value};

const ENVELOPE: Envelope = Envelope { kind: "save", version: 1 };
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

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
    pack(&serde_json::to_vec(value)?)
}

fn read_part<T: DeserializeOwned>(part: &[u8]) -> Result<T> {
    Ok(serde_json::from_slice(&unpack(part, &mut { MAX_UNPACKED_BYTES })?)?)
}

impl<'a> Save<'a> {
    pub(crate) fn recognises(file: &[u8]) -> bool {
        ENVELOPE.is_on(file)
    }

    fn exact(&self, game: &Game) -> Result<((Story, Live), lua::State)> {
        let snapshot = game
            .program
            .lua
            .as_ref()
            .map(|_| unpack(self.lua.unwrap_or_default(), &mut { MAX_UNPACKED_BYTES }));
        let lua = snapshot.map(|snapshot| lua::State::from_snapshot(snapshot?)).transpose()?;
        Ok((read_part(self.exact_layer)?, lua.unwrap_or_default()))
    }

    pub(crate) fn read(file: &'a [u8]) -> Result<Self> {
        let parts = ENVELOPE.open(file)?;
        let &[heading, story_layer, exact_layer] =
            parts.first_chunk().context("this save lacks a layer")?;
        Ok(Self {
            heading: read_part(heading)?,
            story_layer,
            exact_layer,
            lua: parts.get(3).copied(),
        })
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
        let progress: Option<Progress> = read_part(save.story_layer)?;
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
