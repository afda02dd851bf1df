//! What repeats in a sample, and how it is heard.

use std::f64::consts::TAU;
use std::time::Duration;

use rheum_audio::{DeviceOptions, Playback, Repeat, Sample};

use crate::bench::raw;
use crate::sample_files::seed;
use crate::score_files::{case, millis};
use crate::tune::device;
use crate::wav_files::{chunk, format, wav};

const RATE_HZ: u32 = 8000;
const FORWARD: u32 = 0;
const TO_AND_FRO: u32 = 1;
const BACKWARD: u32 = 2;

/// Each loop is its kind, first frame, last frame and play count.
fn sampler_chunk(loops: &[[u32; 4]]) -> Vec<u8> {
    let records =
        loops.iter().flat_map(|&[kind, first, last, count]| [0, kind, first, last, 0, count]);
    let words = [0, 0, 0, 60, 0, 0, 0, loops.len() as u32, 0].into_iter().chain(records);
    chunk("smpl", &words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

fn looped(levels: &[i16], loops: &[[u32; 4]]) -> Sample {
    let data = chunk("data", &levels.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
    Sample::read(&wav(&[format(1, 1, RATE_HZ, 16), data, sampler_chunk(loops)])).unwrap()
}

fn levels(sample: &Sample) -> Vec<i16> {
    (0..sample.frames()).map(|it| sample.frame(it)[0]).collect()
}

pub(crate) fn loop_frames(sample: &Sample) -> Option<std::ops::Range<u64>> {
    let frames = |time: Duration| (time.as_secs_f64() * f64::from(sample.rate_hz())).round() as u64;
    sample.loop_range().map(|it| frames(it.start)..frames(it.end))
}

fn heard(sample: &Sample, repeat: Repeat, start_millis: u64) -> Vec<i16> {
    let mut playback = Playback::default();
    (playback.repeat, playback.start) = (repeat, Duration::from_millis(start_millis));
    raw(device("dac").perform_sample(sample, &DeviceOptions::default(), &playback))
}

#[test]
fn the_case_plays_its_intro_once() {
    let sample = Sample::read(&case("smpl.wav")).unwrap();
    assert_eq!(loop_frames(&sample), Some(22_050..44_100));
    assert_eq!([0, 1, 2].map(|it| millis(sample.duration_of(it))), [0, 2000, 3000]);
}

#[test]
fn counted_loops_are_written_out_in_their_direction() {
    let written = |loops: &[[u32; 4]]| levels(&looped(&[0, 1, 2, 3, 4, 5], loops));
    assert_eq!(written(&[[FORWARD, 1, 3, 3]]), [0, 1, 2, 3, 1, 2, 3, 1, 2, 3, 4, 5]);
    assert_eq!(written(&[[TO_AND_FRO, 1, 3, 2]]), [0, 1, 2, 3, 2, 1, 2, 3, 4, 5]);
    assert_eq!(written(&[[BACKWARD, 1, 3, 2]]), [0, 1, 2, 3, 3, 2, 1, 4, 5]);
    assert_eq!(written(&[[FORWARD, 4, 9, 2], [FORWARD, 0, 1, 2]]), [0, 1, 0, 1, 2, 3, 4, 5, 4, 5]);

    let before_endless = looped(&[0, 1, 2, 3, 4, 5], &[[FORWARD, 0, 1, 3], [FORWARD, 3, 4, 0]]);
    assert_eq!(loop_frames(&before_endless), Some(7..9));
    let too_many = looped(&[0, 1, 2, 3, 4, 5], &[[FORWARD, 1, 3, u32::MAX]]);
    assert_eq!((too_many.frames(), loop_frames(&too_many)), (6, Some(1..4)));
}

#[test]
fn a_loop_that_makes_no_sense_is_left_out_and_a_silent_one_is_none() {
    let range = |loops: &[[u32; 4]]| loop_frames(&looped(&[1, 2, 3, 4, 0, 0], loops));
    for nonsense in [[FORWARD, 0, 0, 0], [TO_AND_FRO, 4, 2, 0], [FORWARD, 6, 99, 0]] {
        assert_eq!(range(&[nonsense]), Some(0..6));
    }
    assert_eq!(range(&[[FORWARD, 2, 6, 0], [FORWARD, 0, 1, 0]]), Some(2..6));
    assert_eq!(range(&[[FORWARD, 4, 5, 0]]), None);
    let jingle = looped(&[9000, 0, 0], &[[FORWARD, 1, 2, 0]]);
    assert!(heard(&jingle, Repeat::Forever, 0) == heard(&jingle, Repeat::ONCE, 0));
}

#[test]
fn the_sampler_chunk_is_found_wherever_it_was_put() {
    let (pcm, data) = (format(1, 1, RATE_HZ, 8), chunk("data", &[1, 2, 3, 4, 5]));
    let loops = sampler_chunk(&[[FORWARD, 1, 3, 0]]);
    let unpadded = data[..data.len() - 1].to_vec();
    for file in [
        wav(&[pcm.clone(), loops.clone(), data.clone()]),
        [wav(&[pcm.clone(), data]), loops.clone()].concat(),
        wav(&[pcm, unpadded, loops]),
    ] {
        assert_eq!(loop_frames(&Sample::read(&file).unwrap()), Some(1..4));
    }
}

#[test]
fn a_loop_is_heard_just_as_if_it_were_written_out_from_any_starting_point() {
    let chirp: Vec<i16> =
        (0..1200).map(|it| ((TAU * f64::from(it * it) / 9000.0).sin() * 9000.0) as i16).collect();
    for kind in [FORWARD, TO_AND_FRO, BACKWARD] {
        let [endless, counted] = [0, 4].map(|count| looped(&chirp, &[[kind, 301, 997, count]]));
        assert_eq!(endless.duration_of(4), counted.duration());
        for start in [0, 20, 270, 390] {
            assert!(
                heard(&endless, Repeat::Times(4), start) == heard(&counted, Repeat::ONCE, start)
            );
        }
        assert!(heard(&endless, Repeat::ONCE, 0) == heard(&looped(&chirp, &[]), Repeat::ONCE, 0));

        let (range, written) = (loop_frames(&endless).unwrap(), levels(&counted));
        let (start, end) = (range.start as usize, range.end as usize);
        assert_eq!(written[start..end], written[end..2 * end - start]);
    }
}

#[test]
fn comments_give_the_loops_of_ogg_and_flac() {
    for name in ["vorbis.ogg", "flac.ogg", "looped.flac"] {
        assert_eq!(loop_frames(&Sample::read(&seed(name)).unwrap()), Some(200..600), "{name}");
    }
    let flac = seed("looped.flac");
    let with = |comments: &[&[u8]]| {
        let counted = |text: &[u8]| [&(text.len() as u32).to_le_bytes(), text].concat();
        let list = comments.iter().flat_map(|it| counted(it)).collect();
        let block = [counted(b"us"), (comments.len() as u32).to_le_bytes().to_vec(), list].concat();
        let (head, sound) = (&flac[..42], &flac[46 + usize::from(flac[45])..]);
        let file = [head, &[0x84, 0, 0, block.len() as u8], &block, sound].concat();
        loop_frames(&Sample::read(&file).unwrap()).unwrap()
    };
    assert_eq!(with(&[b"TITLE=\xE9t\xE9", b"loopstart=100"]), 100..800);
    assert_eq!(with(&[b"LOOP_END=300"]), 0..300);
    assert_eq!(with(&[b"LOOPLENGTH=50", b"LOOPEND=700", b"LoopStart= 100"]), 100..150);
    assert_eq!(with(&[b"LOOPSTART=100", b"LOOPLENGTH=0"]), 100..800);
    assert_eq!(with(&[b"LOOP_START=0:00.0125", b"LOOP_END=.05"]), 100..400);
    assert_eq!(with(&[b"LOOPSTART=soon"]), 0..800);
}
