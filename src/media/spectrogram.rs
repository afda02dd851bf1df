//! A picture of a sound, with time across and pitch upward.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use anyhow::Result;
use realfft::RealFftPlanner;
use rheum_video::{Picture, Rgb};

/// The MIDI keys that the picture spans, each in a band of the same height.
pub(super) const KEYS: RangeInclusive<u8> = 24..=120;
const ROWS_PER_KEY: usize = 2;
const COLUMNS: usize = 1200;
const WINDOW: usize = 4096;
/// The levels, relative to a full-scale sine, that are black and white.
const FLOOR_DB: f32 = -70.0;
const CEILING_DB: f32 = -15.0;
const SHADES: u8 = 32;

/// Draws `frames` of mono sound; whatever lies past the sound's end is black.
pub(super) fn spectrogram(sound: &[f32], frames: usize, rate_hz: u32) -> Result<Picture> {
    let rows = KEYS.len() * ROWS_PER_KEY;
    // The bin at the top edge of each row, and one more for the bottom of the last.
    let edge_bin = |row: usize| {
        let key = f32::from(*KEYS.end()) + 0.5 - row as f32 / ROWS_PER_KEY as f32;
        (440.0 * ((key - 69.0) / 12.0).exp2() * WINDOW as f32 / rate_hz as f32).round() as usize
    };
    let edges: Vec<_> = (0..=rows).map(|row| edge_bin(row).min(WINDOW / 2)).collect();
    let hann: Vec<_> =
        (0..WINDOW).map(|at| 0.5 - 0.5 * (TAU * at as f32 / WINDOW as f32).cos()).collect();

    let fft = RealFftPlanner::new().plan_fft_forward(WINDOW);
    let (mut input, mut spectrum) = (fft.make_input_vec(), fft.make_output_vec());
    let mut shades = vec![0; COLUMNS * rows];
    for column in 0..COLUMNS {
        let centre = (2 * column + 1) * frames / (2 * COLUMNS);
        for (at, (input, weight)) in input.iter_mut().zip(&hann).enumerate() {
            *input = weight * sound.get((centre + at).wrapping_sub(WINDOW / 2)).unwrap_or(&0.0);
        }
        fft.process(&mut input, &mut spectrum)?;
        for (row, edges) in edges.windows(2).enumerate() {
            let peak =
                spectrum[edges[1]..=edges[0]].iter().map(|bin| bin.norm()).fold(0.0, f32::max);
            let level_db = 20.0 * (peak * 4.0 / WINDOW as f32).log10();
            let shade = (level_db - FLOOR_DB) / (CEILING_DB - FLOOR_DB) * f32::from(SHADES);
            shades[row * COLUMNS + column] = (shade as u8).min(SHADES - 1);
        }
    }
    Ok(Picture::indexed(COLUMNS, rows, shades, (0..SHADES).map(shade_colour).collect())?)
}

/// Black through blue and cyan to white, which leaves red and yellow for the marks drawn over it.
fn shade_colour(shade: u8) -> Rgb {
    let rising =
        |from: u8, over: u16| (u16::from(shade.saturating_sub(from)) * 255 / over).min(255) as u8;
    Rgb([rising(20, 11), rising(6, 22), rising(0, 20)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_lights_the_rows_of_its_key_for_as_long_as_it_lasts() {
        let a5: Vec<_> = (0..16_000_u16)
            .map(|at| 0.1 * (TAU * 880.0 * f32::from(at) / 32_000.0).sin())
            .collect();
        let picture = spectrogram(&a5, 32_000, 32_000).unwrap();
        let brightest = (0..picture.height()).max_by_key(|&row| picture.rgb_at(300, row)).unwrap();
        assert_eq!(usize::from(*KEYS.end()) - brightest / ROWS_PER_KEY, 81);
        assert_eq!(picture.rgb_at(900, brightest), Rgb::BLACK);
    }
}
