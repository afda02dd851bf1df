//! The CGA's text, as far as pictures are made of it: the blank and block characters.
//!
//! A cell is a character and then its attribute, whose high nibble is the background and whose low
//! nibble is the foreground. The other characters are in IBM's ROM, which is not ours to copy.

/// The character whose right half is lit, so that its attribute reads as two dots from the left.
pub(crate) const RIGHT_HALF: u8 = 0xDE;
/// The lines of a character's upper half, and of its lower.
pub(super) const HALF_LINES: usize = 4;

/// The colours of a cell's left and right halves on one of its lines; `None` if they depend on a
/// character that is no block.
pub(crate) fn cell_colours([character, attribute]: [u8; 2], line: usize) -> Option<[u8; 2]> {
    let (background, foreground) = (attribute >> 4, attribute & 15);
    let is_upper = line % (2 * HALF_LINES) < HALF_LINES;
    let lit = match character {
        0x00 | b' ' | 0xFF => [false; 2],
        0xDB => [true; 2],
        0xDC => [!is_upper; 2],
        0xDD => [true, false],
        RIGHT_HALF => [false, true],
        0xDF => [is_upper; 2],
        _ if background == foreground => [false; 2],
        _ => return None,
    };
    Some(lit.map(|is_lit| if is_lit { foreground } else { background }))
}
