//! The programming that the EGA's and VGA's modes have in common.

use crate::card::{AttributeMode, Ega, MiscOutput, PortWrite};
use crate::fade::faded_rgbi;
use crate::{DacColour, DosEntry, Fade, Layout, ModeSet, Packing, Rgb};

/// A BIOS's register values for one mode.
/// Sources: svgalib's `egadrv.c` for the EGA, and for the VGA `stdvgamodes.c` of SeaBIOS.
pub(super) struct BiosTable {
    pub number: u8,
    pub misc: MiscOutput,
    /// Registers 1 to 4.
    pub sequencer: [u8; 4],
    pub crtc: [u8; 25],
    pub attribute_mode: AttributeMode,
}

pub(super) const EGA_MISC: MiscOutput =
    MiscOutput::COLOUR_PORTS.union(MiscOutput::MEMORY_ON).union(MiscOutput::HIGH_PAGE);
pub(super) const VGA_MISC: MiscOutput = EGA_MISC.union(MiscOutput::NEGATIVE_HORIZONTAL_SYNC);
/// Two negative syncs tell a VGA's monitor to expect 480 lines.
pub(super) const VGA_480_MISC: MiscOutput = VGA_MISC.union(MiscOutput::NEGATIVE_VERTICAL_SYNC);

impl BiosTable {
    pub(super) fn mode_set(&self) -> ModeSet {
        let shift_mode = if self.attribute_mode.contains(AttributeMode::EIGHT_BITS) {
            Ega::SHIFT_BYTES
        } else {
            0
        };

        let mut writes = Ega::retiming(self.misc, &self.sequencer);
        writes.extend(Ega::CRTC.write_indexed(0, &self.crtc));
        writes
            .extend(Ega::GRAPHICS.write_indexed(0, &[0, 0, 0, 0, 0, shift_mode, 0x05, 0x0F, 0xFF]));
        writes.extend(
            [Ega::ATTRIBUTE_MODE, self.attribute_mode.bits()]
                .map(|byte| Ega::ATTRIBUTE.write(byte)),
        );
        writes.extend(palette_register_writes(0..16));
        ModeSet { writes, from_dos: DosEntry::Bios(self.number) }
    }
}

pub(super) fn planar_layout(width: usize) -> Layout {
    Layout { width, height: 200, segment: 0xA000, packing: Packing::Planar }
}

/// Loads the 16 palette registers and turns the picture back on.
pub(super) fn palette_register_writes(values: impl Iterator<Item = u8>) -> Vec<PortWrite> {
    let registers = (0..16).zip(values).flat_map(<[u8; 2]>::from);
    // Ending on data leaves the port waiting for an index, with no read needed to reset it.
    let picture_on = [Ega::ATTRIBUTE_PICTURE_ON | Ega::ATTRIBUTE_PLANES, 0x0F];
    registers.chain(picture_on).map(|byte| Ega::ATTRIBUTE.write(byte)).collect()
}

/// Loads an EGA's palette registers for 200 lines, where the intensity is on bit 4.
pub(super) fn rgbi_writes(inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
    let numbers = inks.iter().map(|&ink| faded_rgbi(ink, fade).bits());
    palette_register_writes(numbers.map(|number| number & 7 | (number & 8) << 1))
}

/// Loads a VGA's DAC from entry 0.
pub(super) fn dac_writes(inks: &[Rgb], fade: Fade) -> Vec<PortWrite> {
    let levels = inks.iter().flat_map(|&ink| DacColour::showing(fade.dim(ink)).levels());
    [Ega::DAC_ENTRY.write(0)]
        .into_iter()
        .chain(levels.map(|level| Ega::DAC_LEVEL.write(level)))
        .collect()
}
