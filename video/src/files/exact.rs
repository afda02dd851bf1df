//! Putting a picture on a palette without changing a pixel.

use std::collections::HashMap;

use crate::{Picture, Pixels, Rgb};

/// A picture as indices into at most 256 colours, each with one opacity.
pub(super) struct Palettised {
    pub(super) indices: Vec<u8>,
    pub(super) palette: Vec<Rgb>,
    pub(super) opacities: Vec<u8>,
}

impl Palettised {
    /// `picture` on its own palette if that serves, or else on the colours that it uses.
    pub(super) fn of(picture: &Picture) -> Option<Self> {
        Self::on_own_palette(picture).or_else(|| {
            let alpha = picture.alpha().unwrap_or_default().iter().copied();
            Self::from_pixels(picture.colours().zip(alpha.chain(std::iter::repeat(u8::MAX))))
        })
    }

    /// Numbers colours as they first appear; `None` if there are over 256.
    pub(super) fn from_pixels(pixels: impl Iterator<Item = (Rgb, u8)>) -> Option<Self> {
        let mut result = Self { indices: Vec::new(), palette: Vec::new(), opacities: Vec::new() };
        // Only looked up, never iterated, so the result is the same on every run.
        let mut known = HashMap::new();
        let mut previous = None;
        let mut index = 0;
        for pixel @ (colour, opacity) in pixels {
            if previous != Some(pixel) {
                previous = Some(pixel);
                let next = known.len();
                index = *known.entry(pixel).or_insert(next);
                if index == next {
                    result.palette.push(colour);
                    result.opacities.push(opacity);
                }
            }
            result.indices.push(u8::try_from(index).ok()?);
        }
        Some(result)
    }

    /// `None` if there is no palette, or a mask gives one index two opacities.
    fn on_own_palette(picture: &Picture) -> Option<Self> {
        let Pixels::Indexed { indices, palette } = picture.pixels() else { return None };
        let mut opacities = vec![None; palette.len()];
        for (&index, &opacity) in indices.iter().zip(picture.alpha().unwrap_or_default()) {
            if *opacities[usize::from(index)].get_or_insert(opacity) != opacity {
                return None;
            }
        }
        let opacities = opacities.into_iter().map(|opacity| opacity.unwrap_or(u8::MAX)).collect();
        Some(Self { indices: indices.clone(), palette: palette.clone(), opacities })
    }
}
