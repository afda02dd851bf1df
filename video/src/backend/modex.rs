//! Mode X: the VGA's mode 13h with its planes unchained, at 320x240.
//! Source: Michael Abrash's *Graphics Programming Black Book*, chapter 47.

use super::planar_cards::VGA_480_MISC;
use super::vga::Vga256;
use crate::card::{Ega, PortWrite};
use crate::{Backend, Card, DosEntry, Fade, Inks, Layout, Mode, ModeSet, Packing, Rgb};
use crate::{Scene, Settings};

/// The CRTC's registers that differ from mode 13h's. The first write unlocks registers 0 to 7, and
/// the last two have the memory read by bytes and not by double words.
const CRTC_CHANGES: [(u8, u8); 11] = [
    (0x11, 0x2C),
    (0x06, 0x0D),
    (0x07, 0x3E),
    (0x09, 0x41),
    (0x10, 0xEA),
    (0x11, 0xAC),
    (0x12, 0xDF),
    (0x15, 0xE7),
    (0x16, 0x06),
    (0x14, 0x00),
    (0x17, 0xE3),
];
/// The sequencer's memory mode register, and its value with the planes unchained.
const UNCHAINED: (u8, u8) = (4, 0x06);

pub(super) struct ModeX;

impl Backend for ModeX {
    fn mode(&self) -> Mode {
        Mode {
            name: "modex",
            title: "VGA, Mode X",
            layout: Layout {
                width: 320,
                height: 240,
                segment: 0xA000,
                packing: Packing::Unchained,
            },
            ..Vga256.mode()
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Ega::vga())
    }

    fn mode_set(&self) -> ModeSet {
        let mut changes = Ega::SEQUENCER.write_each(&[UNCHAINED]);
        changes.extend(Ega::retiming(VGA_480_MISC, &[]));
        changes.extend(Ega::CRTC.write_each(&CRTC_CHANGES));
        let writes = [&Vga256.mode_set().writes[..], &changes].concat();
        ModeSet { writes, from_dos: DosEntry::BiosThenPorts { number: 0x13, changes } }
    }

    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks {
        Vga256.inks(scene, settings)
    }

    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        Vga256.colour_writes(inks, fade)
    }
}
