//! The files that a game is made from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use rheum_video::{Fit, Print, Reel};

use super::Bitmap;
use super::program::Clear;

/// Pictures that have been decoded and films that have been read through, each with its file's bytes.
/// One build can leave them for the next.
#[derive(Clone, Default)]
pub(crate) struct Bitmaps(Arc<Mutex<Decoded>>, Arc<Mutex<Prints>>);

type Decoded = HashMap<(String, Option<Clear>), (Vec<u8>, Arc<Bitmap>)>;
type Prints = HashMap<String, (Arc<[u8]>, Print)>;

/// Files by their paths within the game. Those in a folder are read when first asked for, so that
/// this ends up holding just what the game uses.
#[derive(Clone, Default)]
pub(crate) struct Files {
    folder: Option<PathBuf>,
    pub contents: BTreeMap<String, Arc<[u8]>>,
    pub bitmaps: Bitmaps,
}

impl Files {
    pub(crate) fn in_folder(folder: &Path) -> std::io::Result<Self> {
        Ok(Self { folder: Some(folder.canonicalize()?), ..Self::default() })
    }

    /// Reads a file and makes something of it. An error names the file.
    pub(crate) fn decode<T>(
        &mut self,
        path: &str,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        if !self.contents.contains_key(path) {
            let bytes = self.read(path).with_context(|| path.to_owned())?;
            self.contents.insert(path.to_owned(), bytes.into());
        }
        decode(&self.contents[path]).with_context(|| path.to_owned())
    }

    pub(super) fn bitmap(&mut self, path: &str, clear: Option<Clear>) -> Result<Arc<Bitmap>> {
        let (Bitmaps(known, _), key) = (self.bitmaps.clone(), (path.to_owned(), clear));
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        self.decode(path, |bytes| {
            if known.get(&key).is_none_or(|(earlier, _)| earlier != bytes) {
                let bitmap = Bitmap::from_picture(&rheum_video::Picture::decode(bytes)?, clear);
                known.insert(key.clone(), (bytes.into(), bitmap.into()));
            }
            Ok(known[&key].1.clone())
        })
    }

    /// Reads a film through, so that any damage shows now. It shares the file's bytes.
    pub(super) fn print(&mut self, path: &str) -> Result<Print> {
        self.decode(path, |_| Ok(()))?;
        let mut known = self.bitmaps.1.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = &self.contents[path];
        if known.get(path).is_none_or(|(earlier, _)| earlier != bytes) {
            let print = Reel::new(bytes.clone()).and_then(|reel| Print::new(&reel, Fit::Contain));
            known.insert(path.into(), (bytes.clone(), print.with_context(|| path.to_owned())?));
        }
        let (bytes, print) = known[path].clone();
        self.contents.insert(path.into(), bytes);
        Ok(print)
    }

    /// The paths of the files in one of the game's folders, whether they have been read or not.
    pub(crate) fn paths_in(&self, inner: &str) -> BTreeSet<String> {
        let entries =
            self.folder.iter().flat_map(|it| it.join(inner).read_dir()).flatten().flatten();
        let on_disk = entries.map(|it| format!("{inner}/{}", it.file_name().to_string_lossy()));
        let held = self.contents.keys().filter(|it| Path::new(it).parent() == Some(inner.as_ref()));
        on_disk.chain(held.cloned()).collect()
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
            bitmaps: Bitmaps::default(),
            contents: files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect(),
        }
    }
}
