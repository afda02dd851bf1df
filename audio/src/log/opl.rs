//! The little that the log formats need to know of the YM3812's registers.

/// The register whose bit 5 lets waveforms other than the sine be chosen.
pub(super) const WAVEFORM_SWITCH: u8 = 0x01;
pub(super) const WAVEFORMS_ON: u8 = 0x20;

/// The key bits among `value`: one in each channel's B0 register, and five drums' in BD.
pub(super) fn keys(register: u8, value: u8) -> u8 {
    const RHYTHM_MODE: u8 = 0x20;
    match register {
        0xB0..=0xB8 => value & 0x20,
        0xBD if value & RHYTHM_MODE != 0 => value & 0x1F,
        _ => 0,
    }
}

/// Whether Yamaha documents a register at this address.
pub(super) fn is_register(address: u8) -> bool {
    let offset = address & 0x1F;
    match address {
        0x01..=0x04 | 0x08 | 0xA0..=0xA8 | 0xB0..=0xB8 | 0xBD | 0xC0..=0xC8 => true,
        0x20..=0x9F | 0xE0..=0xFF => offset < 0x16 && offset % 8 < 6,
        _ => false,
    }
}
