//! I/O ports and timed writes to them: the only way that anything speaks to a chip.

use std::fmt;

/// An address in the PC's I/O space. It displays in hexadecimal.
///
/// Where a card can hold two chips, the constant is a pair: first chip, second chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port(pub u16);

impl Port {
    /// The count of the 8253's channel 2, which drives the speaker.
    pub const SPEAKER_COUNT: Self = Self(0x42);
    /// The 8253's control word.
    pub const SPEAKER_CONTROL: Self = Self(0x43);
    /// Bit 0 gates the 8253's channel 2; bit 1 connects it to the speaker.
    pub const SPEAKER_GATE: Self = Self(0x61);
    /// Selects a register of an SAA1099.
    pub const CMS_ADDRESS: [Self; 2] = [Self(0x221), Self(0x223)];
    /// Writes the selected register of an SAA1099.
    pub const CMS_DATA: [Self; 2] = [Self(0x220), Self(0x222)];
    /// Selects a register of a YM3812, and reads as its status. No AdLib had a second chip:
    /// ours sits where an OPL3 has its second bank.
    pub const ADLIB_ADDRESS: [Self; 2] = [Self(0x388), Self(0x38a)];
    /// Writes the selected register of a YM3812.
    pub const ADLIB_DATA: [Self; 2] = [Self(0x389), Self(0x38b)];
    /// The one port of a Tandy's sound generator. No Tandy had a second chip: its port is our choice.
    pub const TANDY: [Self; 2] = [Self(0xc0), Self(0x1e0)];
    /// Holds the low byte of the DAC's next level.
    pub const DAC_LOW_BYTE: Self = Self(0x300);
    /// Takes the high byte of a level, and sets both sides of the DAC to it.
    pub const DAC_BOTH_SIDES: Self = Self(0x301);
    /// Each takes the high byte of a level, and sets one side of the DAC: left, then right.
    pub const DAC_SIDES: [Self; 2] = [Self(0x302), Self(0x303)];
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::LowerHex::fmt(&self.0, f)
    }
}

/// One `OUT` instruction and the moment of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PortWrite {
    /// Cycles of the hardware's master clock since the performance began.
    pub cycle: u64,
    /// Where the byte goes.
    pub port: Port,
    /// The byte.
    pub value: u8,
}

impl PortWrite {
    /// A write of `value` to `port` at `cycle`.
    pub const fn new(cycle: u64, port: Port, value: u8) -> Self {
        Self { cycle, port, value }
    }
}
