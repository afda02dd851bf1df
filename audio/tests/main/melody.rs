//! One voice plays the melody and keeps its rests, whatever else the tune has.

use std::time::Duration;

use rheum_audio::{Channel, Command, DeviceOptions, Fate, Gain, Playback, Priority, Report, Score};

use crate::listener::Listener;
use crate::tune::{Tune, case, device, perform};

/// What the speaker sounds at these times, with 0 for silence.
fn heard(score: &Score, playback: &Playback, times: impl IntoIterator<Item = u64>) -> Vec<u8> {
    let performance = device("speaker").perform(score, &DeviceOptions::default(), playback);
    let mut listener = Listener::new(performance);
    times.into_iter().map(|at| listener.keys_at(at).pop().unwrap_or(0)).collect()
}

fn report(score: &Score, playback: &Playback) -> Report {
    device("speaker").report(score, &DeviceOptions::default(), playback)
}

fn channel(number: u8) -> Channel {
    Channel::new(number).unwrap()
}

/// Eight short notes on channel 1, two a second.
const STACCATO: [u8; 8] = [72, 74, 76, 79, 77, 76, 74, 71];

fn staccato() -> Tune {
    let notes = (0..).step_by(500).zip(STACCATO);
    notes.fold(Tune::new(), |tune, (at, key)| tune.note(at..at + 200, 1, key))
}

/// Four seconds of a broken chord, eight notes a second.
fn with_broken_chord(tune: Tune, channel: u8) -> Tune {
    let notes = (0..4000).step_by(125).zip([48, 55, 52, 55].into_iter().cycle());
    notes.fold(tune, |tune, (at, key)| tune.note(at..at + 125, channel, key))
}

#[test]
fn the_melody_is_found_under_a_softer_figure_and_over_a_louder_one() {
    for name in ["under-ostinato.mid", "melody-on-top.mid"] {
        let (score, usual) = (case(name), Playback::default());
        let report = report(&score, &usual);
        assert!(report.notes().iter().all(|it| it.is_melody == (it.channel == channel(1))));
        assert_eq!(report.melody_loss(), None, "{name}");
        let melody = report.notes().iter().filter(|note| note.is_melody);
        let (times, keys): (Vec<_>, Vec<_>) = melody
            .flat_map(|note| [50, 400].map(|late| (note.start.as_millis() as u64 + late, note.key)))
            .unzip();
        assert_eq!(heard(&score, &usual, times), keys, "{name}");
    }
}

#[test]
fn a_faint_pad_never_fills_the_rests_even_in_an_arpeggio() {
    for arpeggio in [false, true] {
        let mut playback = Playback::default();
        playback.own_options.arpeggio = arpeggio;
        let sounds = heard(&case("staccato.mid"), &playback, (5..4100).step_by(10));
        let expected = STACCATO.iter().flat_map(|&key| [[key; 25], [0; 25]]).flatten();
        assert_eq!(sounds, expected.chain([0; 10]).collect::<Vec<_>>());
    }
    assert_eq!(Listener::new(perform(&case("staccato.mid"), "tandy")).keys_at(450), [55]);
}

#[test]
fn rests_stay_silent_over_an_accompaniment_that_is_as_loud_on_any_channel() {
    for accompaniment in [1, 2] {
        let score = with_broken_chord(staccato(), accompaniment).score();
        let sounds = heard(&score, &Playback::default(), (100..3700).step_by(250));
        let expected: Vec<_> = STACCATO.iter().flat_map(|&key| [key, 0]).take(15).collect();
        assert_eq!(sounds, expected, "channel {accompaniment}");
    }
}

#[test]
fn a_start_in_a_rest_is_silent_too() {
    let mut playback = Playback::default();
    playback.start = Duration::from_millis(1300);
    let score = with_broken_chord(staccato(), 2).score();
    assert_eq!(heard(&score, &playback, [20, 150, 250]), [0, 0, 79]);
}

#[test]
fn the_accompaniment_is_heard_where_the_melody_stops_for_long_unless_it_is_faint() {
    for (velocity, key) in [(90, 55), (20, 0)] {
        let tune = staccato().struck(4000..6500, 2, 55, velocity);
        let again = (7000..).step_by(500).zip(STACCATO);
        let tune = again.fold(tune, |tune, (at, key)| tune.note(at..at + 200, 1, key));
        assert_eq!(heard(&tune.score(), &Playback::default(), [5000]), [key]);
    }
}

#[test]
fn a_melody_that_two_channels_pass_between_them_is_heard_whole() {
    let notes = (300..).step_by(500).zip(STACCATO);
    let tune = notes.fold(staccato(), |tune, (at, key)| tune.struck(at..at + 150, 2, key - 4, 90));
    let report = report(&tune.score(), &Playback::default());
    assert!(report.notes().iter().all(|note| note.is_melody && note.fate == Fate::Played));
}

#[test]
fn a_falling_melody_is_heard_though_each_note_rings_into_the_next() {
    let keys = [84, 83, 81, 79, 77, 76, 74, 72];
    let notes = (0..).step_by(300).zip(keys);
    let tune = notes.fold(Tune::new(), |tune, (at, key)| tune.note(at..at + 700, 1, key));
    assert_eq!(heard(&tune.score(), &Playback::default(), (50..2400).step_by(300)), keys);
}

#[test]
fn the_melody_keeps_its_own_strokes_in_unison_with_a_held_note() {
    let tune = staccato().with(0, 2, Command::Program(48)).struck(0..4000, 2, 76, 110);
    assert_eq!(heard(&tune.score(), &Playback::default(), [900, 1100, 1300]), [0, 76, 0]);
}

#[test]
fn with_the_melody_muted_or_turned_far_down_the_next_best_line_is_played() {
    let score = with_broken_chord(staccato(), 2).struck(0..4000, 3, 91, 40).score();
    for volume in [Gain::SILENT, Gain::ratio(1, 20)] {
        let mut playback = Playback::default();
        playback.set_channel_volume(channel(1), volume);
        assert_eq!(heard(&score, &playback, (60..500).step_by(125)), [48, 55, 52, 55]);
    }
    let mut playback = Playback::default();
    playback.set_channel_volume(channel(1), Gain::SILENT);
    assert_eq!(heard(&case("staccato.mid"), &playback, [100, 400]), [55, 55]);
    assert_eq!(report(&case("staccato.mid"), &playback).total().notes(), 1);
}

#[test]
fn a_melody_that_a_priority_hides_is_reported() {
    let mut playback = Playback::default();
    playback.set_channel_priority(channel(2), Priority(1));
    let loss = report(&case("under-ostinato.mid"), &playback).melody_loss().unwrap();
    assert_eq!((loss.percent, loss.channel, loss.start), (100, channel(1), Duration::ZERO));
}

#[test]
fn the_report_tells_what_each_voice_plays() {
    let tune = Tune::new().note(0..900, 1, 60).note(300..500, 2, 72).note(1000..1200, 3, 5);
    let mut playback = Playback::default();
    playback.set_channel_priority(channel(2), Priority(1));
    let turns: Vec<_> = (report(&tune.score(), &playback).turns().iter())
        .map(|it| (it.note, it.key, it.start.as_millis(), it.length.as_millis()))
        .collect();
    assert_eq!(turns, [(0, 60, 0, 300), (1, 72, 300, 200), (0, 60, 500, 400), (2, 17, 1000, 200)]);
}
