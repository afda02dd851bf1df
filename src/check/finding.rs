//! What a check finds, and how it is told.

use std::fmt;

use serde::Serialize;

use super::subject::Subject;
use rheum_script::Place;

/// The kinds of warning. Authors write these names in their games, so none may change.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fault {
    ConcaveBox,
    CutOffBox,
    Unreachable,
    Unused,
    MissingGlyph,
    BorrowedGlyph,
    VanishingObject,
    VanishingText,
    LostMelody,
    UnsavedState,
    ConstantCondition,
    MissingAnimation,
    DeadHandler,
    CutLabel,
    ReducedScreen,
}

impl Fault {
    /// A game with a concave box does not run, so nobody can mean to have one.
    pub(crate) fn can_be_allowed(self) -> bool {
        self != Self::ConcaveBox
    }

    /// The faults that a comment such as `allow unused, unreachable: it is for the sequel` names.
    pub(super) fn allowed_by(comment: &str) -> impl Iterator<Item = Self> {
        let words = comment.strip_prefix("allow ").unwrap_or_default().split([' ', ',', ':', '.']);
        words.filter(|word| !word.is_empty()).map_while(|word| word.parse().ok())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Finding {
    #[serde(rename = "kind")]
    pub fault: Fault,
    #[serde(skip)]
    pub subject: Subject,
    pub message: String,
    /// What the author can do about the fault.
    pub help: String,
    /// The video modes that have the fault, if it depends on the mode.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modes: Vec<&'static str>,
    /// The sound devices that have the fault, if it depends on the device.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<&'static str>,
}

impl Finding {
    pub(super) fn new(fault: Fault, subject: Subject, message: String, help: &str) -> Self {
        Self { fault, subject, message, help: help.into(), modes: Vec::new(), devices: Vec::new() }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Warning {
    /// Where the fault is in the source. A declaration in a built game has no place.
    #[serde(flatten)]
    pub(super) place: Option<Place>,
    #[serde(flatten)]
    pub(super) finding: Finding,
}

impl Warning {
    /// Its place, its kind, and its message and help.
    pub(crate) fn parts(&self) -> (Option<&Place>, Fault, [&str; 2]) {
        (self.place.as_ref(), self.finding.fault, [&self.finding.message, &self.finding.help])
    }
}

/// A warning is one line, in the form that editors follow to the place.
impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { file, line, column, .. }) = &self.place {
            write!(f, "{file}:{line}:{column}: ")?;
        }
        let Finding { fault, message, help, .. } = &self.finding;
        write!(f, "warning: {message}; {help} [{fault}]")
    }
}

/// Items as a list in prose: `a`, `a and b` or `a, b and c`.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, earlier @ [_, ..])) => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}
