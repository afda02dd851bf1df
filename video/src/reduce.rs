//! Bringing pixels of any colours down to a palette.

use crate::cluster::cluster;
use crate::dither::{ErrorLines, threshold};
use crate::light::Linear;
use crate::nearest::NearestFinder;
use crate::{Dither, Factor, Picture, Pixels, Rgb, parallel};

impl Picture {
    /// The picture's own palette and indices; or if it has none, at most 256 colours chosen for it,
    /// and the nearest of them for each pixel.
    pub fn to_indices(&self) -> (Vec<Rgb>, Vec<u8>) {
        match self.pixels() {
            Pixels::Indexed { indices, palette } => (palette.clone(), indices.clone()),
            Pixels::TrueColour(colours) => reduce(colours, self.width(), 256, Dither::None),
        }
    }
}

/// A palette of at most `count` colours, and each pixel's place in it.
/// Pixels that have no more colours than that keep them exactly. They have `width` to a line.
pub(crate) fn reduce(
    pixels: &[Rgb],
    width: usize,
    count: usize,
    dither: Dither,
) -> (Vec<Rgb>, Vec<u8>) {
    let mut sorted = pixels.to_vec();
    sorted.sort_unstable();
    let runs = sorted.chunk_by(Rgb::eq);
    if runs.clone().nth(count).is_none() {
        let palette: Vec<Rgb> = runs.map(|run| run[0]).collect();
        let indices = pixels
            .iter()
            .map(|pixel| palette.partition_point(|colour| colour < pixel) as u8)
            .collect();
        return (palette, indices);
    }

    let palette = cluster(runs.map(|run| (run[0], run.len() as u64)), count);
    let indices = Reducer::new(&palette).dither(pixels, width, dither);
    (palette, indices)
}

/// The entry nearest to a colour, and one on its other side that takes a share of the pixels.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    pub(crate) near: u8,
    far: u8,
    far_64ths: u8,
}

impl Blend {
    pub(crate) fn pure(entry: u8) -> Self {
        Self { near: entry, far: entry, far_64ths: 0 }
    }

    /// The entry for a frame's pixel number `at`.
    #[cfg(feature = "files")]
    pub(crate) fn entry_at(self, at: usize) -> u8 {
        self.entry_ranked(threshold(at % crate::Frame::WIDTH, at / crate::Frame::WIDTH))
    }

    fn entry_ranked(self, rank: u8) -> u8 {
        if rank < self.far_64ths { self.far } else { self.near }
    }
}

pub(crate) struct Reducer<'a> {
    palette: &'a [Rgb],
    finder: NearestFinder,
    strength: Factor,
}

impl<'a> Reducer<'a> {
    pub(crate) fn new(palette: &'a [Rgb]) -> Self {
        Self { palette, finder: NearestFinder::new(palette), strength: Factor::ONE }
    }

    /// A reducer that makes up only this share of what the nearest entry falls short by.
    pub(crate) fn with_strength(self, strength: Option<Factor>) -> Self {
        Self { strength: strength.unwrap_or_default().min(Factor::ONE), ..self }
    }

    /// The entry for each of `pixels`, which have `width` to a line.
    pub(crate) fn dither(&self, pixels: &[Rgb], width: usize, dither: Dither) -> Vec<u8> {
        if dither == Dither::Diffusion {
            return self.diffuse(pixels, width);
        }
        let entry = |pixel: Rgb, x, y| match dither {
            Dither::Ordered => self.blend(pixel.into()).entry_ranked(threshold(x, y)),
            _ => self.nearest(pixel.into()).0,
        };
        let line = |(y, line): (usize, &[Rgb])| -> Vec<u8> {
            line.iter().enumerate().map(|(x, &pixel)| entry(pixel, x, y)).collect()
        };
        parallel::map(pixels.chunks(width).enumerate(), line).concat()
    }

    /// The nearest entry, and what it falls short by.
    fn nearest(&self, wanted: Linear) -> (u8, Linear) {
        let index = self.finder.nearest(wanted.into());
        let error = wanted - self.palette[usize::from(index)].into();
        (index, Linear(error.0.map(|channel| self.strength.times(channel))))
    }

    fn diffuse(&self, pixels: &[Rgb], width: usize) -> Vec<u8> {
        let mut indices = vec![0; pixels.len()];
        let mut errors = ErrorLines::new(width);
        for (pixels, indices) in pixels.chunks(width).zip(indices.chunks_mut(width)) {
            for x in errors.next_line() {
                // The palette is dense, so a large debt means a colour that it cannot reach.
                // Paying little of it keeps dark areas and black bars clean.
                let light = Linear::from(pixels[x]);
                let most = light.0.into_iter().max().unwrap_or(0) / 4;
                let (index, error) = self.nearest(light + errors.owed(x).clamp(-most, most));
                indices[x] = index;
                errors.pass_on(x, error);
            }
        }
        indices
    }

    pub(crate) fn blend(&self, wanted: Linear) -> Blend {
        let (near, near_error) = self.nearest(wanted);
        let (far, _) = self.nearest(wanted + near_error * 3);
        let span =
            Linear::from(self.palette[usize::from(far)]) - self.palette[usize::from(near)].into();
        let along_span = |light: Linear| {
            (0..3).map(|at| i64::from(light.0[at]) * i64::from(span.0[at])).sum::<i64>()
        };
        let (error, span) = (along_span(near_error), along_span(span));
        if error <= 0 {
            return Blend::pure(near);
        }
        // The number of ranks for which error / span > (rank + 1/2) / 64.
        let far_64ths = (((128 * error - 1) / span + 1) / 2).min(64) as u8;
        Blend { near, far, far_64ths }
    }
}
