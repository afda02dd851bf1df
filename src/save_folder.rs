//! The folder that holds one game's saves and the player's options.

use std::path::{Path, PathBuf};

use anyhow::Result;
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use rheum_engine::container::digest;
use rheum_engine::game::{Game, Name};
use rheum_engine::session::{SaveStore, Saves};

use crate::files::{self, InFile};

/// Most file systems allow 255 bytes in a name, and Windows 260 characters in a whole path.
const MAX_FOLDER_BYTES: usize = 100;

/// The folder for a game's id among `all` the games' saves. Its name is in small letters, digits
/// and hyphens, so no id leads anywhere else.
fn folder_for(id: &str, all: &Path) -> PathBuf {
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

/// rheum's folder among the user's data.
pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(choose_native_strategy().ok()?.data_dir().join("rheum"))
}

struct SaveFolder(PathBuf);

/// The store for a game's saves: `folder`, or else a folder for the game's id among the user's
/// data.
pub(crate) fn saves_in(folder: Option<PathBuf>, game: &Game) -> Saves {
    let id = game.program.id_or_title();
    let usual = || Some(folder_for(id, &data_folder()?.join("saves")));
    folder.or_else(usual).map(|folder| Saves::new(SaveFolder(folder))).unwrap_or_default()
}

impl SaveStore for SaveFolder {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.0.join(name);
        path.exists().then(|| files::read(&path)).transpose()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        files::write_with_folders(&self.0.join(name), bytes)
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        let from = self.0.join(from);
        std::fs::rename(&from, self.0.join(to)).in_file(&from)
    }

    fn location(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn date(&self, name: &str) -> Option<String> {
        let written = self.0.join(name).metadata().ok()?.modified().ok()?;
        Some(jiff::ZonedDateTime::try_from(written).ok()?.strftime("%Y-%m-%d %H:%M").to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_id_names_one_folder_that_every_system_allows() {
        let all = tempfile::tempdir().unwrap();
        let name = |id: &str| {
            let folder = folder_for(id, all.path());
            folder.strip_prefix(all.path()).unwrap().to_str().unwrap().to_owned()
        };
        assert_eq!(
            ["Night Ferry", "../../C:\\x", "Café."].map(name),
            ["night-ferry", "c-x", "café"]
        );
        for id in ["CON", "nul", "com1", &"long".repeat(99)] {
            assert!(name(id).len() < 30 && name(id).contains('-'), "{}", name(id));
        }
        assert_ne!(name(&"long".repeat(98)), name(&"long".repeat(99)));
    }
}
