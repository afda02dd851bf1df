//! From a picture of any size to the frame, and from the dots to the tube.

use rheum_video::{ColourCycle, Converter, CycleDirection, Dither, Fit, Frame, Palette, Picture};
use rheum_video::{Rgb, Rgbi, Settings, TubeSize, backend};

use crate::support::{convert, light, mean_light, picture, shown, test_frame};

const RED: Rgb = Rgb([255, 0, 0]);

fn colour_at(frame: &Frame, x: usize, y: usize) -> Rgb {
    frame.palette().base[usize::from(frame.indices()[y * Frame::WIDTH + x])]
}

/// The width and height of what is not black.
fn covered(width: usize, height: usize, fit: Fit) -> (usize, usize) {
    let frame = Frame::from_picture(
        &picture(width, height, |x, y| Rgb([255, (x + y) as u8 % 2, 0])),
        fit,
        None,
    );
    let lit = |x, y| colour_at(&frame, x, y) != Rgb::BLACK;
    ((0..320).filter(|&x| lit(x, 99)).count(), (0..200).filter(|&y| lit(159, y)).count())
}

#[test]
fn containing_keeps_the_shape_that_the_picture_has_on_a_4_3_tube() {
    for (size, expected) in [
        ((640, 480), (320, 200)),
        ((100, 100), (240, 200)),
        ((1, 1), (240, 200)),
        ((1920, 1080), (320, 150)),
        ((960, 600), (320, 167)),
        ((640, 350), (320, 200)),
        ((320, 144), (320, 144)),
        ((4000, 1), (320, 1)),
        ((1, 4000), (1, 200)),
    ] {
        assert_eq!(covered(size.0, size.1, Fit::Contain), expected, "{size:?}");
        assert_eq!(covered(size.0, size.1, Fit::Cover), (320, 200));
        assert_eq!(covered(size.0, size.1, Fit::Stretch), (320, 200));
    }
}

#[test]
fn covering_cuts_off_both_sides_equally() {
    let wide = picture(1200, 300, |x, _| if (400..800).contains(&x) { RED } else { Rgb::WHITE });
    let frame = Frame::from_picture(&wide, Fit::Cover, None);
    assert!((0..320).all(|x| colour_at(&frame, x, 0) == RED));
}

#[test]
fn shrinking_averages_light_not_levels() {
    let chequered =
        picture(640, 400, |x, y| if (x + y) % 2 == 0 { Rgb::WHITE } else { Rgb::BLACK });
    let Rgb([level, ..]) = colour_at(&Frame::from_picture(&chequered, Fit::Contain, None), 50, 50);
    assert!((187..=188).contains(&level));
}

#[test]
fn an_enlarged_screenshot_gives_its_frame_back() {
    let frame = test_frame("chart.png");
    for (across, down) in [(1, 1), (3, 3), (5, 6)] {
        let large =
            picture(320 * across, 200 * down, |x, y| colour_at(&frame, x / across, y / down));
        let back = Frame::from_picture(&large, Fit::Contain, None);
        assert!((0..64_000).all(
            |at| colour_at(&back, at % 320, at / 320) == colour_at(&frame, at % 320, at / 320)
        ));
    }
}

#[test]
fn enlarging_keeps_indices_and_lays_clear_pixels_over_black() {
    let sprite = Picture::indexed(2, 1, vec![1, 0], vec![Rgb::WHITE, RED])
        .unwrap()
        .with_alpha(vec![255, 0])
        .unwrap();
    let frame = Frame::from_picture(&sprite, Fit::Stretch, None);
    assert_eq!((frame.indices()[159], colour_at(&frame, 159, 0)), (1, RED));
    assert_eq!(colour_at(&frame, 160, 0), Rgb::BLACK);

    let half = Frame::from_picture(&sprite.with_alpha(vec![128, 255]).unwrap(), Fit::Stretch, None);
    assert_eq!(colour_at(&half, 0, 0), Rgb([188, 0, 0]));
}

#[test]
fn a_shrunk_picture_still_cycles() {
    let indices = (0..640 * 480)
        .map(|at| if at % 640 < 320 { 1 + (at / 640 % 2) as u8 } else { (at % 2 * 3) as u8 });
    let source = Picture::indexed(
        640,
        480,
        indices.collect(),
        vec![Rgb::BLACK, RED, Rgb([0, 0, 255]), Rgb::WHITE],
    )
    .unwrap();
    let source = source
        .with_cycles(ColourCycle::new(1..=2, CycleDirection::Up, 100).into_iter().collect())
        .unwrap();
    let frame = Frame::from_cycling_picture(&source, Fit::Contain, None);
    assert_eq!(frame.palette().cycles, source.cycles());
    assert!((0..200).all(|y| matches!(frame.indices()[y * 320 + 10], 1 | 2)));
    assert!((187..=188).contains(&colour_at(&frame, 300, 10).0[0]));
}

#[test]
fn many_colours_come_down_to_256_with_their_light_kept() {
    let gradient =
        picture(320, 200, |x, y| Rgb([(x * 255 / 319) as u8, (y * 255 / 199) as u8, 90]));
    for dither in [Dither::None, Dither::Ordered, Dither::Diffusion] {
        let on_vga = shown(&convert(
            "vga",
            &Frame::from_picture(&gradient, Fit::Contain, Some(dither)),
            None,
        ));
        for (got, wanted) in mean_light(&on_vga).into_iter().zip(mean_light(&gradient)) {
            assert!((got - wanted).abs() < 0.005, "{dither}: {got} for {wanted}");
        }
        let far = on_vga
            .colours()
            .zip(gradient.colours())
            .filter(|(a, b)| (light(*a)[1] - light(*b)[1]).abs() > 0.15);
        assert!(far.count() < 100, "{dither}");
    }
}

#[test]
fn the_tube_is_4_3_with_even_dots() {
    let frame = test_frame("chart.png");
    for (mode, width, block) in [("cga", 1600, (5, 6)), ("ega640", 3200, (5, 12))] {
        let dots = convert(mode, &frame, None).screen().show().unwrap();
        let tube = dots.at_size(dots.even_size()).unwrap();
        assert_eq!((tube.width(), tube.height()), (width, width * 3 / 4));
        let expected = (0..tube.colours().len())
            .map(|at| dots.picture.rgb_at(at % width / block.0, at / width / block.1));
        assert!(tube.colours().eq(expected), "{mode}");
    }
}

#[test]
fn any_size_of_tube_keeps_the_light_of_the_dots() {
    let dots = convert("hercules", &test_frame("chart.png"), None).screen().show().unwrap();
    assert_eq!(dots.even_size(), TubeSize::within(1440, 1080));
    for size in [dots.even_size(), TubeSize::within(1000, 333), TubeSize::within(0, 0)] {
        let difference = mean_light(&dots.at_size(size).unwrap())[1] - mean_light(&dots.picture)[1];
        assert!(difference.abs() < 0.003, "{size:?}");
    }
}

#[test]
fn a_crt_adds_the_border_colour_scan_lines_and_glow() {
    let mut settings = Settings::default().with_dither(Dither::None);
    settings.background = Some(Rgbi::Red);
    let frame =
        Frame::from_fn(Palette::new(&[Rgbi::LightCyan.rgb(), RED]), |x, _| u8::from(x >= 160));
    let dots = Converter::showing(backend("cga").unwrap(), &frame, &settings)
        .unwrap()
        .screen()
        .show()
        .unwrap();
    let tube = dots.on_crt(dots.even_size()).unwrap();

    assert!(matches!(tube.rgb_at(20, 20), Rgb([100..=255, 0, 0])), "the border is the background");
    let greens: Vec<_> = (600..606).map(|y| tube.rgb_at(400, y).0[1]).collect();
    assert!(greens.iter().max().unwrap() - greens.iter().min().unwrap() > 40, "{greens:?}");
    assert!(
        tube.rgb_at(803, 600).0[1] > 20 && tube.rgb_at(900, 600).0[1] == 0,
        "cyan glows over its edge"
    );
}
