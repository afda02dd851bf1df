//! A DOS program that shows a screen, in instructions that an 8088 has.
//!
//! The program checks the machine, sets the mode, copies the picture, loads the colours, waits for a
//! key and brings the former mode back. In memory its code comes first, then its small data, then
//! the picture and last the stack. DS equals CS except while the picture is copied.

mod assembler;
mod cga;
mod checks;
mod file;
mod vesa;

pub(crate) use assembler::Assembler;
pub(crate) use file::{MAX_COM_BYTES, com_file, exe_file};

use self::assembler::{Label, PARAGRAPH};
use self::checks::CardNeeded;
use crate::card::{Ega, PortWrite};
use crate::{DosEntry, Layout, Mode, ModeSet, Packing};

const STACK_BYTES: u16 = 0x800;
const SEQUENCER_MAP_MASK: u8 = 2;
/// The most that is copied by one instruction, which must not run off the end of a segment.
const COPY_BYTES: usize = 0xFFF0;

/// `writes` are those that follow the mode's own.
pub(crate) fn program(
    mode: &Mode,
    mode_set: &ModeSet,
    writes: &[PortWrite],
    dump: &[u8],
) -> Assembler {
    let (mut asm, layout) = (Assembler::new(), &mode.layout);
    let card = CardNeeded::of(mode, mode_set);
    checks::memory(&mut asm, card);
    move_stack(&mut asm);
    checks::card(&mut asm, card, layout);
    push_bios_mode(&mut asm);

    let all_writes = [&mode_set.writes[..], writes].concat();
    match &mode_set.from_dos {
        &DosEntry::Bios(number) if card == CardNeeded::Cga => {
            cga::set_graphics(&mut asm, number, &all_writes);
        }
        &DosEntry::Bios(number) => asm.video_bios(number.into()),
        DosEntry::Ports { .. } => asm.write_ports(&mode_set.writes),
        DosEntry::BiosThenPorts { number, changes } => {
            asm.video_bios((*number).into());
            asm.write_ports(changes);
        }
        &DosEntry::Vesa(number) if layout.packing == Packing::Linear => {
            vesa::set_and_copy(&mut asm, number, layout, dump);
        }
        &DosEntry::Vesa(number) => vesa::set(&mut asm, number),
        DosEntry::HundredRowText => cga::set_hundred_rows(&mut asm, &mode_set.writes),
    }
    if !asm.has_picture() {
        copy_planes(&mut asm, layout, dump);
    }
    if card == CardNeeded::Cga {
        cga::finish(&mut asm, writes, &all_writes);
    } else {
        asm.write_ports(writes);
    }

    asm.emit(&[0xB4, 0x00, 0xCD, 0x16]); // mov ah, 0; int 16h: wait for a key
    if let DosEntry::Ports { to_text } = &mode_set.from_dos {
        asm.write_ports(to_text);
    }
    asm.emit(&[0x58, 0xCD, 0x10]); // pop ax; int 10h
    asm.exit(0);
    asm
}

/// A VGA picture nearly fills a `.com`'s segment, and would leave the BIOS too little stack in it.
fn move_stack(asm: &mut Assembler) {
    asm.segment_to_ax(Label::END, 0);
    asm.emit(&[0xFA, 0x8E, 0xD0]); // cli; mov ss, ax
    asm.emit_word(&[0xBC], STACK_BYTES); // mov sp, STACK_BYTES
    asm.emit(&[0xFB]); // sti
}

fn push_bios_mode(asm: &mut Assembler) {
    asm.emit(&[0xB4, 0x0F, 0xCD, 0x10]); // mov ah, 0Fh; int 10h
    asm.emit_word(&[0x25], 0x007F); // and ax, 7Fh
    asm.emit(&[0x50]); // push ax
}

fn copy_planes(asm: &mut Assembler, layout: &Layout, dump: &[u8]) {
    for (plane, bytes) in dump.chunks(layout.plane_bytes()).enumerate() {
        if layout.planes() > 1 {
            asm.write_ports(&Ega::SEQUENCER.write_each(&[(SEQUENCER_MAP_MASK, 1 << plane)]));
        }
        for (part, bytes) in bytes.chunks(COPY_BYTES).enumerate() {
            let segment = layout.segment.wrapping_add((part * COPY_BYTES / PARAGRAPH) as u16);
            asm.emit_word(&[0xB8], segment); // mov ax, segment
            asm.emit(&[0x8E, 0xC0]); // mov es, ax
            let paragraph = asm.add_to_picture(bytes);
            asm.segment_to_ax(Label::PICTURE, paragraph);
            asm.emit(&[0x8E, 0xD8, 0x31, 0xF6, 0x31, 0xFF]); // mov ds, ax; xor si, si; xor di, di
            asm.emit_word(&[0xB9], bytes.len() as u16); // mov cx, length
            asm.emit(&[0xFC, 0xF3, 0xA4, 0x0E, 0x1F]); // cld; rep movsb; push cs; pop ds
        }
    }
}
