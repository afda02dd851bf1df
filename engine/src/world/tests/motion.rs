//! Wipes, parallax, gliding, elevation and regions.

use super::*;

const RED: Rgb = Rgb([200, 10, 10]);
const GREEN: Rgb = Rgb([10, 200, 10]);
const BLUE: Rgb = Rgb([10, 10, 200]);

fn player_of(source: &str) -> Player {
    let plain = |size, colour| png(size, &[colour], |_, _| Some(0));
    let files = [
        ("red.png", plain((320, 200), RED)),
        ("green.png", plain((320, 200), GREEN)),
        ("dot.png", plain((1, 1), BLUE)),
        ("ground.png", png((960, 200), &[GREEN], |_, y| (y >= 100).then_some(0))),
    ];
    let source = format!("game \"T\" {{ interface full-screen }}\n{source}");
    let mut player = Player::new(game_with_files(&source, &files));
    player.wait(1);
    player
}

fn wiping(style: &str) -> Player {
    player_of(&format!(
        "room a {{ background \"red.png\" }}; room b {{ background \"green.png\" }}
        on start {{ cut-scene {{ change-room b by {style} over 40 ticks; sleep-for 9 }} }}"
    ))
}

#[test]
fn every_wipe_only_takes_from_the_old_room_and_adds_to_the_new_and_saves_at_any_tick() {
    for style in <sim::wipe::WipeStyle as strum::VariantNames>::VARIANTS {
        let (mut player, mut areas) = (wiping(style), Vec::new());
        for _ in 0..=10 {
            let frame = player.world.frame();
            player.load_in(player.world.game.clone());
            assert!(player.world.frame().indices() == frame.indices(), "{style}");
            areas.push([RED, GREEN].map(|it| pixels_of(&player.world, it).len()));
            player.wait(4);
        }
        assert!(areas.is_sorted_by(|a, b| a[0] >= b[0] && a[1] <= b[1] && a != b), "{style}");
        assert_eq!([areas[0], areas[10]], [[64000, 0], [0, 64000]], "{style}");
    }
}

#[test]
fn a_wipes_edge_moves_the_way_that_it_is_named() {
    for (way, first) in
        [("left", [319, 99]), ("right", [0, 99]), ("up", [9, 199]), ("down", [9, 0])]
    {
        for kind in ["wipe", "scroll"] {
            let mut player = wiping(&format!("{kind}-{way}"));
            player.wait(10);
            let new = pixels_of(&player.world, GREEN);
            assert!(new.len() == 16000 && new.contains(&first.into()), "{kind}-{way}");
        }
    }
}

#[test]
fn a_layer_moves_by_its_share_of_the_cameras_way_behind_or_before_the_room() {
    let player = player_of(
        "room road {
          background \"ground.png\"
          parallax \"dot.png\" at 100,50 speed 25%
          parallax \"dot.png\" at 100,150 speed 25%
          parallax \"dot.png\" at 400,160 speed 150%
        }
        on start { camera-cut to 360,100; log camera-position }",
    );
    assert_eq!(pixels_of(&player.world, BLUE), [Point::new(50, 50), Point::new(100, 160)]);
    assert_eq!(player.logged(), ["360,100"]);
}

#[test]
fn a_thing_glides_evenly_and_is_drawn_above_its_place_by_its_elevation() {
    let mut player = player_of(
        "room a { background \"red.png\"; object dot { picture \"dot.png\" at 10,50 } }
        on start { meanwhile set-elevation dot 30 over 10; glide dot to 30,60 over 10; log 1 }",
    );
    for tick in 0..=10 {
        assert_eq!(player.position("dot"), Point::new(10 + 2 * tick, 50 + tick));
        assert_eq!(pixels_of(&player.world, BLUE), [Point::new(10 + 2 * tick, 50 - 2 * tick)]);
        player.load_in(player.world.game.clone());
        player.wait(1);
    }
    assert_eq!(player.logged(), ["1"]);
}

#[test]
fn a_region_is_entered_and_left_however_fast_it_is_crossed() {
    for speed in [30, 1000] {
        let mut player = player_of(&format!(
            "actor ann {{ in a at 10,50; speed {speed} }}; actor bob {{ in a at 10,70 }}
            room a {{
              region wire 100,0 101,0 101,199 100,199 {{ enter {{ log \"in\" }}; exit {{ log \"out\" }} }}
            }}
            on step-in who where {{ if who is bob {{ log \"{{who}} {{where}}\" }} }}
            on start {{ walk ann to 200,50; walk bob to 100,70; log stands-in bob wire }}"
        ));
        player.wait(600);
        let mut logged = player.logged();
        logged[2..].sort_unstable();
        assert_eq!(logged, ["in", "out", "bob wire", "true"], "{speed}");
    }
}

#[test]
fn a_glide_of_no_time_crosses_a_region_too() {
    let mut player = player_of(
        "actor ann { in a at 10,50 }
        room a { region mud 100,0 150,0 150,199 100,199 { enter { log \"in\" } } }
        on start { glide ann to 120,50 over 0 ticks }",
    );
    player.wait(5);
    assert_eq!(player.logged(), ["in"]);
}
