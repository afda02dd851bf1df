//! Drivers keep time, share their voices between sources, and treat the bus as a real one.

use std::time::Duration;

use rheum_audio::{
    Command, Device, DeviceOptions, Message, Performance, Playback, Port, Priority, Repeat, Score,
};

use crate::listener::Listener;
use crate::tune::{STEADY, Tune, all_writes, device, message};

fn playback(start_millis: u64, repeat: Repeat) -> Playback {
    let mut playback = Playback::default();
    (playback.start, playback.repeat) = (Duration::from_millis(start_millis), repeat);
    playback
}

/// A second or so of random messages, at times denser than any bus could follow.
fn noise(seed: u64) -> Score {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut time = Duration::ZERO;
    let messages = std::iter::repeat_with(|| {
        time += Duration::from_micros(random.u64(..=[20, 3000][seed as usize % 2]));
        let kind = [0x80, 0x90, 0x90, 0x90, 0xB0, 0xB0, 0xC0, 0xE0][random.usize(..8)];
        let controller = [1, 6, 7, 10, 11, 64, 100, 101, 120, 123][random.usize(..10)];
        let first = if kind == 0xB0 { controller } else { random.u8(..128) };
        let second = if matches!(controller, 100 | 101) { random.u8(..3) } else { random.u8(..) };
        (time, Message::from_bytes(kind | random.u8(7..11), [first, second]).unwrap())
    });
    Score::from_messages(messages.take(800), Duration::ZERO).unwrap()
}

#[test]
fn an_effect_takes_voices_from_looping_music_and_gives_them_back() {
    let music: Vec<u8> = (60..72).collect();
    let music = Tune::new().chord(0..1000, 1, &music).score();
    for device in Device::all() {
        let mut listener = Listener::new(device.driver(&DeviceOptions::default()));
        let tune = listener.performance.play(&music, &playback(0, Repeat::Forever));
        let before = listener.keys_at(1100);

        let mut urgent = Playback::default();
        urgent.priority = Priority(1);
        let effect = Tune::new().chord(0..200, 1, &[50, 53]).score();
        let effect = listener.performance.play(&effect, &urgent);
        let during = listener.keys_at(1200);
        assert!(during.contains(&53) && during.len() == before.len(), "{}", device.name());
        assert_eq!(during.contains(&71), before.len() > 2, "{}", device.name());

        let after = listener.keys_at(1400);
        assert!(after.iter().all(|&key| key >= 60) && after.len() == before.len(), "{after:?}");
        assert!(after.contains(&71) && (after.len() == 1 || after.contains(&60)), "{after:?}");
        assert!(listener.performance.is_playing(tune) && !listener.performance.is_playing(effect));

        listener.performance.stop(tune);
        assert_eq!(listener.keys_at(2500), []);
        assert!(listener.performance.is_idle());
    }
}

#[test]
fn a_live_source_of_lower_priority_waits_and_has_its_own_channels() {
    let mut listener = Listener::new(device("speaker").driver(&DeviceOptions::default()));
    let driver = &mut listener.performance;
    let (high, low) = (driver.open(Priority(2)), driver.open(Priority(1)));
    for (source, key) in [(high, 60), (low, 84)] {
        driver.send(source, message(1, Command::Program(STEADY)));
        driver.send(source, message(1, Command::NoteOn { key, velocity: 100 }));
    }
    driver.send(high, message(1, Command::Bend(4096)));
    assert_eq!(listener.keys_at(100), [61]);
    listener.performance.send(high, message(1, Command::NoteOff { key: 60 }));
    assert_eq!(listener.keys_at(102), [84]);
}

#[test]
fn a_start_in_mid_tune_catches_up_with_all_that_went_before() {
    let tune = Tune::new().with(100, 1, Command::Bend(4096)).control(100, 1, 64, 127);
    let tune = tune.note(0..50, 2, 90).note(200..300, 1, 60).control(1000, 1, 64, 0);
    let score = tune.note(1500..2000, 2, 70).score();
    for device in Device::all() {
        // The second start is the same place, one pass later.
        for start in [600, 2600] {
            let playback = playback(start, Repeat::Times(2));
            let mut listener =
                Listener::new(device.perform(&score, &DeviceOptions::default(), &playback));
            let heard = [10, 390, 600, 910].map(|millis| listener.keys_at(millis));
            assert_eq!(heard, [vec![61], vec![61], vec![], vec![70]], "{}", device.name());
        }
    }
}

#[test]
fn repeats_follow_without_a_gap_and_start_afresh() {
    let score = Tune::new().note(0..500, 1, 60).with(250, 1, Command::Bend(4096)).score();
    let perform =
        |playback| device("speaker").perform(&score, &DeviceOptions::default(), &playback);
    let mut listener = Listener::new(perform(playback(0, Repeat::Times(3))));
    let heard = [499, 501, 1499, 1501].map(|millis| listener.keys_at(millis));
    assert_eq!(heard, [vec![61], vec![60], vec![61], vec![]]);
    let end = listener.performance.end_cycle().unwrap();
    assert_eq!(listener.performance.hardware().time_at(end).as_millis(), 1500);

    let mut endless = Listener::new(perform(playback(0, Repeat::Forever)));
    assert_eq!((endless.keys_at(60_001), endless.performance.end_cycle()), (vec![60], None));
    for mut nothing in [playback(500, Repeat::ONCE), playback(0, Repeat::Times(0))].map(perform) {
        assert!(all_writes(&mut nothing, 1000).iter().all(|write| write.value == 0));
    }
}

#[test]
fn any_messages_give_orderly_writes_that_end_in_silence() {
    for (device, seed) in Device::all().iter().flat_map(|it| (0..6).map(move |seed| (it, seed))) {
        let (score, mut options) = (noise(seed), DeviceOptions::default());
        options.arpeggio = seed > 3;
        let perform = || device.perform(&score, &options, &Playback::default());
        let mut performance = perform();
        let writes = all_writes(&mut performance, 1 << 40);
        assert_eq!(writes, all_writes(&mut perform(), 997), "{}", device.name());

        let (hardware, end) = (performance.hardware(), performance.end_cycle().unwrap());
        assert!(writes.last().unwrap().cycle <= end);
        assert!(hardware.time_at(end) < score.duration() + Duration::from_millis(1800));
        for pair in writes.windows(2) {
            let least_cycles = match pair[0].port {
                Port(0x389) => 84,
                Port(0xC0) => 32,
                _ => hardware.cycle_at(Duration::from_micros(4)),
            };
            assert!(pair[0].cycle + least_cycles <= pair[1].cycle, "{pair:?}");
        }
        assert_eq!(Listener::new(perform()).keys_at(5000), []);

        let is_note = |(_, it): &_| matches!(it, Message::Channel(_, Command::NoteOn { .. }));
        let report = device.report(&score, &options, &Playback::default());
        let by_channel: usize = report.channels().map(|(_, tally)| tally.notes()).sum();
        assert_eq!(
            [by_channel, report.total().notes()],
            [score.messages().filter(is_note).count(); 2]
        );
    }
}

#[test]
fn the_speaker_keeps_its_phase_through_a_bend() {
    let slide = |tune: Tune, step: u64| tune.with(step * 10, 1, Command::Bend(step as i16 * 200));
    let tune = (1..40).fold(Tune::new().note(0..500, 1, 60), slide);
    let writes = all_writes(&mut tune.on(device("speaker")), 10_000);
    let count = |port| writes.iter().filter(|write| write.port == port).count();
    assert_eq!((count(Port::SPEAKER_CONTROL), count(Port::SPEAKER_COUNT)), (1, 2 * 40));
}

#[test]
fn each_device_has_its_name_and_its_facts() {
    for device in Device::all() {
        assert_eq!(Device::named(device.name()).unwrap().summary(), device.summary());
        assert!([device.summary(), device.chip(), device.voices()].iter().all(|it| !it.is_empty()));
    }
    assert!(Device::named("none").is_none());
}
