//! Conversion and decoding done the plainest way, a dot at a time. The tests hold the fast paths
//! equal to these, and the benchmarks race them.

use crate::card::{Signal, Wiring};
use crate::monitor::composite::{Decoder, REACH};
use crate::{Area, Backend, CardRevision, Converter, Frame, Layout, Rgb, Scene, Settings, Spread};

/// A pattern dither as tables, for art of 16 colours.
pub struct PlainConverter {
    layout: Layout,
    /// The pixel that each dot of a line shows, and the frame's line that each of the screen's does.
    columns: Vec<Option<usize>>,
    lines: Vec<Option<usize>>,
    /// Dot values by the screen's line, the entry, and x modulo 8.
    patterns: Vec<[[u8; 8]; 16]>,
}

impl PlainConverter {
    /// Reads the tables off the flat colours that a [`Converter`] for `frame` draws.
    /// `None` if its dither is no pattern, or its dots are not simple fields of bits.
    pub fn new(backend: &'static dyn Backend, frame: &Frame, settings: &Settings) -> Option<Self> {
        let layout = backend.mode().layout;
        if matches!(layout.packing, crate::Packing::Unchained | crate::Packing::Text) {
            return None;
        }
        let mut converter = Converter::new(backend, &Scene::of(frame), settings).ok()?;
        let (mut columns, mut lines) = (vec![None; layout.width], vec![None; layout.height]);
        for at in 0..Frame::WIDTH {
            let y = at % Frame::HEIGHT;
            let pixel = Area { columns: at..at + 1, lines: y..y + 1 };
            let Spread::Area(dots) = converter.spread(&pixel) else { return None };
            columns[dots.columns].fill(Some(at));
            lines[dots.lines].fill(Some(y));
        }
        let mut patterns = vec![[[0; 8]; 16]; layout.height];
        for entry in 0..16 {
            converter.draw(&Frame::from_fn(frame.palette().clone(), |_, _| entry as u8)).ok()?;
            let memory = converter.screen().dump();
            for (y, line) in patterns.iter_mut().enumerate() {
                // From past any margin.
                line[entry] = std::array::from_fn(|x| dot_at(&layout, &memory, 160 + x, y));
            }
        }
        Some(Self { layout, columns, lines, patterns })
    }

    /// Sets each dot of `frame` in a dump of the card's memory.
    pub fn draw(&self, frame: &Frame, memory: &mut [u8]) {
        let (planes, plane_bytes) = (self.layout.planes(), self.layout.plane_bytes());
        let bits = self.layout.bits_per_dot() / planes;
        for (y, line) in self.lines.iter().enumerate() {
            let line_start = self.layout.line_offset(y);
            for (x, column) in self.columns.iter().enumerate() {
                let entry = line.zip(*column).map(|(y, x)| frame.indices()[y * Frame::WIDTH + x]);
                let value = entry.map_or(0, |entry| self.patterns[y][usize::from(entry)][x % 8]);
                let (offset, shift, mask) = field(x, bits);
                for plane in 0..planes {
                    let byte = &mut memory[plane * plane_bytes + line_start + offset];
                    *byte = *byte & !(mask << shift) | (value >> plane & mask) << shift;
                }
            }
        }
    }
}

/// Where in a line dot `x` lies: its byte, its lowest bit, and a mask as wide as it is.
fn field(x: usize, bits: usize) -> (usize, usize, u8) {
    (x * bits / 8, 8 - bits - x * bits % 8, u8::MAX >> (8 - bits))
}

fn dot_at(layout: &Layout, memory: &[u8], x: usize, y: usize) -> u8 {
    let (offset, shift, mask) = field(x, layout.bits_per_dot() / layout.planes());
    let planes = memory.chunks(layout.plane_bytes()).enumerate();
    planes
        .map(|(plane, bytes)| (bytes[layout.line_offset(y) + offset] >> shift & mask) << plane)
        .sum()
}

/// What a composite monitor shows of a signal, if it is RGBI.
pub fn composite(signal: &Signal, card: CardRevision) -> Option<Vec<Rgb>> {
    let Wiring::Rgbi { clocks_per_dot, colour_burst } = signal.wiring else { return None };
    let (decoder, mut colours) = (Decoder::new(card, colour_burst), Vec::new());
    for line in signal.dots.chunks(signal.width) {
        let ticks = Decoder::ticks_of(line, clocks_per_dot, signal.border);
        let reaches = ticks.windows(REACH.0 + 1 + REACH.1).enumerate();
        colours.extend(reaches.map(|(x, dots)| decoder.decode_dot(dots, x % 4)));
    }
    Some(colours)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dither, Palette, Rgbi, backend};

    #[test]
    fn a_converter_writes_the_same_memory() {
        let mut random = fastrand::Rng::with_seed(1);
        let frame = Frame::from_fn(Palette::new(&Rgbi::palette()), |_, _| random.u8(..16));
        for name in ["hercules", "cga", "cga-mono", "tandy", "ega", "ega640", "vga16", "vga"] {
            for dither in [None, Some(Dither::Ordered)] {
                let (backend, settings) =
                    (backend(name).unwrap(), Settings { dither, ..Settings::default() });
                let Some(plain) = PlainConverter::new(backend, &frame, &settings) else {
                    assert!(dither.is_none(), "{name}");
                    continue;
                };
                let fast = Converter::showing(backend, &frame, &settings).unwrap().screen().dump();
                let mut memory = vec![0; fast.len()];
                plain.draw(&frame, &mut memory);
                assert!(memory == fast, "{name}, {dither:?}");
            }
        }
    }

    #[test]
    fn a_line_decodes_the_same_with_vectors_and_without() {
        let mut random = fastrand::Rng::with_seed(1);
        for trial in 0..64 {
            let card = [CardRevision::Old, CardRevision::New][trial % 2];
            let (width, clocks_per_dot, colour_burst) =
                (random.usize(1..400), 1 + trial % 3, trial % 4 < 2);
            let dots: Vec<u8> = (0..width).map(|_| random.u8(..16)).collect();
            let border = random.u8(..16);
            let ticks = Decoder::ticks_of(&dots, clocks_per_dot, border);
            let (decoder, mut chosen, mut portable) =
                (Decoder::new(card, colour_burst), vec![], vec![]);
            decoder.decode_line(&ticks, &mut chosen);
            decoder.decode_in_passes(&ticks, &mut portable);
            let wiring = Wiring::Rgbi { clocks_per_dot, colour_burst };
            let plain = composite(&Signal { width, dots, border, wiring }, card).unwrap();
            assert!(chosen == plain && portable == plain, "trial {trial}");
        }
    }
}
