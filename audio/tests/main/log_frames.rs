//! VGM on a frame clock: it keeps time, and loses no note.

use rheum_audio::{Log, LogExport, Renderer, Repeat};

use crate::bench::drain;
use crate::log_conventions::loop_at;
use crate::log_export::{hz, strikes};
use crate::logs::{SAA1099, SN76489, YM3812, read, vgm};
use crate::measure::{cents, channel, level_db, pitch_hz};
use crate::tune::{Tune, device};

fn on_frames(export: &LogExport, rate: u32) -> Log {
    read(&export.to_vgm(Some(hz(rate))).unwrap()).unwrap()
}

fn log_on_frames(fields: &[(usize, u32)], commands: &[&[u8]]) -> Log {
    let log = read(&vgm(fields, &[&commands.concat()[..], &[0x66]].concat())).unwrap();
    on_frames(&LogExport::of_log(&log).unwrap(), 60)
}

/// The sound in each sixtieth of a second.
fn frames(log: &Log) -> Vec<Vec<f32>> {
    let mut renderer = Renderer::new(log.perform(Repeat::ONCE), 48_000).unwrap();
    let samples = drain(|it| renderer.render(it), || 4096);
    channel(&samples, 0, renderer.channels().into())
        .chunks_exact(800)
        .map(<[f32]>::to_vec)
        .collect()
}

const FIVE_MILLIS: &[u8] = &[0x61, 220, 0];
const TWO_MILLIS: &[u8] = &[0x61, 88, 0];
const FRAME: &[u8] = &[0x62];

#[test]
fn every_wait_is_of_whole_frames_and_ten_minutes_do_not_drift() {
    let tune = (0..300).fold(Tune::new(), |tune, it| tune.note(it * 2011..it * 2011 + 90, 1, 60));
    let export = LogExport::once(tune.on(device("adlib"))).unwrap();
    for rate in [50, 60, 70, 128] {
        let strikes = strikes(&on_frames(&export, rate));
        assert_eq!(strikes.len(), 300);
        for (note, seconds) in (0..).zip(strikes) {
            let (frames, due) =
                (seconds * f64::from(rate), f64::from(note) * 2.011 * f64::from(rate));
            assert!(
                (frames - frames.round()).abs() < 0.1 && (frames - due).abs() < 0.6,
                "{rate} {note}"
            );
        }
    }
    let file = export.to_vgm(Some(hz(60))).unwrap();
    let mut rest = &file[0x100..];
    loop {
        rest = match rest {
            [0x66, ..] => break,
            [0x61, low, high, rest @ ..] if u16::from_le_bytes([*low, *high]) % 735 == 0 => rest,
            [0x62, rest @ ..] | [0x5A, _, _, rest @ ..] => rest,
            _ => panic!("{:x?}", &rest[..3]),
        };
    }
}

#[test]
fn a_note_of_three_milliseconds_is_heard_at_its_pitch_on_every_card() {
    for name in ["adlib", "cms", "tandy"] {
        for start in 100..117 {
            let export =
                LogExport::once(Tune::new().note(start..start + 3, 1, 81).on(device(name)))
                    .unwrap();
            let frames = frames(&on_frames(&export, 60));
            let loudest = frames.iter().max_by(|a, b| level_db(a).total_cmp(&level_db(b))).unwrap();
            assert!(level_db(loudest) > -36.0, "{name} {start}: {}", level_db(loudest));
            assert!(cents(pitch_hz(loudest, 48_000), 880.0).abs() < 40.0, "{name} {start}");
        }
    }
}

#[test]
fn fm_keys_and_drums_that_are_struck_again_within_a_frame_are_struck_again() {
    let [on, off] = [0x32, 0x12].map(|key| [0x5A, 0xB0, key]);
    let fm = [(YM3812, 3_579_545)];
    let again = log_on_frames(&fm, &[&on, FRAME, &off, TWO_MILLIS, &on, FRAME, &off, &on, FRAME]);
    let grace = log_on_frames(&fm, &[&on, TWO_MILLIS, &off, TWO_MILLIS, &on, FRAME, FRAME]);
    let in_frames = |log| strikes(log).iter().map(|it| (it * 60.0).round()).collect::<Vec<_>>();
    assert_eq!((in_frames(&again), in_frames(&grace)), (vec![0.0, 1.0, 2.0], vec![0.0, 1.0]));

    let drums = |keys: u8| [0x5A, 0xBD, 0x20 | keys];
    let log =
        log_on_frames(&fm, &[&drums(9), FRAME, &drums(1), &drums(13), &drums(9), FRAME, FRAME]);
    let values: Vec<_> =
        log.writes().chunks(2).map(|it| (it[1].cycle / 59_000, it[1].value)).collect();
    let rises = |bit| values.windows(2).filter(|it| it[1].1 & !it[0].1 & bit != 0).count();
    assert_eq!([rises(1), rises(4), rises(8)], [1, 1, 2], "{values:x?}");
    assert_eq!(values.last(), Some(&(2, 0x29)));
}

#[test]
fn square_waves_keep_short_notes_and_the_gaps_between_repeated_ones() {
    let tandy: [&[u8]; 5] =
        [&[], &[0x50, 0x8F, 0x50, 7], &[0x50, 0x85, 0x50, 5], &[0x50, 0x90], &[0x50, 0x9F]];
    let cms: [&[u8]; 5] = [
        &[0xBD, 0x10, 7, 0xBD, 0x1C, 2, 0xBD, 0x1C, 1, 0xBD, 0x14, 1],
        &[0xBD, 8, 3, 0xBD, 0x10, 5],
        &[0xBD, 8, 172, 0xBD, 0x10, 5],
        &[0xBD, 0, 0xFF],
        &[0xBD, 0, 0],
    ];
    for (field, [set_up, low, high, on, off]) in
        [((SN76489, 3_579_545), tandy), ((SAA1099, 7_159_090), cms)]
    {
        let heard = |commands: &[&[u8]]| {
            let commands =
                [&[set_up, FRAME], commands, &[off, FRAME, FRAME, FRAME, FRAME]].concat();
            let key = |frame: &Vec<f32>| match &frame[400..] {
                late if level_db(late) < -35.0 => '.',
                late if pitch_hz(
                    &late.windows(2).map(|it| it[1] - it[0]).collect::<Vec<_>>(),
                    48_000,
                ) < 1100.0 =>
                {
                    'a'
                }
                _ => 'e',
            };
            frames(&log_on_frames(&[field], &commands))[1..5].iter().map(key).collect::<String>()
        };
        assert_eq!(heard(&[low, on, FIVE_MILLIS]), "a...");
        assert_eq!(heard(&[low, on, FIVE_MILLIS, high, FRAME, FRAME]), "ae..");
        assert_eq!(heard(&[low, on, FRAME, off, FIVE_MILLIS, on, FRAME, FRAME]), "a.a.");
    }
}

#[test]
fn a_loop_on_frames_restores_what_its_end_has_changed() {
    let level = |attenuation: u8| [0x50, 0x90 | attenuation];
    let fields = [(SN76489, 3_579_545), loop_at(3)];
    let log = log_on_frames(
        &fields,
        &[&level(2), FRAME, &level(2), FRAME, &level(9), FRAME, FIVE_MILLIS],
    );
    assert_eq!(log.writes().iter().map(|it| it.value).collect::<Vec<_>>(), [0x92, 0x92, 0x99]);
    assert_eq!(
        log.loop_range().map(|it| [it.start, it.end].map(|it| (it.as_secs_f64() * 60.0).round())),
        Some([1.0, 3.0])
    );
}
