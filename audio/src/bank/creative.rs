//! `.ibk` and `.sbi`: Creative's files for the Sound Blaster, which share a record of 16 bytes.
//!
//! An IBK is a signature, 128 records, and as many names of 9 bytes. The records are either the 128
//! programs, or a kit with one record a key, whose drums are meant for the chip's rhythm mode.
//! An SBI is a signature, a name of 32 bytes, and one record.

use super::rhythm::RhythmDrum;
use super::{Bank, BankError, Entries, Instrument, Layer, Patch, Slot, name_in};

pub(super) const IBK_SIGNATURE: &[u8] = b"IBK\x1A";
pub(super) const SBI_SIGNATURE: &[u8] = b"SBI\x1A";

const IBK_RECORDS: usize = 128;
const IBK_NAME_BYTES: usize = 9;
const SBI_NAME_BYTES: usize = 32;
const RECORD_BYTES: usize = 16;
/// A record starts with the registers. Its rhythm voice, transposition and drum pitch follow.
const REGISTER_BYTES: usize = 11;
/// The rhythm voices are numbered on from the six melodic ones.
const FIRST_RHYTHM_VOICE: u8 = 6;

pub(super) fn read_ibk(bytes: &[u8]) -> Result<Entries, BankError> {
    let needed = IBK_SIGNATURE.len() + IBK_RECORDS * RECORD_BYTES;
    let Some((records, names)) = bytes.split_at_checked(needed) else {
        return Err(BankError::Truncated { format: "IBK", found: bytes.len(), needed });
    };
    let mut names = names.chunks(IBK_NAME_BYTES).map(name_in);
    let (records, _) = records[IBK_SIGNATURE.len()..].as_chunks();
    let records: Vec<_> = (0..)
        .zip(records)
        .map(|(number, bytes)| (number, Record::new(bytes, names.next().unwrap_or_default())))
        .filter(|(_, record)| record.layer.patch.sounds())
        .collect();

    // Editors fill the keys outside the kit with anything, so only the kit's own keys have a say.
    let on_drum_keys = || records.iter().filter(|(key, _)| Bank::DRUM_KEYS.contains(key));
    let drums = on_drum_keys().filter(|(_, record)| record.is_drum).count();
    let entries = if 2 * drums > on_drum_keys().count() {
        records.iter().filter_map(|(key, record)| record.as_drum(*key)).collect()
    } else {
        records.iter().map(|(program, record)| record.as_program(*program)).collect()
    };
    Ok(entries)
}

/// The file has no program number, so its instrument takes every program, or every drum key.
pub(super) fn read_sbi(bytes: &[u8]) -> Result<Entries, BankError> {
    let start = SBI_SIGNATURE.len() + SBI_NAME_BYTES;
    let needed = start + REGISTER_BYTES;
    let Some(registers) = bytes.get(start..needed) else {
        return Err(BankError::Truncated { format: "SBI", found: bytes.len(), needed });
    };
    let mut record = [0; RECORD_BYTES];
    record[..REGISTER_BYTES].copy_from_slice(registers);
    // Creative left the last five bytes spare, so a file may lack them or have rubbish in them.
    if let [voice @ (0 | FIRST_RHYTHM_VOICE..=10), transposition, pitch, 0, 0, ..] = bytes[needed..]
    {
        record[REGISTER_BYTES..][..3].copy_from_slice(&[voice, transposition, pitch]);
    }
    let record = Record::new(&record, name_in(&bytes[SBI_SIGNATURE.len()..start]));
    Ok(if !record.layer.patch.sounds() {
        Entries::new()
    } else if record.is_drum {
        Bank::DRUM_KEYS.filter_map(|key| record.as_drum(key)).collect()
    } else {
        (0..128).map(|program| record.as_program(program)).collect()
    })
}

struct Record {
    name: String,
    layer: Layer,
    is_drum: bool,
    drum_pitch: u8,
}

impl Record {
    fn new(bytes: &[u8; RECORD_BYTES], name: String) -> Self {
        let [.., channel, voice, transposition, drum_pitch, _, _] = *bytes;
        let operator = |first: usize| std::array::from_fn(|row| bytes[first + 2 * row]);
        let stored = Patch::from_registers(operator(0), operator(1), channel);
        let drum = RhythmDrum::numbered(voice, FIRST_RHYTHM_VOICE);
        let patch = drum.map_or(stored, |drum| drum.ordinary_patch(stored, stored.modulator));
        let layer = Layer { patch, transpose_semitones: transposition as i8, detune_cents: 0 };
        Self { name, layer, is_drum: drum.is_some(), drum_pitch }
    }

    fn as_program(&self, program: u8) -> (Slot, Instrument) {
        (Slot::program(program), self.instrument(None))
    }

    fn as_drum(&self, key: u8) -> Option<(Slot, Instrument)> {
        let pitch = if (1..=127).contains(&self.drum_pitch) { self.drum_pitch } else { key };
        Some((Slot::drum(key)?, self.instrument(Some(pitch))))
    }

    fn instrument(&self, fixed_key: Option<u8>) -> Instrument {
        Instrument { name: self.name.clone(), first: self.layer, fixed_key, ..Default::default() }
    }
}
