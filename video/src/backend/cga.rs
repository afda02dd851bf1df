//! CGA modes 4 and 5: 320x200 in three fixed colours and a background.

use crate::card::{Cga, CgaColourSelect, CgaMode, PortWrite};
use crate::dither::{lucas, scene_error};
use crate::{Backend, Card, CgaColours, ColourControl, Dither, DosEntry, Fade, Inks, Layout, Mode};
use crate::{ModeSet, Packing, Painter, Rgb, Scene, Setting, Settings, parallel};

pub(super) struct CgaFourColour;

impl Backend for CgaFourColour {
    fn mode(&self) -> Mode {
        Mode {
            name: "cga",
            title: "CGA, modes 4 and 5",
            colours: "3 fixed colours and a background",
            layout: layout(320),
            colour_control: ColourControl::Fixed,
            settings: &[Setting::Palette, Setting::Background, Setting::Monitor],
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
        let allowed = CgaColours::allowed(settings).into_iter().map(CgaColours::inks);
        // The period tables were drawn for the default colours, so those are their best.
        let count = if settings.dither.is_some_and(Dither::is_period) { 1 } else { usize::MAX };
        let choices: Vec<_> = allowed.take(count).collect();
        Inks::Colours(best_of(&choices, scene, settings, <[Rgb]>::to_vec))
    }

    fn colour_writes(&self, inks: &[Rgb], _: Fade) -> Vec<PortWrite> {
        palette_writes(inks)
    }

    /// In any but the colours that it was drawn for, the table would turn one colour that the
    /// palette holds into another.
    fn period_dither(&self, scene: &Scene, settings: &Settings) -> Option<Dither> {
        let has_its_colours = CgaColours::allowed(settings) == [CgaColours::default()];
        (scene.is_ega_art() && has_its_colours).then_some(Dither::LucasV4)
    }

    fn painter(&self, dither: Dither, _: &Settings) -> Option<Box<dyn Painter>> {
        match dither {
            Dither::LucasV3 => Some(lucas::cga_v3()),
            Dither::LucasV4 => Some(lucas::cga_v4()),
            _ => None,
        }
    }
}

/// The first of `choices` that shows the scene best, where `seen` gives the colours that a monitor
/// makes of each.
pub(super) fn best_of(
    choices: &[[Rgb; 4]],
    scene: &Scene,
    settings: &Settings,
    seen: impl Fn(&[Rgb]) -> Vec<Rgb> + Sync,
) -> Vec<Rgb> {
    let is_settled = |inks: &&[Rgb; 4]| choices.len() == 1 || scene.is_held_by(&seen(*inks));
    let least_error = || {
        let errors = parallel::map(choices, |it| scene_error(scene, &seen(it), settings.dither));
        choices.iter().zip(errors).min_by_key(|&(_, error)| error).map(|(inks, _)| inks)
    };
    choices.iter().find(is_settled).or_else(least_error).map_or(Vec::new(), |inks| inks.to_vec())
}

/// The writes that give modes 4 and 5 these four colours.
pub(super) fn palette_writes(inks: &[Rgb]) -> Vec<PortWrite> {
    let (mode, select) = CgaColours::showing(inks).unwrap_or_default().registers();
    vec![Cga::COLOUR_SELECT.write(select.bits()), Cga::MODE.write(mode.bits())]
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
