//! Walks that play a game: testing, replaying and comparing.

use crate::sound::{Sound, scale};
use crate::support::{Folder, difference};

const TO_KITCHEN: &str = "push flowerpot\nuse key with door\nwalk-to door\n";

fn new_game() -> Folder {
    let folder = Folder::new();
    folder.run("rheum new game");
    folder
}

fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    assert!(folder.text(name).contains(old), "{old}");
    folder.write(name, folder.text(name).replace(old, new));
}

#[test]
fn the_built_in_game_is_won_and_matches_its_goldens() {
    let output = Folder::new().run("rheum test @demo/win.walk");
    assert!(output.contains(": 123 goldens") && !output.contains("stale"), "{output}");
}

#[test]
#[ignore = "takes a minute"]
fn the_built_in_game_bears_saving_and_skipping_anywhere() {
    let output = Folder::new().run("rheum test @demo/win.walk --thorough --video ega --sound none");
    assert!(output.contains("the same story after"), "{output}");
}

#[test]
fn a_new_game_passes_its_own_walk_thoroughly_and_when_built() {
    let folder = new_game();
    let output = folder.run("rheum test game --thorough");
    assert!(output.contains("22 goldens") && output.contains("in 2 cut-scenes"), "{output}");
    folder.run("rheum build game -o a.game");
    folder.write("game/broken.rheum", "{");
    folder.run("rheum test game --game a.game --video ega");
    assert_eq!(folder.outcome("rheum test game").0, 2);
}

#[test]
fn moving_a_door_breaks_no_step_but_putting_it_out_of_reach_does() {
    let folder = new_game();
    folder.write("a.walk", format!("game game\n{TO_KITCHEN}expect current-room is kitchen"));
    edit(&folder, "game/garden.rheum", "area 202,58 228,103", "area 162,58 188,103");
    edit(&folder, "game/garden.rheum", "stand-at 215,110", "stand-at 175,110");
    folder.run("rheum test a.walk");
    edit(
        &folder,
        "game/garden.rheum",
        "box lawn",
        "box ledge 170,60 180,60 180,70 170,70\nbox lawn",
    );
    edit(&folder, "game/garden.rheum", "stand-at 175,110", "stand-at 175,65");
    let output = folder.failure("rheum test a.walk");
    assert!(output.contains("a.walk:3: use key with door: the player cannot reach it"), "{output}");
}

#[test]
fn a_step_that_a_player_could_not_take_fails_with_its_line_and_cause() {
    let folder = new_game();
    folder.write(
        "game/more.rheum",
        r"object stain { in garden; area 5,5 9,9; untouchable }
        on key { local none is 0; log 1 / none }",
    );
    for (step, cause) in [
        ("use kettle", "kettle is in kitchen, not here"),
        ("use key with door", "key is nowhere"),
        ("look-at stain", "stain is untouchable"),
        ("opn door", "there is no step or verb `opn`; did you mean `open`?"),
        ("open dor", "there is no thing `dor`; did you mean `door`?"),
        ("expect state-of door is open", "this is false: state-of door is locked"),
        ("expect said \"Goodbye\"", "what was said is \"Home at last"),
        ("expect \"Goodbye\"", "this is \"Goodbye\", and not true or false"),
        ("expect game is over", "the game is not over"),
        ("choose \"Yes\"", "no choices are on offer"),
        ("load", "no earlier step saves this"),
        ("key z", "a script failed at more.rheum:2"),
    ] {
        folder.write("game/a.walk", format!("# A comment.\n{step}\n"));
        let output = folder.failure("rheum test game/a.walk");
        assert!(output.contains(&format!("game/a.walk:2: {step}: {cause}")), "{output}");
    }
}

#[test]
fn saving_loading_skipping_waiting_and_raw_input_are_steps() {
    let folder = new_game();
    folder.write(
        "game/a.walk",
        r#"skip
        save outside
        right-click 242,98
        expect carrying key
        load outside
        expect not carrying key
        key s
        click 242,98
        expect said "The key!"
        meanwhile walk-to 30,120
        wait 10 ticks
        expect is-walking edna
        wait until x-of edna is 30
        use key on door
        open door
        use kettle
        skip
        start
        expect current-room is garden"#,
    );
    folder.run("rheum test game/a.walk");
}

#[test]
fn a_replay_ends_on_the_walks_own_shot_and_gives_a_gif_and_a_wav() {
    let folder = new_game();
    folder.write("game/sounds/tune.mid", scale("", &[60, 64, 67, 72]));
    folder.write("game/a.walk", "video cga\nwait 3 seconds\nshot end");
    folder.run("rheum test game/a.walk --update");
    folder.run("rheum run --replay game/a.walk --video cga --sound tandy --raw --gif a.gif --wav a.wav --screenshot a.png");
    let golden = folder.picture("game/snapshots/a.end.cga.png");
    assert_eq!(difference(&folder.picture("a.png"), &golden), None);
    assert_eq!(Sound::from_wav(&folder.read("a.wav")).keys(6), [60, 64, 67, 72, 60, 64]);
    assert_eq!(folder.picture("a.gif").width(), 320);

    folder.run("rheum run --replay game/a.walk --from 2 --ticks 60 --wav a.wav");
    folder.write("game/a.walk", "wait 1 second\nexpect false");
    assert_eq!(folder.outcome("rheum run --replay game/a.walk --headless").0, 1);
}

#[test]
fn compare_takes_a_games_scenes_from_its_shots() {
    let folder = new_game();
    folder.run("rheum compare game --video cga,ega --sound cms -o a.html");
    let page = folder.text("a.html");
    assert!(page.contains("<title>garden, kitchen, tune"), "{}", &page[..400]);
    assert_eq!((page.matches("<figure>").count(), page.matches("<audio ").count()), (4, 1));
    folder.run("rheum build game -o a.game");
    folder.run("rheum compare a.game --video ega -o a.html");
    assert!(folder.text("a.html").contains("<title>opening"));
}

#[test]
fn a_walk_finds_its_game_from_any_of_the_games_folders() {
    let folder = new_game();
    let move_into = |part: &str, name: &str| {
        std::fs::create_dir_all(folder.path("game").join(part)).unwrap();
        std::fs::rename(folder.path("game").join(name), folder.path("game").join(part).join(name))
            .unwrap();
    };
    move_into("chapter", "kitchen.rheum");
    folder.write("game/chapter/a.walk", TO_KITCHEN);
    folder.run("rheum test game/chapter");
    move_into("chapter", "game.rheum");
    move_into("chapter", "garden.rheum");
    folder.run("rheum test game/win.walk --video ega");
}

#[test]
fn no_output_replaces_a_games_art_source_or_walk() {
    let folder = new_game();
    for line in [
        "rheum compare game -o game/rooms/garden.png",
        "rheum test game --junit game/win.walk",
        "rheum test game --report game/game.rheum",
        "rheum run game --headless --ticks 1 --save game/win.walk",
    ] {
        folder.refusal(line);
    }
    folder.run("rheum test game --video ega");
}

#[test]
fn the_tutorials_game_needs_its_teapot_once_the_old_ending_is_gone() {
    let folder = new_game();
    let page = std::fs::read_to_string(crate::support::project_path("docs/tutorial.md")).unwrap();
    for (step, number) in page.split("```rheum ").skip(1).zip(1..) {
        let (_, source) = step.split("```").next().unwrap().split_once('\n').unwrap();
        folder.write(&format!("game/step-{number}.rheum"), source);
    }
    assert!(folder.run("rheum solve game").contains("The shortest win takes 4 steps."));
    let kitchen = folder.text("game/kitchen.rheum");
    folder.write(
        "game/kitchen.rheum",
        format!("{}}}\n}}", kitchen.split("verb use, take").next().unwrap()),
    );
    folder.run("rheum solve game -o new.walk");
    assert!(folder.text("new.walk").contains("teapot"));
    folder.failure("rheum test game --video ega");
}
