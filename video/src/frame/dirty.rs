//! Which parts of a frame have changed, kept as LucasArts' interpreters kept it.

use std::ops::Range;

use super::Frame;
use crate::Area;

pub(super) const STRIP_WIDTH: usize = 8;
const STRIPS: usize = Frame::WIDTH / STRIP_WIDTH;

/// The lines from `top` up to `bottom`; none if `top` is not above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Lines {
    top: u8,
    bottom: u8,
}

/// A top and a bottom dirty line for each of a frame's 40 strips of 8 pixels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DirtyStrips([Lines; STRIPS]);

impl DirtyStrips {
    pub(crate) const ALL: Self = Self([Lines { top: 0, bottom: Frame::HEIGHT as u8 }; STRIPS]);
    pub(crate) const NONE: Self = Self([Lines { top: u8::MAX, bottom: 0 }; STRIPS]);

    pub(super) fn include(&mut self, x: usize, y: usize) {
        let strip = &mut self.0[x / STRIP_WIDTH];
        strip.top = strip.top.min(y as u8);
        strip.bottom = strip.bottom.max(y as u8 + 1);
    }

    /// Whether nothing has changed.
    pub fn is_clean(&self) -> bool {
        *self == Self::NONE
    }

    /// The same pixels as [`Self::areas`], cut across and not down, since work is done a line at a time.
    pub(crate) fn bands(&self) -> Vec<Area> {
        // Bit n of a line's word says that strip n begins or ends there.
        let mut edges = [0_u64; Frame::HEIGHT + 1];
        for (strip, lines) in self.0.iter().enumerate().filter(|(_, it)| it.top < it.bottom) {
            edges[usize::from(lines.top)] |= 1 << strip;
            edges[usize::from(lines.bottom)] |= 1 << strip;
        }
        let (mut bands, mut top, mut dirty) = (Vec::new(), 0, 0_u64);
        for (y, edges) in edges.iter().enumerate().filter(|(_, it)| **it != 0) {
            let mut rest = dirty;
            while rest != 0 {
                let first = rest.trailing_zeros() as usize;
                let end = first + (rest >> first).trailing_ones() as usize;
                bands.push(Area { columns: first * STRIP_WIDTH..end * STRIP_WIDTH, lines: top..y });
                rest = rest >> end << end;
            }
            (top, dirty) = (y, dirty ^ edges);
        }
        bands
    }

    /// The dirty rectangles from left to right, as columns and lines.
    /// Neighbouring strips with the same lines make one rectangle.
    pub fn areas(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let mut right = 0;
        self.0.chunk_by(Lines::eq).filter_map(move |run| {
            let (left, Lines { top, bottom }) = (right, run[0]);
            right += run.len() * STRIP_WIDTH;
            (top < bottom).then_some((left..right, top.into()..bottom.into()))
        })
    }
}
