//! The indexed picture that every back-end converts.

mod dirty;
mod planar;

use std::ops::{Range, RangeInclusive};

pub use dirty::DirtyStrips;
use dirty::STRIP_WIDTH;

use crate::{Area, Palette, Size};

/// Whether a back-end may dither a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Marking {
    /// Part of the picture: mix its colour from whatever the card has.
    #[default]
    Art,
    /// Text or a cursor: keep it in one colour, so that it stays legible.
    Solid,
}

/// Raw pixels were not as many as a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found} bytes do not make a {size} frame")]
pub struct FrameSizeError {
    size: Size,
    found: usize,
}

/// Palette indices, their palette, and a record of where they changed. It is 320x200 unless it is
/// made by [`Frame::of_size`].
///
/// Drawing is clipped to the frame, and only pixels that really change become dirty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    size: Size,
    indices: Vec<u8>,
    markings: Vec<Marking>,
    palette: Palette,
    dirty: DirtyStrips,
}

impl Frame {
    /// Pixels in a line of the usual frame.
    pub const WIDTH: usize = 320;
    /// Lines in the usual frame.
    pub const HEIGHT: usize = 200;
    /// The two together.
    pub const SIZE: Size = Size::new(Self::WIDTH, Self::HEIGHT);
    pub(crate) const PIXELS: usize = Self::WIDTH * Self::HEIGHT;

    /// A frame filled with entry 0, all dirty.
    pub fn new(palette: Palette) -> Self {
        Self::from_fn(palette, |_, _| 0)
    }

    /// A frame whose pixel at x, y is `index_at(x, y)`, all dirty.
    pub fn from_fn(palette: Palette, index_at: impl FnMut(usize, usize) -> u8) -> Self {
        Self::of_size(Self::SIZE, palette, index_at)
    }

    /// The same at any size. It is stretched over the whole screen, and has no period dithers.
    pub fn of_size(
        size: Size,
        palette: Palette,
        mut index_at: impl FnMut(usize, usize) -> u8,
    ) -> Self {
        let size = Size::new(size.width.max(1), size.height.max(1));
        Self {
            size,
            indices: (0..size.count())
                .map(|at| index_at(at % size.width, at / size.width))
                .collect(),
            markings: vec![Marking::Art; size.count()],
            palette,
            dirty: DirtyStrips::all(size),
        }
    }

    /// A frame of these 64,000 indices, top line first, all dirty.
    pub fn from_indices(palette: Palette, indices: &[u8]) -> Result<Self, FrameSizeError> {
        if indices.len() != Self::PIXELS {
            return Err(FrameSizeError { size: Self::SIZE, found: indices.len() });
        }
        Ok(Self::from_fn(palette, |x, y| indices[y * Self::WIDTH + x]))
    }

    /// The number of pixels across and down.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every pixel's palette index, top line first.
    pub fn indices(&self) -> &[u8] {
        &self.indices
    }

    /// Every pixel's marking, top line first.
    pub fn markings(&self) -> &[Marking] {
        &self.markings
    }

    /// The colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The colours, to change. A converter sees for itself what that means for its card.
    pub fn palette_mut(&mut self) -> &mut Palette {
        &mut self.palette
    }

    /// Where pixels have changed since [`Frame::mark_clean`].
    pub fn dirty(&self) -> &DirtyStrips {
        &self.dirty
    }

    /// Forgets the changes. Call it once every converter has seen them.
    pub fn mark_clean(&mut self) {
        self.dirty.clear();
    }

    /// Sets one pixel.
    pub fn plot(&mut self, x: i32, y: i32, index: u8, marking: Marking) {
        let (Ok(x), Ok(y)) = (usize::try_from(x), usize::try_from(y)) else { return };
        if x >= self.size.width || y >= self.size.height {
            return;
        }
        let at = y * self.size.width + x;
        if (self.indices[at], self.markings[at]) != (index, marking) {
            (self.indices[at], self.markings[at]) = (index, marking);
            self.dirty.include(x, y);
        }
    }

    /// Replaces the picture with an index and a marking for each pixel, top line first. This suits
    /// a program that draws everything afresh for each frame.
    pub fn replace(&mut self, indices: &[u8], markings: &[Marking]) -> Result<(), FrameSizeError> {
        self.replace_around(&self.size.area(), indices, markings)
    }

    /// The same, but quicker, where nothing differs outside `area`.
    pub fn replace_around(
        &mut self,
        area: &Area,
        indices: &[u8],
        markings: &[Marking],
    ) -> Result<(), FrameSizeError> {
        let size @ Size { width, height } = self.size;
        if let Some(found) =
            [indices.len(), markings.len()].into_iter().find(|&it| it != size.count())
        {
            return Err(FrameSizeError { size, found });
        }
        let end = area.columns.end.min(width).next_multiple_of(STRIP_WIDTH).min(width);
        let start = (area.columns.start / STRIP_WIDTH * STRIP_WIDTH).min(end);
        for y in area.lines.start..area.lines.end.min(height) {
            let span = y * width + start..y * width + end;
            let old_indices = self.indices[span.clone()].as_chunks_mut::<STRIP_WIDTH>().0;
            let old = old_indices
                .iter_mut()
                .zip(self.markings[span.clone()].as_chunks_mut::<STRIP_WIDTH>().0);
            let new = indices[span.clone()].as_chunks().0.iter().zip(markings[span].as_chunks().0);
            for (x, (old, new)) in (start..).step_by(STRIP_WIDTH).zip(old.zip(new)) {
                if (&*old.0, old.1.map(|it| it as u8)) != (new.0, new.1.map(|it| it as u8)) {
                    (*old.0, *old.1) = (*new.0, *new.1);
                    self.dirty.include(x, y);
                }
            }
            // The last strip may be narrower than the rest.
            for x in start.max(end - end % STRIP_WIDTH)..end {
                self.plot(x as i32, y as i32, indices[y * width + x], markings[y * width + x]);
            }
        }
        Ok(())
    }

    /// Fills a rectangle with art.
    pub fn fill(&mut self, columns: Range<i32>, lines: Range<i32>, index: u8) {
        for y in lines.start.max(0)..lines.end.min(self.size.height as i32) {
            for x in columns.start.max(0)..columns.end.min(self.size.width as i32) {
                self.plot(x, y, index, Marking::Art);
            }
        }
    }

    /// The dirty strips, and with them every pixel that has one of `entries`.
    pub(crate) fn dirty_with(&self, entries: RangeInclusive<u8>) -> DirtyStrips {
        // A run of this length is tried as one vector.
        const RUN: usize = 32;
        let (first, span) = (*entries.start(), entries.end().saturating_sub(*entries.start()));
        let has_one = |run: &[u8]| {
            run.iter().fold(false, |has_one, index| has_one | (index.wrapping_sub(first) <= span))
        };
        let mut dirty = self.dirty.clone();
        for (y, line) in self.indices.chunks(self.size.width).enumerate() {
            let (runs, rest) = line.as_chunks::<RUN>();
            let found = runs.iter().map(|run| has_one(run)).chain([has_one(rest)]);
            for (x, _) in (0..).step_by(RUN).zip(found).filter(|it| it.1) {
                (x..line.len().min(x + RUN)).step_by(STRIP_WIDTH).for_each(|x| dirty.include(x, y));
            }
        }
        dirty
    }

    /// The indices and markings of line `y`.
    pub(crate) fn line(&self, y: usize) -> (&[u8], &[Marking]) {
        let line = y * self.size.width..(y + 1) * self.size.width;
        (&self.indices[line.clone()], &self.markings[line])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean_frame() -> Frame {
        let mut frame = Frame::new(Palette::new(&[]));
        frame.mark_clean();
        frame
    }

    #[test]
    fn drawing_widens_only_the_strips_that_it_touches() {
        let mut frame = clean_frame();
        frame.fill(7..9, 20..30, 1);
        frame.plot(319, 199, 1, Marking::Art);
        frame.plot(8, 50, 0, Marking::Solid);
        let areas: Vec<_> = frame.dirty().areas().collect();
        assert_eq!(areas, [(0..8, 20..30), (8..16, 20..51), (312..320, 199..200)]);
    }

    #[test]
    fn replacing_the_picture_dirties_only_what_differs() {
        let (mut plotted, mut replaced) = (clean_frame(), clean_frame());
        plotted.plot(9, 3, 7, Marking::Art);
        plotted.plot(319, 199, 0, Marking::Solid);
        replaced.replace(plotted.indices(), plotted.markings()).unwrap();
        assert_eq!(replaced, plotted);
        assert!(replaced.replace(&[0], &[]).is_err());
    }

    #[test]
    fn bands_cover_the_same_pixels_as_strips_in_longer_runs() {
        let mut frame = clean_frame();
        frame.fill(0..8, 10..30, 1);
        frame.fill(8..16, 20..40, 1);
        frame.fill(312..320, 20..30, 1);
        let bands: Vec<_> =
            frame.dirty().bands().into_iter().map(|it| (it.columns, it.lines)).collect();
        assert_eq!(bands, [(0..8, 10..20), (0..16, 20..30), (312..320, 20..30), (8..16, 30..40)]);
    }

    #[test]
    fn a_frame_of_any_size_keeps_its_dirty_strips_inside_itself() {
        for width in [13, 640, 1024, 1500] {
            let mut frame = Frame::of_size(Size::new(width, 480), Palette::new(&[]), |_, _| 0);
            frame.mark_clean();
            let mut indices = frame.indices().to_vec();
            indices[480 * width - 1] = 1;
            frame.replace(&indices, &vec![Marking::Art; indices.len()]).unwrap();
            assert_eq!(frame.indices(), indices);
            let corner = Area { columns: (width - 1) / 8 * 8..width, lines: 479..480 };
            assert_eq!(frame.dirty().bands(), [corner]);
        }
    }

    #[test]
    fn neighbouring_strips_with_the_same_lines_merge() {
        let mut frame = clean_frame();
        frame.fill(10..100, 5..9, 1);
        assert_eq!(frame.dirty().areas().collect::<Vec<_>>(), [(8..104, 5..9)]);
    }

    #[test]
    fn drawing_the_same_pixels_or_off_the_frame_dirties_nothing() {
        let mut frame = clean_frame();
        frame.fill(i32::MIN..i32::MAX, i32::MIN..i32::MAX, 0);
        for (x, y) in [(-1, 0), (320, 0), (0, -1), (0, 200)] {
            frame.plot(x, y, 1, Marking::Art);
        }
        assert_eq!(frame, clean_frame());
    }
}
