//! TGA files with each of the format's choices.

use rheum_video::{Pixels, Rgb};

use super::{hex, indices, read, refusal};

const FROM_TOP: u8 = 0x20;

/// A file of 2x2 pixels. `map` is the first entry, the number of entries and their bits.
fn tga(kind: u8, map: [u8; 3], bits: u8, descriptor: u8, data: &[u8]) -> Vec<u8> {
    let [first, count, entry_bits] = map;
    let start = [2, u8::from(count > 0), kind, first, 0, count, 0, entry_bits];
    [&start[..], &[0, 0, 0, 0, 2, 0, 2, 0, bits, descriptor], b"id", data].concat()
}

#[test]
fn each_corner_can_come_first() {
    for (descriptor, expected) in
        [(0x00, [3, 4, 1, 2]), (0x10, [4, 3, 2, 1]), (0x20, [1, 2, 3, 4]), (0x30, [2, 1, 4, 3])]
    {
        let picture = read(&tga(3, [0; 3], 8, descriptor, &[1, 2, 3, 4]));
        assert_eq!(hex(&picture), expected.map(|grey| grey * 0x01_0101));
    }
}

#[test]
fn a_colour_map_keeps_its_order_its_start_and_its_alpha() {
    let data = [1, 2, 3, 0, 9, 9, 9, 255, 9, 9, 9, 255, 3, 2, 1, 3];
    let picture = read(&tga(1, [1, 3, 32], 8, FROM_TOP, &data));
    let palette = [0, 0x03_0201, 0x09_0909, 0x09_0909].map(Rgb::from_hex).into();
    assert_eq!(*picture.pixels(), Pixels::Indexed { indices: vec![3, 2, 1, 3], palette });
    assert_eq!(picture.alpha(), Some(&[255, 255, 0, 255][..]));
}

#[test]
fn a_run_may_cross_lines() {
    let picture = read(&tga(9, [0, 2, 24], 8, FROM_TOP, &[0, 0, 0, 9, 9, 9, 0x82, 1, 0x00, 0]));
    assert_eq!(indices(&picture), [1, 1, 1, 0]);
}

#[test]
fn the_top_bit_of_sixteen_is_alpha_only_if_the_header_says_so() {
    let data = [0x1f, 0x80, 0xe0, 0x03, 0x00, 0xfc, 0x00, 0x80];
    let [opaque, masked] = [0, 1].map(|bits| read(&tga(2, [0; 3], 16, FROM_TOP | bits, &data)));
    assert_eq!(hex(&opaque), [0x00_00ff, 0x00_ff00, 0xff_0000, 0]);
    assert_eq!((opaque.alpha(), masked.alpha()), (None, Some(&[255, 0, 255, 255][..])));
}

#[test]
fn a_short_or_huge_file_is_refused() {
    let mut file = tga(2, [0; 3], 24, 0, &[0; 11]);
    assert_eq!(refusal(&file), "the TGA file is cut short");
    file[12..16].fill(0xff);
    assert!(refusal(&file).starts_with("the picture is 65535x65535; the limit"));
}
