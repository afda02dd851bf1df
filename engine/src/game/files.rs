//! The files that a game is made from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use flate2::read::ZlibDecoder;
use rheum_video::{Fit, Picture, Print, Reel};

use super::costume::KnownCostumes;
use super::footprint::Footprint;
use super::forecast::{Forecast, Sizes};
use super::program::Clear;
use super::scenery::KnownRooms;
use super::{Bitmap, Game, Program};
use crate::translation;

/// Where a game's pictures, sounds, fonts and translations come from, such as its folder. A path is
/// within the game, with forward slashes.
pub trait AssetSource: Send + Sync {
    /// A file's length in bytes, and its contents.
    fn open(&self, path: &str) -> Result<(u64, Box<dyn Read>)>;

    /// The paths of the game's PO files.
    fn catalogue_paths(&self) -> Result<Vec<String>>;

    /// The files that have been opened, as the host's system names them.
    fn opened(&self) -> Vec<PathBuf>;
}

/// The error message for a path that names no file of the game.
pub const NO_SUCH_FILE: &str = "there is no such file in the game";

/// How much of a file holds its headers. A JPEG may have several segments of 64 KB before its size.
const MAX_HEADER_BYTES: u64 = 256 << 10;

fn read_header(contents: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    contents.take(MAX_HEADER_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

/// A cache of pictures that have been decoded, films that have been read through, and costumes and
/// rooms that have been set up, each with what it was made from. One build can hand it on to the next.
#[derive(Clone, Default)]
pub struct Decodings {
    bitmaps: Known<(String, Option<Clear>), Arc<Bitmap>>,
    prints: Known<String, Print>,
    pub(super) costumes: KnownCostumes,
    pub(super) rooms: KnownRooms,
}

type Known<Key, Value> = Arc<Mutex<HashMap<Key, (Arc<[u8]>, Value)>>>;

/// Files by their paths within the game. Those of an [`AssetSource`] are read when first asked for, so that
/// this ends up holding just what the game uses.
#[derive(Clone, Default)]
pub struct Files {
    source: Option<Arc<dyn AssetSource>>,
    /// The bytes of each file that has been read, by its path.
    pub contents: BTreeMap<String, Arc<[u8]>>,
    /// The cache of decoded files, which a rebuild can take over.
    pub decodings: Decodings,
    pub(super) footprint: Footprint,
}

impl Files {
    /// Files that are read from `source` as they are needed.
    pub fn from_source(source: impl AssetSource + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..Self::default() }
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
                let mut contents = ZlibDecoder::new(part).take(most);
                let header = read_header(&mut contents)?;
                let length = header.len() + io::copy(&mut contents, &mut io::sink())? as usize;
                all.footprint.add(length)?;
                anyhow::Ok(Sizes::of(&header, length))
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

    /// The sizes that a file's header gives, without reading the rest. `None` if the file cannot be
    /// read.
    pub(super) fn sizes(&self, path: &str) -> Option<Sizes> {
        if let Some(bytes) = self.contents.get(path) {
            return Some(Sizes::of(bytes, bytes.len()));
        }
        let (length, contents) = self.open(path).ok()?;
        Some(Sizes::of(&read_header(contents).ok()?, length as usize))
    }

    /// Reads a file and makes something of it. An error names the file.
    pub(crate) fn decode<T>(
        &mut self,
        path: &str,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        decode(&self.bytes(path)?).with_context(|| path.to_owned())
    }

    /// A file's contents, which are read and counted against the memory limit on first use.
    pub fn bytes(&mut self, path: &str) -> Result<Arc<[u8]>> {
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
    pub fn catalogue_paths(&self) -> Result<BTreeSet<String>> {
        let held = self.contents.keys().filter(|path| translation::is_catalogue(path.as_ref()));
        let others = self.source.as_ref().map(|source| source.catalogue_paths()).transpose()?;
        Ok(held.cloned().chain(others.into_iter().flatten()).collect())
    }

    fn open(&self, path: &str) -> Result<(u64, Box<dyn Read>)> {
        self.source.as_ref().context(NO_SUCH_FILE)?.open(path)
    }

    /// Reads a file, having first counted its length against the memory limit.
    fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        let (length, contents) = self.open(path)?;
        self.footprint.add(length as usize)?;
        let mut bytes = Vec::with_capacity(length as usize);
        contents.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Game {
    /// The files that the game has read from its [`AssetSource`], as the host's system names them.
    pub fn paths_on_disk(&self) -> Vec<PathBuf> {
        self.files.source.as_ref().map(|source| source.opened()).unwrap_or_default()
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
