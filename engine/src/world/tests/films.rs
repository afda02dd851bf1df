//! Films in a game.

#[path = "../../../../video/tests/main/films/flc_file.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod flc_file;

use rheum_video::{BACKENDS, Converter, Fade, Settings};

use self::flc_file::{colours, flc, frame, pixels};
use super::*;
use crate::testing::{errors_with_files, midi_note};

const DECLARATIONS: &str = r#"
    sound track "a.mid"
    film intro "a.flc" { sound track; part storm frames 3 to 5; part calm frames 8 to 9 }
    room quay { background "rooms/quay.png" }
"#;

fn shade(frame: usize) -> Rgb {
    Rgb([0, 0, 40 + 8 * frame as u8])
}

/// Each frame lasts 6 ticks, and is all in its own [`shade`].
fn blues(count: usize) -> Vec<u8> {
    let frames = (0..count).map(|at| frame(0, &[colours(&[shade(at).0]), pixels(&[0; 12])]));
    flc([4, 3], 100, &frames.collect::<Vec<_>>())
}

/// One frame that uses every entry of a palette.
fn full_of(colour: fn(u8) -> [u8; 3]) -> Vec<u8> {
    let palette: Vec<_> = (0..=255).map(colour).collect();
    let indices: Vec<_> = (0..64_000).map(|at| (at % 320 * 256 / 320) as u8).collect();
    flc([320, 200], 1000, &vec![frame(0, &[colours(&palette), pixels(&indices)]); 10])
}

fn game_of(declarations: &str, film: Vec<u8>, script: &str) -> Arc<Game> {
    let source = format!("{declarations}\non start {{ {script} }}");
    game_with_files(&source, &[("a.flc", film), ("a.mid", midi_note(60, 4))])
}

/// A game that has had its first tick.
fn watching(film: Vec<u8>, script: &str) -> Player {
    let mut player = Player::new(game_of(DECLARATIONS, film, script));
    player.wait(1);
    player
}

fn frame_number(world: &World) -> Option<usize> {
    world.film_frame().map(|(_, frame)| frame)
}

/// The frame at every sixth tick, with a dot for the room. The picture, drawn on one canvas, and the
/// sound must agree with it at every tick.
fn frames_seen(script: &str) -> String {
    let (mut player, mut seen) = (watching(blues(10), script), String::new());
    let mut canvas = Canvas::new();
    for tick in 0..72 {
        let (world, number) = (&player.world, frame_number(&player.world));
        world.draw(&mut canvas);
        canvas.commit(world.palette());
        let colour = colour_at(canvas.frame(), Point::new(160, 60));
        assert_eq!((0..10).find(|&it| shade(it) == colour), number, "{script}: {tick}");
        let heard = world
            .sounds()
            .next()
            .map(|(_, it)| (it.position_at(world.now()).as_micros() as usize + 1) / 100_000);
        let is_held = script.contains("holding") && heard.is_none();
        assert!(heard == number || is_held, "{script}: {tick}");
        if tick % 6 == 0 {
            seen += &number.map_or(".".into(), |it| it.to_string());
        }
        player.wait(1);
    }
    assert_eq!(player.notes, []);
    seen
}

#[test]
fn picture_and_sound_start_branch_loop_and_stop_together() {
    let start = "meanwhile play-film intro";
    for (script, frames) in [
        ("play-film intro".to_owned(), "0123456789.."),
        ("play-film intro part storm; play-film intro part calm".into(), "34589......."),
        ("loop { play-film intro part storm }".into(), "345345345345"),
        ("play-film intro part storm looping; sleep-for 29 ticks".into(), "34534534...."),
        ("play-film intro part calm holding; sleep-for 18 ticks; stop-film".into(), "89999......."),
        (format!("{start}; wait-for-frame 2; go-to-frame 7"), "01789......."),
        (format!("{start}; loop {{ wait-for-frame 4; go-to-frame 1 }}"), "012312312312"),
        (format!("{start}; wait-for-frame 1; go-to-part storm"), "0345........"),
        (format!("{start} part storm; wait-for-frame 5; go-to-frame 4"), "3445........"),
        (format!("{start} part storm; wait-for-frame 4; go-to-frame 7"), "3789........"),
        (format!("{start}; wait-for-frame 3; stop-film"), "012........."),
        (format!("{start} part calm; wait-for intro; {start} part calm"), "8989........"),
    ] {
        assert_eq!(frames_seen(&script), frames, "{script}");
    }
}

#[test]
fn a_film_holds_control_and_skipping_it_runs_its_script() {
    let script = "meanwhile play-film intro; wait-for-frame 4; log [current-film, film-frame]
        wait-for intro; log [current-film, film-frame]";
    let mut player = watching(blues(10), script);
    assert!(player.world.is_watching() && player.world.targets().is_empty());
    player.send(&[Input::Skip]);
    assert_eq!(player.logged(), ["intro, 4", "nothing, nothing"]);
    assert!(player.world.has_control() && player.world.sounds().next().is_none());
}

#[test]
fn a_skip_that_ends_at_a_choice_takes_the_sound_along() {
    let script = r#"meanwhile play-film intro looping; wait-for-frame 5
        dialogue { choice "Stop" silently { leave } }"#;
    let mut player = watching(blues(10), script);
    let before = player.world.sounds().next().unwrap().1;
    player.send(&[Input::Skip]);
    let after = player.world.sounds().next().unwrap().1;
    assert!(
        after.serial != before.serial && after.position_at(player.world.now()).as_millis() == 500
    );
    player.send(&[Input::Key('1')]);
    player.wait(1);
    assert!(player.world.has_control());
}

#[test]
fn a_search_in_a_hurry_misses_no_frame_that_is_waited_for() {
    let script = "meanwhile play-film intro; wait-for-frame 1; log film-frame
        wait-for-frame 9; log film-frame; go-to-part storm";
    let mut player = watching(blues(10), script);
    for _ in 0..4 {
        player.world.leap();
        player.wait(1);
    }
    assert_eq!((player.logged(), player.world.has_control()), (vec!["1", "9"], true));
}

#[test]
fn a_save_at_any_tick_goes_on_alike() {
    let script = r#"meanwhile play-film intro; wait-for-frame 2; go-to-part storm looping
        narrate "Storm!""#;
    let mut player = watching(blues(10), script);
    for _ in 0..90 {
        let file = player.world.save().unwrap();
        let mut loaded =
            World::load(player.world.game.clone(), &Save::read(&file).unwrap()).unwrap().world;
        player.wait(1);
        loaded.tick(&[]);
        assert!(loaded.is_in_step_with(&player.world) && loaded.frame() == player.world.frame());
    }
}

#[test]
fn a_film_that_is_edited_goes_on_and_one_that_has_gone_ends() {
    let script = "play-film intro part storm";
    let after = |declarations: &str, film, new_script| {
        let mut player = watching(blues(10), script);
        player.wait(7);
        player.world.adopt(&game_of(declarations, film, new_script));
        player.wait(1);
        (frame_number(&player.world), player.world.sounds().count(), player.world.has_control())
    };
    let silent = r#"sound track "a.mid"; film intro "a.flc" { part storm frames 0 to 5 }"#;
    let short = r#"film intro "a.flc" { part storm frame 1 }"#;
    assert_eq!(after(DECLARATIONS, blues(12), script), (Some(4), 1, false));
    assert_eq!(after(silent, blues(10), script), (Some(4), 0, false));
    assert_eq!(after(short, blues(2), script), (None, 0, true));
    assert_eq!(after(r#"sound track "a.mid""#, blues(10), ""), (None, 0, true));
}

#[test]
fn words_keep_their_colour_and_the_film_its_own_and_both_fade() {
    let script =
        r#"meanwhile play-film intro; wait-for-frame 1; narrate "Hi" in #ff8800; fade-out"#;
    let mut player = watching(full_of(|at| [0, at, 99]), script);
    let (bare, orange) = (player.world.frame(), Rgb([0xFF, 0x88, 0]));
    assert!((0..320).all(|x| colour_at(&bare, Point::new(x, 0)).0[1] == (x * 256 / 320) as u8));
    player.wait(60);
    let words = pixels_of(&player.world, orange);
    assert!(!words.is_empty() && words.iter().all(|it| it.y > 180));
    let lettered = player.world.frame();
    for point in (0..320).map(|x| Point::new(x, 0)) {
        let [before, after] = [&bare, &lettered].map(|frame| colour_at(frame, point).0);
        assert!(before.iter().zip(after).all(|(a, b)| a.abs_diff(b) <= 2), "{point:?}");
    }
    player.wait_until(|world| world.frame().palette().fade == Fade::DARK);
    assert!(player.world.film().is_some());
}

#[test]
fn subtitles_stand_out_from_their_outline_in_every_mode_over_any_palette() {
    let script = r#"meanwhile play-film intro; narrate "Land ho, they said.""#;
    for film in [blues(10), full_of(|at| [0, 0, at / 4]), full_of(|at| [255, 200, 128 + at / 2])] {
        let world = watching(film, script).world;
        let (frame, words) = (world.frame(), pixels_of(&world, Rgb::WHITE));
        let outline: Vec<_> = words
            .iter()
            .map(|&it| it + Point::new(0, 1))
            .filter(|it| !words.contains(it))
            .collect();
        for &backend in BACKENDS {
            let mut converter =
                Converter::new(backend, &world.scene(None), &Settings::default()).unwrap();
            converter.draw(&frame).unwrap();
            let shown = converter.screen().show().unwrap().picture;
            let brightness = |points: &[Point]| {
                let level = |point: &Point| {
                    let (x, y) = (point.x as usize, point.y as usize);
                    let pixel = rheum_video::Area { columns: x..x + 1, lines: y..y + 1 };
                    let width = backend.mode().layout.width;
                    let (x, y) = match converter.spread(&pixel) {
                        // At 160x100, three pixels in four have no dot.
                        rheum_video::Spread::Area(dots)
                            if dots.columns.is_empty() || dots.lines.is_empty() =>
                        {
                            return None;
                        }
                        rheum_video::Spread::Area(dots) => {
                            (dots.columns.start * shown.width() / width, dots.lines.start)
                        }
                        _ => (x * shown.width() / 320, y * shown.height() / 200),
                    };
                    Some(usize::from(shown.rgb_at(x, y).0[1]))
                };
                let levels: Vec<_> = points.iter().filter_map(level).collect();
                levels.iter().sum::<usize>() / levels.len()
            };
            let (ink, edge) = (brightness(&words), brightness(&outline));
            assert!(ink > edge + 100, "{}: {ink} on {edge}", backend.mode().name);
        }
    }
}

#[test]
fn faults_are_told_at_their_lines() {
    let damaged = flc([4, 3], 50, &[frame(0, &[]), frame(0, &[pixels(&[0])])]);
    let files = [("a.flc", blues(10)), ("bad.flc", damaged)];
    for (source, message) in [
        (r#"film a "bad.flc""#, "bad.flc: the FLC file is damaged: frame 1"),
        (r#"film a "a.flc" { part b frames 3 to 10 }"#, "but the film's frames are 0 to 9"),
        (r#"film a "a.flc" { part b frames 3 to 2 }"#, "this must be from 3 to 65534"),
        (r#"film a "a.flc" { part b frame 1; part b frame 2 }"#, "already has a part called `b`"),
        (r#"film a "a.flc" { sound tune }"#, "`tune`"),
        (r#"film a "a.flc"; on start { play-film a part storm }"#, "`storm`"),
    ] {
        let told = errors_with_files(source, &files);
        assert!(told.contains(message) && told.contains("test.rheum:1"), "{told}");
    }
    for (script, message) in [
        ("go-to-frame 1", "no film is on show"),
        (
            "meanwhile play-film intro; go-to-frame 10",
            "intro has no frame 10; its frames are 0 to 9",
        ),
    ] {
        assert_eq!(watching(blues(10), script).logged(), [message]);
    }
}

#[cfg(feature = "lua")]
#[test]
fn lua_plays_a_film_waits_for_a_frame_and_branches() {
    let lua = "function BOOT() meanwhile(play_film, 'intro'); wait_for_frame(2); go_to_part 'calm'; log 'calm' end";
    let source = br#"film intro "a.flc" { part calm frames 8 to 9 }"#;
    let files = [("a.rheum", &source[..]), ("_system.lua", lua.as_bytes()), ("a.flc", &blues(10))];
    let mut player = Player::new(crate::testing::built(&files).unwrap());
    let mut frames = Vec::new();
    for _ in 0..40 {
        player.wait(1);
        frames.push(frame_number(&player.world));
    }
    frames.dedup();
    assert_eq!(
        (frames, player.logged()),
        (vec![Some(0), Some(1), Some(8), Some(9), None], vec!["calm"])
    );
}
