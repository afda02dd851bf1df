//! Rectangles.

use std::ops::Range;

/// A rectangle of pixels or of dots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    /// From left to right.
    pub columns: Range<usize>,
    /// From top to bottom.
    pub lines: Range<usize>,
}
