//! The little that the log formats and muting need to know of the YM3812's registers.

pub(crate) const VOICES: usize = 9;

/// The register whose bit 5 lets waveforms other than the sine be chosen.
pub(super) const WAVEFORM_SWITCH: u8 = 0x01;
pub(super) const WAVEFORMS_ON: u8 = 0x20;
pub(super) const TIMER_CONTROL: u8 = 0x04;
pub(crate) const DRUMS: u8 = 0xBD;
pub(super) const RHYTHM_MODE: u8 = 0x20;

// Rows of registers, to which an operator's offset is added.
const CHARACTER: u8 = 0x20;
pub(super) const LEVEL: u8 = 0x40;
const ATTACK_DECAY: u8 = 0x60;
pub(crate) const SUSTAIN_RELEASE: u8 = 0x80;
pub(super) const WAVEFORM: u8 = 0xE0;

// Rows to which a voice's number is added.
const FREQUENCY: u8 = 0xA0;
pub(super) const KEY_BLOCK: u8 = 0xB0;
pub(super) const KEY: u8 = 0x20;
pub(super) const FEEDBACK: u8 = 0xC0;
pub(super) const ADDITIVE: u8 = 0x01;

/// The key bits among `value`: one in each channel's B0 register, and five drums' in BD.
pub(crate) fn keys(register: u8, value: u8) -> u8 {
    match register {
        0xB0..=0xB8 => value & KEY,
        DRUMS if value & RHYTHM_MODE != 0 => value & 0x1F,
        _ => 0,
    }
}

/// Whether Yamaha documents a register at this address.
pub(super) fn is_register(address: u8) -> bool {
    matches!(address, 0x01..=0x04 | 0x08 | DRUMS) || voice_of(address).is_some()
}

/// The register that an address reaches. The YM3812 does not decode those of voices in full.
pub(crate) fn unmirrored(address: u8) -> u8 {
    match (address, address & 0x0F) {
        (0xA0..=0xCF, 0x9..=0xB) => address - 0x9,
        (0xA0..=0xCF, 0xE..=0xF) => address - 0xE,
        _ => address,
    }
}

/// The voice that a register belongs to.
pub(crate) fn voice_of(register: u8) -> Option<usize> {
    let offset = usize::from(register & 0x1F);
    match register {
        0xA0..=0xA8 | 0xB0..=0xB8 | 0xC0..=0xC8 => Some(offset & 0x0F),
        0x20..=0x9F | 0xE0..=0xFF if offset < 0x16 && offset % 8 < 6 => {
            Some(offset / 8 * 3 + offset % 8 % 3)
        }
        _ => None,
    }
}

/// The offsets of a voice's modulator and carrier.
pub(super) fn operators_of(voice: usize) -> [u8; 2] {
    let modulator = (voice / 3 * 8 + voice % 3) as u8;
    [modulator, modulator + 3]
}

/// All of a voice's registers, with its key last.
pub(super) fn registers_of(voice: usize) -> [u8; 13] {
    const OPERATOR_ROWS: [u8; 5] = [CHARACTER, LEVEL, ATTACK_DECAY, SUSTAIN_RELEASE, WAVEFORM];
    std::array::from_fn(|index| match index {
        0..10 => OPERATOR_ROWS[index % 5] + operators_of(voice)[index / 5],
        _ => [FEEDBACK, FREQUENCY, KEY_BLOCK][index - 10] + voice as u8,
    })
}

pub(super) fn is_release_register(register: u8) -> bool {
    register & 0xE0 == SUSTAIN_RELEASE
}
