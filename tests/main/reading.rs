//! Aseprite files, fonts and PO files that are easy to misread.

use std::fs;

use rheum_video::Rgb;

use crate::support::{Folder, difference};

const RED: Rgb = Rgb([255, 0, 0]);
const BLUE: Rgb = Rgb([0, 0, 255]);

/// A game of `source`, and of files from the test data under new names.
fn game_of(source: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("g/languages")).unwrap();
    folder.write("g/game.rheum", source);
    for (from, to) in files {
        folder.copy(&format!("testdata/reading/{from}"), &format!("g/{to}"));
    }
    folder
}

fn screen(folder: &Folder, game: &str) -> rheum_video::Picture {
    folder.run(&format!("rheum run {game} --headless --ticks 5 --raw --screenshot s.png"));
    folder.picture("s.png")
}

#[test]
fn a_sprite_looks_as_aseprite_shows_it() {
    let folder = Folder::new();
    for (name, colours) in [
        ("control", &[RED][..]),
        ("reference-layer", &[RED]),
        ("cel-opacity", &[RED]),
        ("z-index", &[RED]),
        ("group-opacity", &[RED]),
        ("background-index0", &[RED]),
        ("rgb-300-colours", &[RED]),
        ("palette-per-frame", &[RED, BLUE]),
        ("palette-part", &[RED, BLUE]),
    ] {
        folder.run(&format!("rheum preview @testdata/reading/{name}.aseprite --raw -o {name}.png"));
        let sheet = folder.picture(&format!("{name}.png"));
        // Each frame is there as drawn, and mirrored.
        let counts = [RED, BLUE].map(|colour| sheet.colours().filter(|&it| it == colour).count());
        assert_eq!(
            counts,
            [RED, BLUE].map(|it| if colours.contains(&it) { 2 * 16 * 16 } else { 0 }),
            "{name}"
        );
        assert_eq!(sheet.colours().find(|it| [RED, BLUE].contains(it)), Some(RED), "{name}");
    }
}

#[test]
fn tags_that_make_the_same_animation_are_both_named() {
    let folder = game_of("costume c \"c.aseprite\"", &[("same-tag.aseprite", "c.aseprite")]);
    for command in ["build g -o g.game", "preview @testdata/reading/same-tag.aseprite -o a.png"] {
        let (status, message) = folder.outcome(&format!("rheum {command}"));
        let tags = ".aseprite: the tags \"Walk\" (frame 1) and \"walk\" (frame 2) both make";
        assert!(status == 2 && message.contains(tags), "{message}");
    }
}

fn saying(text: &str) -> String {
    format!(
        "room yard {{ }}\nactor ann {{ in yard at 160,100 }}\non start {{ say ann \"{text}\" }}\n"
    )
}

#[test]
fn a_font_in_latin_2_draws_as_the_same_font_in_unicode() {
    let folder = game_of(&saying("a"), &[("latin2.bdf", "languages/f.bdf")]);
    folder.write(
        "g/languages/pl.po",
        "msgid \"\" msgstr \"X-Font: f.bdf\" msgid \"a\" msgstr \"Ł£\"",
    );
    let (font, declared) = (folder.text("g/languages/f.bdf"), screen(&folder, "g --language pl"));
    let in_unicode = |code: char| {
        let font = font.replace("ISO8859", "ISO10646").replace("163", &u32::from(code).to_string());
        folder.write("g/languages/f.bdf", font);
        screen(&folder, "g --language pl")
    };
    assert_eq!(difference(&declared, &in_unicode('Ł')), None);
    assert!(difference(&declared, &in_unicode('£')).is_some());
}

#[test]
fn a_font_of_an_unknown_set_is_refused_wherever_it_is_named() {
    let folder = game_of("font f \"languages/f.bdf\"", &[("latin2.bdf", "languages/f.bdf")]);
    let font = folder.text("g/languages/f.bdf").replace("ISO8859", "Klingon");
    folder.write("g/languages/f.bdf", &font);
    folder.write("alone.bdf", font);
    let assert_refused = |command: &str, file: &str| {
        let (status, message) = folder.outcome(command);
        let fault = format!("{file}: the character set \"Klingon-2\" is unknown");
        assert!(status != 0 && message.contains(&fault), "{command}: {message}");
    };
    assert_refused("rheum preview alone.bdf -o a.png", "alone.bdf");
    assert_refused("rheum build g -o g.game", "f.bdf");
    folder.write("g/game.rheum", saying("a"));
    folder.write("g/languages/pl.po", "msgid \"\" msgstr \"X-Font: f.bdf\"");
    assert_refused("rheum build g -o g.game", "pl.po: X-Font");
    assert_refused("rheum check g", "pl.po: X-Font");
}

#[test]
fn a_translation_with_octal_escapes_is_shown_and_kept() {
    let folder = game_of(&saying("a"), &[("it.po", "languages/it.po")]);
    let native = screen(&game_of(&saying("café"), &[]), "g");
    assert_eq!(difference(&screen(&folder, "g --language it"), &native), None);
    folder.run("rheum strings g");
    assert!(folder.text("g/languages/it.po").contains("msgstr \"café\""));
    assert_eq!(difference(&screen(&folder, "g --language it"), &native), None);
}

#[test]
fn a_game_that_was_built_with_files_that_are_now_refused_looks_as_it_did() {
    let folder = Folder::new();
    folder.copy("testdata/reading/released.png", "released.png");
    let now = screen(&folder, "@testdata/reading/released.game --language de");
    assert_eq!(difference(&now, &folder.picture("released.png")), None);
}
