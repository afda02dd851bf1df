//! Writing PC Paintbrush files, in the three depths that every reader knows: one plane of one
//! bit, four planes of one bit, and one plane of eight.

use crate::{Picture, Rgb};

const HEADER_BYTES: usize = 128;
/// The maker's mark, version 3.0, and run-length coding.
const START: [u8; 3] = [10, 5, 1];
const COLOUR_PALETTE: usize = 1;
const PALETTE_MARK: u8 = 12;
const RUN: u8 = 0xc0;
const LONGEST_RUN: usize = 63;

pub(super) fn encode(picture: &Picture) -> Vec<u8> {
    let (width, height) = (picture.width(), picture.height());
    let (mut palette, indices) = picture.to_indices();
    // Many readers show a file of one bit in black and white, whatever its header says.
    let is_one_bit = matches!(palette[..], [Rgb::BLACK, lit] if lit.is_grey());
    let (bits, planes) = match palette.len() {
        _ if is_one_bit => (1, 1),
        ..=16 => (1, 4),
        _ => (8, 1),
    };
    // The format asks for an even length.
    let line_bytes = (width * bits).div_ceil(8).next_multiple_of(2);
    palette.resize(256, Rgb::BLACK);
    let levels: Vec<u8> = palette.iter().flat_map(|colour| colour.0).collect();

    let word = |value: usize| (value as u16).to_le_bytes();
    // Programs of the time put the screen's size in the fields for the resolution.
    let window_and_screen = [0, 0, width - 1, height - 1, width, height].map(word);
    let mut file = [
        &START[..],
        &[bits as u8],
        window_and_screen.as_flattened(),
        &levels[..3 * 16],
        &[0, planes],
        [line_bytes, COLOUR_PALETTE].map(word).as_flattened(),
    ]
    .concat();
    file.resize(HEADER_BYTES, 0);
    for row in indices.chunks(width) {
        for plane in 0..planes {
            let mut line = if bits == 8 { row.to_vec() } else { bit_plane(row, plane) };
            line.resize(line_bytes, 0);
            push_runs(&line, &mut file);
        }
    }
    if bits == 8 {
        file.push(PALETTE_MARK);
        file.extend(levels);
    }
    file
}

fn bit_plane(row: &[u8], plane: u8) -> Vec<u8> {
    let bit = |(place, index): (usize, &u8)| (index >> plane & 1) << (7 - place);
    row.chunks(8).map(|indices| indices.iter().enumerate().map(bit).sum()).collect()
}

/// No run goes past the end of `line`, which some readers could not follow.
fn push_runs(line: &[u8], file: &mut Vec<u8>) {
    for run in line.chunk_by(u8::eq).flat_map(|same| same.chunks(LONGEST_RUN)) {
        if run.len() > 1 || run[0] >= RUN {
            file.push(RUN | run.len() as u8);
        }
        file.push(run[0]);
    }
}
