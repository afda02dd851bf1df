//! A DOS `.com` program that shows a screen, in instructions that an 8088 has.
//!
//! The code comes first and its data after it, in the order of use, so that SI walks through the
//! data from start to end.

use crate::card::{Ega, Port, PortWrite};
use crate::{DosEntry, Layout, ModeSet};

/// Where DOS loads a `.com` file in its segment.
const LOAD_OFFSET: usize = 0x100;
/// Reading this port makes an EGA's attribute port expect an index.
const INPUT_STATUS: Port = Port(0x3DA);
const SEQUENCER_MAP_MASK: u8 = 2;

pub(crate) fn program(
    mode_set: &ModeSet,
    writes: &[PortWrite],
    layout: &Layout,
    dump: &[u8],
) -> Vec<u8> {
    let mut program = Program::default();
    program.move_stack();
    program.push_bios_mode();
    match mode_set.from_dos {
        DosEntry::Bios(number) => program.set_bios_mode(number),
        DosEntry::Ports { .. } => program.write_ports(&mode_set.writes),
    }
    for (plane, bytes) in dump.chunks(layout.plane_bytes()).enumerate() {
        if layout.planes() > 1 {
            let select: Vec<_> =
                Ega::SEQUENCER.write_indexed(SEQUENCER_MAP_MASK, &[1 << plane]).collect();
            program.write_ports(&select);
        }
        program.copy_to(layout.segment, bytes);
    }
    program.write_ports(writes);
    program.wait_for_key();
    if let DosEntry::Ports { to_text } = &mode_set.from_dos {
        program.write_ports(to_text);
    }
    program.pop_bios_mode_and_exit();
    program.link()
}

#[derive(Default)]
struct Program {
    code: Vec<u8>,
    data: Vec<u8>,
    /// Where the code holds an offset into the data, and that offset.
    data_references: Vec<(usize, usize)>,
}

impl Program {
    fn emit(&mut self, bytes: &[u8]) {
        self.code.extend(bytes);
    }

    fn emit_with_word(&mut self, opcode: u8, word: u16) {
        self.code.push(opcode);
        self.code.extend(word.to_le_bytes());
    }

    /// Points SI at `bytes` and sets CX to their number.
    fn address(&mut self, bytes: &[u8]) {
        self.data_references.push((self.code.len() + 1, self.data.len()));
        self.data.extend(bytes);
        self.emit_with_word(0xBE, 0); // mov si, bytes
        self.emit_with_word(0xB9, bytes.len() as u16); // mov cx, length
        self.emit(&[0xFC]); // cld
    }

    /// A VGA picture nearly fills the segment, and would leave the BIOS too little stack in it.
    fn move_stack(&mut self) {
        self.emit(&[0x8C, 0xC8]); // mov ax, cs
        self.emit_with_word(0x05, 0x1000); // add ax, 1000h
        self.emit(&[0xFA, 0x8E, 0xD0]); // cli; mov ss, ax
        self.emit_with_word(0xBC, 0x0800); // mov sp, 800h
        self.emit(&[0xFB]); // sti
    }

    fn push_bios_mode(&mut self) {
        self.emit(&[0xB4, 0x0F, 0xCD, 0x10]); // mov ah, 0Fh; int 10h
        self.emit_with_word(0x25, 0x007F); // and ax, 7Fh
        self.emit(&[0x50]); // push ax
    }

    fn set_bios_mode(&mut self, number: u8) {
        self.emit_with_word(0xB8, number.into()); // mov ax, number
        self.emit(&[0xCD, 0x10]); // int 10h
    }

    fn write_ports(&mut self, writes: &[PortWrite]) {
        if writes.iter().any(|write| write.port == Ega::ATTRIBUTE) {
            self.emit_with_word(0xBA, INPUT_STATUS.0); // mov dx, port
            self.emit(&[0xEC]); // in al, dx
        }
        for run in writes.chunk_by(|one, next| one.port == next.port) {
            self.emit_with_word(0xBA, run[0].port.0); // mov dx, port
            if let [write] = run {
                self.emit(&[0xB0, write.value, 0xEE]); // mov al, value; out dx, al
            } else {
                self.address(&run.iter().map(|write| write.value).collect::<Vec<_>>());
                self.emit(&[0xAC, 0xEE, 0xE2, 0xFC]); // again: lodsb; out dx, al; loop again
            }
        }
    }

    fn copy_to(&mut self, segment: u16, bytes: &[u8]) {
        self.emit_with_word(0xB8, segment); // mov ax, segment
        self.emit(&[0x8E, 0xC0, 0x31, 0xFF]); // mov es, ax; xor di, di
        self.address(bytes);
        self.emit(&[0xF3, 0xA4]); // rep movsb
    }

    fn wait_for_key(&mut self) {
        self.emit(&[0xB4, 0x00, 0xCD, 0x16]); // mov ah, 0; int 16h
    }

    fn pop_bios_mode_and_exit(&mut self) {
        self.emit(&[0x58, 0xCD, 0x10]); // pop ax; int 10h
        self.emit_with_word(0xB8, 0x4C00); // mov ax, 4C00h
        self.emit(&[0xCD, 0x21]); // int 21h
    }

    fn link(mut self) -> Vec<u8> {
        for &(at, offset) in &self.data_references {
            let address = (LOAD_OFFSET + self.code.len() + offset) as u16;
            self.code[at..at + 2].copy_from_slice(&address.to_le_bytes());
        }
        [self.code, self.data].concat()
    }
}
