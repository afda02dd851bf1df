//! IBM's Color/Graphics Adapter. Sources: 86Box's `vid_cga.c`, DOSBox's `vga_other.cpp`.

use bitflags::bitflags;

use super::crtc6845::Crtc6845;
use super::{Card, NoSuchPort, Port, PortWrite, Registers, Signal, Wiring};

bitflags! {
    /// The CGA's mode control register, port 3D8.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct CgaMode: u8 {
        /// The 6845 runs at twice the speed, as for 80-column text.
        const FAST_CLOCK = 1 << 0;
        /// Graphics, not text.
        const GRAPHICS = 1 << 1;
        /// No colour burst on the composite output. At 320 wide it also picks the third palette.
        const BURST_OFF = 1 << 2;
        /// The picture is on.
        const PICTURE_ON = 1 << 3;
        /// 640 dots of one bit, not 320 of two.
        const WIDE = 1 << 4;
        /// Text can blink.
        const BLINK = 1 << 5;
    }

    /// The CGA's colour select register, port 3D9.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct CgaColourSelect: u8 {
        /// An RGBI number: value 0 and the border at 320 wide, value 1 at 640, and the border in text.
        const COLOUR = 0x0F;
        /// Values 1 to 3 are bright.
        const INTENSE = 1 << 4;
        /// Values 1 to 3 have blue in them: cyan, magenta and grey for green, red and brown.
        const PALETTE_1 = 1 << 5;
    }
}

impl CgaColourSelect {
    fn colour(self) -> u8 {
        (self & Self::COLOUR).bits()
    }

    /// The RGBI number that each dot value is sent as.
    pub(crate) fn dot_colours(self, mode: CgaMode) -> [u8; 4] {
        if mode.contains(CgaMode::WIDE) {
            return [0, self.colour(), 0, 0];
        }
        // A dot's two bits drive the red and green lines; the palettes differ only in blue.
        let colour = |value: u8| {
            let palette_1 = u8::from(self.contains(Self::PALETTE_1));
            let blue = if mode.contains(CgaMode::BURST_OFF) { value & 1 } else { palette_1 };
            u8::from(self.contains(Self::INTENSE)) << 3 | value << 1 | blue
        };
        [self.colour(), colour(1), colour(2), colour(3)]
    }
}

/// A CGA: 16 KB in two banks.
#[derive(Clone, Debug)]
pub struct Cga {
    memory: Vec<u8>,
    crtc: Crtc6845,
    mode: CgaMode,
    colour_select: CgaColourSelect,
}

impl Cga {
    /// The 6845's index port; its data port is the next.
    pub const CRTC: Port = Port(0x3D4);
    /// Takes a [`CgaMode`].
    pub const MODE: Port = Port(0x3D8);
    /// Takes a [`CgaColourSelect`].
    pub const COLOUR_SELECT: Port = Port(0x3D9);

    /// What the BIOS puts in the 6845 for all three graphics modes.
    pub(crate) const GRAPHICS_TIMING: [u8; 12] =
        [0x38, 0x28, 0x2D, 0x0A, 0x7F, 0x06, 0x64, 0x70, 0x02, 0x01, 0x06, 0x07];

    /// Text of 80 columns, with two dots to a cell. What blinks is caught while it is lit.
    fn scan_out_text(&self) -> Option<Signal> {
        /// The characters in a whole line at the fast clock. No monitor locks to another number.
        const LINE_CHARACTERS: usize = 114;
        const BLINK_BIT: u8 = 0x80;
        if !self.mode.contains(CgaMode::FAST_CLOCK)
            || self.crtc.total_characters() != LINE_CHARACTERS
        {
            return None;
        }
        let attribute_mask = if self.mode.contains(CgaMode::BLINK) { !BLINK_BIT } else { u8::MAX };
        let colour_burst = !self.mode.contains(CgaMode::BURST_OFF);
        Signal {
            width: self.crtc.line_bytes(),
            dots: self.crtc.scan_text(&self.memory, attribute_mask)?,
            border: self.colour_select.colour(),
            wiring: Wiring::Rgbi { clocks_per_dot: 4, colour_burst },
        }
        .gated(self.mode.contains(CgaMode::PICTURE_ON))
    }
}

impl Default for Cga {
    fn default() -> Self {
        Self {
            memory: vec![0; 16 * 1024],
            crtc: Crtc6845::default(),
            mode: CgaMode::empty(),
            colour_select: CgaColourSelect::empty(),
        }
    }
}

impl Card for Cga {
    fn write_port(&mut self, PortWrite { port, value }: PortWrite) -> Result<(), NoSuchPort> {
        match port {
            Port(crtc @ 0x3D0..=0x3D7) => self.crtc.write(crtc, value),
            Self::MODE => self.mode = CgaMode::from_bits_retain(value),
            Self::COLOUR_SELECT => self.colour_select = CgaColourSelect::from_bits_retain(value),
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
            Registers::new("colour select", &[self.colour_select.bits()]),
        ]
    }

    fn scan_out(&self) -> Option<Signal> {
        if !self.mode.contains(CgaMode::GRAPHICS) {
            return self.scan_out_text();
        }
        let bits_per_dot = if self.mode.contains(CgaMode::WIDE) { 1 } else { 2 };
        let colours = self.colour_select.dot_colours(self.mode);
        let values = self.crtc.scan(&self.memory, bits_per_dot);
        let colour_burst = !self.mode.contains(CgaMode::BURST_OFF);
        Signal {
            width: self.crtc.dots_per_line(bits_per_dot),
            dots: values.into_iter().map(|value| colours[usize::from(value)]).collect(),
            border: colours[0],
            // One bit leaves the shift register on each tick.
            wiring: Wiring::Rgbi { clocks_per_dot: bits_per_dot, colour_burst },
        }
        .gated(self.mode.contains(CgaMode::PICTURE_ON))
    }
}
