//! What a log's header asks of its player, and logs for the YM3812's relatives.

use std::time::Duration;

use rheum_audio::{Hardware, Log, Performance, Renderer, Repeat, Trace};

use crate::bench::{drain, raw};
use crate::logs::{SN76489, YM3812, dro, read, refusal, vgm};
use crate::measure::{channel, level_db, pitch_hz};
use crate::tune::workspace;

const YM3526: usize = 0x54;
const YMF262: usize = 0x5C;
const PLAYER_SETTINGS: usize = 0x7C;
const SECOND: [u8; 3] = [0x61, 0x44, 0xAC];

pub(crate) fn case(name: &str) -> Vec<u8> {
    std::fs::read(workspace().join("testdata/cases/sound").join(name)).unwrap()
}

/// The field that makes a loop start so many bytes into the commands.
pub(crate) fn loop_at(bytes: usize) -> (usize, u32) {
    (0x1C, (0x100 + bytes - 0x1C) as u32)
}

#[test]
fn the_intro_plays_once_and_the_loop_as_often_as_asked() {
    let log = read(&case("looped.vgm")).unwrap();
    assert_eq!(log.loop_range(), Some(Duration::from_secs(1)..Duration::from_secs(2)));
    assert_eq!(log.duration_of(3), Duration::from_secs(4));
    let sound = channel(&raw(log.perform(Repeat::Times(3))), 0, 1);
    let pitches: Vec<_> =
        sound.chunks_exact(49_700).map(|it| pitch_hz(it, 49_716).round()).collect();
    // The second harmonic is this patch's strongest.
    assert_eq!(pitches, [880.0, 440.0, 440.0, 440.0]);
}

#[test]
fn a_loop_of_waits_alone_repeats_nothing() {
    let commands = [&[0x50, 0x90, 0x62, 0x50, 0x9F][..], &SECOND, &[0x66]].concat();
    let log = read(&vgm(&[(SN76489, 4_410_000), loop_at(5)], &commands)).unwrap();
    let played = Trace::record(log.perform(Repeat::Times(3))).unwrap();
    assert_eq!((played.writes().len(), played.duration().as_millis()), (2, 3016));
}

#[test]
fn fm_writes_at_both_ends_of_a_loop_keep_their_distance_and_add_no_time() {
    let [on, off] = [0x32, 0x12].map(|key| [0x5A, 0xB0, key]);
    let commands = [&on[..], &SECOND, &off.repeat(20), &[0x66]].concat();
    let log = read(&vgm(&[(YM3812, 3_579_545), loop_at(0)], &commands)).unwrap();
    let played = Trace::record(log.perform(Repeat::Times(100))).unwrap();
    let cycles: Vec<_> = played.writes().chunks(2).map(|it| it[1].cycle).collect();
    assert!(cycles.windows(2).all(|pair| pair[1] - pair[0] >= 72));
    assert_eq!(cycles[99 * 21], 99 * 3_579_545 + 20 * 72);
}

#[test]
fn a_header_scales_the_number_of_passes() {
    let commands = [&SECOND[..], &[0x66]].concat();
    for (base, modifier, asked, made) in [
        (0, 0, 3, 3),
        (0, 32, 3, 6),
        (0, 8, 4, 2),
        (1, 0, 3, 2),
        (-2, 32, 2, 6),
        (9, 0, 2, 1),
        (-2, 32, 1, 1),
    ] {
        let settings = (PLAYER_SETTINGS, u32::from_le_bytes([0, 0, base as u8, modifier]));
        let log = read(&vgm(&[(SN76489, 4_410_000), loop_at(0), settings], &commands)).unwrap();
        assert_eq!(log.duration_of(asked), Duration::from_secs(made), "{base} {modifier} {asked}");
    }
}

#[test]
fn the_volume_field_scales_what_is_heard_and_not_the_chip() {
    let tone = [0x50, 0x8E, 0x50, 0x0F, 0x50, 0x9C, 0x61, 0, 0x10, 0x66];
    let log = |field| read(&vgm(&[(SN76489, 3_579_545), (PLAYER_SETTINGS, field)], &tone)).unwrap();
    let level = |log: &Log| {
        let mut renderer = Renderer::new(log.perform(Repeat::ONCE), 48_000).unwrap();
        level_db(&channel(&drain(|it| renderer.render(it), || 4096), 0, 1)[..4000])
    };
    for (field, steps) in [(0x20, 32), (0x0B, 11), (0x60, 96), (0xFF, -1), (0xC2, -62), (0xC1, -64)]
    {
        let expected = f64::from(steps) / 32.0 * 6.0206;
        assert!((level(&log(field)) - level(&log(0)) - expected).abs() < 0.02, "{field:02X}");
        assert_eq!(raw(log(field).perform(Repeat::ONCE)), raw(log(0).perform(Repeat::ONCE)));
    }
    assert_eq!(log(0xC0).volume().in_65536ths(), 64 << 16);
}

#[test]
fn logs_for_the_ym3526_and_the_opl3_play_on_the_ym3812() {
    // This starts with the same writes, for a YM3812.
    let expected = raw(read(&case("looped.vgm")).unwrap().perform(Repeat::ONCE));
    for name in ["ym3526.vgm", "opl3-tag.vgm"] {
        let log = read(&case(name)).unwrap();
        assert_eq!(log.perform(Repeat::ONCE).hardware(), Hardware::ADLIB, "{name}");
        assert!(raw(log.perform(Repeat::ONCE)) == expected[..49_716], "{name}");
    }
}

/// A note on the first voice, after these writes to the lower bank or, from 100h on, the upper.
fn note_after(clock_at: usize, writes: &[(u16, u8)]) -> Vec<u8> {
    let (command, clock_hz) = match clock_at {
        YM3812 => (0x5A, 3_579_545),
        YM3526 => (0x5B, 3_579_545),
        _ => (0x5E, 14_318_180),
    };
    let note = [(0x23, 0x21), (0x63, 0xF0), (0xC0, 0x30), (0xA0, 0x44), (0xB0, 0x32)];
    let write =
        |&(register, value): &(u16, u8)| [command + (register >> 8) as u8, register as u8, value];
    let [note, later] = [&note, writes].map(|it| it.iter().flat_map(write).collect::<Vec<_>>());
    vgm(&[(clock_at, clock_hz)], &[&note[..], &[0x62], &later, &[0x62, 0x66]].concat())
}

#[test]
fn each_relative_has_its_own_rule_for_waveforms() {
    let is_rectified = |clock_at, switch| {
        let log = read(&note_after(clock_at, &[(0x01, switch), (0xE3, 2)])).unwrap();
        raw(log.perform(Repeat::ONCE))[1000..].iter().all(|&sample| sample > -20)
    };
    assert_eq!([YM3812, YM3526, YMF262].map(|it| is_rectified(it, 0x20)), [true, false, true]);
    assert_eq!([YM3812, YM3526, YMF262].map(|it| is_rectified(it, 0)), [false, false, true]);
}

#[test]
fn an_opl3_log_is_refused_for_what_its_notes_use_and_for_nothing_else() {
    const OWN_MODE: (u16, u8) = (0x105, 1);
    for (write, what) in [
        ((0x1B3, 0x20), "more than nine voices"),
        ((0x104, 0x01), "voices of four operators"),
        ((0x0C0, 0x10), "stereo panning"),
        ((0x0E3, 0x05), "waveforms 4 to 7"),
    ] {
        let expected =
            format!("this log is for the YMF262 (OPL3) and uses {what}, which the YM3812 lacks");
        assert_eq!(refusal(&note_after(YMF262, &[OWN_MODE, write])), expected);
    }
    let on_idle_voices =
        [OWN_MODE, (0x104, 0x3E), (0x0C1, 0x10), (0x0E4, 7), (0x1A0, 9), (0x1B0, 9)];
    assert!(read(&note_after(YMF262, &on_idle_voices)).is_ok());
    // Out of its own mode, the chip ignores these.
    assert!(read(&note_after(YMF262, &[(0x104, 1), (0x0C0, 0), (0x0E3, 5)])).is_ok());
    assert!(refusal(&dro(&[0x81, 1, 0x80, 0x32])).contains("more than nine voices"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_trackers_loop_with_no_stated_length_is_the_sum_of_its_waits() {
    const NAME: &str = "subrescue-player_danger.vgm";
    let folder = workspace().join("../shared/corpus/scores");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let [columns, row] = ["file", NAME]
        .map(|start| table.lines().find(|line| line.starts_with(start)).unwrap().split('\t'));
    let expected = |name| columns.clone().zip(row.clone()).find(|it| it.0 == name).unwrap().1;
    let log = read(&std::fs::read(folder.join(NAME)).unwrap()).unwrap();
    let looped = log.loop_range().unwrap();
    for (name, time) in
        [("seconds", log.duration()), ("loop_start", looped.start), ("loop_end", looped.end)]
    {
        assert_eq!(format!("{:.3}", time.as_secs_f64()), expected(name), "{name}");
    }
    assert!(log.has_own_loop());
    let sound = channel(&raw(log.perform(Repeat::Times(2))), 0, 1);
    let (first, second) = sound.split_at(sound.len() / 2);
    assert!(level_db(first) > -40.0 && (level_db(first) - level_db(second)).abs() < 0.1);
}
