//! `rheum preview`: its sheets, its films, what it refuses, and its window.

use std::time::Duration;

use rheum_video::{Picture, Rgb};

use crate::desktop::{Desktop, Window};
use crate::support::{Folder, difference, project_path};

const CUE_YELLOW: Rgb = Rgb::from_hex(0xFF_D23C);
const RED: Rgb = Rgb::from_hex(0xAA_0000);
const GREEN: Rgb = Rgb::from_hex(0x00_AA00);
const BLUE: Rgb = Rgb::from_hex(0x00_00AA);
const MAGENTA: Rgb = Rgb::from_hex(0xAA_00AA);

/// Its four frames are blocks of 2x2 pixels: red, green, blue and magenta.
const BLOCKS: &str = r#"costume block {
  sheet pixels ["44221155" "44221155"] cell 2,2
  animation stand frame 1 every 30 ticks
  animation sink frames 2 3 every 6 ticks
  animation sitting frame 4 every 12 ticks
}
"#;

fn with_blocks(folder: &Folder, more: &str) {
    std::fs::create_dir_all(folder.path("blocks")).unwrap();
    folder.write("blocks/a.rheum", BLOCKS.replace("\n}", &format!("\n{more}\n}}")));
}

fn count(picture: &Picture, colour: Rgb) -> usize {
    picture.colours().filter(|&it| it == colour).count()
}

/// How long each frame of a GIF lasts, in hundredths of a second.
fn delays(gif: &[u8]) -> Vec<u16> {
    let delay = |block: &[u8]| match *block {
        [0x21, 0xF9, 4, _, low, high, _, 0, 0x2C] => Some(u16::from_le_bytes([low, high])),
        _ => None,
    };
    gif.windows(9).filter_map(delay).collect()
}

#[test]
fn a_costumes_sheet_has_every_frame_in_every_look_at_its_scale_with_its_cues() {
    let folder = Folder::new();
    let sheet = |flags: &str| {
        folder.run(&format!("rheum preview blocks block --raw -o a.png {flags}"));
        let sheet = folder.picture("a.png");
        ([RED, GREEN, BLUE, MAGENTA].map(|it| count(&sheet, it)), count(&sheet, CUE_YELLOW) > 0)
    };
    with_blocks(&folder, "");
    // Each frame is there as drawn, and mirrored.
    assert_eq!(sheet(""), ([8; 4], false));
    assert_eq!(sheet("--facing left --scale 300%"), ([36; 4], false));
    assert_eq!(sheet("--video cga"), ([0; 4], false));
    with_blocks(&folder, "cue sink frame 2 { set-scale me 500 }");
    assert_eq!(sheet("--animation sink,stand"), ([8, 8, 8, 0], true));
    assert_eq!(sheet("--animation stand"), ([8, 0, 0, 0], false));
}

#[test]
fn a_film_keeps_the_games_time_through_transitions_and_runs_the_cues() {
    let folder = Folder::new();
    let film = |flags: &str| {
        let (status, said) =
            folder.outcome(&format!("rheum preview blocks block -o a.gif {flags}"));
        assert_eq!(status, 0, "{said}");
        (delays(&folder.read("a.gif")), said)
    };
    with_blocks(&folder, "");
    assert_eq!(film("--animation sink").0, [10, 10]);
    assert_eq!(film("--animation stand,sitting,sink").0, [50, 20, 10, 10]);
    assert_eq!(film("--animation sink --seconds 1").0, [10; 10]);
    assert_eq!(count(&folder.picture("a.gif"), GREEN), 4 * 4 * 5);

    with_blocks(&folder, "transition sink to sitting; cue sitting frame 1 { log \"sat\" }");
    assert_eq!(film("--animation sink"), (vec![10, 10, 20], "rheum: a.rheum:6: sat\n".into()));
    with_blocks(&folder, "transition sitting to stand through sink");
    assert_eq!(film("--animation stand,sitting").0, [50, 20, 10, 10]);
}

#[test]
fn a_wide_room_is_whole_on_a_sheet_and_is_what_the_game_shows() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("game")).unwrap();
    folder.copy("testdata/game/rooms/quay.png", "game/quay.png");
    folder.write("game/a.rheum", "room quay { background \"quay.png\" }");
    let art = folder.picture("game/quay.png");
    for mode in ["vga", "cga", "ega640"] {
        folder.run(&format!("rheum preview game/quay.png --video {mode} --raw -o a.png"));
        folder.run(&format!(
            "rheum run game --video {mode} --headless --ticks 1 --raw --screenshot b.png"
        ));
        let (sheet, screen) = (folder.picture("a.png"), folder.picture("b.png"));
        assert_eq!(
            (sheet.width(), sheet.height()),
            (art.width() * screen.width() / 320, art.height())
        );
        // Above the cursor.
        let top = |picture: &Picture| {
            let dots =
                (0..screen.width() * 60).map(|at| (at % screen.width(), at / screen.width()));
            dots.map(|(x, y)| picture.rgb_at(x, y)).collect::<Vec<_>>()
        };
        assert!(top(&sheet) == top(&screen), "{mode}");
        if mode == "vga" {
            let is_near = |(a, b): (Rgb, Rgb)| a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) < 4);
            assert!(sheet.colours().zip(art.colours()).all(is_near));
        }
    }
}

#[test]
fn a_rooms_film_goes_round_its_cycles_or_pans_there_and_back() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("game")).unwrap();
    let film = |line: &str, more: &str| {
        folder
            .write("game/a.rheum", format!("room r {{ background pixels [\"{line}\"]; {more} }}"));
        folder.run("rheum preview game r --raw -o a.gif");
        delays(&folder.read("a.gif"))
    };
    let lap = film("123", "cycle c 1 to 3 every 16 ticks");
    assert_eq!((lap.iter().sum::<u16>(), lap[1]), (80, 27));
    // Two steps each way, and a second's rest at each end.
    assert_eq!(film(&"123".repeat(112), ""), [102, 8, 108, 9, 6]);
}

#[test]
fn a_font_shows_its_glyphs_and_a_sample_with_or_without_its_game() {
    let folder = Folder::new();
    folder.copy("testdata/game/fonts/slanted.psf", "a.psf");
    let sheet = |words: &str| {
        folder.run(&format!("rheum preview {words} --backdrop blue --raw -o a.png"));
        folder.picture("a.png")
    };
    let ink = |words: &str| count(&sheet(words), Rgb::BLACK);
    let [one, two, three] = ["A", "A_A", "A_A_A"].map(|it| ink(&format!("a.psf --text {it}")));
    assert!(one > 0 && two > one && three - two == two - one, "{one} {two} {three}");
    assert_eq!(ink("@testdata/game slanted --text A"), one);
    let by_file = sheet("@testdata/game/fonts/capitals.png");
    assert_eq!(difference(&by_file, &sheet("@testdata/game font:capitals")), None);
}

#[test]
fn a_file_is_shown_as_its_game_declares_it_or_else_by_itself() {
    let folder = Folder::new();
    folder.copy("testdata/game/costumes/mara.aseprite", "mara.ase");
    // Source that has nothing to do with the file need not compile.
    folder.write("stray.rheum", "nonsense {");
    folder.run("rheum build @testdata/game -o a.game");
    let has_cues = |words: &str| {
        folder.run(&format!("rheum preview {words} --animation walk --facing left --raw -o a.png"));
        count(&folder.picture("a.png"), CUE_YELLOW) > 0
    };
    assert!(has_cues("@testdata/game/costumes/mara.aseprite"));
    assert!(has_cues("a.game mara") && has_cues("built-in mudge"));
    assert!(!has_cues("mara.ase"));
    let list = folder.run("rheum preview a.game");
    assert_eq!(
        list,
        "costumes: dog, mara, sailor\nfonts: capitals, slanted, spaced\nrooms: cellar, ending, quay\n"
    );
}

#[test]
fn what_cannot_be_shown_is_refused_in_a_line_that_helps() {
    let folder = Folder::new();
    folder.copy_game("game");
    folder.write("game/more.rheum", "room dog");
    folder.write("bad.aseprite", "not a sprite");
    folder.write("notes.txt", "words");
    folder.copy("testdata/game/icons.png", "loose.png");
    for (words, fault) in [
        ("game mra", "game: there is no costume, font or room `mra`; did you mean `mara`?"),
        ("game zzz", "costumes: dog, mara, sailor; fonts: capitals"),
        ("game dog", "say costume:dog or room:dog"),
        ("game -o a.png", "name what to write; costumes:"),
        (
            "game mara --animation wlak",
            "costume mara has no animation `wlak`; did you mean `walk`?",
        ),
        ("game mara --room attic", "no room `attic`; it has cellar, dog, ending, quay"),
        ("game quay --scale 50", "--scale does not apply to room quay"),
        ("game mara --text a", "--text does not apply to costume mara"),
        ("game mara --crt -o a.png", "--crt does not apply to a sheet"),
        ("game mara --phosphor amber -o a.png", "it is for --video hercules"),
        ("game mara -o a.jpg", ".png, .gif"),
        ("game mara -o game/icons.png", "this is also an input"),
        ("game/costumes/dog.png -o game/rooms/quay.png", "this is also an input"),
        ("loose.png -o loose.png", "this is also an input"),
        ("loose.png dog", "this is part of no game"),
        ("game/people.rheum", "name the folder"),
        ("bad.aseprite", "bad.aseprite: this is not an Aseprite file"),
        ("notes.txt", "a preview is of a costume, a font, a picture or a game"),
        ("missing.ase", "missing.ase: "),
        #[cfg(target_os = "linux")]
        ("game room:dog", "there is no display"),
    ] {
        let message = folder.refusal(&format!("rheum preview {words}"));
        assert!(message.contains(fault), "{words}: {message}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn other_peoples_sprites_and_fonts_can_be_previewed() {
    let folder = Folder::new();
    for (name, centiseconds) in [
        ("sprites/ball.aseprite", 120),
        ("sprites/player.aseprite", 120),
        ("fonts/tamzen6x12.psf", 200),
    ] {
        let path = project_path("../shared/corpus").join(name);
        folder.run(&format!("rheum preview {} -o a.png", path.display()));
        folder.run(&format!("rheum preview {} -o a.gif", path.display()));
        assert_eq!(delays(&folder.read("a.gif")).iter().sum::<u16>(), centiseconds, "{name}");
    }
}

/// Presses keys, and waits for the title to tell of it.
#[track_caller]
fn press(window: &Window, keys: &str, title: &str) {
    window.act(&format!("key --delay 30 {keys}"));
    window.wait_for_title(title);
}

#[track_caller]
fn wait_for_colour(window: &Window, colour: Rgb) {
    window.wait_for_picture(|it| (count(it, colour) < 500).then(|| format!("no {colour:?}")));
}

#[test]
#[ignore = "needs Xvfb"]
fn cues_and_transitions_are_set_in_the_window_and_saved_in_the_authors_layout() {
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    folder.copy_game("game");
    let before = folder.text("game/people.rheum");
    let window = desktop.open(&mut desktop.command("rheum preview game sailor --sound none"));
    press(&window, "space Up", "reach 1, left (mirrored), 100% - paused");
    press(&window, "Right Return h", "new: start-sound horn");
    press(&window, "Return", "reach 2, left (mirrored), 100% - paused, 1 unsaved");
    wait_for_colour(&window, CUE_YELLOW);
    press(&window, "Right Return", "here too: start-sound horn");
    press(&window, "Return t t", "when it ends, talk");
    press(&window, "Return", "3 unsaved");
    press(&window, "ctrl+z", "2 unsaved");
    press(&window, "space Down t w Return r Return", "3 unsaved");
    press(&window, "q", "There are unsaved changes");
    assert_eq!(folder.text("game/people.rheum"), before);
    press(&window, "ctrl+s", "sailor - vga");
    let added = "0.2 seconds\n  transition stand to walk through reach\n  cue reach frames 2 3 { start-sound horn }\n";
    assert_eq!(folder.text("game/people.rheum"), before.replace("0.2 seconds\n", added));
    assert_eq!(window.quit("q"), "");
}

#[test]
#[ignore = "needs Xvfb"]
fn an_inherited_cue_is_changed_where_it_is_written_and_its_code_is_not_lost_unasked() {
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    with_blocks(folder, "cue sink frames 1 to 2 {\n  log \"sunk\" # Mine.\n}");
    folder.write("blocks/b.rheum", "costume heir { like block }");
    let before = folder.text("blocks/a.rheum");
    let window = desktop.open(&mut desktop.command("rheum preview blocks heir"));
    press(&window, "space Down Return", "clear (in block, and all like it): log");
    press(&window, "Return ctrl+s Right Return Return", "keep it");
    assert_eq!(folder.text("blocks/a.rheum"), before.replace("frames 1 to 2", "frame 2"));
    press(&window, "Down Return", "1 unsaved");
    press(&window, "alt+F4", "There are unsaved changes");
    assert!(window.quit("q").contains("sunk"));
    assert!(folder.text("blocks/a.rheum").contains("# Mine."));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_saved_file_shows_and_a_syntax_error_leaves_the_old_running() {
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    with_blocks(folder, "");
    let window = desktop.open(&mut desktop.command("rheum preview blocks block --scale 1000"));
    wait_for_colour(&window, RED);
    folder.write("blocks/a.rheum", BLOCKS.replace("frame 1", "frame"));
    window.wait_for_title("a.rheum:3: ");
    press(&window, "Up", "a.rheum:3: ");
    wait_for_colour(&window, MAGENTA);

    folder.write("blocks/a.rheum", BLOCKS.replace("frame 4", "frame 2"));
    window.wait_for_title("sound adlib - F1");
    wait_for_colour(&window, GREEN);
    assert_eq!(window.quit("Escape"), "");

    let plain = |colour| Picture::true_colour(40, 40, vec![colour; 1600]).unwrap().to_png();
    folder.write("loose.png", plain(BLUE));
    let window = desktop.open(&mut desktop.command("rheum preview loose.png"));
    wait_for_colour(&window, BLUE);
    folder.write("loose.png", plain(GREEN));
    wait_for_colour(&window, GREEN);
    assert_eq!(window.quit("q"), "");
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_cue_is_heard_when_its_frame_is_stepped_to() {
    let desktop = Desktop::start().with_sound();
    with_blocks(&desktop.folder, "cue sink frame 2 { start-sound horn }");
    desktop.folder.copy("testdata/game/sounds/horn.mid", "blocks/horn.mid");
    desktop.folder.write("blocks/b.rheum", "sound horn \"horn.mid\"");
    let window = desktop.open(&mut desktop.command("rheum preview blocks block"));
    press(&window, "space Down", "sink 1");
    // A recording begins with the first that is not silence.
    let heard = desktop.record(|| {
        press(&window, "Right", "sink 2");
        std::thread::sleep(Duration::from_secs(1));
    });
    assert!(heard.seconds() > 0.5);
    assert_eq!(window.quit("q"), "");
}

#[test]
fn a_game_whose_win_waits_on_transitions_is_solved() {
    let folder = Folder::new();
    with_blocks(&folder, "transition sink to sitting; transition sitting to anything through sink");
    let game = "actor hero { in yard at 100,100; costume block }
        room yard { object bell { area 200,80 220,100; verb push {
          do-animation hero sink; wait-for hero; walk hero to 50,100; end-game
        } } }";
    folder.write("blocks/b.rheum", game);
    let report = folder.run("rheum solve blocks");
    assert!(
        report.contains("The shortest win takes 1 step.") && report.contains("0 script errors"),
        "{report}"
    );
}
