//! What repeats in a score, by each of the conventions.

use rheum_audio::{Command, Score, ScoreError};

use crate::score_files::{
    Track, case, commands, loop_millis, midi, millis, starts, track, xmi_file,
};

/// A note on each of eight beats, which make two bars.
fn scale() -> Track {
    (0..8).fold(track(), |track, it| track.note(it * 500..it * 500 + 400, 60 + it as u8))
}

#[test]
fn the_cases_have_their_loops() {
    for (name, range, twice) in [
        ("markers.mid", 1000..3000, 5000),
        ("cc111.mid", 1000..3000, 5000),
        ("short.mid", 0..2000, 4000),
        ("bar.mid", 0..2000, 4000),
    ] {
        let score = Score::read(&case(name)).unwrap();
        assert_eq!(
            (loop_millis(&score), millis(score.duration_of(2))),
            (Some(range), twice),
            "{name}"
        );
    }
    assert_eq!(Score::read(&case("jingle.mid")).unwrap().first_note().map(millis), Some(2000));
}

#[test]
fn a_note_that_is_held_through_a_loop_keeps_it_going() {
    let under = |note, start| {
        let marked = track().marker(start, "loopStart").marker(4000, "loopEnd");
        loop_millis(&midi(&[marked.note(note, 60)]))
    };
    assert_eq!(under(0..4000, 2000), Some(2000..4000));
    assert_eq!(under(0..3000, 2000), None);
    assert_eq!(under(0..4000, 3900), None);
}

#[test]
fn the_last_bar_is_filled_out_but_a_small_overhang_is_not_a_bar() {
    let end = |track: Track| loop_millis(&midi(&[track])).unwrap().end;
    assert_eq!(end(scale()), 4000);
    assert_eq!(end(scale().until(4000)), 4000);
    assert_eq!(end(scale().note(3000..4100, 48)), 4000);
    assert_eq!(end(scale().note(3000..4200, 48)), 6000);
    assert_eq!(end(scale().note(4000..4010, 48)), 6000);
    assert_eq!(end(scale().signature(0, 3, 4)), 4500);
    assert_eq!(end(scale().tempo(2000, 250_000)), 3000);
    assert_eq!(millis(midi(&[scale().note(3000..4100, 48)]).duration_of(2)), 8100);
}

#[test]
fn markers_and_cue_points_in_any_spelling_make_a_loop() {
    for kind in [0x06, 0x07] {
        for (start, end) in
            [("loopStart", "loopEnd"), ("LOOPSTART", "loopend"), (" Loop_Start\0", "loop end")]
        {
            let marks = track().meta(500, kind, start.as_bytes()).meta(2500, kind, end.as_bytes());
            assert_eq!(loop_millis(&midi(&[marks, scale()])), Some(500..2500), "{start}");
        }
    }
    let range = |track: Track| loop_millis(&midi(&[track]));
    assert_eq!(range(scale().marker(1000, "loopEnd")), Some(0..1000));
    assert_eq!(range(scale().marker(2000, "loopStart")), Some(2000..4000));
    assert_eq!(range(scale().marker(500, "loopStart")), Some(500..3900));
    assert_eq!(range(scale().marker(1000, "loopEnd").marker(2000, "loopStart")), Some(2000..4000));
    assert_eq!(range(scale().marker(2000, "loopStart").control(500, 111, 0)), Some(2000..4000));
}

#[test]
fn an_ending_with_notes_is_played_once_after_the_last_pass() {
    let score = midi(&[scale().marker(500, "loopStart").marker(2500, "loopEnd")]);
    assert_eq!([0, 1, 3].map(|it| millis(score.duration_of(it))), [0, 3900, 7900]);
}

#[test]
fn a_loop_with_no_notes_or_no_length_is_none() {
    for track in [
        scale().control(3900, 111, 0),
        scale().control(3600, 111, 0),
        scale().marker(1000, "loopStart").marker(1000, "loopEnd"),
        scale().marker(1000, "loopStart").marker(1005, "loopEnd"),
        track().until(3900),
    ] {
        let score = midi(&[track]);
        assert_eq!((score.loop_range(), millis(score.duration_of(9))), (None, 3900));
    }
}

#[test]
fn controllers_110_and_111_mean_what_the_rest_of_the_file_says() {
    let read = |tracks: &[Track]| {
        let score = midi(tracks);
        (loop_millis(&score).unwrap(), starts(&score).len())
    };
    let bass = || track().note(100..200, 36);
    // RPG Maker.
    assert_eq!(read(&[scale().control(1000, 111, 127)]), (1000..3900, 8));
    assert_eq!(
        read(&[scale().control(500, 111, 0), bass().control(1000, 111, 0)]),
        (1000..3900, 9)
    );
    // HMI, with its controllers among the notes or in a track of their own.
    assert_eq!(read(&[scale().control(500, 110, 0).control(2500, 111, 0)]), (500..2500, 8));
    assert_eq!(read(&[track().control(0, 110, 0).control(2500, 111, 0), scale()]), (0..2500, 8));
    // EMIDI: the bass is for other devices, or for all but General MIDI.
    assert_eq!(read(&[scale().control(0, 110, 0), bass().control(0, 110, 7)]), (0..4000, 8));
    assert_eq!(read(&[scale(), bass().control(0, 110, 127).control(50, 111, 0)]), (0..4000, 8));
    assert_eq!(read(&[scale(), bass().control(0, 110, 127).control(50, 111, 7)]), (0..4000, 9));
    // With nothing for General MIDI, the AdLib's tracks play.
    assert_eq!(read(&[scale().control(0, 110, 7), bass().control(0, 110, 2)]), (0..4000, 8));
    // A knob that was recorded, and a reset of every controller, are in no dialect.
    assert_eq!(read(&[scale(), bass().control(0, 110, 5).control(9, 110, 64)]), (0..4000, 9));
    let reset = (110..120).fold(bass(), |track, number| track.control(0, number, 0));
    assert_eq!(read(&[scale(), reset]), (0..4000, 9));
}

#[test]
fn emidi_has_its_own_program_and_volume() {
    let both = track().control(0, 110, 0).event(0, &[0xC0, 1]).control(0, 112, 2);
    let score = midi(&[both.control(0, 113, 90).control(0, 7, 30)]);
    let kept: Vec<_> = commands(&score).into_iter().map(|it| it.2).skip(1).collect();
    assert_eq!(kept, [Command::Program(2), Command::Control { number: 7, value: 90 }]);
}

fn looped(start: u8, ticks: std::ops::Range<u32>, jumps: u8, key: u8) -> Track {
    let track =
        track().control(ticks.start, start, jumps).note(ticks.start..ticks.start + 100, key);
    track.control(ticks.end, start + 1, 127)
}

#[test]
fn emidi_counts_jumps_for_one_track_or_for_all() {
    let other = || track().note(200..300, 40).note(600..700, 41);
    let own = midi(&[looped(116, 100..500, 2, 60).note(500..600, 61), other()]);
    assert_eq!(starts(&own), [(100, 60), (200, 40), (500, 60), (600, 41), (900, 60), (1300, 61)]);
    let all = midi(&[looped(118, 100..500, 1, 60), other()]);
    assert_eq!(starts(&all), [(100, 60), (200, 40), (500, 60), (600, 40), (1000, 41)]);
    let stated_twice = midi(&[looped(118, 100..500, 1, 60), looped(118, 100..500, 1, 61)]);
    assert_eq!(starts(&stated_twice), [(100, 60), (100, 61), (500, 60), (500, 61)]);
    assert_eq!(loop_millis(&midi(&[looped(118, 100..500, 0, 60), other()])), Some(100..500));
}

#[test]
fn the_endless_loops_of_emidi_tracks_become_one() {
    let alike = midi(&[looped(116, 500..900, 0, 60), looped(116, 500..900, 0, 61)]);
    assert_eq!((loop_millis(&alike), starts(&alike).len()), (Some(500..900), 2));

    let two_against_three = midi(&[looped(116, 0..200, 0, 60), looped(116, 0..300, 0, 61)]);
    assert_eq!(loop_millis(&two_against_three), Some(0..600));
    assert_eq!(starts(&two_against_three), [(0, 60), (0, 61), (200, 60), (300, 61), (400, 60)]);

    let a_tick_apart = midi(&[looped(116, 0..1000, 0, 60), looped(116, 0..999, 0, 61)]);
    assert_eq!(loop_millis(&a_tick_apart), Some(0..1000));
    assert_eq!(starts(&a_tick_apart), [(0, 60), (0, 61)]);

    let with_a_solo = midi(&[looped(116, 0..200, 0, 60), track().note(300..350, 72)]);
    assert_eq!(loop_millis(&with_a_solo), Some(400..600));
    assert_eq!(starts(&with_a_solo), [(0, 60), (200, 60), (300, 72), (400, 60)]);
}

const NEXT: [u8; 3] = [0xB0, 117, 127];

fn passes(count: u8) -> [u8; 3] {
    [0xB0, 116, count]
}

/// A note of 0.15 s, and then a wait of 0.1 s.
fn beat(key: u8) -> [u8; 5] {
    [0x90, key, 100, 18, 12]
}

fn xmi(events: &[&[u8]]) -> Score {
    Score::read(&xmi_file(&[&events.concat()])).unwrap()
}

#[test]
fn xmi_counts_passes_and_nests_its_loops() {
    let keys = |score: &Score| starts(score).into_iter().map(|it| it.1).collect::<Vec<_>>();
    let nested = xmi(&[&passes(2), &beat(1), &passes(3), &beat(2), &NEXT, &NEXT, &beat(3)]);
    assert_eq!(keys(&nested), [1, 2, 2, 2, 1, 2, 2, 2, 3]);
    let left = xmi(&[&passes(2), &passes(0), &beat(1), &[0xB0, 117, 0], &beat(2), &NEXT]);
    assert_eq!(keys(&left), [1, 2, 1, 2]);
    let endless = xmi(&[&beat(1), &passes(0), &passes(2), &beat(2), &NEXT, &beat(3), &NEXT]);
    assert_eq!((keys(&endless), loop_millis(&endless)), (vec![1, 2, 2, 3], Some(100..400)));
}

#[test]
fn a_note_that_is_held_over_a_jump_keeps_its_length() {
    let by_xmi = xmi(&[&passes(2), &beat(1), &beat(2), &NEXT]);
    let emidi = track().control(0, 116, 1).note(0..150, 1).note(100..250, 2).control(200, 117, 127);
    for score in [by_xmi, midi(&[emidi])] {
        let ends =
            commands(&score).into_iter().filter(|it| matches!(it.2, Command::NoteOff { .. }));
        assert_eq!(ends.map(|it| it.0).collect::<Vec<_>>(), [150, 250, 350, 450]);
    }
}

#[test]
fn a_count_that_would_pass_the_limits_is_endless() {
    let three_minutes = [120; 180];
    let long = xmi(&[&passes(127), &beat(1), &three_minutes, &NEXT]);
    assert_eq!((loop_millis(&long), starts(&long).len()), (Some(0..180_100), 1));

    let nested = |counts: [u8; 5]| {
        let events = [counts.map(passes).concat(), beat(1).to_vec(), [NEXT; 5].concat()];
        Score::read(&xmi_file(&[&events.concat()]))
    };
    assert_eq!(loop_millis(&nested([127; 5]).unwrap()), Some(0..100));
    assert_eq!(nested([127, 126, 126, 126, 126]), Err(ScoreError::TooManyEvents));
}
