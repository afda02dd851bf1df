//! Undoing an enlargement, and placing art that fits.

use fastrand::Rng;
use rheum_video::{Cells, Dither, Fit, KeyColour, Picture, Rgb, Rgbi, Settings, Still, backend};
use strum::VariantArray;

use super::{dac_colours, differing, edited, names, noise, shown, still};
use crate::support::{picture, read};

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
