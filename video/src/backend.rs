//! The video modes, and the one list of them.

mod cga;
mod cga160;
mod cga_composite;
mod cga_composite4;
mod cga_mono;
mod ega;
mod ega350;
mod ega640;
mod hercules;
mod modex;
mod planar_cards;
mod svga;
mod tandy;
mod vga;
mod vga16;
mod vga480;

use crate::card::PortWrite;
use crate::{Card, Dither, Fade, Inks, Mode, Monitor, Painter, Rgb, Scene, Settings};

/// Every built-in video mode: the nine common ones, from the plainest card to the richest, and then
/// the others likewise.
pub static BACKENDS: &[&dyn Backend] = &[
    &hercules::HerculesGraphics,
    &cga::CgaFourColour,
    &cga_mono::CgaMono,
    &cga_composite::CgaComposite,
    &tandy::Tandy16,
    &ega::Ega320,
    &ega640::Ega640,
    &vga16::Vga16,
    &vga::Vga256,
    &cga160::Cga160,
    &cga_composite4::CgaComposite4,
    &ega350::Ega350,
    &vga480::Vga480,
    &modex::ModeX,
    &svga::Svga,
];

/// The built-in video mode of this name.
pub fn backend(name: &str) -> Option<&'static dyn Backend> {
    BACKENDS.iter().copied().find(|backend| backend.mode().name == name)
}

/// How a card gets into a mode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModeSet {
    /// Every write that takes a card from power-on into the mode.
    pub writes: Vec<PortWrite>,
    /// How a DOS program gets there and back.
    pub from_dos: DosEntry,
}

/// How a DOS program enters and leaves a mode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DosEntry {
    /// By this BIOS mode number, which is safe on later cards and clones too.
    Bios(u8),
    /// By the writes themselves, where the BIOS does not know the mode.
    Ports {
        /// The writes that bring text back.
        to_text: Vec<PortWrite>,
    },
    /// By a BIOS mode, and then by changing some of its registers.
    BiosThenPorts {
        /// The BIOS mode's number.
        number: u8,
        /// The writes that follow.
        changes: Vec<PortWrite>,
    },
    /// By this VESA mode number. The memory is reached through a window that the BIOS moves.
    Vesa(u16),
    /// From 80-column text to 100 rows of it: by the writes themselves on a CGA, and in their own
    /// ways on an EGA and a VGA.
    HundredRowText,
}

/// A video mode: a card, the way to program it, and the colours that it offers a scene.
///
/// Implement this on a unit struct to add a mode; [`Converter`](crate::Converter) does the rest.
pub trait Backend: Sync {
    /// The mode's facts.
    fn mode(&self) -> Mode;

    /// The card, as it is at power-on.
    fn card(&self) -> Box<dyn Card>;

    /// How the card gets into the mode.
    fn mode_set(&self) -> ModeSet;

    /// The monitor that the card is plugged into.
    fn monitor(&self, settings: &Settings) -> Monitor {
        Monitor {
            phosphor: settings.phosphor.unwrap_or_default(),
            composite: None,
            rgbi: settings.monitor.unwrap_or_default(),
        }
    }

    /// Chooses the card's colours for a scene.
    fn inks(&self, scene: &Scene, settings: &Settings) -> Inks;

    /// The colour that the card shows when [`Self::colour_writes`] is given this one.
    fn nearest_ink(&self, colour: Rgb) -> Rgb {
        colour
    }

    /// The writes that make dot value n show `inks[n]`, faded if the mode's
    /// [`ColourControl`](crate::ColourControl) allows.
    fn colour_writes(&self, _inks: &[Rgb], _fade: Fade) -> Vec<PortWrite> {
        Vec::new()
    }

    /// The period dither that should be the default for this scene, if any.
    fn period_dither(&self, _scene: &Scene, _settings: &Settings) -> Option<Dither> {
        None
    }

    /// The mode's own painter for `dither`; `None` takes the common one. Each of the mode's period
    /// dithers needs one.
    fn painter(&self, _dither: Dither, _settings: &Settings) -> Option<Box<dyn Painter>> {
        None
    }
}
