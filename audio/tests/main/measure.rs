//! Instruments for judging sound: level, spectrum and pitch. Full scale is 1.0.

use std::f64::consts::TAU;
use std::ops::Range;

use realfft::RealFftPlanner;

/// One channel of interleaved 16-bit samples.
pub(crate) fn channel(samples: &[i16], index: usize, channels: usize) -> Vec<f32> {
    samples.iter().skip(index).step_by(channels).map(|&s| f32::from(s) / 32768.0).collect()
}

pub(crate) fn decibels(amplitude: f64) -> f64 {
    20.0 * amplitude.log10()
}

/// How far `hz` lies above `reference_hz`.
pub(crate) fn cents(hz: f64, reference_hz: f64) -> f64 {
    1200.0 * (hz / reference_hz).log2()
}

pub(crate) fn mean(samples: &[f32]) -> f64 {
    samples.iter().copied().map(f64::from).sum::<f64>() / samples.len() as f64
}

pub(crate) fn peak(samples: &[f32]) -> f64 {
    samples.iter().map(|&s| f64::from(s.abs())).fold(0.0, f64::max)
}

/// The RMS level about the mean, so that a raw chip's DC does not count.
pub(crate) fn level_db(samples: &[f32]) -> f64 {
    let mean = mean(samples);
    let energy: f64 = samples.iter().map(|&s| (f64::from(s) - mean).powi(2)).sum();
    decibels((energy / samples.len() as f64).sqrt())
}

/// The frequency of the strongest partial above 20 Hz.
pub(crate) fn pitch_hz(samples: &[f32], rate_hz: u32) -> f64 {
    Spectrum::of(samples, rate_hz).strongest(20.0..f64::INFINITY).hz
}

/// A peak in a [`Spectrum`]. A full-scale sine measures 0 dB.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Partial {
    pub(crate) hz: f64,
    pub(crate) db: f64,
}

/// The spectrum of a stretch of sound, with its mean removed.
pub(crate) struct Spectrum {
    bins_db: Vec<f64>,
    bin_hz: f64,
}

impl Spectrum {
    /// Uses a Blackman-Harris window: four bins to each side of a peak, then 92 dB down.
    pub(crate) fn of(samples: &[f32], rate_hz: u32) -> Self {
        const WINDOW: [f64; 4] = [0.35875, -0.48829, 0.14128, -0.01168];
        let (length, mean) = (samples.len() as f64, mean(samples));
        let windowed = samples.iter().enumerate().map(|(i, &sample)| {
            let angle = TAU * i as f64 / length;
            let weight: f64 =
                (0..).zip(WINDOW).map(|(k, a)| a * (f64::from(k) * angle).cos()).sum();
            (f64::from(sample) - mean) * weight * 2.0 / (WINDOW[0] * length)
        });
        let mut input: Vec<f64> = windowed.collect();
        input.resize(samples.len().next_power_of_two(), 0.0);
        let fft = RealFftPlanner::new().plan_fft_forward(input.len());
        let mut output = fft.make_output_vec();
        fft.process(&mut input, &mut output).unwrap();
        Self {
            bins_db: output.iter().map(|bin| decibels(bin.norm().max(1e-15))).collect(),
            bin_hz: f64::from(rate_hz) / input.len() as f64,
        }
    }

    /// The highest point in a band, placed between bins by a parabola if it is a true peak.
    pub(crate) fn strongest(&self, band_hz: Range<f64>) -> Partial {
        let bins = &self.bins_db;
        let first = ((band_hz.start / self.bin_hz) as usize).max(1);
        let last = ((band_hz.end / self.bin_hz).ceil() as usize).min(bins.len() - 2);
        let top = (first..=last).max_by(|&a, &b| bins[a].total_cmp(&bins[b])).expect("empty band");
        let (below, at, above) = (bins[top - 1], bins[top], bins[top + 1]);
        let is_peak = at > below && at >= above;
        let offset = if is_peak { 0.5 * (below - above) / (below - 2.0 * at + above) } else { 0.0 };
        Partial {
            hz: (top as f64 + offset) * self.bin_hz,
            db: at - 0.25 * (below - above) * offset,
        }
    }
}

#[test]
fn the_instruments_read_a_known_sine() {
    let sine = |i| (1000.0 + 16384.0 * (TAU * 440.0 * f64::from(i) / 48000.0).sin()) as i16;
    let stereo: Vec<i16> = (0..12000).flat_map(|i| [0, sine(i)]).collect();
    let right = channel(&stereo, 1, 2);
    assert!(cents(pitch_hz(&right, 48000), 440.0).abs() < 0.1);
    assert!((level_db(&right) + 9.03).abs() < 0.02);
    assert!((peak(&right) - 0.53).abs() < 0.01);
    let spectrum = Spectrum::of(&right, 48000);
    assert!((spectrum.strongest(400.0..500.0).db + 6.02).abs() < 0.05);
    assert!(spectrum.strongest(500.0..20000.0).db < -90.0);
}
