//! IBM's EGA, the VGA, which is an EGA with a DAC and 256-colour modes, and a Super VGA, which is a
//! VGA with more memory, in banks, that can send a byte on every tick of its clock.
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
//! | CRTC 14 | bit 6 (VGA): the memory is read by double words, as chained memory must be |
//! | graphics 05 | bit 6 (Super VGA): a dot is a byte, though it lasts only one tick |
//! | attribute 00-0F | the output for each dot value |
//! | attribute 10 | an [`AttributeMode`] |
//! | attribute 11 | the output for the border |
//! | attribute 12 | bits 3-0: the planes that are shown |
//!
//! Sources: 86Box's `vid_ega.c`, DOSBox's `vga_attr.cpp`. Not modelled: the path from processor to
//! memory (latches, write modes), panning by less than a character, and the split screen.
//! Plane 0 stands for all of the chained memory, which on a Super VGA is every bank in turn.

use bitflags::bitflags;

use super::dac::Dac;
use super::{Card, NoSuchPort, Port, PortWrite, RegisterFile, Registers, Signal, Wiring};

const PLANE_BYTES: usize = 64 * 1024;
const SUPER_VGA_BYTES: usize = 512 * 1024;

bitflags! {
    /// The EGA's and VGA's miscellaneous output register, port 3C2.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct MiscOutput: u8 {
        /// The CRTC is at 3D4, not 3B4.
        const COLOUR_PORTS = 1 << 0;
        /// The processor can reach the memory.
        const MEMORY_ON = 1 << 1;
        /// The second dot clock: 16.257 MHz on an EGA, and 28.322 MHz on a VGA.
        const SECOND_CLOCK = 1 << 2;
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

/// An EGA or a VGA, with four planes of 64 KB, or a Super VGA with 512 KB.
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
    /// Only a Super VGA has this register.
    bank: Option<u8>,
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
    /// Picks the banks of 64 KB that the processor reads and writes, a nibble each (Super VGA).
    pub const BANK: Port = Port(0x3CD);
    /// The graphics controller's index port; its data port is the next.
    pub const GRAPHICS: Port = Port(0x3CE);
    /// The CRTC's index port; its data port is the next.
    pub const CRTC: Port = Port(0x3D4);

    /// Set in an attribute index, this hands the palette back to the picture and so turns it on.
    pub(crate) const ATTRIBUTE_PICTURE_ON: u8 = 0x20;
    pub(crate) const ATTRIBUTE_MODE: u8 = 0x10;
    const ATTRIBUTE_BORDER: u8 = 0x11;
    pub(crate) const ATTRIBUTE_PLANES: u8 = 0x12;
    pub(crate) const GRAPHICS_MODE: u8 = 0x05;
    /// The bit of the graphics mode register that makes each byte one dot.
    pub(crate) const SHIFT_BYTES: u8 = 0x40;

    /// A VGA. [`Ega::default`] is the plain EGA.
    pub fn vga() -> Self {
        Self { dac: Some(Dac::new()), ..Self::default() }
    }

    /// A Super VGA, with the registers of the Tseng ET4000 as far as it goes beyond a VGA.
    pub fn super_vga() -> Self {
        let mut card = Self { bank: Some(0), ..Self::vga() };
        card.planes[0].resize(SUPER_VGA_BYTES, 0);
        card
    }

    /// The writes that load the miscellaneous register, and the sequencer's from 1 on. The sequencer
    /// is held in reset meanwhile, since a change of clock can otherwise corrupt the memory.
    pub(crate) fn retiming(misc: MiscOutput, sequencer: &[u8]) -> Vec<PortWrite> {
        const RESET: u8 = 0x01;
        const RUNNING: u8 = 0x03;
        let mut writes = Self::SEQUENCER.write_each(&[(0, RESET)]);
        writes.extend(Self::SEQUENCER.write_indexed(1, sequencer));
        writes.push(Self::MISC.write(misc.bits()));
        writes.extend(Self::SEQUENCER.write_indexed(0, &[RUNNING]));
        writes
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
        // The product has a copy of the byte every nine bits, so each of its own bytes has one of
        // the eight bits on top.
        let spread = |byte: u8| {
            u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101
        };
        let values = bytes.iter().rev().fold(0, |values, &byte| values << 1 | spread(byte));
        values.to_le_bytes().map(|value| self.attribute_register(value & shown_planes) & 0x3F)
    }

    /// The four dots at one address, where each is a byte.
    fn byte_character(&self, address: usize) -> [u8; 4] {
        if self.crtc.values[0x14] & 0x40 == 0 {
            return self.planes.each_ref().map(|plane| plane[address % PLANE_BYTES]);
        }
        let chained = &self.planes[0];
        let start = address * 4 % chained.len();
        std::array::from_fn(|dot| chained[start + dot])
    }

    fn sends_a_byte_each_tick(&self) -> bool {
        let graphics_mode = self.graphics.values[usize::from(Self::GRAPHICS_MODE)];
        self.bank.is_some() && graphics_mode & Self::SHIFT_BYTES != 0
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
            bank: None,
        }
    }
}

/// Joins characters whole, which is several times as fast as collecting them dot by dot.
fn dots_of<const DOTS: usize>(characters: impl Iterator<Item = [u8; DOTS]>) -> Vec<u8> {
    characters.collect::<Vec<_>>().into_flattened()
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
            (Self::BANK, _) if self.bank.is_some() => self.bank = Some(value),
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
        registers.extend(self.bank.map(|bank| Registers::new("bank", &[bank])));
        registers.extend(self.dac.iter().flat_map(Dac::registers));
        registers
    }

    fn scan_out(&self) -> Option<Signal> {
        let mode = AttributeMode::from_bits_retain(self.attribute_register(Self::ATTRIBUTE_MODE));
        if !mode.contains(AttributeMode::GRAPHICS) {
            return None;
        }
        let characters = self.characters_per_line();
        let addresses = |count| self.line_addresses().flat_map(move |line| line..line + count);
        let bytes = |count| dots_of(addresses(count).map(|at| self.byte_character(at)));
        let (width, dots) = if self.is_vga() && mode.contains(AttributeMode::EIGHT_BITS) {
            (characters * 4, bytes(characters))
        } else if self.sends_a_byte_each_tick() {
            (characters * 8, bytes(characters * 2))
        } else {
            (characters * 8, dots_of(addresses(characters).map(|at| self.planar_character(at))))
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

    fn palette_registers(&self) -> Option<[u8; 16]> {
        self.attribute.values.first_chunk().copied()
    }
}
