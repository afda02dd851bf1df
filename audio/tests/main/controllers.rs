//! Every driver honours the MIDI that changes pitch, level and length.

use rheum_audio::{Command, Device};

use crate::listener::Listener;
use crate::tune::{Tune, device};

/// Checks, on every device, the one pitch that sounds at each time, to 10 cents.
#[track_caller]
fn assert_pitches(tune: &Tune, expected: &[(u64, f64)]) {
    for device in Device::all() {
        let mut listener = Listener::new(tune.on(device));
        for &(millis, key) in expected {
            let found = listener.pitches_at(millis);
            let is_right = matches!(found[..], [found] if (found - key).abs() < 0.1);
            assert!(is_right, "{} at {millis} ms: {found:?}, not {key}", device.name());
        }
    }
}

#[track_caller]
fn assert_ends_between(tune: &Tune, sounding: u64, silent: u64) {
    for device in Device::all() {
        let mut listener = Listener::new(tune.on(device));
        assert_eq!(listener.keys_at(sounding), [60], "{}", device.name());
        assert_eq!(listener.keys_at(silent), [], "{}", device.name());
    }
}

fn set_parameter(tune: Tune, at: u64, parameter: u8, [high, low]: [u8; 2]) -> Tune {
    let controls = [(101, 0), (100, parameter), (6, high), (38, low)];
    controls.into_iter().fold(tune, |tune, (number, value)| tune.control(at, 1, number, value))
}

#[test]
fn a_bend_spans_two_semitones_until_its_range_is_set() {
    let tune = Tune::new().note(0..500, 1, 60).with(100, 1, Command::Bend(-4096));
    let tune = set_parameter(tune, 200, 0, [12, 50]).with(300, 1, Command::Bend(8191));
    assert_pitches(&tune, &[(50, 60.0), (150, 59.0), (250, 53.75), (350, 72.5)]);
}

#[test]
fn tunings_add_up_and_other_parameters_leave_them_alone() {
    let tune = set_parameter(Tune::new().note(0..500, 1, 60), 100, 1, [96, 0]);
    let tune = set_parameter(tune, 200, 2, [61, 0]).control(300, 1, 99, 1).control(300, 1, 6, 90);
    assert_pitches(&tune, &[(150, 60.5), (250, 57.5), (350, 57.5)]);
}

#[test]
fn modulation_is_a_vibrato_of_half_a_semitone() {
    let tune = Tune::new().control(0, 1, 1, 127).note(0..500, 1, 60);
    assert_pitches(&tune, &[(46, 60.5), (90, 60.0), (137, 59.5), (226, 60.5)]);
}

#[test]
fn resetting_controllers_undoes_bend_and_pedal() {
    let tune = Tune::new().with(0, 1, Command::Bend(4096)).control(0, 1, 64, 127);
    let tune = tune.note(0..50, 1, 48).control(100, 1, 121, 0).note(100..500, 1, 60);
    assert_pitches(&tune, &[(80, 49.0), (300, 60.0)]);
}

#[test]
fn the_pedal_holds_a_note_even_through_all_notes_off() {
    let tune = Tune::new().control(0, 1, 64, 127).note(0..100, 1, 60).control(200, 1, 123, 0);
    assert_ends_between(&tune.control(500, 1, 64, 0).note(900..950, 2, 70), 490, 600);
}

#[test]
fn channel_mode_messages_end_notes() {
    for number in [120, 123, 127] {
        assert_ends_between(&Tune::new().note(0..900, 1, 60).control(300, 1, number, 0), 290, 400);
    }
}

#[test]
fn no_volume_is_silence() {
    for number in [7, 11] {
        assert_ends_between(&Tune::new().note(0..900, 1, 60).control(300, 1, number, 0), 290, 340);
    }
}

#[test]
fn a_note_of_no_length_is_still_heard() {
    assert_ends_between(&Tune::new().note(100..100, 1, 60), 110, 200);
}

#[test]
fn pan_places_a_note_on_the_cms() {
    let tune = Tune::new().control(0, 1, 7, 127).struck(0..900, 1, 60, 127);
    let mut listener =
        Listener::new(tune.control(300, 1, 10, 0).control(600, 1, 10, 127).on(device("cms")));
    let mut sides_at = |millis| {
        listener.keys_at(millis);
        let amplitudes = (0..6).map(|channel| listener.register(channel)).sum::<u16>();
        (amplitudes & 15, amplitudes >> 4)
    };
    assert_eq!([2, 590, 890].map(&mut sides_at), [(15, 15), (11, 0), (0, 11)]);
}
