//! Exactness against what other emulators give.

use rheum_video::card::Cga;
use rheum_video::{Frame, Palette, Picture, Rgb, Screen, Settings, backend};
use sha2::{Digest, Sha256};

use crate::support::{convert, read, test_frame};

fn table<const COLUMNS: usize>(name: &str) -> Vec<[String; COLUMNS]> {
    let text = String::from_utf8(read(&format!("testdata/video/{name}"))).unwrap();
    let cells =
        |line: &str| line.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap();
    text.lines().skip(1).map(cells).collect()
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
}

fn picture_digest(picture: &Picture) -> String {
    digest(&picture.colours().flat_map(|colour| colour.0).collect::<Vec<_>>())
}

#[test]
fn the_period_tables_give_the_dumps_of_scummvm() {
    let cases = table("lucasarts.tsv");
    assert_eq!(cases.len(), 6);
    for [picture, mode, dither, reference, expected] in cases {
        let converter = convert(&mode, &test_frame(&picture), dither.parse().ok());
        assert_eq!(digest(&converter.screen().dump()), expected, "{reference}");
    }
}

#[test]
fn ega_art_is_recognised_in_any_order_and_however_it_was_saved() {
    let art = test_frame("harbour.png");
    let moved = |index: u8| 250 - index * 7;
    let mut palette = Palette::new(&[Rgb::from_hex(0x12_3456); 256]);
    for index in 0..16 {
        let as_six_bits_saved = art.palette().base[usize::from(index)].0.map(|level| level & !3);
        palette.base[usize::from(moved(index))] = Rgb(as_six_bits_saved);
    }
    let shuffled = Frame::from_fn(palette, |x, y| moved(art.indices()[y * Frame::WIDTH + x]));
    for mode in ["hercules", "cga", "tandy", "ega", "ega640"] {
        let dump = |frame| convert(mode, frame, None).screen().dump();
        assert!(dump(&shuffled) == dump(&art), "{mode}");
    }
}

#[test]
fn the_composite_monitor_gives_the_pictures_of_86box() {
    let cases = table("composite.tsv");
    assert_eq!(cases.len(), 24);
    for [dump, mode, select, card, reference, expected] in cases {
        let mut settings = Settings::default();
        settings.card = card.parse().ok();
        let mut screen = Screen::new(backend("cga-composite").unwrap(), &settings).unwrap();
        screen.load_dump(&read(&format!("testdata/video/{dump}"))).unwrap();
        for (port, value) in [(Cga::MODE, mode), (Cga::COLOUR_SELECT, select)] {
            screen.write_port(port.write(u8::from_str_radix(&value, 16).unwrap())).unwrap();
        }
        assert_eq!(picture_digest(&screen.show().unwrap().picture), expected, "{reference}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_digests_are_those_of_the_reference_files() {
    let shared = |path: String| read(&format!("../shared/reference/video/{path}"));
    for [_, _, _, reference, expected] in table("lucasarts.tsv") {
        assert_eq!(digest(&shared(format!("lucasarts/{reference}"))), expected);
    }
    for [_, _, _, _, reference, expected] in table("composite.tsv") {
        let picture = Picture::decode(&shared(format!("composite/{reference}"))).unwrap();
        assert_eq!(picture_digest(&picture), expected);
    }
}
