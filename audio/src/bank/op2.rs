//! `.op2`: the GENMIDI lump of DMX, the sound library of Doom and Heretic.
//!
//! A signature, 175 records of 36 bytes (128 programs, then the drums on keys 35-81), and as many
//! names of 32 bytes.

use super::{BankError, Entries, Instrument, Layer, Operator, Patch, Slot, name_in};

pub(super) const SIGNATURE: &[u8] = b"#OPL_II#";

const RECORDS: usize = 175;
const RECORD_BYTES: usize = 36;
const NAME_BYTES: usize = 32;
const FIRST_DRUM_KEY: u8 = 35;

const FIXED_PITCH: u8 = 1;
const TWO_VOICES: u8 = 4;

/// DMX's note 0 is 16.35 Hz, which is MIDI's key 12. Banks undo this with an offset of -12.
const DMX_SEMITONES_ABOVE_MIDI: i16 = 12;
/// What DMX plays for a drum that has no fixed pitch.
const DEFAULT_DRUM_KEY: u8 = 60;

pub(super) fn read(bytes: &[u8]) -> Result<Entries, BankError> {
    let needed = SIGNATURE.len() + RECORDS * RECORD_BYTES;
    let Some((records, names)) = bytes.split_at_checked(needed) else {
        return Err(BankError::Truncated { format: "OP2", found: bytes.len(), needed });
    };
    // DMX never reads the names, so a bank can do without them.
    let mut names = names.chunks(NAME_BYTES).map(name_in);
    let drums = (FIRST_DRUM_KEY..=u8::MAX).map_while(Slot::drum);
    let slots = (0..128).map(Slot::program).chain(drums);
    let (records, _) = records[SIGNATURE.len()..].as_chunks();
    Ok(slots
        .zip(records)
        .map(|(slot, record)| (slot, instrument(record, slot, names.next().unwrap_or_default())))
        .collect())
}

fn instrument(record: &[u8; RECORD_BYTES], slot: Slot, name: String) -> Instrument {
    let [flags, _, fine_tuning, fixed_note, ref voices @ ..] = *record;
    let is_fixed = flags & FIXED_PITCH != 0;
    let (first, second) = voices.split_at(voices.len() / 2);
    let detune_cents = detune_cents(fine_tuning);
    Instrument {
        name,
        first: layer(first, is_fixed),
        second: (flags & TWO_VOICES != 0)
            .then(|| Layer { detune_cents, ..layer(second, is_fixed) }),
        fixed_key: if is_fixed {
            Some(fixed_note.min(127))
        } else {
            slot.is_drum().then_some(DEFAULT_DRUM_KEY)
        },
        ..Instrument::default()
    }
}

/// DMX halves the byte and counts 32 steps to the semitone, with 128 for no change.
pub(super) fn detune_cents(fine_tuning: u8) -> i16 {
    (i16::from(fine_tuning / 2) - 64) * 100 / 32
}

fn layer(voice: &[u8], is_fixed: bool) -> Layer {
    let operator = |at: usize| {
        let [character, attack_decay, sustain_release, wave, scaling, level] =
            std::array::from_fn(|index| voice[at + index]);
        let level = scaling & !Operator::MAX_ATTENUATION | level & Operator::MAX_ATTENUATION;
        [character, level, attack_decay, sustain_release, wave]
    };
    // DMX adds no offset to a fixed note.
    let offset = if is_fixed { 0 } else { i16::from_le_bytes([voice[14], voice[15]]) };
    Layer {
        patch: Patch::from_registers(operator(0), operator(7), voice[6]),
        transpose_semitones: (offset.clamp(-108, 84) + DMX_SEMITONES_ABOVE_MIDI) as i8,
        detune_cents: 0,
    }
}
