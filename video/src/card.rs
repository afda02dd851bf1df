//! The cards: memory, registers, and the signal that they make of the two.
//!
//! A card knows nothing of frames or dithers. Graphics modes are emulated, and of text only the
//! CGA's block characters. A whole picture is made at a time, so a register that changes in
//! mid-picture acts on all of it.

mod cga;
mod crtc6845;
mod dac;
mod ega;
mod ega_colour;
mod hercules;
mod tandy;
pub(crate) mod text;

use std::fmt;

pub use cga::{Cga, CgaColourSelect, CgaMode};
pub use ega::{AttributeMode, Ega, MiscOutput};
pub(crate) use ega_colour::EgaColour;
pub use hercules::{Hercules, HerculesConfig, HerculesMode};
pub use tandy::{Tandy, TandyMode};

use crate::DacColour;

/// The size of one bank of a card that interleaves its lines.
pub(crate) const BANK_BYTES: usize = 8192;

/// An I/O port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port(pub u16);

impl Port {
    /// One write of `value` to this port.
    pub const fn write(self, value: u8) -> PortWrite {
        PortWrite { port: self, value }
    }

    /// The writes that load registers `first` onward through this index port and the next port up.
    pub fn write_indexed(self, first: u8, values: &[u8]) -> impl Iterator<Item = PortWrite> {
        let data = Self(self.0.wrapping_add(1));
        let pair = move |(&value, index)| [self.write(index), data.write(value)];
        values.iter().zip(first..=u8::MAX).flat_map(pair)
    }

    /// As [`Port::write_indexed`], for registers that are each given as an index and a value.
    pub(crate) fn write_each(self, registers: &[(u8, u8)]) -> Vec<PortWrite> {
        let data = Self(self.0.wrapping_add(1));
        registers
            .iter()
            .flat_map(|&(index, value)| [self.write(index), data.write(value)])
            .collect()
    }
}

/// Writes the port in hexadecimal.
impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", self.0)
    }
}

/// One `out` instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortWrite {
    /// Where it goes.
    pub port: Port,
    /// The byte written.
    pub value: u8,
}

/// A write went to a port at which the card has no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the card has no register at port {0}")]
pub struct NoSuchPort(pub Port);

/// A register, or a file of registers behind one index port, as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registers {
    /// What the card's manual calls it.
    pub name: &'static str,
    /// Its bytes, lowest index first.
    pub values: Vec<u8>,
}

impl Registers {
    fn new(name: &'static str, values: &[u8]) -> Self {
        Self { name, values: values.to_vec() }
    }
}

/// In hexadecimal, 24 bytes to a line: eight of a DAC's colours.
impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.name)?;
        for line in self.values.chunks(24) {
            f.write_str(if self.values.len() > 24 { "\n " } else { "" })?;
            line.iter().try_for_each(|value| write!(f, " {value:02x}"))?;
        }
        Ok(())
    }
}

/// A video card.
pub trait Card: Send + Sync {
    /// Takes one port write.
    fn write_port(&mut self, write: PortWrite) -> Result<(), NoSuchPort>;

    /// The memory that the processor sees with plane `plane` selected.
    /// A card without planes ignores the number. One with banks gives them all, in order.
    fn plane(&self, plane: usize) -> &[u8];

    /// The same memory, to write.
    fn plane_mut(&mut self, plane: usize) -> &mut [u8];

    /// Every register, for people and snapshots.
    fn registers(&self) -> Vec<Registers>;

    /// One picture as it leaves the connector, or `None` if the registers select no graphics mode
    /// that is emulated.
    fn scan_out(&self) -> Option<Signal>;

    /// An EGA's or a VGA's 16 palette registers; `None` on any other card.
    fn palette_registers(&self) -> Option<[u8; 16]> {
        None
    }
}

/// What the values of a [`Signal`] mean at the connector.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wiring {
    /// 0 is dark and 1 is lit.
    Monochrome,
    /// An [`Rgbi`](crate::Rgbi) number.
    Rgbi {
        /// Ticks of the 14.318 MHz clock that each dot lasts: 1 at 640 wide, 2 at 320, 4 at 160.
        clocks_per_dot: usize,
        /// Whether the composite output carries the colour burst.
        colour_burst: bool,
    },
    /// The EGA's six lines, `r g b R G B` from bit 5 down.
    Ega {
        /// The vertical sync's polarity, which tells the monitor to use all six.
        negative_sync: bool,
    },
    /// Analogue levels: value n is this DAC colour n.
    Analogue(Vec<DacColour>),
}

/// One picture on its way from card to monitor. A monitor sees nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signal {
    /// Dots in a line.
    pub width: usize,
    /// The value of each dot, top line first.
    pub dots: Vec<u8>,
    /// The value sent around the picture.
    pub border: u8,
    /// What the values mean.
    pub wiring: Wiring,
}

impl Signal {
    /// The signal with the picture turned on or off; `None` if it has no dots.
    fn gated(mut self, picture_on: bool) -> Option<Self> {
        if !picture_on {
            self.dots.fill(0);
            self.border = 0;
            if let Wiring::Analogue(colours) = &mut self.wiring {
                colours.fill(DacColour::default());
            }
        }
        (!self.dots.is_empty()).then_some(self)
    }
}

/// Registers behind an index port and a data port.
#[derive(Clone, Debug)]
struct RegisterFile<const COUNT: usize> {
    index: usize,
    values: [u8; COUNT],
}

impl<const COUNT: usize> RegisterFile<COUNT> {
    fn select(&mut self, index: u8) {
        self.index = usize::from(index & 0x1F);
    }

    fn write(&mut self, value: u8) {
        if let Some(register) = self.values.get_mut(self.index) {
            *register = value;
        }
    }
}

impl<const COUNT: usize> Default for RegisterFile<COUNT> {
    fn default() -> Self {
        Self { index: 0, values: [0; COUNT] }
    }
}
