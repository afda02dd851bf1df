//! Costumes of loose frames, with heads, diagonals, idle animations and lip sync.

use super::*;

/// A player of an actor at 100,100, who has these properties for a costume. Its frames 1 to 9 are
/// single pixels, each in the EGA colour of its number.
fn dressed(costume: &str, more: &str) -> Player {
    let source = format!(
        "game \"T\" {{ interface full-screen }}
        costume suit {{ sheet pixels [\"123456789\"] cell 1,1\n{costume} }}
        actor ann {{ in hall at 100,100; costume suit }}; room hall\n{more}"
    );
    let bursts = (0..12000_u32).map(|at| match (at / 4000, at % 16 < 8) {
        (1, _) => 128,
        (_, true) => 228,
        (_, false) => 28,
    });
    let header = b"RIFF\x04\x2F\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1F\0\0\x40\x1F\0\0\x01\0\x08\0data\xE0\x2E\0\0";
    let wav = header.iter().copied().chain(bursts).collect();
    let mut player = Player::new(game_with_files(&source, &[("voice.wav", wav)]));
    player.send(&[Input::PointAt(Point::default())]);
    player
}

/// Each of the colours 1 to 9 that is on the screen, with where it is from 100,100.
fn shown(player: &Player) -> Vec<(usize, [i32; 2])> {
    let palette = rheum_video::Rgbi::palette();
    let of =
        |colour| pixels_of(&player.world, palette[colour]).into_iter().map(move |it| (colour, it));
    (1..=9).flat_map(of).map(|(colour, at)| (colour, (at - Point::new(100, 100)).into())).collect()
}

#[test]
fn frames_are_numbered_through_all_pieces_and_each_may_have_its_own_feet() {
    let frames = "frame pixels [\"1.\" \"..\" \"..\"] feet 1,2; sheet pixels [\"2.3.\"] cell 2,1
        feet 0,0; feet 5,-4 frame 12";
    for (frame, wanted) in
        [(9, (9, [0, 0])), (10, (1, [-1, -2])), (11, (2, [0, 0])), (12, (3, [-5, 4]))]
    {
        let player = dressed(&format!("{frames}\nanimation stand frame {frame}"), "");
        assert_eq!(shown(&player), [wanted]);
    }
}

#[test]
fn a_costume_with_diagonals_walks_eight_ways_and_one_without_walks_four() {
    let four = "animation stand frame 9; animation walk-front frame 1; animation walk-right frame 2
        animation walk-back frame 3";
    let eight =
        format!("{four}; animation walk-front-right frame 4; animation walk-back-right frame 5");
    for (to, facing, frame, of_four) in [
        ("150,105", "right", 2, "right"),
        ("150,140", "front right", 4, "right"),
        ("60,150", "front left", 4, "front"),
        ("50,60", "back left", 5, "left"),
        ("105,50", "back", 3, "back"),
    ] {
        let code =
            format!("on start {{ meanwhile walk ann to {to}; sleep-for 9; log facing-of ann }}");
        let [with, without] = [&eight, four].map(|costume| {
            let mut player = dressed(costume, &code);
            player.wait(12);
            player
        });
        assert_eq!((with.logged(), shown(&with)[0].0), (vec![facing], frame));
        assert_eq!(without.logged(), [of_four]);
    }
}

const HEADED: &str = "head face; neck 3,-10; neck nothing frame 3
    animation stand frame 1; animation wave frame 2; animation hide frame 3";
const FACE: &str = "sound voice \"voice.wav\"
    costume face { sheet pixels [\"456\"] cell 1,1; animation stand frame 1
      animation talk frames 2 3 every 4 ticks lip-sync }";

#[test]
fn a_head_sits_on_the_neck_and_talks_while_the_body_does_something_else() {
    let after = |code: &str| {
        let mut player = dressed(HEADED, &format!("{FACE}\non start {{ {code} }}"));
        player.wait(1);
        shown(&player)
    };
    assert_eq!(after("face ann right"), [(1, [0, 0]), (4, [3, -10])]);
    assert_eq!(after("face ann left"), [(1, [0, 0]), (4, [-3, -10])]);
    assert_eq!(after("do-animation ann wave looping; say \"Hi.\""), [(2, [0, 0]), (5, [3, -10])]);
    assert_eq!(after("do-animation ann hide looping"), [(3, [0, 0])]);
}

#[test]
fn a_mouth_is_open_while_a_recording_is_loud_and_shut_in_its_pause() {
    let mut player = dressed(HEADED, &format!("{FACE}\non start {{ say \"Ah.\" with voice }}"));
    for mouth in [6, 5, 6] {
        player.wait(8);
        for _ in 0..14 {
            assert_eq!(shown(&player)[1].0, mouth);
            player.wait(1);
        }
        player.wait(8);
    }
}

#[test]
fn an_idle_animation_plays_after_so_long_at_rest_and_keeps_nobody_waiting() {
    let costume = "animation stand frame 1; animation yawn frame 2 every 10 ticks
        idle yawn after 1 second";
    let mut player = dressed(costume, "");
    let mut yawns = Vec::new();
    for tick in 1..=100 {
        yawns.extend((shown(&player)[0].0 == 2).then_some(tick));
        assert!(player.world.awaits_player());
        player.load_in(player.world.game.clone());
        player.wait(1);
    }
    assert!(yawns.len() == 10 && (60..=62).contains(&yawns[0]), "{yawns:?}");
}
