//! Refuses a second value for a property that can have only one.

use std::collections::BTreeMap;

use crate::diagnostic::{Checked, Diagnostic};
use crate::source::{Sources, Span};
use crate::syntax::{Entry, Word};

/// The properties that one declaration has given so far, and where.
pub(super) struct Given<'a> {
    sources: &'a Sources,
    spans: BTreeMap<String, Span>,
}

impl<'a> Given<'a> {
    pub(super) fn new(sources: &'a Sources) -> Self {
        Self { sources, spans: BTreeMap::new() }
    }

    /// Refuses a property that has been given already. `property` is as the author would write it,
    /// such as `area` or `animation walk`.
    pub(super) fn once(&mut self, property: &str, span: Span) -> Checked<()> {
        let first = *self.spans.entry(property.into()).or_insert(span);
        if first == span {
            return Ok(());
        }
        Err(self.clash(span, format!("`{property}` is given twice"), first))
    }

    pub(super) fn word(&mut self, word: &Word) -> Checked<()> {
        self.once(word.as_str(), word.span)
    }

    /// Refuses a repeated entry, if its keyword is one of the `single` ones.
    pub(super) fn among(&mut self, single: &[&str], entry: &Entry) -> Checked<()> {
        if single.contains(&entry.keyword.as_str()) { self.word(&entry.keyword) } else { Ok(()) }
    }

    pub(super) fn clash(&self, span: Span, message: impl Into<String>, other: Span) -> Diagnostic {
        let (path, line) = (&self.sources.file(other.file).path, self.sources.line_of(other));
        Diagnostic::new(span, message).with_help(format!("the other is at {path}:{line}"))
    }
}

/// Refuses a `like` that would undo a property above it. `like` does not touch the `kept` ones.
pub(super) fn ensure_like_is_first(entries: &[Entry], kept: &[&str]) -> Checked<()> {
    let mut undone = entries.iter().map(|it| &it.keyword).filter(|it| !kept.contains(&it.as_str()));
    let first = undone.next().filter(|first| first.as_str() != "like");
    let Some((first, like)) = first.zip(undone.find(|it| it.as_str() == "like")) else {
        return Ok(());
    };
    Err(Diagnostic::new(like.span, format!("`like` would undo the `{}` before it", first.name))
        .with_help("put `like` first"))
}
