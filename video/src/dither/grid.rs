//! Which pixel of the frame each dot of the screen shows.

use std::ops::Range;

use crate::{Area, Size};

#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// The dots that stay dark on the left; those past the last column stay dark too.
    margin: usize,
    columns: Vec<usize>,
    lines: Vec<usize>,
    /// If it is the same for all.
    dots_per_pixel: Option<usize>,
}

impl Grid {
    /// Both lists must never fall.
    pub(super) fn new(margin: usize, columns: Vec<usize>, lines: Vec<usize>) -> Self {
        let is_even = |&dots: &usize| columns.iter().enumerate().all(|(x, &it)| it == x / dots);
        let dots_per_pixel = [1, 2].into_iter().find(is_even);
        Self { margin, columns, lines, dots_per_pixel }
    }

    /// The frame fills the screen, and each dot shows the pixel under its centre.
    pub(super) fn stretched(frame: Size, screen: Size) -> Self {
        let under = |dots: usize, pixels: usize| {
            (0..dots).map(|at| (2 * at + 1) * pixels / (2 * dots)).collect()
        };
        Self::new(0, under(screen.width, frame.width), under(screen.height, frame.height))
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

    /// Darkens those of `dots`, which start at `x`, that show no pixel. Gives the rest and their start.
    pub(super) fn without_margins<'a>(
        &self,
        x: usize,
        dots: &'a mut [u8],
    ) -> (usize, &'a mut [u8]) {
        let start = x.clamp(self.margin, self.margin + self.width());
        let (left, rest) = dots.split_at_mut(start.saturating_sub(x).min(dots.len()));
        let (shown, right) =
            rest.split_at_mut((self.margin + self.width() - start).min(rest.len()));
        left.fill(0);
        right.fill(0);
        (start, shown)
    }

    /// For each of `dots`, none of which is in a margin, what `line` has for its pixel.
    pub(super) fn stretch<'a, T: Copy + Default>(
        &self,
        line: &'a [T],
        dots: Range<usize>,
        room: &'a mut Vec<T>,
    ) -> &'a [T] {
        let dots = dots.start - self.margin..dots.end - self.margin;
        room.resize(self.width(), T::default());
        match self.dots_per_pixel {
            Some(1) => return &line[dots],
            Some(2) => {
                let pixels = dots.start / 2..dots.end.div_ceil(2);
                double(&line[pixels.clone()], &mut room.as_chunks_mut().0[pixels]);
            }
            _ => {
                let places = room[dots.clone()].iter_mut().zip(&self.columns[dots.clone()]);
                places.for_each(|(place, &column)| *place = line[column]);
            }
        }
        &room[dots]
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

/// In runs of a fixed length, which a compiler turns into vector code.
fn double<T: Copy>(singles: &[T], pairs: &mut [[T; 2]]) {
    let ((runs, rest), (long_runs, long_rest)) =
        (singles.as_chunks::<16>(), pairs.as_chunks_mut::<16>());
    for (long_run, run) in long_runs.iter_mut().zip(runs) {
        *long_run = std::array::from_fn(|at| [run[at]; 2]);
    }
    long_rest.iter_mut().zip(rest).for_each(|(pair, &it)| *pair = [it; 2]);
}
