//! `rheum solve`.

use std::fs;

use crate::support::{Folder, project_path};

/// The key in the hall opens the chest in the cellar, and `CELLAR` is for more there.
const HOUSE: &str = r"
include nine-verbs
actor ann { in hall at 20,130 }
room hall {
  box floor 0,120 319,120 319,140 0,140
  object key { area 40,40 60,60; verb take { pick-up me } }
  object hatch { area 100,40 120,60; verb open { come-out ladder } }
}
room cellar {
  box floor 0,120 319,120 319,140 0,140
  object ladder { area 100,40 120,60; verb use { come-out hatch } }
  object chest { area 200,40 220,60; verb use with key { end-game } }
  CELLAR
}
";
const OPENS: &str = "verb use with key { end-game }";

struct Solved {
    folder: Folder,
    status: Option<i32>,
    report: String,
}

fn solve(source: &str, flags: &str) -> Solved {
    let folder = Folder::new();
    fs::create_dir(folder.path("game")).unwrap();
    folder.copy("assets/starter/sounds/click.mid", "game/bell.mid");
    folder.copy("assets/starter/costumes/edna.png", "game/ann.png");
    folder.write("game/game.rheum", source.replace("CELLAR", ""));
    let output = folder.command(&format!("rheum solve game -o win.walk {flags}")).output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    Solved { folder, status: output.status.code(), report }
}

/// The house with a lever in its cellar that does `pull`, and a chest that opens if `condition`.
fn with_lever(declarations: &str, pull: &str, condition: &str) -> String {
    let lever = format!("object lever {{ area 260,40 280,60; verb pull {{ {pull} }} }}");
    let opens = format!("verb use with key {{ if {condition} {{ end-game }} }}");
    HOUSE.replace("CELLAR", &lever).replace(OPENS, &opens) + declarations
}

impl Solved {
    #[track_caller]
    fn says(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.report);
        for words in words {
            assert!(self.report.contains(words), "no {words:?} in:\n{}", self.report);
        }
    }

    /// The steps after `start` of the walk that was written, once `rheum test` has seen it pass.
    fn win(&self) -> Vec<String> {
        self.folder.run("rheum test win.walk");
        let walk = self.folder.text("win.walk");
        let steps = walk.strip_suffix("expect game is over\n").unwrap().lines();
        steps.skip_while(|&line| line != "start").skip(1).map(Into::into).collect()
    }
}

#[test]
fn a_sound_game_gives_its_shortest_win() {
    let solved = solve(HOUSE, "");
    solved.says(0, &["The shortest win takes 3 steps.", "The game cannot be lost."]);
    assert_eq!(solved.win(), ["take key", "open hatch", "use key with chest"]);
}

#[test]
fn keys_music_and_labels_can_bear_on_a_puzzle() {
    for (declarations, pull, condition) in [
        ("variable v; constant magic is \"x\"; on key k { v is (k is magic) }", "", "v"),
        ("variable v; script take-key k { v is (k is \"x\") }; on key k { take-key k }", "", "v"),
        ("sound bell \"bell.mid\"", "start-music bell", "is-playing bell"),
        ("", "set-label me \"lit\"", "\"{lever}\" is \"lit\""),
    ] {
        let solved = solve(&with_lever(declarations, pull, condition), "");
        solved.says(0, &["The shortest win takes 4 steps.", "0 lines never said"]);
    }
}

#[test]
fn errors_that_hang_on_a_costume_a_kind_of_value_or_the_music_are_found() {
    let costumes = r#"costume plain { sheet "ann.png" cell 32,48 }
        costume gala { like plain; animation wave frames 1 2 }; on start { set-costume ann gala }"#;
    for (declarations, pull, look) in [
        (costumes, "set-costume ann plain", "do-animation ann wave"),
        ("variable n is 0", "n is \"x\"", "say \"{n * 2}\""),
        ("sound bell \"bell.mid\"", "start-music bell", "cut-scene { wait-for bell }"),
    ] {
        let gong = format!("\nobject gong {{ in hall; area 0,0 9,9; verb look-at {{ {look} }} }}");
        let solved = solve(&(with_lever(declarations, pull, "true") + &gong), "");
        solved.says(1, &["1 script error", "    look-at gong\n"]);
    }
}

#[test]
fn a_text_that_only_decides_a_line_is_no_line() {
    let source =
        with_lever("variable who", r#"if who is "Bob" { say "Again" }; who is "Bob""#, "true");
    solve(&source, "").says(0, &["0 lines never said"]);
}

#[test]
fn a_one_way_door_with_the_key_left_behind_is_a_dead_end() {
    let solved = solve(&HOUSE.replace("come-out hatch", ""), "");
    let dead_end =
        "Dead end: the game cannot be won after `open hatch`\n    start\n    open hatch\n\n";
    solved.says(1, &[dead_end, "can be lost by 1 move, and cannot be won from 1 state."]);
    assert_eq!(solved.win().len(), 3);
}

#[test]
fn a_game_with_no_way_to_its_end_fails_and_writes_nothing() {
    let solved = solve(&HOUSE.replace("pick-up me", ""), "");
    solved.says(1, &["The game cannot be won", "win.walk: there is no win to write"]);
    assert_eq!(solved.folder.names(), ["game"]);
}

#[test]
fn a_script_error_comes_with_its_line_and_steps() {
    let source = with_lever("variable n is 0", "n += 1; say item n of [\"a\", \"b\"]", "true");
    let steps = "    start\n    open hatch\n    pull lever\n    pull lever\n    pull lever\n\n";
    solve(&source, "").says(1, &[&format!("game.rheum:13: a list of 2 has no item 3\n{steps}")]);
}

#[test]
fn a_cut_scene_that_never_ends_is_an_error() {
    let source = with_lever("", "if not carrying key { cut-scene { wait-until false } }", "true");
    solve(&source, "").says(1, &["Error: game.rheum:13: the player's turn did not come"]);
}

#[test]
fn only_a_line_that_no_steps_lead_to_is_never_said() {
    let talk = r#"
variable has-asked is false
variable pulls is 0
dialogue chat {
  choice "Who's there?" once { has-asked is true }
  choice "Again?" if has-asked and carrying key and pulls > 2 { say "Hard to hear." }
  choice "Bye." { if pulls is 0 { say "Never heard." }; leave }
}"#;
    let solved = solve(&with_lever(talk, "pulls += 1; chat", "true"), "");
    let unsaid =
        "Never said: game.rheum:21: \"Never heard.\"; its code runs without it\n    start\n";
    solved.says(0, &[unsaid, "1 line never said", "The game cannot be lost."]);
}

#[test]
fn a_counter_that_grows_for_ever_is_named_at_the_limit_and_the_win_is_still_given() {
    let solved = solve(&with_lever("variable n is 0", "n += 1", "n is 2"), "--limit 5000");
    let cause = "Undecided: game.rheum:13: the search reached its limit: `n` has taken";
    solved.says(1, &[cause, "The search is incomplete", "which is not proved the shortest"]);
    assert!(!solved.report.contains("ead end:") && !solved.report.contains("cannot be"));
    assert_eq!(solved.win().len(), 5);
}

#[test]
fn what_is_not_modelled_is_named_and_leaves_the_game_undecided() {
    for (declarations, condition) in [
        ("variable v\non hover it { v is (it is key) }", "v"),
        ("variable v\non collide { v is true }", "not v"),
        ("variable v\non key { v is (x-of ann) * 2 }", "v is 86"),
        ("variable v\non key { v is (random 1 to 100000) is 77 }", "v"),
        (
            "variable v; caption note\non key { ask-for-text note; v is count-of (text-of note) }",
            "v is 9",
        ),
    ] {
        let solved = solve(&with_lever(declarations, "", condition), "--limit 100000");
        solved.says(1, &["Undecided: game.rheum:16: ", "is undecided."]);
        assert!(!solved.report.contains("cannot be"), "{}", solved.report);
    }
}

#[test]
fn each_case_gets_the_verdict_that_its_walk_shows() {
    let (won, lost) =
        ((0, "The game cannot be lost."), (1, "Dead end: the game cannot be won after"));
    for (case, (status, words)) in [
        ("camera", lost),
        ("covered", lost),
        ("click-trap", lost),
        ("rare-chance", lost),
        ("lua-function-swap", lost),
        ("click-title", won),
        ("keys", won),
        ("lua-coroutine", won),
        (
            "death-is-win",
            (0, "takes 2 steps.\nThe game has no dead end.\n1 move can end it in a loss."),
        ),
        ("enter-walk", (0, "The game cannot be lost.\nTimers: none")),
        ("never-said-empty", (0, " 0 lines never said")),
    ] {
        let (code, report) =
            Folder::new().outcome(&format!("rheum solve @testdata/cases/solve/{case}"));
        assert!(code == status && report.contains(words), "{case}: {report}");
    }
}

/// Each case has a `proof.walk` that shows a search to be wrong if it overlooks some one thing.
#[test]
fn no_verdict_goes_against_a_walk_that_passes() {
    let (won, lost) = ("The game cannot be lost.", "Dead end: the game cannot be won after");
    let (late, hangs) = ("not always be in time", "did not come");
    for (case, words) in [
        ("race-oil", late),
        ("race-var", late),
        ("race-talk", lost),
        ("boots-lost", late),
        ("lua-talker-x", won),
        ("lua-talker-x-lose", lost),
        ("lua-talker-wait", won),
        ("lua-key-table", won),
        ("label-lua", won),
        ("key-number", won),
        ("music-bar", "what `is-playing` gives is not followed"),
        ("follower-plate", "where this follower comes to stand"),
        ("walk-wait", hangs),
        ("wait-var", hangs),
        ("loop-sound", "an effect that loops"),
        ("face-toward", "the very pixel that the player stands on"),
        ("facing-toward-npc", won),
        ("scale-cover", lost),
        ("closed-under-foot", lost),
    ] {
        let (folder, game) = (Folder::new(), format!("@testdata/cases/solve/{case}"));
        folder.run(&format!("rheum test {game}"));
        let (status, report) = folder.outcome(&format!("rheum solve {game}"));
        assert!(report.contains(words) && (status == 0) == (words == won), "{case}: {report}");
    }
}

#[test]
fn independent_pick_ups_and_choices_add_to_the_moves_played() {
    let played = |count: usize| {
        let each =
            |part: &dyn Fn(usize) -> String| (0..count).map(part).collect::<Vec<_>>().join("\n");
        let coins = each(&|it| {
            format!("object c{it} {{ area {0},9 {0},19; verb take {{ pick-up me }} }}", 4 * it)
        });
        let choices =
            each(&|it| format!("choice \"C{it}\" if carrying c{it} {{ say \"Shiny.\" }}"));
        let tests = each(&|it| format!("if not carrying c{it} {{ return }}"));
        let source = format!(
            "include nine-verbs; actor ann
            room hall {{ {coins}
              object gate {{ area 9,50 40,90; verb open {{ {tests}; end-game }}
                verb talk-to {{ dialogue {{ {choices}; choice \"Bye\" {{ leave }} }} }} }} }}"
        );
        let solved = solve(&source, "");
        solved.says(0, &["The game cannot be lost.", "0 lines never said"]);
        solved
            .report
            .split(" states, with ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse::<usize>()
            .unwrap()
    };
    assert!(played(40) <= 4 * played(10));
}

#[test]
fn a_win_may_take_very_many_steps() {
    let solved = solve(&with_lever("variable n is 0", "if n < 140 { n += 1 }", "n is 140"), "");
    solved.says(0, &["The shortest win takes 143 steps.", "The game cannot be lost."]);
    assert_eq!(solved.win().iter().filter(|&step| step == "pull lever").count(), 140);
}

#[test]
fn a_timer_is_waited_for_or_raced() {
    let fuse = "variable is-burnt is false\nscript fuse { sleep-for 20 seconds; is-burnt is true }";
    let waited = solve(&with_lever(fuse, "start-script fuse", "is-burnt"), "");
    waited.says(0, &["The game cannot be lost.", "Timer: game.rheum:16: script fuse"]);
    assert!(waited.win().iter().any(|step| step.starts_with("wait ")));

    let raced = solve(&with_lever(fuse, "start-script fuse", "not is-burnt"), "");
    raced.says(1, &["Dead end: the game cannot be won after `wait "]);
}

#[test]
fn a_race_is_proved_only_if_the_player_can_be_in_time() {
    let race = |time: &str| {
        let door =
            format!("variable is-open\nscript shut {{ sleep-for {time}; is-open is false }}");
        solve(&with_lever(&door, "is-open is true; start-script shut", "is-open"), "")
    };
    race("5 seconds").says(0, &["The game cannot be lost."]);
    let too_quick = race("5 ticks");
    too_quick.says(1, &["Undecided: game.rheum:16: a win was found, but did not hold in play"]);
    assert!(!too_quick.report.contains("cannot be"));
}

#[test]
fn an_idlers_cut_scene_on_the_way_is_no_dead_end() {
    let nag = "on enter { sleep-for 5 ticks; cut-scene { say \"Brr.\" } }";
    solve(&format!("{HOUSE}{nag}"), "").says(0, &["The game cannot be lost.", "Timers: none"]);
}

#[test]
fn a_task_that_waits_for_a_fact_is_no_timer() {
    let watch = "variable is-pulled is false
        on start { start-script watch }
        script watch { wait-until is-pulled; end-game }";
    let solved = solve(&with_lever(watch, "is-pulled is true", "false"), "");
    solved.says(0, &["Timers: none bears on a puzzle."]);
    assert_eq!(solved.win()[..2], ["open hatch", "pull lever"]);
}

#[test]
fn chance_is_tried_again_or_can_lose_the_game() {
    let pull = "if (random 1 to 6) is 6 { is-six is true }";
    let lucky = solve(&with_lever("variable is-six is false", pull, "is-six"), "");
    lucky.says(0, &["The game cannot be lost."]);
    assert!(lucky.win().contains(&"pull lever".into()));

    let unlucky = solve(&with_lever("variable is-six is false", pull, "not is-six"), "");
    unlucky.says(1, &["    pull lever  # if chance so falls\n"]);
}

#[test]
fn keys_and_places_on_the_floor_are_tried() {
    let source = r#"
include nine-verbs
actor ann { in hall at 20,130 }
room hall {
  box near 0,120 100,120 100,140 0,140
  box far 100,120 300,120 300,140 100,140
}
on key pressed { if pressed is "k" and x-of ann > 150 { end-game } }"#;
    assert_eq!(solve(source, "").win(), ["walk-to 224,128", "key \"k\""]);
}

#[test]
fn the_starter_game_is_won() {
    let folder = Folder::new();
    folder.run("rheum new game");
    assert!(folder.run("rheum solve game -o win.walk").contains("0 lines never said"));
    assert!(folder.text("win.walk").contains("\nuse key with door\nopen door\nuse kettle\n"));
    folder.run("rheum solve game -o win.walk");
    assert!(folder.refusal("rheum solve game -o game/win.walk").contains("work of your own"));
}

#[test]
fn a_built_game_and_a_wrong_output_are_refused() {
    let folder = Folder::new();
    folder.run("rheum build @testdata/game -o ferry.game");
    for (line, message) in [
        ("ferry.game", "ferry.game: a search needs the source; name the game's folder"),
        ("@testdata/game -o win.txt", "win.txt: the output's name must end in .walk"),
        ("@testdata/game -o no/win.walk", "no/win.walk: there is no folder no"),
    ] {
        assert_eq!(folder.refusal(&format!("rheum solve {line}")), message);
    }
}

#[test]
#[ignore = "plays tens of thousands of moves, which takes minutes unless optimised"]
fn the_demo_and_every_recipe_have_no_dead_end() {
    let recipes = fs::read_dir(project_path("examples/recipes")).unwrap();
    let recipes =
        recipes.map(|it| format!("examples/recipes/{}", it.unwrap().file_name().display()));
    let solve = |game: String| {
        let folder = Folder::new();
        let report = folder.run(&format!("rheum solve @{game} -o win.walk"));
        let has_death = game.ends_with("death-and-retry");
        let verdict =
            if has_death { "The game has no dead end." } else { "The game cannot be lost." };
        assert!(
            report.contains(verdict) && report.contains(" 0 lines never said"),
            "{game}: {report}"
        );
        folder.run("rheum test win.walk");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| solve("demo".into()));
        recipes.for_each(solve);
    });
}
