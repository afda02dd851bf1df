//! What is wrong with a source, and where.

use std::fmt;

use crate::span::Span;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Diagnostic {
    pub(super) span: Span,
    pub(super) message: String,
    pub(super) help: Option<String>,
    /// The word that the help proposes in place of the one that is written.
    pub(super) suggestion: Option<String>,
    /// The few words that may stand here, if they are known.
    pub(super) allowed: Box<[String]>,
    /// Whether this error only follows from another, and so is not shown beside it.
    pub(super) is_consequence: bool,
    /// Whether the game, though unfit to play, can still be looked over.
    pub(super) spares_draft: bool,
}

pub(super) type Checked<T> = Result<T, Diagnostic>;

impl Diagnostic {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: None,
            suggestion: None,
            allowed: Box::default(),
            is_consequence: false,
            spares_draft: false,
        }
    }

    pub(super) fn into_consequence(self) -> Self {
        Self { is_consequence: true, ..self }
    }

    pub(super) fn sparing_draft(self) -> Self {
        Self { spares_draft: true, ..self }
    }

    /// Adds help, unless the error has some already, which is nearer to the fault.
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
            Some(nearest) if self.help.is_none() => Self {
                help: Some(format!("did you mean `{nearest}`?")),
                suggestion: Some(nearest),
                ..self
            },
            _ => self,
        }
    }

    /// Suggests the nearest of the few words that are allowed, or else lists them all.
    pub(super) fn listing(self, word: &str, known: &[&str]) -> Self {
        let allowed = known.iter().map(ToString::to_string).collect();
        Self { allowed, ..self }
            .suggesting(word, known)
            .with_help(format!("use one of: {}", known.join(", ")))
    }
}

/// Writes the error on one line, for where there is no source to show.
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

/// The errors to show, in the order of the source and one for each span.
pub(super) fn in_order(mut errors: Vec<Diagnostic>) -> impl ExactSizeIterator<Item = Diagnostic> {
    // A build that fails must say why, so consequences are dropped only beside some other error.
    if errors.iter().any(|error| !error.is_consequence) {
        errors.retain(|error| !error.is_consequence);
    }
    errors.sort();
    errors.dedup_by_key(|error| error.span);
    errors.into_iter()
}
