//! How a VGM header tells the members of the SN76489 family apart.

use bitflags::bitflags;

use crate::PsgVariant;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Flags: u8 {
        const PERIOD_0_IS_1024 = 1;
        const INVERTED = 1 << 1;
        const NO_STEREO = 1 << 2;
        const NO_DIVIDE_BY_8 = 1 << 3;
        const XNOR = 1 << 4;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Wiring {
    /// The bits of the noise register that are fed back.
    taps: u16,
    width: u8,
    flags: Flags,
}

impl Wiring {
    pub(super) fn of(variant: PsgVariant) -> Self {
        let discrete = Flags::PERIOD_0_IS_1024 | Flags::NO_STEREO;
        let (taps, width, flags) = match variant {
            PsgVariant::Ncr8496 => (0x22, 16, discrete | Flags::INVERTED | Flags::XNOR),
            // What real PCjr logs have: the same noise as the chip's 17 bits, a step early.
            PsgVariant::Sn76496 => (0x06, 16, discrete),
            PsgVariant::Sn76489 => (0x03, 15, discrete),
            PsgVariant::Sega => (0x09, 16, Flags::empty()),
        };
        Self { taps, width, flags }
    }

    pub(super) fn from_field(field: u32) -> Self {
        let [low, high, width, flags] = field.to_le_bytes();
        Self { taps: u16::from_le_bytes([low, high]), width, flags: Flags::from_bits_retain(flags) }
    }

    pub(super) fn field(self) -> u32 {
        u32::from(self.taps) | u32::from(self.width) << 16 | u32::from(self.flags.bits()) << 24
    }

    /// The nearest variant. The first versions of the format knew only Sega's, and say nothing.
    pub(super) fn variant(self) -> PsgVariant {
        match (self.taps, self.width) {
            (0 | 0x09, _) => PsgVariant::Sega,
            _ if self.taps == 0x22 || self.flags.contains(Flags::XNOR) => PsgVariant::Ncr8496,
            (0x03, _) | (_, 1..=15) => PsgVariant::Sn76489,
            _ => PsgVariant::Sn76496,
        }
    }

    /// The SN76494 and SN94624 lack the first divider, and so run as on eight times their clock.
    pub(super) fn undivided_clock_hz(self, clock_hz: u32) -> u32 {
        clock_hz.saturating_mul(if self.flags.contains(Flags::NO_DIVIDE_BY_8) { 8 } else { 1 })
    }
}
