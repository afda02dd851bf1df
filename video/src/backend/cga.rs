//! CGA modes 4 and 5: 320x200 in three fixed colours and a background.

use crate::card::{Cga, CgaColourSelect, CgaMode, PortWrite};
use crate::dither::{lucas, scene_error};
use crate::{Backend, Card, CgaColours, ColourControl, Dither, DosEntry, Fade, Inks, Layout, Mode};
use crate::{ModeSet, Packing, Painter, PaletteChoice, Rgb, Scene, Setting, Settings};

pub(super) struct CgaFourColour;

impl Backend for CgaFourColour {
    fn mode(&self) -> Mode {
        Mode {
            name: "cga",
            title: "CGA, modes 4 and 5",
            colours: "3 fixed colours and a background",
            layout: layout(320),
            colour_control: ColourControl::Fixed,
            settings: &[Setting::Palette, Setting::Background],
            period_dithers: &[Dither::LucasV3, Dither::LucasV4],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Cga::default())
    }

    fn mode_set(&self) -> ModeSet {
        let (mode, select) = CgaColours::default().registers();
        mode_set(4, mode, select)
    }

    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks {
        let mut colours = CgaColours::default();
        colours.background = settings.background.unwrap_or(colours.background);
        match settings.palette {
            Some(PaletteChoice::Fixed(palette)) => colours.palette = palette,
            // The period tables were drawn for the default colours, so those are their best.
            Some(PaletteChoice::Auto) if !settings.dither.is_some_and(Dither::is_period) => {
                let others = CgaColours::all().filter(|other| {
                    settings.background.is_none_or(|given| given == other.background)
                });
                let error =
                    |choice: &CgaColours| scene_error(scene, &choice.inks(), settings.dither);
                colours = [colours].into_iter().chain(others).min_by_key(error).unwrap_or(colours);
            }
            _ => {}
        }
        Inks::Colours(colours.inks().to_vec())
    }

    fn colour_writes(&self, inks: &[Rgb], _: Fade) -> Vec<PortWrite> {
        let (mode, select) = CgaColours::showing(inks).unwrap_or_default().registers();
        vec![Cga::COLOUR_SELECT.write(select.bits()), Cga::MODE.write(mode.bits())]
    }

    fn period_dither(&self, scene: &Scene, settings: &Settings) -> Option<Dither> {
        let searches = settings.palette == Some(PaletteChoice::Auto);
        (scene.is_ega_art() && !searches).then_some(Dither::LucasV4)
    }

    fn painter(&self, dither: Dither, _: &Settings) -> Option<Box<dyn Painter>> {
        match dither {
            Dither::LucasV3 => Some(lucas::cga_v3()),
            Dither::LucasV4 => Some(lucas::cga_v4()),
            _ => None,
        }
    }
}

/// Every CGA graphics mode has 80 bytes a line in two banks.
pub(super) fn layout(width: usize) -> Layout {
    let packing = Packing::Banked { bits_per_dot: 640 / width, banks: 2 };
    Layout { width, height: 200, segment: 0xB800, packing }
}

pub(super) fn mode_set(bios_mode: u8, mode: CgaMode, select: CgaColourSelect) -> ModeSet {
    let mut writes: Vec<_> = Cga::CRTC.write_indexed(0, &Cga::GRAPHICS_TIMING).collect();
    writes.extend([Cga::COLOUR_SELECT.write(select.bits()), Cga::MODE.write(mode.bits())]);
    ModeSet { writes, from_dos: DosEntry::Bios(bios_mode) }
}
