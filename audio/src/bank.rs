//! Instruments for the AdLib: the 128 General MIDI programs and a drum kit.

mod patch;
mod text;

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

pub use patch::{Connection, LevelScaling, Operator, Patch, Waveform};

/// One channel's share of an instrument: a patch, and the pitch to play it at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layer {
    /// The sound.
    pub patch: Patch,
    /// Semitones to add to the key, fixed or played. Key 69 then sets the channel to 440 Hz.
    pub transpose_semitones: i8,
    /// Cents to add as well.
    pub detune_cents: i16,
}

/// What a program or a drum key plays.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Instrument {
    /// What the bank calls it.
    pub name: String,
    /// The voice that always sounds.
    pub first: Layer,
    /// A voice that thickens it, for a driver with a channel to spare.
    pub second: Option<Layer>,
    /// The key that sounds whichever is played. Every drum has one.
    pub fixed_key: Option<u8>,
}

impl Instrument {
    /// The first layer, and the second if there is one.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::once(&self.first).chain(&self.second)
    }
}

/// A whole set of AdLib instruments. Clones share their contents.
///
/// Drums are ordinary two-operator voices: no bank uses the chip's rhythm mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bank {
    /// The programs, then the drums.
    instruments: Arc<[Instrument]>,
}

impl Bank {
    /// The keys that have a drum: General MIDI's 35-81, and those that Roland's GS adds on either side.
    pub const DRUM_KEYS: RangeInclusive<u8> = 27..=87;

    /// The table that [`builtin`](Self::builtin) is read from, as a start for a bank of one's own.
    pub const BUILTIN_TEXT: &str = include_str!("bank/builtin.bank");

    /// rheum's own General MIDI bank.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Bank> = LazyLock::new(|| {
            let blank = Bank { instruments: vec![Instrument::default(); Slot::COUNT].into() };
            blank.with(text::read(Bank::BUILTIN_TEXT).expect("the built-in table is well formed"))
        });
        BUILTIN.clone()
    }

    /// The instrument for a program change, 0-127. The top bit is ignored.
    pub fn program(&self, program: u8) -> &Instrument {
        &self.instruments[Slot::program(program).0]
    }

    /// The drum on a key of the percussion channel, if it is among [`DRUM_KEYS`](Self::DRUM_KEYS).
    pub fn drum(&self, key: u8) -> Option<&Instrument> {
        Slot::drum(key).map(|slot| &self.instruments[slot.0])
    }

    fn with(mut self, replacements: Entries) -> Self {
        let instruments = Arc::make_mut(&mut self.instruments);
        for (slot, instrument) in replacements {
            instruments[slot.0] = instrument;
        }
        self
    }
}

impl Default for Bank {
    fn default() -> Self {
        Self::builtin()
    }
}

/// Why a file is not a usable bank.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BankError {
    /// A line of a text bank is wrong.
    #[error("line {line}: {problem}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
}

/// The instruments that a file supplies.
type Entries = Vec<(Slot, Instrument)>;

/// An instrument's place in a bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slot(usize);

impl Slot {
    const PROGRAMS: usize = 128;
    const COUNT: usize =
        Self::PROGRAMS + (*Bank::DRUM_KEYS.end() - *Bank::DRUM_KEYS.start()) as usize + 1;

    fn program(program: u8) -> Self {
        Self(usize::from(program) % Self::PROGRAMS)
    }

    fn drum(key: u8) -> Option<Self> {
        let keys = Bank::DRUM_KEYS;
        keys.contains(&key).then(|| Self(Self::PROGRAMS + usize::from(key - keys.start())))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_builtin_table_fills_every_slot_with_a_sound_of_its_own() {
        let entries = text::read(Bank::BUILTIN_TEXT).unwrap();
        assert_eq!(entries.len(), Slot::COUNT);
        let sounds: HashSet<_> =
            entries.iter().map(|(_, it)| (it.first.patch, it.fixed_key)).collect();
        assert_eq!(sounds.len(), Slot::COUNT);
    }

    #[test]
    fn programs_and_drums_are_found_by_their_midi_numbers() {
        let bank = Bank::builtin();
        assert_eq!(bank.program(0).name, "Acoustic Grand Piano");
        assert_eq!(bank.program(127).name, "Gunshot");
        assert_eq!(bank.drum(38).unwrap().name, "Acoustic Snare");
        assert_eq!((bank.drum(26), bank.drum(88)), (None, None));
    }
}
