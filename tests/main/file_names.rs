//! A name finds its file whatever the form of its accents, and only in the right letter case.

use std::fs;

use crate::support::Folder;

/// With the accent in its letter, and after it.
const FORMS: [&str; 2] = ["caf\u{e9}", "cafe\u{301}"];
const PICTURE: &str = "testdata/seeds/indexed.png";
const TUNE: &str = "testdata/seeds/wrapped.rmi";

fn each_pair_of_forms(test: impl Fn(&Folder, &str, &str)) {
    for [stored, typed] in [FORMS, [FORMS[1], FORMS[0]], [FORMS[1]; 2]] {
        let folder = Folder::new();
        fs::create_dir_all(folder.path(&format!("game/{stored}"))).unwrap();
        test(&folder, stored, typed);
    }
}

#[test]
fn a_game_finds_its_files_built_or_not_and_guards_them() {
    each_pair_of_forms(|folder, stored, typed| {
        let picture = format!("game/{stored}/{stored}.png");
        folder.copy(PICTURE, &picture);
        folder.copy(TUNE, &format!("game/{stored}.mid"));
        let room = format!("room hall {{ background \"{typed}/{typed}.png\" }}");
        folder.write("game/a.rheum", format!("{room}\nsound tune \"{typed}.mid\""));
        folder.run(&format!("rheum build game -o {stored}.game"));
        folder.run(&format!("rheum run {typed}.game --headless --ticks 1"));
        folder.run(&format!("rheum preview {picture} hall --raw -o hall.png"));
        let line = format!("rheum run game --headless --ticks 1 --screenshot {picture}");
        assert!(folder.refusal(&line).contains("also an input"));
    });
}

#[test]
fn a_walk_and_a_command_line_find_theirs() {
    each_pair_of_forms(|folder, stored, typed| {
        folder.write(&format!("game/{stored}/a.rheum"), "room hall { }");
        folder.copy(PICTURE, &format!("{stored}.png"));
        folder.copy(TUNE, &format!("{stored}.mid"));
        folder.copy("testdata/seeds/table.bank", &format!("{stored}.bank"));
        folder.run(&format!("rheum run game/{typed} --headless --ticks 1 --save {stored}.save"));
        let walk = "game game/NAME\nvideo vga\nsound adlib --bank NAME.bank\nload \"NAME.save\"\n\
            show NAME.png\nshot a\nplay NAME.mid\nlisten b 1 second\n";
        folder.write("a.walk", walk.replace("NAME", typed));
        folder.run("rheum test a.walk --update");
        folder.run(&format!("rheum convert {typed}.png --raw -o game/{typed}/out/"));
        assert_eq!(folder.names_in(&format!("game/{stored}/out")).len(), 1);
    });
}

#[test]
#[cfg(feature = "lua")]
fn lua_finds_its_modules() {
    each_pair_of_forms(|folder, stored, typed| {
        folder.write(&format!("game/{stored}/{stored}.lua"), "return 7");
        let module = format!("assert(require \"{typed}.{typed}\" == 7)");
        let file = format!("assert(dofile \"{typed}/{typed}.lua\" == 7)");
        folder.write("game/_system.lua", format!("{module}\n{file}\n"));
        folder.run("rheum build game -o a.game");
        folder.run("rheum run a.game --headless --ticks 1");
        folder.write("game/Tools.lua", "");
        for call in ["require 'tools'", "dofile 'tools.lua'"] {
            folder.write("game/_system.lua", call);
            let (_, message) = folder.outcome("rheum build game -o a.game");
            assert!(message.contains("case differs: the name is `Tools.lua`"), "{message}");
        }
    });
}

#[test]
fn a_name_in_the_wrong_case_is_refused_with_the_right_one() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("game/Rooms")).unwrap();
    folder.copy(PICTURE, "game/Rooms/\u{c9}t\u{e9}.PNG");
    let assert_told = |line: &str, words: &str| {
        let (status, message) = folder.outcome(&format!("rheum {line}"));
        let is_told = message.contains("letter case") && message.contains(words);
        assert!(status == 2 && is_told, "{line}: {message}");
    };
    for typed in ["rooms/\u{c9}t\u{e9}.PNG", "Rooms/\u{e9}t\u{e9}.PNG", "rooms/\u{c9}t\u{e9}.png"] {
        folder.write("game/a.rheum", format!("room hall {{ background {typed:?} }}"));
        assert_told("build game -o a.game", "t\u{e9}.PNG`");
        folder.write("game/a.walk", format!("show {typed}\nshot a\n"));
        assert_told("test game/a.walk", "`Rooms/");
    }

    folder.write("game/a.rheum", "room hall { }");
    fs::create_dir(folder.path("game/Languages")).unwrap();
    folder.run("rheum build game -o a.game");
    folder.copy("testdata/seeds/de.po", "game/Languages/de.po");
    for line in ["build game -o a.game", "check game", "strings game --add fr"] {
        assert_told(line, "Languages");
    }
    fs::remove_dir_all(folder.path("game/Languages")).unwrap();
    folder.write("game/_System.lua", "");
    assert_told("build game -o a.game", "`_system.lua`");
}
