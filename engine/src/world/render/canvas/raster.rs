//! The pixels of a canvas. Every area and point that it is given lies on the screen.

use std::hint::select_unpredictable;
use std::iter::zip;
use std::ops::Range;

use rheum_video::Marking;

use super::Shade;
use crate::game::{Point, Rect};

pub(super) struct Raster {
    pub(super) bounds: Rect,
    pub(super) indices: Vec<u8>,
    pub(super) markings: Vec<Marking>,
    pub(super) shades: Vec<Shade>,
}

impl Raster {
    pub(super) fn new(size: Point) -> Self {
        let pixels = (size.x * size.y) as usize;
        Self {
            bounds: Rect::sized(Point::default(), size),
            indices: vec![0; pixels],
            markings: vec![Marking::Art; pixels],
            shades: vec![Shade::UNLIT; pixels],
        }
    }

    pub(super) fn offset_of(&self, point: Point) -> usize {
        (point.y * self.bounds.end.x + point.x) as usize
    }

    pub(super) fn lines_of(&self, area: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = self.bounds.end.x;
        let lines = (area.start.y..area.end.y).filter(move |_| !area.is_empty());
        lines.map(move |y| (y * width + area.start.x) as usize..(y * width + area.end.x) as usize)
    }

    pub(super) fn plot(&mut self, point: Point, entry: u8, marking: Marking) {
        let at = self.offset_of(point);
        (self.indices[at], self.markings[at], self.shades[at]) = (entry, marking, Shade::UNLIT);
    }

    /// Plots those of a run of `entries` that are shown.
    pub(super) fn lay(
        &mut self,
        start: Point,
        entries: &[u8],
        is_shown: &[bool],
        (marking, shade): (Marking, Shade),
    ) {
        let at = self.offset_of(start);
        let pixels = self.indices[at..].iter_mut().zip(&mut self.markings[at..]);
        let pixels = pixels.zip(&mut self.shades[at..]);
        // Every pixel is written, so that this becomes vector code.
        for (((index, own), own_shade), (&entry, &is_shown)) in pixels.zip(zip(entries, is_shown)) {
            *index = select_unpredictable(is_shown, entry, *index);
            *own = select_unpredictable(is_shown, marking, *own);
            *own_shade = select_unpredictable(is_shown, shade, *own_shade);
        }
    }

    pub(super) fn fill(&mut self, area: Rect, entry: u8, marking: Marking) {
        for line in self.lines_of(area) {
            self.indices[line.clone()].fill(entry);
            self.shades[line.clone()].fill(Shade::UNLIT);
            self.markings[line].fill(marking);
        }
    }

    pub(super) fn clear(&mut self, area: Rect) {
        for line in self.lines_of(area) {
            self.shades[line.clone()].fill(Shade::FILM);
            self.markings[line].fill(Marking::Art);
        }
    }

    /// Copies `part` of a picture of `entries` that fills `whole`.
    pub(super) fn copy(&mut self, entries: &[u8], whole: Rect, part: Rect, shade: Shade) {
        let corner = part.start - whole.start;
        for (line, y) in self.lines_of(part).zip(corner.y..) {
            let from = (y * whole.size().x + corner.x) as usize;
            self.indices[line.clone()].copy_from_slice(&entries[from..][..line.len()]);
            if shade != Shade::UNLIT {
                self.shades[line].fill(shade);
            }
        }
    }
}
