//! The CGA's modes on every card that has them. An EGA or a VGA ignores the CGA's mode and colour
//! registers, and gives other meanings to the numbers of the 6845's.

use super::assembler::{Assembler, When};
use super::checks::{VGA_AND_MCGA_CODES, VGA_CODES, ask_for_ega, compare_display_code};
use crate::card::{Cga, CgaColourSelect, CgaMode, Ega, MiscOutput, Port, PortWrite};

const TEXT_MODE: u16 = 0x0003;
const SET_PALETTE_REGISTER: u16 = 0x1000;
const SET_BORDER: u16 = 0x1001;

/// An EGA's CRTC for 200 lines of text, in rows of two. Source: David Schmenk's LORES library.
const EGA_CRTC: [u8; 25] = [
    0x70, 0x4F, 0x5C, 0x2F, 0x5F, 0x07, 0x04, 0x11, 0x00, 0x01, 0x06, 0x07, 0x00, 0x00, 0x00, 0x00,
    0xE1, 0x24, 0xC7, 0x28, 0x08, 0xE0, 0xF0, 0xA3, 0xFF,
];
/// A VGA's CRTC registers for rows of four of its 400 lines, and no cursor.
const VGA_CRTC: [(u8, u8); 2] = [(0x09, 0x43), (0x0A, 0x20)];
/// The sequencer's first register for cells of 8 dots.
const EIGHT_DOTS: u8 = 0x01;
const ATTRIBUTE_PANNING: u8 = 0x13;

fn last_value(writes: &[PortWrite], port: Port) -> u8 {
    writes.iter().rfind(|write| write.port == port).map_or(0, |write| write.value)
}

fn last_mode(writes: &[PortWrite]) -> CgaMode {
    CgaMode::from_bits_retain(last_value(writes, Cga::MODE))
}

/// At 200 lines, a palette register has the intensity on bit 4.
fn palette_value(rgbi: u8) -> u8 {
    rgbi & 7 | (rgbi & 8) << 1
}

/// Sets the BIOS mode `number`, or the one that has the width on which `all_writes` end.
pub(super) fn set_graphics(asm: &mut Assembler, number: u8, all_writes: &[PortWrite]) {
    asm.video_bios(match (number, last_mode(all_writes).contains(CgaMode::WIDE)) {
        (4 | 5, true) => 6,
        (6, false) => 4,
        _ => number.into(),
    });
}

/// Sets 100 rows of text without blinking. `writes` do that on a CGA, whose picture is left off,
/// since it would show snow while its memory is written.
pub(super) fn set_hundred_rows(asm: &mut Assembler, writes: &[PortWrite]) {
    let [on_vga, with_ega, done] = [(); 3].map(|()| asm.label());
    compare_display_code(asm, VGA_CODES);
    asm.jump_if(When::Below, on_vga);
    compare_display_code(asm, VGA_AND_MCGA_CODES);
    asm.refuse_unless(When::NotBelow, "a CGA, an EGA or a VGA");
    asm.video_bios(TEXT_MODE);
    ask_for_ega(asm);
    asm.jump_if(When::NotEqual, with_ega);
    let dark = |&write: &PortWrite| match write.port {
        Cga::MODE => Cga::MODE.write(write.value & !CgaMode::PICTURE_ON.bits()),
        _ => write,
    };
    asm.write_ports(&writes.iter().map(dark).collect::<Vec<_>>());
    asm.jump(done);

    let misc = MiscOutput::COLOUR_PORTS | MiscOutput::MEMORY_ON | MiscOutput::HIGH_PAGE;
    let no_blinking = [Ega::ATTRIBUTE_MODE, 0, Ega::ATTRIBUTE_PICTURE_ON | ATTRIBUTE_PANNING, 0];
    let no_blinking = no_blinking.map(|byte| Ega::ATTRIBUTE.write(byte));

    asm.place(with_ega);
    let palette = (0..16).flat_map(|colour| [colour, palette_value(colour)]);
    let mut writes = Ega::retiming(misc, &[EIGHT_DOTS]);
    writes.extend(Ega::CRTC.write_indexed(0, &EGA_CRTC));
    writes.extend(palette.map(|byte| Ega::ATTRIBUTE.write(byte)).chain(no_blinking));
    asm.write_ports(&writes);
    asm.jump(done);

    asm.place(on_vga);
    // Text may have been set to 200 or 350 lines; this asks for the usual 400.
    asm.video_bios_with_bx(0x1202, 0x0030);
    asm.video_bios(TEXT_MODE);
    // A VGA's cells are 9 dots wide on its second clock, which would make every other pixel wider.
    let mut writes = Ega::retiming(misc | MiscOutput::NEGATIVE_HORIZONTAL_SYNC, &[EIGHT_DOTS]);
    writes.extend(Ega::CRTC.write_each(&VGA_CRTC).into_iter().chain(no_blinking));
    asm.write_ports(&writes);
    asm.place(done);
}

/// On a CGA this makes the `later_writes` and turns the picture on. On a later card it loads the
/// palette registers with the colours that a CGA would show after `all_writes`.
pub(super) fn finish(asm: &mut Assembler, later_writes: &[PortWrite], all_writes: &[PortWrite]) {
    let [on_ega, done] = [(); 2].map(|()| asm.label());
    let mode = last_mode(all_writes);
    ask_for_ega(asm);
    asm.jump_if(When::NotEqual, on_ega);
    asm.write_ports(&[later_writes, &[Cga::MODE.write(mode.bits())]].concat());
    asm.jump(done);

    asm.place(on_ega);
    if mode.contains(CgaMode::GRAPHICS) {
        let select = CgaColourSelect::from_bits_retain(last_value(all_writes, Cga::COLOUR_SELECT));
        let values = select.dot_colours(mode).map(palette_value);
        for (register, value) in (0..).zip(values) {
            asm.video_bios_with_bx(SET_PALETTE_REGISTER, u16::from_be_bytes([value, register]));
        }
        asm.video_bios_with_bx(SET_BORDER, u16::from_be_bytes([values[0], 0]));
    }
    asm.place(done);
}
