//! Finding a file by a name that was typed, with the same outcome on every system.
//!
//! An accent may be stored as part of its letter or after it. macOS takes the two for one name, and
//! hands out either; Linux and Windows do not. Here they are one name. Some systems also ignore
//! letter case. Here it must match, so that a game runs on all of them.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf, is_separator};

use anyhow::{Result, bail};

use super::{InFile, composed};

fn caseless(name: &OsStr) -> String {
    composed(&name.to_string_lossy().to_lowercase())
}

/// Lists each folder once, however many names are looked up in it.
#[derive(Clone, Default)]
pub struct Spellings {
    listings: HashMap<PathBuf, HashMap<String, Vec<OsString>>>,
}

impl Spellings {
    /// The names in `folder` that are `name` but for their case and the form of their accents.
    pub fn of(&mut self, folder: &Path, name: &OsStr) -> &[OsString] {
        let listing = self.listings.entry(folder.into()).or_insert_with(|| {
            let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            names.sort();
            let mut listing: HashMap<_, Vec<_>> = HashMap::new();
            for name in names {
                listing.entry(caseless(&name)).or_default().push(name);
            }
            listing
        });
        listing.get(&caseless(name)).map_or(&[], Vec::as_slice)
    }

    /// Finds `path` from `folder`, and spells it as it is on the disk. A path that does not exist
    /// stays as it is given, for its reader to report.
    pub fn locate(&mut self, folder: &Path, path: &Path) -> Result<PathBuf> {
        let (mut found, mut has_wrong_case) = (PathBuf::new(), false);
        for part in path.components() {
            let Component::Normal(name) = part else {
                found.push(part);
                continue;
            };
            let stored = self.of(&folder.join(&found), name);
            let form = |name: &OsStr| composed(&name.to_string_lossy());
            let same = (stored.iter().find(|it| *it == name))
                .or_else(|| stored.iter().find(|it| form(it) == form(name)));
            has_wrong_case |= same.is_none() && !stored.is_empty();
            found.push(same.or(stored.first()).map_or(name, OsString::as_os_str));
        }
        if has_wrong_case {
            let stored = found.display().to_string().replace('\\', "/");
            bail!("the letter case differs: the name is `{stored}`");
        }
        Ok(folder.join(if found == path { path } else { &found }))
    }
}

/// Finds one path as [`Spellings::locate`] does, and names the path in any error.
pub fn locate(folder: &Path, path: &str) -> Result<PathBuf> {
    Spellings::default().locate(folder, path.as_ref()).in_file(path.as_ref())
}

/// Spells a path from the command line with the accents that it has on the disk. There the system
/// decides whether case matters.
pub fn as_stored(path: PathBuf) -> PathBuf {
    if path.as_os_str().is_ascii() || path.exists() {
        return path;
    }
    match Spellings::default().locate(Path::new(""), &path) {
        // A separator at the end says that an output is a folder.
        Ok(stored) if path.to_string_lossy().ends_with(is_separator) => stored.join(""),
        Ok(stored) => stored,
        Err(_) => path,
    }
}
