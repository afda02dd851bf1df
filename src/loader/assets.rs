//! A game's folder as the source of its pictures, sounds, fonts and translations.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail, ensure};
use rheum_engine::game::{AssetSource, Files, NO_SUCH_FILE};
use rheum_engine::translation::{self, FOLDER};

use crate::files::{self, Spellings};

struct AssetFolder {
    /// The folder's canonical path, which has no symbolic link in it.
    folder: PathBuf,
    spellings: Mutex<Spellings>,
    opened: Mutex<BTreeSet<PathBuf>>,
}

pub(crate) fn assets_in(folder: &Path) -> std::io::Result<Files> {
    let (spellings, opened) = Default::default();
    Ok(Files::from_source(AssetFolder { folder: folder.canonicalize()?, spellings, opened }))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl AssetSource for AssetFolder {
    fn open(&self, path: &str) -> Result<(u64, Box<dyn Read>)> {
        let found = lock(&self.spellings).locate(&self.folder, path.as_ref())?;
        let Ok(real) = found.canonicalize() else { bail!(NO_SUCH_FILE) };
        ensure!(
            real.starts_with(&self.folder) && real.is_file(),
            "this is not a file inside the game's folder"
        );
        let file = File::open(&real)?;
        let length = file.metadata()?.len();
        files::ensure_readable_length(length)?;
        lock(&self.opened).insert(real);
        Ok((length, Box::new(file)))
    }

    fn catalogue_paths(&self) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for stored in lock(&self.spellings).of(&self.folder, FOLDER.as_ref()) {
            let entries = self.folder.join(stored).read_dir().into_iter().flatten().flatten();
            let found = entries.map(|it| format!("{FOLDER}/{}", it.file_name().to_string_lossy()));
            for path in found.filter(|path| translation::is_catalogue(path.as_ref())) {
                ensure!(
                    stored == FOLDER,
                    "{}: the letter case differs: translations go in `{FOLDER}`; rename this folder",
                    stored.display()
                );
                paths.push(path);
            }
        }
        Ok(paths)
    }

    fn opened(&self) -> Vec<PathBuf> {
        lock(&self.opened).iter().cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn a_game_cannot_use_a_file_outside_its_folder() {
        let outer = tempfile::tempdir().unwrap();
        let folder = outer.path().join("game");
        fs::create_dir(&folder).unwrap();
        fs::write(outer.path().join("a.png"), "").unwrap();
        fs::write(folder.join("a.rheum"), "room a { background \"../a.png\" }").unwrap();
        let error = crate::loader::compile_folder(&folder).err().unwrap().to_string();
        assert!(error.contains("not a file inside the game's folder"), "{error}");
    }
}
