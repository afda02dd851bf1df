//! The files that a game is made from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use rheum_video::{Fit, Picture, Print, Reel};

use super::Bitmap;
use super::footprint::Footprint;
use super::program::Clear;

/// Pictures that have been decoded and films that have been read through, each with its file's bytes.
/// One build can leave them for the next.
#[derive(Clone, Default)]
pub(crate) struct Decodings {
    bitmaps: Known<(String, Option<Clear>), Arc<Bitmap>>,
    prints: Known<String, Print>,
}

type Known<Key, Value> = Arc<Mutex<HashMap<Key, (Arc<[u8]>, Value)>>>;

/// Files by their paths within the game. Those in a folder are read when first asked for, so that
/// this ends up holding just what the game uses.
#[derive(Clone, Default)]
pub(crate) struct Files {
    folder: Option<PathBuf>,
    pub contents: BTreeMap<String, Arc<[u8]>>,
    pub decodings: Decodings,
    pub(super) footprint: Footprint,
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
        decode(&self.bytes(path)?).with_context(|| path.to_owned())
    }

    pub(crate) fn bytes(&mut self, path: &str) -> Result<Arc<[u8]>> {
        if !self.contents.contains_key(path) {
            let bytes = self.read(path).with_context(|| path.to_owned())?;
            self.footprint.add(bytes.len()).with_context(|| path.to_owned())?;
            self.contents.insert(path.to_owned(), bytes.into());
        }
        Ok(self.contents[path].clone())
    }

    pub(super) fn bitmap(&mut self, path: &str, clear: Option<Clear>) -> Result<Arc<Bitmap>> {
        let (known, key) = (self.decodings.bitmaps.clone(), (path.to_owned(), clear));
        self.decode_once(path, &known, key, |bytes| {
            Ok(Bitmap::from_picture(&Picture::decode(bytes)?, clear).into())
        })
    }

    /// Reads a film through, so that any damage shows now. It shares the file's bytes.
    pub(super) fn print(&mut self, path: &str) -> Result<Print> {
        self.decode_once(path, &self.decodings.prints.clone(), path.into(), |bytes| {
            Ok(Print::new(&Reel::new(bytes.clone())?, Fit::Contain)?)
        })
    }

    fn decode_once<Key: Eq + Hash, Value: Clone>(
        &mut self,
        path: &str,
        known: &Known<Key, Value>,
        key: Key,
        decode: impl FnOnce(&Arc<[u8]>) -> Result<Value>,
    ) -> Result<Value> {
        let bytes = &self.bytes(path)?;
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        let (bytes, value) = match known.get(&key).filter(|(earlier, _)| earlier == bytes) {
            Some(earlier) => earlier.clone(),
            None => (bytes.clone(), decode(bytes).with_context(|| path.to_owned())?),
        };
        known.insert(key, (bytes.clone(), value.clone()));
        self.contents.insert(path.into(), bytes);
        Ok(value)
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
            contents: files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect(),
            ..Self::default()
        }
    }
}
