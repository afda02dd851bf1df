//! Talking to the user: results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a result. A reader that has seen enough and gone is no failure.
pub(crate) fn print(result: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{result}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a note, a warning or an error, as one line whatever a file's name or tags hold.
pub(crate) fn note(message: impl Display) {
    let line = format!("{message:#}").replace(char::is_control, " ");
    report(format_args!("rheum: {line}"));
}

/// Prints something of several lines that is not a result.
pub(crate) fn report(lines: impl Display) {
    // There is nowhere left to report a failure.
    writeln!(io::stderr(), "{lines}").ok();
}

/// A bar that shows only on a terminal, and leaves no trace.
pub(crate) fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}");
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}
