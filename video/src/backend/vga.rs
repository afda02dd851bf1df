//! VGA mode 13h: the frame as it is, with its palette in the DAC.

use super::planar_cards::{BiosTable, VGA_MISC, dac_writes};
use crate::card::{AttributeMode, Ega, PortWrite};
use crate::{Backend, Card, ColourControl, Fade, Inks, Layout, Mode, ModeSet, Packing, Rgb};
use crate::{Scene, Setting, Settings};

const BIOS_TABLE: BiosTable = BiosTable {
    number: 0x13,
    misc: VGA_MISC,
    sequencer: [0x01, 0x0F, 0x00, 0x0E],
    crtc: [
        0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0xBF, 0x1F, 0x00, 0x41, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0x9C, 0x8E, 0x8F, 0x28, 0x40, 0x96, 0xB9, 0xA3, 0xFF,
    ],
    attribute_mode: AttributeMode::GRAPHICS.union(AttributeMode::EIGHT_BITS),
};

pub(super) struct Vga256;

impl Backend for Vga256 {
    fn mode(&self) -> Mode {
        Mode {
            name: "vga",
            title: "VGA, mode 13h",
            colours: "any 256 of 262,144 colours",
            layout: Layout { width: 320, height: 200, segment: 0xA000, packing: Packing::Linear },
            colour_control: ColourControl::Dac,
            settings: &[Setting::Entries],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Ega::vga())
    }

    fn mode_set(&self) -> ModeSet {
        BIOS_TABLE.mode_set()
    }

    fn inks(&self, _: &Scene, _: &Settings) -> Inks {
        Inks::Entries((0..=u8::MAX).collect())
    }

    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        dac_writes(inks, fade)
    }
}
