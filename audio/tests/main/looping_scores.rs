//! How a driver goes round a score's loop.

use std::time::Duration;

use rheum_audio::{Command, Device, DeviceOptions, Performance, Playback, Repeat, Score};

use crate::listener::Listener;
use crate::tune::{Tune, all_writes, device};

fn looping(
    score: &Score,
    name: &str,
    repeat: Repeat,
    start_millis: u64,
) -> impl Performance + use<> {
    let mut playback = Playback::default();
    playback.loop_range = Some(Duration::from_secs(1)..Duration::from_secs(3));
    (playback.repeat, playback.start) = (repeat, Duration::from_millis(start_millis));
    device(name).perform(score, &DeviceOptions::default(), &playback)
}

/// An intro, a loop of two notes, and an ending, each a second long.
fn song() -> Tune {
    (0..4).fold(Tune::new(), |tune, it| tune.note(1000 * it..1000 * it + 900, 1, 60 + it as u8))
}

fn each_second(performance: impl Performance, seconds: u64) -> Vec<Vec<u8>> {
    let mut listener = Listener::new(performance);
    (0..seconds).map(|second| listener.keys_at(1000 * second + 500)).collect()
}

#[test]
fn the_intro_and_the_ending_are_played_once() {
    for device in Device::all() {
        let heard = each_second(looping(&song().score(), device.name(), Repeat::Times(3), 0), 9);
        assert_eq!(heard.concat(), [60, 61, 62, 61, 62, 61, 62, 63], "{}", device.name());
    }
}

#[test]
fn a_start_in_any_pass_goes_on_as_if_it_had_been_played() {
    let score = song().score();
    let whole = each_second(looping(&score, "speaker", Repeat::Times(6), 0), 16);
    for start in 0..15 {
        let rest = looping(&score, "speaker", Repeat::Times(6), 1000 * start);
        assert_eq!(each_second(rest, 16 - start), whole[start as usize..], "from {start} s");
    }
    let next_year = 1000 * 365 * 24 * 3600;
    assert_eq!(
        each_second(looping(&score, "speaker", Repeat::Forever, next_year), 2),
        [[62], [61]]
    );
}

#[test]
fn each_pass_starts_with_the_controllers_of_the_first() {
    let bent = song().with(500, 1, Command::Bend(4096)).with(1950, 1, Command::Bend(-8192));
    let heard = each_second(looping(&bent.score(), "speaker", Repeat::Forever, 0), 5);
    assert_eq!(heard.concat()[1..], [62, 60, 62, 60]);
}

#[test]
fn a_note_runs_on_across_the_seam_and_a_drone_stays() {
    let score = song().note(2500..3300, 2, 72).note(0..4000, 3, 48).score();
    for start in [0, 2000, 20_000] {
        let mut listener = Listener::new(looping(&score, "cms", Repeat::Forever, start));
        assert_eq!([5200, 5800].map(|at| listener.keys_at(at)), [&[48, 61, 72][..], &[48, 61]]);
    }
}

#[test]
fn the_hundredth_pass_is_on_time() {
    let mut listener = Listener::new(looping(&song().score(), "speaker", Repeat::Forever, 0));
    assert_eq!([200_999, 201_001].map(|at| listener.keys_at(at)), [&[][..], &[61]]);
}

#[test]
fn a_loop_of_no_length_is_not_repeated() {
    let mut playback = Playback::default();
    playback.loop_range = Some(Duration::from_secs(2)..Duration::from_secs(2));
    playback.repeat = Repeat::Forever;
    let mut once = device("speaker").perform(&song().score(), &DeviceOptions::default(), &playback);
    assert_eq!(
        all_writes(&mut once, 10_000),
        all_writes(&mut song().on(device("speaker")), 10_000)
    );
}
