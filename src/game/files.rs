//! The files that a game is made from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// Files by their paths within the game. Those in a folder are read when first asked for, so that
/// this ends up holding just what the game uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    folder: Option<PathBuf>,
    pub contents: BTreeMap<String, Vec<u8>>,
}

impl Files {
    pub(crate) fn in_folder(folder: &Path) -> std::io::Result<Self> {
        Ok(Self { folder: Some(folder.canonicalize()?), contents: BTreeMap::new() })
    }

    /// Reads a file and makes something of it. An error names the file.
    pub(crate) fn decode<T>(
        &mut self,
        path: &str,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        if !self.contents.contains_key(path) {
            let bytes = self.read(path).with_context(|| path.to_owned())?;
            self.contents.insert(path.to_owned(), bytes);
        }
        decode(&self.contents[path]).with_context(|| path.to_owned())
    }

    fn read(&self, path: &str) -> Result<Vec<u8>> {
        let Some((folder, Ok(real))) =
            self.folder.as_ref().map(|it| (it, it.join(path).canonicalize()))
        else {
            bail!("there is no such file in the game");
        };
        ensure!(
            real.starts_with(folder) && real.is_file(),
            "this is not a file inside the game's folder"
        );
        crate::files::read_unnamed(&real)
    }
}

impl<P: Into<String>> FromIterator<(P, Vec<u8>)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, Vec<u8>)>>(files: I) -> Self {
        Self {
            folder: None,
            contents: files.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect(),
        }
    }
}
