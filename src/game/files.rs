//! The files that a game is made from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::ZlibDecoder;
use rheum_video::{Fit, Picture, Print, Reel};

use super::footprint::Footprint;
use super::forecast::{Forecast, Sizes};
use super::program::Clear;
use super::{Bitmap, Game, Program};
use crate::files::{self, Spellings, Start};
use crate::translation;

const NO_SUCH_FILE: &str = "there is no such file in the game";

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
    spellings: Spellings,
    /// Those that have been read from the folder, as the system names them.
    on_disk: BTreeSet<PathBuf>,
}

impl Files {
    pub(crate) fn in_folder(folder: &Path) -> std::io::Result<Self> {
        Ok(Self { folder: Some(folder.canonicalize()?), ..Self::default() })
    }

    /// The files of a built game, each from its zlib stream. They are first measured, which takes
    /// no memory, so that nothing is unpacked for a game that is too large.
    pub(super) fn unpack<'a>(
        program: &Program,
        packed: impl IntoIterator<Item = (String, &'a [u8])>,
    ) -> Result<Self> {
        let (mut all, mut measured) = (Self::default(), BTreeMap::new());
        for (path, part) in packed {
            let mut measure = || {
                let most = all.footprint.bytes_left() as u64 + 1;
                let start = Start::of_stream(ZlibDecoder::new(part).take(most))?;
                all.footprint.add(start.file_length as usize)?;
                anyhow::Ok(Sizes::of(&start.bytes, start.file_length as usize))
            };
            let sizes = measure().with_context(|| path.clone())?;
            measured.insert(path, (sizes, part));
        }
        Forecast::of(program, |path| Some(measured.get(path)?.0)).map_err(|(_, error)| error)?;
        for (path, (sizes, part)) in measured {
            let mut bytes = Vec::with_capacity(sizes.file_bytes);
            ZlibDecoder::new(part).read_to_end(&mut bytes)?;
            all.contents.insert(path, bytes.into());
        }
        Ok(all)
    }

    /// From no more than the start of a file. `None` if it cannot be read.
    pub(super) fn sizes(&mut self, path: &str) -> Option<Sizes> {
        if let Some(bytes) = self.contents.get(path) {
            return Some(Sizes::of(bytes, bytes.len()));
        }
        let start = Start::read(&self.find(path).ok()?).ok()?;
        files::ensure_readable_length(start.file_length).ok()?;
        Some(Sizes::of(&start.bytes, start.file_length as usize))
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

    /// The paths of the game's PO files, whether they have been read or not.
    pub(crate) fn catalogue_paths(&mut self) -> Result<BTreeSet<String>> {
        const FOLDER: &str = translation::FOLDER;
        let is_catalogue = |path: &String| translation::is_catalogue(path.as_ref());
        let mut paths: BTreeSet<_> =
            self.contents.keys().filter(|it| is_catalogue(it)).cloned().collect();
        let Some(game) = &self.folder else { return Ok(paths) };
        for stored in self.spellings.of(game, FOLDER.as_ref()) {
            let entries = game.join(stored).read_dir().into_iter().flatten().flatten();
            let found = entries.map(|it| format!("{FOLDER}/{}", it.file_name().to_string_lossy()));
            for path in found.filter(is_catalogue) {
                ensure!(
                    stored == FOLDER,
                    "{}: the letter case differs: translations go in `{FOLDER}`; rename this folder",
                    stored.display()
                );
                paths.insert(path);
            }
        }
        Ok(paths)
    }

    /// A file of the folder, as the system names it.
    fn find(&mut self, path: &str) -> Result<PathBuf> {
        let folder = self.folder.as_ref().context(NO_SUCH_FILE)?;
        let Ok(real) = self.spellings.locate(folder, path.as_ref())?.canonicalize() else {
            bail!(NO_SUCH_FILE);
        };
        ensure!(
            real.starts_with(folder) && real.is_file(),
            "this is not a file inside the game's folder"
        );
        Ok(real)
    }

    /// The file is counted before it is read.
    fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        let real = self.find(path)?;
        let length = real.metadata()?.len();
        files::ensure_readable_length(length)?;
        self.footprint.add(length as usize)?;
        let bytes = files::read_unnamed(&real)?;
        self.on_disk.insert(real);
        Ok(bytes)
    }
}

impl Game {
    /// The files that it has read from its folder, apart from its source, as the system names them.
    pub(crate) fn paths_on_disk(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.on_disk.iter()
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
