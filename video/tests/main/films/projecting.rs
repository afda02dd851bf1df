use std::collections::BTreeSet;

use rheum_video::{
    BACKENDS, Converter, DacColour, Dither, Fit, Frame, Print, Projector, Reel, Rgb,
};
use rheum_video::{Settings, backend};

use super::flc_file::{colours, flc, frame, pixels};
use super::{gif, pictures};
use crate::support::{light, shown};

fn print_of(file: &[u8], fit: Fit) -> Print {
    Print::new(&Reel::new(file.to_vec()).unwrap(), fit).unwrap()
}

fn colours_of(frame: &Frame) -> Vec<Rgb> {
    let colour = |&index: &u8| DacColour::showing(frame.palette().base[usize::from(index)]).rgb();
    frame.indices().iter().map(colour).collect()
}

/// `count` of the DAC's colours, which no other `shade` has.
fn ramp(shade: u8, count: usize) -> Vec<[u8; 3]> {
    let colour = |at: usize| [at as u8 % 16 * 4, at as u8 / 16 * 4, 10 + shade];
    (0..count).map(|at| DacColour::from_levels(colour(at)).rgb().0).collect()
}

/// A dot moves over a ground of `count` colours, and then the palette changes.
fn moving_dot(size @ [width, height]: [u16; 2], count: usize) -> Vec<u8> {
    let picture = |dot: usize| {
        let area = 0..usize::from(width) * usize::from(height);
        let mut indices: Vec<_> = area.map(|at| (at / 3 % count) as u8).collect();
        indices[10 * usize::from(width) + dot] ^= 1;
        pixels(&indices)
    };
    let frames = [
        frame(0, &[colours(&ramp(0, count)), picture(17)]),
        frame(0, &[picture(18)]),
        frame(0, &[]),
        frame(0, &[colours(&ramp(30, count))]),
    ];
    flc(size, 100, &frames)
}

/// Each frame covers `width` pixels of a line with a palette of its own.
fn local_palettes(width: u16, step: u16) -> Vec<u8> {
    let frame = |number: u8| ::gif::Frame {
        left: u16::from(number) * step,
        palette: Some(ramp(number * 9, 200).concat()),
        ..::gif::Frame::from_indexed_pixels(width, 1, (0..width as u8).collect::<Vec<_>>(), None)
    };
    gif::file([320, 200], &[0, 1, 2].map(frame))
}

#[test]
fn a_film_that_a_frame_can_hold_is_fitted_exactly_as_its_stills_are() {
    let films = [
        moving_dot([320, 200], 256),
        moving_dot([33, 21], 200),
        local_palettes(200, 0),
        local_palettes(50, 60),
    ];
    for (film, file) in films.iter().enumerate() {
        for fit in [Fit::Contain, Fit::Cover, Fit::Stretch] {
            let mut projector = Projector::new(&print_of(file, fit), None).unwrap();
            for (number, picture) in pictures(file).unwrap().iter().enumerate().rev() {
                projector.seek(number).unwrap();
                let still = colours_of(&Frame::from_picture(picture, fit, None));
                assert!(colours_of(projector.frame()) == still, "film {film}, {fit}, {number}");
            }
        }
    }
}

#[test]
fn a_film_of_too_many_colours_has_one_palette_with_true_black_and_keeps_its_light() {
    for file in [local_palettes(200, 60), moving_dot([500, 500], 256)] {
        let mut projector = Projector::new(&print_of(&file, Fit::Contain), None).unwrap();
        let palette = projector.frame().palette().clone();
        assert_eq!(projector.dither(), Dither::Ordered);
        for (number, picture) in pictures(&file).unwrap().iter().enumerate() {
            projector.seek(number).unwrap();
            assert!(*projector.frame().palette() == palette);
            let ours = colours_of(projector.frame());
            let still = colours_of(&Frame::from_picture(picture, Fit::Contain, None));
            assert_eq!(ours[100 * 320], Rgb::BLACK);
            let sum = |all: &[Rgb], channel: usize| all.iter().map(|&it| light(it)[channel]).sum();
            let [ours, still]: [[f64; 3]; 2] =
                [ours, still].map(|all| [0, 1, 2].map(|channel| sum(&all, channel)));
            let luminance = |[red, green, blue]: [f64; 3]| 0.21 * red + 0.72 * green + 0.07 * blue;
            let ratio = luminance(ours) / luminance(still);
            assert!((0.95..1.05).contains(&ratio), "frame {number}: {ratio}");
            // Colours are merged by how they look, and a dim channel beside bright ones hardly
            // shows. So each channel's error is measured against all the light, and not its own.
            let errors = [0, 1, 2].map(|it| (ours[it] - still[it]).abs() / luminance(still));
            assert!(errors.iter().all(|&error| error < 0.05), "frame {number}: {errors:?}");
        }
    }
}

#[test]
fn a_full_palette_gives_up_one_colour_for_the_bars() {
    let file = moving_dot([40, 40], 256);
    let mut projector = Projector::new(&print_of(&file, Fit::Contain), None).unwrap();
    for (number, picture) in pictures(&file).unwrap().iter().enumerate() {
        projector.seek(number).unwrap();
        let ours: BTreeSet<_> = colours_of(projector.frame()).into_iter().collect();
        let own: BTreeSet<_> = picture.colours().collect();
        assert_eq!(ours.difference(&own).collect::<Vec<_>>(), [&Rgb::BLACK]);
        assert_eq!(own.difference(&ours).count(), 1);
    }
}

#[test]
fn only_the_strips_that_change_are_dirty() {
    for (size, strip) in [([320, 200], (16..24, 10..11)), ([640, 400], (8..16, 5..6))] {
        let print = print_of(&moving_dot(size, 256), Fit::Contain);
        let mut projector = Projector::new(&print, None).unwrap();
        projector.mark_clean();
        assert!(projector.seek(1).unwrap());
        assert_eq!(projector.frame().dirty().areas().collect::<Vec<_>>(), [strip]);
        projector.mark_clean();
        assert!(!projector.seek(2).unwrap() && projector.frame().dirty().is_clean());
    }
}

#[test]
fn every_mode_plays_without_diffusion_and_shows_a_frame_alike_however_it_got_there() {
    let print = print_of(&moving_dot([320, 200], 40), Fit::Contain);
    for &backend in BACKENDS {
        let after = |frames: &[usize]| {
            let mut converter =
                Converter::new(backend, print.scene(), &Settings::default()).unwrap();
            let mut projector = Projector::new(&print, None).unwrap();
            for &frame in frames {
                projector.seek(frame).unwrap();
                converter.draw(projector.frame()).unwrap();
                projector.mark_clean();
            }
            assert_ne!(converter.dither(), Dither::Diffusion);
            shown(&converter)
        };
        assert!(after(&[3, 0, 1]) == after(&[1]), "{}", backend.mode().name);
        assert!(after(&[1]) != after(&[3]), "{}", backend.mode().name);
    }
}

#[test]
fn sixteen_entries_stay_exact_on_vga16_through_a_change_of_palette() {
    let file = moving_dot([320, 200], 16);
    let print = print_of(&file, Fit::Contain);
    let vga16 = backend("vga16").unwrap();
    let mut converter = Converter::new(vga16, print.scene(), &Settings::default()).unwrap();
    let mut projector = Projector::new(&print, None).unwrap();
    for (number, picture) in pictures(&file).unwrap().iter().enumerate() {
        projector.seek(number).unwrap();
        converter.draw(projector.frame()).unwrap();
        assert!(shown(&converter).colours().eq(picture.colours()), "frame {number}");
    }
}
