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
    /// A game's folder [default: this one]
    game: Option<PathBuf>,
    /// Write the shortest win as a .walk
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Give up after this many states. A move that has to be played in the engine counts as ten
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    limit: u32,
}

/// What a walk at `path` must begin with to find the game in `folder`.
fn heading(path: &Path, folder: &Path) -> Result<String> {
    ensure!(
        files::extension_of(path) == walk::EXTENSION,
        "{}: the output's name must end in .{}",
        path.display(),
        walk::EXTENSION
    );
    walk::heading(&GameSource::At(folder.into()), path).in_file(path)
}

impl Solve {
    pub(super) fn run(&self) -> Result<Verdict> {
        let folder = self.game.as_deref().unwrap_or(Path::new("."));
        ensure!(
            self.game.is_some() || script::has_source(folder),
            "there is no game in this folder; name the folder of one"
        );
        let (game, sources) = script::open(folder)?;
        let influence = script::influence(&game, &sources).with_context(|| {
            format!("{}: a search needs the source; name the game's folder", folder.display())
        })?;
        let heading = self.output.as_ref().map(|path| heading(path, folder)).transpose()?;

        let bar = terminal::progress_bar(self.limit as usize);
        let progress = |work| bar.set_position(work as u64);
        let report = solve::solve(&Arc::new(game), &influence, self.limit as usize, &progress);
        drop(bar);
        terminal::print(&report)?;
        if let Some((path, heading)) = self.output.as_ref().zip(heading) {
            match report.winning_steps() {
                Some(steps) => {
                    let steps =
                        ["start".into()].iter().chain(steps).cloned().collect::<Vec<String>>();
                    let text = format!(
                        "# A shortest win, from `rheum solve`.\n{heading}{}\n",
                        steps.join("\n")
                    );
                    files::write(path, text.as_bytes())?;
                }
                None => {
                    terminal::note(format_args!("{}: there is no win to write", path.display()))
                }
            }
        }
        Ok(if report.is_clean() { Verdict::Passed } else { Verdict::Failed })
    }
}
