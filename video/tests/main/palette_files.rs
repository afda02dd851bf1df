//! Reading and writing palette files.

use rheum_video::{Bsave, PaletteFile, PaletteFormat, Picture, Rgb};
use strum::VariantArray;

use crate::picture_files::corpus::{has_digest, rows_of};
use crate::support::read;

fn hex(file: &[u8]) -> Vec<u32> {
    let palette = PaletteFile::decode(file).unwrap();
    palette.colours().iter().map(|&Rgb([r, g, b])| u32::from_be_bytes([0, r, g, b])).collect()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    PaletteFile::decode(file.as_ref()).unwrap_err().to_string()
}

#[test]
fn every_format_reads_back_at_every_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 1..=256 {
        // The levels are the DAC's, which every format can hold, and the first is too bright for it.
        let mut level = || [0, 0x55, 0xaa, 0xff, 0x41, 0x0c][random.usize(..6)];
        let others = std::iter::repeat_with(|| Rgb([level(), level(), level()]));
        let colours = [Rgb::WHITE].into_iter().chain(others).take(count).collect();
        let palette = PaletteFile::new(colours).unwrap();
        for &format in PaletteFormat::VARIANTS {
            let read = PaletteFile::decode(&palette.encode(format));
            assert_eq!(read.as_ref(), Ok(&palette), "{format:?}");
        }
    }
}

#[test]
fn text_is_read_however_it_was_saved() {
    for text in [
        "GIMP Palette\nName: Caf\u{e9}\nColumns: 2\n# A remark\n  1\t2 3 Nuit \u{e9}toil\u{e9}e\n255 0 16",
        "JASC-PAL\n0100\n2\n1 2 3\n255 0 16 255\n\n\x1a",
        "#010203\nFf0010 ; red\n",
        ";paint.net\nFF010203\n80ff0010\n",
    ] {
        let wide = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(bytes)
                .collect()
        };
        for file in [
            text.into(),
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r").into(),
            text.chars().map(|latin| latin as u8).collect(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert_eq!(hex(&file), [0x01_0203, 0xff_0010], "{}", file.escape_ascii());
        }
    }
}

#[test]
fn a_raw_palette_has_six_bits_if_it_can_unless_told_otherwise() {
    assert_eq!(hex(&[63, 21, 0]), [0xff_5500]);
    assert_eq!(hex(&[64, 21, 0]), [0x40_1500]);
    assert_eq!(PaletteFile::decode_8_bit(&[63, 21, 0]).unwrap().colours(), [Rgb([63, 21, 0])]);
}

#[test]
fn a_raw_palette_may_begin_as_another_format_does() {
    for start in [&[10, 5, 1, 8][..], &[0xff, 0xfe, 0x41, 0], &[0xff, 0xd8, 0xff], b";\n000000"] {
        let mut file = start.to_vec();
        file.resize(768, 1);
        assert_eq!(hex(&file).len(), 256, "{start:?}");
    }
    // These six lines are as long as a raw palette of 16 colours.
    assert_eq!(hex("123456\r\n".repeat(6).as_bytes()), [0x12_3456; 6]);
}

#[test]
fn basics_arrays_are_palettes() {
    for array in [[63, 21, 0].repeat(256), [63, 21, 0, 0].repeat(256)] {
        assert_eq!(hex(&Bsave::new(0x5000, &array).unwrap().encode()), [0xff_5500; 256]);
    }
}

#[test]
fn a_picture_gives_its_palette_or_its_visible_colours_as_they_appear() {
    let indexed = Picture::indexed(1, 1, vec![1], [7, 5, 7].map(Rgb::from_hex).into()).unwrap();
    assert_eq!(hex(&indexed.to_png()), [7, 5, 7]);
    let deep = Picture::true_colour(4, 1, [9, 7, 5, 7].map(Rgb::from_hex).into()).unwrap();
    let palette = PaletteFile::of_picture(&deep.with_alpha(vec![0, 255, 9, 9]).unwrap());
    assert_eq!(palette.unwrap().colours(), [7, 5].map(Rgb::from_hex));
}

#[test]
fn a_bad_palette_is_refused_with_the_cause() {
    let photo = Picture::true_colour(257, 1, (0..257).map(Rgb::from_hex).collect()).unwrap();
    for (message, cause) in [
        (refusal("GIMP Palette\n\n1 2 256\n"), "line 3 should be red, green and blue"),
        (refusal("GIMP Palette\n# None\n"), "has no colours"),
        (refusal("JASC-PAL\n0100\nmany\n"), "line 3 should be the number of colours"),
        (refusal("JASC-PAL\n0100\n2\n1 2 3\n"), "announces 2 colours, but holds 1"),
        (refusal("000000\n12345\n"), "line 2 should be a colour"),
        (refusal("000000\n".repeat(257)), "more than 256 colours"),
        (refusal(photo.to_png()), "more than 256 colours"),
        (refusal(&photo.to_png()[..60]), "the PNG file is cut short"),
        (refusal(b"RIFF\0\0\0\0PAL data\0\0\0\0\0\x03\x02\0abcd"), "announces 2 colours"),
        (refusal("A shopping list\nof 24 b\n"), "not a GIMP, JASC"),
        (refusal([1; 1000]), "not a GIMP, JASC"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs the shared corpus"]
fn every_real_palette_reads_as_listed() {
    let table = String::from_utf8(read("../shared/corpus/palettes/expected.tsv")).unwrap();
    assert!(rows_of(&table).count() >= 8);
    for row in rows_of(&table) {
        let file = read(&format!("../shared/corpus/palettes/{}", row["file"]));
        let palette = PaletteFile::decode(&file).unwrap();
        let levels: Vec<u8> = palette.colours().iter().flat_map(|colour| colour.0).collect();
        assert_eq!(palette.colours().len().to_string(), row["colours"], "{}", row["file"]);
        assert!(has_digest(&levels, row["rgb_sha256"]), "{}", row["file"]);
    }
}
