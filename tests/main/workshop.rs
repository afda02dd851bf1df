//! Changing a game while it runs: `console`, `--patch` and `run --dev`.

use std::fs::File;
use std::process::Output;

use rheum_video::{Picture, Rgb};

use crate::desktop::{Desktop, Window, eventually};
use crate::support::Folder;

const GAME: &str = r#"actor ann { in hall at 20,110; speed 600 }
room hall {
  box floor 10,100 100,100 100,130 10,130  # the boards
  object door { area 50,40 70,90; verb open { greet "door" } }
}
script greet whom {
  local words is "hello {whom}"
  log words
}
on start {
  loop {
    greet "{position-of ann}"
    sleep-for 10 ticks
  }
}
"#;

fn write_game(folder: &Folder) {
    std::fs::create_dir(folder.path("game")).unwrap();
    folder.write("game/a.rheum", GAME);
}

/// The exit status, standard output and standard error.
fn console(folder: &Folder, arguments: &str, input: &str) -> (i32, String, String) {
    folder.write("input", input);
    let mut command = folder.command(&format!("rheum console {arguments}"));
    let Output { status, stdout, stderr } =
        command.stdin(File::open(folder.path("input")).unwrap()).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|it| String::from_utf8(it).unwrap());
    (status.code().unwrap(), stdout, stderr)
}

#[test]
fn a_scripted_console_stops_at_a_breakpoint_and_reads_a_local() {
    let folder = Folder::new();
    write_game(&folder);
    folder.run("rheum build game -o built.game");
    let script = "break a.rheum:8\ncontinue\nwords\nquit\nwords\n";
    let told = "breakpoint 1 at a.rheum:8\nstopped at breakpoint 1\ntask 1 in script greet whom, a.rheum:8";
    for (game, script, source) in [
        ("game", script.to_owned(), ": log words"),
        ("game", format!("\u{FEFF}{}", script.replace('\n', "\r\n")), ": log words"),
        ("built.game", script.to_owned(), ""),
    ] {
        assert_eq!(
            console(&folder, game, &script),
            (0, format!("{told}{source}\n\"hello 20,110\"\n"), String::new())
        );
    }
}

#[test]
fn a_pipe_goes_on_past_a_bad_line_and_fails_at_its_end() {
    let folder = Folder::new();
    write_game(&folder);
    let error = "rheum: line 2: nothing is called `an`; did you mean `ann`?\n";
    assert_eq!(console(&folder, "game", "1 + 1\nan\n3"), (2, "2\n3\n".into(), error.into()));
    assert_eq!(console(&folder, "game", "if true {\n").2, "rheum: the input ends inside a block\n");
    assert_eq!(console(&folder, "game", "script greet n { log 1 / 0 * n }").0, 2);
    assert_eq!(console(&folder, "game", "script greet n { log 1 / n }\ntick").0, 1);
}

#[test]
fn a_patch_replaces_code_in_a_built_game_and_nothing_else() {
    let folder = Folder::new();
    folder.copy("testdata/stored/version-1.game", "ferry.game");
    folder.write(
        "fix.rheum",
        "variable n is 4\non start { shout }\nscript shout { log \"{n} {label-of door}\" }",
    );
    folder.write("more.rheum", "script shout { log n + 1 }");
    let run = "rheum run ferry.game --headless --ticks 2 --patch fix.rheum";
    assert_eq!(folder.outcome(run), (0, "rheum: fix.rheum:3: 4 door\n".into()));
    assert_eq!(
        folder.outcome(&format!("{run} --patch more.rheum")),
        (0, "rheum: more.rheum:1: 5\n".into())
    );

    for (patch, error) in [
        ("script shout n { log n }", "the game gives `shout` 0 values"),
        ("variable n", "the game has `n` already"),
        ("object door { verb open { } }; object door { verb open { } }", "given twice"),
        ("verb open { otherwise { }; otherwise { } }", "given twice"),
        ("object dor { verb open { log 1 } }", "did you mean `door`?"),
        ("object door { area 1,1 2,2 }", "`area` cannot be changed here"),
    ] {
        folder.write("more.rheum", patch);
        let (status, output) = folder.outcome(&format!("{run} --patch more.rheum"));
        assert!(
            status == 2 && output.contains(error) && output.contains(" more.rheum:1:"),
            "{output}"
        );
    }
}

#[test]
fn a_patch_among_the_games_own_source_is_refused() {
    let folder = Folder::new();
    write_game(&folder);
    folder.write("game/fix.rheum", "script greet whom { log 1 }");
    assert!(
        folder
            .refusal("rheum console game --patch game/fix.rheum")
            .ends_with("keep a patch outside")
    );
}

struct Bench<'a> {
    desktop: &'a Desktop,
    window: Window<'a>,
}

impl<'a> Bench<'a> {
    fn open(desktop: &'a Desktop, arguments: &str) -> Self {
        let mut command = desktop.command("sh -c");
        command
            .arg(format!("exec \"$0\" run {arguments} --dev --sound none 2>log"))
            .arg(env!("CARGO_BIN_EXE_rheum"));
        Self { desktop, window: desktop.open(&mut command) }
    }

    /// Waits until the terminal is told of something that it has not been told of so far.
    #[track_caller]
    fn expect(&self, words: &str, act: impl FnOnce()) {
        let log = || self.desktop.folder.text("log");
        let before = log().len();
        act();
        eventually(|| {
            log()[before..]
                .contains(words)
                .then_some(())
                .ok_or_else(|| format!("no {words:?} in {}", log()))
        });
    }

    fn edit(&self, from: &str, to: &str) {
        // As editors do it: a new file takes the old one's place.
        let folder = &self.desktop.folder;
        folder.write("game/.new", folder.text("game/a.rheum").replace(from, to));
        std::fs::rename(folder.path("game/.new"), folder.path("game/a.rheum")).unwrap();
    }

    fn type_line(&self, line: &str) {
        let mut xdotool = self.desktop.command("xdotool type --delay 20");
        crate::support::stdout_of(xdotool.arg(line));
        self.window.act("key Return");
    }

    fn point(&self, (x, y): (i32, i32), action: &str) {
        self.window.act(&format!("mousemove --window WINDOW {x} {y} sleep 0.2 {action}"));
    }

    /// Acts at a pixel of the game's screen.
    fn mouse(&self, (x, y): (i32, i32), action: &str) {
        self.point((x * 3 + 1, y * 18 / 5 + 2), action);
    }

    /// Acts at a pixel of the room in the editor, which shows 320x144 of them in 840x453 from 55,0.
    fn in_editor(&self, (x, y): (i32, i32), action: &str) {
        self.point((55 + (2 * x + 1) * 840 / 640, (2 * y + 1) * 630 / 400), action);
    }

    fn drag_in_editor(&self, from: (i32, i32), to: (i32, i32)) {
        self.in_editor(from, "mousedown 1");
        self.in_editor(to, "mouseup 1");
    }

    /// Clicks in a row of the editor's dock.
    fn click_dock(&self, x: i32, row: i32) {
        self.point((x, 481 + 28 * row), "click 1");
    }
}

fn has_red_band(picture: &Picture) -> bool {
    let Rgb([red, green, _]) = picture.rgb_at(picture.width() - 2, 1);
    red > 100 && green < 50
}

#[test]
#[ignore = "needs Xvfb"]
fn a_script_that_is_saved_takes_effect_with_the_player_in_place_and_an_error_shows() {
    let desktop = Desktop::start();
    write_game(&desktop.folder);
    let bench = Bench::open(&desktop, "game");
    bench.expect("hello 80,120", || bench.mouse((80, 120), "click 1"));
    bench.expect("goodbye 80,120", || bench.edit("hello", "goodbye"));

    bench.expect("a.rheum:8:3", || bench.edit("log words", "lug words"));
    bench.window.wait_for_picture(|it| (!has_red_band(it)).then(|| "no error shows".into()));
    bench.expect("goodbye 80,120", || {});
    bench.expect("goodbye 80,120!", || bench.edit("lug words", "log words + \"!\""));
    bench.window.wait_for_picture(|it| has_red_band(it).then(|| "the error still shows".into()));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_picture_that_is_saved_shows() {
    let (desktop, colours) = (Desktop::start(), [Rgb([0, 0, 0xAA]), Rgb([0, 0xAA, 0])]);
    let paint = |colour| {
        desktop
            .folder
            .write("a.png", Picture::true_colour(320, 200, vec![colour; 64_000]).unwrap().to_png());
    };
    paint(colours[0]);
    desktop.folder.write("a.rheum", "room hall { background \"a.png\" }");
    let bench = Bench::open(&desktop, ". --video ega");
    for colour in colours {
        paint(colour);
        bench.window.wait_for_picture(|it| {
            Some(it.rgb_at(100, 300)).filter(|it| *it != colour).map(|it| it.to_string())
        });
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_box_that_is_dragged_can_be_walked_on_and_is_saved() {
    let desktop = Desktop::start();
    write_game(&desktop.folder);
    let bench = Bench::open(&desktop, "game");
    bench.window.act("key F9");
    bench.window.wait_for_title("editing");
    bench.expect("hello 100,130", || bench.in_editor((250, 130), "click 3"));
    bench.drag_in_editor((100, 130), (200, 130));
    bench.window.wait_for_title("unsaved");
    bench.expect("hello 200,130", || bench.in_editor((250, 130), "click 3"));

    // Leaving is refused once while there is something to lose.
    bench.window.act("key F9 F5 Up Return Return");
    bench.expect("saved a.rheum", || _ = bench.window.act("key ctrl+s"));
    assert_eq!(desktop.folder.text("game/a.rheum"), GAME.replace("100,130 10", "200,130 10"));
    bench.window.quit("F5 Up Return Return");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_third_room_is_added_to_the_starter_with_the_mouse_and_its_names() {
    let desktop = Desktop::start();
    desktop.folder.run("rheum new tea");
    let bench = Bench::open(&desktop, "tea");
    let (room, floor, door, first_choice) = (100, 300, 450, 2);
    bench.window.act("key F9");
    bench.window.wait_for_title("editing");
    bench.click_dock(room, 0);
    bench.click_dock(room, first_choice);
    bench.type_line("pond");
    bench.type_line("mere");
    bench.click_dock(floor, 0);
    bench.drag_in_editor((60, 120), (316, 140));
    bench.click_dock(door, 0);
    bench.drag_in_editor((304, 100), (319, 143));
    bench.type_line("path");
    bench.click_dock(room, first_choice);
    bench.drag_in_editor((21, 74), (46, 100));
    bench.type_line("gate");
    bench.click_dock(600, 6);
    bench.type_line("It needs oil.");
    bench.expect("saved garden.rheum, mere.rheum", || bench.click_dock(925, 0));
    bench.window.quit("alt+F4");

    assert!(
        desktop.folder.text("tea/mere.rheum").contains("box floor-1 60,120 316,120 316,140 60,140")
    );
    let steps = "look-at gate\nexpect said \"oil\"\nwalk-to gate\nexpect room-of edna is mere\nwalk-to path\nexpect room-of edna is garden";
    desktop.folder.write("tea/mere.walk", steps);
    desktop.folder.run("rheum test tea/mere.walk");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_windows_console_completes_remembers_and_stops_in_a_patch_that_reloads() {
    let desktop = Desktop::start();
    write_game(&desktop.folder);
    desktop.folder.run("rheum build game -o built.game");
    desktop.folder.write("fix.rheum", "script greet whom { log \"hi\" }");
    let bench = Bench::open(&desktop, "built.game --patch fix.rheum");
    bench.expect(": ho", || desktop.folder.write("fix.rheum", "script greet whom { log \"ho\" }"));

    bench.window.act("key F8");
    bench.expect("stopped at breakpoint 1", || bench.type_line("break gre\t"));
    bench.window.wait_for_title("paused");
    bench.expect("\"20,110\"", || bench.type_line("who\t"));
    bench.expect("\"20,110\"", || _ = bench.window.act("key Up Return"));
    bench.expect("at tick", || _ = bench.window.act("key shift+F10"));
    bench.window.quit("q u i t Return");
}

#[test]
#[ignore = "needs Xvfb"]
fn dead_keys_and_altgr_reach_the_console() {
    let desktop = Desktop::start();
    write_game(&desktop.folder);
    assert!(desktop.command("setxkbmap de").status().unwrap().success());
    let bench = Bench::open(&desktop, "game");
    bench.window.act("key F8");
    // By their codes: Shift and 2 for a quotation mark, the acute accent, E, and AltGr with Q.
    let keys = "keydown 50 key 11 keyup 50 key 21 26 keydown 108 key 24 keyup 108 \
                keydown 50 key 11 keyup 50 key Return";
    bench.expect("\"é@\"", || _ = bench.window.act(keys));
    bench.window.quit("alt+F4");
}
