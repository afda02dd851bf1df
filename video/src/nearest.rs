//! Searching a palette for the colour that looks most like another.

use crate::Rgb;
use crate::light::Oklab;

/// Finds the nearest of up to 256 colours, trying only those of about the right lightness.
pub(crate) struct NearestFinder {
    by_lightness: Vec<(Oklab, u8)>,
}

impl NearestFinder {
    pub(crate) fn new(colours: &[Rgb]) -> Self {
        let mut by_lightness: Vec<_> =
            colours.iter().map(|&colour| Oklab::from(colour)).zip(0..=u8::MAX).collect();
        by_lightness.sort_by_key(|(look, _)| look.lightness());
        Self { by_lightness }
    }

    pub(crate) fn nearest(&self, wanted: Oklab) -> u8 {
        let middle =
            self.by_lightness.partition_point(|(look, _)| look.lightness() < wanted.lightness());
        let mut best = (i32::MAX, 0);
        let mut is_in_reach = |&(look, position): &(Oklab, u8)| {
            best = best.min((wanted.distance_squared(look), position));
            (look.lightness() - wanted.lightness()).pow(2) <= best.0
        };
        let (darker, lighter) = self.by_lightness.split_at(middle);
        lighter.iter().all(&mut is_in_reach);
        darker.iter().rev().all(&mut is_in_reach);
        best.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_search_finds_what_trying_every_colour_finds() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut colour = || Rgb::from_hex(random.u32(..));
        let colours: Vec<_> = (0..256).map(|_| colour()).collect();
        let looks: Vec<_> = colours.iter().map(|&colour| Oklab::from(colour)).collect();
        let finder = NearestFinder::new(&colours);
        for wanted in (0..2000).map(|_| Oklab::from(colour())) {
            assert_eq!(usize::from(finder.nearest(wanted)), wanted.nearest_in(&looks));
        }
    }
}
