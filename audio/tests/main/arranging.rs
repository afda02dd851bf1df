//! Which notes get the voices when there are too few, and what the report says of it.

use std::time::Duration;

use rheum_audio::{Channel, Command, Device, DeviceOptions, Fate, Playback, Priority};

use crate::listener::Listener;
use crate::tune::{Tune, device};

/// The Tandy's noise control and attenuation.
const NOISE_CONTROL: usize = 6;
const NOISE_LEVEL: usize = 7;

fn keys<const N: usize>(tune: &Tune, name: &str, times: [u64; N]) -> [Vec<u8>; N] {
    let mut listener = Listener::new(tune.on(device(name)));
    times.map(|millis| listener.keys_at(millis))
}

/// Four seconds of a stepping line on a channel, a note every 250 ms.
fn with_line(tune: Tune, start: u64, channel: u8, key: u8) -> Tune {
    (0..16).fold(tune, |tune, step| {
        let at = start + 250 * step;
        tune.note(at..at + 250, channel, key + step as u8 % 4)
    })
}

#[test]
fn one_voice_has_the_top_note_and_three_have_the_bass_too() {
    let tune =
        Tune::new().note(0..900, 1, 79).note(0..900, 2, 48).chord(100..900, 3, &[55, 60, 64]);
    assert_eq!(keys(&tune, "speaker", [500]), [[79]]);
    // Of the chord, only E adds a pitch class.
    assert_eq!(keys(&tune, "tandy", [500]), [[48, 64, 79]]);
}

#[test]
fn every_voice_can_be_used() {
    let chord: Vec<u8> = (60..76).collect();
    for (name, voices) in [("speaker", 1), ("tandy", 3), ("adlib", 9), ("cms", 12)] {
        let [sounding] = keys(&Tune::new().chord(0..500, 1, &chord), name, [100]);
        assert_eq!((sounding.len(), sounding.last()), (voices, Some(&75)), "{name}");
    }
}

#[test]
fn a_held_note_comes_back_in_place_of_a_release_tail() {
    let tune = Tune::new().chord(0..900, 1, &[48, 55, 64]).with(0, 2, Command::Program(88));
    let tune = tune.note(200..400, 2, 77);
    assert_eq!(keys(&tune, "speaker", [100, 300, 410]), [[64], [77], [64]]);
    assert_eq!(keys(&tune, "tandy", [410]), [[48, 55, 64]]);
}

#[test]
fn a_breath_in_the_melody_is_not_filled_with_a_blip() {
    let tune = Tune::new().note(0..900, 1, 48).note(0..280, 2, 72).note(300..500, 2, 74);
    assert_eq!(keys(&tune, "speaker", [290, 310, 520]), [[72], [74], [48]]);
}

#[test]
fn a_repeated_note_is_parted_from_the_last_on_the_speaker() {
    let tune = Tune::new().note(0..200, 1, 60).note(200..400, 1, 60);
    assert_eq!(keys(&tune, "speaker", [199, 204, 210]), [vec![60], vec![], vec![60]]);
}

#[test]
fn a_falling_line_is_heard_through_the_pedal() {
    let tune = Tune::new().control(0, 1, 64, 127).note(0..100, 1, 76).note(200..300, 1, 72);
    assert_eq!(keys(&tune.control(900, 1, 64, 0), "speaker", [150, 250, 800]), [[76], [72], [72]]);
}

#[test]
fn a_drone_does_not_hide_the_melody_wherever_that_goes() {
    let tune = with_line(with_line(Tune::new().note(0..9000, 1, 91), 0, 2, 67), 4000, 3, 72);
    assert_eq!(keys(&tune, "speaker", [300, 4300, 8500]), [[68], [73], [91]]);
}

#[test]
fn three_voices_keep_a_melody_that_lies_inside_the_harmony() {
    let tune = with_line(Tune::new(), 0, 1, 69).note(0..4000, 2, 48);
    let tune =
        (0..4).fold(tune, |tune, bar| tune.chord(bar * 1000..bar * 1000 + 1000, 3, &[62, 65, 76]));
    assert_eq!(keys(&tune, "tandy", [1100, 1350]), [[48, 69, 76], [48, 70, 76]]);
}

#[test]
fn unisons_share_a_voice() {
    let tune = (1..=4).fold(Tune::new(), |tune, channel| tune.note(0..500, channel, 72));
    // The two low notes meet once the lower has been moved into range.
    let tune = tune.note(0..500, 5, 64).note(0..500, 6, 55).note(0..500, 7, 43);
    assert_eq!(keys(&tune, "tandy", [100]), [[55, 64, 72]]);
    assert_eq!(keys(&tune, "cms", [100]), [[43, 55, 64, 72]]);
    let report =
        device("tandy").report(&tune.score(), &DeviceOptions::default(), &Playback::default());
    assert_eq!((report.total().played, report.total().moved), (6, 1));
}

#[test]
fn a_tandy_drum_has_the_third_tone_only_while_no_note_wants_it() {
    let tune = Tune::new().chord(0..900, 1, &[48, 72]).note(100..110, 10, 36).note(130..900, 2, 64);
    let mut listener = Listener::new(tune.on(device("tandy")));
    assert_eq!(listener.keys_at(120), [48, 72]);
    assert_eq!(listener.register(NOISE_CONTROL), 0b111);
    assert_eq!(listener.keys_at(135), [48, 64, 72]);
    assert_eq!(listener.register(NOISE_CONTROL), 0b110);
    assert!(listener.register(NOISE_LEVEL) < 15);
}

#[test]
fn the_speaker_gives_a_drum_a_blip_only_in_a_rest() {
    let tune = Tune::new().note(0..300, 1, 60).note(100..110, 10, 36).note(400..500, 10, 36);
    let [under_note, in_rest, after] = keys(&tune, "speaker", [105, 405, 450]);
    assert_eq!((under_note, in_rest.len(), after), (vec![60], 1, vec![]));
}

#[test]
fn the_arpeggio_goes_round_the_chord_and_favours_its_top() {
    let mut options = DeviceOptions::default();
    options.arpeggio = true;
    let score = Tune::new().chord(0..900, 1, &[60, 64, 67]).note(20..30, 10, 38).score();
    let mut listener =
        Listener::new(device("speaker").perform(&score, &options, &Playback::default()));
    let turns: Vec<u8> = (0..6).flat_map(|turn| listener.keys_at(12 + 24 * turn)).collect();
    assert_eq!(turns, [67, 60, 67, 64, 67, 60]);
}

#[test]
fn a_channel_priority_overrules_the_arranger() {
    let score = Tune::new().note(0..900, 1, 79).note(0..500, 2, 48).score();
    for (channel, priority) in [(2, 1), (1, -1)] {
        let mut playback = Playback::default();
        playback.set_channel_priority(Channel::new(channel).unwrap(), Priority(priority));
        let performance = device("speaker").perform(&score, &DeviceOptions::default(), &playback);
        let mut listener = Listener::new(performance);
        assert_eq!([300, 600].map(|millis| listener.keys_at(millis)), [[48], [79]]);
    }
}

#[test]
fn the_report_gives_each_note_one_fate() {
    let tune = Tune::new().note(0..400, 1, 60).note(200..400, 2, 72).note(250..350, 1, 55);
    let tune = tune.note(300..310, 10, 38).note(500..600, 1, 5).note(700..710, 10, 38);
    let report =
        device("speaker").report(&tune.score(), &DeviceOptions::default(), &Playback::default());
    let fates: Vec<_> = report.notes().iter().map(|note| (note.key, note.fate)).collect();
    let (played, moved, cut, lost) = (Fate::Played, Fate::Moved, Fate::Cut, Fate::Lost);
    assert_eq!(fates, [(60, cut), (72, played), (55, lost), (38, lost), (5, moved), (38, played)]);
    let third = report.notes()[2];
    assert_eq!([third.start, third.length], [250, 100].map(Duration::from_millis));
    assert_eq!(
        report.to_string(),
        "channel   notes  played   moved     cut    lost
      1       3       0       1       1       1
      2       1       1       0       0       0
     10       2       1       0       0       1
  total       6       2       1       1       2"
    );
}

#[test]
fn the_whole_kit_plays_and_keys_beyond_it_are_lost() {
    let tune =
        (0..128).fold(Tune::new(), |tune, key| tune.note(key * 100..key * 100 + 10, 10, key as u8));
    for device in Device::all() {
        let report = device.report(&tune.score(), &DeviceOptions::default(), &Playback::default());
        for note in report.notes() {
            let fate = if (27..=87).contains(&note.key) { Fate::Played } else { Fate::Lost };
            assert_eq!(note.fate, fate, "drum {} on {}", note.key, device.name());
        }
    }
}
