//! The pixels of a canvas. Every area and point that it is given lies on the screen.

use std::hint::select_unpredictable;
use std::iter::zip;
use std::ops::Range;

use rheum_video::{Frame, Marking};

use crate::game::{Point, Rect};

pub(super) struct Raster {
    pub(super) indices: Vec<u8>,
    pub(super) markings: Vec<Marking>,
    /// Where a film shows through.
    pub(super) is_clear: Vec<bool>,
}

fn offset_of(point: Point) -> usize {
    point.y as usize * Frame::WIDTH + point.x as usize
}

fn lines_of(area: Rect) -> impl Iterator<Item = Range<usize>> {
    let lines = (area.start.y..area.end.y).filter(move |_| !area.is_empty());
    lines.map(move |y| offset_of(Point { y, ..area.start })..offset_of(Point { y, ..area.end }))
}

impl Raster {
    pub(super) fn new() -> Self {
        let pixels = Frame::WIDTH * Frame::HEIGHT;
        Self {
            indices: vec![0; pixels],
            markings: vec![Marking::Art; pixels],
            is_clear: vec![false; pixels],
        }
    }

    pub(super) fn plot(&mut self, point: Point, entry: u8, marking: Marking) {
        let at = offset_of(point);
        (self.indices[at], self.markings[at], self.is_clear[at]) = (entry, marking, false);
    }

    /// Plots those of a run of `entries` that are shown.
    pub(super) fn lay(
        &mut self,
        start: Point,
        entries: &[u8],
        is_shown: &[bool],
        marking: Marking,
    ) {
        let at = offset_of(start);
        let pixels = self.indices[at..].iter_mut().zip(&mut self.markings[at..]);
        let pixels = pixels.zip(&mut self.is_clear[at..]);
        // Every pixel is written, so that this becomes vector code.
        for (((index, own), is_clear), (&entry, &is_shown)) in pixels.zip(zip(entries, is_shown)) {
            *index = select_unpredictable(is_shown, entry, *index);
            *own = select_unpredictable(is_shown, marking, *own);
            *is_clear &= !is_shown;
        }
    }

    pub(super) fn fill(&mut self, area: Rect, entry: u8, marking: Marking) {
        for line in lines_of(area) {
            self.indices[line.clone()].fill(entry);
            self.is_clear[line.clone()].fill(false);
            self.markings[line].fill(marking);
        }
    }

    pub(super) fn clear(&mut self, area: Rect) {
        for line in lines_of(area) {
            self.is_clear[line.clone()].fill(true);
            self.markings[line].fill(Marking::Art);
        }
    }

    /// Copies `part` of a picture of `entries` that fills `whole`.
    pub(super) fn copy(&mut self, entries: &[u8], whole: Rect, part: Rect) {
        let corner = part.start - whole.start;
        for (line, y) in lines_of(part).zip(corner.y..) {
            let from = (y * whole.size().x + corner.x) as usize;
            self.indices[line.clone()].copy_from_slice(&entries[from..][..line.len()]);
        }
    }
}
