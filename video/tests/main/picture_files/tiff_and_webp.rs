//! TIFF and WebP, whose decoding is the crates' work. These test what we add to it.

use rheum_video::{Picture, Pixels, Rgb};

use super::{hex, read, refusal};
use crate::support;

/// A TIFF file of one strip, with more fields or other values for its own. All are of 16 bits.
fn tiff(fields: &[(u16, &[u16])], strip: &[u8]) -> Vec<u8> {
    let length = [strip.len() as u16];
    let usual: [(u16, &[u16]); 4] = [(256, &[2]), (257, &[1]), (273, &[8]), (279, &length)];
    let fields: std::collections::BTreeMap<_, _> = usual.iter().chain(fields).copied().collect();
    let (mut values, mut directory) = (strip.to_vec(), vec![fields.len() as u16]);
    for (tag, words) in fields {
        let value = if let [word] = *words { word } else { 8 + values.len() as u16 };
        values.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        directory.extend([tag, 3, words.len() as u16, 0, value, 0]);
    }
    let directory: Vec<u8> = directory.iter().flat_map(|word| word.to_le_bytes()).collect();
    [b"II*\0", &(8 + values.len() as u32).to_le_bytes()[..], &values, &directory, &[0; 4]].concat()
}

#[test]
fn a_tiff_keeps_its_indices_and_its_palette_of_sixteen_or_eight_bits() {
    for scale in [257, 1] {
        let map = [9, 9, 1, 0, 9, 9, 2, 0, 9, 9, 3, 0].map(|level| level * scale);
        let picture = read(&tiff(&[(258, &[2]), (262, &[3]), (320, &map)], &[0b10_01_00_00]));
        let palette = [0x09_0909, 0x09_0909, 0x01_0203, 0].map(Rgb::from_hex).into();
        assert_eq!(*picture.pixels(), Pixels::Indexed { indices: vec![2, 1], palette });
    }
}

#[test]
fn a_tiff_is_turned_upright_and_may_have_white_for_zero() {
    let picture = read(&tiff(&[(262, &[0]), (274, &[8])], &[0b0100_0000]));
    assert_eq!((picture.width(), hex(&picture)), (1, vec![0, 0xff_ffff]));
}

#[test]
fn premultiplied_colours_are_divided_by_their_alpha() {
    let fields: [(u16, &[u16]); 4] = [(258, &[8; 4]), (262, &[2]), (277, &[4]), (338, &[1])];
    let picture = read(&tiff(&fields, &[51, 17, 0, 51, 0, 0, 0, 0]));
    assert_eq!((hex(&picture), picture.alpha()), (vec![0xff_5500, 0], Some(&[51, 0][..])));
}

#[test]
fn what_cannot_be_read_is_named() {
    for (field, cause) in [
        ((256, &[20_000][..]), "the picture is 20000x1; the limit"),
        ((259, &[3]), "TIFF files with compression of type 3"),
        ((266, &[2]), "TIFF files with the lowest bit first"),
        ((273, &[999]), "the TIFF file is cut short"),
    ] {
        let message = refusal(&tiff(&[(262, &[1]), field], &[0]));
        assert!(message.starts_with(cause), "{message}");
    }
    let mut file = tiff(&[(262, &[1])], &[0]);
    let last_field = file.len() - 16;
    file[last_field + 2..][..6].copy_from_slice(&[2, 0, 0, 0, 0, 0x40]);
    assert!(refusal(&file).ends_with("a text in its directory is far too long"));
}

#[test]
fn a_webp_announces_its_size_in_its_first_bytes() {
    for name in ["lossy", "lossless", "clear"] {
        let file = support::read(&format!("testdata/seeds/{name}.webp"));
        let picture = read(&file);
        assert_eq!((picture.width(), picture.height()), (13, 9), "{name}");
        assert_eq!(Picture::pixels_announced(&file[..30]), Some(13 * 9), "{name}");
        assert_eq!(picture.alpha().is_some(), name == "clear");
    }
    let huge = b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0\0\0\0\0\xff\x3f\0\xff\x3f\0";
    assert!(refusal(huge).starts_with("the picture is 16384x16384; the limit"));
}
