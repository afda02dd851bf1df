//! The code with which a program finds out what machine it is on, before it changes anything.

use super::STACK_BYTES;
use super::assembler::{Assembler, Label, PARAGRAPH, When};
use crate::card::{Cga, Ega, Hercules, Port, Tandy};
use crate::{ColourControl, DosEntry, Layout, Mode, ModeSet};

/// An EGA has one to four lots of memory of this size.
const EGA_MEMORY_KB: usize = 64;

/// The least card on which a mode can be shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CardNeeded {
    Hercules,
    Cga,
    Tandy,
    Ega,
    /// An MCGA has the VGA's DAC and its mode 13h, but no planes.
    Mcga,
    Vga,
    /// A card that another program has added.
    Unknown,
}

impl CardNeeded {
    /// This goes by the ports that are written, so that it also serves modes which are not built in.
    pub(super) fn of(mode: &Mode, mode_set: &ModeSet) -> Self {
        let uses = |port| mode_set.writes.iter().any(|write| write.port == port);
        let signs = [
            (mode_set.from_dos == DosEntry::Bios(0x13), Self::Mcga),
            (uses(Ega::ATTRIBUTE) && mode.colour_control == ColourControl::Dac, Self::Vga),
            (uses(Ega::ATTRIBUTE), Self::Ega),
            (uses(Tandy::PAGES), Self::Tandy),
            (uses(Cga::MODE), Self::Cga),
            (uses(Hercules::CONFIG), Self::Hercules),
        ];
        signs.into_iter().find(|&(holds, _)| holds).map_or(Self::Unknown, |(_, card)| card)
    }
}

/// Checks that DOS has given the program room for its stack, and sets DS to CS. This must come
/// first, while DS is still at the program's prefix.
pub(super) fn memory(asm: &mut Assembler, card: CardNeeded) {
    // A Tandy's screen is the top of its memory, of which the BIOS keeps only 16 KB from DOS.
    let screen_bytes = if card == CardNeeded::Tandy { 16 * 1024 } else { 0 };
    asm.emit(&[0x8B, 0x1E, 0x02, 0x00]); // mov bx, [2]: the segment at which the memory ends
    asm.emit(&[0x0E, 0x1F]); // push cs; pop ds
    asm.segment_to_ax(Label::END, (STACK_BYTES + screen_bytes) / PARAGRAPH as u16);
    asm.emit(&[0x39, 0xC3]); // cmp bx, ax
    asm.refuse_unless(When::NotBelow, "more free memory");
}

pub(super) fn card(asm: &mut Assembler, card: CardNeeded, layout: &Layout) {
    match card {
        CardNeeded::Hercules => hercules(asm),
        CardNeeded::Cga => colour_screen(asm),
        CardNeeded::Tandy => tandy(asm),
        CardNeeded::Ega => ega(asm, layout),
        CardNeeded::Mcga => {
            compare_display_code(asm, VGA_AND_MCGA_CODES);
            asm.refuse_unless(When::Below, "a VGA");
        }
        CardNeeded::Vga => {
            compare_display_code(asm, VGA_CODES);
            asm.refuse_unless(When::Below, "a VGA");
        }
        CardNeeded::Unknown => {}
    }
}

/// The BIOS's codes for a VGA are 7 and 8...
pub(super) const VGA_CODES: u8 = 2;
/// ...and those for an MCGA run on to 0Ch.
pub(super) const VGA_AND_MCGA_CODES: u8 = 6;

/// Afterwards [`When::Below`] holds if the card in use has one of so many `codes`, from 7 up. An
/// older BIOS lacks the call, and leaves BL at 0.
pub(super) fn compare_display_code(asm: &mut Assembler, codes: u8) {
    asm.video_bios_with_bx(0x1A00, 0);
    asm.emit(&[0x80, 0xEB, 7, 0x80, 0xFB, codes]); // sub bl, 7; cmp bl, codes
}

/// Afterwards [`When::NotEqual`] holds on an EGA or a VGA, with its memory in BL and its switches
/// in CL.
pub(super) fn ask_for_ega(asm: &mut Assembler) {
    asm.video_bios_with_bx(0x1200, 0x0010);
    asm.emit(&[0x80, 0xFB, 0x10]); // cmp bl, 10h
}

/// While the equipment list names the monochrome screen, the BIOS sets no other mode.
fn colour_screen(asm: &mut Assembler) {
    asm.emit(&[0xCD, 0x11, 0x24, 0x30, 0x3C, 0x30]); // int 11h; and al, 30h; cmp al, 30h
    asm.refuse_unless(When::NotEqual, "a colour screen");
}

fn ega(asm: &mut Assembler, layout: &Layout) {
    /// A bit for each setting of the switches that stands for a CGA's monitor.
    const SETTINGS_FOR_200_LINES: u16 = 0b1100_0011;
    ask_for_ega(asm);
    asm.refuse_unless(When::NotEqual, "an EGA or a VGA");
    let lots = layout.dump_bytes().div_ceil(EGA_MEMORY_KB * 1024);
    if lots > 1 {
        asm.emit(&[0x80, 0xFB, lots as u8 - 1]); // cmp bl, lots - 1
        asm.refuse_unless(When::NotBelow, &format!("{} KB of video memory", lots * EGA_MEMORY_KB));
    }
    if layout.height > 200 {
        asm.emit_word(&[0xB8], SETTINGS_FOR_200_LINES); // mov ax, settings
        asm.emit(&[0x80, 0xE1, 0x0F, 0xD3, 0xE8, 0xA8, 1]); // and cl, 0Fh; shr ax, cl; test al, 1
        asm.refuse_unless(When::Equal, "a monitor with 350 lines");
    }
    colour_screen(asm);
}

/// A Tandy 1000 has the model byte of IBM's first PC, and 21h at the start of its BIOS.
fn tandy(asm: &mut Assembler) {
    asm.emit(&[0xB8, 0x00, 0xF0, 0x8E, 0xC0]); // mov ax, F000h; mov es, ax
    asm.emit(&[0x26, 0xA0, 0xFE, 0xFF]); // mov al, [es:FFFEh]
    asm.emit(&[0x26, 0x8A, 0x26, 0x00, 0xC0]); // mov ah, [es:C000h]
    asm.emit_word(&[0x3D], 0x21FF); // cmp ax, 21FFh
    asm.refuse_unless(When::Equal, "a Tandy 1000");
}

/// The BIOS cannot tell a Hercules from IBM's monochrome adapter, but only on a Hercules does the
/// top bit of the status port follow the vertical sync. This watches it for a few of the timer's ticks.
fn hercules(asm: &mut Assembler) {
    const STATUS: Port = Port(0x3BA);
    const TICKS: u8 = 4;
    asm.emit(&[0x31, 0xC0, 0x8E, 0xC0]); // xor ax, ax; mov es, ax
    asm.emit(&[0x26, 0x8A, 0x1E, 0x6C, 0x04]); // mov bl, [es:46Ch]: the count of ticks
    asm.emit_word(&[0xBA], STATUS.0); // mov dx, port
    asm.emit(&[0xEC, 0x88, 0xC4]); // in al, dx; mov ah, al
    let (again, found) = (asm.label(), asm.label());
    asm.emit(&[0xEC, 0x30, 0xE0, 0xA8, 0x80]); // in al, dx; xor al, ah; test al, 80h
    asm.jump_if(When::NotEqual, found);
    asm.emit(&[0x26, 0xA0, 0x6C, 0x04]); // mov al, [es:46Ch]
    asm.emit(&[0x28, 0xD8, 0x3C, TICKS]); // sub al, bl; cmp al, TICKS
    asm.jump_if(When::Below, again);
    asm.refuse("a Hercules card");
    asm.place(found);
}
