//! The colours of some pixels, counted.

use std::collections::HashMap;

use crate::Rgb;
use crate::cluster::cluster;
use crate::nearest::NearestFinder;

/// The bits of each level that tell colours apart when there are too many to count singly.
const COARSE_BITS: u32 = 5;

/// A list of colours, and each pixel's place in it.
#[derive(Clone)]
pub(crate) struct Tally {
    pub colours: Vec<Rgb>,
    pub places: Vec<u16>,
}

impl Tally {
    /// Each colour once, as they first appear; `None` if there are more than `most`.
    pub(crate) fn exact(pixels: &[Rgb], most: u16) -> Option<Self> {
        let mut tally = Self { colours: Vec::new(), places: Vec::with_capacity(pixels.len()) };
        // Only looked up, never iterated, so the result is the same on every run.
        let mut known = HashMap::new();
        for run in pixels.chunk_by(Rgb::eq) {
            let place = *known.entry(run[0]).or_insert_with(|| {
                tally.colours.push(run[0]);
                tally.colours.len() - 1
            });
            let place = u16::try_from(place).ok().filter(|&place| place < most)?;
            tally.places.extend(run.iter().map(|_| place));
        }
        Some(tally)
    }

    /// Each pixel's colour cut to a few bits, which depends on no other pixel.
    pub(crate) fn coarse(pixels: &[Rgb]) -> Self {
        const DROPPED: u32 = 8 - COARSE_BITS;
        let (mut colours, mut known) = (Vec::new(), vec![None; 1 << (3 * COARSE_BITS)]);
        let place = |pixel: &Rgb| {
            let levels = pixel.0.map(|level| level >> DROPPED);
            let key = levels.iter().fold(0, |key, &level| key << COARSE_BITS | usize::from(level));
            *known[key].get_or_insert_with(|| {
                colours.push(Rgb(
                    levels.map(|level| level << DROPPED | level >> (COARSE_BITS - DROPPED))
                ));
                (colours.len() - 1) as u16
            })
        };
        let places = pixels.iter().map(place).collect();
        Self { colours, places }
    }

    /// At most `count` colours that stand for these, with the nearest for each pixel.
    pub(crate) fn clustered(self, count: usize) -> Self {
        if self.colours.len() <= count {
            return self;
        }
        let colours = cluster(self.colours.iter().copied().zip(self.counts()), count);
        let finder = NearestFinder::new(&colours);
        let nearest: Vec<_> = self.colours.iter().map(|&it| finder.nearest(it.into())).collect();
        let places = self.places.iter().map(|&place| nearest[usize::from(place)].into()).collect();
        Self { colours, places }
    }

    /// The number of pixels of each colour.
    pub(crate) fn counts(&self) -> Vec<u64> {
        let mut counts = vec![0; self.colours.len()];
        self.places.iter().for_each(|&place| counts[usize::from(place)] += 1);
        counts
    }

    /// For each pixel, what `by_colour` has at its colour's place.
    pub(crate) fn for_pixels<'a, T>(&self, by_colour: &'a [T]) -> impl Iterator<Item = &'a T> {
        self.places.iter().map(|&place| &by_colour[usize::from(place)])
    }
}
