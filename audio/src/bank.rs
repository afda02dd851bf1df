//! Instruments for the AdLib: the 128 General MIDI programs and a drum kit.

mod creative;
mod op2;
mod patch;
mod rhythm;
mod text;
mod wopl;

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
    /// Added to each note's velocity, which stays within 1-127.
    pub velocity_offset: i8,
    /// The depths for which it was made, which are those of the file that it came from.
    pub(crate) depths: Depths,
}

impl Instrument {
    /// The first layer, and the second if there is one.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::once(&self.first).chain(&self.second)
    }
}

/// How far the operators that have tremolo or vibrato swing. The chip has one setting for them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Depths {
    /// 4.9 dB, in place of 1.1.
    pub(crate) deep_tremolo: bool,
    /// 14 cents each way, in place of 7.
    pub(crate) deep_vibrato: bool,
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

    /// The largest file that [`read`](Self::read) accepts. The built-in table is a fortieth of it.
    pub const MAX_FILE_BYTES: usize = 1 << 20;

    /// rheum's own General MIDI bank.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Bank> = LazyLock::new(|| {
            let blank = Bank { instruments: vec![Instrument::default(); Slot::COUNT].into() };
            blank.with(text::read(Bank::BUILTIN_TEXT).expect("the built-in table is well formed"))
        });
        BUILTIN.clone()
    }

    /// Reads a DMX `.op2`, a Creative `.ibk` or `.sbi`, a `.wopl` or a text table, whichever the
    /// bytes are. The instruments that the file lacks come from the built-in bank. An SBI's one
    /// instrument plays every program.
    ///
    /// ```
    /// use rheum_audio::Bank;
    ///
    /// let bank = Bank::read(br#"program 1 "Tuning Fork" 0  sine 1 63 0 0000 -  >  sine 1 4 0 F2F6 h"#)?;
    /// assert_eq!(bank.program(0).name, "Tuning Fork");
    /// assert_eq!(bank.program(1), Bank::builtin().program(1));
    /// # Ok::<(), rheum_audio::BankError>(())
    /// ```
    pub fn read(bytes: &[u8]) -> Result<Self, BankError> {
        let entries = if bytes.len() > Self::MAX_FILE_BYTES {
            return Err(BankError::TooLarge);
        } else if bytes.starts_with(op2::SIGNATURE) {
            op2::read(bytes)?
        } else if bytes.starts_with(creative::IBK_SIGNATURE) {
            creative::read_ibk(bytes)?
        } else if bytes.starts_with(creative::SBI_SIGNATURE) {
            creative::read_sbi(bytes)?
        } else if bytes.starts_with(wopl::SIGNATURE) {
            wopl::read(bytes)?
        } else {
            let (text, ..) = encoding_rs::UTF_8.decode(bytes);
            if text.contains('\0') {
                return Err(BankError::UnknownFormat);
            }
            text::read(&text)?
        };
        if entries.is_empty() {
            return Err(BankError::Empty);
        }
        Ok(Self::builtin().with(entries))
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
    /// The file is neither text nor has a known signature.
    #[error("not an OP2, IBK, SBI, WOPL or text bank")]
    UnknownFormat,
    /// The file is larger than [`Bank::MAX_FILE_BYTES`].
    #[error("too large for a bank: the limit is {} MiB", Bank::MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The file ends before its last instrument.
    #[error(
        "the {format} bank is cut short: its instruments need {needed} bytes, and it has {found}"
    )]
    Truncated {
        /// The format that its signature names.
        format: &'static str,
        /// Its size in bytes.
        found: usize,
        /// The least size that would hold them.
        needed: usize,
    },
    /// The file is a WOPL of a version that has no known layout.
    #[error("the WOPL bank is of version {0}, and only versions 1 to 3 can be read")]
    WoplVersion(u16),
    /// The file is well formed, but would change nothing.
    #[error("the bank holds no instruments")]
    Empty,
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

    fn is_drum(self) -> bool {
        self.0 >= Self::PROGRAMS
    }
}

/// The name in a field of fixed width, which a NUL may end early.
fn name_in(field: &[u8]) -> String {
    let name = String::from_utf8_lossy(field);
    name.split(char::is_control).next().unwrap_or_default().trim().into()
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
