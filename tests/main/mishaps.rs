//! A full disk, a kill, a closed pipe, and a game that reaches for what is not its own.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::support::{Folder, digest};

fn folder_with_game() -> Folder {
    let folder = Folder::new();
    folder.run("rheum new tea");
    folder.write("tea/look.walk", "game .\nvideo vga\nshot start\n");
    folder
}

/// Each file's path and digest, but for hidden ones.
fn contents(folder: &Folder) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(folder.path("")).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|it| it.path().is_file() && !it.file_name().to_string_lossy().starts_with('.'))
        .map(|it| (it.path().display().to_string(), digest(&fs::read(it.path()).unwrap())))
        .collect()
}

/// Past a limit on the size of files, the system kills the writer in mid-write; or, if that signal
/// is ignored, fails the write as a full disk would.
#[test]
fn a_kill_or_a_full_disk_in_mid_write_loses_no_earlier_file() {
    let folder = folder_with_game();
    let commands = [
        "run tea --headless --ticks 9 --save a.save",
        "build tea -o a.game",
        "strings tea --add de",
        "test tea/look.walk --update",
    ];
    for command in commands {
        folder.run(&format!("rheum {command}"));
    }
    folder.copy("testdata/video/harbour.png", "tea/snapshots/look.start.vga.png");
    let before = contents(&folder);
    for command in commands {
        for (disk, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
            let script = format!("{disk} ulimit -f 1; exec \"$0\" {command}");
            let mut shell = folder.command("sh -c");
            let output = shell.arg(script).arg(env!("CARGO_BIN_EXE_rheum")).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), status, "{command}: {message}");
            assert_eq!(message.contains("too large"), status.is_some(), "{command}: {message}");
            assert_eq!(contents(&folder), before, "{command}");
        }
    }
}

#[test]
fn a_new_game_that_cannot_be_written_leaves_nothing() {
    let folder = Folder::new();
    fs::create_dir(folder.path("empty")).unwrap();
    for place in ["games/tea", "empty"] {
        for (disk, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
            let script = format!("{disk} ulimit -c 0; ulimit -f 8; exec \"$0\" new {place}");
            let mut shell = folder.command("sh -c");
            let output = shell.arg(script).arg(env!("CARGO_BIN_EXE_rheum")).output().unwrap();
            assert_eq!(output.status.code(), status, "{place}");
            assert_eq!((folder.names(), folder.names_in("empty")), (vec!["empty".into()], vec![]));
        }
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = folder_with_game();
    folder.write("orders", "1 + 1\ntasks\n");
    for command in [
        "--help",
        "modes",
        "completions bash",
        "man",
        "disassemble tea",
        "definitions tea",
        "console tea",
        "check tea --video vga --sound adlib --json",
        "test tea/look.walk --update",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut program = folder.command(&format!("rheum {command}"));
        program.stdin(Stdio::from(fs::File::open(folder.path("orders")).unwrap()));
        let status = program.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{command}");
    }
}

#[test]
fn no_link_takes_a_game_out_of_its_folder() {
    for (link, target, command) in [
        ("more.rheum", "private/a", "build tea -o a.game"),
        ("languages", "private", "strings tea"),
        ("languages/de.po", "private/a", "strings tea"),
        ("languages/de.po", "private/a", "build tea -o a.game"),
        ("languages/template.pot", "private/a", "strings tea"),
        ("snapshots/look.start.vga.png", "private/a", "test tea/look.walk --update"),
        ("snapshots/look.start.vga.png", "private/a", "review tea"),
        ("snapshots/pending", "private", "test tea/look.walk"),
        ("other/snapshots", "private", "test tea --filter look --prune"),
    ] {
        let (folder, link) = (folder_with_game(), format!("tea/{link}"));
        fs::create_dir_all(folder.path(&link).parent().unwrap()).unwrap();
        fs::create_dir(folder.path("private")).unwrap();
        folder.write("private/a", "# Not the game's.\n");
        symlink(folder.path(target), folder.path(&link)).unwrap();
        if link.contains("other") {
            folder.write("tea/other/look.walk", "game ..\nwait\n");
        }
        let before = contents(&folder);
        let message = folder.refusal(&format!("rheum {command}"));
        assert!(message.contains("the game's folder"), "{link}: {message}");
        assert_eq!(contents(&folder), before, "{link}");
    }
}

#[test]
fn no_path_takes_a_game_out_of_its_folder() {
    let folder = folder_with_game();
    folder.copy("testdata/video/harbour.png", "private.png");
    symlink("../private.png", folder.path("tea/link.png")).unwrap();
    for path in ["../private.png", "link.png", folder.path("private.png").to_str().unwrap()] {
        folder.write("tea/more.rheum", format!("room elsewhere {{ background {path:?} }}"));
        let (status, message) = folder.outcome("rheum build tea -o a.game");
        assert!(status == 2 && message.contains("game's folder"), "{path}: {message}");
    }
}
