//! What LucasArts' interpreters did on cards with fewer colours than the art.
//!
//! The tables are those that ScummVM 2.7.0 reconstructs in `gfx.cpp`, `palette.cpp` and
//! `charset.cpp`. The CGA and Hercules tables go by EGA colour number; other art is first taken to
//! its nearest EGA colours.

use std::array::from_fn;
use std::sync::LazyLock;

use super::grid::Grid;
use super::tiles::{Tile, TileRule, Tiles};
use crate::light::Oklab;
use crate::{Frame, Marking, Painter, Rgb, Rgbi, Size};

/// One line of a CGA table. The two digits are the dot values for even x and odd x.
type CgaLine = [u8; 16];

#[rustfmt::skip]
const CGA_V3: [CgaLine; 2] = [
    [0x00, 0x10, 0x01, 0x11, 0x20, 0x22, 0x02, 0x03, 0x30, 0x13, 0x31, 0x11, 0x33, 0x23, 0x11, 0x33],
    [0x00, 0x01, 0x10, 0x11, 0x02, 0x22, 0x20, 0x30, 0x03, 0x31, 0x11, 0x11, 0x33, 0x32, 0x11, 0x33],
];

#[rustfmt::skip]
const CGA_V4: [CgaLine; 4] = [
    [0x00, 0x10, 0x01, 0x11, 0x02, 0x22, 0x02, 0x03, 0x00, 0x11, 0x11, 0x13, 0x33, 0x32, 0x11, 0x33],
    [0x00, 0x01, 0x10, 0x11, 0x20, 0x22, 0x20, 0x30, 0x00, 0x13, 0x11, 0x31, 0x33, 0x23, 0x11, 0x33],
    [0x00, 0x10, 0x01, 0x11, 0x02, 0x22, 0x02, 0x03, 0x00, 0x11, 0x11, 0x13, 0x33, 0x32, 0x11, 0x33],
    [0x00, 0x01, 0x10, 0x11, 0x20, 0x22, 0x20, 0x30, 0x00, 0x31, 0x11, 0x31, 0x33, 0x23, 0x11, 0x33],
];

/// Eight dots for each colour, on the first and second showing of a line.
#[rustfmt::skip]
const HERCULES_V4: [[u8; 16]; 2] = [
    [0x00, 0x08, 0xAA, 0xBB, 0x55, 0x66, 0x99, 0x7F, 0x11, 0x55, 0x77, 0xEE, 0xAA, 0xEE, 0xFF, 0xFF],
    [0x00, 0x80, 0xAA, 0xDD, 0x00, 0x99, 0x66, 0xF7, 0x44, 0xAA, 0xDD, 0x77, 0xFF, 0xBB, 0xBB, 0xFF],
];

/// Text is first given a colour that the table shows solid, or at least legibly.
const CGA_TEXT_COLOURS: [usize; 16] = [0, 3, 3, 3, 5, 5, 5, 15, 15, 3, 3, 3, 5, 5, 15, 15];
/// The games left dark grey as it was, a quarter lit. That cannot be read, so here it is half.
const HERCULES_TEXT_COLOURS: [usize; 16] =
    [0, 15, 2, 15, 15, 5, 15, 15, 2, 15, 15, 15, 15, 15, 15, 15];

pub(crate) fn cga_v3() -> Box<dyn Painter> {
    Box::new(Tiles::new(Grid::stretched(Frame::SIZE, Frame::SIZE), CgaTable(&CGA_V3)))
}

pub(crate) fn cga_v4() -> Box<dyn Painter> {
    Box::new(Tiles::new(Grid::stretched(Frame::SIZE, Frame::SIZE), CgaTable(&CGA_V4)))
}

/// Pixels are two dots wide, which leaves 40 dark on each side, and four lines become seven.
/// That makes 350 lines, of which the card shows the first 348.
pub(crate) fn hercules_v4() -> Box<dyn Painter> {
    const MARGIN: usize = 40;
    let columns = (0..2 * Frame::WIDTH).map(|dot| dot / 2).collect();
    let lines = (0..348).map(|line| line / 7 * 4 + line % 7 / 2).collect();
    Box::new(Tiles::new(Grid::new(MARGIN, columns, lines), HerculesTable))
}

pub(crate) fn ega640() -> Box<dyn Painter> {
    Box::new(Tiles::new(Grid::stretched(Frame::SIZE, Size::new(640, 200)), EgaPairs))
}

fn ega_number(colour: Rgb, marking: Marking, text_colours: &[usize; 16]) -> usize {
    static EGA: LazyLock<[Oklab; 16]> = LazyLock::new(|| Rgbi::palette().map(Oklab::from));
    let number = Oklab::from(colour).nearest_in(&*EGA);
    if marking == Marking::Solid { text_colours[number] } else { number }
}

struct CgaTable(&'static [CgaLine]);

impl TileRule for CgaTable {
    fn tile(&self, colour: Rgb, marking: Marking) -> Tile {
        let number = ega_number(colour, marking, &CGA_TEXT_COLOURS);
        from_fn(|y| alternating(self.0[y % self.0.len()][number]))
    }
}

struct HerculesTable;

impl TileRule for HerculesTable {
    fn tile(&self, colour: Rgb, marking: Marking) -> Tile {
        let number = ega_number(colour, marking, &HERCULES_TEXT_COLOURS);
        from_fn(|y| from_fn(|x| HERCULES_V4[y % 2][number] >> (7 - x) & 1))
    }

    fn tile_line(&self, screen_line: usize) -> usize {
        screen_line % 7
    }
}

/// Each of 256 colours becomes a chequerboard of the two EGA colours whose mean is nearest.
struct EgaPairs;

impl EgaPairs {
    /// The search takes the EGA's levels to be 00, 57, AB and FF.
    fn levels(number: u8) -> [i32; 3] {
        Rgbi::from_bits(number)
            .rgb()
            .0
            .map(|level| [0x00, 0x57, 0xAB, 0xFF][usize::from(level >> 6)])
    }

    /// The first byte whose two digits come nearest to `colour`, by plain RGB distance.
    fn nearest(colour: Rgb, pairs: impl Iterator<Item = u8>) -> u8 {
        let distance = |pair: &u8| -> i32 {
            let (high, low) = (Self::levels(pair >> 4), Self::levels(pair & 15));
            (0..3).map(|at| (high[at].midpoint(low[at]) - i32::from(colour.0[at])).pow(2)).sum()
        };
        pairs.min_by_key(distance).unwrap_or(0)
    }
}

impl TileRule for EgaPairs {
    fn tile(&self, colour: Rgb, marking: Marking) -> Tile {
        let pair = match marking {
            Marking::Art => Self::nearest(colour, 0..=u8::MAX),
            Marking::Solid => Self::nearest(colour, (0..16).map(|number| number * 0x11)),
        };
        from_fn(|y| alternating(if y % 2 == 0 { pair } else { pair.rotate_left(4) }))
    }

    /// The games turned cycling off in this mode.
    fn follows_cycles(&self) -> bool {
        false
    }
}

/// A line of a tile that has the high digit of `pair` at even x and the low one at odd x.
fn alternating(pair: u8) -> [u8; 8] {
    from_fn(|x| if x % 2 == 0 { pair >> 4 } else { pair & 15 })
}
