//! `rheum build --standalone`.

use std::env::consts::EXE_SUFFIX;

use crate::support::{Folder, difference, stdout_of};

#[test]
fn a_standalone_game_plays_from_an_empty_folder_as_its_source_does() {
    let (folder, away) = (Folder::new(), Folder::new());
    let name = format!("ferry{EXE_SUFFIX}");
    let said = folder.run(&format!("rheum build @demo --standalone -o {name}"));
    assert!(said.ends_with("give it out with ferry-licences.txt\n"), "{said}");
    std::fs::rename(folder.path(&name), away.path(&name)).unwrap();
    let run = |line: &str| {
        let mut command = std::process::Command::new(away.path(&name));
        command.args(line.split(' ')).current_dir(away.path(""));
        command
    };

    let flags = "--machine xt --headless --ticks 90 --screenshot shot.png";
    stdout_of(&mut run(flags));
    folder.run(&format!("rheum run @demo {flags}"));
    assert_eq!(difference(&away.picture("shot.png"), &folder.picture("shot.png")), None);

    assert_eq!(stdout_of(&mut run("--licences")), folder.text("ferry-licences.txt"));
    assert!(folder.text("ferry-licences.txt").contains("\nwinit"));
    assert!(stdout_of(&mut run("--help")).starts_with("Lights Out at Little Dimming\n"));
    for line in ["--dev", "console", "--patch x.rheum"] {
        assert_eq!(run(line).output().unwrap().status.code(), Some(2), "{line}");
    }
}

#[test]
fn a_program_is_written_only_under_a_name_that_suits_it() {
    let folder = Folder::new();
    let name = format!("mine{EXE_SUFFIX}");
    folder.write(&name, "someone's work");
    let foreign = if cfg!(windows) { "x" } else { "x.exe" };
    for (flags, cause) in [
        ("-o x.exe", "add --standalone"),
        (&format!("--standalone -o {foreign}"), "for Windows"),
        (&format!("--standalone -o {name}"), "this is not a standalone game"),
        (&format!("--standalone --runtime {name} -o y"), "this is not a rheum program"),
    ] {
        let refusal = folder.refusal(&format!("rheum build @testdata/game {flags}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
}
