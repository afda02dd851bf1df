//! Finding the pixels that a picture had before it was enlarged.

use std::ops::Range;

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

    /// Whether it has so many edges that it could not pass for an enlargement from `count` by chance.
    pub(super) fn is_busy(&self, count: usize) -> bool {
        self.edges().nth(count / 4).is_some()
    }

    /// Those of a part of the picture, if all that lies to either side of it is alike.
    pub(super) fn within(&self, part: &Range<usize>) -> Option<Self> {
        self.edges().all(|at| (part.start..=part.end).contains(&at)).then(|| {
            let mut differences = self.differences[part.clone()].to_vec();
            differences[0] = 0;
            Self { differences }
        })
    }

    /// If the picture is an enlargement from `count` pixels, where a copy of each is to be found.
    /// `is_expected` says that there is some other reason to think so.
    pub(super) fn undo(&self, count: usize, is_expected: bool) -> Option<Vec<usize>> {
        let length = self.differences.len();
        if count == 0 || count > length {
            None
        } else if length.is_multiple_of(count) {
            self.undo_whole(length / count)
        } else {
            let may_be_blended = length > 2 * count && (is_expected || self.is_busy(count));
            self.undo_uneven(count).or_else(|| may_be_blended.then(|| self.undo_blended(count))?)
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
        // A copy that falls just between two pixels is of either, as floating point happens to round.
        let is_tie =
            |at: usize, phase: usize| at > 0 && (2 * at * count + phase).is_multiple_of(2 * length);
        let explains = |&phase: &usize| {
            edges.iter().all(|&at| {
                origin(at, phase) != origin(at - 1, phase)
                    || is_tie(at - 1, phase) && self.differences[at - 1] == 0
            })
        };
        let phase = [count].into_iter().chain(0..2 * count).find(explains)?;
        let mut copies: Vec<_> = (0..length).filter(|&at| !is_tie(at, phase)).collect();
        copies.dedup_by_key(|at| origin(*at, phase));
        Some(copies).filter(|it| it.len() == count)
    }

    /// A pixel that straddles two of the original's has a blend of them, and the rest are copies.
    fn undo_blended(&self, count: usize) -> Option<Vec<usize>> {
        let length = self.differences.len();
        let copy = |original: usize| {
            let copies = (original * length).div_ceil(count)..(original + 1) * length / count;
            let (_, later) = self.differences.get(copies.clone())?.split_first()?;
            later.iter().all(|&differences| differences == 0).then_some(copies.start)
        };
        (0..count).map(copy).collect()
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
