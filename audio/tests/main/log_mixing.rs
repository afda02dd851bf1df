//! Logs that are played by a driver, among notes and other logs.

use std::time::Duration;

use rheum_audio::{
    Control, DeviceOptions, Driver, Gain, Log, Mix, Performance, Playback, PortWrite, Priority,
    Ramp, Repeat, Role, Trace,
};

use crate::listener::Listener;
use crate::measure::{level_db, peak};
use crate::mixing::listen;
use crate::recordings::{span, speech};
use crate::tune::{Tune, device};

const CARDS: [&str; 3] = ["cms", "adlib", "tandy"];

fn log_of(tune: &Tune, card: &str) -> Log {
    Trace::record(tune.on(device(card))).unwrap().into()
}

fn playback(role: Role, priority: i8, delay_millis: u64) -> Playback {
    let mut playback = Playback::default();
    (playback.role, playback.priority) = (role, Priority(priority));
    playback.delay = Duration::from_millis(delay_millis);
    playback
}

fn with_music(log: &Log) -> Driver {
    let mut driver = device(log.hardware().name()).driver(&DeviceOptions::default());
    driver.play_log(log, &playback(Role::Music, 0, 0));
    driver
}

/// Two voices throughout, and a third for the second half.
fn trio() -> Tune {
    Tune::new().note(0..4000, 1, 72).note(0..4000, 2, 55).note(2000..4000, 3, 64)
}

#[test]
fn a_log_alone_sounds_as_it_does_by_itself() {
    let drummed = (0..8).fold(trio(), |tune, it| tune.note(500 * it..500 * it + 50, 10, 38));
    for card in CARDS {
        let log = log_of(&drummed, card);
        let [mixed, plain] =
            [listen(with_music(&log), 4000), listen(log.perform(Repeat::ONCE), 4000)];
        for at in (0..4000).step_by(250) {
            let [mixed, plain] = [&mixed, &plain].map(|it| level_db(&it[span(at..at + 250)]));
            assert!((mixed - plain).abs() < 0.3, "{card} at {at}: {mixed} {plain}");
        }
    }
}

#[test]
fn an_effect_borrows_the_least_used_voice_and_gives_it_back() {
    let bell = Tune::new().note(0..300, 1, 84);
    for (card, is_log) in [("tandy", false), ("adlib", false), ("cms", false), ("tandy", true)] {
        let (mut driver, effect) =
            (with_music(&log_of(&trio(), card)), playback(Role::Effect, 1, 2500));
        if is_log {
            driver.play_log(&log_of(&bell, card), &effect);
        } else {
            driver.play(&bell.score(), &effect);
        }
        let mut listener = Listener::new(driver);
        let [before, during, after] = [2400, 2700, 3900].map(|at| listener.keys_at(at));
        assert_eq!([before, after], [[55, 64, 72]; 2], "{card}");
        match (card, is_log) {
            ("tandy", false) => assert_eq!(during, [55, 72, 84]),
            ("tandy", true) => assert!(during.len() == 3 && during.contains(&84), "{during:?}"),
            _ => assert_eq!(during, [55, 64, 72, 84], "{card}"),
        }
    }
}

#[test]
fn notes_make_room_for_an_effect_that_is_a_log() {
    let mut driver = device("tandy").driver(&DeviceOptions::default());
    driver.play(&trio().score(), &playback(Role::Music, 0, 0));
    driver.play_log(
        &log_of(&Tune::new().note(0..300, 1, 84), "tandy"),
        &playback(Role::Effect, 1, 500),
    );
    let mut listener = Listener::new(driver);
    let heard = [400, 700, 2500].map(|at| listener.keys_at(at));
    assert_eq!(heard, [&[55, 72][..], &[55, 72, 84], &[55, 64, 72]]);
}

#[test]
fn a_log_is_faded_and_leaves_silence_when_it_is_stopped() {
    for card in CARDS {
        let mut driver = device(card).driver(&DeviceOptions::default());
        let source = driver.play_log(&log_of(&trio(), card), &Playback::default());
        let (delay, length) = (Duration::from_secs(1), Duration::ZERO);
        let ramps = vec![(
            Control::Volume,
            Ramp { from: Gain::FULL, to: Gain::ratio(1, 2), delay, length },
        )];
        driver.set_mix(source, Mix { end: Some(Duration::from_millis(1500)), ramps });
        let heard = listen(driver, 2500);
        let [before, after] = [700..1000, 1100..1400].map(|it| level_db(&heard[span(it)]));
        // The steps of a four-bit volume are that coarse.
        assert!((before - after - 6.0).abs() < 1.5, "{card}: {before} {after}");
        assert!(peak(&heard[span(2000..2500)]) < 0.001, "{card}");
    }
}

#[test]
fn a_log_for_another_clock_keeps_its_pitch_and_its_time() {
    for card in CARDS {
        let log = log_of(&trio(), card);
        let faster = log.hardware().with_clock_hz(log.hardware().clock_hz() / 1000 * 1122).unwrap();
        let end = log.perform(Repeat::ONCE).end_cycle().unwrap();
        let log: Log = Trace::new(faster, log.writes().to_vec(), end).unwrap().into();
        let mut listener = Listener::new(with_music(&log));
        let heard = [1760, 1810].map(|at| listener.keys_at(at));
        assert_eq!(heard, [&[57, 74][..], &[57, 66, 74]], "{card}");
    }
}

#[test]
fn a_log_goes_round_a_given_loop_from_any_start() {
    let scale = (0..4)
        .fold(Tune::new(), |tune, it| tune.note(1000 * it..1000 * it + 900, 1, 60 + it as u8));
    for card in CARDS {
        let heard = |start: u64| {
            let (mut driver, mut playback) =
                (device(card).driver(&DeviceOptions::default()), Playback::default());
            playback.loop_range = Some(Duration::from_secs(1)..Duration::from_secs(3));
            (playback.repeat, playback.start) = (Repeat::Times(3), Duration::from_secs(start));
            driver.play_log(&log_of(&scale, card), &playback);
            let mut listener = Listener::new(driver);
            (0..9 - start)
                .flat_map(|second| listener.keys_at(1000 * second + 500))
                .collect::<Vec<_>>()
        };
        for start in 0..8 {
            assert_eq!(heard(start), [60, 61, 62, 61, 62, 61, 62, 63][start as usize..], "{card}");
        }
    }
}

#[test]
fn how_time_is_cut_makes_no_difference_and_the_driver_comes_to_rest() {
    for card in CARDS {
        let writes = |stride: u64| {
            let mut driver = with_music(&log_of(&trio(), card));
            driver.play(&Tune::new().note(0..4000, 1, 84).score(), &playback(Role::Effect, 1, 700));
            driver.play_sample(&speech(-6.0), &playback(Role::Speech, 1, 3000));
            let (mut writes, end) =
                (Vec::<PortWrite>::new(), 8 * u64::from(driver.hardware().clock_hz()));
            (0..end)
                .step_by(stride as usize)
                .for_each(|cycle| driver.writes_before(cycle, &mut writes));
            assert!(driver.is_idle() && writes.is_sorted_by_key(|write| write.cycle), "{card}");
            writes
        };
        assert!(writes(997) == writes(1_000_003), "{card}");
    }
}

#[test]
fn a_log_for_another_card_is_not_played() {
    let mut driver = device("adlib").driver(&DeviceOptions::default());
    let source = driver.play_log(&log_of(&trio(), "tandy"), &Playback::default());
    assert!(!driver.is_playing(source));
}
