//! What a converter chooses for a scene, and how it keeps up with changing frames.

use rheum_video::{BACKENDS, CgaColours, CgaPalette, ColourCycle, Converter, CycleDirection};
use rheum_video::{DacColour, Dither, Fade, Frame, Marking, Palette, PaletteChoice, Rgb, Rgbi};
use rheum_video::{Scene, SceneKind, Settings, backend};
use strum::VariantArray;

use crate::support::{convert, flat, mean_light, shown, test_frame};

fn noise(colours: &[Rgb]) -> Frame {
    let mut random = fastrand::Rng::with_seed(11);
    Frame::from_fn(Palette::new(colours), |_, _| random.usize(..colours.len()) as u8)
}

fn dac_colours(count: usize) -> Vec<Rgb> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..count).map(|_| DacColour::showing(Rgb::from_hex(random.u32(..))).rgb()).collect()
}

fn assert_unchanged(converter: &Converter, frame: &Frame) {
    let picture = shown(converter);
    let dots_per_pixel = picture.width() / Frame::WIDTH;
    let source = frame.indices().iter().map(|&index| frame.palette().base[usize::from(index)]);
    let source = source.flat_map(|colour| std::iter::repeat_n(colour, dots_per_pixel));
    assert!(picture.colours().eq(source), "{}", converter.screen().mode().name);
}

#[test]
fn the_default_dither_is_the_first_that_fits() {
    use Dither::{Diffusion, LucasV4, None, Ordered};
    let chosen = |frame: &Frame, kind| -> Vec<Dither> {
        let mut scene = Scene::new(kind);
        scene.add(frame);
        let modes = ["hercules", "cga", "cga-mono", "ega", "ega640", "vga16", "vga"];
        modes
            .map(|mode| {
                Converter::new(backend(mode).unwrap(), &scene, &Settings::default())
                    .unwrap()
                    .dither()
            })
            .into()
    };
    let (ega_art, rich) = (test_frame("harbour.png"), noise(&dac_colours(20)));
    assert_eq!(chosen(&noise(&[Rgb::BLACK, Rgb::WHITE]), SceneKind::Game), [None; 7]);
    assert_eq!(
        chosen(&ega_art, SceneKind::Still),
        [LucasV4, LucasV4, Diffusion, None, None, None, None]
    );
    assert_eq!(chosen(&rich, SceneKind::Still)[..6], [Diffusion; 6]);
    assert_eq!(chosen(&rich, SceneKind::Moving)[..6], [Ordered; 6]);
    assert_eq!(
        chosen(&rich, SceneKind::Game),
        [Ordered, Ordered, Ordered, Ordered, LucasV4, Ordered, None]
    );
}

#[test]
fn colours_that_a_mode_holds_come_through_unchanged() {
    let mut repeated = dac_colours(16);
    repeated.extend(repeated.clone());
    let cases = [
        ("cga", CgaColours::default().inks().to_vec()),
        ("cga-mono", vec![Rgb::WHITE, Rgb::BLACK]),
        ("tandy", Rgbi::palette().to_vec()),
        ("ega", Rgbi::palette().into_iter().rev().collect()),
        ("ega640", Rgbi::palette().to_vec()),
        ("vga16", dac_colours(16)),
        ("vga16", repeated),
        ("vga", dac_colours(256)),
    ];
    for (mode, colours) in cases {
        for dither in [None, Some(Dither::Ordered), Some(Dither::Diffusion), Some(Dither::None)] {
            assert_unchanged(&convert(mode, &noise(&colours), dither), &noise(&colours));
        }
    }
}

#[test]
fn a_period_table_asked_for_by_name_is_used_even_on_colours_that_the_mode_holds() {
    let picture = shown(&convert("cga", &flat(Rgbi::LightCyan.rgb()), Some(Dither::LucasV4)));
    assert_eq!([picture.rgb_at(0, 0), picture.rgb_at(1, 0)], [Rgbi::LightCyan.rgb(), Rgb::WHITE]);
}

#[test]
fn the_search_finds_the_palette_and_background_that_a_picture_was_drawn_in() {
    let mut settings = Settings::default();
    settings.palette = Some(PaletteChoice::Auto);
    for (&palette, background) in CgaPalette::VARIANTS.iter().zip([1, 0, 6, 8, 14, 9]) {
        let frame = noise(&CgaColours { palette, background: Rgbi::from_bits(background) }.inks());
        assert_unchanged(
            &Converter::showing(backend("cga").unwrap(), &frame, &settings).unwrap(),
            &frame,
        );
    }
    settings.background = Some(Rgbi::Blue);
    let converter =
        Converter::showing(backend("cga").unwrap(), &flat(Rgbi::Brown.rgb()), &settings).unwrap();
    assert_eq!(
        CgaColours::showing(converter.inks()),
        Some(CgaColours { palette: CgaPalette::Low0, background: Rgbi::Blue })
    );
}

fn scribble(frame: &mut Frame, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..4) {
        let (x, y) = (random.i32(-20..330), random.i32(-20..210));
        frame.fill(x..x + random.i32(1..40), y..y + random.i32(1..24), random.u8(..24));
        frame.plot(random.i32(0..320), random.i32(0..200), random.u8(..24), Marking::Solid);
    }
    match random.u8(..8) {
        0 => frame.palette_mut().cycle_ticks += 1,
        1 => frame.palette_mut().fade = Fade::at_level(random.u8(20..90)),
        2 => frame.palette_mut().base[random.usize(..24)] = Rgb::from_hex(random.u32(..)),
        _ => {}
    }
}

#[test]
fn converting_dirty_strips_equals_converting_everything() {
    let mut random = fastrand::Rng::with_seed(2);
    for &backend in BACKENDS {
        for &dither in Dither::VARIANTS.iter().filter(|&&dither| backend.mode().has_dither(dither))
        {
            let mut frame = noise(&dac_colours(20));
            frame.palette_mut().cycles.extend(ColourCycle::new(2..=6, CycleDirection::Up, 16384));
            let (scene, settings) = (Scene::of(&frame), Settings::default().with_dither(dither));
            let fresh = || Converter::new(backend, &scene, &settings).unwrap();
            let mut running = fresh();
            let steps = if backend.mode().name == "cga-composite" { 4 } else { 16 };
            for step in 0..steps {
                scribble(&mut frame, &mut random);
                running.draw(&frame).unwrap();
                frame.mark_clean();
                if step % 2 == 1 {
                    let mut whole = fresh();
                    whole.draw(&frame).unwrap();
                    let state =
                        |of: &Converter| (of.screen().dump(), of.screen().card().registers());
                    assert!(
                        state(&running) == state(&whole),
                        "{} {dither} step {step}",
                        backend.mode().name
                    );
                }
            }
        }
    }
}

#[test]
fn a_still_frame_writes_nothing_and_a_small_change_writes_little() {
    for &backend in BACKENDS {
        let mut frame = test_frame("harbour.png");
        let settings = Settings::default().with_dither(Dither::Ordered);
        let mut converter = Converter::showing(backend, &frame, &settings).unwrap();
        frame.mark_clean();
        assert_eq!(converter.draw(&frame), Ok(0));
        frame.fill(100..116, 60..70, 13);
        let written = converter.draw(&frame).unwrap();
        assert!(written > 0 && written < backend.mode().layout.dump_bytes() / 20, "{written}");
    }
}

#[test]
fn a_cycle_without_a_dac_rewrites_only_where_its_colours_are() {
    for mode in ["hercules", "cga", "tandy", "ega"] {
        let mut frame = Frame::from_fn(Palette::new(&dac_colours(20)), |x, _| (x % 2) as u8);
        frame.palette_mut().cycles.extend(ColourCycle::new(2..=6, CycleDirection::Up, 16384));
        frame.fill(0..3, 0..9, 2);
        frame.fill(95..130, 60..70, 4);
        frame.fill(317..320, 190..200, 6);
        let (scene, settings) = (Scene::of(&frame), Settings::default());
        let settings = settings.with_dither(Dither::Ordered);
        let fresh = || Converter::new(backend(mode).unwrap(), &scene, &settings).unwrap();
        let (mut running, mut whole) = (fresh(), fresh());
        let whole_bytes = running.draw(&frame).unwrap();
        let before = running.screen().dump();
        frame.mark_clean();
        frame.palette_mut().cycle_ticks = 1;
        let written = running.draw(&frame).unwrap();
        whole.draw(&frame).unwrap();
        assert!(written < whole_bytes / 10, "{mode}: {written}");
        assert!(running.screen().dump() != before, "{mode}");
        assert!(running.screen().dump() == whole.screen().dump(), "{mode}");
    }
}

#[test]
fn a_dac_cycles_and_fades_without_touching_memory() {
    for mode in ["vga16", "vga"] {
        let mut frame = noise(&dac_colours(16));
        frame.palette_mut().cycles.extend(ColourCycle::new(0..=15, CycleDirection::Down, 16384));
        let mut converter = convert(mode, &frame, None);
        frame.mark_clean();
        (frame.palette_mut().cycle_ticks, frame.palette_mut().fade) = (1, Fade::at_level(32));
        assert_eq!(converter.draw(&frame), Ok(0));
        let next = dac_colours(16)[usize::from(frame.indices()[0] + 1) % 16];
        assert_eq!(
            shown(&converter).rgb_at(0, 0),
            DacColour::showing(Rgb(next.0.map(|level| level / 2))).rgb()
        );
    }
}

#[test]
fn every_mode_fades_steadily_to_black_and_keeps_its_dither() {
    for &backend in BACKENDS {
        let mut frame = test_frame("harbour.png");
        let mut converter = Converter::showing(backend, &frame, &Settings::default()).unwrap();
        let light = [64, 40, 20, 0].map(|level| {
            frame.palette_mut().fade = Fade::at_level(level);
            converter.draw(&frame).unwrap();
            mean_light(&shown(&converter)).iter().sum::<f64>()
        });
        assert!(
            light.is_sorted_by(|a, b| a > b) && light[3] < 1e-9,
            "{} {light:?}",
            backend.mode().name
        );
    }
}

#[test]
fn marked_pixels_stay_solid_and_visible() {
    for mode in ["hercules", "cga", "cga-mono", "ega", "ega640"] {
        for dither in [None, Some(Dither::Ordered), Some(Dither::None)] {
            let mut frame = flat(if mode.starts_with("ega") {
                Rgb::from_hex(0x20_6090)
            } else {
                Rgbi::Blue.rgb()
            });
            (0..64_000).for_each(|at| frame.plot(at % 320, at / 320, 0, Marking::Solid));
            let picture = shown(&convert(mode, &frame, dither));
            let middle = (100..140).flat_map(|x| (100..120).map(move |y| (x, y)));
            let colours: std::collections::BTreeSet<_> =
                middle.map(|(x, y)| picture.rgb_at(x, y)).collect();
            assert!(
                colours.len() == 1 && !colours.contains(&Rgb::BLACK),
                "{mode} {dither:?} {colours:?}"
            );
        }
    }
}
