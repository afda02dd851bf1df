//! The video of the Tandy 1000. Sources: 86Box's `vid_tandy.c`, DOSBox Staging's mode tables.
//!
//! | Gate array register | Meaning |
//! |---|---|
//! | 01 | a mask that each dot's value passes through |
//! | 02 | the border's RGBI number |
//! | 03 | a [`TandyMode`] |
//! | 10-1F | the RGBI number of each dot value |
//!
//! Not modelled: the CGA-compatible modes, and the choice of which pages of system memory are
//! shown. The memory here is the 32 KB at B8000.

use bitflags::bitflags;

use super::crtc6845::Crtc6845;
use super::{BANK_BYTES, Card, Cga, CgaMode, NoSuchPort, Port, PortWrite, RegisterFile};
use super::{Registers, Signal, Wiring};

bitflags! {
    /// The Tandy gate array's mode control register, index 03.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TandyMode: u8 {
        /// The border has the colour in register 02.
        const BORDER = 1 << 2;
        /// Dots have four bits.
        const SIXTEEN_COLOURS = 1 << 4;
    }
}

/// A Tandy 1000's video: a 6845, the CGA's two registers, and a gate array with a palette.
#[derive(Clone, Debug)]
pub struct Tandy {
    memory: Vec<u8>,
    crtc: Crtc6845,
    mode: CgaMode,
    colour_select: u8,
    gate_array: RegisterFile<32>,
    pages: u8,
}

impl Tandy {
    /// Selects a gate array register.
    pub const ARRAY_INDEX: Port = Port(0x3DA);
    /// Writes the selected gate array register.
    pub const ARRAY_DATA: Port = Port(0x3DE);
    /// The page register; with both top bits set, memory is four banks.
    pub const PAGES: Port = Port(0x3DF);

    pub(crate) const PALETTE_MASK: u8 = 0x01;
    pub(crate) const BORDER_COLOUR: u8 = 0x02;
    pub(crate) const MODE_CONTROL: u8 = 0x03;
    pub(crate) const FIRST_PALETTE_REGISTER: u8 = 0x10;

    fn array_register(&self, index: u8) -> u8 {
        self.gate_array.values[usize::from(index)]
    }
}

impl Default for Tandy {
    fn default() -> Self {
        Self {
            memory: vec![0; 4 * BANK_BYTES],
            crtc: Crtc6845::default(),
            mode: CgaMode::empty(),
            colour_select: 0,
            gate_array: RegisterFile::default(),
            pages: 0,
        }
    }
}

impl Card for Tandy {
    fn write_port(&mut self, PortWrite { port, value }: PortWrite) -> Result<(), NoSuchPort> {
        match port {
            Port(crtc @ 0x3D0..=0x3D7) => self.crtc.write(crtc, value),
            Cga::MODE => self.mode = CgaMode::from_bits_retain(value),
            Cga::COLOUR_SELECT => self.colour_select = value,
            Self::ARRAY_INDEX => self.gate_array.select(value),
            Self::ARRAY_DATA => self.gate_array.write(value),
            Self::PAGES => self.pages = value,
            _ => return Err(NoSuchPort(port)),
        }
        Ok(())
    }

    fn plane(&self, _: usize) -> &[u8] {
        &self.memory
    }

    fn plane_mut(&mut self, _: usize) -> &mut [u8] {
        &mut self.memory
    }

    fn registers(&self) -> Vec<Registers> {
        vec![
            self.crtc.registers(),
            Registers::new("mode", &[self.mode.bits()]),
            Registers::new("colour select", &[self.colour_select]),
            Registers::new("gate array", &self.gate_array.values),
            Registers::new("pages", &[self.pages]),
        ]
    }

    fn scan_out(&self) -> Option<Signal> {
        let control = TandyMode::from_bits_retain(self.array_register(Self::MODE_CONTROL));
        if !self.mode.contains(CgaMode::GRAPHICS) || !control.contains(TandyMode::SIXTEEN_COLOURS) {
            return None;
        }
        let banks = if self.pages >> 6 == 0b11 { 4 } else { 2 };
        let mask = self.array_register(Self::PALETTE_MASK);
        let colour =
            |value| self.array_register(Self::FIRST_PALETTE_REGISTER + (value & mask)) & 15;
        let border = if control.contains(TandyMode::BORDER) {
            self.array_register(Self::BORDER_COLOUR)
        } else {
            self.colour_select
        };
        Signal {
            width: self.crtc.dots_per_line(4),
            dots: self
                .crtc
                .scan(&self.memory[..banks * BANK_BYTES], 4)
                .into_iter()
                .map(colour)
                .collect(),
            border: border & 15,
            wiring: Wiring::Rgbi {
                clocks_per_dot: if self.mode.contains(CgaMode::FAST_CLOCK) { 2 } else { 4 },
                colour_burst: !self.mode.contains(CgaMode::BURST_OFF),
            },
        }
        .gated(self.mode.contains(CgaMode::PICTURE_ON))
    }
}
