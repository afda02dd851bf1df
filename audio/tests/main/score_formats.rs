//! MUS, XMI and the ports of MIDI files, and other people's files of each.

use std::time::Duration;

use rheum_audio::{Command, Sample, Score, ScoreError};
use sha2::{Digest, Sha256};

use crate::score_files::{
    Track, case, commands, loop_millis, midi, millis, starts, track, xmi_file,
};
use crate::tune::{CorpusFile, workspace};

fn note_channels(score: &Score) -> Vec<u8> {
    let notes = commands(score).into_iter().filter(|it| matches!(it.2, Command::NoteOn { .. }));
    notes.map(|it| it.1).collect()
}

#[test]
fn each_port_has_its_own_channels() {
    let score = Score::read(&case("ports.mid")).unwrap();
    assert_eq!(note_channels(&score), [1, 17]);
    assert!(commands(&score).contains(&(0, 17, Command::Control { number: 7, value: 0 })));

    let on = |port: u8| track().meta(0, 0x21, &[port]).note(0..100, 60);
    let named = |name: &str| track().meta(0, 0x09, name.as_bytes()).note(0..100, 60);
    let channels = |tracks: &[Track]| note_channels(&midi(tracks));
    assert_eq!(channels(&[on(5), on(2), on(5)]), [1, 17, 1]);
    assert_eq!(channels(&[named("Out A"), named("Out B"), named("Out A ")]), [1, 17, 1]);
    assert_eq!(channels(&[on(1), track().note(0..100, 60), on(0)]), [1, 17, 17]);
    assert_eq!(channels(&[on(1).meta(200, 0x21, &[2]).note(200..300, 60)]), [1, 17]);
    assert_eq!(channels(&(0..9).map(on).collect::<Vec<_>>())[7..], [113, 1]);

    let volumes = |first: Track| commands(&midi(&[first.control(0, 7, 0), on(3)])).len() - 2;
    assert_eq!([volumes(track()), volumes(track().meta(0, 0x21, &[4]))], [1, 0]);
}

#[test]
fn a_midi_file_that_lacks_its_last_byte_is_whole() {
    let cut = case("cut1.mid");
    let score = Score::read(&cut).unwrap();
    assert_eq!((starts(&score).len(), millis(score.duration())), (8, 3950));
    assert_eq!(Score::read(&[cut, vec![0]].concat()), Ok(score));
}

fn mus_file(events: &[u8]) -> Vec<u8> {
    [b"MUS\x1A".as_slice(), &[events.len() as u8, 0, 18, 0, 1, 0, 0, 0, 1, 0, 0, 0, 5, 0], events]
        .concat()
}

#[test]
fn mus_events_become_midi() {
    let file = mus_file(
        &[
            &[0x49, 0, 24][..],
            &[0x40, 3, 200],
            &[0x10, 60],
            &[0x9F, 0x80 + 36, 90, 0x81, 12],
            &[0x1F, 38],
            &[0x20, 129],
            &[0x50, 0x70, 9],
            &[0xB0, 11, 14],
            &[0x00, 60, 0x60],
        ]
        .concat(),
    );
    let score = Score::read(&file).unwrap();
    let expected = [
        (0, 16, Command::Program(24)),
        (0, 1, Command::Control { number: 7, value: 127 }),
        (0, 1, Command::NoteOn { key: 60, velocity: 127 }),
        (0, 10, Command::NoteOn { key: 36, velocity: 90 }),
        (1000, 10, Command::NoteOn { key: 38, velocity: 90 }),
        (1000, 1, Command::Bend(64)),
        (1000, 1, Command::Control { number: 123, value: 0 }),
        (1100, 1, Command::NoteOff { key: 60 }),
    ];
    assert_eq!(commands(&score), expected);
    assert_eq!(loop_millis(&score), Some(0..1100), "MUS has no bars to fill out");
    assert_eq!(Score::read(&file[..file.len() - 1]), Ok(score));
    for length in 4..file.len() - 1 {
        assert_eq!(Score::read(&file[..length]), Err(ScoreError::CutShort { format: "MUS" }));
    }
}

#[test]
fn an_xmi_file_holds_tunes_that_are_counted_from_1() {
    let first = [0xB0, 110, 127, 0x90, 60, 100, 0x81, 0x70, 127, 113, 0xFF, 0x2F, 0];
    let file = xmi_file(&[&first, &[60, 0x99, 36, 90, 6, 0xFF, 0x2F, 0]]);
    let score = Score::read(&file).unwrap();
    let note = [
        (0, 1, Command::NoteOn { key: 60, velocity: 100 }),
        (2000, 1, Command::NoteOff { key: 60 }),
    ];
    assert_eq!((commands(&score), score.tunes()), (note.to_vec(), 2));
    assert_eq!(starts(&Score::read_tune(&file, 2).unwrap()), [(500, 36)]);

    let error = |file: &[u8], tune| Score::read_tune(file, tune).unwrap_err().to_string();
    assert_eq!(error(&file, 3), "there is no tune 3: the file holds tunes 1 to 2");
    assert_eq!(error(&file, 0), "there is no tune 0: the file holds tunes 1 to 2");
    assert_eq!(error(&case("bar.mid"), 2), "there is no tune 2: the file holds only one");
    for length in 12..file.len() {
        assert_eq!(error(&file[..length], 1), "the XMI file is cut short", "{length}");
    }
    assert!(error(&xmi_file(&[&[0x90, 60]]), 1).starts_with("the XMI file is damaged at byte 66"));
    assert_eq!(Score::read(&file[34..]).map(|it| commands(&it)), Ok(note.to_vec()), "no directory");
}

#[test]
#[ignore = "needs ../shared"]
fn every_score_and_sample_of_the_corpus_has_its_expected_values() {
    let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
    let mut read = 0;
    for file in CorpusFile::all_in("scores") {
        let name = &file.name;
        if file.expected("kind") == "voc" {
            let sample = Sample::read(&file.bytes).unwrap();
            let bytes: Vec<u8> =
                (0..sample.frames()).map(|it| (sample.frame(it)[0] >> 8) as u8 ^ 0x80).collect();
            let digest = Sha256::digest(bytes)
                .iter()
                .map(|it| format!("{it:02x}"))
                .collect::<Vec<_>>()
                .concat();
            let detail = file.expected("detail");
            assert!(detail.starts_with(&format!("rate={}.", sample.rate_hz())), "{name}");
            assert!(
                detail.ends_with(&format!("frames={} sha256={digest}", sample.frames())),
                "{name}"
            );
            assert_eq!(seconds(sample.duration()), file.expected("seconds"), "{name}");
        } else if ["mid", "mus", "xmi"].contains(&file.expected("kind")) {
            let first = Score::read(&file.bytes).unwrap();
            let tunes: Vec<_> =
                (1..=first.tunes()).map(|it| Score::read_tune(&file.bytes, it).unwrap()).collect();
            let of_each = |value: &dyn Fn(&Score) -> String| {
                tunes.iter().map(value).collect::<Vec<_>>().join(",")
            };
            assert_eq!(of_each(&|it| seconds(it.duration())), file.expected("seconds"), "{name}");
            assert_eq!(
                of_each(&|it| starts(it).len().to_string()),
                file.expected("notes"),
                "{name}"
            );
            assert_eq!(
                of_each(&|it| seconds(it.first_note().unwrap())),
                file.expected("first_note"),
                "{name}"
            );
            match (first.loop_range(), ["loop_start", "loop_end"].map(|it| file.expected(it))) {
                (None, _) => {
                    assert!(file.expected("note").contains("the loop holds no notes"), "{name}");
                }
                (Some(range), ["-", "-"]) => assert_eq!(range, Duration::ZERO..range.end, "{name}"),
                (Some(range), stated) => {
                    assert_eq!([range.start, range.end].map(seconds), stated, "{name}");
                }
            }
            if file.expected("note").contains("the loop holds no notes") {
                assert_eq!(first.loop_range(), None, "{name}");
            }
        } else {
            continue;
        }
        read += 1;
    }
    assert!(read >= 9);

    let two_kits = std::fs::read(workspace().join("../shared/corpus/scores/freedoom-d_e4m9.mid"));
    let channels = note_channels(&Score::read(&two_kits.unwrap()).unwrap());
    assert!(channels.contains(&10) && channels.contains(&26));
}
