//! CGA mode 6 on an RGBI monitor: 640x200, white on black.

use super::cga;
use crate::card::{Cga, CgaColourSelect, CgaMode};
use crate::{Backend, Card, ColourControl, Inks, Mode, ModeSet, Rgb, Scene, Setting, Settings};

pub(super) struct CgaMono;

impl Backend for CgaMono {
    fn mode(&self) -> Mode {
        Mode {
            name: "cga-mono",
            title: "CGA, mode 6",
            colours: "white or black",
            layout: cga::layout(640),
            colour_control: ColourControl::Fixed,
            settings: &[Setting::Monitor],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Cga::default())
    }

    fn mode_set(&self) -> ModeSet {
        let mode = CgaMode::GRAPHICS | CgaMode::WIDE | CgaMode::BURST_OFF | CgaMode::PICTURE_ON;
        cga::mode_set(6, mode, CgaColourSelect::all())
    }

    fn inks(&self, _: &Scene, _: &Settings) -> Inks {
        Inks::Colours(vec![Rgb::BLACK, Rgb::WHITE])
    }
}
