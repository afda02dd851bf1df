//! Changing a picture's size in linear light.

use std::ops::Range;

use crate::light::Linear;
use crate::{Picture, Rgb, parallel};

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

    /// Each new pixel is one of the old.
    pub(crate) fn picking(old: &[usize]) -> Self {
        Self(old.iter().map(|&old| vec![(old, WHOLE)]).collect())
    }
}

/// The pixel of `source` that lies under the centre of pixel `new` of `count`.
pub(crate) fn under_centre(source: &Range<usize>, count: usize, new: usize) -> usize {
    source.start + (2 * new + 1) * source.len() / (2 * count)
}

/// The new pixels, top line first. Transparency is laid over black.
pub(crate) fn resample(picture: &Picture, columns: &Taps, lines: &Taps) -> Vec<Rgb> {
    /// The new lines that one core makes at a time.
    const BAND: usize = 50;
    let width = columns.0.len();
    let mut pixels = vec![Rgb::BLACK; width * lines.0.len()];
    parallel::map(pixels.chunks_mut(BAND * width).zip(lines.0.chunks(BAND)), |(pixels, lines)| {
        let mut latest: Option<(usize, Vec<Linear>)> = None;
        for (new, taps) in lines.iter().enumerate() {
            if new > 0 && *taps == lines[new - 1] {
                pixels.copy_within((new - 1) * width..new * width, new * width);
                continue;
            }
            let mut sums = vec![Linear::default(); width];
            for &(y, weight) in taps {
                latest.take_if(|(line, _)| *line != y);
                let (_, line) =
                    latest.get_or_insert_with(|| (y, resample_line(picture, y, columns)));
                sums.iter_mut().zip(line).for_each(|(sum, light)| *sum += *light * weight);
            }
            let line = pixels[new * width..].iter_mut();
            line.zip(sums).for_each(|(pixel, sum)| *pixel = (sum / WHOLE).to_rgb());
        }
    });
    pixels
}

fn resample_line(picture: &Picture, y: usize, columns: &Taps) -> Vec<Linear> {
    let line = y * picture.width()..(y + 1) * picture.width();
    let mut lights: Vec<Linear> = line.clone().map(|at| picture.rgb_at_offset(at).into()).collect();
    let opacities = picture.alpha().map_or(&[][..], |alpha| &alpha[line]);
    for (light, &opacity) in lights.iter_mut().zip(opacities) {
        *light = *light * i32::from(opacity) / 255;
    }
    let sum = |taps: &Vec<(usize, i32)>| -> Linear {
        taps.iter().map(|&(x, weight)| lights[x] * weight).sum()
    };
    columns.0.iter().map(|taps| sum(taps) / WHOLE).collect()
}
