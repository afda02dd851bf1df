//! `rheum review`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::golden::Pending;
use crate::{Plugs, terminal};

#[derive(clap::Args)]
pub(super) struct Review {
    /// A .walk file, or a folder to look through
    #[arg(default_value = ".")]
    path: PathBuf,
}

enum Answer {
    Accept,
    Reject,
    Skip,
    Quit,
}

fn is_under_ci() -> bool {
    std::env::var_os("CI").is_some_and(|value| !["", "0", "false"].iter().any(|no| value == *no))
}

/// Asks what to do with a pending file. The end of the input means to quit.
fn ask() -> Result<Answer> {
    loop {
        terminal::print("  [a]ccept, [r]eject, [s]kip or [q]uit, then Enter")?;
        match io::stdin().lines().next().transpose()?.unwrap_or("q".into()).to_lowercase().trim() {
            "a" | "accept" | "y" | "yes" => return Ok(Answer::Accept),
            "r" | "reject" | "n" | "no" => return Ok(Answer::Reject),
            "s" | "skip" => return Ok(Answer::Skip),
            "q" | "quit" => return Ok(Answer::Quit),
            _ => {}
        }
    }
}

impl Review {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        ensure!(!is_under_ci(), "CI is set, so only `rheum test --update` may write goldens");
        let all = Pending::at(&self.path, plugs)?;
        if all.is_empty() {
            return terminal::print("Nothing is pending.");
        }
        let (mut accepted, mut rejected) = (0, 0);
        for (pending, number) in all.iter().zip(1..) {
            terminal::print(format_args!(
                "{number} of {}: {}",
                all.len(),
                pending.golden().display()
            ))?;
            let description = pending.describe(io::stdout().is_terminal());
            terminal::print(description.unwrap_or_else(|error| format!("  {error:#}")))?;
            match ask()? {
                Answer::Accept => pending.accept().map(|()| accepted += 1)?,
                Answer::Reject => pending.reject().map(|()| rejected += 1)?,
                Answer::Skip => {}
                Answer::Quit => break,
            }
        }
        let left = all.len() - accepted - rejected;
        terminal::print(format_args!("{accepted} accepted, {rejected} rejected, {left} pending"))
    }
}
