//! A change to the source, and the text that it replaces.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::declaration::{Declaration, Found};
use super::placing::{insertion, removal};
use super::property::{Property, plain_text, quoted};
use crate::analysis::SymbolKind;
use crate::syntax::Body;
use rheum_engine::game::Name;

/// A change to the source, which is made whole or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceEdit {
    pub(super) steps: Vec<Step>,
    /// What the steps have once made of each file. While the files are just as they were then, these
    /// bytes stand in for the steps, so that undoing an edit gives back every space and comment.
    pub(super) outcome: Vec<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Outcome {
    pub(super) path: String,
    pub(super) before: Arc<[u8]>,
    pub(super) after: Arc<[u8]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Within(Declaration, Change),
    Rename { kind: SymbolKind, old: Name, new: Name },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Property {
        old: Option<Property>,
        new: Option<Property>,
        /// The property before this one, so that undoing a removal puts it back where it was.
        follows: Option<Property>,
    },
    Label {
        old: Option<String>,
        new: Option<String>,
    },
}

impl SourceEdit {
    fn of(steps: Vec<Step>) -> Self {
        Self { steps, outcome: Vec::new() }
    }

    fn within(declaration: Declaration, change: Change) -> Self {
        Self::of(vec![Step::Within(declaration, change)])
    }

    /// An edit that adds a property.
    pub fn add(declaration: Declaration, new: Property) -> Self {
        Self::within(declaration, Change::Property { old: None, new: Some(new), follows: None })
    }

    /// An edit that replaces the property which is written as `old`.
    pub fn change(declaration: Declaration, old: Property, new: Property) -> Self {
        if old == new {
            return Self::default();
        }
        Self::within(
            declaration,
            Change::Property { old: Some(old), new: Some(new), follows: None },
        )
    }

    /// An edit that removes a property. `among` are all the declaration's properties.
    pub fn remove(declaration: Declaration, old: Property, among: &[Property]) -> Self {
        let follows = among.iter().take_while(|it| **it != old).last().cloned();
        Self::within(declaration, Change::Property { old: Some(old), new: None, follows })
    }

    /// An edit that gives a room or a thing another label, or none.
    pub fn label(declaration: Declaration, old: Option<String>, new: Option<String>) -> Self {
        if old == new {
            Self::default()
        } else {
            Self::within(declaration, Change::Label { old, new })
        }
    }

    /// An edit that changes a name wherever the script language uses it.
    pub fn rename(kind: SymbolKind, old: Name, new: Name) -> Self {
        Self::of(vec![Step::Rename { kind, old, new }])
    }

    /// Whether the edit changes nothing.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The edit that undoes this one.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        for Outcome { before, after, .. } in &mut self.outcome {
            std::mem::swap(before, after);
        }
        self.steps.reverse();
        for step in &mut self.steps {
            match step {
                Step::Within(_, Change::Property { old, new, .. }) => std::mem::swap(old, new),
                Step::Within(_, Change::Label { old, new }) => std::mem::swap(old, new),
                Step::Rename { old, new, .. } => std::mem::swap(old, new),
            }
        }
        self
    }
}

/// Makes one edit of several, in their order.
impl FromIterator<Self> for SourceEdit {
    fn from_iter<I: IntoIterator<Item = Self>>(edits: I) -> Self {
        Self::of(edits.into_iter().flat_map(|it| it.steps).collect())
    }
}

impl fmt::Display for SourceEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |step: &Step| match step {
            Step::Within(name, Change::Property { new: Some(new), .. }) => {
                format!("`{new}` in {name}")
            }
            Step::Within(name, Change::Property { old, .. }) => {
                format!("removing `{}` from {name}", old.as_ref().map_or("", |it| &it.0))
            }
            Step::Within(name, Change::Label { new, .. }) => {
                format!("the label {} of {name}", quoted(new.as_deref().unwrap_or_default()))
            }
            Step::Rename { old, new, .. } => format!("renaming {old} to {new}"),
        };
        f.write_str(&self.steps.iter().map(words).collect::<Vec<_>>().join(" with "))
    }
}

impl Change {
    /// What to replace in the file's text, and with what. `None` if the change no longer fits.
    pub(super) fn replacement(&self, found: &Found) -> Option<(Range<usize>, String)> {
        let (entries, text) = (found.properties, found.text);
        let properties = || entries.iter().map(|it| (it, Property::at(it.span, text)));
        let find =
            |wanted: &Property| properties().find(|(_, it)| it.is_like(wanted)).map(|(it, _)| it);
        match self {
            Self::Property { old: Some(old), new: Some(new), .. } => {
                Some((find(old)?.span.range(), new.to_string()))
            }
            Self::Property { old: Some(old), .. } => {
                Some((removal(find(old)?.span, text), String::new()))
            }
            Self::Property { new, follows, .. } => {
                let new =
                    new.as_ref().filter(|new| properties().all(|(_, it)| !new.overrules(&it)))?;
                let is_nested = found.entry.is_some();
                let alike = entries.iter().rfind(|it| it.keyword.as_str() == new.keyword());
                let plain = entries.iter().take_while(|it| matches!(it.body, Body::None)).last();
                let usual = alike.or(plain.filter(|_| !new.has_block())).filter(|_| is_nested);
                let before = follows.as_ref().and_then(find).or(usual).or(entries.last());
                let (at, words) = insertion(new, before, found);
                Some((at..at, words))
            }
            Self::Label { old, new } => {
                let [name, next, ..] = &found.entry?.arguments[..] else { return None };
                let written = plain_text(next);
                let end = if written.is_some() { next.span.end } else { name.span.end };
                let new = new.as_ref().map(|it| format!(" {}", quoted(it))).unwrap_or_default();
                (written == *old).then_some((name.span.end..end, new))
            }
        }
    }
}
