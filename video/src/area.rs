//! Rectangles and sizes.

use std::fmt;
use std::ops::Range;

/// A rectangle of pixels or of dots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    /// From left to right.
    pub columns: Range<usize>,
    /// From top to bottom.
    pub lines: Range<usize>,
}

impl Area {
    /// Its width and height.
    pub fn size(&self) -> Size {
        Size::new(self.columns.len(), self.lines.len())
    }
}

/// A number of pixels or of dots, across and down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Across.
    pub width: usize,
    /// Down.
    pub height: usize,
}

impl Size {
    /// The size of this width and height.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// The number in all.
    pub const fn count(self) -> usize {
        self.width * self.height
    }

    /// The rectangle of this size at the top left.
    pub fn area(self) -> Area {
        Area { columns: 0..self.width, lines: 0..self.height }
    }

    pub(crate) fn fits_in(self, other: Self) -> bool {
        self.width <= other.width && self.height <= other.height
    }
}

/// Writes `320x200`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
