//! Tasks, waits and cut-scenes.

use rheum_video::Fade;

use super::*;
use crate::testing::midi_note;

const STAGE: &str = r#"
    actor hero { in hall at 100,120; costume "costumes/mara.aseprite" }
    room yard { background "rooms/quay.png" }
    room hall { background "rooms/quay.png"
"#;

/// A game with more in its hall, and more outside it.
fn stage(in_hall: &str, outside: &str) -> Player {
    let source = format!("{STAGE}{in_hall} }}\nsound bell \"bell.mid\"\n{outside}");
    let mut player = Player::new(game_with_files(&source, &[("bell.mid", midi_note(60, 1))]));
    player.wait(1);
    player
}

#[test]
fn tasks_take_turns_oldest_first() {
    let mut player = Player::of(
        "script count name { for n from 1 to 3 { log \"{name}{n}\"; break-here } }
         on start { start-script count \"b\"; start-script count \"a\"; log 0; sleep-for 2 ticks; stop-script count; log is-running count }",
    );
    player.wait(5);
    assert_eq!(player.logged(), ["0", "b1", "a1", "b2", "a2", "false"]);
}

#[test]
fn each_wait_lasts_as_long_as_its_cause() {
    for (statements, ticks) in [
        ("sleep-for 1 second", 60),
        ("walk hero to 160,120", 60),
        ("meanwhile walk hero to 160,120", 0),
        ("meanwhile walk hero to 130,120; wait-for hero", 30),
        ("say \"Hello\"", 70),
        ("meanwhile say \"Hello\"; sleep-for 9 ticks; wait-for message", 70),
        ("do-animation hero reach; wait-for hero", 37),
        ("start-sound bell; wait-for bell", 30),
        ("start-script nap; wait-for nap", 8),
        ("meanwhile camera-pan to 220,0; wait-for camera", 20),
        ("fade-out", 30),
        ("meanwhile fade-out over 9 ticks; wait-for fade", 9),
        ("start-script nap; wait-until done", 8),
        ("wait-for bell; wait-for camera; wait-until true", 0),
    ] {
        let mut player = stage(
            "",
            &format!(
                "variable done; script nap {{ sleep-for 7 ticks; done is true }}; on start {{ {statements}; end-game }}"
            ),
        );
        player.wait_until(|world| world.story.is_over);
        assert_eq!(player.world.ticks_played() - 1, ticks, "{statements}");
    }
}

#[test]
fn a_rooms_tasks_end_with_it_but_for_a_cut_scene() {
    let mut player = stage(
        "enter { start-script tick; sleep-for 2 ticks; cut-scene { change-room yard; sleep-for 3 ticks; log \"finished\" }; log \"after\" }
         exit next { log \"to {next}\" }
         script tick { loop { log \"tick\"; break-here } }",
        "on enter last { log \"from {last}\" }",
    );
    player.wait(20);
    assert_eq!(
        player.logged(),
        ["from nothing", "tick", "tick", "to yard", "from hall", "finished"]
    );
    assert!(player.world.has_control());
}

#[test]
fn a_task_that_dies_in_a_cut_scene_gives_back_the_input_and_the_light() {
    for death in [
        "log 1 / zero",
        "stop-script drama",
        "loop { }",
        "start-script killer; sleep-for 99 seconds",
    ] {
        let mut player = stage("", &format!(
            "variable zero is 0; script killer {{ stop-script drama }}; on start {{ start-script drama }}
             script drama {{ cut-scene {{ fade-out; cut-scene {{ {death} }} }} }}"
        ));
        assert!(!player.world.has_control());
        player.wait(31);
        assert!(player.world.has_control() && player.world.palette().fade == Fade::LIT, "{death}");
    }
    for exit in ["return", "leave"] {
        let player = stage(
            "",
            &format!(
                "script drama {{ loop {{ cut-scene {{ {exit} }} }} }}; on start {{ drama; sleep-for 1 second }}"
            ),
        );
        assert!(player.world.has_control(), "{exit}");
    }
}

#[test]
fn a_cut_scene_skipped_at_any_tick_ends_as_one_that_was_watched() {
    let (mut world, mut scene, mut skips) = (World::new(night_ferry()), Vec::new(), 0);
    for inputs in walkthrough() {
        if world.is_watching() {
            scene.push(world.clone());
        }
        world.tick(inputs);
        for mut skipped in scene.extract_if(.., |_| !world.is_watching()) {
            skipped.tick(&[Input::Skip]);
            assert_eq!(
                (&skipped.story, skipped.activity.tick),
                (&world.story, world.activity.tick)
            );
            assert_eq!(skipped.palette().fade, Fade::LIT);
            skips += 1;
        }
    }
    assert!(skips > 1000, "{skips}");
}

#[test]
fn skipping_ends_a_fade_and_hushes_effects_and_gives_up_on_a_scene_without_end() {
    let mut player = stage(
        "",
        "on start { cut-scene { fade-out; start-music bell; start-sound bell; meanwhile fade-in } }",
    );
    player.send(&[Input::Skip]);
    assert_eq!(player.world.palette().fade, Fade::LIT);
    assert_eq!(player.world.sounds().map(|(_, it)| it.until_tick).collect::<Vec<_>>(), [None]);

    let mut player = Player::of("on start { cut-scene { loop { break-here } } }");
    player.send(&[Input::Skip]);
    assert_eq!(player.world.ticks_played(), 36_002);
}

#[test]
fn a_click_neither_kills_a_sleeping_handler_nor_runs_it_twice() {
    let mut player = stage(
        "object pump { area 90,100 130,120; from-afar; verb push { log \"start\"; sleep-for 1 second; log \"end\" }; verb pull { log \"pull\" } }",
        "",
    );
    for sentence in ["push pump", "push pump", "pull pump"] {
        player.begin(sentence);
    }
    player.send(&[Input::PointAt(Point::new(300, 130)), Input::Click]);
    player.wait(70);
    assert_eq!(player.logged(), ["start", "pull", "end"]);
}

#[test]
fn clicks_on_every_tick_of_a_room_change_do_no_harm() {
    let mut player = Player::of(
        r#"actor hero { in hall at 100,120 }
        room hall { background "rooms/quay.png"; exit { log "out" }
          object door { area 0,0 319,143; stand-at 110,120; verb walk-to { fade-out; come-out gate; fade-in; log "through" } } }
        room yard { background "rooms/cellar.png"; box floor 0,100 319,100 319,140 0,140; enter { log "in" }
          object gate { area 300,0 319,99 } }"#,
    );
    for _ in 0..200 {
        player.send(&[Input::PointAt(Point::new(50, 130)), Input::Click]);
    }
    player.settle();
    assert_eq!(player.logged(), ["out", "in", "through"]);
    assert_eq!(
        (player.position("hero"), player.world.palette().fade),
        (Point::new(50, 130), Fade::LIT)
    );
}

#[test]
fn random_input_breaks_nothing() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut player = Player::new(night_ferry());
    // It starts from many points of the story, which random play alone would not reach.
    for inputs in walkthrough().chunks(400) {
        let mut world = player.world.clone();
        for tick in 0..1500 {
            let input = match random.u8(..12) {
                0 => Input::Key(random.choice("gouptlx12".chars().collect::<Vec<_>>()).unwrap()),
                1 => [
                    Input::Skip,
                    Input::SkipLine,
                    Input::RightClick,
                    Input::Scroll(1),
                    Input::Step(Facing::Front),
                ][random.usize(..5)],
                2 | 3 => Input::Click,
                4 => Input::Cycle(random.i8(..)),
                5 => Input::PointAt(Point::new(random.i32(-9..330), random.i32(-9..210))),
                _ => Input::Nudge(Point::default()),
            };
            assert_eq!(world.tick(&[input]).messages, []);
            if tick % 50 == 0 {
                world.frame();
            }
        }
        for inputs in inputs {
            player.send(inputs);
        }
    }
}

#[test]
fn a_script_that_is_stopped_breaks_off_its_line() {
    let mut player = Player::of(
        r#"actor a; script drone { loop { narrate "And another thing" } }
        on start { start-script drone; meanwhile say a "Hush"; sleep-for 5 ticks; stop-script drone }"#,
    );
    player.wait(2);
    assert_eq!(player.said().len(), 2);
    player.wait(5);
    assert_eq!(player.said(), ["Hush"]);
}
