//! `rheum solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Verdict;
use crate::files::{self, InFile};
use crate::walk::{self, GameSource};
use crate::{script, solve, terminal};

#[derive(clap::Args)]
pub(super) struct Solve {
    /// A game's folder [default: the game in this folder, or else the built-in one]
    game: Option<PathBuf>,
    /// Write the shortest win as a .walk
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Give up after this many states. A move that has to be played in the engine counts as ten
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    limit: u32,
}

/// What a walk at `path` must begin with to find its game.
fn heading(path: &Path, game: &GameSource) -> Result<String> {
    ensure!(
        files::extension_of(path) == walk::EXTENSION,
        "{}: the output's name must end in .{}",
        path.display(),
        walk::EXTENSION
    );
    let folder = walk::folder_of(path);
    ensure!(folder.is_dir(), "{}: there is no folder {}", path.display(), folder.display());
    walk::heading(game, path).in_file(path)
}

impl Solve {
    pub(super) fn run(&self) -> Result<Verdict> {
        let source = GameSource::named_or_usual(self.game.as_deref());
        let (game, sources) = source.open()?;
        let influence = script::influence(&game, &sources).with_context(|| {
            let path = self.game.clone().unwrap_or_default();
            format!("{}: a search needs the source; name the game's folder", path.display())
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
                let text = format!("# A shortest win, from `rheum solve`.\n{heading}{lines}");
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
