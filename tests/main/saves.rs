//! Saves that outlive an edit, and that belong to one game.

use crate::support::Folder;

#[test]
fn a_save_is_played_on_to_the_same_end_after_an_edit() {
    let real = ("game.rheum", "game \"T\"", "game \"T\"\nvariable added\nobject new");
    for (case, edits) in [
        ("sleeping-handler", [("game.rheum", "game", "# A comment.\ngame"), real]),
        ("lua-field", [("_system.lua", "key:verb", "-- A comment.\nkey:verb"), real]),
        ("once-typo", [("game.rheum", "teh", "the"), real]),
    ] {
        if case.starts_with("lua") && !cfg!(feature = "lua") {
            continue;
        }
        let folder = Folder::new();
        folder.copy_folder(&format!("testdata/cases/saves/{case}"), "g");
        folder.run("rheum run g --headless --replay g/a.walk --save x.save");
        for (file, from, to) in edits {
            let path = format!("g/{file}");
            folder.write(&path, folder.text(&path).replacen(from, to, 1));
            let (status, output) = folder.outcome("rheum test g/b.walk --thorough");
            assert!(status == 0 && !output.contains("x.save"), "{case}: {output}");
        }
    }
}

#[test]
fn two_new_games_refuse_each_others_saves_even_under_one_title() {
    let folder = Folder::new();
    for game in ["tea", "other/tea"] {
        folder.run(&format!("rheum new {game}"));
    }
    folder.run("rheum run tea --headless --ticks 9 --save x.save");
    folder.run("rheum run tea --headless --ticks 1 --load x.save");
    let refusal = folder.refusal("rheum run other/tea --headless --ticks 1 --load x.save");
    assert!(refusal.starts_with("x.save: this save is from another game"), "{refusal}");
}

#[test]
fn a_load_tells_what_it_could_not_keep() {
    let folder = Folder::new();
    folder.write("a.rheum", "game \"T\"; room hall; variable fare is 3");
    folder.run("rheum run --headless --ticks 1 --save x.save");
    folder.write("a.rheum", "game \"T\"; room hall");
    assert_eq!(
        folder.outcome("rheum run --headless --ticks 1 --load x.save"),
        (0, "rheum: x.save: the variable `fare` has gone, and its value is forgotten\n".into())
    );
}

#[test]
fn a_walk_that_ends_on_a_load_or_a_key_sees_the_fault_that_follows() {
    let folder = Folder::new();
    folder.write("a.rheum", "game \"T\"; room hall; variable zero is 0");
    folder.run("rheum run --headless --ticks 1 --save x.save");
    let fault = "sleep-for 1 second; log 1 / zero";
    folder.write("b.rheum", format!("on load {{ {fault} }}\non key {{ {fault} }}"));
    for (step, line) in [("load \"x.save\"", 1), ("key x", 2)] {
        folder.write("t.walk", step);
        let output = folder.failure("rheum test t.walk");
        assert!(output.contains(&format!("a script failed at b.rheum:{line}")), "{output}");
    }
    folder.write("t.walk", "load \"missing.save\"");
    assert_eq!(folder.outcome("rheum test t.walk").0, 2);
}
