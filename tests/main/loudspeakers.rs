//! What reaches a real sound server.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use rheum_audio::Device;

use crate::desktop::{Desktop, Process, at_best_of_three};
use crate::sound::{intro_and_loop, scale};
use crate::support::stdout_of;

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn every_device_plays_the_right_notes_to_the_end() {
    at_best_of_three(|| {
        let keys = [60, 64, 67, 72];
        let desktop = Desktop::start().with_sound();
        desktop.folder.write("a.mid", scale("", &keys));
        for device in Device::all() {
            let line = format!("rheum play a.mid --sound {}", device.name());
            let sound = desktop.record(|| drop(stdout_of(&mut desktop.command(&line))));
            assert_eq!(sound.keys(4), keys, "{}", device.name());
            assert!(sound.longest_gap(1.6..1.98) < 0.005, "{}", device.name());
        }
    });
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn the_music_keeps_its_place_through_changes_of_device_and_a_stalled_picture() {
    at_best_of_three(|| {
        let keys: Vec<u8> = (60..76).collect();
        let desktop = Desktop::start().with_sound();
        desktop.folder.write("a.mid", scale("", &keys));
        desktop.folder.write("a.png", crate::support::gradient(320, 200).to_png());
        let sound = desktop.record(|| {
            let window =
                desktop
                    .open(&mut desktop.command(
                        "rheum view a.png --music a.mid --video cga-mono --sound speaker",
                    ));
            for device in ["cms", "adlib", "tandy"] {
                sleep(Duration::from_millis(1300));
                // Each new mode holds up the window's thread while it is dithered.
                window.act("key s v");
                window.wait_for_title(&format!("sound {device}"));
            }
            sleep(Duration::from_secs(6));
            assert_eq!(window.quit("q"), "");
        });
        assert_eq!(sound.keys(keys.len()), keys);
        // A device that takes over in the last 24 ms of a note waits for the next.
        assert!(sound.longest_gap(0.0..7.9) < 0.035, "{}", sound.longest_gap(0.0..7.9));
    });
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn the_window_plays_an_intro_once_and_keeps_its_pass_through_a_change_of_device() {
    at_best_of_three(|| {
        let desktop = Desktop::start().with_sound();
        desktop.folder.write("a.mid", intro_and_loop(&[60], &[64, 67, 72]));
        desktop.folder.write("a.png", crate::support::gradient(4, 3).to_png());
        let sound = desktop.record(|| {
            let line = "rheum view a.png --music a.mid --loops 3 --sound cms";
            let window = desktop.open(&mut desktop.command(line));
            sleep(Duration::from_millis(2600));
            window.act("key s");
            window.wait_for_title("sound adlib");
            sleep(Duration::from_secs(4));
            assert_eq!(window.quit("q"), "");
        });
        assert_eq!(sound.keys(10), [60, 64, 67, 72, 64, 67, 72, 64, 67, 72]);
        assert!(sound.longest_gap(5.6..6.1) > 0.49, "there is a fourth pass");
    });
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_device_that_goes_away_is_reported() {
    let desktop = Desktop::start().with_sound();
    desktop.folder.write("a.mid", scale("", &[60]));
    let mut play =
        Process::start(desktop.command("rheum play a.mid --loops forever").stderr(Stdio::piped()));
    desktop.record(|| sleep(Duration::from_secs(2)));
    drop(desktop);
    let errors = std::io::read_to_string(play.0.stderr.take().unwrap()).unwrap();
    assert_eq!(
        (errors.as_str(), play.0.wait().unwrap().code()),
        ("rheum: the sound device has stopped\n", Some(2))
    );
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_game_goes_on_when_its_device_goes_away_and_is_heard_when_it_comes_back() {
    let desktop = Desktop::start().with_sound();
    desktop.folder.write("a.mid", scale("", &[60]));
    let source = r#"sound a "a.mid"; on start { start-music a }; on key { log "still here" }"#;
    desktop.folder.write("game.rheum", source);
    let mut window = desktop.open(&mut desktop.command("rheum run --sound adlib --saves saves"));
    assert_eq!(desktop.record(|| sleep(Duration::from_secs(1))).keys(1), [60]);
    desktop.unplug_sound();
    let mut lines =
        BufReader::new(window.process.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(
        lines.next().unwrap(),
        "rheum: the sound device has stopped; going on without sound"
    );
    window.act("key z");
    assert!(lines.next().unwrap().contains("still here"));
    desktop.plug_sound_in();
    assert_eq!(lines.next().unwrap(), "rheum: the sound device is back");
    assert_eq!(desktop.record(|| sleep(Duration::from_secs(1))).keys(1), [60]);
}
