//! The palette, dither and tone that are chosen for what a card cannot show exactly.

use std::collections::BTreeSet;

use fastrand::Rng;
use rheum_video::{CgaColours, Dither, Factor, PaletteChoice, Picture, Rgb, Rgbi, Settings, Tone};

use super::{bars, dac_colours, differing, edited, names, noise, shown, still, with};
use crate::support::{mean_light, picture};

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
