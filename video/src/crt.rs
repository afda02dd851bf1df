//! An imitation of the picture tube itself: scan lines, glow and the border.
//!
//! This is for the eye, and its figures are chosen by eye. Nothing exact passes through it.

use std::iter::repeat_n;

use crate::light::Linear;
use crate::resample::{Taps, resample};
use crate::{Picture, PictureError, Shown, TubeSize};

/// The border takes this fraction of the picture's size on each side.
const BORDER_DIVISOR: usize = 25;
/// The glow spreads over this fraction of the tube's width...
const GLOW_RADIUS_DIVISOR: usize = 150;
/// ...and is this fraction of the light.
const GLOW_DIVISOR: i32 = 8;
/// The light at the edge of a scan line and at its centre, in 256ths. Their mean is a little over
/// 256, to make up for what white loses by being no brighter at the centre.
const BEAM: (i32, i32) = (90, 360);

impl Shown {
    /// As [`Shown::at_size`], but as a tube would look.
    pub fn on_crt(&self, size: TubeSize) -> Result<Picture, PictureError> {
        let (width, height) = (size.width(), size.height());
        Picture::check_size(width, height)?;
        let raster = self.with_border()?;
        let columns = Taps::averaging(&(0..raster.width()), width);
        let lines = Taps::averaging(&(0..raster.height()), height);
        let sharp: Vec<Linear> =
            resample(&raster, &columns, &lines).into_iter().map(Linear::from).collect();

        let radius = width / GLOW_RADIUS_DIVISOR;
        let glow = blur_and_transpose(&blur_and_transpose(&sharp, width, radius), height, radius);
        let scan_lines = raster.height() * if self.double_scanned { 2 } else { 1 };
        let mut pixels = Vec::with_capacity(sharp.len());
        for (y, (sharp, glow)) in sharp.chunks(width).zip(glow.chunks(width)).enumerate() {
            let beam = beam_strength(y, height, scan_lines) * (GLOW_DIVISOR - 1);
            let light =
                |(&sharp, &glow): (&Linear, &Linear)| (sharp * beam / 256 + glow) / GLOW_DIVISOR;
            pixels.extend(sharp.iter().zip(glow).map(|pair| light(pair).to_rgb()));
        }
        Picture::true_colour(width, height, pixels)
    }

    fn with_border(&self) -> Result<Picture, PictureError> {
        let Self { picture, border, .. } = self;
        let (side, top) = (picture.width() / BORDER_DIVISOR, picture.height() / BORDER_DIVISOR);
        let (width, height) = (picture.width() + 2 * side, picture.height() + 2 * top);
        let mut pixels = vec![*border; width * top];
        for y in 0..picture.height() {
            let line = (0..picture.width()).map(|x| picture.rgb_at(x, y));
            pixels.extend(repeat_n(*border, side).chain(line).chain(repeat_n(*border, side)));
        }
        pixels.resize(width * height, *border);
        Picture::true_colour(width, height, pixels)
    }
}

/// How brightly the beam lights row `y` of `height`, in 256ths.
fn beam_strength(y: usize, height: usize, scan_lines: usize) -> i32 {
    const SAMPLES: usize = 16;
    let strength = |sample: usize| {
        // From -128 at the top of a scan line to 128 at its bottom.
        let across =
            ((y * SAMPLES + sample) * scan_lines * 256 / (height * SAMPLES) % 256) as i32 - 128;
        BEAM.1 - (BEAM.1 - BEAM.0) * across * across / (128 * 128)
    };
    // Scan lines finer than two rows cannot be drawn, and would only make bands.
    if height < 2 * scan_lines {
        256
    } else {
        (0..SAMPLES).map(strength).sum::<i32>() / SAMPLES as i32
    }
}

/// Blurs along each line, and returns the lines as columns.
fn blur_and_transpose(lights: &[Linear], width: usize, radius: usize) -> Vec<Linear> {
    let height = lights.len() / width;
    let mut blurred = vec![Linear::default(); lights.len()];
    for (y, line) in lights.chunks(width).enumerate() {
        let at = |x: usize| line.get(x).copied().unwrap_or_default();
        let mut sum: Linear = (0..radius).map(at).sum();
        for x in 0..width {
            sum = sum + at(x + radius) - at(x.wrapping_sub(radius + 1));
            blurred[x * height + y] = sum / (2 * radius as i32 + 1);
        }
    }
    blurred
}
