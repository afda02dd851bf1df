//! What a screen shows follows from its memory and registers alone.

use rheum_video::card::Port;
use rheum_video::{
    BACKENDS, Converter, Picture, Rgb, Rgbi, Screen, ScreenError, Settings, backend,
};

use crate::support::{shown, test_frame};

/// What `mode` shows when its memory starts with `bytes` and its ports have had `writes`.
fn show(mode: &str, bytes: &[u8], writes: &[(u16, u8)]) -> Result<Picture, ScreenError> {
    let mut screen = Screen::new(backend(mode).unwrap(), &Settings::default())?;
    let mut dump = screen.dump();
    dump[..bytes.len()].copy_from_slice(bytes);
    screen.load_dump(&dump)?;
    writes.iter().try_for_each(|&(port, value)| screen.write_port(Port(port).write(value)))?;
    Ok(screen.show()?.picture)
}

fn first_dot(mode: &str, bytes: &[u8], writes: &[(u16, u8)]) -> Rgb {
    show(mode, bytes, writes).unwrap().rgb_at(0, 0)
}

#[test]
fn a_dump_loaded_into_a_fresh_card_shows_the_same_picture() {
    for &backend in BACKENDS {
        let converter =
            Converter::showing(backend, &test_frame("chart.png"), &Settings::default()).unwrap();
        let mut screen = Screen::new(backend, &Settings::default()).unwrap();
        screen.load_dump(&converter.screen().dump()).unwrap();
        if let Some(levels) = converter.screen().dump_dac() {
            screen.load_dac(&levels).unwrap();
        }
        let (picture, layout) = (screen.show().unwrap().picture, backend.mode().layout);
        // A composite monitor shows a colour for each tick of the card's clock.
        let width = if backend.mode().name == "cga-composite4" { 640 } else { layout.width };
        assert_eq!((picture.width(), picture.height()), (width, layout.height));
        assert!(picture == shown(&converter), "{}", backend.mode().name);
    }
}

#[test]
fn palette_registers_and_masks_change_the_colour_of_a_dot() {
    assert_eq!(first_dot("cga", &[0x80], &[(0x3D8, 0x0E), (0x3D9, 0x00)]), Rgbi::Red.rgb());
    assert_eq!(first_dot("cga-mono", &[0x80], &[(0x3D9, 0x06)]), Rgbi::Brown.rgb());
    assert_eq!(first_dot("tandy", &[0xF0], &[(0x3DA, 0x1F), (0x3DE, 2)]), Rgbi::Green.rgb());
    assert_eq!(first_dot("tandy", &[0xF0], &[(0x3DA, 0x01), (0x3DE, 3)]), Rgbi::Cyan.rgb());
    let register_1 = [(0x3C0, 0x01), (0x3C0, 0x3C), (0x3C0, 0x20)];
    assert_eq!(first_dot("ega", &[0x80], &register_1), Rgbi::LightRed.rgb());
    let entry_1 = [(0x3C8, 1), (0x3C9, 63), (0x3C9, 32), (0x3C9, 0x41), (0x3C6, 0x01)];
    assert_eq!(first_dot("vga", &[0xFF], &entry_1), Rgb::from_hex(0xFF_8204));
}

#[test]
fn the_start_address_moves_the_picture() {
    assert_eq!(first_dot("cga", &[0, 0, 0xC0], &[(0x3D4, 13), (0x3D5, 1)]), Rgb::WHITE);
    assert_eq!(first_dot("ega", &[0, 0x80], &[(0x3D4, 13), (0x3D5, 1)]), Rgbi::Blue.rgb());
}

#[test]
fn the_hercules_shows_its_second_page_only_when_that_is_allowed() {
    assert_ne!(first_dot("hercules", &[0x80], &[(0x3B8, 0x8A)]), Rgb::BLACK);
    assert_eq!(first_dot("hercules", &[0x80], &[(0x3BF, 3), (0x3B8, 0x8A)]), Rgb::BLACK);
}

#[test]
fn a_picture_that_is_turned_off_is_black_and_a_text_mode_is_an_error() {
    assert_eq!(first_dot("cga", &[0xFF], &[(0x3D8, 0x02)]), Rgb::BLACK);
    assert_eq!(show("cga", &[], &[(0x3D8, 0x09)]), Err(ScreenError::NoPicture));
    assert_eq!(
        show("ega", &[], &[(0x3C9, 0)]).unwrap_err().to_string(),
        "the card has no register at port 3c9"
    );
}

#[test]
fn any_register_values_give_a_picture_or_an_error() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut pictures = 0;
    for &backend in BACKENDS.iter().cycle().take(5 * BACKENDS.len()) {
        let mut screen = Screen::new(backend, &Settings::default()).unwrap();
        for _ in 0..40 {
            let value = if random.bool() { random.u8(..24) } else { random.u8(..) };
            screen.write_port(Port(random.u16(0x3B0..0x3E0)).write(value)).ok();
        }
        pictures += usize::from(screen.show().is_ok());
    }
    assert!(pictures > BACKENDS.len(), "too few cases reached the monitor");
}

#[test]
fn a_dos_program_fits_in_its_segment_or_is_an_exe() {
    for &backend in BACKENDS {
        let converter =
            Converter::showing(backend, &test_frame("chart.png"), &Settings::default()).unwrap();
        let (screen, mode) = (converter.screen(), backend.mode());
        if mode.layout.dump_bytes() <= 64_000 {
            assert!(screen.to_dos_program() == screen.to_dos_com().unwrap(), "{}", mode.name);
            assert!(screen.to_dos_program().len() <= 0xFF00 - 2, "{}", mode.name);
        } else {
            assert!(screen.to_dos_com().is_err(), "{}", mode.name);
            assert!(screen.to_dos_program() == screen.to_dos_exe(), "{}", mode.name);
        }
    }
}
