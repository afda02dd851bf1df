//! Cycling through the choices that a key offers: video modes, dithers, palettes and the like.

use rheum_video::{
    Backend, CardRevision, CgaPalette, Dither, Mode, PaletteChoice, Phosphor, Setting, Settings,
};
use strum::VariantArray;

/// The key for the video mode goes through these first, so that from the default each press shows
/// another machine.
const MAIN_MODES: [&str; 6] = ["vga", "ega", "tandy", "cga", "cga-composite", "hercules"];

/// Which way to go through a list that wraps round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Next,
    Previous,
}

impl Direction {
    pub fn index_after(self, index: usize, count: usize) -> usize {
        (index + if self == Self::Next { 1 } else { count - 1 }) % count
    }

    /// The neighbour of `current` among `choices`. A `current` that is not there counts as the
    /// first.
    pub fn after<T: Copy + PartialEq>(self, current: T, choices: &[T]) -> T {
        let index = choices.iter().position(|&choice| choice == current).unwrap_or(0);
        choices[self.index_after(index, choices.len())]
    }

    pub fn change_backend(
        self,
        backend: &mut &'static dyn Backend,
        backends: &[&'static dyn Backend],
    ) {
        let mut backends = backends.to_vec();
        let rank = |name| MAIN_MODES.iter().position(|it| *it == name).unwrap_or(MAIN_MODES.len());
        backends.sort_by_key(|it| rank(it.mode().name));
        let index = backends.iter().position(|it| it.mode().name == backend.mode().name);
        *backend = backends[self.index_after(index.unwrap_or(0), backends.len())];
    }

    /// Cycles through the automatic choice, which is `None`, and the dithers that the mode has.
    pub fn change_dither(self, settings: &mut Settings, mode: &Mode) {
        let named = Dither::VARIANTS.iter().filter(|&&dither| mode.has_dither(dither));
        let choices: Vec<_> = [None].into_iter().chain(named.copied().map(Some)).collect();
        settings.dither = self.after(settings.dither, &choices);
    }

    /// Changes the palette, the phosphor or the composite card, whichever the mode has.
    pub fn change_variant(self, settings: &mut Settings, mode: &Mode) {
        if mode.settings.contains(&Setting::Palette) {
            let fixed = CgaPalette::VARIANTS.iter().copied().map(PaletteChoice::Fixed);
            let choices: Vec<_> = fixed.chain([PaletteChoice::Auto]).collect();
            let current = settings.palette.unwrap_or(PaletteChoice::Fixed(CgaPalette::default()));
            settings.palette = Some(self.after(current, &choices));
        } else if mode.settings.contains(&Setting::Phosphor) {
            settings.phosphor =
                Some(self.after(settings.phosphor.unwrap_or_default(), Phosphor::VARIANTS));
        } else if mode.settings.contains(&Setting::Card) {
            settings.card =
                Some(self.after(settings.card.unwrap_or_default(), CardRevision::VARIANTS));
        }
    }
}
