//! The folder that holds one game's saves and the player's options.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::assets::load_save;
use crate::files;
use crate::game::{Game, Name};
use crate::translation::Code;
use crate::world::{Heading, Save, TextSpeed, World};

const SLOTS: usize = 9;
const OPTIONS_FILE: &str = "options.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Options {
    /// `None` until the player has chosen.
    pub(super) text_speed: Option<TextSpeed>,
    pub(super) volume: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) language: Option<Code>,
}

impl Options {
    pub(super) const LOUDEST: i32 = 10;
}

impl Default for Options {
    fn default() -> Self {
        Self { text_speed: None, volume: Self::LOUDEST, language: None }
    }
}

pub(super) enum Slot {
    Empty,
    Unreadable,
    Used(Heading),
}

/// The default has no folder, and holds nothing.
#[derive(Default)]
pub(crate) struct Shelf(Option<PathBuf>);

impl Shelf {
    /// With no folder named, one for the game's title among the user's data.
    pub(crate) fn new(folder: Option<PathBuf>, game: &Game) -> Self {
        let usual = || {
            Some(
                dirs::data_dir()?
                    .join("rheum/saves")
                    .join(Name::from_label(&game.program.title).as_str()),
            )
        };
        Self(folder.or_else(usual))
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        Ok(self
            .0
            .as_ref()
            .context("there is no folder for saves; name one with --saves")?
            .join(name))
    }

    fn slot_path(&self, slot: usize) -> Result<PathBuf> {
        self.path(&format!("{}.save", slot + 1))
    }

    pub(super) fn options(&self) -> Options {
        let read = || {
            Ok::<Options, anyhow::Error>(serde_json::from_slice(&files::read(
                &self.path(OPTIONS_FILE)?,
            )?)?)
        };
        let options = read().unwrap_or_default();
        Options { volume: options.volume.clamp(0, Options::LOUDEST), ..options }
    }

    pub(super) fn keep_options(&self, options: Options) -> Result<()> {
        files::write_with_folders(&self.path(OPTIONS_FILE)?, &serde_json::to_vec(&options)?)
    }

    pub(super) fn slots(&self) -> Vec<Slot> {
        let slot = |slot| match self.slot_path(slot).ok().filter(|path| path.exists()) {
            Some(path) => files::read(&path)
                .and_then(|file| Ok(Save::read(&file)?.heading))
                .map_or(Slot::Unreadable, Slot::Used),
            None => Slot::Empty,
        };
        (0..SLOTS).map(slot).collect()
    }

    pub(super) fn save(&self, slot: usize, world: &World) -> Result<()> {
        files::write_with_folders(&self.slot_path(slot)?, &world.save()?)
    }

    pub(super) fn load(&self, slot: usize, game: Arc<Game>) -> Result<World> {
        load_save(&self.slot_path(slot)?, game)
    }
}
