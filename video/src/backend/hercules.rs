//! Hercules graphics: 720x348 dots, lit or dark.

use crate::card::{Hercules, HerculesConfig, HerculesMode, PortWrite};
use crate::dither::lucas;
use crate::{Backend, Card, ColourControl, Dither, DosEntry, Inks, Layout, Mode, ModeSet};
use crate::{Packing, Painter, Rgb, Scene, Setting, Settings};

/// The 6845's registers 0 to 11. Source: Fractint's `hgcfra.asm`.
const GRAPHICS_TIMING: [u8; 12] =
    [0x35, 0x2D, 0x2E, 0x07, 0x5B, 0x02, 0x57, 0x57, 0x02, 0x03, 0x00, 0x00];
/// The same for text, as IBM's BIOS sets its monochrome adapter.
const TEXT_TIMING: [u8; 12] =
    [0x61, 0x50, 0x52, 0x0F, 0x19, 0x06, 0x19, 0x19, 0x02, 0x0D, 0x0B, 0x0C];

pub(super) struct HerculesGraphics;

impl Backend for HerculesGraphics {
    fn mode(&self) -> Mode {
        let packing = Packing::Banked { bits_per_dot: 1, banks: 4 };
        Mode {
            name: "hercules",
            title: "Hercules Graphics Card",
            colours: "lit or dark",
            layout: Layout { width: 720, height: 348, segment: 0xB000, packing },
            colour_control: ColourControl::Fixed,
            settings: &[Setting::Phosphor],
            period_dithers: &[Dither::LucasV4],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Hercules::default())
    }

    fn mode_set(&self) -> ModeSet {
        let to_text = switch(HerculesConfig::empty(), HerculesMode::BLINK, TEXT_TIMING);
        ModeSet {
            writes: switch(HerculesConfig::ALLOW_GRAPHICS, HerculesMode::GRAPHICS, GRAPHICS_TIMING),
            from_dos: DosEntry::Ports { to_text },
        }
    }

    fn inks(&self, _: &Scene, _: &Settings) -> Inks {
        Inks::Colours(vec![Rgb::BLACK, Rgb::WHITE])
    }

    fn period_dither(&self, scene: &Scene, _: &Settings) -> Option<Dither> {
        scene.is_ega_art().then_some(Dither::LucasV4)
    }

    fn painter(&self, dither: Dither, _: &Settings) -> Option<Box<dyn Painter>> {
        (dither == Dither::LucasV4).then(lucas::hercules_v4)
    }
}

/// The picture stays off until the timing suits the new mode, to spare the monitor.
fn switch(config: HerculesConfig, mode: HerculesMode, timing: [u8; 12]) -> Vec<PortWrite> {
    let mut writes = vec![Hercules::CONFIG.write(config.bits()), Hercules::MODE.write(mode.bits())];
    writes.extend(Hercules::CRTC.write_indexed(0, &timing));
    writes.push(Hercules::MODE.write((mode | HerculesMode::PICTURE_ON).bits()));
    writes
}
