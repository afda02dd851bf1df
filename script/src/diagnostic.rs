//! What is wrong with a source, and where.

use std::fmt;

use codespan_reporting::diagnostic as report;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{Chars, Config, emit_to_string};

use super::outline::Place;
use super::source::{Sources, Span};

const MAX_SHOWN: usize = 20;
const MAX_IN_BRIEF: usize = 3;
/// A longer line is not source that anyone wrote, and is not worth showing.
const LONGEST_SHOWN_LINE: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Diagnostic {
    pub(super) span: Span,
    message: String,
    help: Option<String>,
    /// Whether the game, though unfit to play, can still be looked over.
    pub(super) spares_draft: bool,
}

pub(super) type Checked<T> = Result<T, Diagnostic>;

impl Diagnostic {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, spares_draft: false }
    }

    pub(super) fn sparing_draft(self) -> Self {
        Self { spares_draft: true, ..self }
    }

    /// Help that it has already is nearer to the fault, and stays.
    pub(super) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: self.help.or(Some(help.into())), ..self }
    }

    /// Names the one of `known` that `word` is most like, if any is much like it.
    pub(super) fn suggesting<S: AsRef<str>>(
        self,
        word: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        match nearest(word, known) {
            Some(nearest) => self.with_help(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    /// For a word that must be one of a few.
    pub(super) fn listing(self, word: &str, known: &[&str]) -> Self {
        self.suggesting(word, known).with_help(format!("use one of: {}", known.join(", ")))
    }
}

/// On one line, for where there is no source to show.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// The one of `known` that `word` is most like, if any is much like it.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let word = word.to_lowercase().replace('_', "-");
    let distance = |known: &str| {
        let is_part = word.len() > 2 && known.split('-').any(|part| part == word);
        let edits = if word.len() > 100 {
            usize::MAX
        } else {
            strsim::damerau_levenshtein(&word, &known.to_lowercase())
        };
        (edits <= (word.chars().count() + 1) / 3).then_some(edits).or(is_part.then_some(usize::MAX))
    };
    let near =
        known.into_iter().filter_map(|it| Some((distance(it.as_ref())?, it.as_ref().to_owned())));
    near.min().map(|(_, nearest)| nearest)
}

/// All the errors in a game's source, set out for the author.
#[derive(Debug)]
pub struct SourceErrors {
    in_full: String,
    /// The first few, each as its place and its message, with its line of source below.
    in_brief: String,
    first: String,
    pub each: Vec<SourceError>,
}

/// One of them, for a program to read.
#[derive(Debug, serde::Serialize)]
pub struct SourceError {
    #[serde(flatten)]
    place: Place,
    message: String,
    help: Option<String>,
}

/// An error as a window has room for it.
pub fn in_brief(error: &anyhow::Error) -> String {
    error
        .downcast_ref()
        .map_or_else(|| format!("{error:#}"), |it: &SourceErrors| it.in_brief.clone())
}

impl SourceErrors {
    pub(super) fn new(mut errors: Vec<Diagnostic>, sources: &Sources) -> Self {
        errors.sort();
        errors.dedup_by_key(|error| error.span);
        let mut files = SimpleFiles::new();
        for file in &sources.files {
            // The same length, so that spans hold, but nothing that could steer a terminal.
            let text = file
                .text
                .replace(|it: char| it.is_ascii_control() && it != '\n' && it != '\t', " ");
            files.add(sources.shown_path(file), text);
        }
        let mut text = String::new();
        for Diagnostic { span, message, help, .. } in errors.iter().take(MAX_SHOWN) {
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
            // Every span lies in its file.
            emit_to_string(
                &mut text,
                &config,
                &files,
                &report.with_label(report::Label::primary(span.file.0, span.range())),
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
        let placed = |Diagnostic { span, message, help, .. }| SourceError {
            place: Place::of(span, sources),
            message,
            help,
        };
        let each = errors.into_iter().map(placed).collect();
        Self { in_full: text + &total, in_brief, first, each }
    }

    /// Without its place.
    pub fn first(&self) -> String {
        self.first.clone()
    }
}

impl fmt::Display for SourceErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_full)
    }
}

impl std::error::Error for SourceErrors {}
