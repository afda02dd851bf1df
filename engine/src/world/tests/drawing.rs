//! What gets into the frame.

use rheum_video::{Marking, Rgbi};

use super::*;

const RED: Rgb = Rgb::from_hex(0xFF_5555);
const GREEN: Rgb = Rgb::from_hex(0x55_FF55);

/// Blocks of 10x20 in two colours, and a room to put them in.
fn blocks(in_room: &str, on_start: &str) -> World {
    let source = format!(
        r#"game "T" {{ interface full-screen }}
        costume block {{ sheet "block.png" cell 10,20 }}
        actor a {{ in r at 100,100; costume block }}; actor b {{ costume block }}
        room r {{ background "blue.png"; {in_room} }}
        on start {{ cut-scene {{ set-actor-color b light-red to light-green; {on_start}; sleep-for 9 seconds }} }}"#
    );
    let files = [
        ("block.png", png((10, 20), &[RED], |x, y| (x > 0 || y > 0).then_some(0))),
        ("blue.png", png((320, 200), &[Rgbi::Blue.rgb()], |_, _| Some(0))),
        (
            "left.png",
            png((320, 200), &[Rgb::BLACK, Rgb::WHITE], |x, y| Some((x < 100 && y <= 110).into())),
        ),
    ];
    let mut player = Player::new(game_with_files(&source, &files));
    player.wait(1);
    assert_eq!(player.notes, []);
    player.world
}

fn bounds(pixels: &[Point]) -> Rect {
    let (across, down) = (|| pixels.iter().map(|it| it.x), || pixels.iter().map(|it| it.y));
    Rect::spanning(
        Point::new(across().min().unwrap(), down().min().unwrap()),
        Point::new(across().max().unwrap(), down().max().unwrap()),
    )
}

#[test]
fn a_sprite_may_have_255_clear_and_0_solid_and_is_mirrored_to_face_left() {
    let [right, left] = ["face a right", "face a left"].map(|it| pixels_of(&blocks("", it), RED));
    assert_eq!(
        (right.len(), bounds(&right)),
        (199, Rect::spanning(Point::new(95, 81), Point::new(104, 100)))
    );
    assert!(
        !right.contains(&Point::new(95, 81))
            && !left.contains(&Point::new(105, 81))
            && left.contains(&Point::new(96, 81))
    );
}

#[test]
fn scale_runs_from_a_speck_to_the_whole_screen() {
    assert_eq!(pixels_of(&blocks("", "set-scale a 1%"), RED).len(), 1);
    assert_eq!(
        bounds(&pixels_of(&blocks("", "set-scale a 1000%; put a at 160,199"), RED)).size(),
        Point::new(100, 200)
    );
}

#[test]
fn the_nearer_actor_is_in_front_and_a_z_plane_hides_who_is_behind_it() {
    let red = |in_room, on_start| pixels_of(&blocks(in_room, on_start), RED).len();
    assert_eq!([red("", "put b at 100,101"), red("", "put b at 100,99")], [10, 199]);
    for number in 1..=3 {
        let plane = format!("z-plane {number} \"left.png\"");
        assert_eq!(pixels_of(&blocks(&plane, "put a at 100,109"), RED).len(), 100);
        assert_eq!(pixels_of(&blocks(&plane, "put a at 100,110"), RED).len(), 199);
    }
    assert_eq!(red("z-plane 2 \"left.png\" baseline 50", "face a right"), 199);
    assert_eq!(
        red("z-plane 2 \"left.png\" baseline 50; box b 100,100 behind 2", "face a right"),
        100
    );
    assert_eq!(red("z-plane 2 \"left.png\"; box b 100,100 behind nothing", "face a right"), 199);
}

#[test]
fn an_object_shows_the_picture_of_its_state() {
    let object = r#"object o { at 5,5; state none; state lit picture pixels ["aa" "a."] }"#;
    let [none, lit] =
        ["face a right", "state-of o is lit"].map(|it| pixels_of(&blocks(object, it), GREEN));
    assert_eq!((none, lit), (vec![], vec![Point::new(5, 5), Point::new(6, 5), Point::new(5, 6)]));
}

#[test]
fn speech_from_beyond_any_edge_or_of_one_huge_word_stays_on_screen_with_its_outline() {
    let ink_of = |text: &str| crate::font::Font::builtin().ink(text).len();
    for text in ["Over here".to_owned(), "W".repeat(70), "Ågy, a long line that wraps. ".repeat(4)]
    {
        for place in ["-500,100", "900,100", "100,-500", "100,900", "0,0", "319,199", "160,100"] {
            let world = blocks("", &format!("put a at {place}; meanwhile say a \"{text}\""));
            let (frame, ink) = (world.frame(), pixels_of(&world, Rgb::WHITE));
            assert_eq!(ink.len(), ink_of(&text), "{place}");
            for point in ink
                .iter()
                .flat_map(|&it| Rect::sized(it - Point::new(1, 1), Point::new(3, 3)).points())
            {
                assert!(
                    Rect::SCREEN.contains(point)
                        && [Rgb::WHITE, Rgb::BLACK].contains(&colour_at(&frame, point)),
                    "{place}"
                );
                assert_eq!(frame.markings()[(point.y * 320 + point.x) as usize], Marking::Solid);
            }
        }
    }
}

#[test]
fn two_speakers_do_not_write_over_each_other_and_a_long_speech_has_pages() {
    let world = blocks(
        "",
        "put b at 104,100; set-actor-talk-color b yellow; meanwhile say a \"One\"; meanwhile say b \"Two\"",
    );
    assert!(
        bounds(&pixels_of(&world, Rgb::WHITE))
            .within(bounds(&pixels_of(&world, Rgbi::Yellow.rgb())))
            .is_empty()
    );

    let mut world = blocks("", &format!("meanwhile say a \"{}last\"", "word\\n".repeat(16)));
    let first_page = pixels_of(&world, Rgb::WHITE).len();
    world.activity.tick += 300;
    let ink_of = |text| crate::font::Font::builtin().ink(text).len();
    assert_eq!(
        [first_page, pixels_of(&world, Rgb::WHITE).len()],
        [8 * ink_of("word"), 8 * ink_of("word") + ink_of("last")]
    );
}

#[test]
fn words_show_in_the_dark_and_dark_words_have_a_light_outline() {
    let world = blocks("", "fade-out over 0 ticks; meanwhile narrate \"Later\" in #102030");
    let outline = pixels_of(&world, Rgb::WHITE).len();
    assert_eq!(world.palette().fade, rheum_video::Fade::LIT);
    assert!(outline > 100 && outline + pixels_of(&world, Rgb::BLACK).len() == 64_000);
}

#[test]
fn a_carried_item_keeps_its_colours_in_a_room_with_another_palette() {
    let gold = [0xF0_C430, 0xA8_7010].map(Rgb::from_hex);
    let rainbow = |turn: usize| {
        (0..=255).map(|it: u8| Rgb([[it, 255 - it, 77], [9, it, it / 2]][turn])).collect::<Vec<_>>()
    };
    let files = [
        ("icon.png", png((4, 4), &gold, |x, _| Some(x as u8 % 2))),
        ("0.png", png((320, 144), &rainbow(0), |x, _| Some(x as u8))),
        ("1.png", png((320, 144), &rainbow(1), |x, _| Some(x as u8))),
    ];
    let source = r#"actor a; object coin { carried-by a; icon "icon.png" }; on key { change-room two }
        room one { background "0.png"; cycle c 0 to 99 every 1 tick }; room two { background "1.png" }"#;
    let mut player = Player::new(game_with_files(source, &files));
    for (turn, inputs) in [&[][..], &[Input::Key('z')]].into_iter().enumerate() {
        player.send(inputs);
        assert_eq!(gold.map(|colour| pixels_of(&player.world, colour).len()), [8, 8]);
        // The room gives up a few of its 256 colours for that, and hardly shows it.
        let frame = player.world.frame();
        let is_near = |x: i32| {
            colour_at(&frame, Point::new(x, 9))
                .0
                .into_iter()
                .zip(rainbow(turn)[x as usize].0)
                .all(|(a, b)| a.abs_diff(b) <= 4)
        };
        assert!((100..256).all(is_near));
    }
}

#[test]
fn a_cycle_turns_only_its_own_entries_and_can_be_stopped() {
    let mut player = Player::of(
        "room r { background \"rooms/quay.png\"; cycle water 16 to 19 every 12 ticks }; on key { set-cycle water off }",
    );
    let before = player.world.frame();
    player.wait(12);
    let after = player.world.frame();
    let changed: Vec<_> = Rect::SCREEN
        .points()
        .filter(|&it| colour_at(&before, it) != colour_at(&after, it))
        .collect();
    assert!(
        before.indices() == after.indices()
            && bounds(&changed).start.y >= 64
            && bounds(&changed).start.x > 230
    );
    player.send(&[Input::Key('z')]);
    assert_eq!(player.world.palette().cycles, []);
}

#[test]
fn a_shake_moves_the_room_and_then_leaves_it_where_it_was() {
    let mut world = blocks("", "meanwhile shake-for 12 ticks");
    let tops: Vec<_> = (0..5)
        .map(|_| {
            (0..3)
                .map(|_| world.tick(&[]))
                .last()
                .map(|_| bounds(&pixels_of(&world, RED)).start.y)
                .unwrap()
        })
        .collect();
    assert_eq!(tops, [80, 82, 79, 81, 81]);
}

#[test]
#[ignore = "needs ../shared"]
fn real_aseprite_files_are_costumes() {
    let folder = crate::testing::project_path("../shared/corpus/sprites");
    let costume = |name: &str| {
        game_with_files("costume c \"a\"", &[("a", std::fs::read(folder.join(name)).unwrap())])
            .media
            .costumes["c"]
            .clone()
    };
    let actions =
        |name| costume(name).actions().iter().map(Name::to_string).collect::<Vec<_>>().join(" ");
    assert_eq!(
        ["ball.aseprite", "layers_and_tags.aseprite", "tags.aseprite"].map(actions),
        ["squash", "t1 t2 t3", "tag-1 tag-2 tag-3"]
    );
    assert_eq!(costume("ball.aseprite").animation("squash", Facing::Front).0.ticks(), 12 * 6);

    let player = costume("player.aseprite");
    let walks = [Facing::Front, Facing::Back, Facing::Right, Facing::Left]
        .map(|facing| player.animation("walk", facing));
    assert_eq!(
        walks.map(|(animation, is_mirrored)| (animation.ticks(), is_mirrored)),
        // The walk to the right is a ping-pong that is played once, and so only one way.
        [(48, false), (48, false), (48, false), (48, true)]
    );
    let standing = &player.cel(player.animation("stand", Facing::Front).0, 0).bitmap;
    assert!(standing.size.x < 24 && standing.pixels().contains(&None));
}

#[test]
fn a_costume_can_be_like_another_and_a_state_can_have_a_place_of_its_own() {
    let source = r#"game "T" { interface full-screen }
        costume first { sheet "red.png" cell 10,20; animation stand frame 2 }
        costume copy { like first; sheet "green.png" cell 10,20 }
        actor a { in r at 100,100; costume copy }
        room r { background "blue.png"; object o { area 0,0 5,5; state s picture "red.png" at 200,30 } }"#;
    let second_cell = |colour| png((20, 20), &[colour], |x, _| (x >= 10).then_some(0));
    let files = [
        ("red.png", second_cell(RED)),
        ("green.png", second_cell(GREEN)),
        ("blue.png", png((320, 200), &[Rgbi::Blue.rgb()], |_, _| Some(0))),
    ];
    let mut player = Player::new(game_with_files(source, &files));
    player.wait(1);
    assert_eq!(pixels_of(&player.world, GREEN).len(), 200);
    assert_eq!(
        bounds(&pixels_of(&player.world, RED)),
        Rect::spanning(Point::new(210, 30), Point::new(219, 49))
    );
}
