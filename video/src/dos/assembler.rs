//! Machine code with labels, and the few sequences that every part of a program uses.

use crate::card::{Ega, Port, PortWrite};

/// The step from one segment to the next.
pub(super) const PARAGRAPH: usize = 16;
/// Reading this port makes an EGA's attribute port expect an index.
const INPUT_STATUS: Port = Port(0x3DA);

#[derive(Clone, Copy)]
pub(super) struct Label(usize);

impl Label {
    /// The picture's first byte, which starts a paragraph.
    pub(super) const PICTURE: Self = Self(0);
    /// The paragraph after the picture.
    pub(super) const END: Self = Self(1);
}

/// When a jump is taken, after an unsigned comparison. Each value is the opcode of the short jump.
#[derive(Clone, Copy)]
pub(super) enum When {
    Below = 0x72,
    NotBelow = 0x73,
    Equal = 0x74,
    NotEqual = 0x75,
}

#[derive(Clone, Copy)]
enum Place {
    Code(usize),
    Data(usize),
    Picture,
    End,
}

/// What is added to a word of code once a label's place is known.
#[derive(Clone, Copy)]
enum Reference {
    Offset,
    /// The distance from the word's end.
    Jump,
    /// The distance from CS.
    Paragraphs,
}

pub(crate) struct Assembler {
    code: Vec<u8>,
    data: Vec<u8>,
    picture: Vec<u8>,
    places: Vec<Place>,
    references: Vec<(usize, Label, Reference)>,
}

impl Assembler {
    pub(super) fn new() -> Self {
        let (code, data, picture, references) = Default::default();
        Self { code, data, picture, places: vec![Place::Picture, Place::End], references }
    }

    /// A label for the next instruction, until [`Assembler::place`] moves it on.
    pub(super) fn label(&mut self) -> Label {
        self.places.push(Place::Code(self.code.len()));
        Label(self.places.len() - 1)
    }

    pub(super) fn place(&mut self, label: Label) {
        self.places[label.0] = Place::Code(self.code.len());
    }

    pub(super) fn data(&mut self, bytes: &[u8]) -> Label {
        self.places.push(Place::Data(self.data.len()));
        self.data.extend(bytes);
        Label(self.places.len() - 1)
    }

    /// Returns the paragraph of the picture at which `bytes` start.
    pub(super) fn add_to_picture(&mut self, bytes: &[u8]) -> u16 {
        let paragraph = self.picture.len() / PARAGRAPH;
        self.picture.extend(bytes);
        self.picture.resize(self.picture.len().next_multiple_of(PARAGRAPH), 0);
        paragraph as u16
    }

    pub(super) fn has_picture(&self) -> bool {
        !self.picture.is_empty()
    }

    pub(super) fn emit(&mut self, bytes: &[u8]) {
        self.code.extend(bytes);
    }

    pub(super) fn emit_word(&mut self, opcode: &[u8], word: u16) {
        self.emit(opcode);
        self.emit(&word.to_le_bytes());
    }

    fn emit_reference(&mut self, opcode: &[u8], label: Label, plus: u16, reference: Reference) {
        self.references.push((self.code.len() + opcode.len(), label, reference));
        self.emit_word(opcode, plus);
    }

    /// An instruction that ends in the address `plus` bytes after `label`.
    pub(super) fn emit_address(&mut self, opcode: &[u8], label: Label, plus: u16) {
        self.emit_reference(opcode, label, plus, Reference::Offset);
    }

    /// Sets AX to the segment that is `plus` paragraphs after `label`.
    pub(super) fn segment_to_ax(&mut self, label: Label, plus: u16) {
        self.emit(&[0x8C, 0xC8]); // mov ax, cs
        self.emit_reference(&[0x05], label, plus, Reference::Paragraphs); // add ax, paragraphs
    }

    pub(super) fn jump(&mut self, to: Label) {
        self.emit_reference(&[0xE9], to, 0, Reference::Jump);
    }

    /// An 8088's conditional jumps reach only 127 bytes, so the opposite one skips a long jump.
    pub(super) fn jump_if(&mut self, when: When, to: Label) {
        self.emit(&[when as u8 ^ 1, 3]);
        self.jump(to);
    }

    pub(super) fn video_bios(&mut self, ax: u16) {
        self.emit_word(&[0xB8], ax); // mov ax, function
        self.emit(&[0xCD, 0x10]); // int 10h
    }

    pub(super) fn video_bios_with_bx(&mut self, ax: u16, bx: u16) {
        self.emit_word(&[0xBB], bx); // mov bx, argument
        self.video_bios(ax);
    }

    pub(super) fn write_ports(&mut self, writes: &[PortWrite]) {
        if writes.iter().any(|write| write.port == Ega::ATTRIBUTE) {
            self.emit_word(&[0xBA], INPUT_STATUS.0); // mov dx, port
            self.emit(&[0xEC]); // in al, dx
        }
        for run in writes.chunk_by(|one, next| one.port == next.port) {
            self.emit_word(&[0xBA], run[0].port.0); // mov dx, port
            if let [write] = run {
                self.emit(&[0xB0, write.value, 0xEE]); // mov al, value; out dx, al
            } else {
                let values = self.data(&run.iter().map(|write| write.value).collect::<Vec<_>>());
                self.emit_address(&[0xBE], values, 0); // mov si, values
                self.emit_word(&[0xB9], run.len() as u16); // mov cx, length
                self.emit(&[0xFC, 0xAC, 0xEE, 0xE2, 0xFC]); // cld; again: lodsb; out dx, al; loop again
            }
        }
    }

    pub(super) fn exit(&mut self, status: u8) {
        self.emit(&[0xB8, status, 0x4C, 0xCD, 0x21]); // mov ax, 4C00h + status; int 21h
    }

    /// Says what the picture needs, and ends the program with a status of 1.
    pub(super) fn refuse(&mut self, needed: &str) {
        let text = self.data(format!("This picture needs {needed}.\r\n$").as_bytes());
        self.emit_address(&[0xBA], text, 0); // mov dx, text
        self.emit(&[0xB4, 0x09, 0xCD, 0x21]); // mov ah, 9; int 21h
        self.exit(1);
    }

    pub(super) fn refuse_unless(&mut self, when: When, needed: &str) {
        let passed = self.label();
        self.jump_if(when, passed);
        self.refuse(needed);
        self.place(passed);
    }

    /// The program as it lies in memory from offset `origin` of CS, in whole paragraphs.
    pub(super) fn link(&self, origin: usize) -> Vec<u8> {
        let mut image = [&self.code[..], &self.data].concat();
        image.resize(image.len().next_multiple_of(PARAGRAPH), 0);
        for &(at, label, reference) in &self.references {
            let place = match self.places[label.0] {
                Place::Code(offset) => offset,
                Place::Data(offset) => self.code.len() + offset,
                Place::Picture => image.len(),
                Place::End => image.len() + self.picture.len(),
            };
            let value = match reference {
                Reference::Offset => origin + place,
                Reference::Jump => place.wrapping_sub(at + 2),
                Reference::Paragraphs => (origin + place) / PARAGRAPH,
            };
            let word = u16::from_le_bytes([image[at], image[at + 1]]).wrapping_add(value as u16);
            image[at..at + 2].copy_from_slice(&word.to_le_bytes());
        }
        image.extend(&self.picture);
        image
    }
}
