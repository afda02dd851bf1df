//! `rheum test` and `rheum review`, on art and music that need no game.

use std::fs;

use rheum_video::{Picture, Rgb, Rgbi};

use crate::sound::scale;
use crate::support::{Folder, difference, native};

const WALK: &str = "show title.png\nshot title\nplay theme.mid\nlisten theme 3 seconds\n";

/// Stripes of the EGA's colours, with white at some pixels.
fn title(white_at: &[(usize, usize)]) -> Vec<u8> {
    let index = |at: usize| {
        if white_at.contains(&(at % 320, at / 320)) { 15 } else { (at % 320 / 20) as u8 }
    };
    Picture::indexed(320, 200, (0..64_000).map(index).collect(), Rgbi::palette().to_vec())
        .unwrap()
        .to_png()
}

fn project(walk: &str) -> Folder {
    let folder = Folder::new();
    folder.write("title.png", title(&[]));
    folder.write("theme.mid", scale("", &[60, 64, 67, 72]));
    folder.write("art.walk", walk);
    folder
}

fn accepted(walk: &str) -> Folder {
    let folder = project(walk);
    folder.run("rheum test --update");
    folder
}

#[test]
fn a_missing_golden_fails_and_only_update_writes_one() {
    let folder = project(WALK);
    let output = folder.failure("rheum test");
    assert!(output.contains(&native(
        "art.walk:2: shot title: cga: the golden snapshots/art.title.cga.png is missing"
    )));
    assert_eq!(folder.names_in("snapshots"), ["pending"]);

    folder.run("rheum test --update");
    assert_eq!(folder.names_in("snapshots").len(), 9 + 4);
    assert!(
        folder.run("rheum test art.walk").starts_with("ok     art.walk: 13 goldens\n1 walk passed")
    );

    folder.run("rheum convert title.png --video hercules --raw -o converted.png");
    let golden = folder.picture("snapshots/art.title.hercules.png");
    assert_eq!(difference(&golden, &folder.picture("converted.png")), None);
    assert!(folder.text("snapshots/art.theme.tandy.trace").contains("s  tone 2: E4"));
}

#[test]
fn a_mode_beyond_the_nine_has_goldens_only_where_it_is_named() {
    let folder = accepted(
        "show title.png\nshot usual\nvideo cga\nshot narrow\nvideo all,cga160\nshot more\n",
    );
    let having = |word: &str| -> Vec<String> {
        folder.names_in("snapshots").into_iter().filter(|name| name.contains(word)).collect()
    };
    assert_eq!([".usual.", ".narrow.", ".more."].map(|shot| having(shot).len()), [9, 1, 10]);
    assert_eq!(having("cga160"), ["art.more.cga160.png"]);

    assert!(folder.failure("rheum test --video modex").contains("art.usual.modex.png is missing"));
    folder.run("rheum test --video modex --update");
    assert_eq!(having("modex"), ["art.usual.modex.png"]);
    folder.write("snapshots/art.narrow.modex.png", folder.read("snapshots/art.usual.modex.png"));
    assert!(folder.run("rheum test --prune").contains("art.walk: 20 goldens"));
    assert_eq!(having("modex"), ["art.usual.modex.png"]);
}

#[test]
fn one_changed_pixel_is_caught_and_shown() {
    let folder = accepted(WALK);
    let golden = folder.read("snapshots/art.title.ega.png");
    folder.write("title.png", title(&[(10, 120)]));
    let output = folder.failure("rheum test");
    assert!(
        output.contains("art.walk:2: shot title: ega: 1 pixel differs, at 10,120\n"),
        "{output}"
    );
    assert!(output.contains("cga-mono: 2 pixels differ, from 20,120 to 21,120\n"), "{output}");
    assert_eq!(output.matches("shot title").count(), 9);
    assert!(folder.read("snapshots/art.title.ega.png") == golden);
    assert_eq!(folder.picture("snapshots/pending/art.title.ega.png").rgb_at(10, 120), Rgb::WHITE);
    let diff = folder.picture("snapshots/pending/art.title.ega.diff.png");
    assert_eq!(diff.colours().filter(|&it| it == diff.rgb_at(10, 120)).count(), 1);
    assert!(folder.text("snapshots/pending/report.html").contains("type=\"range\""));

    folder.write("title.png", title(&[]));
    folder.run("rheum test");
    assert!(!folder.path("snapshots/pending").exists());
}

#[test]
fn one_changed_note_is_caught_with_its_time_and_meaning() {
    let folder = accepted(WALK);
    folder.write("theme.mid", scale("", &[60, 64, 68, 72]));
    let output = folder.failure("rheum test");
    let lines: Vec<_> =
        output.lines().filter(|line| line.contains("art.walk:4: listen theme")).collect();
    assert_eq!(lines.len(), 4, "{output}");
    assert!(lines.iter().all(|line| line.contains(" at 1.000 s")), "{output}");
    assert!(lines.iter().all(|line| line.contains("G#4") && line.contains(" G4")), "{output}");
}

#[test]
fn goldens_saved_by_other_tools_still_pass_and_are_left_alone() {
    let folder = accepted(WALK);
    let (png, trace) = ("snapshots/art.title.cga.png", "snapshots/art.theme.cms.trace");
    let picture = folder.picture(png);
    let mut palette = Rgbi::palette().to_vec();
    palette.reverse();
    let indices =
        picture.colours().map(|colour| palette.iter().position(|&it| it == colour).unwrap() as u8);
    let indices = indices.collect();
    let repacked = Picture::indexed(320, 200, indices, palette).unwrap().to_png();
    assert!(repacked != folder.read(png));
    folder.write(png, &repacked);
    let text = folder.text(trace);
    let bare: Vec<_> = text.lines().map(|line| line.split('#').next().unwrap()).collect();
    folder.write(trace, format!("\u{FEFF}{}", bare.join("\r\n")));
    folder.write("art.walk", format!("\u{FEFF}{}", WALK.replace('\n', " \r\n")));
    folder.run("rheum test");
    folder.run("rheum test --update");
    assert!(folder.read(png) == repacked);

    folder.write(png, &repacked[..100]);
    assert!(
        folder
            .failure("rheum test")
            .contains(&native("snapshots/art.title.cga.png cannot be read"))
    );
}

#[test]
fn a_tolerance_and_an_ignored_area_allow_so_much_and_no_more() {
    let changed = title(&[(5, 50), (6, 50), (10, 60)]);
    for (setting, passes) in [
        ("video ega\ntolerance 3 pixels", true),
        ("video ega\ntolerance 2 pixels", false),
        ("video ega\ntolerance 0.005%", true),
        ("video ega\ntolerance 0.004%", false),
        ("video ega\ntolerance 254 levels", false),
        ("video ega\ntolerance 3 pixels\ntolerance none", false),
        ("video all --dither ordered\nignore 5,50 6,50\nignore 10,60 10,60", true),
        ("video hercules cga\nignore 5,50 10,60", true),
        ("video ega\nignore 5,50 10,59", false),
        ("video ega\nignore 5,50 10,60\nignore none", false),
    ] {
        let folder = accepted(&format!("{setting}\nshow title.png\nshot title"));
        folder.write("title.png", &changed);
        let (status, output) = folder.outcome("rheum test");
        assert_eq!(status, i32::from(!passes), "{setting}: {output}");
    }
}

#[test]
fn a_file_or_a_flag_narrows_the_modes_and_sets_their_options() {
    let folder = project(&format!("video cga,ega --palette 0-low\nsound speaker adlib\n{WALK}"));
    folder.run("rheum test --update --video cga,vga --sound speaker --arpeggio");
    assert_eq!(
        folder.names_in("snapshots"),
        ["art.theme.speaker.arpeggio.trace", "art.title.cga.palette-0-low.png"]
    );
    let picture = folder.picture("snapshots/art.title.cga.palette-0-low.png");
    assert!(picture.colours().any(|it| it == Rgbi::Brown.rgb()));
    folder.run("rheum test --update");
    assert!(!folder.run("rheum test --video ega --sound speaker --arpeggio").contains("stale"));
}

#[test]
fn stale_goldens_are_listed_and_pruned_and_other_files_are_not() {
    let folder = project("video ega\nshow title.png\nshot a\nshot b");
    folder.write("art.old.walk", "video ega\nshow title.png\nshot c");
    folder.write("gone.walk", "video ega\nshow title.png\nshot d");
    folder.run("rheum test --update");
    folder.write("snapshots/art.notes.png", "mine");
    folder.write("art.walk", "video ega\nshow title.png\nshot a");
    fs::remove_file(folder.path("gone.walk")).unwrap();
    let listed = |line| {
        folder.run(line).lines().filter(|it| it.starts_with("stale")).collect::<Vec<_>>().join(",")
    };
    assert_eq!(
        listed("rheum test"),
        native("stale  snapshots/art.b.ega.png,stale  snapshots/gone.d.ega.png")
    );
    assert_eq!(listed("rheum test art.old.walk"), "");
    folder.run("rheum test --prune");
    assert_eq!(
        folder.names_in("snapshots"),
        ["art.a.ega.png", "art.notes.png", "art.old.c.ega.png"]
    );
}

#[test]
fn a_walk_that_fails_early_loses_no_golden_to_pruning() {
    let folder = Folder::new();
    folder.run("rheum new game");
    let before = folder.names_in("game/snapshots");
    folder.write("game/win.walk", format!("expect 1 is 2\n{}", folder.text("game/win.walk")));
    folder.failure("rheum test game --update --prune");
    assert!(
        before.len() > 20
            && before.iter().all(|it| folder.path("game/snapshots").join(it).exists())
    );
}

#[test]
fn review_takes_them_one_at_a_time_and_never_under_ci() {
    let folder = project(&format!("video cga ega vga\nsound cms\n{WALK}"));
    folder.failure("rheum test");
    folder.write("answers", "what\na\nr\ns\n");
    let review = |ci| {
        let answers = fs::File::open(folder.path("answers")).unwrap();
        folder.command("rheum review").env("CI", ci).stdin(answers).output().unwrap()
    };
    assert_eq!((review("true").status.code(), folder.names_in("snapshots").len()), (Some(2), 1));
    assert!(review("").stdout.ends_with(b"1 accepted, 1 rejected, 2 pending\n"));
    assert_eq!(folder.names_in("snapshots"), ["art.theme.cms.trace", "pending"]);
    folder.write("answers", "a\na\n");
    review("");
    assert_eq!(
        folder.names_in("snapshots"),
        ["art.theme.cms.trace", "art.title.ega.png", "art.title.vga.png"]
    );
    folder.run("rheum test --video ega,vga");
}

#[test]
fn shards_share_out_the_walks_and_a_filter_picks_by_name() {
    let folder = project("video ega\nshow title.png\nshot dawn\nshot dusk");
    for name in ["b.walk", "c.walk"] {
        folder.write(name, "video ega\nshow title.png\nshot noon");
    }
    folder.run("rheum test --update");
    let ran = |flags: &str| {
        let output = folder.run(&format!("rheum test {flags}"));
        output.lines().filter_map(|it| it.strip_prefix("ok     ")).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(ran("--shard 1/2"), "art.walk: 2 goldens; c.walk: 1 golden");
    assert_eq!(ran("--shard 2/2"), "b.walk: 1 golden");
    assert_eq!(ran("--shard 9/9"), "");
    assert_eq!(ran("--filter art"), "art.walk: 2 goldens");
    assert_eq!(ran("--filter dusk --prune"), "art.walk: 1 golden");
    assert_eq!(folder.names_in("snapshots").len(), 4);
    assert_eq!(
        folder.refusal("rheum test --filter x"),
        "no walk, shot or listen has `x` in its name"
    );
}

#[test]
fn junit_tells_failures_from_errors_and_users_text_stays_text() {
    let folder = accepted("video ega\nshow title.png\nshot a");
    folder.write("b&'.walk", "video ega\nshow title.png\nshot a");
    folder.write("c.walk", "show <b>\u{1}\".png");
    assert_eq!(folder.outcome("rheum test --junit out/junit.xml --report report.html").0, 2);
    let xml = folder.text("out/junit.xml");
    assert!(
        xml.contains(r#"<testsuites name="rheum" tests="5" failures="1" errors="1">"#),
        "{xml}"
    );
    assert!(xml.contains(r#"<testsuite name="b&amp;&#x27;.walk" tests="2" failures="1""#), "{xml}");
    for text in [xml, folder.text("report.html")] {
        assert!(text.contains("&lt;b&gt; &quot;.png") && !text.contains("<b>"), "{text}");
    }
}

#[test]
fn a_bad_walk_is_refused_with_its_line() {
    for (walk, message) in [
        ("# nothing", "art.walk: there is no step in this walk"),
        ("show title.png\nshot ../a", "art.walk:2: a name has up to 80 letters"),
        (
            "show title.png\nshot a\nshot A",
            "art.walk:3: shot A: this name is taken by art.walk:2: shot a",
        ),
        ("\nshow gone.png", "art.walk:2: gone.png: "),
        ("play title.png", "art.walk:1: title.png: this is not a MIDI"),
        ("video cag", "art.walk:1: there is no video mode `cag`"),
        ("video ega --palette auto", "art.walk:1: --palette does not apply to ega"),
        ("video --crt", "art.walk:1: --crt does not apply to goldens"),
        ("play theme.mid\nlisten a 5 hours", "art.walk:2: a time is written as in"),
        ("wait 999 minutes", "art.walk:1: a time may be 4 hours at most"),
        ("shot a", "art.walk:1: this step needs a game"),
        ("tolerance 101%", "art.walk:1: a tolerance is written as in"),
    ] {
        let refusal = project(walk).refusal("rheum test --update");
        assert!(refusal.starts_with(message), "{walk}: {refusal}");
    }
    assert_eq!(Folder::new().refusal("rheum test"), ".: there is no .walk file here");
}

#[test]
fn options_in_a_name_do_not_give_its_golden_to_another_walk() {
    let folder = project("video cga --palette 0-low\nshow title.png\nshot b");
    folder.write("art.b.walk", "video ega\nshow title.png\nshot c");
    folder.run("rheum test --update --prune");
    assert_eq!(folder.names_in("snapshots"), ["art.b.c.ega.png", "art.b.cga.palette-0-low.png"]);
}

#[test]
fn a_game_passes_and_is_left_alone_after_a_checkout_with_windows_line_ends() {
    let folder = Folder::new();
    folder.run(if cfg!(feature = "lua") { "rheum new tea --lua" } else { "rheum new tea" });
    folder.run("rheum strings tea --add de");
    for entry in walkdir::WalkDir::new(folder.path("tea")).into_iter().flatten() {
        // git converts whatever has no zero byte.
        if let Some(text) =
            std::fs::read_to_string(entry.path()).ok().filter(|it| !it.contains('\0'))
        {
            std::fs::write(entry.path(), text.replace('\n', "\r\n")).unwrap();
        }
    }
    let said = folder.run("rheum test tea --update");
    assert!(said.contains("1 walk passed") && !said.contains("wrote"), "{said}");
}
