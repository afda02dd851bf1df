//! Live reload goes on when a game's folder is replaced, as by a checkout or a sync tool.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::desktop::eventually;
use crate::support::Folder;

#[test]
fn a_game_is_reloaded_from_the_folder_that_now_has_its_name() {
    for (working_folder, game) in [("", "my.game"), ("my.game", ".")] {
        let folder = Folder::new();
        let write = |number: u32| {
            fs::create_dir_all(folder.path("my.game/act.1")).unwrap();
            folder.write("my.game/a.rheum", "room hall { }");
            folder.write("my.game/act.1/b.rheum", format!("constant edition is {number}"));
        };
        write(0);
        let mut command = folder.command(&format!("rheum console {game}"));
        command.current_dir(folder.path(working_folder)).stdin(Stdio::piped());
        let mut console = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut input = console.stdin.take().unwrap();
        let mut answers = BufReader::new(console.stdout.take().unwrap()).lines();
        let mut await_edition = |number: u32| {
            eventually(|| {
                // The second line is answered even while the game lacks the constant.
                input.write_all(b"edition\n\"end\"\n").unwrap();
                let lines = answers.by_ref().map(Result::unwrap);
                let told: Vec<_> = lines.take_while(|line| line != "\"end\"").collect();
                let is_there = told.contains(&number.to_string());
                is_there.then_some(()).ok_or(format!("{game}, {number}: {told:?}"))
            });
        };
        await_edition(0);
        for (replaced, number) in [("my.game", 10), ("my.game/act.1", 20)] {
            fs::remove_dir_all(folder.path(replaced)).unwrap();
            for number in [number, number + 1] {
                write(number);
                await_edition(number);
            }
            fs::rename(folder.path(replaced), folder.path(&format!("old-{number}"))).unwrap();
            for number in [number + 2, number + 3] {
                write(number);
                await_edition(number);
            }
        }
        drop(input);
        console.wait().unwrap();
    }
}
