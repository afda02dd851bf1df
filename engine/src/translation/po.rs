//! Gettext's PO files, with all that a translator has put in them.
//!
//! Not left to `polib`, which drops obsolete entries and unknown headers, or to `rspolib`: both
//! panic on a line out of place.

mod charset;
mod lexer;
mod parser;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::Arc;

use anyhow::{Result, ensure};
pub(super) use writer::quoted;

const MAX_FILE_MEGABYTES: usize = 16;
/// The limit is four times what a text in a script may have.
pub(super) const MAX_STRING_BYTES: usize = 40_000;
/// The domain of the entries before any `domain` line.
const DEFAULT_DOMAIN: &str = "messages";

/// What an entry has if its translation depends on a number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Plural {
    /// The entry's `msgid_plural`.
    pub(super) original: String,
    /// The translations from `msgstr[1]` on.
    pub(super) later_forms: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Entry {
    /// The translator's own comments, each with its `#`.
    pub(super) comments: Vec<String>,
    /// The comments for the translator, from the source.
    pub(super) notes: Vec<String>,
    pub(super) places: Vec<String>,
    pub(super) flags: Vec<String>,
    /// The `#|` lines, which say what a fuzzy translation was made for.
    pub(super) previous: Vec<String>,
    /// The gettext domain, or `None` for the default. A game makes no difference between domains.
    pub(super) domain: Option<Arc<str>>,
    pub(super) context: Option<String>,
    pub(super) original: String,
    /// The entry's `msgstr`, or its `msgstr[0]`.
    pub(super) translation: String,
    pub(super) plural: Option<Plural>,
    pub(super) is_obsolete: bool,
    /// The line of the entry's first `msgstr`.
    pub(super) line: usize,
}

impl Entry {
    pub(super) const FUZZY: &str = "fuzzy";

    pub(super) fn is_fuzzy(&self) -> bool {
        self.flags.iter().flat_map(|it| it.split_whitespace()).any(|it| it == Self::FUZZY)
    }

    pub(super) fn is_header(&self) -> bool {
        self.original.is_empty() && self.context.is_none()
    }

    /// The entry's translation, or each plural form of it.
    pub(super) fn forms(&self) -> impl Iterator<Item = &String> {
        [&self.translation].into_iter().chain(self.plural.iter().flat_map(|it| &it.later_forms))
    }

    /// The entry's `msgid`, and any `msgid_plural`.
    pub(super) fn originals(&self) -> impl Iterator<Item = &String> {
        [&self.original].into_iter().chain(self.plural.as_ref().map(|it| &it.original))
    }
}

/// The contents of a PO file. Displaying it gives the file's text.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    pub(super) header: Entry,
    /// The entries, including the headers of any further domains.
    pub(super) entries: Vec<Entry>,
    /// Holds only the comments that follow the last entry.
    pub(super) ending: Entry,
}

impl Catalogue {
    /// Parses a PO file. Whatever character set the file is in, the catalogue is in UTF-8, and its
    /// header says so.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() <= MAX_FILE_MEGABYTES << 20,
            "a PO file may have {MAX_FILE_MEGABYTES} MB"
        );
        parser::parse(bytes)
    }

    /// The number of entries, counting obsolete ones but not the header.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether the file has no entry but its header, not even an obsolete one.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// A field of the header, unless it is blank.
    pub(super) fn field(&self, name: &str) -> Option<&str> {
        let mut fields = self.header.translation.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = fields.find(|it| it.0.trim().eq_ignore_ascii_case(name))?;
        Some(value.trim()).filter(|it| !it.is_empty())
    }
}
