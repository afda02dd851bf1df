//! The built games and saves of every format version. Those files must never be written again.

use crate::support::{Folder, difference};

const STORED: &str = "testdata/stored";

/// From the first turn of the game in `testdata`, as each version has stored it.
const FERRY: &str = "take crowbar
use crowbar with door
walk-to door
take coin
walk-to stairs
press swap
pull lever
press swap
give coin to ferryman
wait until game is over
";

fn plays_to_the_end(folder: &Folder, game: &str, steps: &str) {
    folder.write("end.walk", steps);
    let (status, output) = folder.outcome(&format!("rheum test end.walk --game {game}"));
    assert!(status == 0 && !output.contains("x.save"), "{game}: {output}");
}

/// Copies the save to `x.save`, and holds the tick after it to the stored picture.
fn shows_as_it_did(folder: &Folder, stem: &str) {
    folder.copy(&format!("{STORED}/{stem}.save"), "x.save");
    folder.copy(&format!("{STORED}/{stem}.png"), "golden.png");
    let shot = "--headless --ticks 1 --raw --screenshot loaded.png";
    let outcome = folder.outcome(&format!("rheum run @{STORED}/{stem}.game --load x.save {shot}"));
    assert_eq!(outcome, (0, String::new()), "{stem}");
    let difference = difference(&folder.picture("loaded.png"), &folder.picture("golden.png"));
    assert_eq!(difference, None, "{stem}");
}

#[test]
fn each_stored_game_and_its_save_are_played_to_the_end() {
    for stem in ["version-1", "version-2", "version-3", "version-4", "version-5", "version-6"] {
        let (folder, game) = (Folder::new(), format!("@{STORED}/{stem}.game"));
        shows_as_it_did(&folder, stem);
        folder
            .run(&format!("rheum run {game} --ticks 701 --headless --raw --screenshot played.png"));
        assert_eq!(difference(&folder.picture("played.png"), &folder.picture("golden.png")), None);
        plays_to_the_end(&folder, &game, FERRY);
        plays_to_the_end(&folder, &game, &format!("load \"x.save\"\n{FERRY}"));
    }
}

#[test]
fn a_save_of_version_1_goes_on_in_an_edited_game() {
    let folder = Folder::new();
    folder.copy_game("edited");
    folder.write(
        "edited/a.rheum",
        "variable added is 1; on load { log \"{added} {position-of otto} {is-running restless}\" }",
    );
    let line = format!("rheum run edited --load @{STORED}/version-1.save --headless --ticks 1");
    assert_eq!(folder.outcome(&line), (0, "rheum: a.rheum:1: 1 250,130 true\n".into()));
}

#[test]
fn a_handler_that_sleeps_in_a_save_of_version_1_outlives_a_comment_or_is_said_to_be_lost() {
    let folder = Folder::new();
    folder.copy_folder("testdata/cases/saves/sleeping-handler", "g");
    folder.copy(&format!("{STORED}/version-1-sleeping.save"), "x.save");
    let source = folder.text("g/game.rheum");
    folder.write("g/game.rheum", format!("# A comment.\nscript added {{ log 1 }}\n{source}"));
    let (status, output) = folder.outcome("rheum test g/b.walk");
    assert!(status == 0 && !output.contains("x.save"), "{output}");

    // The second edit leaves another wait at the very offset of the old one.
    for (from, to) in
        [("remove me", "log 1; remove me"), ("sleep-for 10", "sleep-for 1 second; sleep-for 10")]
    {
        folder.write("g/game.rheum", source.replace(from, to));
        let output = folder.failure("rheum test g/b.walk");
        assert!(output.contains("the answer to `use bomb` cannot be taken up again"), "{output}");
    }
}

#[cfg(feature = "lua")]
#[test]
fn each_stored_lua_save_is_played_to_the_end_in_its_game_and_in_an_edited_one() {
    let end = "load \"x.save\"\nwait\nexpect pokes is 3\nuse kettle\nexpect game is over\n";
    for stem in ["version-1-lua", "version-2-lua"] {
        let folder = Folder::new();
        shows_as_it_did(&folder, stem);
        plays_to_the_end(&folder, &format!("@{STORED}/{stem}.game"), end);

        folder.run("rheum new ltea --lua");
        let lines: Vec<_> = folder.text("ltea/game.rheum").lines().map(String::from).collect();
        let named = |line: &String| {
            if line.starts_with("game ") { "game \"ltea\"".into() } else { line.clone() }
        };
        folder.write("ltea/game.rheum", lines.iter().map(named).collect::<Vec<_>>().join("\n"));
        let edit = "\non('load', function() print(story.pokes, door.state) end)";
        folder.write("ltea/kitchen.lua", folder.text("ltea/kitchen.lua") + edit);
        let (_, printed) = folder.outcome("rheum run ltea --load x.save --headless --ticks 1");
        assert!(printed.ends_with(": 3 open\n") && printed.lines().count() == 1, "{printed}");
        plays_to_the_end(&folder, "ltea", end);
    }
}
