//! Tandy 1000 mode 9: 320x200 in the 16 RGBI colours.

use crate::card::{Cga, CgaColourSelect, CgaMode, PortWrite, Tandy, TandyMode};
use crate::fade::faded_rgbi;
use crate::{Backend, Card, ColourControl, DosEntry, Fade, Inks, Layout, Mode, ModeSet, Packing};
use crate::{Rgb, Rgbi, Scene, Setting, Settings};

/// The 6845's registers 0 to 11. Source: DOSBox Staging's `int10_vptable.cpp`.
const TIMING: [u8; 12] = [0x71, 0x50, 0x58, 0x10, 0x3F, 0x06, 0x32, 0x38, 0x02, 0x03, 0x06, 0x07];
/// Four banks, with the top 32 KB of system memory both shown and at B8000.
const PAGES: u8 = 0b11_110_110;

pub(super) struct Tandy16;

impl Backend for Tandy16 {
    fn mode(&self) -> Mode {
        let packing = Packing::Banked { bits_per_dot: 4, banks: 4 };
        Mode {
            name: "tandy",
            title: "Tandy 1000, mode 9",
            colours: "16 fixed colours",
            layout: Layout { width: 320, height: 200, segment: 0xB800, packing },
            colour_control: ColourControl::Registers,
            settings: &[Setting::Monitor],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Tandy::default())
    }

    fn mode_set(&self) -> ModeSet {
        let mode = CgaMode::FAST_CLOCK | CgaMode::GRAPHICS | CgaMode::PICTURE_ON | CgaMode::BLINK;
        let mut writes: Vec<_> = Cga::CRTC.write_indexed(0, &TIMING).collect();
        writes.extend(array_write(Tandy::PALETTE_MASK, 0x0F));
        writes.extend(array_write(Tandy::BORDER_COLOUR, Rgbi::Black.bits()));
        writes.extend(array_write(Tandy::MODE_CONTROL, TandyMode::all().bits()));
        writes.extend([
            Tandy::PAGES.write(PAGES),
            Cga::COLOUR_SELECT
                .write((CgaColourSelect::INTENSE | CgaColourSelect::PALETTE_1).bits()),
            Cga::MODE.write(mode.bits()),
        ]);
        ModeSet { writes, from_dos: DosEntry::Bios(9) }
    }

    fn inks(&self, _: &Scene, _: &Settings) -> Inks {
        Inks::Colours(Rgbi::palette().to_vec())
    }

    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        let registers = inks.iter().zip(Tandy::FIRST_PALETTE_REGISTER..0x20);
        let writes =
            registers.flat_map(|(&ink, index)| array_write(index, faded_rgbi(ink, fade).bits()));
        // The palette belongs to the processor, and the picture is blank, while one is selected.
        writes.chain([Tandy::ARRAY_INDEX.write(0)]).collect()
    }
}

fn array_write(index: u8, value: u8) -> [PortWrite; 2] {
    [Tandy::ARRAY_INDEX.write(index), Tandy::ARRAY_DATA.write(value)]
}
