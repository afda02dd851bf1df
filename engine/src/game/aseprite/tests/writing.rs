//! Writes Aseprite files for the tests, from the numbers in the specification.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::game::aseprite::Rgba;

pub(super) const VISIBLE: u16 = 1;
pub(super) const BACKGROUND: u16 = 8;
pub(super) const REFERENCE: u16 = 64;
pub(super) const EMBEDDED: u32 = 2;
pub(super) const X_FLIP: u32 = 1 << 31;
pub(super) const Y_FLIP: u32 = 1 << 30;
pub(super) const DIAGONAL_FLIP: u32 = 1 << 29;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A file and a frame also begin with their size and their kind.
pub(super) fn chunk(kind: u16, data: &[u8]) -> Vec<u8> {
    [dwords(&[6 + data.len() as u32]), words(&[kind]), data.into()].concat()
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) size: [u16; 2],
    pub(super) bits: u16,
    pub(super) flags: u16,
    pub(super) transparent: u16,
}

pub(super) const RGBA: Header = Header { size: [1, 1], bits: 32, flags: 1, transparent: 0 };
pub(super) const COMPOSITED: Header = Header { flags: 3, ..RGBA };
pub(super) const INDEXED: Header = Header { bits: 8, ..RGBA };

impl Header {
    /// No frame has a duration of its own, and the header gives them all one tick.
    pub(super) fn file(self, frames: &[&[Vec<u8>]]) -> Vec<u8> {
        let Self { size: [width, height], bits, flags, transparent } = self;
        let mut data = words(&[
            frames.len() as u16,
            width,
            height,
            bits,
            flags,
            0,
            17,
            0,
            0,
            0,
            0,
            transparent,
        ]);
        data.resize(122, 0);
        for chunks in frames {
            let header = words(&[chunks.len() as u16, 0, 0, 0, 0]);
            data.extend(chunk(0xF1FA, &[header, chunks.concat()].concat()));
        }
        chunk(0xA5E0, &data)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub(super) flags: u16,
    pub(super) kind: u16,
    pub(super) level: u16,
    pub(super) blend_mode: u16,
    pub(super) opacity: u16,
}

pub(super) const LAYER: Layer =
    Layer { flags: VISIBLE, kind: 0, level: 0, blend_mode: 0, opacity: 255 };
pub(super) const GROUP: Layer = Layer { kind: 1, ..LAYER };
pub(super) const TILEMAP: Layer = Layer { kind: 2, ..LAYER };

impl Layer {
    pub(super) fn chunk(self) -> Vec<u8> {
        let fields =
            words(&[self.flags, self.kind, self.level, 0, 0, self.blend_mode, self.opacity, 0]);
        chunk(0x2004, &[fields, string("a"), dwords(&[0])].concat())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cel {
    pub(super) layer: u16,
    pub(super) position: [i16; 2],
    pub(super) opacity: u8,
    pub(super) z_index: i16,
}

pub(super) const CEL: Cel = Cel { layer: 0, position: [0, 0], opacity: 255, z_index: 0 };

impl Cel {
    fn chunk(self, kind: u16, parts: &[Vec<u8>]) -> Vec<u8> {
        let place = words(&[self.layer, self.position[0] as u16, self.position[1] as u16]);
        let rest = words(&[kind, self.z_index as u16]);
        chunk(0x2005, &[place, vec![self.opacity], rest, vec![0; 5], parts.concat()].concat())
    }

    pub(super) fn raw(self, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
        self.chunk(0, &[words(&size), pixels.into()])
    }

    pub(super) fn link(self, frame: u16) -> Vec<u8> {
        self.chunk(1, &[words(&[frame])])
    }

    pub(super) fn image(self, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
        self.chunk(2, &[words(&size), packed(pixels)])
    }

    /// A cel of one row.
    pub(super) fn tilemap(self, cells: &[u32]) -> Vec<u8> {
        let masks = dwords(&[DIAGONAL_FLIP - 1, X_FLIP, Y_FLIP, DIAGONAL_FLIP]);
        self.chunk(
            3,
            &[words(&[cells.len() as u16, 1, 32]), masks, vec![0; 10], packed(&dwords(cells))],
        )
    }
}

pub(super) fn palette(size: u32, first: u32, colours: &[Rgba]) -> Vec<u8> {
    let named = |colour: &Rgba| [words(&[1]), colour.into(), string("name")].concat();
    let mut data = dwords(&[size, first, first + colours.len() as u32 - 1, 0, 0]);
    data.extend(colours.iter().flat_map(named));
    chunk(0x2019, &data)
}

/// A tileset whose id is 0, and its first tile stands for none.
pub(super) fn tileset(flags: u32, count: u32, size: [u16; 2], pixels: &[Rgba]) -> Vec<u8> {
    let pixels = packed(pixels.as_flattened());
    let start = [dwords(&[0, flags | 4, count]), words(&size), vec![0; 16], string("t")].concat();
    chunk(0x2023, &[start, dwords(&[pixels.len() as u32]), pixels].concat())
}

#[derive(Clone, Copy)]
pub(super) struct Tag {
    pub(super) name: &'static str,
    pub(super) frames: [u16; 2],
    pub(super) direction: u8,
    pub(super) repeat: u16,
}

pub(super) const TAG: Tag = Tag { name: "Walk", frames: [0, 2], direction: 0, repeat: 0 };

impl Tag {
    pub(super) fn chunk(tags: &[Self]) -> Vec<u8> {
        let mut data = words(&[tags.len() as u16, 0, 0, 0, 0]);
        for &Self { name, frames, direction, repeat } in tags {
            let rest = words(&[repeat, 0, 0, 0, 0, 0]);
            data.extend([words(&frames), vec![direction], rest, string(name)].concat());
        }
        chunk(0x2018, &data)
    }
}
