//! One palette for many pictures.

use std::collections::BTreeMap;

use crate::cluster::cluster;
use crate::nearest::NearestFinder;
use crate::{DacColour, Picture, Pixels, Rgb};

const MAX_COLOURS: usize = 256;
/// The weight that the pixels of each source have together.
const SOURCE_WEIGHT: u64 = 1 << 20;
/// A pixel that is less opaque than this is clear.
const HALF_OPAQUE: u8 = 128;

/// Gathers the colours of some pictures, and chooses one palette for them all.
///
/// ```
/// use rheum_video::{Picture, Rgb, SharedPalette};
///
/// let red = Rgb::from_hex(0xff0000);
/// let mut shared = SharedPalette::default();
/// shared.add(&[Picture::true_colour(2, 1, vec![red, Rgb::BLACK])?]);
/// assert_eq!(shared.choose(16, &[Rgb::BLACK]), [Rgb::BLACK, red]);
/// # Ok::<(), rheum_video::PictureError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SharedPalette {
    /// The colours as they were found, until there are too many for any palette.
    exact: Vec<Rgb>,
    /// The weight of each colour of the DAC that is in use.
    weights: BTreeMap<Rgb, u64>,
}

impl SharedPalette {
    /// Counts the visible pixels of one source, such as a picture or the frames of an animation.
    /// Every source weighs the same, so that a title screen does not outvote a sprite.
    pub fn add(&mut self, source: &[Picture]) {
        let mut counts = vec![0_u64; 1 << 18];
        for (colour, pixels) in source.iter().flat_map(visible_colours) {
            if self.exact.len() <= MAX_COLOURS && !self.exact.contains(&colour) {
                self.exact.push(colour);
            }
            let [r, g, b] = DacColour::showing(colour).levels().map(usize::from);
            counts[r << 12 | g << 6 | b] += pixels;
        }
        let total: u64 = counts.iter().sum();
        for (at, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            let colour = DacColour::from_levels([12, 6, 0].map(|shift| (at >> shift) as u8)).rgb();
            *self.weights.entry(colour).or_default() += (count * SOURCE_WEIGHT).div_ceil(total);
        }
    }

    /// The `reserved` entries and then the pictures' own colours as they were found, if that makes
    /// no more than `count`.
    pub fn exact(&self, count: usize, reserved: &[Rgb]) -> Option<Vec<Rgb>> {
        let others = self.exact.iter().filter(|colour| !reserved.contains(colour));
        let palette: Vec<Rgb> = reserved.iter().chain(others).copied().collect();
        (self.exact.len() <= MAX_COLOURS && palette.len() <= count).then_some(palette)
    }

    /// At most `count` colours, and at most 256, starting with the `reserved` ones. Where they
    /// cannot be [exact](Self::exact), the others are colours of the VGA's DAC, darkest first.
    pub fn choose(&self, count: usize, reserved: &[Rgb]) -> Vec<Rgb> {
        let count = count.min(MAX_COLOURS);
        if let Some(palette) = self.exact(count, reserved) {
            return palette;
        }
        let Some(free @ 1..) = count.checked_sub(reserved.len()) else {
            return reserved[..count].to_vec();
        };
        let on_dac: Vec<Rgb> = reserved.iter().map(|&it| DacColour::showing(it).rgb()).collect();
        let mut wanted: Vec<_> = self.weights.iter().map(|(&it, &weight)| (it, weight)).collect();
        wanted.retain(|(colour, _)| !on_dac.contains(colour));
        let mut chosen = cluster(wanted.iter().copied(), free);
        if !reserved.is_empty() && wanted.len() > free {
            // No entry is spent on colours that a reserved one serves better.
            let finder = NearestFinder::new(&[reserved, &chosen].concat());
            wanted.retain(|&(it, _)| usize::from(finder.nearest(it.into())) >= reserved.len());
            chosen = cluster(wanted.into_iter(), free);
        }
        [reserved, &chosen].concat()
    }
}

/// Each visible colour with a number of pixels, in the order of the palette or else of the pixels.
/// A colour may come more than once.
fn visible_colours(picture: &Picture) -> Box<dyn Iterator<Item = (Rgb, u64)> + '_> {
    let is_visible = |at: usize| picture.alpha().is_none_or(|alpha| alpha[at] >= HALF_OPAQUE);
    match picture.pixels() {
        Pixels::Indexed { indices, palette } => {
            let mut counts = [0; MAX_COLOURS];
            for (at, &index) in indices.iter().enumerate() {
                counts[usize::from(index)] += u64::from(is_visible(at));
            }
            Box::new(palette.iter().copied().zip(counts).filter(|&(_, count)| count > 0))
        }
        Pixels::TrueColour(colours) => {
            let visible = colours.iter().enumerate().filter(move |&(at, _)| is_visible(at));
            Box::new(visible.map(|(_, &colour)| (colour, 1)))
        }
    }
}
