//! The folder that holds one game's saves and the player's options.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::options::Options;
use crate::assets::read_save;
use crate::envelope::digest;
use crate::files;
use crate::game::{Game, Name};
use crate::world::{Header, Loaded, Save, World};

const SLOTS: usize = 9;
const OPTIONS_FILE: &str = "options.json";
/// Most file systems allow 255 bytes in a name, and Windows 260 characters in a whole path.
const MAX_FOLDER_BYTES: usize = 100;

/// The folder for a game's id among `all` the games' saves. Its name is in small letters, digits
/// and hyphens, so no id leads anywhere else.
pub(super) fn folder_for(id: &str, all: &Path) -> PathBuf {
    let label = Name::from_label(id);
    let (label, plain) = (label.as_str(), all.join(label.as_str()));
    // Windows keeps these names for devices.
    let is_port = |stem| {
        label
            .strip_prefix(stem)
            .is_some_and(|it| it.chars().count() == 1 && it.contains(char::is_numeric))
    };
    let is_device =
        ["con", "prn", "aux", "nul"].contains(&label) || is_port("com") || is_port("lpt");
    if !is_device && label.len() <= MAX_FOLDER_BYTES || plain.is_dir() {
        return plain;
    }
    let start: String = label.chars().take(20).collect();
    all.join(format!("{start}-{}", &digest(label)[..8]))
}

pub(super) enum Slot {
    Empty,
    Unreadable,
    Used(Header),
}

/// The default has no folder, and holds nothing.
#[derive(Default)]
pub(crate) struct Shelf(Option<PathBuf>);

impl Shelf {
    /// With no folder named, one for the game's id among the user's data.
    pub(crate) fn new(folder: Option<PathBuf>, game: &Game) -> Self {
        let id = game.program.id_or_title();
        let usual = || Some(folder_for(id, &dirs::data_dir()?.join("rheum/saves")));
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

    pub(super) fn options(&self) -> Result<Options> {
        self.path(OPTIONS_FILE).map_or(Ok(Options::default()), |path| Options::read(&path))
    }

    pub(super) fn keep_options(&self, options: Options) -> Result<()> {
        options.write(&self.path(OPTIONS_FILE)?)
    }

    pub(super) fn slots(&self) -> Vec<Slot> {
        let slot = |slot| match self.slot_path(slot).ok().filter(|path| path.exists()) {
            Some(path) => files::read(&path)
                .and_then(|file| Ok(Save::read(&file)?.header))
                .map_or(Slot::Unreadable, Slot::Used),
            None => Slot::Empty,
        };
        (0..SLOTS).map(slot).collect()
    }

    pub(super) fn save(&self, slot: usize, world: &World) -> Result<()> {
        files::write_with_folders(&self.slot_path(slot)?, &world.save()?)
    }

    pub(super) fn load(&self, slot: usize, game: Arc<Game>) -> Result<Loaded> {
        read_save(&self.slot_path(slot)?, game)
    }
}
