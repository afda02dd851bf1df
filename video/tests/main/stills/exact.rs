//! What a card can show exactly, and so must.

use fastrand::Rng;
use rheum_video::{
    BACKENDS, Backend, CardRevision, CgaColours, ColourControl, DacColour, Dither, Fit, KeyColour,
    PaletteChoice, Phosphor, Rgb, Rgbi, RgbiMonitor, Screen, Setting, Settings, Still, backend,
};
use strum::VariantArray;

use super::{bars, dac_colours, differing, noise, shown, still, with};
use crate::support::{mean_light, picture};

/// A screen with random memory, colours and monitor, and the settings of that monitor alone.
fn random_screen(backend: &'static dyn Backend, random: &mut Rng) -> (Screen, Settings) {
    let mode = backend.mode();
    let mut monitor = Settings::default();
    monitor.card = random.choice(CardRevision::VARIANTS).copied();
    monitor.phosphor = random.choice(Phosphor::VARIANTS).copied();
    let own = RgbiMonitor::Own(dac_colours(16).try_into().unwrap());
    monitor.monitor = random
        .choice(RgbiMonitor::NAMED.map(|it| it.1).into_iter().chain([own]).collect::<Vec<_>>());
    let colours = CgaColours::all().nth(random.usize(..96)).unwrap();
    let mut settings = monitor;
    (settings.palette, settings.background) =
        (Some(PaletteChoice::Fixed(colours.palette)), Some(colours.background));

    let mut screen = Screen::new(backend, &settings).unwrap();
    // Runs of a few bytes give fills as well as single dots.
    let (mut memory, longest) = (Vec::new(), random.usize(1..200));
    while memory.len() < mode.layout.dump_bytes() {
        memory.extend(std::iter::repeat_n(random.u8(..), random.usize(1..=longest)));
    }
    memory.truncate(mode.layout.dump_bytes());
    if mode.name == "cga160" {
        memory.iter_mut().step_by(2).for_each(|character| *character = 0xDE);
    }
    screen.load_dump(&memory).unwrap();
    if let Some(levels) = screen.dump_dac() {
        let step = if mode.colour_control == ColourControl::Dac { 1 } else { 21 };
        let levels: Vec<u8> = levels.iter().map(|_| random.u8(..=63 / step) * step).collect();
        screen.load_dac(&levels).unwrap();
    }
    (screen, monitor)
}

#[test]
fn whatever_a_card_can_show_comes_out_exactly() {
    let mut random = Rng::with_seed(15);
    for (round, &backend) in (0..4).flat_map(|round| BACKENDS.iter().map(move |it| (round, it))) {
        let (screen, monitor) = random_screen(backend, &mut random);
        let (name, seen) = (backend.mode().name, screen.show().unwrap());
        let raw = &seen.picture;
        let source = match round {
            0 => raw.clone(),
            1 => seen.at_size(seen.even_size()).unwrap(),
            _ => picture(raw.width(), raw.height(), |x, y| raw.rgb_at(x, y)),
        };
        let again = with(&source, name, &monitor);
        assert_eq!(differing(shown(&again).colours(), raw.colours()), 0, "{name}, round {round}");
        assert_eq!(again.choices().dither(), Dither::None, "{name}");
        if name == "cga-composite" {
            assert_eq!(again.screen().dots(), screen.dots());
        }
    }
}

#[test]
fn art_in_a_composite_modes_own_dots_is_its_memory() {
    let palette_0 = CgaColours::all().nth(1).unwrap().inks();
    for (mode, source) in [
        ("cga-composite", noise(640, 200, &[Rgb::BLACK, Rgb::WHITE])),
        ("cga-composite4", noise(320, 200, &palette_0)),
    ] {
        assert_eq!(still(&source, mode).screen().dots(), source.to_indices().1, "{mode}");
    }
}

#[test]
fn indices_and_the_key_are_kept_and_bars_take_no_entry() {
    for (mode, count) in
        [("vga16", 16), ("vga480", 16), ("vga", 256), ("modex", 256), ("svga", 256)]
    {
        let (size, palette) = (backend(mode).unwrap().mode().size(), dac_colours(count));
        let opaque = noise(size.width, size.height - 40, &palette);
        let indices = opaque.to_indices().1;
        let keyed = opaque
            .clone()
            .with_alpha(indices.iter().map(|&it| if it == 3 { 0 } else { 255 }).collect());
        let levels: Vec<u8> =
            palette.iter().flat_map(|&it| DacColour::showing(it).levels()).collect();
        for source in [opaque, keyed.unwrap()] {
            let [seen, kept] = [KeyColour::Black, KeyColour::Kept].map(|key| {
                Still::new(&source, backend(mode).unwrap(), &Settings::default(), Fit::Contain, key)
                    .unwrap()
            });
            assert_eq!(kept.screen().dots()[20 * size.width..][..indices.len()], indices, "{mode}");
            assert_eq!(kept.screen().dump_dac().unwrap(), levels, "{mode}");
            assert_eq!(seen.screen().dump(), kept.screen().dump());
            assert_eq!(shown(&seen).colours().any(|it| it == Rgb::BLACK), source.alpha().is_some());
        }
    }
}

#[test]
fn only_clear_pixels_have_the_keys_value_when_colours_must_be_chosen() {
    let source = picture(320, 200, |x, y| Rgb([x as u8, y as u8, 0]));
    let is_clear = |at: usize| (100..200).contains(&(at % 320));
    let source = source
        .with_alpha((0..64_000).map(|at| if is_clear(at) { 0 } else { 255 }).collect())
        .unwrap();
    for mode in ["vga16", "vga"] {
        let dots = still(&source, mode).screen().dots();
        assert_eq!(
            differing(dots.iter().map(|&it| it == 0), (0..64_000).map(is_clear)),
            0,
            "{mode}"
        );
    }
}

#[test]
fn given_entries_are_the_cards_in_their_order() {
    let source = picture(320, 200, |x, y| Rgb([(x / 2) as u8, y as u8, 120]));
    for mode in
        BACKENDS.iter().map(|it| it.mode()).filter(|it| it.settings.contains(&Setting::Entries))
    {
        let entries = if mode.inks() == 16 {
            Rgbi::palette().into_iter().rev().collect()
        } else {
            dac_colours(200)
        };
        let levels: Vec<u8> =
            entries.iter().flat_map(|&it| DacColour::showing(it).levels()).collect();
        let own = noise(mode.layout.width, mode.layout.height, &entries);
        let mut settings = Settings::default();
        settings.entries = Some(entries.leak());
        let mixed = Still::new(
            &source,
            backend(mode.name).unwrap(),
            &settings,
            Fit::Stretch,
            KeyColour::Black,
        )
        .unwrap();
        assert_eq!(mixed.screen().dump_dac().unwrap()[..levels.len()], levels, "{}", mode.name);
        let lights = mean_light(&shown(&mixed)).into_iter().zip(mean_light(&source));
        assert!(
            lights.map(|(got, wanted)| (got - wanted).abs()).all(|off| off < 0.02),
            "{}",
            mode.name
        );
        assert_eq!(with(&own, mode.name, &settings).screen().dots(), own.to_indices().1);
    }
}

#[test]
fn a_monitor_changes_the_picture_and_never_the_memory() {
    let source = bars(&[&Rgbi::palette()[..], &dac_colours(4)].concat());
    for mode in BACKENDS.iter().map(|it| it.mode()) {
        let mut settings = Settings::default();
        settings.monitor = Some(RgbiMonitor::Ibm5153);
        let [usual, other] = [still(&source, mode.name), with(&source, mode.name, &settings)];
        assert_eq!(usual.screen().dump(), other.screen().dump(), "{}", mode.name);
        if mode.settings.contains(&Setting::Monitor) {
            let number = |colour| usize::from(Rgbi::recognise(colour).unwrap().bits());
            let expected = shown(&usual)
                .colours()
                .map(|it| RgbiMonitor::Ibm5153.colours()[number(it)])
                .collect::<Vec<_>>();
            assert_eq!(differing(shown(&other).colours(), expected), 0, "{}", mode.name);
        }
    }
    assert_eq!(RgbiMonitor::Ibm5153.colours()[6], Rgb::from_hex(0xC4_7E00));
    assert_eq!(RgbiMonitor::NoBrown.colours()[6], Rgb::from_hex(0xAA_AA00));
}
