//! The CGA's 80-column text with rows two lines high: 160x100 in the 16 RGBI colours.

use crate::card::{Cga, CgaMode};
use crate::{Backend, Card, ColourControl, DosEntry, Inks, Layout, Mode, ModeSet, Packing, Rgbi};
use crate::{Scene, Setting, Settings};

/// The 6845's registers 0 to 11: the BIOS's line for mode 3, with 100 rows and no cursor.
/// Source: `LORES.C` of David Schmenk's LORES library.
const TIMING: [u8; 12] = [0x71, 0x50, 0x5A, 0x0A, 0x7F, 0x06, 0x64, 0x70, 0x02, 0x01, 0x20, 0x07];

pub(super) struct Cga160;

impl Backend for Cga160 {
    fn mode(&self) -> Mode {
        Mode {
            name: "cga160",
            title: "CGA, text as graphics",
            colours: "16 fixed colours",
            layout: Layout { width: 160, height: 100, segment: 0xB800, packing: Packing::Text },
            colour_control: ColourControl::Fixed,
            settings: &[Setting::Monitor],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Cga::default())
    }

    /// With blinking off, a background can be any of the 16 colours.
    fn mode_set(&self) -> ModeSet {
        let mut writes = vec![Cga::MODE.write(CgaMode::FAST_CLOCK.bits())];
        writes.extend(Cga::CRTC.write_indexed(0, &TIMING));
        writes.extend([
            Cga::COLOUR_SELECT.write(Rgbi::Black.bits()),
            Cga::MODE.write((CgaMode::FAST_CLOCK | CgaMode::PICTURE_ON).bits()),
        ]);
        ModeSet { writes, from_dos: DosEntry::HundredRowText }
    }

    fn inks(&self, _: &Scene, _: &Settings) -> Inks {
        Inks::Colours(Rgbi::palette().to_vec())
    }
}
