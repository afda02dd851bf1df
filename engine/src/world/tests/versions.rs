//! Art for each kind of card, and larger screens.

use rheum_video::{BACKENDS, Converter, Settings, Size};

use super::*;
use crate::game::ArtKind;
use crate::testing::errors_with_files;

const USUAL: Rgb = Rgb([170, 0, 0]);
const RICH: Rgb = Rgb([201, 99, 33]);
const SOURCE: &str = "game \"T\" { art vga \"rich\" }
    costume suit { frame \"suit.png\"; animation stand frame 1 }
    room hall { object post { at 100,100; costume suit; verb look-at { log 1 } } }";

#[test]
fn a_version_is_drawn_on_its_cards_alone_and_clicks_go_by_the_usual_art() {
    let usual = png((11, 11), &[USUAL], |x, _| (x == 5).then_some(0));
    let files = [("suit.png", usual), ("rich/suit.png", png((11, 11), &[RICH], |_, _| Some(0)))];
    let mut player = Player::new(game_with_files(SOURCE, &files));
    player.wait(1);
    let targets = player.world.targets();
    for &backend in BACKENDS {
        let kind = player.world.game.art_kind_for(backend);
        assert_eq!(kind.is_some(), ["vga", "modex", "svga"].contains(&backend.mode().name));
        player.world.seen_as(
            &mut Locale::default(),
            crate::world::Rendition { art_kind: kind, has_few_inks: false },
            |world| {
                let counts = [USUAL, RICH].map(|colour| pixels_of(world, colour).len());
                assert_eq!(counts, if kind == Some(ArtKind::Vga) { [0, 121] } else { [11, 0] });
                assert_eq!(world.targets(), targets);
            },
        );
    }
}

#[test]
fn a_version_of_another_size_or_a_folder_with_none_is_an_error() {
    let square = |side| png((side, side), &[USUAL], |_, _| Some(0));
    for (path, wanted) in [
        ("rich/suit.png", "rich/suit.png: it is 12x12, but the usual one is 11x11"),
        ("rich/suit-2.png", "rich: no file here has the path of a picture or a costume"),
    ] {
        let errors = errors_with_files(SOURCE, &[("suit.png", square(11)), (path, square(12))]);
        assert!(errors.contains(wanted), "{errors}");
    }
}

#[test]
fn a_larger_screen_is_exact_where_it_fits_and_can_be_drawn_on_every_mode() {
    for (width, height, exact) in [(640, 480, "svga"), (320, 240, "modex")] {
        let checks =
            png((width, height), &[Rgb::BLACK, Rgb::WHITE], |x, y| Some((x + y) as u8 & 1));
        let source = format!(
            "game \"T\" {{ screen {width},{height} }}; room hall {{ background \"a.png\" }}
            on start {{ narrate \"Words\" }}"
        );
        let mut player = Player::new(game_with_files(&source, &[("a.png", checks)]));
        player.wait(2);
        let frame = player.world.frame();
        assert_eq!(frame.size(), Size::new(width, height));
        for &backend in BACKENDS {
            let scene = player.world.scene(None);
            let mut converter = Converter::new(backend, &scene, &Settings::default()).unwrap();
            converter.draw(&frame).unwrap();
            let (shown, colours) =
                (converter.screen().show().unwrap().picture, frame.palette().cycled());
            if backend.mode().name == exact {
                let wanted = frame.indices().iter().map(|&it| colours[usize::from(it)]);
                assert!(shown.colours().eq(wanted), "{exact}");
            }
        }
    }
}

#[test]
fn every_included_layout_fills_a_larger_screen() {
    for layout in ["nine-verbs", "one-click", "verb-coin"] {
        let player = Player::of(&format!("game \"T\" {{ screen 640,480 }}; include {layout}"));
        let corner = player.world.targets().iter().map(|it| it.1).reduce(Rect::joined).unwrap().end;
        assert!(corner.x == 640 && corner.y > 470, "{layout}: {corner}");
        assert!(player.world.font().line_height() >= 18, "{layout}");
    }
}

#[test]
fn large_text_that_is_reduced_has_every_dot_of_the_usual_font_and_keeps_its_letters_apart() {
    let inked = |screen: &str, at: Point| {
        let player = Player::of(&format!(
            "game \"T\" {{ {screen} }}; on start {{ cut-scene {{ sleep-for 9 }} }}
            caption note \"Seize the Eagles, 1988\" {{ at {at} }}"
        ));
        let backend = *BACKENDS.iter().find(|it| it.mode().name == "vga").unwrap();
        let scene = player.world.scene(None);
        let mut converter = Converter::new(backend, &scene, &Settings::default()).unwrap();
        converter.draw(&player.world.frame()).unwrap();
        let shown = converter.screen().show().unwrap().picture;
        let dots = Rect::SCREEN.points().zip(shown.colours()).filter(|it| it.1 == Rgb::WHITE);
        let dots: Vec<_> = dots.map(|it| it.0).collect();
        let corner = Point::new(dots.iter().map(|it| it.x).min().unwrap(), dots[0].y);
        dots.iter().map(|&it| it - corner).collect::<Vec<_>>()
    };
    let usual = inked("", Point::new(160, 50));
    for step in 0..12 {
        let reduced = inked("screen 640,480", Point::new(300 + step, 100 + step));
        assert!(usual.iter().all(|it| reduced.contains(it)), "{step}");
        // The large font's rounded corners may add dots, but only within the letters.
        let is_in_a_letter = |dot: &Point| usual.iter().any(|it| it.x == dot.x);
        assert!(reduced.iter().all(is_in_a_letter), "{step}");
        assert!(10 * reduced.len() <= 11 * usual.len(), "{step}");
    }
}
