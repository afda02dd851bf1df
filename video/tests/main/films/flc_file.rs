//! A small FLC writer. The program's own tests use it too.

pub(crate) fn chunk(kind: u16, data: &[u8]) -> Vec<u8> {
    [&(data.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), data].concat()
}

/// Sets the palette from entry 0 on.
pub(crate) fn colours(palette: &[[u8; 3]]) -> Vec<u8> {
    chunk(4, &[&[1, 0, 0, palette.len() as u8], palette.as_flattened()].concat())
}

/// Sets every pixel.
pub(crate) fn pixels(indices: &[u8]) -> Vec<u8> {
    chunk(16, indices)
}

/// With a delay of 0, it lasts as long as the file's header says.
pub(crate) fn frame(delay_ms: u16, chunks: &[Vec<u8>]) -> Vec<u8> {
    let header = [chunks.len() as u16, delay_ms, 0, 0, 0].map(u16::to_le_bytes);
    chunk(0xF1FA, &[header.as_flattened(), &chunks.concat()].concat())
}

pub(crate) fn flc([width, height]: [u16; 2], speed_ms: u32, frames: &[Vec<u8>]) -> Vec<u8> {
    let facts = [frames.len() as u16, width, height, 8, 3].map(u16::to_le_bytes);
    let mut header = [facts.as_flattened(), &speed_ms.to_le_bytes()].concat();
    header.resize(128 - 6, 0);
    header[80 - 6] = 128;
    chunk(0xAF12, &[header, frames.concat()].concat())
}

/// The same, with its speed in seventieths of a second.
pub(crate) fn fli(size: [u16; 2], speed: u32, frames: &[Vec<u8>]) -> Vec<u8> {
    let mut file = flc(size, speed, frames);
    file[4] = 0x11;
    file
}
