//! VGA mode 0Dh: 320x200 in any 16 of the DAC's colours.

use super::planar_cards::{
    BiosTable, VGA_MISC, dac_writes, palette_register_writes, planar_layout,
};
use crate::card::{AttributeMode, Ega, PortWrite};
use crate::dither::choose_inks;
use crate::{
    Backend, Card, ColourControl, Fade, Inks, Mode, ModeSet, Rgb, Scene, Setting, Settings,
};

const BIOS_TABLE: BiosTable = BiosTable {
    number: 0x0D,
    misc: VGA_MISC,
    sequencer: [0x09, 0x0F, 0x00, 0x06],
    crtc: [
        0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80, 0xBF, 0x1F, 0x00, 0xC0, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0x9C, 0x8E, 0x8F, 0x14, 0x00, 0x96, 0xB9, 0xE3, 0xFF,
    ],
    attribute_mode: AttributeMode::GRAPHICS,
};

pub(super) struct Vga16;

impl Backend for Vga16 {
    fn mode(&self) -> Mode {
        Mode {
            name: "vga16",
            title: "VGA, mode 0Dh",
            colours: "any 16 of 262,144 colours",
            layout: planar_layout(320),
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

    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks {
        let entries: Vec<u8> = scene.entries().collect();
        if entries.iter().all(|&entry| entry < 16) {
            Inks::Entries((0..16).collect())
        } else if entries.len() <= 16 {
            Inks::Entries(entries)
        } else {
            Inks::Colours(choose_inks(scene, 16, settings.dither))
        }
    }

    /// The BIOS sends values 8 to 15 to DAC entries 16 to 23; here value n uses entry n.
    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        [palette_register_writes(0..16), dac_writes(inks, fade)].concat()
    }
}
