//! `rheum check`. Each warning has a game that provokes it, and near misses that must not.

mod floors;
mod plain_faults;
mod senses;
mod words;

use serde_json::{Value, json};

use crate::support::Folder;

fn game(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("game.rheum", source);
    folder
}

fn report(folder: &Folder, arguments: &str) -> (i32, Value) {
    let (status, output) = folder.outcome(&format!("rheum check --json {arguments}"));
    (status, serde_json::from_str(&output).unwrap_or_else(|_| panic!("{output}")))
}

/// Holds the warnings against the lines of `game.rheum` that end in `#! KIND WORDS`: each has one
/// warning of that kind with those words in its message, and no other line has any.
#[track_caller]
fn assert_marked(folder: &Folder, arguments: &str) {
    let source = folder.text("game.rheum");
    let marks = source.lines().zip(1..).filter_map(|(line, number)| {
        let (kind, words) = line.split_once("#! ")?.1.split_once(' ').unwrap();
        Some((number, kind, words))
    });
    let marks: Vec<(u64, _, _)> = marks.collect();
    let (status, report) = report(folder, arguments);
    let warnings = report["warnings"].as_array().unwrap();
    assert_eq!((status, warnings.len()), (i32::from(!marks.is_empty()), marks.len()), "{report:#}");
    for (warning, (line, kind, words)) in warnings.iter().zip(marks) {
        assert_eq!((&warning["line"], &warning["kind"]), (&json!(line), &json!(kind)), "{warning}");
        assert!(warning["message"].as_str().unwrap().contains(words), "{warning}");
    }
}

/// For what is the same in every mode.
#[track_caller]
fn assert_source_marked(source: &str) {
    assert_marked(&game(source), "--video vga");
}

#[test]
fn the_built_in_game_is_free_of_warnings() {
    assert_eq!(Folder::new().run("rheum check built-in"), "0 warnings\n");
}

#[test]
fn a_thing_that_is_put_away_in_a_room_never_seen_does_not_cover_another_for_ever() {
    assert_source_marked(
        "actor ann { in hall at 20,120 }
        room attic { } #! unused never entered
        room hall {
          object key { area 50,50 60,60; verb use { put rug at 5,5 in attic } }
          object rug { area 40,40 70,70; verb use { put rug at 5,5 in attic } }
        }
        include nine-verbs
        game \"Test\" { player ann; room hall }",
    );
}

#[test]
fn a_new_game_is_free_of_warnings() {
    let folder = Folder::new();
    folder.run("rheum new tea");
    assert_eq!(folder.run("rheum check tea"), "0 warnings\n");
}

#[test]
fn a_warning_has_its_place_and_its_remedy_as_a_line_and_as_json() {
    let folder = game("room hall {\n  variable spare\n}\n");
    assert_eq!(
        folder.failure("rheum check --video vga"),
        "game.rheum:2:3: warning: the variable `spare` is never read; \
         test it somewhere, or remove it [unused]\n1 warning\n"
    );
    let warning = json!({
        "file": "game.rheum", "line": 2, "column": 3, "kind": "unused",
        "message": "the variable `spare` is never read", "help": "test it somewhere, or remove it",
    });
    assert_eq!(report(&folder, "--video vga"), (1, json!({ "errors": [], "warnings": [warning] })));
}

#[test]
fn a_game_that_does_not_compile_gives_its_errors_as_json_too() {
    let folder = game("variable coins\non start { say \"é\"; log coin }\n");
    let error = json!({
        "file": "game.rheum", "line": 2, "column": 25,
        "message": "nothing is called `coin`", "help": "did you mean `coins`?",
    });
    assert_eq!(report(&folder, ""), (2, json!({ "errors": [error], "warnings": [] })));
    let (status, output) = folder.outcome("rheum check");
    assert!(status == 2 && output.contains("game.rheum:2:25"), "{output}");

    let (status, report) = report(&folder, "nowhere");
    assert!(status == 2 && report["errors"][0]["message"].to_string().contains("nowhere"));
    assert!(folder.refusal("rheum check nowhere").starts_with("nowhere: "));
}

#[test]
fn a_comment_allows_a_kind_on_its_line_the_next_or_a_whole_declaration() {
    let folder = game(
        "variable a # allow unused
        variable b #! unused `b`
        # allow unreachable, unused: it is for the sequel

        variable c
        variable d #! unused `d`
        # allow unreachable
        variable e #! unused `e`
        # allow the unused ones to stay
        variable f #! unused `f`
        room hall { # allow unused
          variable g
        }
        variable h #! unused `h`",
    );
    assert_marked(&folder, "--video vga");
    assert_eq!(folder.run("rheum check --video vga --allow unreachable,unused"), "0 warnings\n");
    assert_eq!(folder.outcome("rheum check --allow unusual").0, 2);
}

#[test]
fn a_built_game_is_checked_with_lines_for_its_code_alone() {
    let folder = game("room hall {}\nscript spare {}\non start {\n  narrate \"漢\"\n}\n");
    folder.run("rheum build . -o built.game");
    let output = folder.failure("rheum check built.game --video vga");
    let lines: Vec<_> = output.lines().collect();
    assert!(lines[0].starts_with("warning: the script `spare` is never run"), "{output}");
    assert!(lines[1].starts_with("game.rheum:4:1: warning: rheum's own font lacks"), "{output}");
    assert_eq!(lines[2..], ["2 warnings"]);
}
