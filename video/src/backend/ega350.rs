//! EGA mode 10h: 640x350 in any 16 of 64 colours.

use super::planar_cards::{BiosTable, EGA_MISC, palette_register_writes, planar_layout};
use crate::card::{AttributeMode, Ega, EgaColour, MiscOutput, PortWrite};
use crate::colour::NEAR_MISS;
use crate::dither::choose_among;
use crate::{Backend, Card, ColourControl, Fade, Inks, Layout, Mode, ModeSet, Rgb, Rgbi};
use crate::{Scene, Setting, Settings};

const BIOS_TABLE: BiosTable = BiosTable {
    number: 0x10,
    misc: EGA_MISC.union(MiscOutput::SECOND_CLOCK).union(MiscOutput::NEGATIVE_VERTICAL_SYNC),
    sequencer: [0x01, 0x0F, 0x00, 0x06],
    crtc: [
        0x5B, 0x4F, 0x53, 0x37, 0x52, 0x00, 0x6C, 0x1F, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
        0x00, 0x5E, 0x2B, 0x5D, 0x28, 0x0F, 0x5F, 0x0A, 0xE3, 0xFF,
    ],
    attribute_mode: AttributeMode::GRAPHICS,
};

const REGISTERS: usize = 16;

pub(super) struct Ega350;

impl Backend for Ega350 {
    fn mode(&self) -> Mode {
        Mode {
            name: "ega350",
            title: "EGA, mode 10h",
            colours: "any 16 of 64 colours",
            layout: Layout { height: 350, ..planar_layout(640) },
            colour_control: ColourControl::SixBitRegisters,
            settings: &[Setting::Entries],
            period_dithers: &[],
        }
    }

    fn card(&self) -> Box<dyn Card> {
        Box::new(Ega::default())
    }

    /// The BIOS starts the palette registers on the 16 RGBI colours.
    fn mode_set(&self) -> ModeSet {
        let mut mode_set = BIOS_TABLE.mode_set();
        mode_set.writes.extend(self.colour_writes(&Rgbi::palette(), Fade::LIT));
        mode_set
    }

    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks {
        let all: Vec<Rgb> = EgaColour::all().map(EgaColour::rgb).collect();
        let entries: Vec<u8> = scene.entries().collect();
        if entries.len() > REGISTERS || !scene.is_held_by(&all) {
            Inks::Colours(choose_among(&all, &intended_colours(scene), REGISTERS, settings.dither))
        } else if entries.iter().all(|&entry| usize::from(entry) < REGISTERS) {
            Inks::Entries((0..REGISTERS as u8).collect())
        } else {
            Inks::Entries(entries)
        }
    }

    fn nearest_ink(&self, colour: Rgb) -> Rgb {
        EgaColour::nearest(colour).rgb()
    }

    fn colour_writes(&self, inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
        let faded = |&ink: &Rgb| EgaColour::nearest(ink).faded(fade).bits();
        palette_register_writes(inks.iter().map(faded))
    }
}

/// The scene's colours with their numbers of pixels. In art of few colours, each near miss counts as
/// the colour that was meant, so that it gets that ink to itself.
fn intended_colours(scene: &Scene) -> Vec<(Rgb, u64)> {
    let has_few_colours = scene.colours().count() <= EgaColour::all().count();
    let meant = |colour: Rgb| {
        let ink = EgaColour::nearest(colour).rgb();
        let is_meant =
            ink.matches(colour) || has_few_colours && ink.difference(colour) <= NEAR_MISS;
        if is_meant { ink } else { colour }
    };
    scene.recoloured(meant).colours().collect()
}
