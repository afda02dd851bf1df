//! Which notes are drums and which are noise, in each dialect of MIDI and on each port.

use std::time::Duration;

use rheum_audio::{Channel, Command, Fate, Message, Report, Score, Standard};

use crate::bench::raw;
use crate::listener::Listener;
use crate::measure;
use crate::tune::{Tune, case, device, message, perform, workspace};

fn report(score: &Score, name: &str) -> Report {
    let (options, playback) = Default::default();
    device(name).report(score, &options, &playback)
}

/// Whether a note on the channel is a drum after these messages.
fn is_drum(channel: u8, set_up: impl IntoIterator<Item = Message>) -> bool {
    let note = message(channel, Command::NoteOn { key: 38, velocity: 100 });
    let messages = (0..).map(Duration::from_millis).zip(set_up.into_iter().chain([note]));
    let score = Score::from_messages(messages, Duration::from_secs(1)).unwrap();
    report(&score, "cms").notes()[0].is_drum
}

fn bank(channel: u8, value: u8) -> Message {
    message(channel, Command::Control { number: 0, value })
}

#[test]
fn each_standard_has_its_own_banks_of_drums() {
    use Standard::{General, Gs, Xg};
    for (standard, channel, number, drums) in [
        (General, 11, 120, true),
        (General, 10, 121, false),
        (General, 10, 0, true),
        (General, 1, 122, false),
        (General, 1, 127, true),
        (Xg, 1, 126, true),
        (Xg, 10, 127, true),
        (Xg, 10, 0, false),
        (Xg, 1, 64, false),
        (Gs, 1, 127, false),
        (Gs, 10, 0, true),
    ] {
        let on = Message::SystemOn { port: 0, standard };
        let set_up = [on, bank(channel, number), message(channel, Command::Program(0))];
        assert_eq!(is_drum(channel, set_up), drums, "{standard:?}, channel {channel}, {number}");
    }
}

#[test]
fn a_bank_waits_for_its_program_change_and_leaves_a_rhythm_part_alone() {
    let program = |channel| message(channel, Command::Program(8));
    assert!(!is_drum(1, [bank(1, 127)]));
    assert!(!is_drum(1, [bank(1, 127), program(1), bank(1, 0), program(1)]));
    assert!(is_drum(10, [Message::SystemOn { port: 0, standard: Standard::Xg }, program(10)]));
    assert!(is_drum(11, [message(11, Command::Drums(true)), bank(11, 0), program(11)]));
}

#[test]
fn each_port_has_its_drums_and_its_resets() {
    let reset = |port| Message::SystemOn { port, standard: Standard::Gs };
    assert!(is_drum(26, []) && !is_drum(17, []));
    assert!(is_drum(17, [message(17, Command::Drums(true)), reset(0)]));
    assert!(!is_drum(17, [message(17, Command::Drums(true)), reset(1)]));
    assert_eq!(Channel::DRUMS.on_port(Channel::PORTS), None);
}

#[test]
fn the_drums_of_xg_leave_the_melody_whole() {
    for note in report(&case("xg.mid"), "speaker").notes() {
        assert_eq!(note.is_drum, note.channel.number() == 11);
        assert!(note.is_drum || note.fate == Fate::Played);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn gm2_puts_drums_on_channel_1_and_notes_on_channel_10() {
    let path = workspace().join("../shared/corpus/scores/test-control-00-20-bank-select.mid");
    let report = report(&Score::read(&std::fs::read(path).unwrap()).unwrap(), "adlib");
    let notes: Vec<_> = report.notes().iter().map(|it| (it.channel.number(), it.is_drum)).collect();
    assert_eq!(notes, [[(1, true); 4], [(10, false); 4]].concat());
}

/// How near the first 150 ms come to repeating, at any pitch from 50 Hz up: 1 for a tone.
fn periodicity(score: &Score, name: &str) -> f64 {
    let performance = perform(score, name);
    let hardware = rheum_audio::Performance::hardware(&performance);
    let channels = if name == "cms" { 2 } else { 1 };
    let per_sample = (hardware.clock_hz() / hardware.cycles_per_sample() / 20_000) as usize;
    let left = measure::channel(&raw(performance), 0, channels);
    let samples: Vec<f64> = left.chunks(per_sample).take(3000).map(measure::mean).collect();
    let changes: Vec<f64> = samples.windows(9).map(|some| some[8] - some[0]).collect();
    let product = |lag: usize| changes.iter().zip(&changes[lag..]).map(|(a, b)| a * b).sum::<f64>();
    assert!(product(0) > 0.1, "{name} is silent");
    (20..400).map(product).fold(0.0, f64::max) / product(0)
}

#[test]
fn noisy_programs_are_noise_and_others_are_tones() {
    let note_of = |program| Tune::new().with(0, 1, Command::Program(program)).note(0..200, 1, 60);
    for name in ["tandy", "cms", "speaker"] {
        let noises = [119, 120, 121, 122, 125, 126].map(|program| note_of(program).score());
        for (place, score) in [case("gunshot.mid")].iter().chain(&noises).enumerate() {
            let periodicity = periodicity(score, name);
            assert!(periodicity < 0.5, "noise {place} on {name}: {periodicity}");
        }
        for program in [80, 123, 124] {
            assert!(periodicity(&note_of(program).score(), name) > 0.8, "{program} on {name}");
        }
    }
}

#[test]
fn noise_leaves_the_tones_to_the_notes_and_comes_back_after_a_drum() {
    const NOISE_LEVEL: usize = 7;
    let tune = Tune::new().with(0, 2, Command::Program(122)).note(0..2000, 2, 90);
    let tune = tune.chord(0..2000, 1, &[60, 64, 67]).note(500..510, 10, 38);
    let mut listener = Listener::new(tune.on(device("tandy")));
    for at in [300, 1500] {
        assert_eq!(listener.keys_at(at), [60, 64, 67]);
        assert!(listener.register(NOISE_LEVEL) < 15);
    }
}
