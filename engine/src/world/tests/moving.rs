//! Walking, following, scale, cues and the camera.

use super::*;
use crate::game::BoxSet;

#[test]
fn every_step_is_inside_a_box_however_shallow_its_edges() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..60 {
        // A chain of slivers, each joined to the last at a corner or by a near miss.
        let (mut boxes, mut from) = (Vec::new(), Point::new(5, 50));
        for _ in 0..4 {
            let to = from + Point::new(random.i32(20..75), random.i32(-3..=3));
            boxes.push(format!("box b {from} {to} {}", to + Point::new(0, random.i32(0..4))));
            from = to + Point::new(random.i32(0..=1), random.i32(-1..=1));
        }
        let mut player = Player::of(&format!(
            "actor a {{ in r at 5,50; speed {} }}; room r {{ {} }}; on start {{ walk a to 400,50; log x-of a; walk a to 0,50; end-game }}",
            random.i32(40..400),
            boxes.join("\n")
        ));
        while !player.world.story.is_over {
            let position = player.position("a");
            assert_eq!(
                player.world.scenery().floor.nearest(position, BoxSet::ALL).unwrap().0,
                position,
                "{boxes:?}"
            );
            player.wait(1);
        }
        assert!(
            player.logged()[0].parse::<i32>().unwrap() >= from.x - 1
                && player.position("a") == Point::new(5, 50),
            "{boxes:?}"
        );
    }
}

#[test]
fn a_box_switched_in_mid_walk_changes_the_way() {
    let mut player = Player::of(
        "actor a { in r at 0,0 }
         room r { box near 0,0 50,0; box bridge 50,0 100,0 off; box far 100,0 150,0; object well { area 140,0 150,0; verb look-at { log 1 } } }
         on start { walk a to 150,0; log x-of a; walk a to 0,0; meanwhile walk a to well; sleep-for 9 ticks; set-box bridge on; wait-for a; log x-of a }",
    );
    player.wait(300);
    assert_eq!(player.logged(), ["50", "145"]);
}

#[test]
fn depth_shrinks_an_actor_and_slows_the_walk() {
    let ticks_at = |y| {
        let mut player = Player::of(&format!(
            "actor a {{ in r at 0,{y}; costume \"costumes/mara.aseprite\" }}; room r {{ box b 0,0 99,0 99,100 0,100 scale 25% to 100% }}
             on start {{ walk a to 60,{y}; end-game }}"
        ));
        player.wait_until(|world| world.story.is_over);
        (player.world.ticks_played() - 1, player.world.thing(&"a".into()).area().unwrap().size().y)
    };
    assert_eq!([100, 0].map(ticks_at), [(60, 47), (240, 12)]);
}

#[test]
fn a_follower_keeps_up_and_comes_along_and_a_meeting_is_announced_once() {
    let mut player = Player::of(
        "actor a { in r at 0,0 }; actor dog { in r at 0,50 }; actor post { in r at 100,0 }; room r; room s { object door { area 9,9 9,9 } }
         on collide one another { log \"{one} meets {another}\" }
         on start { follow dog behind a by 30; walk a to 200,0; sleep-for 1 second; log distance-from a to dog; come-out door; log room-of dog }",
    );
    player.wait(262);
    let ["a meets post", .., distance, "s"] = player.logged()[..] else {
        panic!("{:?}", player.logged())
    };
    assert!(
        (19..=45).contains(&distance.parse().unwrap())
            && player.logged().iter().filter(|it| **it == "a meets post").count() == 1
    );
}

#[test]
fn cues_fire_on_their_frames_and_footsteps_follow_the_box() {
    let mut player = Player::of(
        r#"sound stone "sounds/stone.mid"; sound wood "sounds/wood.mid"
        costume c "costumes/mara.aseprite" { cue walk frames 1 4 { log footstep-of me }; cue reach frame 2 { log "touch" } }
        actor a { in r at 0,0; costume c }; room r { box one 0,0 40,0 footstep stone; box two 40,0 80,0 footstep wood }
        on start { walk a to 80,0; do-animation a reach holding; sleep-for 2 seconds }"#,
    );
    player.wait(300);
    assert_eq!(player.logged(), ["stone", "stone", "stone", "wood", "wood", "touch"]);
}

#[test]
fn the_camera_follows_to_the_end_of_a_wide_room_and_no_further() {
    let mut player = Player::of(
        "actor a { in r at 20,120; speed 600 }; room r { background \"rooms/quay.png\" }; on start { walk a to 950,120 }",
    );
    for _ in 0..150 {
        player.wait(1);
        assert!(
            player
                .world
                .interface()
                .view
                .contains(player.position("a") + player.world.room_offset())
        );
    }
    assert_eq!(player.world.story.camera.corner, Point::new(640, 0));
}

#[test]
fn the_most_actors_can_all_walk_by_scripts_of_their_own() {
    let names: Vec<_> = (0..255).map(|it| format!("a{it}")).collect();
    let actors: Vec<_> =
        names.iter().map(|name| format!("actor {name} {{ in r at 9,9; costume c }}")).collect();
    let mut player = Player::of(&format!(
        "{}\ncostume c \"costumes/mara.aseprite\"; room r {{ box b 0,0 99,0 99,99 0,99 }}
         script go who {{ walk who to 39,49 }}; on start {{ for who in [{}] {{ start-script go who }}; wait-for go; end-game }}",
        actors.join("\n"),
        names.join(", ")
    ));
    player.wait(51);
    assert!(
        player.world.story.is_over
            && names.iter().all(|name| player.position(name) == Point::new(39, 49))
    );
}
