//! A painter's work on each colour of a palette, done once.

use std::collections::BTreeMap;

use crate::Rgb;

/// Something worked out for the colour of each palette entry, and kept for as long as the colour
/// stays in the palette, so that a step of a cycle costs nothing.
pub(super) struct ByEntry<T> {
    colours: Vec<Rgb>,
    values: Vec<T>,
}

impl<T: Clone> ByEntry<T> {
    pub(super) fn new() -> Self {
        Self { colours: Vec::new(), values: Vec::new() }
    }

    /// Returns whether any colour is new.
    pub(super) fn update(&mut self, colours: &[Rgb; 256], work_out: impl Fn(Rgb) -> T) -> bool {
        if self.colours == colours {
            return false;
        }
        let mut known: BTreeMap<Rgb, T> =
            self.colours.drain(..).zip(self.values.drain(..)).collect();
        self.colours.extend(colours);
        self.values.extend(
            colours.map(|colour| known.entry(colour).or_insert_with(|| work_out(colour)).clone()),
        );
        true
    }

    pub(super) fn get(&self, index: u8) -> &T {
        &self.values[usize::from(index)]
    }
}
