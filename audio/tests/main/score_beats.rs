//! Beats, bar lines and markers.

use std::time::Duration;

use rheum_audio::Score;

use crate::score_files::{midi, midi_file, millis, track, xmi_file};

/// The first `count` lines, each found from just after the one before.
fn lines(count: usize, from: impl Fn(Duration) -> Duration) -> Vec<u32> {
    let next = |&last: &Duration| Some(from(last + Duration::from_nanos(1)));
    std::iter::successors(Some(from(Duration::ZERO)), next).take(count).map(millis).collect()
}

#[test]
fn beats_and_bars_follow_the_tempo_and_the_signature_past_the_end() {
    let score = midi(&[track().signature(0, 3, 4).tempo(750, 1_000_000).signature(1500, 6, 8)]);
    assert_eq!(lines(7, |it| score.beat_from(it)), [0, 500, 1250, 2250, 3750, 5250, 6750]);
    assert_eq!(lines(4, |it| score.bar_from(it)), [0, 2250, 5250, 8250]);
    assert_eq!(score.bar_from(Duration::MAX), Duration::MAX);
}

#[test]
fn a_signature_starts_a_bar_wherever_it_comes() {
    let pickup = midi(&[track().signature(250, 2, 2).signature(0, 0, 4)]);
    assert_eq!(lines(3, |it| pickup.bar_from(it)), [0, 250, 2250]);
    assert_eq!(lines(3, |it| pickup.beat_from(it)), [0, 250, 1250]);
}

#[test]
fn a_note_on_the_beat_is_on_it_to_the_microsecond_at_any_tempo() {
    let mut random = fastrand::Rng::with_seed(16);
    let mut notes = track();
    for beat in 0..300 {
        notes = notes.tempo(beat * 500 + random.u32(..500), random.u32(100_000..2_000_000));
        notes = notes.event(beat * 500, &[0x90, 60, 100]);
    }
    let score = midi(&[notes]);
    let times: Vec<_> = score.messages().map(|(time, _)| time).collect();
    for (beat, pair) in times.windows(2).enumerate() {
        assert_eq!(score.beat_from(pair[0]), pair[0]);
        assert_eq!(score.beat_from(pair[0] + Duration::from_nanos(1)), pair[1]);
        assert_eq!(score.bar_from(pair[0]) == pair[0], beat % 4 == 0);
    }
}

#[test]
fn a_tempo_places_the_beats_of_xmi_without_changing_its_speed() {
    let three_four = [0xFF, 0x58, 4, 3, 2, 24, 8];
    // The second signature is a tick late, as rounding leaves it.
    let events =
        [&[0xFF, 0x51, 3, 0x06, 0x1A, 0x80], &three_four[..], &[100, 45], &three_four, &[95]];
    let score = Score::read(&xmi_file(&[&events.concat()])).unwrap();
    assert_eq!(millis(score.duration()), 2000);
    assert_eq!(lines(4, |it| score.bar_from(it)), [0, 1200, 2400, 3600]);

    let plain = Score::from_messages([], Duration::from_secs(1)).unwrap();
    assert_eq!(lines(3, |it| plain.beat_from(it)), [0, 500, 1000]);
}

#[test]
fn markers_come_in_order_with_plain_names() {
    let named = |score: &Score| -> Vec<_> {
        score.markers().iter().map(|it| format!("{} {}", millis(it.time), it.name)).collect()
    };
    let late = track().marker(900, "Coda\r\n").marker(950, " ");
    let early = track().meta(100, 0x07, b"Entr\xE9e").marker(500, "Thème B");
    assert_eq!(named(&midi(&[late, early])), ["100 Entrée", "500 Thème B", "900 Coda"]);

    let events = [0xB0, 120, 3, 0xB0, 116, 2, 60, 0xB0, 119, 17, 0xB0, 117, 127];
    let score = Score::read(&xmi_file(&[&events])).unwrap();
    assert_eq!(named(&score), ["0 3", "500 17", "1000 17"]);
    assert_eq!(score.messages().count(), 0);

    let flood = (0..=Score::MAX_MARKERS).fold(track(), |track, _| track.marker(0, "a"));
    assert!(Score::read(&midi_file(&[flood])).unwrap_err().to_string().contains("65536 markers"));
}
