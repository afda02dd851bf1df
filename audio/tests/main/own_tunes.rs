//! The tunes that come with rheum suit the uses that it has for them.

use rheum_audio::{Device, DeviceOptions, Fate, Playback, Repeat, Score};

use crate::listener::Listener;
use crate::tune::{device, workspace};

fn read(path: &str) -> Score {
    Score::read(&std::fs::read(workspace().join(path)).unwrap()).unwrap()
}

#[test]
fn the_test_card_keeps_its_melody_everywhere_and_everything_on_the_adlib() {
    let score = read("assets/test-card.mid");
    for device in Device::all() {
        let report = device.report(&score, &DeviceOptions::default(), &Playback::default());
        let (_, flute) = report.channels().next().unwrap();
        assert_eq!(flute.played, flute.notes(), "{}", device.name());
        if device.name() == "adlib" {
            assert!(report.notes().iter().all(|note| note.fate == Fate::Played));
        }
    }
}

#[test]
fn the_test_card_loops_on_the_beat() {
    let (score, mut playback) = (read("assets/test-card.mid"), Playback::default());
    playback.repeat = Repeat::Forever;
    let performance = device("speaker").perform(&score, &DeviceOptions::default(), &playback);
    let mut listener = Listener::new(performance);
    let mut opening = |start: u64| [2, 300, 800, 1100].map(|at| listener.keys_at(start + at));
    assert_eq!([opening(0), opening(40_000)], [[[74], [79], [81], [83]]; 2]);
}

#[test]
fn the_phrase_changes_tempo_and_goes_below_the_square_waves() {
    let score = read("testdata/music/phrase.mid");
    assert_eq!(score.duration().as_millis(), 2000);
    let report = device("cms").report(&score, &DeviceOptions::default(), &Playback::default());
    assert_eq!((report.total().moved, report.total().lost), (1, 0));
}
