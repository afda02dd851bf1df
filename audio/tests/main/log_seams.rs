//! An exported loop sounds as the driver's own later passes do, across the seam too.

use std::ops::Range;
use std::time::Duration;

use rheum_audio::{Command, Device, DeviceOptions, Log, LogExport, Performance, Playback};
use rheum_audio::{Renderer, Repeat, Score};

use crate::log_conventions::case;
use crate::logs::read;
use crate::measure::{Spectrum, channel, level_db};
use crate::tune::{CorpusFile, Tune, device};

const CARDS: [&str; 3] = ["adlib", "cms", "tandy"];
const RATE_HZ: u32 = 16_000;
/// An eighth of a second.
const WINDOW: usize = 2000;

fn for_ever(score: &Score, device: &Device) -> impl Performance + use<> {
    let mut playback = Playback::default();
    playback.repeat = Repeat::Forever;
    device.perform(score, &DeviceOptions::default(), &playback)
}

fn exported(score: &Score, device: &Device) -> Log {
    let export = LogExport::looped(for_ever(score, device), score.loop_range().unwrap());
    read(&export.unwrap().to_vgm(None).unwrap()).unwrap()
}

fn heard(performance: impl Performance + 'static, length: Duration) -> Vec<f32> {
    let mut renderer = Renderer::new(performance, RATE_HZ).unwrap();
    let channels = usize::from(renderer.channels());
    let mut samples = vec![0; frame_at(length) * channels];
    renderer.render(&mut samples);
    channel(&samples, 0, channels)
}

fn frame_at(time: Duration) -> usize {
    (time * RATE_HZ).as_secs() as usize
}

/// Holds four passes of an export to the driver's own, in the level of each window and of its
/// strongest partial, and in the sharpest edge at each seam. Phases differ, so samples cannot serve.
fn assert_sounds_as_the_driver(score: &Score, name: &str) {
    const FLOOR_DB: f64 = -70.0;
    let (log, length) = (exported(score, device(name)), score.duration_of(4));
    let ours = heard(log.perform(Repeat::Forever), length);
    let theirs = heard(for_ever(score, device(name)), length);
    let mut worst = [0f64; 2];
    for (ours, theirs) in ours.chunks_exact(WINDOW).zip(theirs.chunks_exact(WINDOW)) {
        let spectra = [ours, theirs].map(|it| Spectrum::of(it, RATE_HZ));
        let hz = spectra[1].strongest(50.0..6000.0).hz;
        let partials = spectra.map(|it| it.strongest(hz - 4.0..hz + 4.0).db);
        for (worst, [a, b]) in worst.iter_mut().zip([[ours, theirs].map(level_db), partials]) {
            *worst = worst.max((a.max(FLOOR_DB) - b.max(FLOOR_DB)).abs());
        }
    }
    println!("{name}: from {:.2?}, {worst:.2?} dB", log.loop_range().unwrap().start);
    // Partials of two notes that lie close together add up by their phases, and so vary more.
    assert!(worst[0] < 1.5 && worst[1] < 6.0, "{name}: {worst:?}");
    for seam in [1, 2].map(|passes| frame_at(log.duration_of(passes))) {
        let sharpest = |sound: &[f32], reach: usize| {
            let edges =
                sound[seam - reach..seam + reach].windows(2).map(|it| (it[1] - it[0]).abs());
            edges.fold(0.0, f32::max)
        };
        assert!(sharpest(&ours, 80) <= 1.5 * sharpest(&theirs, 400) + 0.0005, "{name} clicks");
    }
}

#[test]
fn a_bar_of_two_seconds_is_a_loop_of_two_seconds() {
    let score = Score::read(&case("bar.mid")).unwrap();
    for name in CARDS {
        let log = exported(&score, device(name));
        assert_eq!(log.loop_duration(), Duration::from_secs(2), "{name}");
        assert_sounds_as_the_driver(&score, name);
    }
}

#[test]
fn a_loop_into_which_nothing_rings_starts_where_the_musics_does() {
    let score = Tune::new().note(0..100, 1, 60).control(3000, 1, 7, 100).score();
    for name in CARDS {
        let expected = score.loop_range().unwrap();
        assert_eq!(exported(&score, device(name)).loop_range(), Some(expected), "{name}");
    }
}

/// A rest, and then bells that are let go at the very end.
fn bells(keys: &[u8]) -> Score {
    let tune = Tune::new().with(0, 1, Command::Program(14));
    let starts = (0..).map(|it| 2000 - 200 * (keys.len() as u64 - it));
    starts
        .take(keys.len())
        .zip(keys)
        .fold(tune, |tune, (at, &key)| tune.note(at..at + 200, 1, key))
        .score()
}

#[test]
fn notes_ring_across_the_seam_and_not_into_the_first_pass() {
    for name in CARDS {
        for keys in [&[72][..], &[60, 67, 76, 83], &[60, 62, 64, 66, 68, 70, 73]] {
            let score = bells(keys);
            let sound = heard(for_ever(&score, device(name)), Duration::from_millis(2100));
            assert!(level_db(&sound[sound.len() - 1400..]) > -50.0, "{name} does not ring on");
            assert_sounds_as_the_driver(&score, name);
            assert!(name != "adlib" || keys_astray(&score, 0.0..8.0).0 == 0);
        }
    }
}

/// For each pass of an FM log or driver, each key that is struck or lifted: when, in milliseconds,
/// and with what in its voice's registers. Which voice that is does not count.
fn keys(mut performance: impl Performance, seconds: f64) -> Vec<(f64, Vec<u8>)> {
    let (hardware, mut writes) = (performance.hardware(), Vec::new());
    performance.writes_before(hardware.cycle_at(Duration::from_secs_f64(seconds)), &mut writes);
    let (mut registers, mut keys) = ([0; 256], Vec::new());
    for [address, data] in writes.as_chunks().0 {
        let (register, voice) = (usize::from(address.value), usize::from(address.value & 15));
        let old = std::mem::replace(&mut registers[register], data.value);
        if (0xB0..=0xB8).contains(&register) && (old ^ data.value) & 0x20 != 0 {
            let modulator = voice / 3 * 8 + voice % 3;
            let rows = [0x20, 0x40, 0x60, 0x80, 0xE0].into_iter();
            let own = rows.flat_map(|row| [row + modulator, row + modulator + 3]);
            let all = own.chain([0xA0, 0xB0, 0xC0].map(|row| row + voice));
            let millis = hardware.time_at(data.cycle).as_secs_f64() * 1000.0;
            keys.push((millis, all.map(|it| registers[it]).collect()));
        }
    }
    keys
}

/// The driver's strikes and lifts of a key that the export lacks, or has besides, and their number.
fn keys_astray(score: &Score, span: Range<f64>) -> (usize, usize) {
    let adlib = device("adlib");
    let ours = keys(exported(score, adlib).perform(Repeat::Forever), span.end + 1.0);
    let theirs = keys(for_ever(score, adlib), span.end + 1.0);
    let within = |key: &&(f64, Vec<u8>)| span.contains(&(key.0 / 1000.0));
    let lacking = |keys: &[(f64, Vec<u8>)], among: &[(f64, Vec<u8>)]| {
        let is_among = |(at, registers): &(f64, Vec<u8>)| {
            let near = among[among.partition_point(|it| it.0 < at - 8.0)..].iter();
            near.take_while(|it| it.0 < at + 8.0).any(|it| it.1 == *registers)
        };
        keys.iter().filter(within).filter(|key| !is_among(key)).count()
    };
    (lacking(&ours, &theirs) + lacking(&theirs, &ours), theirs.iter().filter(within).count())
}

#[test]
fn held_fm_notes_cross_the_seam_without_being_struck_again_whichever_voices_they_have() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut tune = Tune::new().control(4000, 1, 7, 100);
        for channel in 1..=random.u8(2..6) {
            tune = tune.with(0, channel, Command::Program(random.u8(..80)));
            let mut at = 0;
            while at < 4000 {
                let end = (at + 125 * random.u64(1..9)).min(4000);
                tune = tune.note(at..end, channel, 12 * channel + random.u8(24..36));
                at = end;
            }
        }
        let (astray, all) = keys_astray(&tune.score(), 0.0..20.0);
        assert!(astray == 0 && all > 100, "seed {seed}: {astray} of {all}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_tunes_keep_their_notes_across_the_seam() {
    for (name, score) in CorpusFile::tunes() {
        let Some(looped) = score.loop_range() else { continue };
        let log = exported(&score, device("adlib"));
        let delay = log.loop_range().unwrap().start.abs_diff(looped.start);
        let (astray, all) = keys_astray(&score, 0.0..log.duration_of(2).as_secs_f64());
        println!("{name}: from {delay:.2?} later, {astray} of {all}");
        assert!(astray * 1000 <= all, "{name}: {astray} of {all}");
    }
}
