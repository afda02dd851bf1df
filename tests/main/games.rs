//! `rheum run --headless`, `build` and `disassemble`.

use crate::support::{Folder, difference, native};

const SHOT: &str = "--headless --raw --screenshot";

#[test]
fn a_headless_run_is_the_same_every_time_from_a_folder_a_built_file_or_a_save() {
    let folder = Folder::new();
    folder.run("rheum build @testdata/game -o ferry.game");
    folder.run(&format!("rheum run @testdata/game --video cga --ticks 600 {SHOT} first.png"));
    folder.run("rheum run ferry.game --video hercules --headless --ticks 500 --save half.save");
    for start in [
        "@testdata/game --ticks 600",
        "ferry.game --ticks 600",
        "@testdata/game --load half.save --ticks 100",
    ] {
        folder.run(&format!("rheum run {start} --video cga {SHOT} again.png"));
        assert_eq!(
            difference(&folder.picture("first.png"), &folder.picture("again.png")),
            None,
            "{start}"
        );
    }
}

#[test]
fn a_second_build_keeps_what_has_not_changed() {
    let folder = Folder::new();
    folder.copy_game("game");
    assert!(folder.run("rheum build game -o a.game").ends_with("18 of 18 files packed, 0 kept\n"));
    folder.write("game/more.rheum", "variable added");
    assert!(folder.run("rheum build game -o a.game").ends_with("0 of 18 files packed, 18 kept\n"));
    folder.run("rheum build game -o clean.game");
    assert!(folder.read("a.game") == folder.read("clean.game"));
}

#[test]
fn a_listing_has_the_source_unless_the_game_is_built() {
    let folder = Folder::new();
    folder.run("rheum build @testdata/game -o ferry.game");
    let line = |game| {
        folder
            .run(&format!("rheum disassemble {game}"))
            .lines()
            .find(|it| it.contains("start-music"))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(line("@testdata/game"), "0003 5A 08 00 start-music theme 40: start-music theme");
    assert_eq!(line("ferry.game"), "0003 5A 08 00 start-music theme 40:");
}

#[test]
fn errors_in_source_name_their_file_line_and_column_and_nothing_is_built() {
    let folder = Folder::new();
    folder.copy_game("game");
    folder.write("game/rooms/new.rheum", "\r\nscript s {\r\n\twalk marra to door\r\n}\r\n");
    let output = folder.command("rheum build game -o a.game").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        errors.contains(&native("game/rooms/new.rheum:3:7"))
            && errors.contains("did you mean `mara`?"),
        "{errors}"
    );
    assert_eq!((output.status.code(), folder.names()), (Some(2), vec!["game".into()]));
}

#[test]
fn bad_games_and_saves_are_refused_in_one_line() {
    let folder = Folder::new();
    folder.run("rheum build @testdata/game -o a.game");
    folder.run("rheum run a.game --headless --ticks 1 --save a.save");
    folder.write("cut.game", &folder.read("a.game")[..5000]);
    folder.write("cut.save", &folder.read("a.save")[..200]);
    for (arguments, message) in [
        ("cut.game", "cut.game: this game file is damaged or cut short"),
        (
            "a.save",
            "a.save: this is not a rheum game file; to go on from this save, type `rheum run GAME --load a.save`",
        ),
        ("a.game --load cut.save", "cut.save: this save file is damaged or cut short"),
        (".", ".: there is no .rheum file in this folder"),
        (
            "a.game --save a.game",
            "a.game: this is also an input; choose another name for the output",
        ),
        (
            "a.game --video ega --palette auto",
            "--palette does not apply to ega; it is for --video cga, cga-composite4",
        ),
    ] {
        assert_eq!(
            folder
                .refusal(&format!("rheum run {arguments} --headless --ticks 1 --screenshot a.png")),
            message
        );
    }
    folder.copy_game("game");
    for output in ["--save game/game.rheum", "--screenshot game/icons.png"] {
        assert!(
            folder
                .refusal(&format!("rheum run game --headless --ticks 1 {output}"))
                .contains("choose another name")
        );
    }
    #[cfg(target_os = "linux")]
    assert!(folder.refusal("rheum run a.game").contains("--headless"));
}

#[test]
fn a_new_game_runs_at_once_whatever_its_name_and_overwrites_nothing() {
    let folder = Folder::new();
    // Windows allows no quotation mark in a name.
    let (name, quoted) =
        if cfg!(windows) { ("Tea{é", r"Tea\{é") } else { ("Tea{\"é", r#"Tea\{\"é"#) };
    folder.run(&format!("rheum new a/{name}"));
    folder.run(&format!("rheum run a/{name} --ticks 100 {SHOT} a.png"));
    assert!(folder.text(&format!("a/{name}/game.rheum")).contains(&format!("game \"{quoted}\"")));
    assert_eq!(
        folder.picture("a.png").rgb_at(260, 80),
        folder.picture(&format!("a/{name}/rooms/garden.png")).rgb_at(260, 80)
    );
    assert_eq!(folder.refusal("rheum new a"), "a: this folder is not empty");
}
