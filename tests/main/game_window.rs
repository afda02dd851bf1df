//! The game in `testdata`, played to its end in the real window.

use std::io::{BufRead, BufReader};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::desktop::{Desktop, Window, at_best_of_three};
use crate::sound::scale;

/// Added to the game. It hurries the walks, keeps the player in the middle of the view, and tells
/// the test how things stand whenever the player is at rest.
const PROBE: &str = r#"
on start {
  for who in [mara, otto, rex] { set-speed who 600 }
  loop {
    stop-script restless
    camera-follow player
    wait-for player
    wait-for camera
    if not is-walking player {
      log "{x-of player} | {player} in {current-room} with [{inventory-of player}], door {state-of door}, plank {state-of plank}, fare {knows-fare}"
    }
    sleep-for 6 ticks
  }
}"#;

struct Sitting<'a> {
    window: Window<'a>,
    lines: Receiver<String>,
    /// Where the pointer is, if it is moved by the keyboard.
    keyboard_pointer: Option<(i32, i32)>,
    camera_x: i32,
}

impl<'a> Sitting<'a> {
    fn start(desktop: &'a Desktop, flags: &str, keyboard_pointer: Option<(i32, i32)>) -> Self {
        desktop.folder.copy_game("game");
        desktop.folder.write("game/probe.rheum", PROBE);
        let mut window = desktop.open(
            &mut desktop.command(&format!("rheum run game --saves saves --sound none {flags}")),
        );
        let (errors, (lines_in, lines)) =
            (BufReader::new(window.process.0.stderr.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            errors.lines().map_while(Result::ok).try_for_each(|line| lines_in.send(line))
        });
        Self { window, lines, keyboard_pointer, camera_x: 0 }
    }

    /// Waits until the probe has said something several times running.
    #[track_caller]
    fn expect(&mut self, state: &str) {
        let (deadline, mut run, mut last) =
            (Instant::now() + Duration::from_secs(60), 0, String::new());
        self.lines.try_iter().for_each(|line| assert!(line.contains(" | "), "{line}"));
        while run < 4 {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let line = line.unwrap_or_else(|_| panic!("no {state:?} in {last:?}"));
            run = if line.contains(state) && line == last { run + 1 } else { 0 };
            last = line;
        }
        let x: i32 = last.split(' ').nth(2).unwrap().parse().unwrap();
        self.camera_x = if last.contains("quay") { (x - 160).clamp(0, 640) } else { 0 };
    }

    fn keys(&self, keys: &str) {
        self.window.act(&format!("key --delay 20 {keys}"));
    }

    fn click_screen(&mut self, (x, y): (i32, i32), button: u8) {
        let Some(at) = &mut self.keyboard_pointer else {
            self.window.act(&format!(
                "mousemove --window WINDOW {} {} click {button}",
                x * 3 + 1,
                y * 18 / 5 + 2
            ));
            return;
        };
        let steps = ((x - at.0) / 4, (y - at.1) / 4);
        *at = (at.0 + 4 * steps.0, at.1 + 4 * steps.1);
        let presses = |steps: i32, less, more| {
            format!("shift+{} ", if steps < 0 { less } else { more })
                .repeat(steps.unsigned_abs() as usize)
        };
        self.keys(&format!(
            "{}{}{}",
            presses(steps.0, "Left", "Right"),
            presses(steps.1, "Up", "Down"),
            ["Return", "", "BackSpace"][usize::from(button) - 1]
        ));
    }

    fn click_room(&mut self, (x, y): (i32, i32), button: u8) {
        self.click_screen((x - self.camera_x, y), button);
    }

    /// Clicks what a key would do, or presses the key.
    fn button(&mut self, place: (i32, i32), key: &str) {
        if self.keyboard_pointer.is_some() { self.keys(key) } else { self.click_screen(place, 1) }
    }

    fn walk_right_to(&mut self, x: i32) {
        while self.camera_x + 310 < x {
            self.click_screen((300, 112), 1);
            self.expect("");
        }
    }

    fn play_to_the_end(&mut self) {
        self.expect("Mara in quay with []");
        self.keys("Escape");
        self.expect("Mara in quay with []");
        self.button((70, 163), "p");
        self.click_room((54, 128), 1);
        self.expect("with [crowbar]");
        self.button((120, 163), "u");
        self.click_screen((180, 167), 1);
        self.click_room((139, 70), 1);
        self.expect("door open");
        // The room shakes for a moment more.
        self.expect("door open");
        self.click_room((139, 70), 1);
        self.expect("in cellar");
        self.click_room((248, 71), 3);
        self.expect("with [crowbar, coin]");
        self.click_room((30, 50), 1);
        self.expect("in quay");

        self.button((305, 150), "x");
        self.expect("Otto in quay");
        self.walk_right_to(670);
        self.click_room((670, 92), 3);
        self.expect("plank down");
        self.button((305, 150), "x");
        self.expect("Mara in quay");
        self.walk_right_to(820);
        self.click_room((820, 100), 3);
        self.expect("790 |");
        self.button((40, 152), "1");
        self.expect("790 |");
        self.keys("Escape");
        self.expect("fare true");
        self.button((40, 164), "2");
        self.expect("fare true");
        self.button((20, 163), "g");
        self.click_screen((220, 167), 1);
        self.click_room((820, 100), 1);
        self.expect("in ending with [crowbar]");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_game_can_be_won_by_mouse() {
    let desktop = Desktop::start();
    let mut sitting = Sitting::start(&desktop, "--video ega", None);
    sitting.play_to_the_end();
    sitting.window.quit("F5 Up Return Return");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_game_can_be_won_by_keyboard_alone_and_saved_in_one_mode_and_loaded_in_another() {
    let desktop = Desktop::start();
    let mut sitting = Sitting::start(&desktop, "--video hercules", Some((160, 100)));
    sitting.play_to_the_end();
    sitting.keys("F5 Down Return Return F5 Up Up Return Return");
    sitting.expect("in quay with []");
    sitting.keys("shift+F2 shift+F2 F5 Down Down Return Return");
    sitting.window.wait_for_title("Night Ferry - cga (");
    sitting.expect("in ending with [crowbar]");
    sitting.window.quit("F5 Up Return Return");
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_games_music_loops_and_keeps_its_place_when_the_device_changes() {
    at_best_of_three(|| {
        let keys = [60, 64, 67, 72];
        let desktop = Desktop::start().with_sound();
        desktop.folder.write("tune.mid", scale("", &keys));
        desktop.folder.write("a.rheum", "sound tune \"tune.mid\"; on start { start-music tune }");
        let sound = desktop.record(|| {
            let window = desktop.open(&mut desktop.command("rheum run --sound cms"));
            for device in ["adlib", "tandy"] {
                std::thread::sleep(Duration::from_millis(1500));
                window.act("key F3");
                window.wait_for_title(&format!("sound {device}"));
            }
            std::thread::sleep(Duration::from_secs(4));
            assert_eq!(window.quit("F5 Up Return Return"), "");
        });
        assert_eq!(sound.keys(12), keys.repeat(3));
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_recording_made_under_load_replays_identically() {
    let desktop = Desktop::start();
    desktop.folder.copy_game("game");
    desktop.folder.write(
        "game/probe.rheum",
        r#"on start { loop { log "{position-of player} {inventory-of player} {random 1 to 999}"; sleep-for 9 ticks } }"#,
    );
    let window = desktop.open(&mut desktop.command("rheum run game --sound none --record a.walk"));
    let click =
        |x: i32, y: i32| format!("mousemove --window WINDOW {} {} click 1", x * 3, y * 18 / 5);
    // The middle button skips the opening, and does nothing if that is over.
    window.act("mousemove --window WINDOW 9 9 sleep 1 click 2 sleep 1 click 2");
    for (keys, seconds) in [("p Tab Return", 2.0), ("x x", 0.3), ("l Tab Return period x", 1.0)] {
        // Input piles up while the program stands still, and then comes all at once.
        window.process.signal("STOP");
        window.act(&format!("{} key {keys} {} sleep 0.7", click(250, 120), click(54, 128)));
        window.process.signal("CONT");
        window.act(&format!("sleep {seconds} {} sleep 0.5", click(200, 125)));
    }
    let played = window.quit("F5 Up Return Return");
    let walk = desktop.folder.text("a.walk");
    assert!(
        walk.contains("walk-to ") && walk.contains("press ") && !walk.contains("click"),
        "{walk}"
    );
    let replay = desktop.folder.command("rheum run --replay a.walk --headless").output().unwrap();
    assert!(replay.status.success() && played.lines().count() > 5, "{played}");
    assert_eq!(String::from_utf8(replay.stderr).unwrap(), played);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_bare_command_plays_the_built_in_game() {
    let desktop = Desktop::start();
    let window = desktop.open(&mut desktop.command("rheum --sound none"));
    window.wait_for_title("Lights Out at Little Dimming - vga");
    assert_eq!(window.quit("F5 Up Return Return"), "");
}
