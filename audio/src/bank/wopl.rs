//! `.wopl`: the banks of libADLMIDI and the OPL3 Bank Editor, in versions 1 to 3.
//!
//! A header, from version 2 a name and MIDI numbers for each bank, and 128 records for each bank,
//! the melodic banks first. Only the version is little-endian. The layout is from Vitaly Novichkov's
//! specification; where that is silent on a field's meaning, we do as libADLMIDI does.

use super::rhythm::RhythmDrum;
use super::{
    BankError, Connection, Depths, Entries, Instrument, Layer, Operator, Patch, Slot, Waveform,
    name_in, op2,
};

pub(super) const SIGNATURE: &[u8] = b"WOPL3-BANK\0";

const HEADER_BYTES: usize = 19;
/// A bank's name, then its values of controllers 32 and 0.
const LABEL_BYTES: usize = 34;
const RECORDS_PER_BANK: usize = 128;
/// Version 3 adds two times, for which we have no use.
const RECORD_BYTES: usize = 62;
const NAME_BYTES: usize = 32;
const MAX_TRANSPOSITION: i16 = 96;

const DEEP_TREMOLO: u8 = 0x01;
const DEEP_VIBRATO: u8 = 0x02;

const FOUR_OPERATORS: u8 = 0x01;
const TWO_VOICES: u8 = 0x02;
const BLANK: u8 = 0x04;
const RHYTHM_DRUM: u8 = 0x38;
const FIXED_KEY: u8 = 0x40;

pub(super) fn read(bytes: &[u8]) -> Result<Entries, BankError> {
    let truncated = |needed| BankError::Truncated { format: "WOPL", found: bytes.len(), needed };
    let (header, body) =
        bytes.split_first_chunk::<HEADER_BYTES>().ok_or_else(|| truncated(HEADER_BYTES))?;
    let [.., v0, v1, m0, m1, d0, d1, flags, _volume_model] = *header;
    let (label_bytes, record_bytes) = match u16::from_le_bytes([v0, v1]) {
        1 => (0, RECORD_BYTES),
        2 => (LABEL_BYTES, RECORD_BYTES),
        3 => (LABEL_BYTES, RECORD_BYTES + 4),
        version => return Err(BankError::WoplVersion(version)),
    };
    let [melodic, drums] = [[m0, m1], [d0, d1]].map(|it| usize::from(u16::from_be_bytes(it)));
    let (banks, bank_bytes) = (melodic + drums, RECORDS_PER_BANK * record_bytes);
    let needed = HEADER_BYTES + banks * (label_bytes + bank_bytes);
    if bytes.len() < needed {
        return Err(truncated(needed));
    }
    let (labels, records) = body.split_at(banks * label_bytes);
    let (labels, _) = labels.as_chunks::<LABEL_BYTES>();

    let has = |flag| flags & flag != 0;
    let depths = Depths { deep_tremolo: has(DEEP_TREMOLO), deep_vibrato: has(DEEP_VIBRATO) };

    let mut entries = Entries::new();
    for (mut banks, is_kit) in [(0..melodic, false), (melodic..banks, true)] {
        // General MIDI's instruments are those of bank 0, wherever the file has put it.
        let is_bank_0 = |&bank: &usize| labels.get(bank).is_some_and(|it| it.ends_with(&[0, 0]));
        let Some(bank) = banks.clone().find(is_bank_0).or_else(|| banks.next()) else { continue };
        let records = records[bank * bank_bytes..][..bank_bytes].chunks(record_bytes);
        entries.extend((0..).zip(records).filter_map(|(number, record)| {
            let slot = if is_kit { Slot::drum(number)? } else { Slot::program(number) };
            Some((slot, instrument(record.first_chunk()?, is_kit.then_some(number), depths)?))
        }));
    }
    Ok(entries)
}

/// `None` if the record is marked as blank, or makes no sound, as blank ones did before the mark.
fn instrument(
    record: &[u8; RECORD_BYTES],
    drum_key: Option<u8>,
    depths: Depths,
) -> Option<Instrument> {
    let (name, fields) = record.split_at(NAME_BYTES);
    let (&[a0, a1, b0, b1, velocity, detune, key, flags, channel_a, channel_b], operators) =
        fields.split_first_chunk()?;
    let has = |flag| flags & flag != 0;
    if has(BLANK) {
        return None;
    }
    let (operators, _) = operators.as_chunks();
    let voice = |number: usize, channel| Patch {
        carrier: operator(operators[2 * number]),
        modulator: operator(operators[2 * number + 1]),
        ..Patch::from_registers([0; 5], [0; 5], channel)
    };
    let layer = |patch, offset| {
        let semitones = i16::from_be_bytes(offset).clamp(-MAX_TRANSPOSITION, MAX_TRANSPOSITION);
        Layer { patch, transpose_semitones: semitones as i8, detune_cents: 0 }
    };
    let (a, b) = (voice(0, channel_a), voice(1, channel_b));
    let layers = if let Some(drum) = RhythmDrum::numbered((flags & RHYTHM_DRUM) >> 3, 1) {
        // Each drum's operator is stored in the place that it has on the chip.
        let is_carrier = matches!(drum, RhythmDrum::Snare | RhythmDrum::Cymbal);
        let lone = if is_carrier { a.carrier } else { a.modulator };
        vec![layer(drum.ordinary_patch(a, lone), [a0, a1])]
    } else if has(TWO_VOICES) {
        // The detuning is DMX's, less 128.
        let detune_cents = op2::detune_cents(detune.wrapping_add(128));
        vec![layer(a, [a0, a1]), Layer { detune_cents, ..layer(b, [b0, b1]) }]
    } else if has(FOUR_OPERATORS) {
        split_four_operators(a, b).into_iter().map(|patch| layer(patch, [a0, a1])).collect()
    } else {
        vec![layer(a, [a0, a1])]
    };
    let mut layers = layers.into_iter().filter(|layer| layer.patch.sounds());
    Some(Instrument {
        name: name_in(name),
        first: layers.next()?,
        second: layers.next(),
        fixed_key: (key != 0 || has(FIXED_KEY)).then_some(key & 0x7F).or(drum_key),
        velocity_offset: velocity as i8,
        depths,
    })
}

/// The two-operator voices that come nearest to an OPL3's voice of four. Each operator that is heard
/// keeps the one that modulates it, and any further up a chain are lost. Only the first has feedback.
fn split_four_operators(a: Patch, b: Patch) -> Vec<Patch> {
    use Connection::{Additive, Fm};
    let fm = |modulator, carrier| Patch { modulator, carrier, feedback: 0, connection: Fm };
    match (a.connection, b.connection) {
        // 1 > 2 > 3 > 4
        (Fm, Fm) => vec![fm(b.modulator, b.carrier)],
        // 1 + (2 > 3 > 4)
        (Additive, Fm) => {
            vec![fm(b.modulator, b.carrier), Patch { carrier: Operator::default(), ..a }]
        }
        // (1 > 2) + (3 > 4)
        (Fm, Additive) => vec![a, fm(b.modulator, b.carrier)],
        // 1 + (2 > 3) + 4
        (Additive, Additive) => vec![fm(a.carrier, b.modulator), Patch { carrier: b.carrier, ..a }],
    }
}

/// Gives the OPL3's four further waves a stand-in of the same pitch and power. A YM3812 would drop
/// the top bit of their numbers, and so play the last two an octave high.
fn operator(registers: [u8; 5]) -> Operator {
    let stored = Operator::from_registers(registers);
    let (waveform, quieter_by) = match registers[4] & 7 {
        // A sine or its two humps in half of the cycle, then silence.
        4 | 5 => (Waveform::HalfSine, 0),
        // A square, which has twice a sine's power.
        6 => (Waveform::Sine, -4),
        // Two spikes, which have a tenth of it.
        7 => (Waveform::Sine, 14),
        _ => return stored,
    };
    let attenuation =
        stored.attenuation.saturating_add_signed(quieter_by).min(Operator::MAX_ATTENUATION);
    Operator { waveform, attenuation, ..stored }
}
