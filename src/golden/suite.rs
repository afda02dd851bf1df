//! Runs walks, and compares all that they capture with the goldens.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use rheum_video::Picture;

use super::case::{Content, GoldenCase, HardwareSelection, Mismatch};
use super::folder::{Folder, GoldenName, Listing, stem_of};
use super::stale::Coverage;
use super::trace;
use crate::Plugs;
use crate::terminal::counted;
use crate::walk::{Capture, Divergence, RunResult, ThoroughCounts, Walk, check_thoroughly};
use rheum_engine::game::{Game, duration_of};
use rheum_engine::session::ReplayEvent;

/// What is done about a golden that does not match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Policy {
    Fail,
    Update,
}

pub(crate) struct Suite<'a> {
    pub plugs: &'a Plugs,
    pub hardware_selection: HardwareSelection,
    pub policy: Policy,
    pub is_thorough: bool,
    pub listings: Listings,
}

/// Each snapshots folder is listed once in a run, however many walks share it. What the run itself
/// writes there is never stale, so it does not matter whether the list has that.
#[derive(Default)]
pub(crate) struct Listings(Mutex<BTreeMap<Folder, Arc<Listing>>>);

impl Listings {
    fn of(&self, folder: &Folder, plugs: &Plugs) -> Arc<Listing> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(folder.clone()).or_insert_with(|| folder.listing(plugs).into()).clone()
    }
}

pub(crate) struct WalkResult {
    pub walk: PathBuf,
    pub checks: Vec<Check>,
    /// Goldens of this walk that no step of it makes.
    pub stale: Vec<PathBuf>,
    /// The goldens that the walk's steps make.
    pub goldens: Vec<PathBuf>,
    /// The first shot or listen that was selected but has no golden in this run, and why.
    pub unchecked: Option<String>,
    /// What the reader should know about a walk that passed.
    pub notes: Vec<String>,
    pub played: Duration,
    pub took: Duration,
}

pub(crate) struct Check {
    /// The check's name in reports, such as `inn.cga`, `steps` or `thorough`.
    pub name: String,
    pub is_golden: bool,
    pub status: Status,
    /// Where in the walk the check was made, and what it found. Empty if there is nothing to tell.
    pub message: String,
    pub(super) evidence: Evidence,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Passed,
    Updated,
    Failed,
    /// The walk could not be run.
    Broken,
}

/// What the HTML report shows of a failure. The pictures are PNG files.
#[derive(Default)]
pub(super) struct Evidence {
    pub golden: Option<Vec<u8>>,
    pub now: Option<Vec<u8>>,
    pub diff: Option<Vec<u8>>,
    pub excerpts: Option<[trace::Excerpt; 2]>,
}

impl Check {
    fn of_steps(name: &str, status: Status, message: String) -> Self {
        Self { name: name.into(), is_golden: false, status, message, evidence: Evidence::default() }
    }
}

impl WalkResult {
    pub(crate) fn broken(walk: &Path, cause: &anyhow::Error) -> Self {
        Self::new(walk, vec![Check::of_steps("steps", Status::Broken, format!("{cause:#}"))])
    }

    fn new(walk: &Path, checks: Vec<Check>) -> Self {
        let (played, took) = (Duration::ZERO, Duration::ZERO);
        Self {
            walk: walk.into(),
            checks,
            stale: Vec::new(),
            goldens: Vec::new(),
            unchecked: None,
            notes: Vec::new(),
            played,
            took,
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.count(Status::Failed) + self.count(Status::Broken) == 0
    }

    pub(crate) fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

impl Suite<'_> {
    /// Runs `walk`, and checks the captures whose names contain `filter`.
    pub(crate) fn run(&self, walk: &Walk, game: Option<Arc<Game>>, filter: &str) -> WalkResult {
        let start = Instant::now();
        let result = self.try_run(walk, game, filter);
        let result = result.unwrap_or_else(|cause| WalkResult::broken(walk.path(), &cause));
        WalkResult { took: start.elapsed(), ..result }
    }

    fn try_run(&self, walk: &Walk, game: Option<Arc<Game>>, filter: &str) -> Result<WalkResult> {
        let run = walk.perform(game, &self.hardware_selection.sound.flags, self.plugs)?;
        let (path, folder) = (walk.path(), Folder::beside(walk.path()));
        ensure!(
            walk.checks_something(),
            "{}: this walk checks nothing; give it a `shot`, a `listen` or a step in a game",
            path.display()
        );
        let own = self.by_file_name(&HardwareSelection::default(), &run.captures, path)?;
        let mut cases = self.by_file_name(&self.hardware_selection, &run.captures, path)?;
        let names = |named: &[(String, GoldenCase)]| -> BTreeSet<_> {
            named.iter().map(|(name, _)| name.clone()).collect()
        };
        let (mut made, stem) = (names(&cases), stem_of(path));
        let has_flags = made != names(&own)
            || !filter.is_empty()
            || self.hardware_selection.video.names.is_some()
            || self.hardware_selection.sound.names.is_some();
        let everything = HardwareSelection::naming_everything(self.plugs);
        let on_everything = run.captures.iter().flat_map(|it| everything.cases(it, self.plugs));
        made.extend(on_everything.map(|case| case.file_name(&stem)));

        cases.retain(|(_, case)| case.capture.name.contains(filter));
        let checks = cases.par_iter().map(|(file_name, case)| {
            self.check(case, &folder, file_name).with_context(|| case.capture.step.clone())
        });
        let mut result = WalkResult::new(path, checks.collect::<Result<_>>()?);
        let ticks = run.tape.iter().filter(|entry| matches!(entry.event, ReplayEvent::Tick(_)));
        result.played = duration_of(ticks.count() as u64);

        result.goldens.extend(made.iter().map(|name| folder.golden(name)));
        let mut selected = run.captures.iter().filter(|capture| capture.name.contains(filter));
        let unchecked =
            selected.find(|it| self.hardware_selection.cases(it, self.plugs).is_empty());
        result.unchecked =
            unchecked.map(|it| format!("{}: {}", it.step, self.hardware_selection.why_none(it)));

        if let Some(failure) = &run.failure {
            // The steps that were never reached may still want their goldens.
            result.checks.push(Check::of_steps("steps", Status::Failed, format!("{failure:#}")));
            return Ok(result);
        }
        result.checks.push(Check::of_steps("steps", Status::Passed, String::new()));
        let excuse =
            |it| format!("{it}; this passes in a walk that rheum wrote; put `try` before it");
        result.notes.extend(run.excused.iter().map(excuse));
        if self.is_thorough && !run.tape.is_empty() {
            result.checks.push(thorough_check(&run, path));
        }
        let listing = self.listings.of(&folder, self.plugs);
        let stale = |files| self.coverage(filter).stale(files, &made, &stem, has_flags);
        result.stale.extend(stale(listing.goldens_of(path)).iter().map(|it| folder.golden(it)));
        stale(listing.pending_of(path)).iter().try_for_each(|it| folder.forget_pending(it))?;
        Ok(result)
    }

    /// The goldens within `root` whose walk has gone, for the modes and devices of this run.
    pub(crate) fn orphans_within(&self, root: &Path) -> Result<Vec<PathBuf>> {
        let is_covered = |name: &&String| {
            GoldenName::of_any_walk(name, self.plugs)
                .is_some_and(|it| self.coverage("").includes(it))
        };
        let orphans = |folder: &Folder| -> Vec<_> {
            folder
                .listing(self.plugs)
                .orphans()
                .iter()
                .filter(is_covered)
                .map(|it| folder.golden(it))
                .collect()
        };
        Ok(Folder::all_within(root)?.iter().flat_map(orphans).collect())
    }

    fn coverage<'a>(&'a self, filter: &'a str) -> Coverage<'a> {
        Coverage { hardware_selection: &self.hardware_selection, filter, plugs: self.plugs }
    }

    fn by_file_name<'a>(
        &self,
        hardware_selection: &HardwareSelection,
        captures: &'a [Capture],
        walk: &Path,
    ) -> Result<Vec<(String, GoldenCase<'a>)>> {
        let (mut named, mut steps) = (Vec::new(), BTreeMap::new());
        for case in captures.iter().flat_map(|it| hardware_selection.cases(it, self.plugs)) {
            let (name, step) = (case.file_name(&stem_of(walk)), &case.capture.step);
            // Some file systems take no notice of case.
            if let Some(earlier) = steps.insert(name.to_lowercase(), step) {
                bail!("{step}: this name is taken by {earlier}");
            }
            named.push((name, case));
        }
        Ok(named)
    }

    fn check(&self, case: &GoldenCase, folder: &Folder, file_name: &str) -> Result<Check> {
        let GoldenCase { capture, variant, .. } = case;
        let (now, golden) = (case.render()?, folder.golden(file_name));
        let name = format!("{}.{variant}", capture.name);
        let mut check =
            Check { is_golden: true, ..Check::of_steps(&name, Status::Passed, String::new()) };
        match (now.mismatch_with(&golden), self.policy) {
            (None, _) => folder.forget_pending(file_name)?,
            (Some(_), Policy::Update) => {
                folder.accept(file_name, &now.to_file()?)?;
                (check.status, check.message) =
                    (Status::Updated, format!("wrote {}", golden.display()));
            }
            (Some(mismatch), Policy::Fail) => {
                let (file, diff) = (now.to_file()?, mismatch.diff().map(Picture::to_png));
                folder.keep_pending(file_name, &file, diff.as_deref())?;
                check.status = Status::Failed;
                check.message =
                    format!("{}: {variant}: {}", capture.step, mismatch.in_words(&golden));
                check.evidence.now = matches!(now, Content::Picture(..)).then_some(file);
                check.evidence.diff = diff;
                match mismatch {
                    Mismatch::Picture(golden, _) => check.evidence.golden = Some(golden.to_png()),
                    Mismatch::Trace(it) => check.evidence.excerpts = Some(it.excerpts),
                    Mismatch::Missing | Mismatch::Unreadable(_) => {}
                }
            }
        }
        Ok(check)
    }
}

fn thorough_check(run: &RunResult, walk: &Path) -> Check {
    let (status, message) = match check_thoroughly(&run.tape) {
        Ok(ThoroughCounts { reloads, cut_scenes, skips }) => {
            let [reloads, cut_scenes, skips] =
                [(reloads, "reload"), (cut_scenes, "cut-scene"), (skips, "skip")]
                    .map(|(count, noun)| counted(count, noun));
            (Status::Passed, format!("the same story after {reloads}, and {skips} in {cut_scenes}"))
        }
        Err(Divergence { line, cause }) => {
            (Status::Failed, format!("{}:{line}: {cause}", walk.display()))
        }
    };
    Check::of_steps("thorough", status, message)
}
