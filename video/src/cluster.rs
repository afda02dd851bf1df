//! Choosing a few DAC colours to stand for many.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::light::{Linear, Oklab};
use crate::nearest::NearestFinder;
use crate::{DacColour, Rgb};

#[derive(Clone, Copy)]
struct Sample {
    light: Linear,
    look: Oklab,
    pixels: i64,
}

/// Sums over some samples, from which their mean and spread follow.
#[derive(Clone, Copy, Default)]
struct Moments {
    pixels: i64,
    sums: [i64; 3],
}

impl Moments {
    fn with(mut self, values: [i32; 3], pixels: i64) -> Self {
        self.pixels += pixels;
        for (sum, value) in self.sums.iter_mut().zip(values) {
            *sum += i64::from(value) * pixels;
        }
        self
    }

    fn mean(self) -> [i32; 3] {
        self.sums.map(|sum| (sum / self.pixels.max(1)) as i32)
    }
}

/// Some samples, with the axis along which they spread most and their mean on it.
struct Group {
    samples: Range<usize>,
    spread: i64,
    axis: usize,
    middle: i32,
}

impl Group {
    fn new(all: &[Sample], samples: Range<usize>) -> Self {
        let members = &all[samples.clone()];
        let mean = members
            .iter()
            .fold(Moments::default(), |sum, one| sum.with(one.look.0, one.pixels))
            .mean();
        let spread_on = |axis: usize| -> i64 {
            members
                .iter()
                .map(|one| one.pixels * i64::from(one.look.0[axis] - mean[axis]).pow(2))
                .sum()
        };
        let spreads = [0, 1, 2].map(spread_on);
        let axis = (0..3).max_by_key(|&axis| spreads[axis]).unwrap_or(0);
        Self { samples, spread: spreads.iter().sum(), axis, middle: mean[axis] }
    }
}

/// At most `count` DAC colours for these colours and their numbers of pixels, darkest first.
/// If the colours need no more than that, each gets its own.
///
/// The group that spreads most in Oklab is cut in two until there are enough, and then each
/// colour goes to its nearest centre, twice over (k-means).
pub(crate) fn cluster(colours: impl Iterator<Item = (Rgb, u64)>, count: usize) -> Vec<Rgb> {
    let mut pixels_by_colour = BTreeMap::<Rgb, i64>::new();
    for (colour, pixels) in colours {
        *pixels_by_colour.entry(DacColour::showing(colour).rgb()).or_default() += pixels as i64;
    }
    let mut centres: Vec<Rgb> = pixels_by_colour.keys().copied().collect();
    if centres.len() > count {
        let sample = |(colour, pixels): (Rgb, i64)| Sample {
            light: colour.into(),
            look: colour.into(),
            pixels,
        };
        let mut samples: Vec<_> = pixels_by_colour.into_iter().map(sample).collect();
        centres = split(&mut samples, count);
        for _ in 0..2 {
            centres = recentre(&samples, &centres);
        }
    }
    centres.sort_by_key(|&colour| (Linear::from(colour).luminance(), colour));
    centres.dedup();
    centres
}

fn split(samples: &mut [Sample], count: usize) -> Vec<Rgb> {
    let mut groups = vec![Group::new(samples, 0..samples.len())];
    while groups.len() < count {
        let widest = (0..groups.len()).max_by_key(|&at| groups[at].spread).unwrap_or(0);
        let Group { samples: range, axis, middle, .. } = groups.swap_remove(widest);
        let members = &mut samples[range.clone()];
        members.sort_by_key(|one| one.look.0[axis] > middle);
        let cut = range.start
            + members.partition_point(|one| one.look.0[axis] <= middle).clamp(1, range.len());
        groups.extend([range.start..cut, cut..range.end].map(|half| Group::new(samples, half)));
    }
    let light = |group: &Group| {
        samples[group.samples.clone()]
            .iter()
            .fold(Moments::default(), |sum, one| sum.with(one.light.0, one.pixels))
    };
    groups.iter().map(light).filter_map(centre).collect()
}

fn recentre(samples: &[Sample], centres: &[Rgb]) -> Vec<Rgb> {
    let finder = NearestFinder::new(centres);
    let mut lights = vec![Moments::default(); centres.len()];
    for sample in samples {
        let nearest = &mut lights[usize::from(finder.nearest(sample.look))];
        *nearest = nearest.with(sample.light.0, sample.pixels);
    }
    lights.into_iter().filter_map(centre).collect()
}

fn centre(light: Moments) -> Option<Rgb> {
    (light.pixels > 0).then(|| DacColour::nearest(Linear(light.mean()).to_rgb()).rgb())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_clump_of_colours_gets_a_centre() {
        let clumps = [0x10_1010, 0xC0_2020, 0x20_C020];
        let colours =
            clumps.iter().flat_map(|hex| [0, 4, 0x400].map(|step| (Rgb::from_hex(hex + step), 1)));
        let centres = cluster(colours, 3);
        for (centre, clump) in centres.iter().zip(clumps) {
            assert!(centre.matches(Rgb::from_hex(clump)), "{centre}");
        }
        assert_eq!(centres.len(), 3);
    }
}
