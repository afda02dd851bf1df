//! `rheum strings`, and games in other languages.

use std::fs;

use crate::support::{Folder, difference, native};

const PO: &str = "g/languages/de.po";

/// A game in which two people say the same word, and then one counts.
fn source([anns, bobs, count]: [&str; 3]) -> String {
    format!(
        "variable coins is 3\nroom yard {{ }}\nactor ann {{ in yard at 60,100 }}\n\
         actor bob {{ in yard at 250,120 }}\nactor cat {{ in yard at 160,60 }}\n\
         on start {{\nmeanwhile say ann \"{anns}\"\nmeanwhile say bob \"{bobs}\"\n\
         say cat \"{count}\"\n}}\n"
    )
}

fn translate(folder: &Folder, context: &str, original: &str, translation: &str) {
    let entry = format!("msgctxt \"{context}\"\nmsgid \"{original}\"\nmsgstr ");
    let (text, blank) = (folder.text(PO), format!("{entry}\"\""));
    assert!(text.contains(&blank), "{blank} in {text}");
    folder.write(PO, text.replace(&blank, &format!("# Mine.\n{entry}\"{translation}\"")));
}

fn game_of(source: &str) -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("g")).unwrap();
    folder.write("g/game.rheum", source);
    folder
}

fn translated() -> Folder {
    let folder = game_of(&source(["Right.", "Right.", "I owe {bob} {coins} coins."]));
    folder.run("rheum strings g --add de");
    translate(&folder, "said by ann", "Right.", "Richtig.");
    translate(&folder, "said by bob", "Right.", "Rechts.");
    translate(&folder, "said by cat", "I owe {bob} {coins} coins.", "{coins} Taler an {bob}.");
    translate(&folder, "label of bob", "bob", "Robert");
    folder
}

fn screen(folder: &Folder, game: &str) -> rheum_video::Picture {
    folder.run(&format!("rheum run {game} --headless --ticks 5 --raw --screenshot s.png"));
    folder.picture("s.png")
}

#[test]
fn a_translation_looks_as_if_the_game_had_been_written_so_however_it_is_saved_or_built() {
    let folder = translated();
    let native = screen(&game_of(&source(["Richtig.", "Rechts.", "3 Taler an Robert."])), "g");
    assert!(difference(&screen(&folder, "g"), &native).is_some());
    let wrapped = folder.text(PO).replace("\"Richtig.\"", "\"\"\n\"Rich\"\n\"tig.\"");
    folder.write(PO, format!("\u{feff}{}", wrapped.replace('\n', "\r\n")));
    folder.run("rheum build g -o g.game");
    for game in ["g --language de", "g.game --language DE"] {
        assert_eq!(difference(&screen(&folder, game), &native), None, "{game}");
    }
}

#[test]
fn a_save_is_the_same_in_any_language_and_with_none() {
    let folder = translated();
    folder.run("rheum run g --language de --headless --ticks 9 --save de.save");
    fs::remove_dir_all(folder.path("g/languages")).unwrap();
    folder.run("rheum run g --headless --ticks 9 --save en.save");
    assert_eq!(folder.read("de.save"), folder.read("en.save"));
}

#[test]
fn a_mended_line_keeps_its_translation_and_one_that_has_gone_is_put_by() {
    let folder = translated();
    folder.write("g/game.rheum", source(["Right.", "Never.", "I owe {cat} {coins} coins!"]));
    assert!(folder.run("rheum strings g").contains("2 translated, 1 fuzzy"));
    let text = folder.text(PO);
    assert!(text.contains("msgstr \"{coins} Taler an {cat}.\""), "{text}");
    assert!(text.contains("#~ msgstr \"Rechts.\""), "{text}");
    assert_eq!(text.matches("# Mine.").count(), 4);
    folder.run("rheum strings g");
    assert_eq!(folder.text(PO), text);
    folder.failure("rheum strings g --check");
}

#[test]
fn faults_are_told_with_their_file_and_line() {
    let folder = translated();
    let good = folder.text(PO);
    let line = good.lines().position(|it| it.contains("Taler")).unwrap() + 1;
    for (bad, cause) in [("{coin} Taler", "there is no {coin}"), ("\" Taler", "for a quote")] {
        folder.write(PO, good.replace("{coins} Taler", bad));
        for command in ["rheum strings g", "rheum run g --headless --ticks 1"] {
            let message = folder.refusal(command);
            assert!(message.contains(&format!("de.po: line {line}: ")), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }
    folder.write(PO, good);
    let message = folder.refusal("rheum run g --language fr --headless --ticks 1");
    assert_eq!(message, "the game has no language fr; it has en, de");
}

#[test]
#[cfg(feature = "lua")]
fn the_texts_of_lua_are_found_and_its_names_are_not() {
    let folder = Folder::new();
    folder.run("rheum new g --lua");
    folder.run("rheum strings g --add de");
    translate(&folder, "said by the player, in garden", "The key!", "Der Schlüssel!");
    translate(
        &folder,
        "said by the player, in kitchen",
        "That's {1} times I've fussed with it.",
        "{1}",
    );
    assert!(!folder.text(PO).contains("msgid \"reach\""));
}

#[test]
fn the_demo_is_wholly_translated() {
    let counts = Folder::new().run("rheum strings @demo --check");
    assert!(counts.ends_with("0 fuzzy, 0 untranslated, 0 obsolete\n"), "{counts}");
}

#[test]
fn check_finds_the_glyphs_that_a_translation_lacks() {
    let folder = translated();
    folder.write(PO, folder.text(PO).replace("Rechts.", "右"));
    let line = folder.text(PO).lines().position(|it| it.contains('右')).unwrap();
    let report = folder.failure("rheum check g --video vga");
    let warning = report.lines().find(|it| it.contains("[missing-glyph]")).unwrap();
    assert!(warning.contains('右') && warning.contains("X-Font"), "{report}");
    let place: usize =
        warning.strip_prefix(&native(PO)).unwrap().split(':').nth(1).unwrap().parse().unwrap();
    assert!((line - 3..=line + 1).contains(&place), "{report}");
}
