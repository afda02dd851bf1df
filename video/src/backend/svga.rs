//! VESA mode 101h: 640x480 in any 256 of the DAC's colours.
//!
//! VESA standardised the BIOS and not the registers, so these are one chip's, the Tseng ET4000's.
//! A DOS program uses only the BIOS and the DAC.

use super::planar_cards::{BiosTable, VGA_480_MISC};
use super::vga::Vga256;
use crate::card::{AttributeMode, Ega, PortWrite};
use crate::{Backend, Card, DosEntry, Fade, Inks, Layout, Mode, ModeSet, Packing, Rgb};
use crate::{Scene, Settings};

/// The chip's own mode 2Eh. Its drivers for Unix's X servers list these values.
const BIOS_TABLE: BiosTable = BiosTable {
    number: 0x2E,
    misc: VGA_480_MISC,
    sequencer: [0x01, 0x0F, 0x00, 0x0E],
    crtc: [
        0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0x0B, 0x3E, 0x00, 0x40, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0xEA, 0x8C, 0xDF, 0x50, 0x60, 0xE7, 0x04, 0xAB, 0xFF,
    ],
    attribute_mode: AttributeMode::GRAPHICS,
};

pub(super) struct Svga;

impl Backend for Svga {
    fn mode(&self) -> Mode {
        Mode {
            name: "svga",
            title: "Super VGA, VESA mode 101h",
            layout: Layout { width: 640, height: 480, segment: 0xA000, packing: Packing::Linear },
            ..Vga256.mode()
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Ega::super_vga())
    }

    fn mode_set(&self) -> ModeSet {
        let mut writes = BIOS_TABLE.mode_set().writes;
        writes.extend(Ega::GRAPHICS.write_each(&[(Ega::GRAPHICS_MODE, Ega::SHIFT_BYTES)]));
        writes.push(Ega::BANK.write(0));
        ModeSet { writes, from_dos: DosEntry::Vesa(0x101) }
    }

    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks {
        Vga256.inks(scene, settings)
    }

    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        Vga256.colour_writes(inks, fade)
    }
}
