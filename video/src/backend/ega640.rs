//! EGA mode 0Eh: 640x200 in the 16 RGBI colours, two dots to each pixel of the frame.

use super::planar_cards::{BiosTable, EGA_MISC, planar_layout, rgbi_writes};
use crate::card::{AttributeMode, Ega, PortWrite};
use crate::dither::lucas;
use crate::{Backend, Card, ColourControl, Dither, Fade, Inks, Mode, ModeSet, Painter, Rgb, Rgbi};
use crate::{Scene, SceneKind, Setting, Settings};

const BIOS_TABLE: BiosTable = BiosTable {
    number: 0x0E,
    misc: EGA_MISC,
    sequencer: [0x01, 0x0F, 0x00, 0x06],
    crtc: [
        0x70, 0x4F, 0x59, 0x2D, 0x5E, 0x06, 0x04, 0x11, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0xE0, 0x23, 0xC7, 0x28, 0x00, 0xDF, 0xEF, 0xE3, 0xFF,
    ],
    attribute_mode: AttributeMode::GRAPHICS,
};

pub(super) struct Ega640;

impl Backend for Ega640 {
    fn mode(&self) -> Mode {
        Mode {
            name: "ega640",
            title: "EGA, mode 0Eh",
            colours: "16 fixed colours",
            layout: planar_layout(640),
            colour_control: ColourControl::Registers,
            settings: &[Setting::Monitor],
            period_dithers: &[Dither::LucasV4],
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

    fn period_dither(&self, scene: &Scene, _: &Settings) -> Option<Dither> {
        (scene.kind() == SceneKind::Game).then_some(Dither::LucasV4)
    }

    fn painter(&self, dither: Dither, _: &Settings) -> Option<Box<dyn Painter>> {
        (dither == Dither::LucasV4).then(lucas::ega640)
    }
}
