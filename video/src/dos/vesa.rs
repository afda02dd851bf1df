//! A Super VGA's modes through the VESA BIOS. Source: Ralf Brown's Interrupt List, INT 10h AH = 4Fh.
//!
//! Cards differ in which of two windows can be written, where it is, the step by which it moves and
//! the length of a line in memory, so the program asks for all of those.

use super::assembler::{Assembler, Label, PARAGRAPH, When};
use crate::Layout;

const CARD_FACTS: u16 = 0x4F00;
const MODE_FACTS: u16 = 0x4F01;
const SET_MODE: u16 = 0x4F02;
const MOVE_WINDOW: u16 = 0x4F05;
const SUCCESS: u16 = 0x004F;

/// Where the card's facts have its memory, in lots of 64 KB. The first version of the BIOS has 0.
const MEMORY: u16 = 0x12;
// Where the mode's facts have each field. Window B's fields follow window A's.
const FLAGS: u16 = 0x00;
const WINDOW_FLAGS: u16 = 0x02;
const GRANULE_KB: u16 = 0x04;
const WINDOW_KB: u16 = 0x06;
const WINDOW_SEGMENT: u16 = 0x08;
const LINE_BYTES: u16 = 0x10;
/// A window's flags for being there and being writable.
const WRITABLE: u8 = 0b101;

/// The program's variables.
struct Variables {
    facts: Label,
    /// 0 for window A, and 1 for B.
    window: Label,
    /// Where the window is, in granules.
    position: Label,
    /// The segment of the picture's next line.
    source: Label,
}

/// Sets a mode that needs no window.
pub(super) fn set(asm: &mut Assembler, number: u16) {
    asm.video_bios_with_bx(SET_MODE, number);
    asm.emit_word(&[0x3D], SUCCESS); // cmp ax, SUCCESS
    asm.refuse_unless(When::Equal, &mode_in_words(number));
}

pub(super) fn set_and_copy(asm: &mut Assembler, number: u16, layout: &Layout, dump: &[u8]) {
    let variables = Variables {
        facts: asm.data(&[0; 256]),
        window: asm.data(&[0; 2]),
        position: asm.data(&[0xFF; 2]),
        source: asm.data(&[0; 2]),
    };
    choose_window(asm, number, &variables);
    check_memory(asm, layout, variables.facts);
    set(asm, number);
    for line in dump.chunks(layout.width) {
        asm.add_to_picture(line);
    }
    copy(asm, layout, &variables);
}

fn mode_in_words(number: u16) -> String {
    format!("a Super VGA with VESA mode {number:X}h")
}

fn ask(asm: &mut Assembler, function: u16, buffer: Label) {
    asm.emit(&[0x0E, 0x07]); // push cs; pop es
    asm.emit_address(&[0xBF], buffer, 0); // mov di, buffer
    asm.video_bios(function);
    asm.emit_word(&[0x3D], SUCCESS); // cmp ax, SUCCESS
}

/// Leaves the chosen window's segment in window A's field, and a granule that is not 0.
fn choose_window(asm: &mut Assembler, number: u16, &Variables { facts, window, .. }: &Variables) {
    let [lacking, chosen, has_granule] = [(); 3].map(|()| asm.label());
    asm.emit_word(&[0xB9], number); // mov cx, number
    ask(asm, MODE_FACTS, facts);
    asm.jump_if(When::NotEqual, lacking);
    asm.emit_address(&[0xA0], facts, FLAGS); // mov al, [flags]
    asm.emit(&[0xA8, 1]); // test al, 1: the card has the mode
    asm.jump_if(When::Equal, lacking);

    asm.emit_address(&[0xA1], facts, WINDOW_FLAGS); // mov ax, [both windows' flags]
    asm.emit(&[0x25, WRITABLE, WRITABLE, 0x3C, WRITABLE]); // and ax, both; cmp al, WRITABLE
    asm.jump_if(When::Equal, chosen);
    asm.emit_address(&[0xFF, 0x06], window, 0); // inc word [window]
    asm.emit_address(&[0x8B, 0x1E], facts, WINDOW_SEGMENT + 2); // mov bx, [B's segment]
    asm.emit_address(&[0x89, 0x1E], facts, WINDOW_SEGMENT); // mov [A's segment], bx
    asm.emit(&[0x80, 0xFC, WRITABLE]); // cmp ah, WRITABLE
    asm.jump_if(When::Equal, chosen);
    asm.place(lacking);
    asm.refuse(&mode_in_words(number));

    // Some cards give no granule, and move their window by its size.
    asm.place(chosen);
    for field in [GRANULE_KB, WINDOW_KB] {
        asm.emit_address(&[0xA1], facts, field); // mov ax, [field]
        asm.emit(&[0x85, 0xC0]); // test ax, ax
        asm.jump_if(When::NotEqual, has_granule);
    }
    asm.jump(lacking);
    asm.place(has_granule);
    asm.emit_address(&[0xA3], facts, GRANULE_KB); // mov [granule], ax
}

fn check_memory(asm: &mut Assembler, layout: &Layout, facts: Label) {
    let (card_facts, unknown) = (asm.data(&[0; 256]), asm.label());
    ask(asm, CARD_FACTS, card_facts);
    asm.emit_address(&[0x8B, 0x1E], card_facts, MEMORY); // mov bx, [memory]
    asm.emit(&[0x85, 0xDB]); // test bx, bx
    asm.jump_if(When::Equal, unknown);
    asm.emit_word(&[0xB8], layout.height as u16); // mov ax, height
    asm.emit_address(&[0xF7, 0x26], facts, LINE_BYTES); // mul word [line's bytes]
    asm.emit(&[0x05, 0xFF, 0xFF, 0x83, 0xD2, 0x00]); // add ax, FFFFh; adc dx, 0: round up
    asm.emit(&[0x39, 0xD3]); // cmp bx, dx
    asm.refuse_unless(When::NotBelow, "more video memory");
    asm.place(unknown);
}

/// Copies line BP from dot SI on, in pieces that end at each whole KB of the card's memory. No such
/// piece can leave its granule.
fn copy(asm: &mut Assembler, layout: &Layout, variables: &Variables) {
    let &Variables { facts, window, position, source } = variables;
    let (width, height) = (layout.width as u16, layout.height as u16);
    asm.segment_to_ax(Label::PICTURE, 0);
    asm.emit_address(&[0xA3], source, 0); // mov [source], ax
    asm.emit(&[0x31, 0xED]); // xor bp, bp
    let next_line = asm.label();
    asm.emit(&[0x31, 0xF6]); // xor si, si
    let [next_piece, in_window] = [(); 2].map(|()| asm.label());
    asm.emit(&[0x89, 0xE8]); // mov ax, bp
    asm.emit_address(&[0xF7, 0x26], facts, LINE_BYTES); // mul word [line's bytes]
    asm.emit(&[0x01, 0xF0, 0x83, 0xD2, 0x00]); // add ax, si; adc dx, 0: the address
    asm.emit(&[0xB9, 0x00, 0x04, 0xF7, 0xF1]); // mov cx, 1024; div cx
    asm.emit(&[0x29, 0xD1, 0x89, 0xD7]); // sub cx, dx: the room in this KB; mov di, dx
    asm.emit(&[0x31, 0xD2]); // xor dx, dx
    asm.emit_address(&[0xF7, 0x36], facts, GRANULE_KB); // div word [granule]
    asm.emit(&[0x86, 0xF2, 0xD1, 0xE2, 0xD1, 0xE2]); // xchg dh, dl; shl dx, 1; shl dx, 1
    asm.emit(&[0x01, 0xD7]); // add di, dx: the offset in the window
    asm.emit_address(&[0x3B, 0x06], position, 0); // cmp ax, [position]
    asm.jump_if(When::Equal, in_window);
    asm.emit_address(&[0xA3], position, 0); // mov [position], ax
    asm.emit(&[0x89, 0xC2]); // mov dx, ax
    asm.emit_address(&[0x8B, 0x1E], window, 0); // mov bx, [window]
    asm.video_bios(MOVE_WINDOW);

    asm.place(in_window);
    asm.emit_word(&[0xB8], width); // mov ax, width
    asm.emit(&[0x29, 0xF0, 0x39, 0xC1]); // sub ax, si; cmp cx, ax
    asm.emit(&[0x72, 0x02, 0x89, 0xC1]); // jb over; mov cx, ax; over:
    asm.emit_address(&[0x8E, 0x06], facts, WINDOW_SEGMENT); // mov es, [window's segment]
    asm.emit_address(&[0x8E, 0x1E], source, 0); // mov ds, [source]
    asm.emit(&[0xFC, 0xF3, 0xA4, 0x0E, 0x1F]); // cld; rep movsb; push cs; pop ds
    asm.emit_word(&[0x81, 0xFE], width); // cmp si, width
    asm.jump_if(When::Below, next_piece);

    asm.emit_word(&[0xB8], width.div_ceil(PARAGRAPH as u16)); // mov ax, a line's paragraphs
    asm.emit_address(&[0x01, 0x06], source, 0); // add [source], ax
    asm.emit_word(&[0x45, 0x81, 0xFD], height); // inc bp; cmp bp, height
    asm.jump_if(When::Below, next_line);
}
