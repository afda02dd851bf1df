//! Every key sounds at its pitch on every device, as the chips' own samples show.

use rheum_audio::{Bank, Device, DeviceOptions, Playback, RawRenderer};

use crate::measure::{cents, channel, mean, peak};
use crate::tune::Tune;

/// A bank in which the tunes' program is a plain sine on the AdLib.
pub(crate) const SINE: &str = r#"program 81 "Sine" 0 sine 1 63 0 000F h > sine 1 0 0 F00A h"#;

/// The frequency of a square wave or a sine, from the first and last times that it rises through
/// its mean.
fn frequency_hz(samples: &[f32], rate_hz: u32) -> f64 {
    // A slow FM sine is not quite smooth, so it must go well below the mean between rises.
    let (middle, margin) = (mean(samples) as f32, peak(samples) as f32 / 20.0);
    let (mut rises, mut was_low) = (Vec::new(), false);
    for (at, &sample) in samples.iter().enumerate() {
        if sample >= middle && std::mem::take(&mut was_low) {
            rises.push(at);
        }
        was_low |= sample < middle - margin;
    }
    let cycles = rises.len() - 1;
    cycles as f64 * f64::from(rate_hz) / (rises[cycles] - rises[0]) as f64
}

pub(crate) fn sounded_hz(device: &Device, options: &DeviceOptions, key: u8) -> f64 {
    let millis = if key < 36 { 400 } else { 100 };
    let score = Tune::new().struck(0..1000, 1, key, 127).score();
    let mut renderer = RawRenderer::new(device.perform(&score, options, &Playback::default()));
    let (rate_hz, channels) = (renderer.rate_hz(), usize::from(renderer.channels()));
    let mut samples = vec![0; rate_hz as usize * millis / 1000 * channels];
    renderer.render(&mut samples);
    let left = channel(&samples, 0, channels);
    frequency_hz(&left[left.len() / 10..], rate_hz)
}

#[test]
fn every_key_is_in_tune_or_as_near_as_the_divider_allows() {
    let mut options = DeviceOptions::default();
    options.bank = Bank::read(SINE.as_bytes()).unwrap();
    for device in Device::all() {
        // The keys that it reaches, and the highest up to which all are within 10 cents.
        let (keys, exact_to, divided_hz) = match device.name() {
            "speaker" => (14..=127, 127, 1_193_182.0),
            "cms" => (21..=116, 116, f64::NAN),
            "adlib" => (0..=114, 114, f64::NAN),
            "tandy" => (45..=114, 89, 3_579_545.0 / 32.0),
            name => panic!("{name} has no range of keys here"),
        };
        for key in 0..128 {
            let octaves = (0..128_u8).filter(|it| it % 12 == key % 12 && keys.contains(it));
            let moved = octaves.min_by_key(|it| it.abs_diff(key)).unwrap();
            let wanted_hz = 440.0 * ((f64::from(moved) - 69.0) / 12.0).exp2();
            let nearest_hz = divided_hz / f64::round(divided_hz / wanted_hz);
            let (target_hz, limit) =
                if moved <= exact_to { (wanted_hz, 10.0) } else { (nearest_hz, 1.0) };
            let error = cents(sounded_hz(device, &options, key), target_hz);
            assert!(error.abs() < limit, "key {key} on {}: {error:.1} cents", device.name());
        }
    }
}
