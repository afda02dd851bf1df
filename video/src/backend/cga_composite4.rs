//! CGA mode 4 on a composite monitor. Each pair of dots makes one of 16 colours, which differ for
//! every palette and background.

use super::cga;
use crate::card::{Cga, PortWrite};
use crate::dither::composite::Artefacts;
use crate::{Backend, Card, CgaColours, ColourControl, Fade, Inks, Mode, ModeSet, Monitor, Rgb};
use crate::{Scene, Setting, Settings};

pub(super) struct CgaComposite4;

impl Backend for CgaComposite4 {
    fn mode(&self) -> Mode {
        Mode {
            name: "cga-composite4",
            title: "CGA, mode 4 on a composite monitor",
            colours: "16 artefact colours for each palette",
            layout: cga::layout(320),
            colour_control: ColourControl::Fixed,
            settings: &[Setting::Palette, Setting::Background, Setting::Card],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Cga::default())
    }

    fn mode_set(&self) -> ModeSet {
        cga::CgaFourColour.mode_set()
    }

    fn monitor(&self, settings: &Settings) -> Monitor {
        Monitor { composite: Some(settings.card.unwrap_or_default()), ..Monitor::default() }
    }

    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks {
        let choices: Vec<_> =
            CgaColours::allowed(settings).into_iter().map(CgaColours::inks).collect();
        let card = settings.card.unwrap_or_default();
        let seen = |inks: &[Rgb]| Artefacts::new(card, inks).map_or(Vec::new(), |it| it.colours());
        Inks::Colours(cga::best_of(&choices, scene, settings, seen))
    }

    fn colour_writes(&self, inks: &[Rgb], _: Fade) -> Vec<PortWrite> {
        cga::palette_writes(inks)
    }
}
