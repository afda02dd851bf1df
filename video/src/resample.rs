//! Changing a picture's size in linear light.

use std::ops::Range;

use crate::light::Linear;
use crate::{Picture, Rgb};

/// The weights of the pixels that make one new pixel add up to this.
const WHOLE: i32 = 1 << 14;

/// For each new pixel along one axis: the old pixels that make it, and their weights.
pub(crate) struct Taps(Vec<Vec<(usize, i32)>>);

impl Taps {
    /// Each of `count` new pixels is the mean of the part of `source` that it covers.
    pub(crate) fn averaging(source: &Range<usize>, count: usize) -> Self {
        let taps = |new: usize| {
            // In these units an old pixel is `count` long and a new one `source.len()`.
            let (start, end) = (new * source.len(), (new + 1) * source.len());
            let weight_up_to = |edge: usize| {
                ((edge.clamp(start, end) - start) * WHOLE as usize / source.len()) as i32
            };
            let tap = |old| {
                (source.start + old, weight_up_to((old + 1) * count) - weight_up_to(old * count))
            };
            (start / count..end.div_ceil(count)).map(tap).collect()
        };
        Self((0..count).map(taps).collect())
    }

    /// Each of `count` new pixels is the one of `source` under its centre.
    pub(crate) fn sampling(source: &Range<usize>, count: usize) -> Self {
        Self((0..count).map(|new| vec![(under_centre(source, count, new), WHOLE)]).collect())
    }
}

/// The pixel of `source` that lies under the centre of pixel `new` of `count`.
pub(crate) fn under_centre(source: &Range<usize>, count: usize, new: usize) -> usize {
    source.start + (2 * new + 1) * source.len() / (2 * count)
}

/// The new pixels, top line first. Transparency is laid over black.
pub(crate) fn resample(picture: &Picture, columns: &Taps, lines: &Taps) -> Vec<Rgb> {
    let light_at = |x: usize, y: usize| {
        let light = Linear::from(picture.rgb_at(x, y));
        if picture.alpha().is_some() {
            light * i32::from(picture.alpha_at(x, y)) / 255
        } else {
            light
        }
    };
    let resample_line = |y: usize| -> Vec<Linear> {
        let mean = |taps: &Vec<(usize, i32)>| {
            taps.iter().map(|&(x, weight)| light_at(x, y) * weight).sum::<Linear>()
        };
        columns.0.iter().map(|taps| mean(taps) / WHOLE).collect()
    };

    let width = columns.0.len();
    let mut pixels = Vec::with_capacity(width * lines.0.len());
    let mut latest: Option<(usize, Vec<Linear>)> = None;
    for (new, taps) in lines.0.iter().enumerate() {
        if new > 0 && *taps == lines.0[new - 1] {
            pixels.extend_from_within(pixels.len() - width..);
            continue;
        }
        let mut sums = vec![Linear::default(); width];
        for &(y, weight) in taps {
            latest.take_if(|(line, _)| *line != y);
            let (_, line) = latest.get_or_insert_with(|| (y, resample_line(y)));
            sums.iter_mut().zip(line).for_each(|(sum, light)| *sum += *light * weight);
        }
        pixels.extend(sums.into_iter().map(|sum| (sum / WHOLE).to_rgb()));
    }
    pixels
}
