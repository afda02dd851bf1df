//! `rheum solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Verdict;
use crate::files::{self, InFile};
use crate::walk::{self, GameSource, Walk};
use crate::{script, solve, terminal};

const FIRST_LINE: &str = "# A shortest win, from `rheum solve`.";

#[derive(clap::Args)]
pub(super) struct Solve {
    /// A game's folder, or built-in
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Write the shortest win as a .walk
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Give up after this many states. A move that has to be played in the engine counts as ten
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    limit: u32,
}

/// What a walk at `path` must begin with to find its game.
fn heading(path: &Path, game: &GameSource) -> Result<String> {
    files::ensure_extension(path, "the output", walk::EXTENSION)?;
    let folder = walk::folder_of(path);
    ensure!(folder.is_dir(), "{}: there is no folder {}", path.display(), folder.display());
    let is_ours = || {
        files::read(path).is_ok_and(|file| file.starts_with(FIRST_LINE.as_bytes()))
            && Walk::read(path).is_ok_and(|walk| walk.capture_names().next().is_none())
    };
    ensure!(
        !path.exists() || is_ours(),
        "{}: this walk holds work of your own; choose another name or remove it",
        path.display()
    );
    walk::heading(game, path).in_file(path)
}

impl Solve {
    pub(super) fn run(&self) -> Result<Verdict> {
        let source = GameSource::named(&self.game);
        let (game, sources) = source.open()?;
        let influence = script::influence(&game, &sources).with_context(|| {
            format!("{}: a search needs the source; name the game's folder", self.game.display())
        })?;
        let heading = self.output.as_ref().map(|path| heading(path, &source)).transpose()?;

        let bar = terminal::progress_bar(self.limit as usize);
        let progress = |work| bar.set_position(work as u64);
        let report = solve::solve(&Arc::new(game), &influence, self.limit as usize, &progress);
        drop(bar);
        terminal::print(&report)?;
        match (self.output.as_ref().zip(heading), report.winning_steps()) {
            (Some((path, heading)), Some(steps)) => {
                let lines = steps.iter().flat_map(|step| [step, "\n"]).collect::<String>();
                let text = format!("{FIRST_LINE}\n{heading}{lines}expect game is over\n");
                files::write(path, text.as_bytes())?;
            }
            (Some((path, _)), None) => {
                terminal::note(format_args!("{}: there is no win to write", path.display()));
            }
            (None, _) => {}
        }
        Ok(if report.is_clean() { Verdict::Passed } else { Verdict::Failed })
    }
}
