//! Music that changes on its beats, bars and markers.

use super::tunes::{Audience, BEAT_MILLIS, game_of, keys_of};
use crate::world::{Input, Save, World};

/// Statements that are run a little after the second beat of `calm`.
fn soon(statements: &str) -> String {
    format!("start-music calm; sleep-for 30 ticks; {statements}")
}

#[test]
fn a_change_falls_on_its_boundary_to_a_fifth_of_a_millisecond() {
    for (statements, keys) in [
        ("start-music storm at beat", &[60, 61, 70, 71, 72, 73, 74, 75, 76, 77, 70, 71][..]),
        ("start-music storm at bar", &[60, 61, 62, 63, 70, 71, 72, 73, 74, 75, 76, 77]),
        ("start-music storm at marker", &[60, 61, 70, 71, 72, 73, 74, 75, 76, 77, 70, 71]),
        ("start-music storm at end", &[60, 61, 62, 63, 64, 65, 66, 67, 70, 71, 72, 73]),
        (
            "sleep-for 1 second; start-music link at turn",
            &[60, 61, 62, 63, 64, 65, 66, 67, 60, 61, 80, 81],
        ),
        (
            "start-music storm at bar through link",
            &[60, 61, 62, 63, 80, 81, 82, 83, 70, 71, 72, 73],
        ),
        (
            "start-music calm section other at beat",
            &[60, 61, 64, 65, 66, 67, 64, 65, 66, 67, 64, 65],
        ),
        (
            "start-music link at beat through other",
            &[60, 61, 64, 65, 66, 67, 80, 81, 82, 83, 80, 81],
        ),
        ("stop-music at bar", &[60, 61, 62, 63]),
        ("stop-music at beat through link", &[60, 61, 80, 81, 82, 83]),
        ("start-sound hit at bar", &[60, 61, 62, 63, 90, 65, 66, 67, 60, 61, 62, 63]),
        ("set-layer top off at bar", &[60, 61, 62, 63, 40, 41, 42, 43, 36, 37, 38, 39]),
    ] {
        assert_eq!(keys_of("", &soon(statements)), keys, "{statements}");
    }
}

#[test]
fn a_later_change_takes_the_place_of_one_that_is_still_to_come() {
    let after = |next: &str| {
        soon(&format!("start-music storm at bar through link; sleep-for 20 ticks; {next}"))
    };
    assert_eq!(
        keys_of("", &after("start-music calm at bar")),
        [60, 61, 62, 63, 64, 65, 66, 67, 60, 61, 62, 63]
    );
    assert_eq!(keys_of("", &after("start-music storm at end"))[3..9], [63, 80, 81, 82, 83, 70]);
    assert_eq!(keys_of("", &after("start-music link at end"))[6..], [66, 67, 80, 81, 82, 83]);
    let in_the_bridge = after("sleep-for 1 second; start-music calm at beat");
    assert_eq!(keys_of("", &in_the_bridge)[3..8], [63, 80, 60, 61, 62]);
}

#[test]
fn asking_again_counts_only_if_it_is_sooner() {
    let always = |statement: &str| soon(&format!("loop {{ {statement}; break-here }}"));
    for (script, keys) in [
        (
            always("start-music storm at bar through link"),
            &[60, 61, 62, 63, 80, 81, 82, 83, 70, 71, 72, 73][..],
        ),
        (
            always("start-music storm at beat through link"),
            &[60, 61, 80, 81, 82, 83, 70, 71, 72, 73, 74, 75],
        ),
        (always("stop-music at bar through link"), &[60, 61, 62, 63, 80, 81, 82, 83]),
        (always("start-sound hit at beat"), &[60, 61, 90, 90, 90, 90, 90, 90, 90, 90, 90, 90]),
        (always("set-layer top off at bar"), &[60, 61, 62, 63, 40, 41, 42, 43, 36, 37, 38, 39]),
        (always("set-volume music 0 over 1 second"), &[60, 61, 62, 63]),
        (
            soon("start-music link at end; start-music link at beat"),
            &[60, 61, 80, 81, 82, 83, 80, 81, 82, 83, 80, 81],
        ),
        (
            soon("set-layer top off at end; set-layer top off at beat"),
            &[60, 61, 38, 39, 40, 41, 42, 43, 36, 37, 38, 39],
        ),
        (soon("stop-music over 20 seconds; stop-music over 2 seconds"), &[60, 61, 62, 63]),
        (
            soon("start-sound hit at end; start-music link at bar"),
            &[60, 61, 62, 63, 90, 81, 82, 83, 80, 81, 82, 83],
        ),
    ] {
        assert_eq!(keys_of("", &script), keys, "{script}");
    }
}

#[test]
fn a_tune_that_is_fading_out_comes_back_where_it_is() {
    for away in ["start-music link over 3 seconds", "stop-music over 3 seconds"] {
        let script = soon(&format!("{away}; sleep-for 20 ticks; start-music calm over 3 seconds"));
        assert_eq!(keys_of("", &script), keys_of("", "start-music calm"), "{away}");
    }
}

#[test]
fn a_sting_that_was_planned_before_a_skip_falls_on_its_beat() {
    let script = "start-music calm; start-sound hit at end; cut-scene { sleep-for 2 seconds }";
    let mut audience = Audience::new(World::new(game_of("", script))).play(20);
    audience.tick(&[Input::Skip]);
    let sixth_beat = 5000 * BEAT_MILLIS - 100 * 1_000_000 / 60;
    assert_eq!(audience.play(120).keys_from(sixth_beat), [65, 66, 67, 90, 61]);
}

#[test]
fn a_script_waits_for_the_music_and_never_for_ever() {
    let waits = ["beat", "beat", "bar", "turn", "marker", "end"]
        .map(|it| format!(r#"wait-for-music {it}; log "{it}""#));
    let script = format!(
        r#"wait-for-music bar; log "none"; start-music calm; {}
        start-music calm section other; wait-for-music turn; log "never""#,
        waits.join("; ")
    );
    let logged = Audience::new(World::new(game_of("", &script))).play(500).logged;
    let ticks = [0, 1, 2, 4, 10, 12, 16, 16].map(|beat| (beat * BEAT_MILLIS * 60).div_ceil(1000));
    assert_eq!(logged.iter().map(|it| it.0).collect::<Vec<_>>(), ticks, "{logged:?}");
}

const BUSY: &str = "start-music calm; set-volume music 50% over 3 seconds; sleep-for 30 ticks
    start-sound hit at beat; start-music storm at bar through link; wait-for-music end; wait-for-music end
    start-music calm section other at bar; wait-for-music bar; set-layer top off at end";

#[test]
fn a_save_from_any_tick_goes_on_with_the_same_notes() {
    let game = game_of("", BUSY);
    let whole = Audience::new(World::new(game.clone())).play(520).keys_from(0);
    assert_eq!(whole[..16], [60, 61, 90, 63, 80, 81, 82, 83, 70, 71, 72, 73, 64, 65, 66, 67][..]);
    let mut world = World::new(game.clone());
    for tick in 1..440 {
        world.tick(&[]);
        let file = world.save().unwrap();
        let loaded = World::load(game.clone(), &Save::read(&file).unwrap()).unwrap().world;
        assert_eq!(loaded.save().unwrap(), file);
        // The audience begins with the tick after the save's, and the music began on the first.
        let (now, beat_micros) = (tick * 1_000_000 / 60, 1000 * BEAT_MILLIS);
        let beat = now / beat_micros + 1;
        let heard = Audience::new(loaded).play(520 - tick).keys_from(beat * beat_micros - now);
        assert_eq!(heard, whole[beat as usize..], "saved at {tick}");
    }
}

#[test]
fn skipping_leaves_the_music_where_watching_does() {
    let game = game_of("", &format!("cut-scene {{ {BUSY}; sleep-for 10 ticks }}"));
    let mut skipping = Audience::new(World::new(game.clone())).play(20);
    skipping.tick(&[Input::Skip]);
    let tick = skipping.world.ticks_played();
    let watching = Audience::new(World::new(game)).play(tick + 300);
    let (now, beat_micros) = ((tick - 1) * 1_000_000 / 60, 1000 * BEAT_MILLIS);
    let next_beat = now.next_multiple_of(beat_micros);
    let heard = skipping.play(300).keys_from(next_beat - now + 20 * 1_000_000 / 60);
    assert!(heard.len() > 8);
    assert_eq!(heard, watching.keys_from(next_beat));
}

#[test]
fn after_a_pause_only_music_that_scripts_go_by_is_put_back() {
    let paused = |script: &str| {
        let mut audience = Audience::new(World::new(game_of("", script))).play(60);
        audience.hear(120);
        audience.play(150)
    };
    assert_eq!(paused("start-music calm").keys_from(0)[6..10], [66, 67, 60, 61]);
    let timed = paused(
        "start-music calm; wait-for-music beat; sleep-for 45 ticks; start-music storm at bar",
    );
    assert_eq!(timed.keys_from(2_000_000 + 3000 * BEAT_MILLIS), [63, 70, 71, 72, 73, 74]);
}

#[test]
fn events_that_come_late_or_early_still_meet_the_bar() {
    let mut audience =
        Audience::new(World::new(game_of("", &soon("start-music storm at bar through link"))))
            .play(10);
    audience.hear(4);
    assert_eq!(audience.play(250).keys_from(0), [60, 61, 62, 63, 80, 81, 82, 83, 70, 71, 72]);
}

#[test]
fn a_cross_fade_and_a_fade_out_end_the_old_tune() {
    let script =
        "start-music calm; wait-for-music bar; start-music link over 1 second; wait-for calm
        log is-playing link; stop-music over 2 seconds; wait-for link; log is-playing link";
    let logged = Audience::new(World::new(game_of("", script))).play(400).logged;
    assert_eq!(logged, [(165, "true".into()), (285, "false".into())]);
}

#[cfg(feature = "lua")]
#[test]
fn lua_has_the_same_commands() {
    use super::tunes::tune;
    let lua = r#"function play() start_music "calm"; sleep_for(30); set_volume("music", 50, 60)
        start_music("calm", "other", "beat"); wait_for_music "bar"; stop_music("end", "link") end"#;
    let source = r#"sound calm "calm.mid" { section other bar 2 }; sound link "link.mid"; on start { play }"#;
    let files = [
        ("calm.mid", tune(60..68, &[])),
        ("link.mid", tune(80..84, &[])),
        (rheum_script::lua::SYSTEM_FILE, lua.into()),
    ];
    let audience =
        Audience::new(World::new(crate::testing::game_with_files(source, &files))).play(310);
    assert_eq!(audience.keys_from(0), [60, 61, 64, 65, 66, 67, 80, 81, 82, 83]);
}
