use super::{hex, indices, read, refusal};

/// Where the header holds the version, the use of runs, the screen's size and the palette type.
const VERSION: usize = 1;
const RUNS: usize = 2;
const SCREEN: std::ops::Range<usize> = 12..16;
const PALETTE_TYPE: usize = 68;

fn pcx(size: [u16; 2], [bits, planes, stride]: [u8; 3], palette: &[u8], data: &[u8]) -> Vec<u8> {
    let window = [7, 9, size[0] + 6, size[1] + 8, 72, 72].map(u16::to_le_bytes).concat();
    let mut header = [&[10, 5, 1, bits], &window[..], palette].concat();
    header.resize(65, 0);
    header.extend([planes, stride]);
    header.resize(128, 0);
    [&header, data].concat()
}

#[test]
fn lines_may_be_padded_odd_uncompressed_or_crossed_by_runs() {
    let plain = read(&pcx([3, 2], [8, 1, 3], &[], &[1, 2, 2, 2, 2, 0xc1, 0xee]));
    assert_eq!(indices(&plain), [1, 2, 2, 2, 2, 0xee]);
    assert_eq!(read(&pcx([3, 2], [8, 1, 6], &[], &[1, 0xc0, 9, 0xc7, 2, 0xff, 0xee])), plain);
    let mut raw = pcx([3, 2], [8, 1, 3], &[], indices(&plain));
    raw[RUNS] = 0;
    assert_eq!(read(&raw), plain);
}

#[test]
fn the_long_palette_is_found_amid_padding_and_none_means_grey() {
    let palette = [&[12, 0, 0, 0, 1, 2, 3][..], &[0; 762]].concat();
    for (before, after) in [(0, 0), (0, 50), (50, 0)] {
        let data = [&[1], &vec![0; before][..], &palette, &vec![0x1a; after]].concat();
        let picture = rheum_video::Picture::decode(&pcx([1, 1], [8, 1, 1], &[], &data)).unwrap();
        assert_eq!(hex(&picture), [0x01_0203]);
    }
    let file = pcx([1, 1], [8, 1, 1], &[], &[&[1], &palette[..]].concat());
    assert_eq!(hex(&read(&file)), [0x01_0203]);
    assert_eq!(hex(&read(&pcx([1, 1], [8, 1, 1], &[], &[0x40]))), [0x40_4040]);
}

#[test]
fn planes_add_bits_or_channels() {
    let palette: Vec<u8> = (0..48).collect();
    for (planes, expected) in [(2, [1, 2]), (3, [5, 6]), (4, [5, 14])] {
        let data = &[0x80, 0x40, 0xc1, 0xc0, 0x40][..[2, 4, 5][usize::from(planes) - 2]];
        assert_eq!(indices(&read(&pcx([2, 1], [1, planes, 1], &palette, data))), expected);
    }
    assert_eq!(hex(&read(&pcx([2, 1], [4, 1, 1], &palette, &[0x1f]))), [0x03_0405, 0x2d_2e2f]);
    let picture = read(&pcx([1, 1], [8, 4, 2], &[], &[1, 0, 2, 0, 3, 0, 4, 0]));
    assert_eq!((hex(&picture), picture.alpha_at(0, 0)), (vec![0x01_0203], 4));
}

#[test]
fn without_a_palette_the_cards_own_colours_apply() {
    let mut file = pcx([2, 1], [4, 1, 1], &[1, 2, 3], &[0x69]);
    file[VERSION] = 3;
    assert_eq!(hex(&read(&file)), [0xaa_5500, 0x55_55ff]);
    assert_eq!(hex(&read(&pcx([2, 1], [2, 1, 1], &[], &[0x60]))), [0x55_ffff, 0xff_55ff]);
    assert_eq!(hex(&read(&pcx([2, 1], [1, 1, 1], &[], &[0x40]))), [0, 0xff_ffff]);
}

#[test]
fn four_colours_may_be_cga_settings_old_or_new_or_plain_colours() {
    for (palette_type, palette, expected) in [
        (0, &[0x10, 0, 0, 0x20][..], [0xaa, 0x55_ff55, 0xff_5555, 0xff_ff55]),
        (0, &[0, 0, 0, 0x40], [0, 0x00_aaaa, 0xaa_00aa, 0xaa_aaaa]),
        (0, &[0, 0, 0, 0x80], [0, 0x00_aaaa, 0xaa_0000, 0xaa_aaaa]),
        (1, &[0x30, 0, 0, 0xf0], [0x00_aaaa, 0x00_aaaa, 0xaa_00aa, 0xaa_aaaa]),
        (1, &[0, 0, 0, 0, 0xff, 0], [0, 0x55_ff55, 0xff_5555, 0xff_ff55]),
        (1, &[0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4], [1, 2, 3, 4]),
    ] {
        let mut file = pcx([4, 1], [2, 1, 1], palette, &[0b0001_1011]);
        file[PALETTE_TYPE] = palette_type;
        assert_eq!(hex(&read(&file)), expected);
    }
}

#[test]
fn two_colours_from_a_cga_screen_are_black_and_its_foreground() {
    let mut file = pcx([2, 1], [1, 1, 1], &[0xe0], &[0x40]);
    assert_eq!(hex(&read(&file)), [0xe0_0000, 0]);
    file[SCREEN].copy_from_slice(&[640, 200].map(u16::to_le_bytes).concat());
    assert_eq!(hex(&read(&file)), [0, 0xff_ff55]);
}

#[test]
fn faults_are_named() {
    assert_eq!(refusal(&pcx([2, 1], [8, 1, 2], &[], &[1])), "the PCX file is cut short");
    assert_eq!(refusal(&pcx([1, 1], [8, 1, 1], &[], &[1, 12, 0])), "the PCX file is cut short");
    assert!(refusal(&pcx([9, 1], [1, 1, 1], &[], &[0; 9])).contains("cannot hold 9 pixels"));
    assert!(refusal(&pcx([1, 1], [4, 4, 1], &[], &[0; 9])).contains("4 planes of 4 bits"));
    assert!(refusal(&pcx([1, 20000], [8, 1, 1], &[], &[])).contains("1x20000; the limit"));
}
