//! What is particular to 160x100, 350 and 480 lines, Mode X and the Super VGA.

use std::collections::BTreeSet;

use rheum_video::card::Port;
use rheum_video::{BACKENDS, Converter, Dither, Fade, Frame, Palette, Rgb, Rgbi, Screen};
use rheum_video::{ScreenError, Settings, backend};

use crate::support::{convert, flat, shown, test_frame};

fn screen(mode: &str) -> Screen {
    Screen::new(backend(mode).unwrap(), &Settings::default()).unwrap()
}

/// A screen whose memory is clear but for these bytes, each given with its offset in a dump.
fn screen_with(mode: &str, bytes: &[(usize, u8)]) -> Screen {
    let mut screen = screen(mode);
    let mut dump = screen.dump();
    for &(offset, byte) in bytes {
        dump[offset] = byte;
    }
    screen.load_dump(&dump).unwrap();
    screen
}

/// One of the EGA's 64 colours, numbered by its levels in base 4.
fn ega_colour(number: u8) -> Rgb {
    Rgb([4, 2, 0].map(|shift| 0x55 * (number >> shift & 3)))
}

/// Stripes 20 pixels wide, of the entries from `first` on, which hold `colours`.
fn stripes(first: usize, colours: &[Rgb]) -> Frame {
    let palette = Palette::new(&[&vec![Rgb::BLACK; first], colours].concat());
    Frame::from_fn(palette, |x, _| (first + x / 20 % colours.len()) as u8)
}

#[test]
fn each_dot_lies_where_the_manuals_say() {
    let cases = [
        ("cga160", vec![(160 * 7 + 10, 0xDE), (160 * 7 + 11, 0x09)], (11, 7), 9),
        ("ega350", vec![(3 * 28_000 + 80 * 349 + 79, 0x01)], (639, 349), 8),
        ("vga480", vec![(38_400 + 80 * 479, 0x40)], (1, 479), 2),
        ("modex", vec![(2 * 19_200 + 80 * 239 + 5, 200)], (22, 239), 200),
        ("svga", vec![(65_536, 77)], (256, 102), 77),
    ];
    for (mode, bytes, (x, y), value) in cases {
        let screen = screen_with(mode, &bytes);
        let layout = screen.mode().layout;
        let mut expected = vec![0; layout.width * layout.height];
        expected[y * layout.width + x] = value;
        assert!(screen.dots() == expected, "{mode}");
        let sent = screen.card().scan_out().unwrap().dots;
        assert!(sent.iter().map(|&it| it != 0).eq(expected.iter().map(|&it| it != 0)), "{mode}");
    }
}

#[test]
fn the_dots_read_back_are_those_that_the_card_sends() {
    for &backend in BACKENDS {
        let converter =
            Converter::showing(backend, &test_frame("chart.png"), &Settings::default()).unwrap();
        let (values, signal) = (converter.screen().dots(), converter.screen().card().scan_out());
        let sent = signal.unwrap().dots;
        assert_eq!(values.len(), sent.len());
        let pairs: BTreeSet<_> = values.iter().zip(sent).collect();
        let values: BTreeSet<_> = values.iter().collect();
        assert!(values.len() > 1 && pairs.len() == values.len(), "{}", backend.mode().name);
    }
}

#[test]
fn text_shows_every_block_character_and_refuses_a_letter() {
    let [ink, paper] = [Rgbi::Green, Rgbi::LightRed].map(Rgbi::rgb);
    let halves = |screen: &Screen, y| [0, 1].map(|x| screen.show().unwrap().picture.rgb_at(x, y));
    let cases = [
        (b' ', [paper, paper], [paper, paper]),
        (0xDB, [ink, ink], [ink, ink]),
        (0xDC, [paper, paper], [ink, ink]),
        (0xDD, [ink, paper], [ink, paper]),
        (0xDE, [paper, ink], [paper, ink]),
        (0xDF, [ink, ink], [paper, paper]),
    ];
    for (character, upper, lower) in cases {
        let mut screen = screen_with("cga160", &[(0, character), (1, 0xC2)]);
        assert_eq!(halves(&screen, 0), upper);
        let rows_of_eight_lines = [(0x3D4, 6), (0x3D5, 25), (0x3D4, 9), (0x3D5, 7)];
        for (port, value) in rows_of_eight_lines {
            screen.write_port(Port(port).write(value)).unwrap();
        }
        assert_eq!([halves(&screen, 3), halves(&screen, 4)], [upper, lower]);
    }

    let mut blinking = screen_with("cga160", &[(0, 0xDE), (1, 0xC2)]);
    blinking.write_port(Port(0x3D8).write(0x29)).unwrap();
    assert_eq!(halves(&blinking, 0), [Rgbi::Red.rgb(), ink]);
    let letters = [b'A', 0x07].repeat(8000);
    assert_eq!(blinking.load_dump(&letters), Err(ScreenError::Character { offset: 0, code: b'A' }));
}

#[test]
fn ega350_holds_any_sixteen_of_its_colours_and_keeps_low_indices() {
    let mut random = fastrand::Rng::with_seed(4);
    for first in [0, 0, 100, 240] {
        let mut colours: Vec<_> = (0..64).map(ega_colour).collect();
        random.shuffle(&mut colours);
        let converter = convert("ega350", &stripes(first, &colours[..16]), None);
        let (picture, dots) = (shown(&converter), converter.screen().dots());
        for stripe in 0..16 {
            assert_eq!(picture.rgb_at(stripe * 40, 349), colours[stripe]);
            assert_eq!(usize::from(dots[stripe * 40]), stripe);
        }
    }
}

#[test]
fn ega350_gives_art_that_is_near_its_colours_the_ones_that_were_meant() {
    let meant: Vec<_> = (0..16).map(|number| ega_colour(number * 4 + number % 3)).collect();
    let off = |colour: &Rgb| Rgb(colour.0.map(|level| level.abs_diff(12)));
    let frame = stripes(0, &meant.iter().map(off).collect::<Vec<_>>());
    for dither in [None, Some(Dither::None)] {
        let inks: BTreeSet<_> = convert("ega350", &frame, dither).inks().iter().copied().collect();
        assert_eq!(inks, meant.iter().copied().collect());
    }
}

#[test]
fn ega350_keeps_the_nearest_ink_of_each_of_a_few_colours() {
    let meant: Vec<_> = (0..16).map(|number| ega_colour(number * 4 + number % 3)).collect();
    let off = |colour: &Rgb| Rgb([colour.0[0], colour.0[1].abs_diff(24), colour.0[2]]);
    let colours: Vec<_> = meant.iter().map(off).collect();
    let all: Vec<_> = (0..64).map(ega_colour).collect();
    let converter = convert("ega350", &stripes(0, &colours), None);
    for nearest in Palette::nearest(&all, colours) {
        assert!(converter.inks().contains(&all[nearest]), "{}", all[nearest]);
    }
}

#[test]
fn ega350_gives_up_the_colours_that_are_missed_least() {
    let colours: Vec<_> = (0..20).map(|number| ega_colour(number * 3)).collect();
    let rare = |x: usize, y: usize| y == 0 && x < 4;
    let entry = |x, y| if rare(x, y) { 16 + x as u8 } else { (x / 20) as u8 };
    let converter = convert("ega350", &Frame::from_fn(Palette::new(&colours), entry), None);
    let inks: BTreeSet<_> = converter.inks().iter().collect();
    assert_eq!(inks, colours[..16].iter().collect());
}

#[test]
fn ega350_fades_by_its_registers_alone() {
    let mut frame = flat(Rgb::from_hex(0xFF_AA55));
    let mut converter = convert("ega350", &frame, None);
    frame.mark_clean();
    let mut steps = Vec::new();
    for level in (0..=Fade::STEPS).rev() {
        frame.palette_mut().fade = Fade::at_level(level);
        assert_eq!(converter.draw(&frame), Ok(0));
        steps.push(converter.screen().dump_dac().unwrap()[..3].to_vec());
    }
    steps.dedup();
    let expected = [[63, 42, 21], [42, 21, 21], [21, 21, 0], [0, 0, 0]];
    assert_eq!(steps, expected);
}

#[test]
fn ega350_refuses_a_palette_that_its_registers_cannot_hold() {
    let mut levels = [21; 48];
    levels[5] = 30;
    let refusal = screen("ega350").load_dac(&levels);
    assert_eq!(refusal, Err(ScreenError::EgaLevel { offset: 5, level: 30 }));
}

#[test]
fn the_tube_has_an_even_size_and_each_modes_scan_lines() {
    let cases = [
        ("cga160", 1600, 200),
        ("ega350", 1920, 350),
        ("vga480", 1920, 480),
        ("modex", 1600, 480),
        ("svga", 1920, 480),
        ("vga", 1600, 400),
    ];
    for (mode, width, scan_lines) in cases {
        let dots =
            convert(mode, &stripes(1, &[Rgbi::LightGrey.rgb()]), None).screen().show().unwrap();
        let size = dots.even_size();
        assert_eq!(size.width(), width, "{mode}");
        let tube = dots.on_crt(size).unwrap();
        let levels: Vec<_> = (0..size.height()).map(|y| tube.rgb_at(width / 2, y).0[1]).collect();
        let peaks =
            levels.windows(3).filter(|it| it[1] > 128 && it[0] < it[1] && it[1] >= it[2]).count();
        assert_eq!(peaks, scan_lines, "{mode}");
    }
}
