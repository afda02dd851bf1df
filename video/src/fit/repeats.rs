//! Finding the pixels that a picture had before it was enlarged.

use crate::{Picture, Pixels};

/// This many differences between pixels that should be copies are put down to stray pixels.
const STRAY_DIFFERENCES: usize = 16;

/// How each column of a picture, or each line, differs from the one before it.
pub(super) struct Repeats {
    /// The number of pixels that differ, counted only until they are too many for strays.
    differences: Vec<usize>,
}

impl Repeats {
    /// Those of the columns, and those of the lines.
    pub(super) fn of(picture: &Picture) -> [Self; 2] {
        let mut counts = [vec![0; picture.width()], vec![0; picture.height()]];
        match picture.pixels() {
            Pixels::Indexed { indices, .. } => count_differences(indices, &mut counts),
            Pixels::TrueColour(colours) => count_differences(colours, &mut counts),
        }
        picture.alpha().inspect(|alpha| count_differences(alpha, &mut counts));
        counts.map(|differences| Self { differences })
    }

    /// The places at which a new colour begins somewhere.
    fn edges(&self) -> impl Iterator<Item = usize> {
        (0..self.differences.len()).filter(|&at| self.differences[at] > 0)
    }

    /// If the picture is an enlargement from `count` pixels, where a copy of each is to be found.
    pub(super) fn undo(&self, count: usize) -> Option<Vec<usize>> {
        let length = self.differences.len();
        if count == 0 || count > length {
            None
        } else if length.is_multiple_of(count) {
            self.undo_whole(length / count)
        } else if self.edges().nth(count - 1).is_some() {
            self.undo_blended(count)
        } else {
            self.undo_uneven(count).or_else(|| self.undo_blended(count))
        }
    }

    /// Every pixel was repeated `factor` times.
    fn undo_whole(&self, factor: usize) -> Option<Vec<usize>> {
        let copies = self.differences.chunks(factor);
        let strays: usize = copies.flat_map(|copies| &copies[1..]).sum();
        let middles = (factor / 2..self.differences.len()).step_by(factor);
        (strays <= STRAY_DIFFERENCES).then(|| middles.collect())
    }

    /// Some pixels were repeated once more than others, as when 200 lines are made 240. Programs
    /// differ in which, so every phase is tried, the two usual ones first.
    fn undo_uneven(&self, count: usize) -> Option<Vec<usize>> {
        let (length, edges) = (self.differences.len(), self.edges().collect::<Vec<_>>());
        let origin = |at: usize, phase: usize| (2 * at * count + phase) / (2 * length);
        let explains =
            |&phase: &usize| edges.iter().all(|&at| origin(at, phase) != origin(at - 1, phase));
        if let Some(phase) = [count].into_iter().chain(0..2 * count).find(explains) {
            let is_first_copy = |&at: &usize| at == 0 || origin(at, phase) != origin(at - 1, phase);
            return Some((0..length).filter(is_first_copy).collect());
        }
        // Rounding in floating point follows no one phase, but leaves runs of the right lengths.
        let starts = [&[0], &edges[..], &[length]].concat();
        let is_one_pixel = |run: &[usize]| (run[1] - run[0]).abs_diff(length / count) <= 1;
        (edges.len() + 1 == count && starts.windows(2).all(is_one_pixel))
            .then(|| starts[..count].to_vec())
    }

    /// A pixel that straddles two of the original's has a blend of them, and the rest are copies.
    /// Sparse art could pass for that by chance, so it takes many edges to show it.
    fn undo_blended(&self, count: usize) -> Option<Vec<usize>> {
        let length = self.differences.len();
        let copy = |original: usize| {
            let copies = (original * length).div_ceil(count)..(original + 1) * length / count;
            let (_, later) = self.differences.get(copies.clone())?.split_first()?;
            later.iter().all(|&differences| differences == 0).then_some(copies.start)
        };
        let is_likely = length > 2 * count && self.edges().nth(count / 4).is_some();
        is_likely.then(|| (0..count).map(copy).collect()).flatten()
    }
}

fn count_differences<T: Eq>(values: &[T], [columns, lines]: &mut [Vec<usize>; 2]) {
    let width = columns.len();
    // In a photo every column is soon settled, which ends the work on them.
    let mut open: Vec<usize> = (1..width).collect();
    let mut above = &values[..width];
    for (line, differences) in values.chunks(width).zip(lines) {
        open.retain(|&x| {
            columns[x] += usize::from(line[x] != line[x - 1]);
            columns[x] <= STRAY_DIFFERENCES
        });
        let differing = line.iter().zip(above).filter(|(one, other)| one != other);
        *differences += differing.take(STRAY_DIFFERENCES + 1).count();
        above = line;
    }
}
