//! A painter's work on each colour of a palette, done once.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::Rgb;

/// Something worked out for the colour of each palette entry, and kept for as long as the colour
/// stays in the palette, so that a step of a cycle costs nothing.
pub(super) struct ByEntry<T> {
    colours: Vec<Rgb>,
    values: Vec<T>,
    changed: Option<RangeInclusive<u8>>,
}

impl<T: Clone> ByEntry<T> {
    pub(super) fn new() -> Self {
        Self { colours: Vec::new(), values: Vec::new(), changed: None }
    }

    /// Returns whether any colour is new.
    pub(super) fn update(&mut self, colours: &[Rgb; 256], work_out: impl Fn(Rgb) -> T) -> bool {
        if self.colours == colours {
            return false;
        }
        let is_new = |&entry: &u8| {
            self.colours.get(usize::from(entry)) != Some(&colours[usize::from(entry)])
        };
        let ends = (0..=u8::MAX).find(is_new).zip((0..=u8::MAX).rfind(is_new));
        self.changed = ends.map(|(first, last)| first..=last);
        if self.values.is_empty() {
            (self.colours, self.values) = (vec![colours[0]; 256], vec![work_out(colours[0]); 256]);
        }
        // A cycle moves colours about within its range, so what is known of that range is enough.
        let entries = ends.into_iter().flat_map(|(first, last)| first..=last).map(usize::from);
        let known = entries.clone().map(|entry| (self.colours[entry], self.values[entry].clone()));
        let mut known: BTreeMap<Rgb, T> = known.collect();
        for entry in entries {
            let colour = colours[entry];
            self.colours[entry] = colour;
            self.values[entry] = known.entry(colour).or_insert_with(|| work_out(colour)).clone();
        }
        true
    }

    /// From the first to the last entry that had a new colour, when any last did.
    pub(super) fn changed(&self) -> Option<RangeInclusive<u8>> {
        self.changed.clone()
    }

    pub(super) fn get(&self, index: u8) -> &T {
        &self.values[usize::from(index)]
    }
}
