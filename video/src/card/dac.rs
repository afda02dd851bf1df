//! The VGA's DAC: 256 colours of 18 bits. Source: DOSBox's `vga_dac.cpp`.

use super::Registers;
use crate::DacColour;

#[derive(Clone, Debug)]
pub(super) struct Dac {
    entries: [DacColour; 256],
    /// Each dot's value passes through this on its way in.
    pub(super) mask: u8,
    next_entry: u8,
    /// An entry changes only once it has all three levels.
    held_levels: Vec<u8>,
}

impl Dac {
    pub(super) fn new() -> Self {
        Self {
            entries: [DacColour::default(); 256],
            mask: 0xFF,
            next_entry: 0,
            held_levels: Vec::new(),
        }
    }

    pub(super) fn select(&mut self, entry: u8) {
        self.next_entry = entry;
        self.held_levels.clear();
    }

    pub(super) fn write_level(&mut self, level: u8) {
        self.held_levels.push(level);
        if let Ok(levels) = self.held_levels[..].try_into() {
            self.entries[usize::from(self.next_entry)] = DacColour::from_levels(levels);
            self.select(self.next_entry.wrapping_add(1));
        }
    }

    /// The colour of each of the 256 values that can come in.
    pub(super) fn colours(&self) -> Vec<DacColour> {
        (0..=u8::MAX).map(|value| self.entries[usize::from(value & self.mask)]).collect()
    }

    pub(super) fn registers(&self) -> [Registers; 2] {
        let levels = self.entries.map(DacColour::levels);
        [Registers::new("DAC mask", &[self.mask]), Registers::new("DAC", levels.as_flattened())]
    }
}
