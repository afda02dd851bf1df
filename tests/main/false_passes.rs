//! Each way in which a walk or a run could pass without proving what it says.

use std::fs;

use rheum_video::{Picture, Rgb};

use crate::support::Folder;

const BRIDGE: &str = "include nine-verbs
actor ann { in hall at 40,120 }
room cellar
room hall {
  box near 0,105 100,105 100,140 0,140
  box bridge 100,105 200,105 200,140 100,140 off
  box far 200,105 319,105 319,140 200,140
  object rug { area 50,110 70,130; verb open { } }
  object chest { area 230,106 260,130 }
}
";

const VOICES: &str = r#"include nine-verbs
actor ann { in hall at 40,120 }
actor bob { in yard at 40,120 }
on start { start-script mutter }
script mutter { loop { say bob "The key is under the mat."; sleep-for 10 } }
room yard
room hall {
  object exit { area 100,50 130,104; verb open { sleep-for 5 seconds } }
  object bell { area 10,10 20,20
    verb open { say "Hello?"; say bob "Go away." }
    verb push { meanwhile say "Unseen."; say "Seen." }
    verb pull { cut-scene { say "First."; say "Second." } }
    verb close { meanwhile say "Left behind."; switch-to bob }
    verb talk-to { dialogue { choice "Shrug." silently { leave }; choice "Bye." { leave } } }
  }
}
"#;

fn game(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("game.rheum", source);
    folder
}

fn starter() -> Folder {
    let folder = Folder::new();
    folder.run("rheum new game");
    folder
}

fn art(walk: &str) -> Folder {
    let folder = Folder::new();
    paint(&folder, 0);
    folder.write("a.walk", walk);
    folder
}

fn paint(folder: &Folder, level: u8) {
    let picture = Picture::indexed(320, 200, vec![0; 64_000], vec![Rgb([level; 3])]);
    folder.write("a.png", picture.unwrap().to_png());
}

#[track_caller]
fn assert_outcome(folder: &Folder, line: &str, status: i32, words: &str) {
    let outcome = folder.outcome(line);
    assert!(outcome.0 == status && outcome.1.contains(words), "{line}: {outcome:?}");
}

/// Each row is a walk with `;` between its steps, its exit status, and part of what is printed.
fn assert_walks(folder: &Folder, rows: &[(&str, i32, &str)]) {
    for &(walk, status, words) in rows {
        folder.write("t.walk", walk.replace("; ", "\n"));
        let outcome = folder.outcome("rheum test t.walk");
        assert!(outcome.0 == status && outcome.1.contains(words), "{walk}: {outcome:?}");
    }
}

#[test]
fn walk_to_fails_outside_the_room_and_on_floor_that_is_not_reached() {
    let (folder, stopped) =
        (game(BRIDGE), "ann does not reach 300,120, and gets as far as 100,120");
    assert_walks(
        &folder,
        &[
            ("walk-to 300,120; expect x-of ann is 100", 1, stopped),
            ("start; walk-to 300,120", 1, stopped),
            ("meanwhile walk-to 300,120; wait", 1, stopped),
            ("meanwhile walk-to 300,120", 1, stopped),
            ("walk-to 102,120", 1, "does not reach 102,120"),
            ("walk-to 240,120", 1, "does not reach 240,120"),
            ("walk-to 9999,10", 1, "9999,10 is outside the room, which runs to 319,143"),
            ("walk-to 20,-1", 1, "is outside the room"),
            ("walk-to 90,120; expect x-of ann is 90", 0, ""),
            ("walk-to 60,120", 0, ""),
            ("walk-to 90,20; expect position-of ann is (90,105)", 0, ""),
            ("try walk-to 300,120; expect x-of ann is 100", 0, ""),
            ("meanwhile walk-to 5,120; walk-to 90,120", 0, ""),
        ],
    );
    folder.write("t.walk", "walk-to 300,120");
    assert_outcome(&folder, "rheum run --replay t.walk --headless", 1, stopped);
}

#[test]
fn a_script_that_stops_the_player_fails_the_step_unless_it_is_an_exit_beside_the_point() {
    let trap = |code| {
        game(&format!(
            "{BRIDGE} on start {{ start-script trap }}; script trap {{ wait-until x-of ann < 36; {code} }}"
        ))
    };
    assert_walks(
        &trap("cut-scene { walk ann to 90,120 }"),
        &[("walk-to 5,120", 1, "does not reach 5,120"), ("try walk-to 5,120", 0, "")],
    );
    let trapdoor = trap("put ann at 9,9 in cellar");
    assert_walks(&trapdoor, &[("walk-to 5,120; expect room-of ann is cellar", 0, "")]);
    trapdoor
        .write("game.rheum", trapdoor.text("game.rheum").replace("x-of ann < 36", "x-of ann > 44"));
    assert_walks(&trapdoor, &[("walk-to 99,120", 1, "gets as far as 44,120 in hall")]);
}

#[test]
fn walks_that_were_recorded_or_solved_without_try_still_replay() {
    let (folder, excused) = (game(BRIDGE), "passes in a walk that rheum wrote");
    let recording = "start; wait 31 ticks; walk-to 160,20; wait 9 ticks; \
        meanwhile walk-to 150,120; wait 1 tick; walk-to 300,120; wait 52 ticks";
    assert_walks(
        &folder,
        &[
            ("# A shortest win, from `rheum solve`.; start; walk-to 300,120", 0, excused),
            (&format!("# Recorded by `rheum run --record`.; {recording}"), 1, "does not reach"),
            ("start; wait 5 ticks; walk-to 300,120; expect x-of ann > 0", 1, "does not reach"),
            ("walk-to 300,120; wait 5 ticks", 1, "does not reach"),
            (&format!("{recording}; expect x-of ann is 100"), 0, excused),
            (recording, 0, excused),
        ],
    );
    folder.run("rheum run --replay t.walk --headless");
}

#[test]
fn a_sentence_is_judged_though_it_is_begun_meanwhile_or_follows_a_try() {
    let alarm = "script alarm { wait-until x-of ann > 44; cut-scene { break-here } }";
    assert_walks(
        &game(&format!("{BRIDGE} on start {{ start-script alarm }}; {alarm}")),
        &[
            ("meanwhile open rug; wait", 1, "line 1 fails: the player was interrupted"),
            ("try meanwhile open rug; wait", 0, ""),
        ],
    );
    assert_walks(
        &game(BRIDGE),
        &[
            ("meanwhile open chest", 1, "cannot reach it"),
            ("meanwhile open chest; try key z", 1, "cannot reach it"),
            ("try open chest; key o; click 240,120", 1, "cannot reach it"),
            ("try meanwhile open chest; key z", 0, ""),
        ],
    );
}

#[test]
fn said_counts_only_lines_that_were_shown() {
    assert_walks(
        &game(VOICES),
        &[
            (r#"open exit; expect said "under the mat""#, 1, "only bob said this, in another room"),
            (r#"wait until said "under the mat""#, 1, "only bob said this, in another room"),
            (r#"open bell; expect said "Go away.""#, 0, ""),
            (r#"push bell; expect said "Seen."; expect said "Unseen.""#, 1, "t.walk:3"),
            (r#"pull bell; skip; expect said "First."; expect said "Second.""#, 1, "t.walk:4"),
            (r#"close bell; expect said "Left behind.""#, 1, "t.walk:2"),
            (r#"talk-to bell; choose "Shrug"; expect said "Shrug""#, 1, "t.walk:3"),
            (r#"talk-to bell; choose "Bye"; expect said "Bye" by ann"#, 0, ""),
            (
                r#"meanwhile pull bell; wait 3 seconds; push bell; expect said "Second.""#,
                1,
                "t.walk:4",
            ),
            (r#"expect said """#, 2, "`said` needs some words"),
            (r#"wait until said " ""#, 2, "`said` needs some words"),
        ],
    );
}

#[test]
fn said_can_name_a_speaker_and_be_negated() {
    assert_walks(
        &game(VOICES),
        &[
            (r#"open bell; expect said "Hello" by bob"#, 1, "ann said this"),
            (r#"open exit; wait until said "under the mat" by bob"#, 0, ""),
            (r#"open bell; expect not said "Goodbye"; expect not said "Hello" by bob"#, 0, ""),
            (r#"open bell; point 5,5; expect not said "Hello""#, 1, r#"ann said "Hello?""#),
            (r#"open exit; expect not said "mat""#, 1, ", in another room"),
            (r#"expect not said "Hello" by bobb"#, 2, "did you mean `bob`?"),
            (r#"wait until not said "Hello""#, 2, "a line cannot become unsaid"),
        ],
    );
}

#[test]
fn a_step_that_would_do_nothing_fails() {
    assert_walks(
        &game(VOICES),
        &[
            (r#"talk-to bell; choose """#, 1, "no choice has these words"),
            ("skip-line; skip-line", 1, "t.walk:2: skip-line: there is no line to skip"),
            ("skip-line; try skip-line; expect game is not over", 0, ""),
            ("listen tune 0 seconds", 2, "listen for a tick or more"),
            ("video cga; tolerance 5 pixels", 2, "this walk checks nothing"),
        ],
    );
}

#[test]
fn a_comparison_that_can_never_hold_is_an_error_in_a_walk() {
    assert_walks(
        &starter(),
        &[
            ("game game; expect door is not locked", 2, "did you mean `state-of door`?"),
            ("game game; wait until current-room is not door", 2, "did you mean `room-of door`?"),
            (r#"game game; expect said """#, 2, "t.walk:2: `said` needs some words"),
        ],
    );
}

#[test]
fn a_run_whose_flags_leave_no_golden_is_refused() {
    let folder = starter();
    let line = "rheum test game --filter tune --sound none --junit j.xml";
    assert_outcome(&folder, line, 2, "listen tune 2 seconds: --sound none leaves no golden");
    assert!(folder.text("j.xml").contains(r#"failures="0" errors="1""#));

    folder.write("game/cga.walk", "video cga\nshot a");
    folder.write("game/facts.walk", "expect current-room is garden");
    let line = "rheum test game/cga.walk game/facts.walk --video ega --update";
    assert_outcome(&folder, line, 2, "--video ega leaves no golden of `video cga`");
    folder.run("rheum test game/facts.walk --video ega --sound none");
    folder.run("rheum test game --video ega --sound none");
}

#[test]
fn a_walk_that_silences_its_only_listen_is_refused() {
    let row = ("sound none; listen tune 1 tick", 2, "`sound none` leaves no golden");
    assert_walks(&game(BRIDGE), &[row]);
}

#[test]
fn a_solution_tries_a_walk_that_is_meant_to_fall_short() {
    let folder = game(
        r"include nine-verbs
        actor ann { in hall at 20,130 }
        room hall {
          box floor 0,120 300,120 300,140 0,140
          region hole 200,110 310,110 310,150 200,150 { enter { end-game } }
        }",
    );
    folder.run("rheum solve -o win.walk");
    assert!(folder.text("win.walk").contains("\ntry walk-to 2"));
    assert!(!folder.run("rheum test").contains("does not reach"));
}

#[test]
fn no_flag_hides_a_bad_walk_or_goes_unused() {
    let folder = art("video ega\nshow a.png\nshot dawn");
    folder.run("rheum test --update");
    assert_outcome(&folder, "rheum test --game gone.game", 2, "none of these walks plays a game");
    assert_outcome(&folder, "rheum test --shard 2/2", 0, "This shard has no walk");
    folder.write("b.walk", "shot dawn at once");
    assert_outcome(&folder, "rheum test --filter dawn", 2, "b.walk:1");
    folder.write("b.walk", "show a.png\nvideo ega\nshot a\nvideo cga\nshot b\nshot b");
    assert_outcome(&folder, "rheum test --video ega", 2, "this name is taken");
}

#[test]
fn leeway_that_allows_any_picture_is_refused() {
    for leeway in [
        "tolerance 100%",
        "tolerance 255 levels",
        "tolerance 64000 pixels",
        "ignore 0,0 319,199",
        "ignore 0,0 319,99\ntolerance 50%",
    ] {
        let folder = art(&format!("video ega\n{leeway}\nshow a.png\nshot a"));
        assert_outcome(&folder, "rheum test --update", 2, "this shot could never fail");
    }
    let folder = art("video ega\ntolerance 85 levels\nshow a.png\nshot a");
    folder.run("rheum test --update");
    paint(&folder, 85);
    folder.run("rheum test");
    folder.write("a.walk", folder.text("a.walk").replace("85", "84"));
    folder.failure("rheum test");
}

#[test]
fn a_run_that_fails_prunes_nothing() {
    let folder = starter();
    let before = folder.names_in("game/snapshots");
    let are_kept = || before.iter().all(|it| folder.path("game/snapshots").join(it).exists());
    fs::rename(folder.path("game/win.walk"), folder.path("game/won.walk")).unwrap();
    assert_outcome(&folder, "rheum test game --prune", 1, "Nothing was pruned");
    assert!(before.len() == 22 && are_kept());

    folder.write("game/facts.walk", "expect current-room is garden");
    folder.run("rheum test game --prune --shard 1/2");
    folder.write("game/won.walk", "shot");
    assert_outcome(&folder, "rheum test game --prune", 2, "Nothing was pruned");
    fs::remove_file(folder.path("game/won.walk")).unwrap();
    assert_outcome(&folder, "rheum test game --prune --junit game/game.rheum/j.xml", 2, "j.xml");
    assert!(are_kept());
}

#[test]
fn a_golden_that_the_flags_leave_unchecked_is_not_pruned() {
    let folder = starter();
    folder.write("game/win.walk", "video cga,ega\nshot garden\nshot gate\nlisten tune 3 ticks");
    folder.run("rheum test game --update --prune");
    folder.run("rheum test game --update --sound adlib+dac");
    let pruned = |flags: &str| {
        let before = folder.names_in("game/snapshots");
        folder.run(&format!("rheum test game --prune {flags}"));
        let after = folder.names_in("game/snapshots");
        before.into_iter().filter(|it| !after.contains(it)).collect::<Vec<_>>().join(" ")
    };
    assert!(folder.path("game/snapshots/win.tune.adlib+dac.trace").exists());
    assert_eq!([pruned("--video ega"), pruned("")], ["", ""]);

    folder.run("rheum test game --update --video cga --palette 0-low");
    folder.write("game/win.walk", "video cga,ega\nshot garden\nlisten tune 3 ticks");
    assert_eq!(pruned("--filter garden"), "");
    assert_eq!(pruned("--video ega"), "win.gate.ega.png");
    assert_eq!(pruned("--video cga"), "win.gate.cga.palette-0-low.png win.gate.cga.png");
    assert_eq!(pruned(""), "win.garden.cga.palette-0-low.png");
}

#[test]
#[cfg(unix)]
fn links_neither_lose_a_golden_nor_hide_a_walk() {
    use std::os::unix::fs::symlink;
    let folder = art("video ega\nshow a.png\nshot old");
    folder.run("rheum test --update");
    folder.write("a.walk", "video ega\nshow a.png\nshot new");
    symlink("a.old.ega.png", folder.path("snapshots/a.new.ega.png")).unwrap();
    folder.run("rheum test --prune");
    folder.run("rheum test");
    symlink("gone", folder.path("b.walk")).unwrap();
    assert_outcome(&folder, "rheum test", 2, "b.walk");
}

#[test]
fn review_never_accepts_a_damaged_file() {
    let folder = art("video ega\nshow a.png\nshot a");
    folder.run("rheum test --update");
    let golden = folder.read("snapshots/a.a.ega.png");
    paint(&folder, 255);
    folder.failure("rheum test");
    folder.write("snapshots/pending/a.a.ega.png", &golden[..40]);
    folder.write("answers", "a\n");
    let answers = fs::File::open(folder.path("answers")).unwrap();
    let status = folder.command("rheum review").stdin(answers).output().unwrap().status;
    assert_eq!((status.code(), folder.read("snapshots/a.a.ega.png")), (Some(2), golden));
    assert_outcome(&folder, "rheum review a.png", 2, "name a .walk file");
}
