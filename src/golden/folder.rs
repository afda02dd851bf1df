//! The `snapshots/` folder beside a walk: the names in it, and its pending files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::{self, InFile};
use crate::{Plugs, walk};

const SNAPSHOTS: &str = "snapshots";

/// Whether a path within a game is among its goldens, and so is none of its art.
pub(crate) fn is_in_snapshots(path: &str) -> bool {
    path.split('/').any(|it| it == SNAPSHOTS)
}
const PENDING: &str = "pending";
const DIFF_ENDING: &str = ".diff.png";
const REPORT: &str = "report.html";
const GIT_IGNORE: &str = ".gitignore";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Folder(PathBuf);

/// The walk's file name without its extension, with which the names of its goldens begin.
pub(super) fn stem_of(walk: &Path) -> String {
    files::name_of(&walk.with_extension(""))
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| files::name_of(&entry.path())).collect();
    names.sort();
    names
}

/// The parts of `WALK.SHOT.MODE[.OPTIONS].png` or `WALK.LISTEN.DEVICE[.OPTIONS].trace` that say
/// which step made it, and on what.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GoldenName<'a> {
    pub capture: &'a str,
    /// The mode or the device.
    pub hardware: &'a str,
    pub is_picture: bool,
}

impl<'a> GoldenName<'a> {
    pub(super) fn of_walk(name: &'a str, stem: &str, plugs: &Plugs) -> Option<Self> {
        Self::of_ending(name.strip_prefix(stem)?.strip_prefix('.')?, plugs)
    }

    /// Parses a golden's name without knowing its walk. `None` if rheum could not have given a file
    /// this name; no such file is ever called stale.
    pub(super) fn of_any_walk(name: &'a str, plugs: &Plugs) -> Option<Self> {
        name.match_indices('.').find_map(|(at, _)| Self::of_ending(&name[at + 1..], plugs))
    }

    fn of_ending(ending: &'a str, plugs: &Plugs) -> Option<Self> {
        let (capture, hardware, is_picture) = match ending.split('.').collect::<Vec<_>>()[..] {
            [shot, mode, .., "png"] if plugs.backend(mode).is_some() => (shot, mode, true),
            [listen, device, .., "trace"] if plugs.device(device).is_some() => {
                (listen, device, false)
            }
            _ => return None,
        };
        Some(Self { capture, hardware, is_picture })
    }
}

fn is_golden_name(name: &str, plugs: &Plugs) -> bool {
    GoldenName::of_any_walk(name, plugs).is_some()
}

fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.in_file(path),
    }
}

/// A folder's files by the stem of their walk, or under `None` if that has gone.
pub(super) struct Listing {
    goldens: BTreeMap<Option<String>, Vec<String>>,
    pending: BTreeMap<Option<String>, Vec<String>>,
}

impl Listing {
    /// The goldens whose walk has gone.
    pub(super) fn orphans(&self) -> Vec<String> {
        self.goldens.get(&None).cloned().unwrap_or_default()
    }

    pub(super) fn goldens_of(&self, walk: &Path) -> Vec<String> {
        self.goldens.get(&Some(stem_of(walk))).cloned().unwrap_or_default()
    }

    pub(super) fn pending_of(&self, walk: &Path) -> Vec<String> {
        self.pending.get(&Some(stem_of(walk))).cloned().unwrap_or_default()
    }
}

impl Folder {
    pub(crate) fn beside(walk: &Path) -> Self {
        Self(walk.with_file_name(SNAPSHOTS))
    }

    /// The snapshots folder that `path` is, or whose pending folder it is.
    pub(super) fn at(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let path = if path.ends_with(PENDING) { path.parent()? } else { &path };
        path.ends_with(SNAPSHOTS).then(|| Self(path.into()))
    }

    pub(super) fn all_within(root: &Path) -> Result<Vec<Self>> {
        let is_one = |path: &PathBuf| path.ends_with(SNAPSHOTS) && path.is_dir();
        let tidy = |path: PathBuf| Self(path.strip_prefix(".").unwrap_or(&path).into());
        let checked = |folder: Self| folder.ensure_no_link_escapes().map(|()| folder);
        files::all_within(root)?.into_iter().filter(is_one).map(tidy).map(checked).collect()
    }

    pub(super) fn golden(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub(super) fn pending(&self, name: &str) -> PathBuf {
        self.0.join(PENDING).join(name)
    }

    pub(super) fn diff(&self, name: &str) -> PathBuf {
        self.pending(&format!("{}{DIFF_ENDING}", name.trim_end_matches(".png")))
    }

    pub(crate) fn report(&self) -> PathBuf {
        self.pending(REPORT)
    }

    /// Fails on a link that leads out of the walk's folder. A game from elsewhere must not be able
    /// to reach other files through links among its goldens.
    pub(crate) fn ensure_no_link_escapes(&self) -> Result<()> {
        let folders = [self.0.clone(), self.0.join(PENDING)];
        let within = |folder: &PathBuf| {
            names_in(folder).into_iter().map(|it| folder.join(it)).collect::<Vec<_>>()
        };
        let mut paths =
            folders.iter().flat_map(within).chain([self.0.clone()]).filter(|it| it.is_symlink());
        paths.try_for_each(|path| files::ensure_within(&path, walk::folder_of(&self.0)))
    }

    /// Which walk owns each golden and pending file that is here now.
    pub(super) fn listing(&self, plugs: &Plugs) -> Listing {
        let beside = names_in(walk::folder_of(&self.0));
        let walks = beside.iter().map(Path::new);
        let stems: BTreeSet<_> = walks.filter(|it| walk::is_walk(it)).map(stem_of).collect();
        // If both `a.walk` and `a.b.walk` could own a file, the longer name does.
        let owner = |name: &str| {
            let mut starts = name.rmatch_indices('.').map(|(at, _)| &name[..at]);
            let claims =
                |it: &&str| stems.contains(*it) && GoldenName::of_walk(name, it, plugs).is_some();
            starts.find(claims).map(String::from)
        };
        let by_owner = |names: Vec<String>| {
            let mut sorted = BTreeMap::<_, Vec<_>>::new();
            for name in names.into_iter().filter(|name| is_golden_name(name, plugs)) {
                sorted.entry(owner(&name)).or_default().push(name);
            }
            sorted
        };
        Listing { goldens: by_owner(names_in(&self.0)), pending: by_owner(self.all_pending(plugs)) }
    }

    pub(super) fn all_pending(&self, plugs: &Plugs) -> Vec<String> {
        let mut names = names_in(&self.0.join(PENDING));
        names.retain(|name| is_golden_name(name, plugs) && !name.ends_with(DIFF_ENDING));
        names
    }

    pub(super) fn keep_pending(&self, name: &str, file: &[u8], diff: Option<&[u8]>) -> Result<()> {
        self.forget_pending(name)?;
        self.make_pending_folder()?;
        files::write(&self.pending(name), file)?;
        diff.map_or(Ok(()), |diff| files::write(&self.diff(name), diff))
    }

    /// Makes the pending folder, with a `.gitignore` that keeps it out of version control.
    pub(crate) fn make_pending_folder(&self) -> Result<()> {
        let marker = self.pending(GIT_IGNORE);
        if marker.exists() { Ok(()) } else { files::write_with_folders(&marker, b"*\n") }
    }

    pub(super) fn forget_pending(&self, name: &str) -> Result<()> {
        remove_if_there(&self.pending(name))?;
        remove_if_there(&self.diff(name))
    }

    pub(super) fn accept(&self, name: &str, file: &[u8]) -> Result<()> {
        files::write_with_folders(&self.golden(name), file)?;
        self.forget_pending(name)
    }

    /// Removes the pending folder and its report, if no pending file is left.
    pub(crate) fn tidy(&self) -> Result<()> {
        let pending = self.0.join(PENDING);
        if pending.is_dir() && names_in(&pending).iter().all(|it| it == REPORT || it == GIT_IGNORE)
        {
            remove_if_there(&self.report())?;
            remove_if_there(&self.pending(GIT_IGNORE))?;
            fs::remove_dir(&pending).in_file(&pending)?;
        }
        Ok(())
    }
}
