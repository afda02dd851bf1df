//! Which pixel of the frame each dot of the screen shows.

use std::ops::Range;

use crate::{Area, Frame};

#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// The dots that stay dark on the left; those past the last column stay dark too.
    margin: usize,
    columns: Vec<usize>,
    lines: Vec<usize>,
}

impl Grid {
    /// Both lists must never fall.
    pub(super) fn new(margin: usize, columns: Vec<usize>, lines: Vec<usize>) -> Self {
        Self { margin, columns, lines }
    }

    /// The frame fills the screen, and each dot shows the pixel under its centre.
    pub(super) fn stretched(width: usize, height: usize) -> Self {
        let under = |dots: usize, pixels: usize| {
            (0..dots).map(|at| (2 * at + 1) * pixels / (2 * dots)).collect()
        };
        Self::new(0, under(width, Frame::WIDTH), under(height, Frame::HEIGHT))
    }

    /// The number of dots in a line that show a pixel.
    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn height(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn column(&self, x: usize) -> Option<usize> {
        self.columns.get(x.wrapping_sub(self.margin)).copied()
    }

    pub(super) fn line(&self, y: usize) -> usize {
        self.lines[y]
    }

    /// The dots that show `pixels`.
    pub(super) fn dots_of(&self, pixels: &Area) -> Area {
        let showing = |list: &[usize], wanted: &Range<usize>, offset: usize| {
            let first_from = |pixel| offset + list.partition_point(|&shown| shown < pixel);
            first_from(wanted.start)..first_from(wanted.end)
        };
        Area {
            columns: showing(&self.columns, &pixels.columns, self.margin),
            lines: showing(&self.lines, &pixels.lines, 0),
        }
    }
}
