//! Ranges of source, in the normalised text that the compiler works on.

use std::ops::Range;

/// Names one file of a game's source, or one of the libraries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(pub(crate) usize);

/// A range of bytes in one file's normalised text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    /// The span from the start of this one to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    /// The empty span just after this one.
    pub(crate) fn after(self) -> Self {
        Self { start: self.end, ..self }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }
}
