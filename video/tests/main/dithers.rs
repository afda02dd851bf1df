//! The dithers, by measurement.

use rheum_video::{
    Converter, Dither, Frame, Palette, Phosphor, Picture, Rgb, Rgbi, Screen, Settings, backend,
};

use crate::support::{convert, flat, light, mean_light, shown, test_frame};

const OURS: [Option<Dither>; 2] = [Some(Dither::Ordered), Some(Dither::Diffusion)];

#[test]
fn mixtures_give_the_light_of_the_colour() {
    let cases = [
        ("cga-mono", 0x80_8080),
        ("cga", 0x80_90B0),
        ("ega", 0xC0_8060),
        ("tandy", 0x30_6090),
        ("ega640", 0x70_9040),
    ];
    for ((mode, colour), dither) in
        cases.into_iter().flat_map(|case| OURS.map(|dither| (case, dither)))
    {
        let colour = Rgb::from_hex(colour);
        let mean = mean_light(&shown(&convert(mode, &flat(colour), dither)));
        let worst = mean
            .iter()
            .zip(light(colour))
            .map(|(got, wanted)| (got - wanted).abs())
            .fold(0.0, f64::max);
        assert!(worst < 0.02, "{mode} {dither:?}: {mean:?} for {:?}", light(colour));
    }
}

#[test]
fn greys_are_mixed_from_greys() {
    for level in (8..=248).step_by(16) {
        let picture = shown(&convert("ega", &flat(Rgb([level; 3])), Some(Dither::Ordered)));
        let coloured =
            picture.colours().filter(|Rgb([red, green, blue])| red != green || green != blue);
        assert!(coloured.count() < 64_000 / 16, "grey {level}");
    }
}

#[test]
fn dark_areas_have_no_lone_bright_dots() {
    for (mode, dither) in
        ["cga", "cga-mono", "ega"].into_iter().flat_map(|mode| OURS.map(|dither| (mode, dither)))
    {
        for dark in [0x10_1010, 0x20_2020, 0x28_1408, 0x08_1830] {
            let mut frame = Frame::new(Palette::new(&[Rgb::from_hex(dark), Rgb([200; 3])]));
            frame.fill(0..320, 0..20, 1);
            let picture = shown(&convert(mode, &frame, dither));
            let below_the_light = picture.colours().skip(20 * picture.width());
            assert_eq!(
                below_the_light.filter(|colour| colour.0.contains(&0xFF)).count(),
                0,
                "{mode} {dark:06x}"
            );
        }
    }
}

#[test]
fn the_ordered_pattern_stays_where_it_is_when_the_picture_moves() {
    let palette = Palette::new(&[Rgb::from_hex(0x70_5090), Rgb::from_hex(0xB0_A040)]);
    let with_edge_at = |edge| Frame::from_fn(palette.clone(), |x, _| u8::from(x >= edge));
    for mode in ["hercules", "cga", "ega640"] {
        let [before, after] = [100, 103]
            .map(|edge| shown(&convert(mode, &with_edge_at(edge), Some(Dither::Ordered))));
        let moved = 100 * before.width() / 320..=103 * before.width() / 320;
        let differences =
            before.colours().zip(after.colours()).enumerate().filter(|(_, (a, b))| a != b);
        let columns: Vec<_> = differences.map(|(at, _)| at % before.width()).collect();
        assert!(!columns.is_empty() && columns.iter().all(|x| moved.contains(x)), "{mode}");
    }
}

#[test]
fn our_dithers_fill_the_whole_hercules_screen() {
    for dither in OURS {
        let picture = shown(&convert("hercules", &flat(Rgb([0xF8; 3])), dither));
        let is_lit = |x, y| picture.rgb_at(x, y) == Phosphor::Green.lit();
        assert!((0..720).all(|x| (0..348).any(|y| is_lit(x, y))));
        assert!((0..348).all(|y| (0..720).any(|x| is_lit(x, y))));
    }
}

#[test]
fn no_dither_takes_the_nearest_colour() {
    for (colour, nearest) in
        [(0xB0_1010, Rgbi::Red), (0x60_5050, Rgbi::DarkGrey), (0xF0_F070, Rgbi::Yellow)]
    {
        let picture = shown(&convert("ega", &flat(Rgb::from_hex(colour)), Some(Dither::None)));
        assert!(picture.colours().all(|shown| shown == nearest.rgb()));
    }
}

#[test]
fn the_period_rule_of_ega640_alternates_the_first_nearest_pair() {
    // Byte 01 is the first whose mean, 00 00 55 with the rule's levels, is this colour.
    let picture = shown(&convert("ega640", &flat(Rgb::from_hex(0x00_0055)), Some(Dither::LucasV4)));
    let dots = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| picture.rgb_at(x, y));
    assert_eq!(dots, [Rgbi::Black, Rgbi::Blue, Rgbi::Blue, Rgbi::Black].map(Rgbi::rgb));
}

fn oklab(colour: Rgb) -> [f64; 3] {
    let times = |matrix: [[f64; 3]; 3], values: [f64; 3]| {
        matrix.map(|row| (0..3).map(|at| row[at] * values[at]).sum::<f64>())
    };
    let cones = times(
        [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]],
        light(colour),
    );
    times(
        [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]],
        cones.map(f64::cbrt),
    )
}

/// 100 times the root mean square distance in Oklab between each dot and its pixel.
fn fringe(picture: &Picture, frame: &Frame) -> f64 {
    let wanted = frame.palette().base.map(oklab);
    let squared = picture.colours().enumerate().map(|(dot, shown)| {
        let wanted = wanted[usize::from(frame.indices()[dot / 2])];
        oklab(shown).iter().zip(wanted).map(|(shown, wanted)| (shown - wanted).powi(2)).sum::<f64>()
    });
    100.0 * (squared.sum::<f64>() / (640.0 * 200.0)).sqrt()
}

/// The source is drawn in the 16 artefact colours, so all its error is at edges. The look-up gives
/// each dot its bit of its own pixel's pattern, which is the best that a look-up can do.
#[test]
fn composite_edges_fringe_less_than_with_a_look_up() {
    let composite = backend("cga-composite").unwrap();
    for (name, card) in
        [("harbour.png", "old"), ("harbour.png", "new"), ("chart.png", "old"), ("chart.png", "new")]
    {
        let mut settings = Settings::default();
        settings.card = card.parse().ok();
        let inks =
            Converter::showing(composite, &flat(Rgb::BLACK), &settings).unwrap().inks().to_vec();
        let frame = Frame::from_indices(Palette::new(&inks), test_frame(name).indices()).unwrap();

        let mut dump = vec![0; 16384];
        for (at, pattern) in frame.indices().iter().enumerate() {
            let (x, y) = (at % 320, at / 320);
            dump[y % 2 * 8192 + y / 2 * 80 + x / 4] |= (pattern * 0x11) & (0xC0 >> (x % 4 * 2));
        }
        let mut looked_up = Screen::new(composite, &settings).unwrap();
        looked_up.load_dump(&dump).unwrap();

        let modelled = shown(&Converter::showing(composite, &frame, &settings).unwrap());
        let [look_up, ours] =
            [&looked_up.show().unwrap().picture, &modelled].map(|picture| fringe(picture, &frame));
        println!("{name} {card}: look-up {look_up:.1}, modelled {ours:.1}");
        assert!(ours < 0.9 * look_up);
    }
}

#[test]
fn each_artefact_colour_comes_through_flat() {
    let inks = convert("cga-composite", &flat(Rgb::BLACK), None).inks().to_vec();
    let picture = shown(&convert(
        "cga-composite",
        &Frame::from_fn(Palette::new(&inks), |_, y| y as u8 % 16),
        None,
    ));
    for (y, x) in (0..16).flat_map(|y| (16..624).map(move |x| (y, x))) {
        let off = picture
            .rgb_at(x, y)
            .0
            .iter()
            .zip(inks[y].0)
            .map(|(got, wanted)| got.abs_diff(wanted))
            .max();
        assert!(off <= Some(2), "pattern {y} at {x}: {}", picture.rgb_at(x, y));
    }
}
