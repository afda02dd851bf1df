//! `.ibk`: Creative's instrument bank for the Sound Blaster.
//!
//! A signature, 128 records of 16 bytes, and as many names of 9 bytes. The records are either the
//! 128 programs, or a kit with one record a key, whose drums are meant for the chip's rhythm mode.

use super::{BankError, Connection, Entries, Instrument, Layer, Operator, Patch, Slot, name_in};

pub(super) const SIGNATURE: &[u8] = b"IBK\x1A";

const RECORDS: usize = 128;
const RECORD_BYTES: usize = 16;
const NAME_BYTES: usize = 9;

/// A modulator that gives white noise for as long as any drum lasts.
const NOISE: [u8; 5] = [0x2F, 0x00, 0xF0, 0x02, 0x00];

pub(super) fn read(bytes: &[u8]) -> Result<Entries, BankError> {
    let needed = SIGNATURE.len() + RECORDS * RECORD_BYTES;
    let Some((records, names)) = bytes.split_at_checked(needed) else {
        return Err(BankError::Truncated { format: "IBK", found: bytes.len(), needed });
    };
    let mut names = names.chunks(NAME_BYTES).map(name_in);
    let (records, _) = records[SIGNATURE.len()..].as_chunks();
    let records: Vec<_> = (0..)
        .zip(records)
        .map(|(number, bytes)| Record::new(number, bytes, names.next().unwrap_or_default()))
        .filter(Record::is_used)
        .collect();

    // Editors fill the keys outside the kit with anything, so only the kit's own keys have a say.
    let on_drum_keys = || records.iter().filter(|record| Slot::drum(record.number).is_some());
    let drums = on_drum_keys().filter(|record| record.role != Role::Melodic).count();
    let is_kit = 2 * drums > on_drum_keys().count();
    Ok(records.into_iter().filter_map(|record| record.entry(is_kit)).collect())
}

/// The part of the chip that a record was made for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Melodic,
    BassDrum,
    Tom,
    /// Snare, cymbal or hi-hat.
    Noisy,
}

struct Record {
    number: u8,
    name: String,
    patch: Patch,
    role: Role,
    transpose_semitones: i8,
    drum_pitch: u8,
}

impl Record {
    fn new(number: u8, bytes: &[u8; RECORD_BYTES], name: String) -> Self {
        let operator = |first: usize| std::array::from_fn(|row| bytes[first + 2 * row]);
        let stored = Patch::from_registers(operator(0), operator(1), bytes[10]);
        let role = match bytes[11] {
            6 => Role::BassDrum,
            8 => Role::Tom,
            7 | 9 | 10 => Role::Noisy,
            _ => Role::Melodic,
        };
        let patch = role.ordinary_patch(stored);
        Self {
            number,
            name,
            patch,
            role,
            transpose_semitones: bytes[12] as i8,
            drum_pitch: bytes[13],
        }
    }

    /// An operator with no attack never sounds, which is how unused records are left.
    fn is_used(&self) -> bool {
        let Patch { modulator, carrier, connection, .. } = self.patch;
        carrier.attack > 0 || connection == Connection::Additive && modulator.attack > 0
    }

    fn entry(self, is_kit: bool) -> Option<(Slot, Instrument)> {
        let Self { number, name, patch, transpose_semitones, drum_pitch, .. } = self;
        let (slot, fixed_key) = if is_kit {
            let key = if (1..=127).contains(&drum_pitch) { drum_pitch } else { number };
            (Slot::drum(number)?, Some(key))
        } else {
            (Slot::program(number), None)
        };
        let first = Layer { patch, transpose_semitones, detune_cents: 0 };
        Some((slot, Instrument { name, first, second: None, fixed_key }))
    }
}

impl Role {
    /// The nearest thing outside rhythm mode. All its drums but the bass drum are a lone operator,
    /// which the file keeps in the modulator's place.
    fn ordinary_patch(self, stored: Patch) -> Patch {
        let lone = Patch { carrier: stored.modulator, ..Patch::default() };
        match self {
            Self::Melodic | Self::BassDrum => stored,
            Self::Tom => lone,
            Self::Noisy => {
                Patch { modulator: Operator::from_registers(NOISE), feedback: 7, ..lone }
            }
        }
    }
}
