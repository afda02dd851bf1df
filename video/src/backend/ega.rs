//! EGA mode 0Dh: 320x200 in the 16 RGBI colours.

use super::planar_cards::{BiosTable, EGA_MISC, planar_layout, rgbi_writes};
use crate::card::{AttributeMode, Ega, PortWrite};
use crate::{
    Backend, Card, ColourControl, Fade, Inks, Mode, ModeSet, Rgb, Rgbi, Scene, Setting, Settings,
};

const BIOS_TABLE: BiosTable = BiosTable {
    number: 0x0D,
    misc: EGA_MISC,
    sequencer: [0x0B, 0x0F, 0x00, 0x06],
    crtc: [
        0x37, 0x27, 0x2D, 0x37, 0x30, 0x14, 0x04, 0x11, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0xE1, 0x24, 0xC7, 0x14, 0x00, 0xE0, 0xF0, 0xE3, 0xFF,
    ],
    attribute_mode: AttributeMode::GRAPHICS,
};

pub(super) struct Ega320;

impl Backend for Ega320 {
    fn mode(&self) -> Mode {
        Mode {
            name: "ega",
            title: "EGA, mode 0Dh",
            colours: "16 fixed colours",
            layout: planar_layout(320),
            colour_control: ColourControl::Registers,
            settings: &[Setting::Monitor],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Ega::default())
    }

    fn mode_set(&self) -> ModeSet {
        BIOS_TABLE.mode_set()
    }

    fn inks(&self, _: &Scene, _: &Settings) -> Inks {
        Inks::Colours(Rgbi::palette().to_vec())
    }

    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        rgbi_writes(inks, fade)
    }
}
