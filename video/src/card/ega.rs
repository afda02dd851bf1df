//! IBM's EGA, and the VGA, which is an EGA with a DAC and a 256-colour mode.
//!
//! | Register | Meaning |
//! |---|---|
//! | CRTC 01 | characters shown in a line, less one |
//! | CRTC 07 | bits 1 and 6 (VGA): bits 8 and 9 of register 12 |
//! | CRTC 09 | bits 4-0: times that each line repeats; bit 7 (VGA): twice that |
//! | CRTC 0C, 0D | the first character's address, high and low |
//! | CRTC 11 | bit 7 (VGA): registers 00-07 are locked |
//! | CRTC 12 | scan lines shown, less one |
//! | CRTC 13 | half the characters from one line to the next |
//! | attribute 00-0F | the output for each dot value |
//! | attribute 10 | an [`AttributeMode`] |
//! | attribute 11 | the output for the border |
//! | attribute 12 | bits 3-0: the planes that are shown |
//!
//! Sources: 86Box's `vid_ega.c`, DOSBox's `vga_attr.cpp`. Not modelled: the path from processor to
//! memory (latches, write modes), panning by less than a character, the split screen, and the
//! unchained 256-colour modes. With 256 colours, plane 0 stands for the chained memory at A0000.

use bitflags::bitflags;

use super::dac::Dac;
use super::{Card, NoSuchPort, Port, PortWrite, RegisterFile, Registers, Signal, Wiring};

const PLANE_BYTES: usize = 64 * 1024;

bitflags! {
    /// The EGA's and VGA's miscellaneous output register, port 3C2.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct MiscOutput: u8 {
        /// The CRTC is at 3D4, not 3B4.
        const COLOUR_PORTS = 1 << 0;
        /// The processor can reach the memory.
        const MEMORY_ON = 1 << 1;
        /// The upper page in odd/even modes.
        const HIGH_PAGE = 1 << 5;
        /// The horizontal sync is negative.
        const NEGATIVE_HORIZONTAL_SYNC = 1 << 6;
        /// The vertical sync is negative, which an EGA monitor takes to mean 350 lines.
        const NEGATIVE_VERTICAL_SYNC = 1 << 7;
    }

    /// The attribute controller's mode register, index 10.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AttributeMode: u8 {
        /// Graphics, not text.
        const GRAPHICS = 1 << 0;
        /// Dots have eight bits (VGA).
        const EIGHT_BITS = 1 << 6;
    }
}

/// An EGA or a VGA: four planes of 64 KB.
#[derive(Clone, Debug)]
pub struct Ega {
    planes: [Vec<u8>; 4],
    misc: MiscOutput,
    sequencer: RegisterFile<5>,
    crtc: RegisterFile<25>,
    graphics: RegisterFile<9>,
    attribute: RegisterFile<20>,
    /// The attribute port takes an index and its data in turn.
    attribute_wants_data: bool,
    picture_on: bool,
    dac: Option<Dac>,
}

impl Ega {
    /// Takes an attribute register's index, then its value.
    pub const ATTRIBUTE: Port = Port(0x3C0);
    /// Takes a [`MiscOutput`].
    pub const MISC: Port = Port(0x3C2);
    /// The sequencer's index port; its data port is the next.
    pub const SEQUENCER: Port = Port(0x3C4);
    /// Takes the mask for values on their way into the DAC (VGA).
    pub const DAC_MASK: Port = Port(0x3C6);
    /// Selects the next DAC entry to write (VGA).
    pub const DAC_ENTRY: Port = Port(0x3C8);
    /// Takes the red, green and blue of one DAC entry after another (VGA).
    pub const DAC_LEVEL: Port = Port(0x3C9);
    /// The graphics controller's index port; its data port is the next.
    pub const GRAPHICS: Port = Port(0x3CE);
    /// The CRTC's index port; its data port is the next.
    pub const CRTC: Port = Port(0x3D4);

    /// Set in an attribute index, this hands the palette back to the picture and so turns it on.
    pub(crate) const ATTRIBUTE_PICTURE_ON: u8 = 0x20;
    pub(crate) const ATTRIBUTE_MODE: u8 = 0x10;
    const ATTRIBUTE_BORDER: u8 = 0x11;
    pub(crate) const ATTRIBUTE_PLANES: u8 = 0x12;

    /// A VGA. [`Ega::default`] is the plain EGA.
    pub fn vga() -> Self {
        Self { dac: Some(Dac::new()), ..Self::default() }
    }

    fn is_vga(&self) -> bool {
        self.dac.is_some()
    }

    fn write_attribute(&mut self, value: u8) {
        if self.attribute_wants_data {
            self.attribute.write(value);
        } else {
            self.attribute.select(value);
            self.picture_on = value & Self::ATTRIBUTE_PICTURE_ON != 0;
        }
        self.attribute_wants_data = !self.attribute_wants_data;
    }

    fn write_crtc(&mut self, value: u8) {
        let locked = self.is_vga() && self.crtc.values[0x11] & 0x80 != 0 && self.crtc.index <= 7;
        if !locked {
            self.crtc.write(value);
        }
    }

    fn attribute_register(&self, index: u8) -> u8 {
        self.attribute.values[usize::from(index)]
    }

    fn characters_per_line(&self) -> usize {
        usize::from(self.crtc.values[0x01]) + 1
    }

    /// The address of the first character of each line, with repeated scan lines counted once.
    fn line_addresses(&self) -> impl Iterator<Item = usize> {
        let register = |index: usize| usize::from(self.crtc.values[index]);
        let vga_bit = |index, bit: u8| usize::from(self.is_vga()) & register(index) >> bit;
        let scan_lines =
            register(0x12) + (register(0x07) >> 1 & 1) * 256 + vga_bit(0x07, 6) * 512 + 1;
        let repeats = ((register(0x09) & 0x1F) + 1) << vga_bit(0x09, 7);
        let (start, stride) = (register(0x0C) << 8 | register(0x0D), register(0x13) * 2);
        (0..scan_lines / repeats).map(move |line| start + line * stride)
    }

    /// The eight dots at one address, through the palette registers.
    fn planar_character(&self, address: usize) -> [u8; 8] {
        let bytes = self.planes.each_ref().map(|plane| plane[address % PLANE_BYTES]);
        let shown_planes = self.attribute_register(Self::ATTRIBUTE_PLANES);
        std::array::from_fn(|dot| {
            let value =
                bytes.iter().rev().fold(0, |value, byte| value << 1 | byte >> (7 - dot) & 1);
            self.attribute_register(value & shown_planes) & 0x3F
        })
    }

    fn chained_character(&self, address: usize) -> [u8; 4] {
        std::array::from_fn(|dot| self.planes[0][(address * 4 + dot) % PLANE_BYTES])
    }
}

impl Default for Ega {
    fn default() -> Self {
        Self {
            planes: std::array::from_fn(|_| vec![0; PLANE_BYTES]),
            misc: MiscOutput::empty(),
            sequencer: RegisterFile::default(),
            crtc: RegisterFile::default(),
            graphics: RegisterFile::default(),
            attribute: RegisterFile::default(),
            attribute_wants_data: false,
            picture_on: false,
            dac: None,
        }
    }
}

impl Card for Ega {
    fn write_port(&mut self, PortWrite { port, value }: PortWrite) -> Result<(), NoSuchPort> {
        match (port, &mut self.dac) {
            (Self::ATTRIBUTE, _) => self.write_attribute(value),
            (Self::MISC, _) => self.misc = MiscOutput::from_bits_retain(value),
            (Self::SEQUENCER, _) => self.sequencer.select(value),
            (Port(0x3C5), _) => self.sequencer.write(value),
            (Self::GRAPHICS, _) => self.graphics.select(value),
            (Port(0x3CF), _) => self.graphics.write(value),
            (Self::CRTC, _) => self.crtc.select(value),
            (Port(0x3D5), _) => self.write_crtc(value),
            (Self::DAC_MASK, Some(dac)) => dac.mask = value,
            (Self::DAC_ENTRY, Some(dac)) => dac.select(value),
            (Self::DAC_LEVEL, Some(dac)) => dac.write_level(value),
            _ => return Err(NoSuchPort(port)),
        }
        Ok(())
    }

    fn plane(&self, plane: usize) -> &[u8] {
        &self.planes[plane % 4]
    }

    fn plane_mut(&mut self, plane: usize) -> &mut [u8] {
        &mut self.planes[plane % 4]
    }

    fn registers(&self) -> Vec<Registers> {
        let mut registers = vec![
            Registers::new("miscellaneous", &[self.misc.bits()]),
            Registers::new("sequencer", &self.sequencer.values),
            Registers::new("CRTC", &self.crtc.values),
            Registers::new("graphics", &self.graphics.values),
            Registers::new("attribute", &self.attribute.values),
        ];
        registers.extend(self.dac.iter().flat_map(Dac::registers));
        registers
    }

    fn scan_out(&self) -> Option<Signal> {
        let mode = AttributeMode::from_bits_retain(self.attribute_register(Self::ATTRIBUTE_MODE));
        if !mode.contains(AttributeMode::GRAPHICS) {
            return None;
        }
        let characters = self.characters_per_line();
        let addresses = self.line_addresses().flat_map(|line| line..line + characters);
        let (width, dots) = if self.is_vga() && mode.contains(AttributeMode::EIGHT_BITS) {
            (characters * 4, addresses.flat_map(|at| self.chained_character(at)).collect())
        } else {
            (characters * 8, addresses.flat_map(|at| self.planar_character(at)).collect())
        };
        let wiring = match &self.dac {
            Some(dac) => Wiring::Analogue(dac.colours()),
            None => Wiring::Ega {
                negative_sync: self.misc.contains(MiscOutput::NEGATIVE_VERTICAL_SYNC),
            },
        };
        Signal { width, dots, border: self.attribute_register(Self::ATTRIBUTE_BORDER), wiring }
            .gated(self.picture_on)
    }
}
