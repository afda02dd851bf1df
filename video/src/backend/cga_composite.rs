//! CGA mode 6 with the colour burst on, on a composite monitor, which takes patterns for colours.

use super::cga;
use crate::card::{Cga, CgaColourSelect, CgaMode, PortWrite};
use crate::dither::composite::{CompositePainter, artefact_colours};
use crate::{Backend, Card, ColourControl, Dither, Fade, Inks, Mode, ModeSet, Monitor, Painter};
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

    /// Here an ink is a pattern of four dots, not the value of one.
    fn inks(&self, _: &Scene, settings: &Settings) -> Inks {
        Inks::Colours(artefact_colours(settings.card.unwrap_or_default()))
    }

    /// The BIOS leaves the burst off in mode 6.
    fn colour_writes(&self, _: &[Rgb], _: Fade) -> Vec<PortWrite> {
        vec![Cga::COLOUR_SELECT.write(WHITE.bits()), Cga::MODE.write(MODE.bits())]
    }

    fn painter(&self, dither: Dither, settings: &Settings) -> Option<Box<dyn Painter>> {
        Some(Box::new(CompositePainter::new(settings.card.unwrap_or_default(), dither)))
    }
}
