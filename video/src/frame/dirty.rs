//! Which parts of a frame have changed, kept as LucasArts' interpreters kept it.

use std::ops::Range;

use crate::{Area, Size};

pub(super) const STRIP_WIDTH: usize = 8;

/// The lines from `top` up to `bottom`; none if `top` is not above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Lines {
    top: u32,
    bottom: u32,
}

impl Lines {
    const NONE: Self = Self { top: u32::MAX, bottom: 0 };
}

/// A top and a bottom dirty line for each of a frame's strips of 8 pixels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DirtyStrips {
    size: Size,
    strips: Vec<Lines>,
}

impl DirtyStrips {
    pub(super) fn all(size: Size) -> Self {
        let lines = Lines { top: 0, bottom: size.height as u32 };
        Self { size, strips: vec![lines; size.width.div_ceil(STRIP_WIDTH)] }
    }

    pub(super) fn clear(&mut self) {
        self.strips.fill(Lines::NONE);
    }

    pub(super) fn include(&mut self, x: usize, y: usize) {
        let strip = &mut self.strips[x / STRIP_WIDTH];
        strip.top = strip.top.min(y as u32);
        strip.bottom = strip.bottom.max(y as u32 + 1);
    }

    /// Whether nothing has changed.
    pub fn is_clean(&self) -> bool {
        self.strips.iter().all(|&lines| lines == Lines::NONE)
    }

    fn columns_of(&self, strips: Range<usize>) -> Range<usize> {
        strips.start * STRIP_WIDTH..self.size.width.min(strips.end * STRIP_WIDTH)
    }

    /// The same pixels as [`Self::areas`], cut across and not down, since work is done a line at a time.
    pub(crate) fn bands(&self) -> Vec<Area> {
        /// The strips that one word has bits for, with one to spare for shifting them all out.
        const GROUP: usize = 63;
        let mut bands = Vec::new();
        for (left, strips) in (0..).step_by(GROUP).zip(self.strips.chunks(GROUP)) {
            // Bit n of a line's word says that strip n begins or ends there.
            let mut edges = vec![0_u64; self.size.height + 1];
            for (strip, lines) in strips.iter().enumerate().filter(|(_, it)| it.top < it.bottom) {
                edges[lines.top as usize] |= 1 << strip;
                edges[lines.bottom as usize] |= 1 << strip;
            }
            let (mut top, mut dirty) = (0, 0_u64);
            for (y, edges) in edges.iter().enumerate().filter(|(_, it)| **it != 0) {
                let mut rest = dirty;
                while rest != 0 {
                    let first = rest.trailing_zeros() as usize;
                    let end = first + (rest >> first).trailing_ones() as usize;
                    bands.push(Area {
                        columns: self.columns_of(left + first..left + end),
                        lines: top..y,
                    });
                    rest = rest >> end << end;
                }
                (top, dirty) = (y, dirty ^ edges);
            }
        }
        bands
    }

    /// The dirty rectangles from left to right, as columns and lines.
    /// Neighbouring strips with the same lines make one rectangle.
    pub fn areas(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let mut right = 0;
        self.strips.chunk_by(Lines::eq).filter_map(move |run| {
            let (left, Lines { top, bottom }) = (right, run[0]);
            right += run.len();
            (top < bottom).then(|| (self.columns_of(left..right), top as usize..bottom as usize))
        })
    }
}
