//! What an output may replace, and what it may not.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::support::{Folder, gradient};

const NOT_OURS: &str = "rheum did not write this file";

/// With a picture that is quick to convert, and different for each `edit`.
fn draw(folder: &Folder, name: &str, edit: usize) {
    folder.write(name, gradient(4 + edit, 4).to_png());
}

/// The command is refused with these words, and the file stays as it was.
fn assert_kept(folder: &Folder, line: &str, name: &str, words: &str) {
    let before = folder.read(name);
    let (status, message) = folder.outcome(&format!("rheum {line}"));
    assert!(status == 2 && message.contains(words), "{line}: {message}");
    assert!(message.contains(name.rsplit('/').next().unwrap()), "{line}: {message}");
    assert!(folder.read(name) == before, "{line}");
}

#[test]
fn an_artists_palette_is_not_replaced_by_a_dumps() {
    const LINE: &str = "convert title.png -o title.bin";
    let folder = Folder::new();
    draw(&folder, "title.png", 0);
    for palette in [&b"JASC-PAL\r\n0100\r\n1\r\n1 2 3\r\n"[..], &[7; 768], &[]] {
        folder.write("title.pal", palette);
        assert_kept(&folder, LINE, "title.pal", NOT_OURS);
        assert_eq!(folder.names(), ["title.pal", "title.png"]);
    }
    // A mode with no palette has no need to touch it.
    folder.write("title.pal", [7; 768]);
    folder.run(&format!("rheum {LINE} --video cga"));
    assert_kept(&folder, LINE, "title.pal", NOT_OURS);

    fs::remove_file(folder.path("title.pal")).unwrap();
    folder.run(&format!("rheum {LINE}"));
    let (mut retouched, dump) = (folder.read("title.pal"), folder.read("title.bin"));
    retouched[0] ^= 1;
    folder.write("title.pal", retouched);
    draw(&folder, "title.png", 1);
    assert_kept(&folder, LINE, "title.pal", NOT_OURS);
    assert!(folder.read("title.bin") == dump);
}

#[test]
fn a_dump_with_no_checksum_is_replaced_with_its_palette_only_if_they_were_written_together() {
    let folder = Folder::new();
    for edit in 0..2 {
        draw(&folder, "a.png", edit);
        folder.run("rheum convert a.png -o a.bin");
        fs::remove_dir_all(folder.path(".rheum-outputs")).unwrap();
        set_time(&folder, "a.bin", 1000);
        set_time(&folder, "a.pal", 1001);
    }
    set_time(&folder, "a.pal", 5000);
    draw(&folder, "a.png", 2);
    assert_kept(&folder, "convert a.png -o a.bin", "a.pal", NOT_OURS);
}

fn set_time(folder: &Folder, name: &str, seconds: u64) {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + seconds);
    File::options().write(true).open(folder.path(name)).unwrap().set_modified(time).unwrap();
}

#[test]
fn converting_to_a_folder_replaces_only_what_rheum_wrote_and_nobody_changed() {
    for format in ["png", "gif", "bin", "com"] {
        let (folder, name) = (Folder::new(), format!("title.{format}"));
        let line = format!("convert title.pcx --raw --format {format} -o .");
        draw(&folder, "title.pcx", 0);
        folder.write(&name, gradient(320, 200).to_png());
        assert_kept(&folder, &line, &name, NOT_OURS);
        folder.write(&name, vec![1; 64_000]);
        assert_kept(&folder, &line, &name, NOT_OURS);
        fs::remove_file(folder.path(&name)).unwrap();

        let mut earlier = Vec::new();
        for edit in 0..3 {
            draw(&folder, "title.pcx", edit);
            folder.run(&format!("rheum {line}"));
            assert!(folder.read(&name) != earlier, "{format}");
            earlier = folder.read(&name);
        }
        // With nothing to lose, a missing checksum is no hindrance.
        fs::remove_dir_all(folder.path(".rheum-outputs")).ok();
        folder.run(&format!("rheum {line}"));
        earlier[100] ^= 1;
        folder.write(&name, earlier);
        assert_kept(&folder, &line, &name, NOT_OURS);
    }
}

#[test]
fn a_monitors_picture_with_no_mark_is_still_known_as_rheums() {
    let folder = Folder::new();
    for edit in 0..2 {
        draw(&folder, "title.pcx", edit);
        folder.run("rheum convert title.pcx -o .");
        folder.write("title.png", folder.picture("title.png").to_png());
    }
    assert_eq!(folder.names(), ["title.pcx", "title.png"]);
}

#[test]
fn a_named_output_replaces_its_own_kind_and_no_other() {
    let folder = Folder::new();
    folder.run("rheum new tea");
    folder.write("tea/short.walk", "wait 1 tick\n");
    draw(&folder, "in.png", 0);
    let (run, tune) = ("run tea --headless --ticks 1", "tea/sounds/click.mid");
    for (command, name) in [
        ("convert in.png --raw -o".into(), "a.png"),
        ("convert in.png --raw -o".into(), "a.gif"),
        ("convert in.png -o".into(), "a.bin"),
        ("convert in.png -o".into(), "a.com"),
        ("convert in.png -o".into(), "a.exe"),
        (format!("play {tune} -o"), "a.wav"),
        (format!("play {tune} -o"), "a.trace"),
        (format!("play {tune} -o"), "a.vgm"),
        ("compare in.png --video vga -o".into(), "b.png"),
        ("compare in.png --video vga -o".into(), "a.html"),
        ("preview tea edna --raw -o".into(), "c.png"),
        ("preview tea edna --raw --seconds 1 -o".into(), "c.gif"),
        ("build tea -o".into(), "win.walk"),
        (format!("{run} --save"), "a.save"),
        (format!("{run} --raw --screenshot"), "d.png"),
        (format!("{run} --raw --gif"), "d.gif"),
        (format!("{run} --wav"), "d.wav"),
        ("test tea/short.walk --junit".into(), "pom.xml"),
        ("test tea/short.walk --report".into(), "b.html"),
    ] as [(String, _); 19]
    {
        let line = format!("{command} {name}");
        for other in [b"<project>start</project>\n".to_vec(), folder.read(tune)] {
            folder.write(name, other);
            assert_kept(&folder, &line, name, "this is not a");
        }
        // As `mktemp` leaves it, and then as the command itself does.
        folder.write(name, "");
        for _ in 0..2 {
            folder.run(&format!("rheum {line}"));
        }
    }
    assert_kept(&folder, "build tea -o a.save", "a.save", "not a built game");
    folder.run(&format!("rheum {run} --load a.save --save a.save"));
    folder.run("rheum convert in.png --video cga -o a.bin");
    assert!(folder.refusal(&format!("rheum {run} --wav e.wav --save e.wav")).contains("one name"));
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    folder.run("rheum new tea");
    folder.copy("testdata/seeds/table.bank", "bank.trace");
    folder.copy("testdata/seeds/table.bank", "bank.html");
    folder.write("empty.rheum", "");
    draw(&folder, "in.png", 0);
    folder.write("a.walk", "game tea\nshow in.png\nstart\n");
    let run = "run tea --headless --ticks 1";
    for (line, name) in [
        ("play tea/sounds/click.mid --bank bank.trace -o".into(), "bank.trace"),
        ("compare tea/sounds/click.mid --bank bank.html -o".into(), "bank.html"),
        (format!("{run} --bank bank.trace --save"), "bank.trace"),
        (format!("{run} --patch empty.rheum --save"), "empty.rheum"),
        (format!("{run} --replay a.walk --screenshot"), "in.png"),
        (format!("{run} --screenshot"), "tea/rooms/../icons.png"),
    ] as [(String, _); 6]
    {
        assert_kept(&folder, &format!("{line} {name}"), name, "also an input");
    }
}

#[test]
fn solve_keeps_a_walk_that_was_added_to_in_any_way() {
    const LINE: &str = "solve game -o win.walk";
    let folder = Folder::new();
    fs::create_dir(folder.path("game")).unwrap();
    let solve = |object: &str| {
        let object = format!("object {object} {{ area 9,9 40,40; verb open {{ end-game }} }}");
        folder.write("game/a.rheum", format!("actor ann\nroom hall {{ {object} }}"));
        folder.run(&format!("rheum {LINE}"));
        folder.text("win.walk")
    };
    let first = solve("door");
    folder.write("win.walk", first.replace('\n', "\r\n"));
    let walk = solve("gate");
    assert!(walk.contains("open gate"), "{walk}");
    folder.run("rheum test win.walk");
    let unchecked = format!(
        "{}\n{}",
        &walk[..walk.find(" Checksum").unwrap()],
        walk.split_once('\n').unwrap().1
    );
    for original in [&walk, &unchecked] {
        for addition in
            ["# Mind the step.\n", "expect ann is in hall\n", "look-at gate\n", "shot a\n"]
        {
            folder
                .write("win.walk", original.replace("open gate", &format!("{addition}open gate")));
            assert_kept(&folder, LINE, "win.walk", "work of your own");
        }
        folder.write("win.walk", original);
        assert_eq!(solve("gate"), walk);
    }
}

#[test]
fn manual_pages_and_the_template_replace_only_rheums_own() {
    let folder = Folder::new();
    folder.run("rheum new tea");
    for line in ["man -o man", "strings tea"].repeat(2) {
        folder.run(&format!("rheum {line}"));
    }
    folder.write("man/rheum-run.1", ".TH RHEUM-RUN 1\nMy own notes.\n");
    assert_kept(&folder, "man -o man", "man/rheum-run.1", NOT_OURS);

    let name = "tea/languages/template.pot";
    let template = folder.text(name);
    let (before, after) = template.rsplit_once("msgstr \"\"").unwrap();
    for other in [format!("{before}msgstr \"Tee\"{after}"), "msgid \"a\"\nmsgstr \"\"\n".into()] {
        folder.write(name, other);
        assert_kept(&folder, "strings tea --add de", name, NOT_OURS);
        assert_eq!(folder.names_in("tea/languages"), ["template.pot"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_test_cards_page_makes_way_for_somebody_elses() {
    let folder = Folder::new();
    folder.write("rheum-test-card.html", "<html>Mine</html>");
    folder.write("rheum-test-card-2.html", "<p>Made by rheum 0.1.0.</p>");
    assert!(folder.run("rheum").trim_end().ends_with("rheum-test-card-2.html"));
    assert_eq!(folder.text("rheum-test-card.html"), "<html>Mine</html>");
    assert!(folder.text("rheum-test-card-2.html").contains("<section"));
    assert!(folder.text("rheum-test-card-2.html").contains("Made by rheum "));
}
