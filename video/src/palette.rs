//! A frame's colours, with their cycling and fade kept apart from them.

use crate::cluster::cluster;
use crate::light::Oklab;
use crate::{ColourCycle, Fade, Rgb};

/// The 256 colours of a frame.
///
/// Cycling and fading never touch the base colours, so a back-end still knows EGA art in mid-fade
/// and can show each effect in the way that its card allows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Palette {
    /// The colours as the artist chose them.
    pub base: [Rgb; 256],
    /// The ranges of entries that rotate.
    pub cycles: Vec<ColourCycle>,
    /// How long they have been rotating, in ticks of 1/60 s.
    pub cycle_ticks: u64,
    /// How brightly everything is lit.
    pub fade: Fade,
}

impl Palette {
    /// A lit, still palette of the first 256 of `colours`, made up with black.
    pub fn new(colours: &[Rgb]) -> Self {
        let base = std::array::from_fn(|entry| colours.get(entry).copied().unwrap_or_default());
        Self { base, cycles: Vec::new(), cycle_ticks: 0, fade: Fade::LIT }
    }

    /// At most `count` colours that stand well for these, each given with its number of pixels.
    pub fn choose(colours: impl IntoIterator<Item = (Rgb, u64)>, count: usize) -> Vec<Rgb> {
        cluster(colours.into_iter(), count)
    }

    /// For each of `wanted`, the place among `colours` of the one that looks most like it.
    pub fn nearest(colours: &[Rgb], wanted: impl IntoIterator<Item = Rgb>) -> Vec<usize> {
        let looks: Vec<Oklab> = colours.iter().map(|&colour| colour.into()).collect();
        let place = |wanted| colours.iter().position(|&colour| colour == wanted);
        wanted
            .into_iter()
            .map(|it| place(it).unwrap_or_else(|| Oklab::from(it).nearest_in(&looks)))
            .collect()
    }

    /// The colours with the cycles turned to the present tick, before any fade.
    pub fn cycled(&self) -> [Rgb; 256] {
        let mut colours = self.base;
        for cycle in &self.cycles {
            cycle.rotate(&mut colours, self.cycle_ticks);
        }
        colours
    }
}
