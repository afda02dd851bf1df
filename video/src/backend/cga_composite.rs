//! CGA mode 6 with the colour burst on, on a composite monitor, which takes patterns for colours.

use super::cga;
use crate::card::{Cga, CgaColourSelect, CgaMode, PortWrite};
use crate::{Backend, Card, ColourControl, Fade, Inks, Mode, ModeSet, Monitor};
use crate::{Rgb, Scene, Setting, Settings};

const MODE: CgaMode = CgaMode::GRAPHICS.union(CgaMode::WIDE).union(CgaMode::PICTURE_ON);
const WHITE: CgaColourSelect = CgaColourSelect::COLOUR;

pub(super) struct CgaComposite;

impl Backend for CgaComposite {
    fn mode(&self) -> Mode {
        Mode {
            name: "cga-composite",
            title: "CGA, mode 6 on a composite monitor",
            colours: "16 artefact colours",
            layout: cga::layout(640),
            colour_control: ColourControl::Fixed,
            settings: &[Setting::Card],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Cga::default())
    }

    fn mode_set(&self) -> ModeSet {
        cga::mode_set(6, MODE, WHITE)
    }

    fn monitor(&self, settings: &Settings) -> Monitor {
        Monitor { composite: Some(settings.card.unwrap_or_default()), ..Monitor::default() }
    }

    fn inks(&self, _: &Scene, _: &Settings) -> Inks {
        Inks::Colours(vec![Rgb::BLACK, Rgb::WHITE])
    }

    /// The BIOS leaves the burst off in mode 6.
    fn colour_writes(&self, _: &[Rgb], _: Fade) -> Vec<PortWrite> {
        vec![Cga::COLOUR_SELECT.write(WHITE.bits()), Cga::MODE.write(MODE.bits())]
    }
}
