use super::Author;
use crate::loader;
use crate::project::Project;
use crate::testing::{night_ferry, project_path};
use crate::walk::GameSource;
use rheum_engine::world::{Input, World};

const COUNTER: &str = r#"
script count from {
  local n is from
  loop {
    log "a{n}"
    sleep-for 10 ticks
    log "b{n}"
    n += 1
  }
}
on start { start-script count 5 }
"#;

/// What is logged in the 12 ticks after an edit that is made halfway through the second sleep.
fn after_edit(from: &str, to: &str) -> (String, Vec<String>) {
    let mut author = Author::of(COUNTER);
    assert_eq!(author.logs_in(16), ["a5", "b5", "a6"]);
    (author.edit(from, to), author.logs_in(12))
}

#[test]
fn a_sleeper_goes_on_in_the_new_code_from_the_same_statement_with_its_locals() {
    assert_eq!(
        after_edit("\"b{n}\"", "\"c{n}\""),
        ("reloaded".into(), vec!["c6".into(), "a7".into()])
    );
    assert_eq!(after_edit("  loop {", "  log 0\n  loop {\n    log 1").1, ["b6", "1", "a7"]);
    assert_eq!(after_edit("on start", "script other { log 9 }\non start").1, ["b6", "a7"]);
    assert_eq!(after_edit("ticks\n", "ticks\n    local m is 2 * n; log m\n").1, ["12", "b6", "a7"]);
}

#[test]
fn a_sleeper_whose_own_statement_has_changed_runs_what_stands_there_now() {
    assert_eq!(after_edit("10 ticks", "5 ticks").1, ["b6", "a7", "b7", "a8"]);
    assert_eq!(
        after_edit("    sleep-for 10 ticks\n    log \"b{n}\"\n", "    log 0; sleep-for 99\n").1,
        [""; 0]
    );
    assert_eq!(
        after_edit("sleep-for 10 ticks\n    log \"b{n}\"\n    n += 1", "log \"b{n}\"\n    leave").1,
        ["b6"]
    );
}

#[test]
fn a_sleeper_is_given_a_new_local_and_one_that_has_gone_ends() {
    let body = "  loop {\n    log \"a{n}\"";
    let (notices, logs) = after_edit(body, "  local m is 2 * from\n  loop {\n    log \"a{m}\"");
    assert!(
        notices.contains("`script count from` has a new local, `m`, which has its first"),
        "{notices}"
    );
    assert_eq!(logs, ["b6", "a10"]);

    let (notices, logs) = after_edit(COUNTER, "script other { log 1 }");
    assert!(notices.contains("`script count from` has gone") && logs.is_empty(), "{notices}");
}

#[test]
fn a_call_within_an_expression_keeps_what_was_half_worked_out() {
    let mut author =
        Author::of("script slow { sleep-for 5; return 2 }\non start { log 100 + (slow) }");
    author.logs_in(2);
    author.edit("return 2", "return 3");
    assert_eq!(author.logs_in(9), ["103"]);
}

#[test]
fn a_line_that_is_being_said_and_choices_on_offer_change_at_once() {
    let mut author = Author::of(
        r#"on start { narrate "Helo."; dialogue { choice "One" { log 1 }; choice "Two" { log 2; leave } } }"#,
    );
    author.enter("tick");
    author.edit("Helo", "Hello");
    assert_eq!(author.enter("tick"), "\"Hello.\"\nat tick 2");
    assert_eq!(author.enter("continue"), "1. One\n2. Two");
    author.edit("choice \"One\"", "choice \"None\" { log 0 }; choice \"One\"");
    assert_eq!(author.enter("continue"), "1. None\n2. One\n3. Two");
    assert!(author.enter("choose two").ends_with(": 2"));
    assert!(author.session.world().has_control());
}

#[test]
fn a_dialogue_typed_at_the_console_follows_edit_after_edit_and_a_rewind() {
    let mut author = Author::of(r#"dialogue chat { choice "One" { log 1 }; choice "Two" }"#);
    assert_eq!(author.enter("chat\ntick 5\nrewind 2"), "1. One\n2. Two\nat tick 6\nat tick 4");
    author.edit("log 1", "log 2");
    author.edit("{ choice", "{ choice \"Zero\"; choice");
    assert_eq!(author.session.world().choices(), ["Zero", "One", "Two"]);
}

#[test]
fn a_handler_is_told_from_its_namesakes_by_its_code() {
    let mut author = Author::of("on start { sleep-for 5; log 1 }");
    author.enter("tick");
    author.edit("on start", "on start { log 0 }\non start");
    assert_eq!(author.logs_in(9), ["1"]);
}

#[test]
fn control_follows_a_cut_scene_that_is_put_round_a_sleeper_or_taken_away() {
    let mut author = Author::of("on start {\n sleep-for 9\n log 1\n}");
    author.enter("tick");
    author.edit("sleep-for 9", "cut-scene { sleep-for 9 }");
    assert!(!author.session.world().has_control());
    author.edit("cut-scene { sleep-for 9 }", "sleep-for 9");
    assert!(author.session.world().has_control());
    assert_eq!(author.logs_in(9), ["1"]);
}

#[test]
fn broken_source_leaves_the_old_code_running_until_it_is_mended() {
    let mut author = Author::of(COUNTER);
    author.enter("tick");
    let fault = "a.rheum:6: there is no command or script `slep-for`; did you mean `sleep-for`?\n→ slep-for 10 ticks";
    assert_eq!(author.edit("sleep-for", "slep-for"), fault);
    assert_eq!(author.workshop.fault(), Some(fault));
    assert_eq!(author.logs_in(10), ["b5", "a6"]);
    assert_eq!(author.edit("slep-for", "sleep-for"), "reloaded");
    assert_eq!(author.workshop.fault(), None);
}

#[test]
fn the_story_stays_and_a_room_that_has_gone_is_left() {
    let mut author = Author::of(
        "actor ann { in hall at 5,5 }; room hall { box a 0,0 99,99 }; room attic { box b 0,0 9,9 }\n\
         variable coins is 1; constant fare is 2",
    );
    author.enter("coins is 7\ngo attic");
    author.edit(
        "coins is 1; constant fare is 2",
        "coins is 0; constant fare is 3; variable new is 4",
    );
    assert_eq!(author.enter("[coins, fare, new, room-of ann]"), "[7, 3, 4, attic]");
    author.edit("attic", "loft");
    assert_eq!(author.enter("[current-room, room-of ann]"), "[hall, hall]");
}

#[test]
fn reloading_at_every_tick_with_all_its_numbers_shifted_changes_nothing_in_a_game() {
    let folder = project_path("testdata/game");
    let mut sources = rheum_script::Sources::default();
    sources.add("0.rheum", br#"script extra { say "Extra."; log [front, once] }"#).unwrap();
    for path in crate::files::find(&folder, "rheum").unwrap() {
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
        sources.add(name, &std::fs::read(&path).unwrap()).unwrap();
    }
    let games = [
        night_ferry(),
        loader::compile_in(&folder, sources, rheum_engine::game::Decodings::default())
            .unwrap()
            .0
            .into(),
    ];

    let (mut plain, mut random) = (World::new(night_ferry()), fastrand::Rng::with_seed(3));
    let mut reloaded = plain.clone();
    for tick in 0..2000 {
        let inputs = [Input::Cycle(random.i8(-9..9)), Input::RightClick, Input::Click];
        let inputs = &inputs[..if tick % 50 == 0 { random.usize(2..=3) } else { 0 }];
        assert_eq!(reloaded.adopt(&games[tick % 2]), []);
        assert_eq!(reloaded.tick(inputs), plain.tick(inputs), "tick {tick}");
        assert_eq!(reloaded.story(), plain.story(), "tick {tick}");
    }
}

#[test]
fn a_rebuild_sets_up_only_the_rooms_that_have_changed() {
    let room =
        |name| format!("room {name} {{ background \"{name}.png\"; box floor 0,99 9,99 9,120 }}\n");
    let (folder, source) = (tempfile::tempdir().unwrap(), ["a", "b", "c"].map(room).concat());
    let paint = |name: &str, picture: &str| {
        let picture = project_path(&format!("testdata/game/rooms/{picture}.png"));
        std::fs::copy(picture, folder.path().join(format!("{name}.png"))).unwrap();
    };
    let mut project = Project::new(GameSource::At(folder.path().into()), &[]);
    let mut build = |source: &str| {
        std::fs::write(folder.path().join("game.rheum"), source).unwrap();
        project.build().unwrap().0
    };
    for name in ["a", "b", "c"] {
        paint(name, "cellar");
    }
    let before = build(&source);
    paint("b", "quay");
    let after = build(&source.replacen("9,120", "9,130", 1));
    let is_kept = |name: &str| {
        let name = Some(&name.into());
        std::sync::Arc::ptr_eq(before.scenery(name), after.scenery(name))
    };
    assert_eq!(["a", "b", "c"].map(is_kept), [false, false, true]);
}
