//! Samples to play, and what is heard when they are.

use std::f64::consts::TAU;
use std::ops::Range;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex;
use rheum_audio::{Device, DeviceOptions, Performance, Playback, Renderer, Sample};

use crate::bench::drain;
use crate::measure;

pub(crate) const RATE_HZ: u32 = 48_000;
/// How long after it is started a sample is heard.
pub(crate) const LEAD_MILLIS: usize = 16;

pub(crate) fn every_device() -> impl Iterator<Item = &'static Device> {
    Device::all().iter().chain(Device::all_with_dac())
}

/// The frames of a span of milliseconds.
pub(crate) fn span(millis: Range<usize>) -> Range<usize> {
    48 * millis.start..48 * millis.end
}

/// A function of time in seconds, scaled so that its peak is at `peak_db`.
pub(crate) fn recording(millis: usize, peak_db: f64, level: impl FnMut(f64) -> f64) -> Sample {
    let times = span(0..millis).map(|frame| frame as f64 / f64::from(RATE_HZ));
    let levels: Vec<f64> = times.map(level).collect();
    let peak = levels.iter().fold(0.0, |peak: f64, it| peak.max(it.abs()));
    let scale = 32767.0 * 10_f64.powf(peak_db / 20.0) / peak;
    Sample::new(RATE_HZ, 1, levels.iter().map(|it| (it * scale).round() as i16).collect()).unwrap()
}

pub(crate) fn tone(hz: f64, millis: usize, peak_db: f64) -> Sample {
    recording(millis, peak_db, |time| (TAU * hz * time).sin())
}

/// From 200 Hz to 4 kHz in 2 s, at an even pace in octaves.
pub(crate) fn sweep(peak_db: f64) -> Sample {
    let growth = 20_f64.ln() / 2.0;
    recording(2000, peak_db, |time| (TAU * 200.0 / growth * (growth * time).exp()).sin())
}

/// White from 200 Hz to 4 kHz, for 2 s.
pub(crate) fn noise(peak_db: f64) -> Sample {
    let fft = RealFftPlanner::new().plan_fft_inverse(span(0..2000).end);
    let (mut bins, mut levels) = (fft.make_input_vec(), fft.make_output_vec());
    let mut random = fastrand::Rng::with_seed(1);
    bins[400..8000].fill_with(|| Complex::from_polar(1.0, TAU * random.f64()));
    fft.process(&mut bins, &mut levels).unwrap();
    let mut levels = levels.into_iter();
    recording(2000, peak_db, |_| levels.next().unwrap())
}

/// Eight syllables in 2 s: the harmonics of a falling pitch, under the formants of four vowels.
pub(crate) fn speech(peak_db: f64) -> Sample {
    const FORMANTS_HZ: [[f64; 3]; 4] =
        [[730., 1090., 2440.], [270., 2290., 3010.], [570., 840., 2410.], [530., 1840., 2480.]];
    recording(2000, peak_db, |time| {
        let (pitch_hz, turns) = (150.0 - 25.0 * time, 150.0 * time - 12.5 * time * time);
        let harmonic = |number: f64| {
            let through = |formant_hz: f64| {
                let ratio = number * pitch_hz / formant_hz;
                Complex::new(1.0 - ratio * ratio, ratio * 110.0 / formant_hz).inv()
            };
            let tract: Complex<f64> =
                FORMANTS_HZ[(4.0 * time) as usize % 4].map(through).into_iter().product();
            (tract * Complex::from_polar(1.0 / number, TAU * number * turns)).im
        };
        (TAU * 2.0 * time).sin().powi(2) * (1..32).map(f64::from).map(harmonic).sum::<f64>()
    })
}

pub(crate) fn left_of(sample: &Sample) -> Vec<f32> {
    (0..sample.frames()).map(|it| f32::from(sample.frame(it)[0]) / 32768.0).collect()
}

pub(crate) fn once(device: &Device, sample: &Sample) -> impl Performance + use<> {
    device.perform_sample(sample, &DeviceOptions::default(), &Playback::default())
}

/// Left and right.
pub(crate) fn hear(performance: impl Performance + 'static) -> [Vec<f32>; 2] {
    let mut renderer = Renderer::new(performance, RATE_HZ).unwrap();
    let channels = usize::from(renderer.channels());
    let samples = drain(|buffer| renderer.render(buffer), || 48_000);
    [0, channels - 1].map(|side| measure::channel(&samples, side, channels))
}
