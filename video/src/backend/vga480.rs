//! VGA mode 12h: 640x480 in any 16 of the DAC's colours.

use super::planar_cards::{BiosTable, VGA_480_MISC, planar_layout};
use super::vga16::Vga16;
use crate::card::{AttributeMode, Ega, PortWrite};
use crate::{Backend, Card, Fade, Inks, Layout, Mode, ModeSet, Rgb, Scene, Settings};

const BIOS_TABLE: BiosTable = BiosTable {
    number: 0x12,
    misc: VGA_480_MISC,
    sequencer: [0x01, 0x0F, 0x00, 0x06],
    crtc: [
        0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0x0B, 0x3E, 0x00, 0x40, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0xEA, 0x8C, 0xDF, 0x28, 0x00, 0xE7, 0x04, 0xE3, 0xFF,
    ],
    attribute_mode: AttributeMode::GRAPHICS,
};

pub(super) struct Vga480;

impl Backend for Vga480 {
    fn mode(&self) -> Mode {
        Mode {
            name: "vga480",
            title: "VGA, mode 12h",
            layout: Layout { height: 480, ..planar_layout(640) },
            ..Vga16.mode()
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Ega::vga())
    }

    fn mode_set(&self) -> ModeSet {
        BIOS_TABLE.mode_set()
    }

    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks {
        Vga16.inks(scene, settings)
    }

    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        Vga16.colour_writes(inks, fade)
    }
}
