//! The Motorola 6845, which walks the memory of the Hercules, CGA and Tandy cards.
//!
//! | Register | Meaning |
//! |---|---|
//! | 0 | characters in a whole line, less one |
//! | 1 | characters shown in a row; a character is two bytes |
//! | 6 | rows shown |
//! | 9 | lines in a row, less one; in graphics the line within its row picks the memory bank |
//! | 12, 13 | the first character's address, high and low |
//!
//! Source: 86Box's `vid_cga.c` and `vid_hercules.c`. The vertical total, the sync positions and
//! the cursor are stored but not acted on.

use super::text::{HALF_LINES, cell_colours};
use super::{BANK_BYTES, RegisterFile, Registers};

const CHARACTER_BYTES: usize = 2;

#[derive(Clone, Debug, Default)]
pub(super) struct Crtc6845(RegisterFile<16>);

impl Crtc6845 {
    /// The chip has one address line: an even port is the index, an odd one the data.
    pub(super) fn write(&mut self, port: u16, value: u8) {
        if port & 1 == 0 { self.0.select(value) } else { self.0.write(value) }
    }

    pub(super) fn registers(&self) -> Registers {
        Registers::new("6845", &self.0.values)
    }

    pub(super) fn total_characters(&self) -> usize {
        usize::from(self.0.values[0]) + 1
    }

    pub(super) fn line_bytes(&self) -> usize {
        usize::from(self.0.values[1]) * CHARACTER_BYTES
    }

    fn rows(&self) -> usize {
        usize::from(self.0.values[6] & 0x7F)
    }

    fn lines_per_row(&self) -> usize {
        usize::from(self.0.values[9] & 0x1F) + 1
    }

    fn start_offset(&self) -> usize {
        usize::from(u16::from_be_bytes([self.0.values[12], self.0.values[13]])) * CHARACTER_BYTES
    }

    pub(super) fn dots_per_line(&self, bits_per_dot: usize) -> usize {
        self.line_bytes() * 8 / bits_per_dot
    }

    /// The value of every dot shown from `memory`, which is a whole number of banks.
    pub(super) fn scan(&self, memory: &[u8], bits_per_dot: usize) -> Vec<u8> {
        let (banks, mask) = (memory.len() / BANK_BYTES, (1 << bits_per_dot) - 1);
        let mut dots = Vec::new();
        let dots_of: [[u8; 8]; 256] = std::array::from_fn(|byte| {
            let shift = |dot: usize| 8_usize.saturating_sub((dot + 1) * bits_per_dot);
            std::array::from_fn(|dot| byte as u8 >> shift(dot) & mask)
        });
        for row in 0..self.rows() {
            let start = self.start_offset() + row * self.line_bytes();
            for line in 0..self.lines_per_row() {
                let bank = &memory[line % banks * BANK_BYTES..];
                for offset in start..start + self.line_bytes() {
                    let byte = bank[offset % BANK_BYTES];
                    dots.extend(&dots_of[usize::from(byte)][..8 / bits_per_dot]);
                }
            }
        }
        dots
    }

    /// The colour of each half of every cell of text; `None` if some character is no block. Only
    /// the bits of `attribute_mask` count as colour. A row that ends within the upper half of its
    /// characters has lines that are all alike, and they count as one.
    pub(super) fn scan_text(&self, memory: &[u8], attribute_mask: u8) -> Option<Vec<u8>> {
        let lines = if self.lines_per_row() <= HALF_LINES { 1 } else { self.lines_per_row() };
        let mut dots = Vec::new();
        for row in 0..self.rows() {
            let start = self.start_offset() + row * self.line_bytes();
            for line in 0..lines {
                for offset in (start..start + self.line_bytes()).step_by(CHARACTER_BYTES) {
                    let at = offset % memory.len();
                    dots.extend(cell_colours([memory[at], memory[at + 1] & attribute_mask], line)?);
                }
            }
        }
        Some(dots)
    }
}
