//! The Hercules Graphics Card. Source: 86Box's `vid_hercules.c`.

use bitflags::bitflags;

use super::crtc6845::Crtc6845;
use super::{Card, NoSuchPort, Port, PortWrite, Registers, Signal, Wiring};

const PAGE_BYTES: usize = 32 * 1024;

bitflags! {
    /// The Hercules card's display mode register, port 3B8.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct HerculesMode: u8 {
        /// Graphics, not text.
        const GRAPHICS = 1 << 1;
        /// The picture is on.
        const PICTURE_ON = 1 << 3;
        /// Text can blink.
        const BLINK = 1 << 5;
        /// The second page is shown.
        const PAGE_1 = 1 << 7;
    }

    /// The Hercules card's configuration switch, port 3BF, which guards the mode register.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct HerculesConfig: u8 {
        /// [`HerculesMode::GRAPHICS`] can be set.
        const ALLOW_GRAPHICS = 1 << 0;
        /// [`HerculesMode::PAGE_1`] can be set.
        const ALLOW_PAGE_1 = 1 << 1;
    }
}

/// A Hercules card: two pages of 32 KB, each in four banks.
#[derive(Clone, Debug)]
pub struct Hercules {
    memory: Vec<u8>,
    crtc: Crtc6845,
    mode: HerculesMode,
    config: HerculesConfig,
}

impl Hercules {
    /// The 6845's index port; its data port is the next.
    pub const CRTC: Port = Port(0x3B4);
    /// Takes a [`HerculesMode`].
    pub const MODE: Port = Port(0x3B8);
    /// Takes a [`HerculesConfig`].
    pub const CONFIG: Port = Port(0x3BF);

    fn set_mode(&mut self, mut mode: HerculesMode) {
        if !self.config.contains(HerculesConfig::ALLOW_GRAPHICS) {
            mode.remove(HerculesMode::GRAPHICS);
        }
        if !self.config.contains(HerculesConfig::ALLOW_PAGE_1) {
            mode.remove(HerculesMode::PAGE_1);
        }
        self.mode = mode;
    }
}

impl Default for Hercules {
    fn default() -> Self {
        Self {
            memory: vec![0; 2 * PAGE_BYTES],
            crtc: Crtc6845::default(),
            mode: HerculesMode::empty(),
            config: HerculesConfig::empty(),
        }
    }
}

impl Card for Hercules {
    fn write_port(&mut self, PortWrite { port, value }: PortWrite) -> Result<(), NoSuchPort> {
        match port {
            Port(crtc @ 0x3B0..=0x3B7) => self.crtc.write(crtc, value),
            Self::MODE => self.set_mode(HerculesMode::from_bits_retain(value)),
            Self::CONFIG => self.config = HerculesConfig::from_bits_retain(value),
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
            Registers::new("configuration", &[self.config.bits()]),
        ]
    }

    fn scan_out(&self) -> Option<Signal> {
        if !self.mode.contains(HerculesMode::GRAPHICS) {
            return None;
        }
        let page = usize::from(self.mode.contains(HerculesMode::PAGE_1));
        let dots = self.crtc.scan(&self.memory[page * PAGE_BYTES..][..PAGE_BYTES], 1);
        Signal { width: self.crtc.dots_per_line(1), dots, border: 0, wiring: Wiring::Monochrome }
            .gated(self.mode.contains(HerculesMode::PICTURE_ON))
    }
}
