//! `rheum test`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;

use super::hardware_selection::HardwareFlags;
use super::{Verdict, complain};
use crate::Plugs;
use crate::files::{self, InFile};
use crate::golden::{self, Folder, Policy, Status, Suite, WalkResult};
use crate::terminal::{self, counted};
use crate::walk::{self, GameSource, GamesAround, Walk};

#[derive(clap::Args)]
pub(super) struct Test {
    /// .walk files, or folders to find them in
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept what has changed, and write the goldens that are missing
    #[arg(long)]
    update: bool,
    /// If every walk passes, delete the goldens that no step makes any more
    #[arg(long)]
    prune: bool,
    /// Also save and load at every tick, and skip each cut-scene at many points
    #[arg(long)]
    thorough: bool,
    /// Only the walks whose path holds this text, and the shots and listens whose name does
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Only the Ith of N shares of the walks, counted from 1
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    #[expect(clippy::doc_markdown, reason = "this is the help, where marks would show")]
    junit: Option<PathBuf>,
    /// Write the HTML report here [default: among the pending files, on a failure]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Play this folder or built game in place of each walk's own
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
    #[command(flatten)]
    hardware_selection: HardwareFlags,
}

#[derive(Clone, Copy)]
struct Shard {
    /// Which share of the walks to run, counted from 0.
    index: usize,
    of: usize,
}

impl Shard {
    const WHOLE: Self = Self { index: 0, of: 1 };

    fn parse(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(number, of)| (number.parse::<usize>(), of.parse())) {
            Some((Ok(number @ 1..), Ok(of))) if number <= of => Ok(Self { index: number - 1, of }),
            _ => bail!("use a share and the number of shares, from 1/4 to 4/4 for example"),
        }
    }
}

/// A walk that is to be run.
struct Job<'a> {
    path: PathBuf,
    /// The parsed walk, and the game that it plays.
    walk: Result<(Walk, Option<GameSource>)>,
    /// The text that the names of the walk's captures must contain.
    filter: &'a str,
}

impl Test {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<Verdict> {
        for (output, extension) in [(&self.junit, "xml"), (&self.report, "html")] {
            output
                .iter()
                .try_for_each(|path| files::ensure_extension(path, "this report", extension))?;
        }
        super::outputs::check_reports(self.junit.as_deref(), self.report.as_deref())?;
        let (start, suite, jobs) = (Instant::now(), self.suite(plugs)?, self.jobs()?);
        let sources = jobs.iter().filter_map(|job| job.walk.as_ref().ok()?.1.clone());
        let open = |source: GameSource| {
            let game = source.open().inspect_err(complain).map(|(game, _)| Arc::new(game));
            (source, game)
        };
        let games: BTreeMap<_, _> =
            sources.collect::<BTreeSet<_>>().into_par_iter().map(open).collect();

        let bar = terminal::progress_bar(jobs.len());
        let run = |Job { path, walk, filter }: &Job| match walk {
            Err(cause) => WalkResult::broken(path, cause),
            Ok((walk, source)) => match source.as_ref().map(|it| games[it].as_ref()).transpose() {
                Ok(game) => suite.run(walk, game.cloned(), filter),
                Err(cause) => {
                    let cause = format!("{cause:#}");
                    let gist = cause.lines().next().unwrap_or_default();
                    WalkResult::broken(
                        path,
                        &anyhow!("{}: its game does not open: {gist}", path.display()),
                    )
                }
            },
        };
        let mut results: Vec<_> = jobs.par_iter().map(run).inspect(|_| bar.inc(1)).collect();
        drop(bar);

        refuse_run_without_goldens(&mut results);
        results.iter().try_for_each(print_result)?;
        // Goldens are deleted only after all else that can fail.
        self.write_reports(&results)?;
        self.deal_with_stale(&suite, &results)?;
        conclude(&results, start.elapsed())
    }

    fn suite<'a>(&self, plugs: &'a Plugs) -> Result<Suite<'a>> {
        let policy = if self.update { Policy::Update } else { Policy::Fail };
        Ok(Suite {
            plugs,
            hardware_selection: self.hardware_selection.checked(plugs)?,
            policy,
            is_thorough: self.thorough,
            listings: golden::Listings::default(),
        })
    }

    fn jobs(&self) -> Result<Vec<Job<'_>>> {
        let (mut jobs, mut seen) = (Vec::new(), BTreeSet::new());
        let (mut folders, mut games) = (BTreeSet::new(), GamesAround::default());
        for root in &self.paths {
            for path in walks_at(root)? {
                if folders.insert(Folder::beside(&path)) {
                    Folder::beside(&path).ensure_no_link_escapes()?;
                }
                if seen.insert(path.canonicalize().in_file(&path)?) {
                    jobs.extend(self.job(path, root, &mut games));
                }
            }
        }
        let filter = self.filter.as_deref().unwrap_or_default();
        ensure!(!jobs.is_empty(), "no walk, shot or listen has `{filter}` in its name");
        if let Some(game) = &self.game {
            let may_play = |job: &Job| !matches!(job.walk, Ok((_, None)));
            ensure!(
                jobs.iter().any(may_play),
                "{}: none of these walks plays a game, so --game would test nothing",
                game.display()
            );
        }
        let Shard { index, of } = self.shard.unwrap_or(Shard::WHOLE);
        Ok(jobs.into_iter().skip(index).step_by(of).collect())
    }

    /// The job for the walk at `path`, or `None` if the filter leaves it out.
    fn job(&self, path: PathBuf, root: &Path, games: &mut GamesAround) -> Option<Job<'_>> {
        let walk = Walk::read(&path).and_then(|walk| {
            let game = walk.game_among(self.game.as_deref(), games)?;
            Ok((walk, game))
        });
        let filter = self.filter.as_deref().unwrap_or_default();
        let within = path.strip_prefix(root).ok().filter(|_| root.is_dir() && root.is_absolute());
        if within.unwrap_or(&path).to_string_lossy().contains(filter) {
            return Some(Job { path, walk, filter: "" });
        }
        // A walk that cannot be read may hold the very shot that is asked for.
        let has_match = (walk.as_ref().ok())
            .is_none_or(|(walk, _)| walk.capture_names().any(|name| name.contains(filter)));
        has_match.then_some(Job { path, walk, filter })
    }

    fn deal_with_stale(&self, suite: &Suite, results: &[WalkResult]) -> Result<()> {
        let mut stale: BTreeSet<_> = results.iter().flat_map(|it| it.stale.clone()).collect();
        // A golden with no walk may be that of a renamed walk which this run has left out.
        if self.filter.is_none() && self.shard.is_none_or(|shard| shard.of == 1) {
            for root in self.paths.iter().filter(|root| root.is_dir()) {
                stale.extend(suite.orphans_within(root)?);
            }
        }
        if stale.is_empty() {
            return Ok(());
        }
        // One file may have several names: through links, paths that overlap, or letter case.
        let goldens = results.iter().flat_map(|result| &result.goldens);
        let mut seen: BTreeSet<_> = goldens.filter_map(|it| it.canonicalize().ok()).collect();
        stale.retain(|path| path.canonicalize().ok().is_none_or(|file| seen.insert(file)));

        let prunes = self.prune && results.iter().all(WalkResult::has_passed);
        for path in &stale {
            if prunes {
                std::fs::remove_file(path).in_file(path)?;
            }
            let word = if prunes { "pruned" } else { "stale " };
            terminal::print_line(format_args!("{word} {}", path.display()))?;
        }
        match (stale.is_empty() || prunes, self.prune) {
            (true, _) => Ok(()),
            (false, true) => terminal::print("Nothing was pruned, because the run did not pass."),
            (false, false) => {
                terminal::print("No step makes the stale goldens; --prune deletes them.")
            }
        }
    }

    fn write_reports(&self, results: &[WalkResult]) -> Result<()> {
        let folders: BTreeSet<_> = results.iter().map(|it| Folder::beside(&it.walk)).collect();
        folders.iter().try_for_each(Folder::tidy)?;
        if let Some(path) = &self.junit {
            files::write_with_folders(path, golden::junit_report(results)?.as_bytes())?;
        }
        let path = match (&self.report, results.iter().find(|it| it.count(Status::Failed) > 0)) {
            (Some(path), _) => path.clone(),
            (None, Some(first_failed)) => {
                let folder = Folder::beside(&first_failed.walk);
                folder.make_pending_folder()?;
                folder.report()
            }
            (None, None) => return Ok(()),
        };
        files::write_with_folders(&path, golden::html_report(results)?.as_bytes())?;
        terminal::print_line(format_args!("Report: {}", path.display()))
    }
}

fn walks_at(root: &Path) -> Result<Vec<PathBuf>> {
    if root.metadata().in_file(root)?.is_file() {
        ensure!(
            walk::is_walk(root),
            "{}: name a .walk file, or a folder that has some",
            root.display()
        );
        return Ok(vec![root.into()]);
    }
    // A link that leads nowhere is kept, so that it is reported and not passed over.
    let mut found = files::all_within(root)?;
    found.retain(|it| walk::is_walk(it) && (it.is_file() || !it.exists()));
    found.first().with_context(|| format!("{}: there is no .walk file here", root.display()))?;
    Ok(found.iter().map(|path| path.strip_prefix(".").unwrap_or(path).into()).collect())
}

/// A run that selects shots or listens, and then compares none of them, must not pass.
fn refuse_run_without_goldens(results: &mut [WalkResult]) {
    if results.iter().flat_map(|result| &result.checks).any(|check| check.is_golden) {
        return;
    }
    for result in results.iter_mut().filter(|result| result.has_passed()) {
        if let Some(why) = &result.unchecked {
            *result =
                WalkResult::broken(&result.walk, &anyhow!("{why}, and the run checks no other"));
        }
    }
}

fn print_result(result: &WalkResult) -> Result<()> {
    if let Some(check) = result.checks.iter().find(|check| check.status == Status::Broken) {
        terminal::note(&check.message);
        return Ok(());
    }
    let word = if result.count(Status::Failed) == 0 { "ok    " } else { "FAILED" };
    let goldens = counted(result.checks.iter().filter(|check| check.is_golden).count(), "golden");
    let played = match result.played.as_secs() {
        0 => String::new(),
        seconds => format!(", {}:{:02} of play", seconds / 60, seconds % 60),
    };
    terminal::print_line(format_args!("{word} {}: {goldens}{played}", result.walk.display()))?;
    let notes = result.notes.iter();
    let told = result.checks.iter().map(|check| &check.message).filter(|it| !it.is_empty());
    told.chain(notes).try_for_each(|text| terminal::print_line(format_args!("  {text}")))
}

fn conclude(results: &[WalkResult], took: Duration) -> Result<Verdict> {
    if results.is_empty() {
        terminal::print("This shard has no walk: there are more shards than walks.")?;
        return Ok(Verdict::Passed);
    }
    let having = |status| results.iter().filter(|result| result.count(status) > 0).count();
    let (failed, broken) = (having(Status::Failed), having(Status::Broken));
    if broken == results.len() && broken > 0 {
        return Ok(Verdict::BadInput);
    }
    let updated: usize = results.iter().map(|result| result.count(Status::Updated)).sum();
    let mut parts = vec![format!("{} passed", counted(results.len() - failed - broken, "walk"))];
    parts.extend((failed > 0).then(|| format!("{failed} failed")));
    parts.extend((broken > 0).then(|| format!("{broken} could not be run")));
    parts.extend((updated > 0).then(|| format!("{} written", counted(updated, "golden"))));
    terminal::print(format_args!("{}, in {:.1} s", parts.join(", "), took.as_secs_f64()))?;
    let mut checks = results.iter().flat_map(|result| &result.checks);
    if checks.any(|check| check.is_golden && check.status == Status::Failed) {
        terminal::print(
            "Go through the changes with `rheum review`, or accept all with --update.",
        )?;
    }
    Ok(match (broken, failed) {
        (0, 0) => Verdict::Passed,
        (0, _) => Verdict::Failed,
        _ => Verdict::BadInput,
    })
}
