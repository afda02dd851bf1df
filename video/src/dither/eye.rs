//! The blur with which an eye sees a dither.

use std::array::from_fn;

use crate::light::Cones;
use crate::{Size, parallel};

/// The blur along one axis. Each adds up to 32.
const NARROW: &[i32] = &[2, 8, 12, 8, 2];
const WIDE: &[i32] = &[1, 2, 4, 6, 6, 6, 4, 2, 1];
const WEIGHT_BITS: u32 = 5;
/// The lines that one core blurs at a time.
const BAND: usize = 25;

#[derive(Clone, Copy)]
pub(super) struct Eye {
    across: &'static [i32],
}

impl Eye {
    /// A blur that is about round on a 4:3 tube with these dots, which may be tall.
    pub(super) fn for_screen(dots: Size) -> Self {
        Self { across: if dots.width >= 2 * dots.height { WIDE } else { NARROW } }
    }

    /// How much the blurs of two dots overlap, by the lines and columns between them, in 4096ths.
    /// The middle of the table is for a dot and itself.
    pub(super) fn overlaps(self) -> Vec<Vec<i32>> {
        let twice = |weights: &[i32]| {
            let mut sums = vec![0; 2 * weights.len() - 1];
            for (at, one) in weights.iter().enumerate() {
                sums[at..].iter_mut().zip(weights).for_each(|(sum, other)| *sum += one * other);
            }
            sums
        };
        let across = twice(self.across);
        let line = |down: i32| across.iter().map(|it| (it * down + 128) >> 8).collect();
        twice(NARROW).into_iter().map(line).collect()
    }

    /// Sets each of `results`, which have `width` to a line, to `finish` of its number and the
    /// blurred `value` there. Past the edges the values are 0. They have four axes to be one vector.
    pub(super) fn blur<T: Send>(
        self,
        results: &mut [T],
        width: usize,
        value: impl Fn(usize) -> [i32; 4] + Sync,
        finish: impl Fn(usize, [i32; 4]) -> T + Sync,
    ) {
        let (height, reach) = (results.len() / width, NARROW.len() / 2);
        parallel::map(results.chunks_mut(BAND * width).enumerate(), |(band, results)| {
            let top = band * BAND;
            let mut values = vec![[0; 4]; reach.saturating_sub(top) * width];
            let lines = top.saturating_sub(reach)..height.min(top + BAND + reach);
            values.extend((lines.start * width..lines.end * width).map(&value));
            values.resize(results.len() + 2 * reach * width, [0; 4]);

            let mut columns = vec![[0; 4]; width + self.across.len() - 1];
            let mut sums = vec![[0; 4]; width];
            for (y, results) in results.chunks_mut(width).enumerate() {
                let within = &mut columns[self.across.len() / 2..][..width];
                weigh(within, &values[y * width..], width, NARROW);
                weigh(&mut sums, &columns, 1, self.across);
                for (at, (result, &sum)) in ((top + y) * width..).zip(results.iter_mut().zip(&sums))
                {
                    *result = finish(at, sum);
                }
            }
        });
    }

    /// The same for light, which keeps its level up to the edges.
    pub(super) fn see<T: Send>(
        self,
        results: &mut [T],
        width: usize,
        light: impl Fn(usize) -> Cones + Sync,
        finish: impl Fn(usize, Cones) -> T + Sync,
    ) {
        // The fourth axis gives the share of the blur that lies within the picture.
        const WHOLE: i32 = 1 << 10;
        let value = |at| {
            let Cones([long, medium, short]) = light(at);
            [long, medium, short, WHOLE]
        };
        let within = |sum: [i32; 4], cone: usize| {
            if sum[3] == WHOLE { sum[cone] } else { sum[cone] * WHOLE / sum[3] }
        };
        // With no stray light at all, the gaps between the dots of a dark area would look so black
        // that filling them was always a gain.
        self.blur(results, width, value, |at, sum| {
            finish(at, Cones(from_fn(|cone| within(sum, cone))).veiled())
        });
    }
}

/// Makes each of `sums` a weighted mean of `values` that lie `step` apart.
fn weigh(sums: &mut [[i32; 4]], values: &[[i32; 4]], step: usize, weights: &[i32]) {
    let sums = sums.as_flattened_mut();
    sums.fill(0);
    for (at, &weight) in weights.iter().enumerate() {
        let pairs = sums.iter_mut().zip(values[at * step..].as_flattened());
        pairs.for_each(|(sum, value)| *sum += value * weight);
    }
    for sum in sums {
        *sum >>= WEIGHT_BITS;
    }
}
