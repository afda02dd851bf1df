//! `rheum solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Verdict;
use crate::files::{self, InFile, Inputs, Output};
use crate::walk::{self, GameSource};
use crate::{solve, terminal};
use rheum_engine::container::digest;
use rheum_script as script;

const FIRST_LINE: &str = "# A shortest win, from `rheum solve`.";
const FIRST_LINE_OF_ANY_WIN: &str = "# A win, from `rheum solve`.";
const CHECKSUM_DIGITS: usize = 8;

#[derive(clap::Args)]
pub(super) struct Solve {
    /// A game's folder, or built-in
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Write a win as a .walk
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Give up after this much work. A move that is played in the engine counts as ten
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    limit: u32,
}

/// What a walk at `path` must begin with to find its game.
fn heading(path: &Path, game: &GameSource) -> Result<String> {
    files::ensure_extension(path, "the output", walk::EXTENSION)?;
    let folder = walk::folder_of(path);
    ensure!(folder.is_dir(), "{}: there is no folder {}", path.display(), folder.display());
    output(path, None)?;
    walk::heading(game, path).in_file(path)
}

/// The whole walk. Its first line has a checksum of the others, which shows any later edit.
fn with_first_line(body: &str, is_shortest: bool) -> String {
    let first = if is_shortest { FIRST_LINE } else { FIRST_LINE_OF_ANY_WIN };
    format!("{first} Checksum {}.\n{body}", &digest(body)[..CHECKSUM_DIGITS])
}

/// Whether the walk `old` has nothing of the author's in it that the `new` body would lose. While
/// `new` is not yet known, a solution with no checksum is allowed.
fn may_replace(old: &str, new: Option<&str>) -> bool {
    let (first, body) = old.split_once('\n').unwrap_or((old, ""));
    let is_within = |new: &str| {
        let mut new = new.lines();
        body.lines().all(|line| new.any(|it| it == line))
    };
    old.is_empty()
        || [true, false].iter().any(|&is_shortest| old == with_first_line(body, is_shortest))
        || first == FIRST_LINE && new.is_none_or(is_within)
}

fn output<'a>(path: &Path, body: Option<&'a str>) -> Result<Output<'a>> {
    Output::guarded(path, &Inputs::default(), move |path| {
        let old = files::read_unnamed(path).and_then(|bytes| files::text_of(&bytes));
        ensure!(
            old.is_ok_and(|old| may_replace(&old, body)),
            "this walk holds work of your own; choose another name or remove it"
        );
        Ok(())
    })
}

impl Solve {
    pub(super) fn run(&self) -> Result<Verdict> {
        let source = GameSource::named(&self.game);
        let (game, sources) = source.open()?;
        let dependencies = script::dependencies(&game, &sources).with_context(|| {
            format!("{}: a search needs the source; name the game's folder", self.game.display())
        })?;
        let heading = self.output.as_ref().map(|path| heading(path, &source)).transpose()?;

        let spinner = terminal::spinner();
        let progress = |progress: solve::Progress| {
            if !spinner.is_hidden() {
                spinner.set_message(progress.to_string());
            }
        };
        let report = solve::solve(&Arc::new(game), &dependencies, self.limit as usize, &progress);
        drop(spinner);
        terminal::print(&report)?;
        match (self.output.as_ref().zip(heading), report.winning_steps()) {
            (Some((path, heading)), Some((steps, is_shortest))) => {
                let lines = steps.iter().flat_map(|step| [step, "\n"]).collect::<String>();
                let body = format!("{heading}{lines}expect game is over\n");
                let body = files::composed(&body);
                output(path, Some(&body))?.write(with_first_line(&body, is_shortest).as_bytes())?;
            }
            (Some((path, _)), None) => {
                terminal::note(format_args!("{}: there is no win to write", path.display()));
            }
            (None, _) => {}
        }
        Ok(if report.is_clean() { Verdict::Passed } else { Verdict::Failed })
    }
}
