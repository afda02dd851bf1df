//! Saves.
//!
//! A save is a [`Container`] whose parts are packed JSON: a [`SaveHeader`], the story with all that
//! is under way, and an [`Excerpt`] of its build, by which it can be carried into an edited game. A
//! game with Lua adds a [`Recovery`] and the runtime's snapshot. Last comes any checkpoint, which is
//! a whole save.

mod load;
mod recovery;
pub(crate) mod requests;
pub(super) mod stored;
mod version_1;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::load::Loaded;
use self::recovery::Recovery;
pub(super) use self::recovery::RecoveryPoint;
use crate::container::{Container, Opened, UnpackBudget, pack, pack_quickly, to_json, unpack_json};
use crate::game::{Name, Program};
use crate::stored::StoredForm;
use crate::world::reload::Excerpt;
use crate::world::sim::film::FilmPlayback;
use crate::world::sim::walking::Walk;
use crate::world::vm::tasks::MAX_TASKS;
use crate::world::{Activity, Story, World, vm::lua};

const CONTAINER: Container = Container { kind: "save", version: 4 };
const MAX_SNAPSHOT_MEGABYTES: u64 = 256;
/// The highest tick or serial that a save may have. It is over 500 years of ticks, and low enough
/// that no sum overflows.
pub(super) const MAX_COUNT: u64 = 1 << 40;

/// What a list of saves shows, and which game and build a save is from.
#[derive(Clone, Debug)]
pub(crate) struct SaveHeader {
    title: String,
    /// The game's id, or `None` if it declared none.
    id: Option<String>,
    build: String,
    pub(crate) room: Option<Name>,
    pub(crate) ticks_played: u64,
    has_checkpoint: bool,
}

/// A save file whose header has been read.
pub struct Save<'a> {
    pub(crate) header: SaveHeader,
    version: u32,
    parts: Vec<&'a [u8]>,
}

fn write_part<S: StoredForm<T> + Serialize, T>(value: &T) -> Result<Vec<u8>> {
    pack(&to_json(&S::store(value)).context("the game's state is too large to save")?)
}

fn read_part<S: StoredForm<T> + DeserializeOwned, T>(part: Option<&&[u8]>) -> Result<T> {
    let stored = unpack_json::<S>(part.context("this save lacks a part")?);
    Ok(stored.context("this save cannot be read")?.restore())
}

impl Activity {
    /// Whether play could have led to this state.
    fn is_valid(&self) -> bool {
        self.tick.max(self.last_serial.0) <= MAX_COUNT
            && (0..=i32::MAX / 2).contains(&self.answering_idle_ticks)
            && self.tasks.len() <= MAX_TASKS
            && self.tasks.iter().all(|task| task.holds <= u32::MAX / 2 && task.thread.is_valid())
            && self.walks.values().all(Walk::is_valid)
            && self.speeches.iter().all(|it| {
                it.since_tick <= it.until_tick.min(self.tick)
                    && it.until_tick.max(it.skipped_ticks) <= MAX_COUNT
            })
            && self.sounds.iter().chain(&self.music).all(|it| it.is_valid(2 * MAX_COUNT))
            && self.tweens.iter().all(|it| it.until_tick <= 2 * MAX_COUNT)
            && self.wipe.iter().all(|it| {
                (it.since_tick..2 * MAX_COUNT).contains(&self.tick)
                    && (self.tick..2 * MAX_COUNT).contains(&it.until_tick)
            })
            && self.playback.as_ref().is_none_or(FilmPlayback::is_valid)
    }
}

impl SaveHeader {
    /// Refuses a save of another game. A game that had no id when it was saved may have been given
    /// one since.
    fn ensure_belongs_to(&self, program: &Program) -> Result<()> {
        let (title, id) = (&self.title, program.id_or_title());
        let is_title = |other: &str| {
            let label = Name::from_label(title);
            title == other || !label.as_str().is_empty() && label == Name::from_label(other)
        };
        match &self.id {
            Some(own) if own == id => Ok(()),
            None if is_title(id) || is_title(&program.title) => Ok(()),
            Some(own) => bail!("this save is from another game, {title:?} with the id {own:?}"),
            None => bail!(
                "this save is from another game, {title:?}; a game that has been renamed keeps its \
                 saves with `id {title:?}`"
            ),
        }
    }
}

impl<'a> Save<'a> {
    /// Whether a file begins as a save does.
    pub fn recognises(file: &[u8]) -> bool {
        CONTAINER.is_on(file)
    }

    /// Checks a save's file and reads its header. [`World::load`] reads the rest.
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let Opened { version, parts } = CONTAINER.open(file)?;
        let header: SaveHeader = read_part::<stored::Header, _>(parts.first())?;
        ensure!(header.ticks_played <= MAX_COUNT, "this save's time of play is damaged");
        Ok(Self { header, version, parts })
    }

    fn state(&self, index: usize) -> Result<(Story, Activity)> {
        let mut state: (Story, Activity) =
            read_part::<(stored::Story, stored::Live), _>(self.parts.get(index))?;
        if self.version < 3 {
            // These versions list the music among the effects, as the one that has no end.
            let Activity { sounds, music, .. } = &mut state.1;
            *music = sounds.extract_if(.., |playing| playing.until_tick.is_none()).collect();
            for playing in music {
                playing.course.repeats = true;
            }
        }
        ensure!(state.1.is_valid(), "what is under way in this save is damaged");
        Ok(state)
    }

    /// Restores Lua from the part at `index`. Fails for a snapshot by another version of the
    /// runtime.
    fn snapshot(&self, index: usize) -> Result<lua::State> {
        let packed = self.parts.get(index).context("the save has no snapshot")?;
        lua::State::from_snapshot(UnpackBudget::of(MAX_SNAPSHOT_MEGABYTES).unpack(packed)?)
    }

    fn checkpoint(&self) -> Result<Option<Arc<[u8]>>> {
        let packed = self.parts.last().filter(|_| self.header.has_checkpoint);
        let unpack =
            |it: &&[u8]| UnpackBudget::of(MAX_SNAPSHOT_MEGABYTES).unpack(it).map(Arc::from);
        packed.map(unpack).transpose().context("this save's checkpoint cannot be read")
    }

    /// `count` leaves out any checkpoint.
    fn ensure_parts(&self, count: usize) -> Result<()> {
        let count = count + usize::from(self.header.has_checkpoint);
        ensure!(self.parts.len() <= count, "this save has a part that this rheum does not know");
        Ok(())
    }
}

impl World {
    /// The bytes of a save file that holds the whole world, tasks included.
    pub fn save(&self) -> Result<Vec<u8>> {
        self.save_with(self.checkpoint.as_deref())
    }

    fn save_with(&self, checkpoint: Option<&[u8]>) -> Result<Vec<u8>> {
        let program = &self.game.program;
        let header = SaveHeader {
            title: program.title.clone(),
            id: program.id.clone(),
            build: self.game.build.clone(),
            room: self.story.room.clone(),
            ticks_played: self.activity.tick,
            has_checkpoint: checkpoint.is_some(),
        };
        let state = (self.story.clone(), self.activity.clone());
        let mut parts = vec![
            write_part::<stored::Header, _>(&header)?,
            write_part::<(stored::Story, stored::Live), _>(&state)?,
            write_part::<stored::Excerpt, Excerpt>(&self.excerpt())?,
        ];
        if program.lua.is_some() {
            // The snapshot comes first, while the runtime that plays is still at hand.
            let snapshot = pack_quickly(&self.lua.snapshot()?)?;
            parts.extend([write_part::<stored::Recovery, Recovery>(&self.recovery())?, snapshot]);
        }
        parts.extend(checkpoint.map(pack_quickly).transpose()?);
        Ok(CONTAINER.write(&parts))
    }
}
