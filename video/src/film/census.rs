//! Counting the colours of a film, in memory that does not grow with it.
//!
//! Colours are counted as a VGA's DAC holds them, since no card shows more.

use crate::cluster::cluster;
use crate::nearest::NearestFinder;
use crate::{DacColour, Rgb};

pub(super) const DAC_COLOURS: usize = 1 << 18;

/// A colour's place among the [`DAC_COLOURS`].
pub(super) fn key_of(colour: Rgb) -> usize {
    DacColour::showing(colour).levels().iter().fold(0, |key, &level| key << 6 | usize::from(level))
}

pub(super) fn colour_of(key: usize) -> Rgb {
    DacColour::from_levels([12, 6, 0].map(|shift| (key >> shift & 63) as u8)).rgb()
}

pub(super) struct Census {
    /// By key: pixels, multiplied by the time for which they show.
    weights: Vec<u64>,
    /// By key: the last picture that had the colour, counting from 1.
    last_seen: Vec<u32>,
    pictures: u32,
    /// The most colours that any one picture had.
    pub(super) most_at_once: usize,
}

impl Census {
    pub(super) fn new() -> Self {
        let (weights, last_seen) = (vec![0; DAC_COLOURS], vec![0; DAC_COLOURS]);
        Self { weights, last_seen, pictures: 0, most_at_once: 0 }
    }

    /// Counts in the colours of one picture, each with a weight above 0.
    pub(super) fn add(&mut self, colours: impl Iterator<Item = (Rgb, u64)>) {
        self.pictures += 1;
        let mut different = 0;
        for (colour, weight) in colours {
            let key = key_of(colour);
            self.weights[key] += weight;
            let last_seen = std::mem::replace(&mut self.last_seen[key], self.pictures);
            different += usize::from(last_seen != self.pictures);
        }
        self.most_at_once = self.most_at_once.max(different);
    }

    /// Each colour, with its pixels in an average frame of a film whose time adds up to `time`.
    pub(super) fn colours(&self, time: u64) -> impl Iterator<Item = (Rgb, u64)> {
        let seen = self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0);
        seen.map(move |(key, weight)| (colour_of(key), weight.div_ceil(time)))
    }

    /// As [`Self::colours`], with 256 standing for them if there are more.
    pub(super) fn summary(&self, time: u64) -> Vec<(Rgb, u64)> {
        if self.colours(time).nth(256).is_none() {
            return self.colours(time).collect();
        }
        // Bars and fades need a true black, which a cluster's centre is not.
        let mut palette = cluster(self.colours(time), 255);
        palette.retain(|&colour| colour != Rgb::BLACK);
        palette.insert(0, Rgb::BLACK);
        let finder = NearestFinder::new(&palette);
        let mut pixels = vec![1; palette.len()];
        for (colour, count) in self.colours(time) {
            pixels[usize::from(finder.nearest(colour.into()))] += count;
        }
        palette.into_iter().zip(pixels).collect()
    }
}
