//! `rheum fmt`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Verdict, complain};
use crate::files::{self, InFile};
use crate::formatting::{formatted, is_formatted_kind};
use crate::terminal::{self, counted};

#[derive(clap::Args)]
pub(super) struct Format {
    /// .rheum and .walk files, or folders to find them in
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing, but list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Format {
    pub(super) fn run(&self) -> Result<Verdict> {
        let (mut verdict, mut changed) = (Verdict::Passed, 0);
        let all = self.paths.iter().map(|it| files_at(it)).collect::<Result<Vec<_>>>()?.concat();
        for path in &all {
            match self.format(path) {
                Ok(false) => {}
                Ok(true) => {
                    terminal::print_line(path.strip_prefix(".").unwrap_or(path).display())?;
                    verdict =
                        verdict.max(if self.check { Verdict::Failed } else { Verdict::Passed });
                    changed += 1;
                }
                Err(error) => {
                    complain(&error);
                    verdict = Verdict::BadInput;
                }
            }
        }
        let verb = if self.check { "would change" } else { "changed" };
        terminal::print(format_args!("{changed} of {} {verb}", counted(all.len(), "file")))?;
        Ok(verdict)
    }

    /// Returns whether the file's layout was another.
    fn format(&self, path: &Path) -> Result<bool> {
        let bytes = files::read_unnamed(path).in_file(path)?;
        let tidy = formatted(path, &bytes)?;
        let differs = tidy.as_bytes() != bytes;
        if differs && !self.check {
            ensure!(
                !path.metadata()?.permissions().readonly(),
                "{}: this is read-only",
                path.display()
            );
            files::write(path, tidy.as_bytes())?;
        }
        Ok(differs)
    }
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        ensure!(
            is_formatted_kind(path),
            "{}: this is not a .rheum or a .walk file, or a folder",
            path.display()
        );
        return Ok(vec![path.into()]);
    }
    // A link may lead out of the folder, to a file that was not meant.
    let is_own = |it: &PathBuf| is_formatted_kind(it) && it.is_file() && !it.is_symlink();
    Ok(files::all_within(path)?.into_iter().filter(is_own).collect())
}
