//! Stills at their modes' own sizes: what comes out exactly, and what is chosen for the rest.

use std::collections::BTreeSet;

use fastrand::Rng;
use rheum_video::{
    BACKENDS, Backend, CardRevision, CgaColours, ColourControl, Dither, Factor, Fit,
};
use rheum_video::{Cells, DacColour, KeyColour, PaletteChoice, Phosphor, Picture, Rgb, Rgbi};
use rheum_video::{RgbiMonitor, Screen, Setting, Settings, Still, Tone, backend};
use strum::VariantArray;

use crate::support::{mean_light, read};

fn picture(width: usize, height: usize, colour_at: impl Fn(usize, usize) -> Rgb) -> Picture {
    let colours = (0..width * height).map(|at| colour_at(at % width, at / width));
    Picture::true_colour(width, height, colours.collect()).unwrap()
}

fn noise(width: usize, height: usize, palette: &[Rgb]) -> Picture {
    let mut random = Rng::with_seed((width * height) as u64);
    let indices = (0..width * height).map(|_| random.usize(..palette.len()) as u8).collect();
    Picture::indexed(width, height, indices, palette.to_vec()).unwrap()
}

fn dac_colours(count: usize) -> Vec<Rgb> {
    let mut random = Rng::with_seed(count as u64);
    (0..count).map(|_| DacColour::showing(Rgb::from_hex(random.u32(..) | 0x40)).rgb()).collect()
}

fn bars(colours: &[Rgb]) -> Picture {
    picture(320, 200, |x, _| colours[x * colours.len() / 320])
}

fn edited(source: &Picture, at: (usize, usize), colour: Rgb) -> Picture {
    picture(source.width(), source.height(), |x, y| {
        if (x, y) == at { colour } else { source.rgb_at(x, y) }
    })
}

fn with(source: &Picture, mode: &str, settings: &Settings) -> Still {
    Still::new(source, backend(mode).unwrap(), settings, Fit::Contain, KeyColour::Black).unwrap()
}

fn still(source: &Picture, mode: &str) -> Still {
    with(source, mode, &Settings::default())
}

fn shown(still: &Still) -> Picture {
    still.screen().show().unwrap().picture
}

fn differing<T: PartialEq>(
    one: impl IntoIterator<Item = T>,
    other: impl IntoIterator<Item = T>,
) -> usize {
    one.into_iter().zip(other).filter(|(one, other)| one != other).count()
}

fn names() -> impl Iterator<Item = &'static str> {
    BACKENDS.iter().map(|backend| backend.mode().name)
}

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
fn an_enlargement_is_undone_however_it_was_rounded() {
    type Origin = fn(usize, usize, usize) -> usize;
    let roundings: [Origin; 4] = [
        |at, from, to| {
            (0..at).fold(0.5 * from as f64 / to as f64, |sum, _| sum + from as f64 / to as f64)
                as usize
        },
        |at, from, to| at * from / to,
        |at, from, to| (2 * at + 1) * from / (2 * to),
        |at, from, to| (at as f32 * (from as f32 / to as f32)) as usize,
    ];
    let harbour = Picture::decode(&read("testdata/video/harbour.png")).unwrap();
    for (own, mode, sizes) in [
        (
            noise(320, 200, &dac_colours(200)),
            "vga",
            &[(320, 240), (640, 400), (640, 480), (800, 600), (960, 600)][..],
        ),
        (
            harbour,
            "ega",
            &[(320, 240), (400, 300), (640, 480), (800, 600), (1440, 1080), (1728, 1080)],
        ),
        (noise(640, 200, &Rgbi::palette()), "ega640", &[(640, 400), (640, 480), (1280, 400)]),
        (noise(640, 350, &Rgbi::palette()), "ega350", &[(640, 480), (1280, 700)]),
        (noise(160, 100, &Rgbi::palette()), "cga160", &[(640, 200), (640, 400), (320, 200)]),
    ] {
        for (&(width, height), origin) in
            sizes.iter().flat_map(|it| roundings.map(|origin| (it, origin)))
        {
            let [columns, lines] = [(own.width(), width), (own.height(), height)]
                .map(|(from, to)| (0..to).map(|at| origin(at, from, to)).collect::<Vec<_>>());
            let large = picture(width, height, |x, y| own.rgb_at(columns[x], lines[y]));
            let wrong = differing(shown(&still(&large, mode)).colours(), own.colours());
            assert_eq!(wrong, 0, "{mode} from {width}x{height}");
        }
    }
}

#[test]
fn enlarged_art_comes_out_as_its_original_does_even_between_bars() {
    let colours = Rgbi::palette();
    for (own, factor, (width, height)) in [
        (noise(160, 120, &colours), 4, (640, 480)),
        (noise(64, 64, &colours), 8, (512, 512)),
        (noise(320, 200, &colours), 5, (1920, 1080)),
    ] {
        let (left, top) =
            ((width - own.width() * factor) / 2, (height - own.height() * factor) / 2);
        let large = picture(width, height, |x, y| {
            let (x, y) = (x.wrapping_sub(left) / factor, y.wrapping_sub(top) / factor);
            if x < own.width() && y < own.height() { own.rgb_at(x, y) } else { Rgb::BLACK }
        });
        assert!(
            still(&large, "ega").screen().dump() == still(&own, "ega").screen().dump(),
            "{width}"
        );
    }
}

#[test]
fn a_patch_of_one_more_ega_colour_leaves_the_rest_of_a_modes_own_art_alone() {
    let palette_0_on_blue = CgaColours::all().nth(7).unwrap().inks();
    for (mode, own) in [
        ("cga", noise(320, 200, &palette_0_on_blue)),
        ("hercules", noise(320, 200, &[Rgb::BLACK, Rgb::WHITE])),
    ] {
        let patched =
            picture(
                320,
                200,
                |x, y| if x < 20 && y < 10 { Rgbi::Cyan.rgb() } else { own.rgb_at(x, y) },
            );
        let [before, after] = [&own, &patched].map(|it| shown(&still(it, mode)));
        let below = |it: &Picture| it.colours().skip(20 * it.width()).collect::<Vec<_>>();
        assert_eq!(differing(below(&before), below(&after)), 0, "{mode}");
    }
}

#[test]
fn a_fill_in_an_ink_stays_solid_beside_a_dark_photo() {
    let mut random = Rng::with_seed(2);
    let grain: Vec<u8> = (0..64_000).map(|_| random.u8(..20)).collect();
    let source = picture(320, 200, |x, y| match y {
        180.. => Rgbi::Brown.rgb(),
        _ => Rgb([x / 12, y / 8, 9].map(|it| it as u8 + grain[y * 320 + x])),
    });
    let mut settings = Settings::default();
    settings.palette = "0-low".parse().ok().map(PaletteChoice::Fixed);
    let still = with(&source, "cga", &settings);
    assert!(still.choices().to_string().contains("times as light"));
    assert!(shown(&still).colours().skip(181 * 320).all(|it| it == Rgbi::Brown.rgb()));
}

#[test]
fn a_stray_pixel_does_not_hide_an_enlargement() {
    let own = noise(320, 180, &dac_colours(16));
    let large = edited(&picture(1280, 720, |x, y| own.rgb_at(x / 4, y / 4)), (5, 5), Rgb::WHITE);
    assert_eq!(differing(shown(&still(&large, "vga")).colours().skip(10 * 320), own.colours()), 0);
}

#[test]
fn art_that_fits_is_repeated_in_whole_blocks_in_the_middle() {
    for (mode, (width, height), (across, down)) in [
        ("vga", (300, 200), (1, 1)),
        ("vga", (317, 33), (1, 1)),
        ("vga", (64, 48), (4, 4)),
        ("ega640", (300, 190), (2, 1)),
        ("ega640", (600, 180), (1, 1)),
        ("modex", (320, 200), (1, 1)),
        ("vga480", (320, 200), (2, 2)),
        ("vga480", (640, 350), (1, 1)),
        ("svga", (288, 256), (1, 1)),
    ] {
        let own = noise(width, height, &Rgbi::palette()[1..]);
        let screen = shown(&still(&own, mode));
        let (left, top) =
            ((screen.width() - width * across) / 2, (screen.height() - height * down) / 2);
        let expected = picture(screen.width(), screen.height(), |x, y| {
            let (x, y) = (x.wrapping_sub(left) / across, y.wrapping_sub(top) / down);
            if x < width && y < height { own.rgb_at(x, y) } else { Rgb::BLACK }
        });
        assert_eq!(
            differing(screen.colours(), expected.colours()),
            0,
            "{width}x{height} on {mode}"
        );
    }
}

#[test]
fn with_no_fitting_a_pixel_is_a_dot_and_what_sticks_out_is_cut() {
    let own = noise(400, 20, &Rgbi::palette());
    let ega = backend("ega").unwrap();
    let screen =
        shown(&Still::new(&own, ega, &Settings::default(), Fit::None, KeyColour::Black).unwrap());
    let expected = picture(320, 200, |x, y| {
        if (90..110).contains(&y) { own.rgb_at(x + 40, y - 90) } else { Rgb::BLACK }
    });
    assert_eq!(differing(screen.colours(), expected.colours()), 0);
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
fn one_edited_pixel_of_drawn_art_changes_only_the_dots_near_it() {
    // The second has more colours than any palette, in the soft edges between its fills.
    let fills = dac_colours(24);
    let soft = picture(320, 200, |x, y| {
        let fill = fills[x / 40 + y / 70 * 8];
        if x % 40 == 0 { Rgb([fill.0[0], y as u8, x as u8]) } else { fill }
    });
    for (source, mode) in [bars(&fills), soft, bars(&Rgbi::palette())]
        .iter()
        .flat_map(|it| names().map(move |mode| (it, mode)))
    {
        let [before, after] = [source, &edited(source, (150, 101), Rgb::from_hex(0x12_E456))]
            .map(|it| shown(&still(it, mode)));
        let (width, height) = (before.width(), before.height());
        let is_far = |at: usize| {
            (at % width * 320 / width).abs_diff(150) > 24
                || (at / width * 200 / height).abs_diff(101) > 4
        };
        let changes =
            before.colours().zip(after.colours()).enumerate().filter(|(_, (a, b))| a != b);
        assert_eq!(changes.filter(|&(at, _)| is_far(at)).count(), 0, "{mode}");
    }
}

#[test]
fn the_dither_suits_the_kind_of_picture() {
    let mut random = Rng::with_seed(1);
    let grain: Vec<u8> = (0..64_000).map(|_| random.u8(..12)).collect();
    let photo =
        picture(320, 200, |x, y| Rgb([x / 2, y, 90].map(|it| it as u8 + grain[y * 320 + x])));
    let painting = picture(320, 200, |x, y| Rgb([(x / 2) as u8 + grain[y * 320 + x], 80, 40]));
    let sprites = noise(320, 200, &dac_colours(70));
    let pictures = [photo, painting, bars(&dac_colours(80)), sprites];
    let dithers = pictures.map(|it| still(&it, "ega").choices().dither());
    assert_eq!(dithers, [Dither::Diffusion, Dither::Diffusion, Dither::Ordered, Dither::Ordered]);
}

#[test]
fn strays_and_near_misses_change_no_choice_and_a_stray_is_named() {
    let palette_0 = CgaColours::all().nth(1).unwrap().inks().to_vec();
    for (mode, colours, stray) in [
        ("cga", Rgbi::palette().to_vec(), 0x28_2828),
        ("cga", palette_0, 0x00_00AA),
        ("hercules", Rgbi::palette().to_vec(), 0x80_4020),
        ("ega", Rgbi::palette().to_vec(), 0x80_4020),
        ("vga16", dac_colours(16), 0x01_0203),
    ] {
        let clean = noise(320, 200, &colours);
        let [before, after] =
            [&clean, &edited(&clean, (7, 9), Rgb::from_hex(stray))].map(|it| still(it, mode));
        assert!(differing(shown(&before).colours(), shown(&after).colours()) <= 4, "{mode}");
        let note = after.choices().to_string();
        assert!(note.contains(&format!("pixel at 7,9 (#{stray:06x})")), "{note}");
        if mode != "vga16" {
            let off = picture(320, 200, |x, y| Rgb(clean.rgb_at(x, y).0.map(|it| it.abs_diff(9))));
            assert_eq!(still(&off, mode).screen().dump(), before.screen().dump(), "{mode}");
        }
    }
}

#[test]
fn a_colour_that_a_named_palette_holds_stays_as_it_is() {
    let dark = [0x20_0808, 0x10_2810, 0x18_1830, 0x30_2010].map(Rgb::from_hex);
    // In the default colours, EGA art has the period table.
    for colours in CgaColours::all().filter(|it| *it != CgaColours::default()).step_by(5) {
        let mut settings = Settings::default();
        (settings.palette, settings.background) =
            (Some(PaletteChoice::Fixed(colours.palette)), Some(colours.background));
        for source in
            [bars(&Rgbi::palette()), bars(&[&dark[..], &dark, &dark, &colours.inks()].concat())]
        {
            let screen = shown(&with(&source, "cga", &settings));
            let held =
                source.colours().zip(screen.colours()).filter(|it| colours.inks().contains(&it.0));
            assert_eq!(held.filter(|(source, shown)| source != shown).count(), 0, "{colours:?}");
        }
    }
}

#[test]
fn fills_on_a_composite_monitor_are_even_along_each_line_and_differ_from_each_other() {
    for (mode, period) in [("cga-composite", 1), ("cga-composite4", 4)] {
        let screen = shown(&still(&bars(&Rgbi::palette()), mode));
        let lines_of =
            |bar: usize| (0..period).map(|y| screen.rgb_at(40 * bar + 20, y)).collect::<Vec<_>>();
        for (bar, y) in (0..16).flat_map(|bar| (0..200).map(move |y| (bar, y))) {
            let expected = lines_of(bar)[y % period].0;
            let is_like =
                |x| screen.rgb_at(x, y).0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 4);
            assert!((40 * bar + 12..40 * bar + 28).all(is_like), "{mode}, bar {bar}, line {y}");
        }
        let different: BTreeSet<_> = (0..16).map(lines_of).collect();
        assert!(different.len() >= 15, "{mode}: {}", different.len());
    }
}

#[test]
fn a_thin_line_is_solid_and_an_artists_chequerboard_keeps_its_light() {
    let (ink, paper) = (Rgb::from_hex(0x90_6070), Rgb::from_hex(0xFF_FFFF));
    let source = picture(320, 200, |x, y| {
        let is_inked = if x < 160 { y == 101 } else { (x + y) % 2 == 0 };
        if is_inked { ink } else { paper }
    });
    for mode in ["cga-mono", "ega", "cga-composite"] {
        let screen = shown(&still(&source, mode));
        let line: BTreeSet<_> =
            (20..140).map(|x| screen.rgb_at(x, 101).0.map(|it| it / 8)).collect();
        assert!(line.len() == 1 && !line.contains(&[31; 3]), "{mode}: {line:?}");
    }
    let screen = shown(&still(&source, "cga-mono"));
    let corner = |it: &Picture| {
        mean_light(&picture(64, 64, |x, y| it.rgb_at(it.width() - 80 + x, 20 + y)))[1]
    };
    assert!(corner(&screen) > corner(&source) - 0.05, "{}", corner(&screen));
}

#[test]
fn only_a_dark_picture_is_lightened_and_only_on_a_card_with_few_colours() {
    let greys = |levels: &[u8]| bars(&levels.iter().map(|&it| Rgb([it; 3])).collect::<Vec<_>>());
    let text =
        picture(
            320,
            200,
            |x, y| if x % 9 == 0 && y % 3 == 0 { Rgb([240; 3]) } else { Rgb([30; 3]) },
        );
    let mut exact = Settings::default();
    exact.tone = Some(Tone::Exact);
    for mode in ["hercules", "cga", "cga-mono", "ega", "vga"] {
        let is_lifted = |it: &Picture| {
            still(it, mode).screen().dump() != with(it, mode, &exact).screen().dump()
        };
        assert_eq!(
            is_lifted(&greys(&[20, 28, 36, 44])),
            !mode.ends_with("ga") || mode == "cga",
            "{mode}"
        );
        assert!(!is_lifted(&greys(&[90, 140, 190, 230])) && !is_lifted(&text), "{mode}");
    }
    let beside_a_panel = shown(&still(&greys(&[8, 8, 8, 8, 36, 200, 230, 255]), "cga-mono"));
    assert!((0..64).any(|at| beside_a_panel.rgb_at(340 + at % 8, at / 8) == Rgb::WHITE));
    for mode in ["hercules", "cga"] {
        let screen = shown(&still(&greys(&[20, 28, 36, 44]), mode));
        let bar = |at: usize| picture(64, 64, |x, y| screen.rgb_at(at * screen.width() / 4 + x, y));
        let lights = [0, 1, 2, 3].map(|at| mean_light(&bar(at))[1]);
        assert!(lights[0] > 0.01 && lights.is_sorted_by(|a, b| 1.2 * a < *b), "{mode}: {lights:?}");
    }
}

#[test]
fn strength_runs_from_the_nearest_colour_to_the_whole_dither() {
    let source = picture(320, 200, |x, y| Rgb([(x / 2) as u8, y as u8, (x + y) as u8 / 2]));
    for (mode, dither) in
        ["ega", "vga"].into_iter().flat_map(|it| [(it, Dither::Ordered), (it, Dither::Diffusion)])
    {
        let dots = |dither, percent| {
            let mut settings = Settings::default().with_dither(dither);
            settings.strength = Some(Factor::from_percent(percent));
            shown(&with(&source, mode, &settings))
        };
        let nearest = dots(Dither::None, 100);
        let [none, half, whole] =
            [0, 50, 100].map(|it| differing(dots(dither, it).colours(), nearest.colours()));
        assert!(
            none < whole / 4 && none < half && half < whole,
            "{mode} {dither}: {none} {half} {whole}"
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

#[test]
fn any_small_picture_converts_in_every_mode_and_as_cells() {
    let mut random = Rng::with_seed(4);
    for mode in names().flat_map(|mode| [mode; 4]) {
        let (width, height) = (random.usize(1..40), random.usize(1..30));
        let source = noise(width, height, &dac_colours(random.usize(1..40)));
        let opacities = *random.choice(&[[255; 2], [0; 2], [0, 255], [90, 255]]).unwrap();
        let source = source
            .with_alpha((0..width * height).map(|_| opacities[random.usize(..2)]).collect())
            .unwrap();
        let mut settings = Settings::default();
        settings.dither = random.choice(Dither::VARIANTS).copied().filter(|_| random.bool());
        settings.entries = random.bool().then(|| &*dac_colours(random.usize(1..20)).leak());
        let (backend, fit) = (
            backend(mode).unwrap(),
            *random.choice(&[Fit::Contain, Fit::None, Fit::None]).unwrap(),
        );
        let still = Still::new(&source, backend, &settings, fit, KeyColour::Kept).unwrap();
        assert_eq!(still.screen().dots().len(), backend.mode().size().count());
        let cells = Cells::new(&[source.clone(), source], backend, &settings).unwrap();
        assert_eq!(cells.values(1).len(), width * height);
        assert!(
            cells.values(0).iter().all(|&it| usize::from(it) < cells.colours().len()),
            "{mode}"
        );
    }
}
