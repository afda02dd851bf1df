//! Every chip that a VGM header can name, as of version 1.72.

/// A chip, and how a file declares it and writes to it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Chip {
    pub(super) name: &'static str,
    /// Where the header has its clock.
    pub(super) clock_at: usize,
    /// The commands that write to it, or to a second one.
    pub(super) commands: &'static [u8],
}

const fn chip(name: &'static str, clock_at: usize, commands: &'static [u8]) -> Chip {
    Chip { name, clock_at, commands }
}

pub(super) const SN76489: Chip = chip("SN76489", 0x0C, &[0x50, 0x30]);
pub(super) const YM2413: Chip = chip("YM2413", 0x10, &[0x51, 0xA1]);
pub(super) const YM2612: Chip = chip("YM2612", 0x2C, &[0x52, 0x53, 0xA2, 0xA3]);
pub(super) const YM2151: Chip = chip("YM2151", 0x30, &[0x54, 0xA4]);
pub(super) const YM3812: Chip = chip("YM3812", 0x50, &[0x5A, 0xAA]);
pub(super) const YM3526: Chip = chip("YM3526", 0x54, &[0x5B, 0xAB]);
pub(super) const YMF262: Chip = chip("YMF262", 0x5C, &[0x5E, 0x5F, 0xAE, 0xAF]);
pub(super) const SAA1099: Chip = chip("SAA1099", 0xC8, &[0xBD]);

/// The chips that are emulated, and the two whose logs a YM3812 can stand in for.
pub(super) const PLAYED: [Chip; 5] = [SN76489, YM3812, SAA1099, YM3526, YMF262];

/// In the header's order, which is also how the format numbers them.
pub(super) static ALL: [Chip; 42] = [
    SN76489,
    YM2413,
    YM2612,
    YM2151,
    chip("Sega PCM", 0x38, &[0xC0]),
    chip("RF5C68", 0x40, &[0xB0, 0xC1]),
    chip("YM2203", 0x44, &[0x55, 0xA5]),
    chip("YM2608", 0x48, &[0x56, 0x57, 0xA6, 0xA7]),
    chip("YM2610", 0x4C, &[0x58, 0x59, 0xA8, 0xA9]),
    YM3812,
    YM3526,
    chip("Y8950", 0x58, &[0x5C, 0xAC]),
    YMF262,
    chip("YMF278B", 0x60, &[0xD0]),
    chip("YMF271", 0x64, &[0xD1]),
    chip("YMZ280B", 0x68, &[0x5D, 0xAD]),
    chip("RF5C164", 0x6C, &[0xB1, 0xC2]),
    chip("32X PWM", 0x70, &[0xB2]),
    chip("AY-3-8910", 0x74, &[0xA0]),
    chip("Game Boy DMG", 0x80, &[0xB3]),
    chip("NES APU", 0x84, &[0xB4]),
    chip("MultiPCM", 0x88, &[0xB5, 0xC3]),
    chip("uPD7759", 0x8C, &[0xB6]),
    chip("OKIM6258", 0x90, &[0xB7]),
    chip("OKIM6295", 0x98, &[0xB8]),
    chip("K051649", 0x9C, &[0xD2]),
    chip("K054539", 0xA0, &[0xD3]),
    chip("HuC6280", 0xA4, &[0xB9]),
    chip("C140", 0xA8, &[0xD4]),
    chip("K053260", 0xAC, &[0xBA]),
    chip("POKEY", 0xB0, &[0xBB]),
    chip("QSound", 0xB4, &[0xC4]),
    chip("SCSP", 0xB8, &[0xC5]),
    chip("WonderSwan", 0xC0, &[0xBC, 0xC6]),
    chip("Virtual Boy VSU", 0xC4, &[0xC7]),
    SAA1099,
    chip("ES5503", 0xCC, &[0xD5]),
    chip("ES5505/ES5506", 0xD0, &[0xBE, 0xD6]),
    chip("X1-010", 0xD8, &[0xC8]),
    chip("C352", 0xDC, &[0xE1]),
    chip("GA20", 0xE0, &[0xBF]),
    chip("Mikey", 0xE4, &[0x40]),
];
