//! Talking to the user: results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

static IS_OUTPUT_RESERVED: AtomicBool = AtomicBool::new(false);

/// Leaves standard output to a protocol. Results then go to standard error.
pub(crate) fn reserve_standard_output() {
    IS_OUTPUT_RESERVED.store(true, Ordering::Relaxed);
}

/// Prints a result. A closed pipe is no failure: its reader has seen enough.
pub(crate) fn print(result: impl Display) -> Result<()> {
    if IS_OUTPUT_RESERVED.load(Ordering::Relaxed) {
        report(result);
        return Ok(());
    }
    match writeln!(io::stdout(), "{result}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a result as one line, whatever a file's name or a user's text holds.
pub(crate) fn print_line(result: impl Display) -> Result<()> {
    print(on_one_line(result))
}

/// Prints a note, a warning or an error, likewise as one line.
pub(crate) fn note(message: impl Display) {
    report(format_args!("rheum: {}", on_one_line(message)));
}

fn on_one_line(text: impl Display) -> String {
    plain(text).replace(char::is_control, " ")
}

/// A message with its causes, and without the number that ends each error of the system's.
pub(crate) fn plain(message: impl Display) -> String {
    let message = format!("{message:#}");
    let mut pieces = message.split(" (os error ");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, piece| all + piece.split_once(')').map_or(piece, |it| it.1))
}

/// A count with its noun, such as `1 walk` or `2 walks`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints something of several lines that is not a result.
pub(crate) fn report(lines: impl Display) {
    // There is nowhere left to report a failure.
    writeln!(io::stderr(), "{}", plain(lines)).ok();
}

/// A bar that shows only on a terminal, and leaves no trace.
pub(crate) fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}");
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}

/// The same for work of no known length, which says how far it has got in its message.
pub(crate) fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} {elapsed}");
    ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_finish(ProgressFinish::AndClear)
}
