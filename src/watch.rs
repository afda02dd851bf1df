//! Noticing that files have been saved.
//!
//! The system watches a folder and not its name, so it falls silent when a checkout or a sync tool
//! puts another folder there. Each poll therefore looks at what the names lead to now.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::event::{ModifyKind, RemoveKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use same_file::{Handle, is_same_file};

use crate::files::InFile;

/// A save is taken to be complete when no event has come for this long. An editor saves in several
/// steps.
const QUIET: Duration = Duration::from_millis(15);

/// A file that is written without end, such as a log, holds up the others no longer than this.
const MAX_DELAY: Duration = Duration::from_millis(100);

/// How long to wait before trying again when the system refuses a watch, as when a folder goes
/// while it is being listed.
const RETRY: Duration = Duration::from_millis(500);

/// What a watched name leads to.
#[derive(PartialEq)]
struct Target {
    /// The path as the system reports it in events.
    path: PathBuf,
    /// The folder to watch: `path` itself, or a file's parent, since editors save by replacing the
    /// file.
    folder: PathBuf,
    /// An open handle on the folder. While it is held, no new folder can be given the same
    /// identity.
    identity: Handle,
}

impl Target {
    /// Resolves `name`. A missing file is watched for in its folder; `None` if that is missing too.
    fn of(name: &Path) -> Option<Self> {
        let in_folder = || {
            Some(Path::new(".").join(name.parent()?).canonicalize().ok()?.join(name.file_name()?))
        };
        let path = name.canonicalize().ok().or_else(in_folder)?;
        let folder = if path.is_dir() { &path } else { path.parent()? }.to_owned();
        Some(Self { identity: Handle::from_path(&folder).ok()?, path, folder })
    }
}

pub(crate) struct Watch {
    /// The files and folders that were asked for.
    names: Vec<PathBuf>,
    /// Where relative names start from.
    working_folder: Option<PathBuf>,
    targets: Vec<Target>,
    watcher: RecommendedWatcher,
    events_in: Sender<(Instant, Event)>,
    events: Receiver<(Instant, Event)>,
    /// Whether folders have come or gone since `watcher` was made.
    is_stale: bool,
    retry_at: Option<Instant>,
    changed: BTreeSet<PathBuf>,
    /// The times of the first and the last change that have yet to be reported.
    period: Option<(Instant, Instant)>,
}

fn watcher_of(targets: &[Target], events: Sender<(Instant, Event)>) -> Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
            events.send((Instant::now(), event)).ok();
        }
    })?;
    for (index, Target { path, folder, .. }) in targets.iter().enumerate() {
        if !targets[..index].iter().any(|earlier| path.starts_with(&earlier.path)) {
            let mode =
                if path == folder { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            watcher.watch(folder, mode).in_file(path)?;
        }
    }
    Ok(watcher)
}

/// Whether an event made, moved or removed a folder at `path`.
fn moves_folder(kind: EventKind, path: &Path) -> bool {
    match kind {
        EventKind::Remove(RemoveKind::Folder) => true,
        EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)) => path.is_dir(),
        _ => false,
    }
}

impl Watch {
    /// How often to call [`Self::changes`], for a change to show at once.
    pub(crate) const INTERVAL: Duration = Duration::from_millis(25);

    pub(crate) fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let names: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        names.iter().try_for_each(|name| name.metadata().map(drop).in_file(name))?;
        let targets: Vec<_> = names.iter().filter_map(|name| Target::of(name)).collect();
        let (events_in, events) = mpsc::channel();
        Ok(Self {
            watcher: watcher_of(&targets, events_in.clone())?,
            working_folder: std::env::current_dir().ok(),
            names,
            targets,
            events_in,
            events,
            is_stale: false,
            retry_at: None,
            changed: BTreeSet::new(),
            period: None,
        })
    }

    /// The paths that have been written, moved or removed since this last returned any. A folder
    /// stands for all that is in it.
    pub(crate) fn changes(&mut self) -> BTreeSet<PathBuf> {
        self.follow_names();
        while let Ok((when, event)) = self.events.try_recv() {
            self.take_in(when, event);
        }
        if self.retry_at.take_if(|when| *when <= Instant::now()).is_some() && self.renew() {
            self.note_all(Instant::now());
        }
        let is_over = |(first, last): &mut (Instant, Instant)| {
            last.elapsed() >= QUIET || first.elapsed() >= MAX_DELAY
        };
        if self.period.take_if(is_over).is_none() {
            return BTreeSet::new();
        }
        // The watch is renewed before the caller reads any file, so no change can fall between the
        // two.
        if std::mem::take(&mut self.is_stale) {
            self.renew();
        }
        std::mem::take(&mut self.changed)
    }

    fn follow_names(&mut self) {
        // A process stays in its working folder even when that is deleted, and `rheum run --dev`
        // is often started in the game's.
        if let Some(folder) = &self.working_folder
            && folder.is_dir()
            && is_same_file(folder, ".").is_ok_and(|is_same| !is_same)
        {
            std::env::set_current_dir(folder).ok();
        }
        let targets: Vec<_> = self.names.iter().filter_map(|name| Target::of(name)).collect();
        if targets != self.targets {
            self.note_all(Instant::now());
            (self.targets, self.is_stale) = (targets, true);
            self.note_all(Instant::now());
        }
    }

    fn take_in(&mut self, when: Instant, event: Event) {
        if event.need_rescan() {
            self.is_stale = true;
            self.note_all(when);
        }
        for path in event.paths {
            if self.targets.iter().any(|target| path.starts_with(&target.path)) {
                self.is_stale |= moves_folder(event.kind, &path);
                self.note(when, path);
            }
        }
    }

    fn note(&mut self, when: Instant, path: PathBuf) {
        self.changed.insert(path);
        self.period =
            Some(self.period.map_or((when, when), |(first, last)| (first, last.max(when))));
    }

    fn note_all(&mut self, when: Instant) {
        let paths: Vec<_> = self.targets.iter().map(|target| target.path.clone()).collect();
        for path in paths {
            self.note(when, path);
        }
    }

    /// Watches the folders that are there now, and says whether it could.
    fn renew(&mut self) -> bool {
        let renewed = watcher_of(&self.targets, self.events_in.clone());
        self.retry_at = renewed.is_err().then(|| Instant::now() + RETRY);
        renewed.map(|watcher| self.watcher = watcher).is_ok()
    }
}

// Windows lets no folder be renamed while one within it is watched.
#[cfg(all(test, unix))]
mod tests;
