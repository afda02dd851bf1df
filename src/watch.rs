//! Noticing that files have been saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::InFile;

/// An editor saves in several steps. It has done when nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(15);

/// A file that is written without end, such as a log, holds up the others no longer than this.
const LONGEST_HOLD: Duration = Duration::from_millis(100);

pub(crate) struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<(Instant, Vec<PathBuf>)>,
    /// The files and folders that were asked for, as the system names them.
    wanted: Vec<PathBuf>,
    changed: BTreeSet<PathBuf>,
    /// When the first of them changed, and the last.
    period: Option<(Instant, Instant)>,
}

impl Watch {
    /// How often to ask, for a change to show at once.
    pub(crate) const INTERVAL: Duration = Duration::from_millis(25);

    pub(crate) fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let (events_in, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                events_in.send((Instant::now(), event.paths)).ok();
            }
        })?;
        let (wanted, changed) = Default::default();
        let mut watch = Self { watcher, events, wanted, changed, period: None };
        paths.into_iter().try_for_each(|path| watch.add(path.as_ref()).in_file(path.as_ref()))?;
        Ok(watch)
    }

    /// A file is watched through its folder, since editors put a new file in its place.
    pub(crate) fn add(&mut self, path: &Path) -> Result<()> {
        let path = path.canonicalize()?;
        if self.wanted.iter().any(|wanted| path.starts_with(wanted)) {
            return Ok(());
        }
        match path.parent().filter(|_| !path.is_dir()) {
            Some(folder) => self.watcher.watch(folder, RecursiveMode::NonRecursive)?,
            None => self.watcher.watch(&path, RecursiveMode::Recursive)?,
        }
        self.wanted.push(path);
        Ok(())
    }

    /// What has been written, moved or removed since this last gave anything.
    pub(crate) fn changes(&mut self) -> BTreeSet<PathBuf> {
        for (when, paths) in self.events.try_iter() {
            for path in paths
                .into_iter()
                .filter(|it| self.wanted.iter().any(|wanted| it.starts_with(wanted)))
            {
                self.changed.insert(path);
                self.period = Some((self.period.map_or(when, |(first, _)| first), when));
            }
        }
        let is_over = |(first, last): &mut (Instant, Instant)| {
            last.elapsed() >= QUIET || first.elapsed() >= LONGEST_HOLD
        };
        self.period.take_if(is_over).map(|_| std::mem::take(&mut self.changed)).unwrap_or_default()
    }
}
