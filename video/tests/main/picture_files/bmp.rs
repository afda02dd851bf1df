use super::{hex, indices, read, refusal};

/// Red, green and blue.
const PALETTE: &[u8] = b"\0\0\xff\0\0\xff\0\0\xff\0\0\0";

/// `table` follows the first 40 bytes of the header, so it may be the rest of a longer one.
fn bmp(
    header: usize,
    size: [i32; 2],
    bits: i32,
    method: i32,
    table: &[u8],
    data: &[u8],
) -> Vec<u8> {
    let fields = [header as i32, size[0], size[1], bits << 16 | 1, method, 0, 0, 0, 0, 0];
    wrap(&[&fields.map(i32::to_le_bytes).concat()[..header.min(40)], table].concat(), data)
}

fn wrap(header: &[u8], data: &[u8]) -> Vec<u8> {
    let start = 14 + header.len() as u32;
    [b"BM", &[0; 8][..], &start.to_le_bytes(), header, data].concat()
}

#[test]
fn rows_run_up_unless_the_height_is_negative_and_the_last_needs_no_padding() {
    let data = [0x01, 0x20, 0, 0, 0x21, 0x00];
    assert_eq!(indices(&read(&bmp(40, [3, 2], 4, 0, PALETTE, &data))), [2, 1, 0, 0, 1, 2]);
    assert_eq!(indices(&read(&bmp(40, [3, -2], 4, 0, PALETTE, &data))), [0, 1, 2, 2, 1, 0]);
}

#[test]
fn every_length_of_header_reads_alike() {
    let core = wrap(b"\x0c\0\0\0\x02\0\x01\0\x01\0\x01\0\0\0\xff\0\xff\0", &[0x80, 0, 0, 0]);
    assert_eq!(hex(&read(&core)), [0x00_ff00, 0xff_0000]);
    for header in [16_usize, 40, 52, 56, 64, 108, 124] {
        let table = [&vec![0; header.saturating_sub(40)], PALETTE].concat();
        assert_eq!(read(&bmp(header, [2, 1], 1, 0, &table, &[0x80, 0, 0, 0])), read(&core));
    }
}

#[test]
fn a_short_palette_ends_in_black_and_none_means_grey() {
    let data = [0b0010_1100, 0, 0, 0];
    assert_eq!(hex(&read(&bmp(40, [3, 1], 2, 0, PALETTE, &data))), [0xff_0000, 0xff, 0]);
    assert_eq!(hex(&read(&bmp(40, [3, 1], 2, 0, &[], &data))), [0, 0xaa_aaaa, 0xff_ffff]);
}

#[test]
fn runs_may_jump_stop_early_and_cover_the_padding() {
    let runs = [4, 1, 0, 0, 0, 2, 1, 1, 1, 2, 0, 0, 0, 3, 2, 1, 2, 0, 0, 1];
    let picture = read(&bmp(40, [3, 5], 8, 1, PALETTE, &runs));
    assert_eq!(indices(&picture), [0, 0, 0, 2, 1, 2, 0, 2, 0, 0, 0, 0, 1, 1, 1]);
    let nibbles = [3, 0x12, 0, 5, 0x01, 0x20, 0x10, 0];
    assert_eq!(indices(&read(&bmp(40, [8, 1], 4, 2, PALETTE, &nibbles))), [1, 2, 1, 0, 1, 2, 0, 1]);
}

#[test]
fn bit_fields_reach_full_scale_and_may_hold_alpha() {
    assert_eq!(hex(&read(&bmp(40, [2, 1], 16, 0, &[], &[0, 0x7c, 0x10, 0x80]))), [0xff_0000, 0x84]);
    let masks = [0xf_u32, 0xf0, 0xf00, 0xf000].map(u32::to_le_bytes).concat();
    for (header, method) in [(56, 3), (40, 6)] {
        let picture = read(&bmp(header, [1, 1], 16, method, &masks, &[0x21, 0x83]));
        assert_eq!((hex(&picture), picture.alpha_at(0, 0)), (vec![0x11_2233], 0x88));
    }
}

#[test]
fn a_fourth_byte_is_alpha_unless_it_is_always_zero() {
    let unused = read(&bmp(40, [2, 1], 32, 0, &[], &[3, 2, 1, 0, 6, 5, 4, 0]));
    assert_eq!((hex(&unused), unused.alpha()), (vec![0x01_0203, 0x04_0506], None));
    let used = read(&bmp(40, [2, 1], 32, 0, &[], &[3, 2, 1, 0, 6, 5, 4, 9]));
    assert_eq!(used.alpha().unwrap(), [0, 9]);
}

#[test]
fn faults_are_named() {
    assert_eq!(refusal(&bmp(40, [2, 2], 24, 0, &[], &[0; 13])), "the BMP file is cut short");
    assert!(
        refusal(&bmp(40, [9, i32::MIN], 8, 1, &[], &[0, 1])).contains("9x2147483648; the limit")
    );
    assert!(refusal(&bmp(40, [2, 2], 8, 1, &[], &[9, 1, 9, 1])).contains("run lies outside"));
    assert!(refusal(&bmp(40, [2, 2], 0, 5, &[], &[])).contains("a JPEG or PNG inside"));
}
