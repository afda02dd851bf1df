//! A picture of any size, as an artist or a camera made it.

use crate::{ColourCycle, Rgb, Size};

/// The colours of a [`Picture`], row by row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pixels {
    /// Each pixel names one of up to 256 colours.
    Indexed {
        /// One index into `palette` for each pixel.
        indices: Vec<u8>,
        /// The colours in the artist's order, used or not.
        palette: Vec<Rgb>,
    },
    /// Each pixel has a colour of its own.
    TrueColour(Vec<Rgb>),
}

/// Why some parts do not make a [`Picture`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum PictureError {
    #[error("the picture is {width}x{height}, so it has no pixels")]
    NoPixels { width: usize, height: usize },
    #[error(
        "the picture is {width}x{height}; the limit is {} pixels a side and {} megapixels",
        Picture::MAX_SIDE,
        Picture::MAX_PIXELS / 1_000_000
    )]
    TooLarge { width: usize, height: usize },
    #[error("the picture needs {expected} pixels but was given {found}")]
    PixelCount { expected: usize, found: usize },
    #[error("the palette has {0} colours; the limit is 256")]
    LongPalette(usize),
    #[error("index {index} is outside the palette of {colours} colours")]
    OutsidePalette { index: u8, colours: usize },
}

/// A picture with at least one pixel, every index and colour cycle inside its palette, and
/// perhaps some transparency. The colours under transparent pixels are kept.
///
/// ```
/// use rheum_video::{Picture, Rgb};
///
/// let picture = Picture::indexed(2, 1, vec![1, 0], vec![Rgb::BLACK, Rgb::WHITE])?;
/// assert_eq!(picture.rgb_at(0, 0), Rgb::WHITE);
/// # Ok::<(), rheum_video::PictureError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Pixels,
    /// `None` when every pixel is opaque, so that equal pictures compare equal.
    alpha: Option<Vec<u8>>,
    cycles: Vec<ColourCycle>,
}

impl Picture {
    /// The most pixels that a picture may have along one side.
    pub const MAX_SIDE: usize = 16384;
    /// The most pixels that a picture may have in all.
    pub const MAX_PIXELS: usize = 120_000_000;

    /// An opaque picture of palette indices, row by row from the top left.
    pub fn indexed(
        width: usize,
        height: usize,
        indices: Vec<u8>,
        palette: Vec<Rgb>,
    ) -> Result<Self, PictureError> {
        Self::check_pixel_count(width, height, indices.len())?;
        if palette.len() > 256 {
            return Err(PictureError::LongPalette(palette.len()));
        }
        check_index(indices.iter().copied().max().unwrap_or(0), palette.len())?;
        Ok(Self::opaque(width, height, Pixels::Indexed { indices, palette }))
    }

    /// An opaque picture of colours, row by row from the top left.
    pub fn true_colour(
        width: usize,
        height: usize,
        pixels: Vec<Rgb>,
    ) -> Result<Self, PictureError> {
        Self::check_pixel_count(width, height, pixels.len())?;
        Ok(Self::opaque(width, height, Pixels::TrueColour(pixels)))
    }

    /// This picture with an opacity for each pixel, from 0 (clear) to 255 (opaque).
    pub fn with_alpha(self, alpha: Vec<u8>) -> Result<Self, PictureError> {
        Self::check_pixel_count(self.width, self.height, alpha.len())?;
        Ok(Self { alpha: alpha.iter().any(|&opacity| opacity < u8::MAX).then_some(alpha), ..self })
    }

    /// This picture with colour cycles, which must lie inside its palette.
    pub fn with_cycles(self, cycles: Vec<ColourCycle>) -> Result<Self, PictureError> {
        let colours = match &self.pixels {
            Pixels::Indexed { palette, .. } => palette.len(),
            Pixels::TrueColour(_) => 0,
        };
        cycles.iter().try_for_each(|cycle| check_index(*cycle.indices().end(), colours))?;
        Ok(Self { cycles, ..self })
    }

    /// The number of pixels across.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of pixels down.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The two together.
    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    /// All the pixels.
    pub fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// The colour of each pixel, row by row from the top left.
    pub fn colours(&self) -> impl ExactSizeIterator<Item = Rgb> {
        (0..self.width * self.height).map(|offset| self.rgb_at_offset(offset))
    }

    /// The opacity of each pixel in the same order, or `None` if all are opaque.
    pub fn alpha(&self) -> Option<&[u8]> {
        self.alpha.as_deref()
    }

    /// The colour of one pixel, whatever its opacity.
    ///
    /// # Panics
    /// If the pixel is outside the picture.
    pub fn rgb_at(&self, x: usize, y: usize) -> Rgb {
        self.rgb_at_offset(self.offset_of(x, y))
    }

    /// The opacity of one pixel, from 0 (clear) to 255 (opaque).
    ///
    /// # Panics
    /// If the pixel is outside the picture.
    pub fn alpha_at(&self, x: usize, y: usize) -> u8 {
        let offset = self.offset_of(x, y);
        self.alpha().map_or(u8::MAX, |alpha| alpha[offset])
    }

    /// The ranges of the palette that move, in the order in which they are applied.
    pub fn cycles(&self) -> &[ColourCycle] {
        &self.cycles
    }

    /// Refuses a size that no picture may have. Readers call this before they allocate.
    pub(crate) fn check_size(width: usize, height: usize) -> Result<(), PictureError> {
        if width == 0 || height == 0 {
            Err(PictureError::NoPixels { width, height })
        } else if width.max(height) > Self::MAX_SIDE || width * height > Self::MAX_PIXELS {
            Err(PictureError::TooLarge { width, height })
        } else {
            Ok(())
        }
    }

    fn check_pixel_count(width: usize, height: usize, found: usize) -> Result<(), PictureError> {
        Self::check_size(width, height)?;
        let expected = width * height;
        if found == expected { Ok(()) } else { Err(PictureError::PixelCount { expected, found }) }
    }

    fn opaque(width: usize, height: usize, pixels: Pixels) -> Self {
        Self { width, height, pixels, alpha: None, cycles: Vec::new() }
    }

    fn offset_of(&self, x: usize, y: usize) -> usize {
        assert!(x < self.width && y < self.height, "pixel {x},{y} is outside the picture");
        y * self.width + x
    }

    pub(crate) fn rgb_at_offset(&self, offset: usize) -> Rgb {
        match &self.pixels {
            Pixels::Indexed { indices, palette } => palette[usize::from(indices[offset])],
            Pixels::TrueColour(pixels) => pixels[offset],
        }
    }
}

fn check_index(index: u8, colours: usize) -> Result<(), PictureError> {
    if usize::from(index) < colours {
        Ok(())
    } else {
        Err(PictureError::OutsidePalette { index, colours })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CycleDirection;

    #[test]
    fn parts_that_do_not_fit_are_refused_with_the_cause() {
        let two = || vec![Rgb::BLACK, Rgb::WHITE];
        let valid = || Picture::indexed(2, 1, vec![0, 1], two()).unwrap();
        let cycle = ColourCycle::new(0..=2, CycleDirection::Up, 1).unwrap();
        for (result, cause) in [
            (Picture::true_colour(0, 4, vec![]), "the picture is 0x4, so it has no pixels"),
            (Picture::true_colour(3, 1, two()), "needs 3 pixels but was given 2"),
            (Picture::true_colour(usize::MAX, 2, two()), "16384 pixels a side and 120 megapixels"),
            (Picture::true_colour(16384, 16384, two()), "16384x16384; the limit"),
            (Picture::indexed(1, 1, vec![2], two()), "index 2 is outside the palette of 2"),
            (Picture::indexed(1, 1, vec![0], vec![Rgb::BLACK; 257]), "has 257 colours"),
            (valid().with_alpha(vec![0]), "needs 2 pixels but was given 1"),
            (valid().with_cycles(vec![cycle]), "index 2 is outside"),
        ] {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn colours_are_kept_under_clear_pixels() {
        let opaque = Picture::true_colour(1, 2, vec![Rgb::BLACK, Rgb::WHITE]).unwrap();
        let picture = opaque.clone().with_alpha(vec![255, 0]).unwrap();
        assert_eq!((picture.rgb_at(0, 1), picture.alpha_at(0, 1)), (Rgb::WHITE, 0));
        assert_eq!(picture.with_alpha(vec![255, 255]).unwrap(), opaque);
    }
}
