//! Sets out errors for the author, and for programs to read.

use std::collections::BTreeMap;
use std::fmt;

use codespan_reporting::diagnostic as report;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{Chars, Config, emit_to_string};

use crate::diagnostic::{Diagnostic, in_order};
use crate::source::{Location, Place, Sources};

const MAX_SHOWN: usize = 20;
const MAX_IN_BRIEF: usize = 3;
/// A longer line is not source that anyone wrote, and is not worth showing.
const LONGEST_SHOWN_LINE: usize = 1000;

/// All the errors in a game's source, set out for the author.
#[derive(Debug)]
pub struct SourceErrors {
    in_full: String,
    /// The first few errors, each as its place and its message, with its line of source below.
    in_brief: String,
    first: String,
    /// Every error, in the order of the source.
    pub each: Vec<SourceError>,
}

/// One error in a game's source, for a program to read.
#[derive(Debug, serde::Serialize)]
pub struct SourceError {
    /// Where the error starts.
    #[serde(flatten)]
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// How it might be mended.
    pub help: Option<String>,
    /// The source that is wrong.
    #[serde(skip)]
    pub location: Location,
    /// The word that was probably meant, to be put in place of the one at `location`.
    #[serde(skip)]
    pub suggestion: Option<String>,
}

impl SourceError {
    pub(crate) fn new(error: Diagnostic, sources: &Sources) -> Self {
        let Diagnostic { span, message, help, suggestion, .. } = error;
        Self {
            place: sources.place(span),
            message,
            help,
            location: sources.location(span),
            suggestion,
        }
    }
}

/// Any error in few enough lines for a window. Of [`SourceErrors`], the first three are given.
pub fn in_brief(error: &anyhow::Error) -> String {
    error
        .downcast_ref()
        .map_or_else(|| format!("{error:#}"), |it: &SourceErrors| it.in_brief.clone())
}

impl SourceErrors {
    pub(crate) fn new(errors: Vec<Diagnostic>, sources: &Sources) -> Self {
        let errors: Vec<_> = in_order(errors).collect();
        let (mut files, mut shown_ids, mut text) =
            (SimpleFiles::new(), BTreeMap::new(), String::new());
        for Diagnostic { span, message, help, .. } in errors.iter().take(MAX_SHOWN) {
            let shown_id = *shown_ids.entry(span.file).or_insert_with(|| {
                // Control characters could steer a terminal. Spaces for them keep the spans right.
                let file = sources.file(span.file);
                let is_control = |it: char| it.is_ascii_control() && it != '\n' && it != '\t';
                files.add(sources.shown_path(file), file.text.replace(is_control, " "))
            });
            let mut config = Config { chars: Chars::ascii(), ..Config::default() };
            let line = sources.line(&sources.file(span.file).path, sources.line_of(*span));
            if line.is_some_and(|line| line.len() > LONGEST_SHOWN_LINE) {
                config.display_style = codespan_reporting::term::DisplayStyle::Short;
            }
            let message: String =
                message.replace(char::is_control, " ").chars().take(LONGEST_SHOWN_LINE).collect();
            let report = report::Diagnostic::error()
                .with_message(message)
                .with_notes(help.iter().cloned().collect());
            // This fails only for a span outside its file, and there are none.
            emit_to_string(
                &mut text,
                &config,
                &files,
                &report.with_label(report::Label::primary(shown_id, span.range())),
            )
            .ok();
        }
        let total = match errors.len() {
            1 => "1 error".into(),
            count @ ..=MAX_SHOWN => format!("{count} errors"),
            _ => format!("these are the first {MAX_SHOWN} errors"),
        };
        let briefly = |error: &Diagnostic| {
            let (path, number) = (&sources.file(error.span.file).path, sources.line_of(error.span));
            let line = sources.line(path, number).unwrap_or_default().trim();
            format!(
                "{path}:{number}: {error}\n→ {}",
                line.chars().take(LONGEST_SHOWN_LINE).collect::<String>()
            )
        };
        let in_brief = errors.iter().take(MAX_IN_BRIEF).map(briefly).collect::<Vec<_>>().join("\n");
        let first = errors.first().map(ToString::to_string).unwrap_or_default();
        let each = errors.into_iter().map(|error| SourceError::new(error, sources)).collect();
        Self { in_full: text + &total, in_brief, first, each }
    }

    /// The first error's message and help, without its place.
    pub(crate) fn first(&self) -> String {
        self.first.clone()
    }
}

impl fmt::Display for SourceErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_full)
    }
}

impl std::error::Error for SourceErrors {}
