//! How like its source a sample comes out. `docs/samples.md` states these figures.

use std::f64::consts::TAU;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex;
use rheum_audio::{Device, DeviceOptions, Performance, Playback, Repeat, Sample, Trace};

use crate::measure::{Spectrum, cents, level_db, pitch_hz};
use crate::recordings::{LEAD_MILLIS, RATE_HZ, every_device, hear, left_of, once, span};
use crate::recordings::{noise, speech, sweep, tone};
use crate::tune::{Tune, device};

/// From 200 Hz to 4 kHz: the power that is coherent with the source, over all the rest, in
/// decibels. So a fixed filter costs nothing, but noise, distortion and a moving gain do.
fn likeness_db(source: &Sample, heard: &[f32]) -> f64 {
    const WINDOW: usize = 4096;
    let fft = RealFftPlanner::new().plan_fft_forward(WINDOW);
    let spectrum = |levels: &[f32]| {
        let hann = |at: usize| 1.0 - (TAU * at as f64 / WINDOW as f64).cos();
        let mut input: Vec<_> = (0..WINDOW).map(|at| f64::from(levels[at]) * hann(at)).collect();
        let mut bins = fft.make_output_vec();
        fft.process(&mut input, &mut bins).unwrap();
        bins
    };
    let (source, heard) = (left_of(source), &heard[span(0..LEAD_MILLIS).end..]);
    let band = 200 * WINDOW / RATE_HZ as usize..4000 * WINDOW / RATE_HZ as usize;
    let mut sums = vec![(0.0, 0.0, Complex::<f64>::default()); band.len()];
    for start in (span(0..10).end..source.len() - WINDOW - span(0..10).end).step_by(WINDOW / 2) {
        let (given, got) = (spectrum(&source[start..]), spectrum(&heard[start..]));
        for (sum, bin) in sums.iter_mut().zip(band.clone()) {
            sum.0 += given[bin].norm_sqr();
            sum.1 += got[bin].norm_sqr();
            sum.2 += got[bin] * given[bin].conj();
        }
    }
    let coherent: f64 = sums.iter().map(|(given, _, cross)| cross.norm_sqr() / given).sum();
    10.0 * (coherent / (sums.iter().map(|it| it.1).sum::<f64>() - coherent)).log10()
}

#[test]
fn the_measure_reads_a_known_noise() {
    let (source, mut random) = (noise(-10.0), fastrand::Rng::with_seed(2));
    let levels = left_of(&source);
    // Even noise of this width has a power of width^2 / 12, of which 3.8 kHz in 24 is in the band.
    let power = 10_f64.powf((level_db(&levels) - 20.0) / 10.0) * 24.0 / 3.8;
    let width = (12.0 * power).sqrt() as f32;
    let mut heard = vec![0.0; span(0..LEAD_MILLIS).end];
    heard.extend(levels.iter().map(|level| level + width * (random.f32() - 0.5)));
    assert!((likeness_db(&source, &heard) - 20.0).abs() < 0.3);
}

#[test]
fn each_device_is_as_like_its_source_as_is_stated() {
    let sources = [sweep(-3.0), noise(-3.0), speech(-3.0), speech(-20.0)];
    let mut wrong = Vec::new();
    for (name, stated_db, stated_level_db) in [
        ("speaker", [36, 19, 15, 30], -35),
        ("cms", [37, 19, 16, 16], -23),
        ("adlib", [24, 16, 14, 29], -29),
        ("tandy", [32, 19, 14, 25], -34),
        ("dac", [60, 61, 61, 60], -22),
    ] {
        let heard = sources.each_ref().map(|it| hear(once(device(name), it))[0].clone());
        let measured: [f64; 4] = std::array::from_fn(|it| likeness_db(&sources[it], &heard[it]));
        let level = level_db(&heard[2]);
        println!("{name}: likeness {measured:.1?} dB; loud speech at {level:.1} dBFS");
        let pairs = measured.into_iter().zip(stated_db).chain([(level, stated_level_db)]);
        wrong.extend(pairs.filter(|&(is, stated)| (is - f64::from(stated)).abs() > 0.7));
    }
    assert_eq!(wrong, []);
}

#[test]
fn a_quiet_tone_has_its_pitch_and_the_same_level_on_every_device() {
    for device in every_device() {
        let [heard, _] = hear(once(device, &tone(1000.0, 500, -20.0)));
        let middle = &heard[span(100..500)];
        let off_cents = cents(pitch_hz(middle, RATE_HZ), 1000.0);
        let level = Spectrum::of(middle, RATE_HZ).strongest(900.0..1100.0).db;
        assert!(off_cents.abs() < 0.1, "{}: {off_cents}", device.name());
        assert!((level + 23.1).abs() < 0.4, "{}: {level}", device.name());
    }
}

#[test]
fn a_source_of_any_rate_keeps_its_pitch_and_gains_no_images() {
    for rate_hz in [4000, 8000, 11_025, 22_050, 44_100, 96_000, 384_000] {
        let level =
            |it| (16384.0 * (TAU * 1000.0 * f64::from(it) / f64::from(rate_hz)).sin()) as i16;
        let sample = Sample::new(rate_hz, 1, (0..rate_hz / 2).map(level).collect()).unwrap();
        let [heard, _] = hear(once(device("adlib+dac"), &sample));
        let spectrum = Spectrum::of(&heard[span(100..500)], RATE_HZ);
        let (own, other) = (spectrum.strongest(20.0..24e3), spectrum.strongest(1100.0..24e3));
        assert!(cents(own.hz, 1000.0).abs() < 0.1 && (own.db + 9.1).abs() < 0.1, "{own:?}");
        assert!(other.db < own.db - 70.0, "{rate_hz}: {other:?}");
    }
}

#[test]
fn what_is_too_high_for_a_device_is_left_out_and_not_aliased() {
    for device in Device::all() {
        let [heard, _] = hear(once(device, &tone(19_000.0, 500, -20.0)));
        let loudest = Spectrum::of(&heard[span(100..500)], RATE_HZ).strongest(50.0..10_000.0);
        assert!(loudest.db < -70.0, "{}: {loudest:?}", device.name());
    }
}

#[test]
fn busy_music_does_not_hold_up_a_samples_frames() {
    let tune = (0..66).fold(Tune::new(), |tune, beat| {
        let keys = [60, 64, 67, 71].map(|key| key + beat as u8 % 12);
        let tune = tune.with(30 * beat, 1, rheum_audio::Command::Program(beat as u8));
        keys.iter().fold(tune, |tune, &key| tune.struck(30 * beat..30 * beat + 28, 1, key, 100))
    });
    for (name, port, is_frame) in [
        ("tandy", 0xC0, (|value| matches!(value >> 4, 0x9 | 0xB)) as fn(u8) -> bool),
        ("adlib", 0x388, |value| matches!(value, 0x52 | 0x55)),
    ] {
        let frames = |with_music: bool| {
            let mut driver = device(name).driver(&DeviceOptions::default());
            let mut looping = Playback::default();
            looping.repeat = Repeat::Forever;
            driver.play_sample(&speech(-3.0), &looping);
            let (mut writes, hardware) = (Vec::new(), driver.hardware());
            let second = u64::from(hardware.clock_hz());
            driver.writes_before(second / 10, &mut writes);
            if with_music {
                driver.play(&tune.score(), &Playback::default());
            }
            driver.writes_before(2 * second, &mut writes);
            Trace::new(hardware, writes.clone(), 2 * second).unwrap();
            writes.into_iter().partition::<Vec<_>, _>(|it| it.port.0 == port && is_frame(it.value))
        };
        let ((alone, few), (beside, many)) = (frames(false), frames(true));
        assert!(alone.len() > 10_000 && alone == beside, "{name}");
        assert!(many.len() > few.len() + 100, "{name}");
    }
}
